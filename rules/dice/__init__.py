"""Dice: their notation, and what a set of faces comes to."""

from rules.dice.advantage import with_edge
from rules.dice.formula import Formula, bind, has_throw, traits_of
from rules.dice.notation import Glossary, die_with, parse, read_formula
from rules.dice.rolling import Die, DrawFace, Roll, read_faces, roll
from rules.dice.shapes import MAX_DICE, MAX_EXPLOSIONS, MAX_FACES, Dice, DiceError, Figure, Group

__all__ = [
    "MAX_DICE",
    "MAX_EXPLOSIONS",
    "MAX_FACES",
    "Dice",
    "DiceError",
    "Die",
    "DrawFace",
    "Figure",
    "Formula",
    "Glossary",
    "Group",
    "Roll",
    "bind",
    "die_with",
    "has_throw",
    "parse",
    "read_faces",
    "read_formula",
    "roll",
    "traits_of",
    "with_edge",
]
