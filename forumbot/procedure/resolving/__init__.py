"""Steps 2, 4 and 5: the order of a round, its exchanges, and going back on them."""
