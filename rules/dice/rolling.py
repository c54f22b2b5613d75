"""Turns faces into a result that remembers every die. The faces always come from the caller."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

from rules.dice.notation import DiceError
from rules.dice.shapes import MAX_EXPLOSIONS, Dice, Group

DrawFace = Callable[[int], int]
"""Gives one face of a die with that many sides."""


@dataclass(frozen=True, slots=True)
class Die:
    faces: tuple[int, ...]  # several if it exploded
    worth: int
    kept: bool = True


@dataclass(frozen=True, slots=True)
class Roll:
    dice: Dice
    faces: tuple[int, ...]  # in the order drawn; empty when a player gave only the total of several dice
    total: int

    @property
    def natural(self) -> int:
        """What the dice alone came to."""
        return self.total - self.dice.modifier

    def with_modifier(self, modifier: int) -> "Roll":
        return Roll(Dice(self.dice.groups, modifier), self.faces, self.natural + modifier)

    def breakdown(self) -> list[list[Die]]:
        """The dice of each group, dropped ones included."""
        if not self.faces:
            return [[] for _ in self.dice.groups]
        faces = iter(self.faces)
        return [_roll_group(group, lambda _: next(faces)) for group in self.dice.groups]


def roll(dice: Dice, draw: DrawFace) -> Roll:
    faces: list[int] = []
    total = dice.modifier
    for group in dice.groups:
        for die in _roll_group(group, draw):
            faces += die.faces
            if die.kept:
                total += -die.worth if group.negative else die.worth
    return Roll(dice, tuple(faces), total)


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
    dice = []
    for _ in range(group.count):
        faces = [draw(group.sides)]
        while group.explodes and faces[-1] == group.sides and len(faces) <= MAX_EXPLOSIONS:
            faces.append(draw(group.sides))
        dice.append(Die(tuple(faces), sum(map(group.worth, faces))))
    if group.keep is not None:
        best_first = sorted(range(group.count), key=lambda at: sum(dice[at].faces), reverse=not group.keep_lowest)
        for at in best_first[group.keep :]:
            dice[at] = Die(dice[at].faces, dice[at].worth, kept=False)
    return dice
