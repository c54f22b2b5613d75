"""Turns a post into moves. `split` cuts it up, `commands` reads what starts with `!`, and `prose` reads the rest."""
