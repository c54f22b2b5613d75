"""Runs tabletop combat in play-by-post forum threads."""
