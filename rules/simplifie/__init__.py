"""Combat simplifié: duels of roll-under tests, where the initiative is kept until a failure."""

from rules.simplifie.system import Simplifie

__all__ = ["Simplifie"]
