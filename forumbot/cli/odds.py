"""`forumbot odds`: the exact odds of each exchange that a roster could open with."""

import json
from dataclasses import asdict
from pathlib import Path

import click
from rich.console import Console
from rich.table import Column, Table
from rich.text import Text

from forumbot.cli._roster import Roster, load_roster, roster_options
from forumbot.errors import UserError
from forumbot.languages import Language, system_words
from forumbot.offline.matchups import Matchup, matchups


@click.command()
@roster_options
def command(
    path: Path,
    rules_path: Path | None,
    bestiary_path: Path | None,
    system_paths: tuple[Path, ...],
    language: Language,
    as_json: bool,
) -> None:
    """Give the exact odds of a roster's exchanges.

    ROSTER is a text file of a GM's commands (!combat, !pj, !pnj, !arme, !action), or a replay file. A fighter with no
    !action is weighed against each enemy in turn.
    """
    roster = load_roster(path, language, rules_path, bestiary_path, system_paths)
    with roster.playing():
        rows = list(matchups(roster.system, roster.scene))
    if not rows:
        raise UserError(f"{path}: these intentions make no exchange. Remove the `!action` lines, or have one attack.")
    if as_json:
        click.echo(json.dumps({"system": roster.system.name, "exchanges": list(map(_json, rows))}, ensure_ascii=False))
    else:
        Console().print(_table(rows, roster))


def _json(row: Matchup) -> dict[str, object]:
    exact = asdict(row.odds)
    return {
        "fighter": row.fighter,
        "action": row.action,
        "opponent": row.opponent,
        **{key: float(value) for key, value in exact.items()},
        "exact": {key: str(value) for key, value in exact.items()},
    }


def _table(rows: list[Matchup], roster: Roster) -> Table:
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
