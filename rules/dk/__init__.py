"""dK System, 2nd edition: a d20 attack against a paid reaction, both sharpened by dK."""

from rules.dk.system import DK

__all__ = ["DK"]
