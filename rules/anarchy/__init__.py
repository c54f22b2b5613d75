"""Shadowrun Anarchy: pools of d6, attack against defence, armour that wears away and two condition monitors."""

from rules.anarchy.system import Anarchy

__all__ = ["Anarchy"]
