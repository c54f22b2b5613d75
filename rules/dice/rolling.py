"""Turns faces into a result that remembers every die. The faces always come from the caller."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

from rules.dice.shapes import MAX_EXPLOSIONS, MAX_REROLLS, Dice, DiceError, Group

DrawFace = Callable[[int], int]
"""Gives one face of a die with that many sides."""


class Die(NamedTuple):
    faces: tuple[int, ...]  # several if it exploded
    worth: int
    kept: bool = True
    rerolled: tuple[int, ...] = ()


@dataclass(frozen=True, slots=True)
class Roll:
    dice: Dice
    faces: tuple[int, ...]  # in the order drawn; empty when a player gave only the total of several dice
    total: int

    @property
    def natural(self) -> int:
        """What the roll came to before its modifier."""
        return self.total - self.dice.modifier

    @property
    def sides(self) -> list[int]:
        """For each face, the sides of the die that was drawn."""
        drawn: list[int] = []

        def draw(sides: int) -> int:
            drawn.append(sides)
            return self.faces[len(drawn) - 1]

        if self.faces:
            roll(self.dice, draw)
        return drawn

    @property
    def names(self) -> list[str]:
        """The named faces that came up."""
        groups = zip(self.dice.groups, self.breakdown(), strict=True)
        return [group.names[die.faces[0] - 1] for group, dice in groups if group.names for die in dice]

    def with_modifier(self, modifier: int) -> "Roll":
        return Roll(replace(self.dice, modifier=modifier), self.faces, self.natural + modifier)

    def breakdown(self) -> list[list[Die]]:
        """The dice of each group, dropped ones included."""
        if not self.faces:
            return [[] for _ in self.dice.groups]
        faces = iter(self.faces)
        return [_roll_group(group, lambda _: next(faces)) for group in self.dice.groups]


def roll(dice: Dice, draw: DrawFace) -> Roll:
    faces: list[int] = []

    def noted(sides: int) -> int:
        faces.append(draw(sides))
        return faces[-1]

    totals = [sum(die.worth for die in _roll_group(group, noted) if die.kept) for group in dice.groups]
    return Roll(dice, tuple(faces), dice.total_of(totals))


def read_faces(dice: Dice, faces: Sequence[int]) -> Roll:
    """The roll that showed exactly these faces."""
    left = list(reversed(faces))

    def next_face(sides: int) -> int:
        if not left:
            raise DiceError("dice_face_count", dice=str(dice.bare))
        if not 1 <= left[-1] <= sides:
            raise DiceError("dice_impossible_face", face=left[-1], sides=sides)
        return left.pop()

    result = roll(dice, next_face)
    if left:
        raise DiceError("dice_face_count", dice=str(dice.bare))
    return result


def _roll_group(group: Group, draw: DrawFace) -> list[Die]:
    dice = [_roll_die(group, draw) for _ in range(group.count)]
    if group.keep is not None:
        heights = [sum(map(group.shows, die.faces)) for die in dice]
        best_first = sorted(range(group.count), key=heights.__getitem__, reverse=not group.keep_lowest)
        for at in best_first[group.keep :]:
            dice[at] = dice[at]._replace(kept=False)
    return dice


def _roll_die(group: Group, draw: DrawFace) -> Die:
    if not group.rerolls and not group.explodes:
        face = draw(group.sides)
        return Die((face,), group.worth(face))
    rerolled: list[int] = []
    faces = [_throw(group, draw, rerolled)]
    while group.explodes and faces[-1] == group.sides and len(faces) <= MAX_EXPLOSIONS:
        faces.append(_throw(group, draw, rerolled))
    return Die(tuple(faces), sum(map(group.worth, faces)), rerolled=tuple(rerolled))


def _throw(group: Group, draw: DrawFace, rerolled: list[int]) -> int:
    while group.rerolls_once or len(rerolled) < MAX_REROLLS:
        face = draw(group.sides)
        if group.is_clear(face):
            return face
        rerolled.append(face)
        if group.rerolls_once:
            return draw(group.sides)
    clear = group.clear_faces
    return clear[draw(len(clear)) - 1] if len(clear) > 1 else clear[0]
