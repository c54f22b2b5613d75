"""Brigandyne, 2nd edition: one d100 settles each exchange, and its units digit is the damage."""

from rules.brigandyne.system import Brigandyne

__all__ = ["Brigandyne"]
