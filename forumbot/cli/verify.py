"""`forumbot verify`: recomputes the chains and the opened rolls, and compares them with the forum."""

from collections.abc import Iterator
from contextlib import ExitStack, closing
from pathlib import Path

import click

from forumbot.audit import thread_check
from forumbot.audit.chain_check import Broken
from forumbot.audit.export import Export
from forumbot.audit.roll_log import RollLog
from forumbot.audit.verification import Tally, Verification
from forumbot.cli._options import config_option, database_option, ledger_path
from forumbot.cli._progress import progress
from forumbot.errors import UserError
from forumbot.ledger import Ledger
from forumbot.settings import config

_MEANINGS = {
    "sealed": "sealed, and recomputed from their seeds",
    "still_sealed": "still sealed: their seeds are not revealed yet",
    "unsealed": "unsealed: the bot drew them before any seal was in the thread",
    "recorded": "recorded, not proven: typed results and the forum's dice",
}


@click.command()
@click.argument("export_path", metavar="[EXPORT.json]", type=click.Path(path_type=Path), required=False)
@config_option
@database_option
@click.option("--forum", "asks_forum", is_flag=True, help="Also compare with the threads. It needs the configuration.")
def command(export_path: Path | None, config_path: Path, database: Path | None, asks_forum: bool) -> None:
    """Check the ledger, or an export of `forumbot log --format json`.

    It exits with 1 and names the first thing that is wrong, if there is one.
    """
    if export_path and database:
        raise UserError("Give either an export or --database, not both.")
    with ExitStack() as stack:
        forum = stack.enter_context(closing(config.load(config_path).forum.connect())) if asks_forum else None
        source = Export(export_path) if export_path else Ledger.read(ledger_path(database, config_path))
        ledger = stack.enter_context(source) if isinstance(source, Ledger) else None
        tally = _check(source, keeps_traces=asks_forum)
        notes = _limits(source, tally) if isinstance(source, Export) else []
        if forum:
            findings = thread_check.compare(forum, tally.traces, ledger, _reading)
            if findings.faults:
                read = f"Topics compared: {findings.topics}. Posts of the bot: {findings.posts}."
                raise UserError(_printable("\n".join([*findings.faults, *findings.notes, read])))
            notes += [f"The forum agrees. Topics: {findings.topics}. Posts of the bot: {findings.posts}."]
            notes += findings.notes
    click.echo("\n".join([*_summary(tally), *notes]))


def _check(source: Export | Ledger, *, keeps_traces: bool) -> Tally:
    heads = source.heads() if isinstance(source, Export) else RollLog(source, "moderator").heads()
    with progress("Verifying", sum(head.length for head in heads)) as advance:
        verification = Verification(advance, keeps_traces=keeps_traces)
        try:
            if isinstance(source, Export):
                verification.check_export(source, heads)
            else:
                verification.check_ledger(source)
        except Broken as broken:
            raise UserError(_printable(str(broken))) from broken
    return verification.tally


def _reading(topics: list[int]) -> Iterator[int]:
    with progress("Reading the forum", len(topics)) as advance:
        for topic in topics:
            yield topic
            advance()


def _summary(tally: Tally) -> Iterator[str]:
    yield f"All is in order. Fights: {tally.fights}. Entries: {tally.entries}. Rolls: {tally.rolls.total()}."
    for proof, meaning in _MEANINGS.items():
        yield f"{tally.rolls[proof]:>7} {meaning}"
    if withheld := tally.rolls["withheld"]:
        yield f"{withheld:>7} withheld from this export: secret rolls, and dice that are still hidden"
    if tally.erasures:
        yield f"Erasures of a member's name and texts: {tally.erasures}. None changed a figure."


def _limits(export: Export, tally: Tally) -> list[str]:
    if export.lists_every_roll:
        return []
    return [
        f"This export is filtered. Its chains are whole, and the {tally.listed} rolls that it lists are theirs; "
        "only an export with no filter but --fight can prove that none was left out."
    ]


def _printable(message: str) -> str:
    """It may repeat what a stranger wrote in an export."""
    return "".join(sign if sign.isprintable() or sign == "\n" else "?" for sign in message)
