"""`forumbot log`: the rolls, for a terminal, a spreadsheet or `forumbot verify`."""

import re
import sys
from collections.abc import Callable, Iterable, Iterator
from datetime import UTC, datetime, tzinfo
from pathlib import Path
from typing import get_args

import click
from click.core import ParameterSource

from forumbot.audit import export, tables
from forumbot.audit.roll_log import Filter, LogRow, RollLog, midnight, snapshot
from forumbot.cli._options import config_option, database_option, ledger_path
from forumbot.cli._progress import progress
from forumbot.errors import UserError
from forumbot.ledger import Ledger
from forumbot.model.events import FlagKind
from forumbot.model.fight import Source
from forumbot.settings import config

_DAY = click.DateTime(["%Y-%m-%d", "%d/%m/%Y"])


@click.command()
@config_option
@database_option
@click.option("--fight", metavar="FIGHT", help="12-1 is the first fight of topic 12; 12 is all of that topic's.")
@click.option("--account", metavar="ACCOUNT", help="A member's name or id, or a character's name.")
@click.option("--since", type=_DAY, metavar="DATE", help="From this day, as 2027-01-31, in UTC or `timezone`.")
@click.option("--until", type=_DAY, metavar="DATE", help="Up to this day, included.")
@click.option("--source", type=click.Choice(get_args(Source)), help="Who rolled.")
@click.option("--flag", type=click.Choice([*get_args(FlagKind), "any"]), help="Rolls that a flagged post led to.")
@click.option("--format", "format_", type=click.Choice(["table", "csv", "json"]), default="table", show_default=True)
@click.option("--moderator", is_flag=True, help="Also secret rolls, hidden dice, staff topics, flags and texts.")
def command(
    config_path: Path,
    database: Path | None,
    fight: str | None,
    account: str | None,
    since: datetime | None,
    until: datetime | None,
    source: Source | None,
    flag: FlagKind | None,
    format_: str,
    moderator: bool,
) -> None:
    """List the rolls.

    By default it shows only what the threads show. The JSON holds all that `forumbot verify` needs.
    """
    if fight is not None and not re.fullmatch(r"[0-9]{1,18}(-[0-9]+)?", fight):
        raise UserError(f"--fight {fight}: give a topic's number, as in 12, or one of its fights, as in 12-1.")
    if since and until and since > until:
        raise UserError("--since comes after --until. Swap them.")
    path = ledger_path(database, config_path)
    zone = _zone(database, config_path)
    start, end = (midnight(day.date(), zone, later) if day else None for day, later in ((since, 0), (until, 1)))
    wanted = Filter(fight, account, start, end, source, flag)
    with Ledger.read(path) as ledger, snapshot(ledger):
        log = RollLog(
            ledger, "moderator" if moderator else "public", knows_flags=True, standing_flags_only=format_ != "json"
        )
        rolls = log.count(wanted)
        heads = export.exported_heads(log, wanted) if format_ == "json" else []
        total = rolls + sum(head.length for head in heads)
        with progress("Writing", total, is_shown=not sys.stdout.isatty()) as advance:
            if format_ == "json":
                lines = export.lines(log, wanted, heads, advance)
            else:
                rows = _counted(log.each(wanted), advance)
                lines = tables.csv_lines(rows) if format_ == "csv" else tables.table_lines(rows, zone)
            # As bytes, so that Windows neither doubles a CSV's line ends nor picks a code page.
            for line in lines:
                sys.stdout.buffer.write(line.encode())
            sys.stdout.buffer.flush()
    if not rolls and format_ == "table":
        click.echo("No roll matches." if wanted != Filter() else "No roll to show yet.", err=True)


def _zone(database: Path | None, config_path: Path) -> tzinfo:
    """A ledger that is named by itself may be another forum's."""
    is_named = click.get_current_context().get_parameter_source("config_path") is not ParameterSource.DEFAULT
    return config.load(config_path).zone if is_named or database is None else UTC


def _counted(rows: Iterable[LogRow], advance: Callable[[], None]) -> Iterator[LogRow]:
    for row in rows:
        advance()
        yield row
