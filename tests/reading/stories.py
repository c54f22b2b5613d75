"""Posts of real length, each with its cast, its scene and its last round, and the verdict on how one is read."""

import json
from collections import Counter
from dataclasses import replace

from adapters.bbcode import parse
from forumbot.reading.context import Context
from forumbot.reading.moves import Declaration
from forumbot.reading.prose.intentions.descriptions import read_descriptions
from forumbot.reading.prose.words.post import tagged
from forumbot.reading.split import split
from rules.registry import SYSTEMS
from rules.scene import Fighter, Scene, Weapon
from tests.reading.table import HOSTILE, read

VERDICTS = ("right", "asked", "misread", "wrong")  # a post gets its fighters' worst


def load(path):
    return [json.loads(line) for line in path.read_text("utf-8").splitlines()]


def setting(row):
    """The fight as the GM's opening post and the last round have left it."""
    fighters = {}
    for kind in ("pj", "pnj"):
        for entry in row[kind]:
            group, _, size = entry.rpartition(" x")
            names = [f"{group} {number}" for number in range(1, int(size) + 1)] if size.isdigit() else [entry]
            side = kind if row["pnj"] else entry
            fighters |= {name: Fighter(name, kind == "pj", side, group if size.isdigit() else "") for name in names}
    for name, weapon in row.get("weapons", {}).items():
        fighters[name].weapons = (Weapon(weapon.partition(",")[0], {"ranged": True} if "," in weapon else {}),)
    npcs = tuple(name for name, fighter in fighters.items() if not fighter.is_player)
    gm = Context(row["lang"], SYSTEMS["ethificat"], "MJ", True, Scene(fighters), own=npcs, awaited=(*fighters,))
    scene = tagged(split(parse(row.get("scene", "")), gm.language), gm)
    taught = {one.fighter: one.words for one in read_descriptions(scene)}
    fought = tuple(map(tuple, row.get("fought", ())))
    for winner, loser in fought:
        fighters[winner].opponent, fighters[loser].opponent = loser, winner
    gm.scene.round += bool(fought)
    own = npcs if row["author"] == "MJ" else (row["author"],)
    narrating = tuple(winner for winner, _ in fought if winner in own)
    state = {"descriptions": taught, "last_exchanges": fought, "narrating": narrating, "expects_intention": True}
    return replace(gm, author=row["author"], is_gm=row["author"] == "MJ", own=own, **state)


def text_of(row, with_line):
    return row["text"] + ("\n\n" + row["line"] if with_line else "")


def verdict(row, with_line=False):
    """`misread` is a mistaken reading that is shown before any die; `wrong` is one taken as sure."""
    fight = setting(row)
    moves = read(text_of(row, with_line), fight)
    declared = {move.fighter: _completed(move, fight.scene) for move in moves if isinstance(move, Declaration)}
    verdicts = [_verdict(want, declared.get(name), with_line) for name, want in row["expect"].items()]
    return max(verdicts, key=VERDICTS.index)


def tally(rows, with_line=False):
    return Counter(verdict(row, with_line) for row in rows if not with_line or row.get("line"))


def _completed(move, scene):
    """As the procedure does, for a declaration that points at nobody."""
    if move.intention.targets or move.intention.action not in HOSTILE | {"heal", "protect"}:
        return move
    enemies = [enemy.name for enemy in scene.enemies(move.fighter)]
    target = enemies[0] if len(enemies) == 1 else scene.fighters[move.fighter].opponent
    is_usual = target and move.intention.action in HOSTILE
    return replace(move, intention=replace(move.intention, targets=(target,))) if is_usual else None


def _verdict(want, move, must_be_sure):
    if move is None:
        return "right" if want.get("ask") else "asked"
    intention, is_likely = move.intention, move.certainty == "likely"
    target = intention.target
    if intention.action in want.get("action", []) and target in want.get("target", [target]):
        return "asked" if is_likely and must_be_sure else "right"
    if intention.action == "other" and not HOSTILE & set(want.get("action", [])):
        return "asked"
    return "misread" if is_likely else "wrong"
