"""Dice: their notation, and what a set of faces comes to."""

from rules.dice.notation import DiceError, parse
from rules.dice.rolling import Die, DrawFace, Roll, read_faces, roll
from rules.dice.shapes import MAX_DICE, MAX_EXPLOSIONS, MAX_FACES, Dice, Group

__all__ = [
    "MAX_DICE",
    "MAX_EXPLOSIONS",
    "MAX_FACES",
    "Dice",
    "DiceError",
    "Die",
    "DrawFace",
    "Group",
    "Roll",
    "parse",
    "read_faces",
    "roll",
]
