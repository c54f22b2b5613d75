"""`forumbot odds`: the exact odds of each exchange that a roster could open with."""

import json
from collections.abc import Iterator
from dataclasses import asdict, dataclass, replace
from pathlib import Path

import click
from rich.console import Console
from rich.table import Column, Table
from rich.text import Text

from forumbot.cli._roster import Roster, load_roster, roster_options
from forumbot.errors import UserError
from forumbot.languages import Language, system_words
from rules.odds import Odds, exchange_odds, preview
from rules.scene import Fighter, Intention

MAX_PLAYS = 200_000  # far more than in a thread: here only the person who asked waits


@dataclass(frozen=True, slots=True)
class _Row:
    fighter: str
    action: str
    opponent: str
    odds: Odds


@click.command()
@roster_options
def command(path: Path, rules_path: Path | None, bestiary_path: Path | None, language: Language, as_json: bool) -> None:
    """Give the exact odds of a roster's exchanges.

    ROSTER is a text file of a GM's commands (!combat, !pj, !pnj, !arme, !action), or a replay file. A fighter with no
    !action is weighed against each enemy in turn.
    """
    roster = load_roster(path, language, rules_path, bestiary_path)
    with roster.playing():
        rows = list(_rows(roster))
    if not rows:
        raise UserError(f"{path}: these intentions make no exchange. Remove the `!action` lines, or have one attack.")
    if as_json:
        click.echo(json.dumps({"system": roster.system.name, "exchanges": list(map(_json, rows))}, ensure_ascii=False))
    else:
        Console().print(_table(rows, roster))


def _rows(roster: Roster) -> Iterator[_Row]:
    system, scene = roster.system, roster.scene
    for fighter in _distinct(roster, [scene.fighters[name] for name in system.declarers(scene)]):
        for intention in _intentions(roster, fighter):
            found = preview(system, scene, fighter.name, intention)
            others = [name for name in found[1].fighters if name != fighter.name] if found else []
            if found and others:
                odds = exchange_odds(system, *found, fighter.name, MAX_PLAYS)
                yield _Row(fighter.name, intention.action, ", ".join(others), odds)


def _intentions(roster: Roster, fighter: Fighter) -> list[Intention]:
    scene = roster.scene
    declared = scene.intentions.get(fighter.name)
    if declared and (declared.targets or roster.system.action(declared.action).target != "opponent"):
        return [declared]
    enemies = [enemy.name for enemy in _distinct(roster, scene.enemies(fighter.name))]
    if declared:
        return [replace(declared, targets=(enemy,)) for enemy in enemies]
    return [roster.system.carry_on(scene, fighter, None, enemy) for enemy in enemies]


def _distinct(roster: Roster, fighters: list[Fighter]) -> list[Fighter]:
    """One member stands for those of a group that nothing tells apart."""
    intentions = roster.scene.intentions
    by_likeness: dict[str, Fighter] = {}
    for one in fighters:
        assailants = [name for name, intention in intentions.items() if one.name in intention.targets]
        likeness = replace(one, name=one.group or one.name), intentions.get(one.name), assailants
        by_likeness.setdefault(repr(likeness), one)
    return list(by_likeness.values())


def _json(row: _Row) -> dict[str, object]:
    exact = asdict(row.odds)
    return {
        "fighter": row.fighter,
        "action": row.action,
        "opponent": row.opponent,
        **{key: float(value) for key, value in exact.items()},
        "exact": {key: str(value) for key, value in exact.items()},
    }


def _table(rows: list[_Row], roster: Roster) -> Table:
    words = system_words(roster.language, roster.system)
    figures = (Column(name, justify="right", no_wrap=True) for name in ("Win", "Tie", "Lose", "Deals", "Takes"))
    caption = "Tie: no winner, as with a missed shot. Deals, Takes: mean damage."
    names = (Column(name, overflow="fold") for name in ("Fighter", "Action", "Against"))
    table = Table(*names, *figures, caption=caption, caption_justify="left", box=None, pad_edge=False)
    for row in rows:
        odds = row.odds
        table.add_row(
            *map(Text, (row.fighter, words.actions[row.action].words[0], row.opponent)),
            *(f"{float(chance):.1%}" for chance in (odds.win, odds.tie, odds.lose)),
            *(f"{float(damage):.2f}" for damage in (odds.dealt, odds.taken)),
        )
    return table
