"""Answers `!preuve`: all that it takes to recompute a die."""

from collections.abc import Sequence

from adapters.tree import Node, text
from forumbot.audit.bot_posts import SEAL_DIGITS
from forumbot.audit.roll_log import Filter, LogRow, RollLog
from forumbot.ledger import Ledger
from forumbot.messages.compose import Told
from forumbot.messages.phrasing import Voice
from forumbot.messages.styles import heading, lines, muted, recoloured, span, spoiler
from forumbot.model.events import Consulted
from forumbot.model.fight import Fight

MAX_ROLLS_UNFOLDED = 4


def asked(ledger: Ledger, voice: Voice, fight: Fight, told: Sequence[Told]) -> list[Node]:
    numbers = dict.fromkeys(one.roll for _, one in told if isinstance(one, Consulted) and one.what == "proof")
    if not numbers:
        return []
    # The moderators' view, since a staff topic has its proofs too. Only faces are shown, never a secret bonus.
    rows = [row for row in RollLog(ledger, "moderator").each(Filter(fight.key)) if _is_in_thread(row)]
    return [recoloured(one, voice.texts.colours) for one in dict.fromkeys(_answer(voice, rows, n) for n in numbers)]


def _answer(voice: Voice, rows: list[LogRow], number: int | None) -> Node:
    """For that roll; with no number, for all those of the latest seal that can be checked."""
    if number is None:
        sealed = [row for row in rows if row.seal]
        revealed = [row for row in sealed if row.seed]
        latest = list({row.seal: row for row in (*revealed[-1:], *sealed[-1:])}.values())
        return lines(_proof(voice, row, rows) for row in latest) if latest else voice.say("proof.none")
    row = next((row for row in rows if row.number == number), None)
    return _proof(voice, row, [row]) if row else voice.say("proof.unknown", number=number)


def _is_in_thread(row: LogRow) -> bool:
    return not row.is_secret and row.state != "hidden"


def _proof(voice: Voice, row: LogRow, rows: list[LogRow]) -> Node:
    if row.seal is None:
        return voice.say("proof.recorded", number=row.number)
    seal = text(row.seal[:SEAL_DIGITS])
    if row.seed is None:
        return voice.say("proof.still_sealed", number=row.number, seal=seal)
    tickets = [_roll(voice, other) for other in rows if other.seal == row.seal]
    figures = [voice.say("proof.seal", seal=seal), voice.say("proof.seed", seed=text(row.seed)), *tickets]
    shown = lines([*figures, muted(voice.say("proof.method"))])
    is_long = len(tickets) > MAX_ROLLS_UNFOLDED
    return lines([heading(voice.say("proof.title")), spoiler(voice.text("journal.fold"), shown) if is_long else shown])


def _roll(voice: Voice, row: LogRow) -> Node:
    line = voice.say(
        "proof.roll",
        number=row.number,
        roller=row.fighter or row.account or "",
        dice=text("/".join(f"d{sides}" for sides in dict.fromkeys(row.sides))),
        faces=text(", ".join(map(str, row.faces))),
        ticket=text(row.ticket or ""),
    )
    return span(line, " ", voice.say("proof.unsealed")) if row.proof == "unsealed" else line
