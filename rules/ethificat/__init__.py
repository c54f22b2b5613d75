"""Ethificat: opposed d10 rolls in melee, and simple tests for shots."""

from rules.ethificat.system import Ethificat

__all__ = ["Ethificat"]
