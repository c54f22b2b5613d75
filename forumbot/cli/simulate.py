"""`forumbot simulate`: who wins a roster's fight, how often, and in how many rounds."""

import json
from math import ceil
from pathlib import Path
from random import Random
from statistics import fmean
from typing import Any

import click
from rich.console import Console
from rich.progress import track
from rich.table import Column, Table
from rich.text import Text

from forumbot.cli._roster import Roster, load_roster, roster_options
from forumbot.languages import Language
from forumbot.offline.simulation import Tally, play_out, tally


@click.command()
@roster_options
@click.option("--runs", type=click.IntRange(1, 1_000_000), default=1000, show_default=True, help="Fights to play.")
@click.option("--seed", type=int, help="The same seed gives the same figures.")
@click.option(
    "--max-rounds", type=click.IntRange(1, 1000), default=50, show_default=True, help="A longer fight is unfinished."
)
def command(
    path: Path,
    rules_path: Path | None,
    bestiary_path: Path | None,
    system_paths: tuple[Path, ...],
    language: Language,
    as_json: bool,
    runs: int,
    seed: int | None,
    max_rounds: int,
) -> None:
    """Play a roster many times, to balance a fight.

    ROSTER is a text file of a GM's commands (!combat, !pj, !pnj, !arme, !ordre), or a replay file. Each fighter
    repeats their !ordre or !action, or else attacks the current opponent.
    """
    roster = load_roster(path, language, rules_path, bestiary_path, system_paths)
    seed = Random().randrange(1_000_000) if seed is None else seed
    dice, console = Random(seed), Console(stderr=True)
    progress = track(range(runs), "Fighting", console=console, transient=True, disable=not console.is_terminal)
    with roster.playing():
        total = tally(play_out(roster.system, roster.scene, dice, max_rounds) for _ in progress)
    report = _report(roster, total) | {"seed": seed, "max_rounds": max_rounds}
    if as_json:
        click.echo(json.dumps(report, ensure_ascii=False))
    else:
        _show(report)


def _report(roster: Roster, total: Tally) -> dict[str, Any]:
    sides: dict[str, list[str]] = {}
    for fighter in roster.scene.standing():
        sides.setdefault(fighter.side, []).append(fighter.name)
    return {
        "system": roster.system.name,
        "runs": total.runs,
        "sides": [{"fighters": names, "wins": total.wins[side]} for side, names in sides.items()],
        "draws": total.draws,
        "unfinished": total.unfinished,
        "standing": {name: total.standing[name] for names in sides.values() for name in names},
        "rounds": _lengths(sorted(total.rounds)) if total.rounds else None,
    }


def _lengths(rounds: list[int]) -> dict[str, float]:
    ranks = {"median": 0.5, "p90": 0.9, "max": 1.0}
    return {"mean": fmean(rounds), "min": rounds[0]} | {
        name: rounds[ceil(rank * len(rounds)) - 1] for name, rank in ranks.items()
    }


def _show(report: dict[str, Any]) -> None:
    runs = report["runs"]
    table = Table(
        Column("Side wins", justify="right"),
        "Fighter",
        Column("Still standing", justify="right"),
        box=None,
        pad_edge=False,
    )
    for side in report["sides"]:
        for at, name in enumerate(side["fighters"]):
            wins = "" if at else f"{side['wins'] / runs:.1%}"
            table.add_row(wins, Text(name), f"{report['standing'][name] / runs:.1%}")
    Console().print(table)
    if rounds := report["rounds"]:
        click.echo(
            "Rounds: {mean:.1f} on average, from {min} to {max}; half end within {median}, "
            "nine in ten within {p90}.".format(**rounds)
        )
    if report["draws"]:
        click.echo(f"Nobody left standing: {report['draws'] / runs:.1%}.")
    if report["unfinished"]:
        click.echo(f"Unfinished after {report['max_rounds']} rounds: {report['unfinished'] / runs:.1%}.")
    click.echo(f"Fights played: {runs}, with --seed {report['seed']}.")
