"""A short fight on the practice forum, run by the real daemon."""
