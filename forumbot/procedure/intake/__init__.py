"""A post, an edit or a deletion comes in, and each of its moves goes to the stage that it is for."""
