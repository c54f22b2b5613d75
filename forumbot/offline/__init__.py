"""Fights with no forum: `replay`, `odds` and `simulate`."""
