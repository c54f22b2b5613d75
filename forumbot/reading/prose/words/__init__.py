"""First stage: the words of a post, tagged once for all the readers."""
