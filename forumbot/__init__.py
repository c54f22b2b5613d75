"""Runs tabletop combat in play-by-post forum threads."""

import gc

# A long post is a tree of many small nodes, and at the default of 700 the collector took a third of its time.
gc.set_threshold(20_000)
