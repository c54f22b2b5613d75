"""Steps 4 and 5: the winner of an exchange tells it."""

from forumbot.errors import Refusal
from forumbot.model.events import Settled
from forumbot.model.fight import Played
from forumbot.model.heard import HeardNarration
from forumbot.procedure.update import Update


def owed_by_author(update: Update) -> list[str]:
    """A narration comes after the post that told who won."""
    fight, own = update.fight, update.voices()
    if fight.status != "open" or fight.clock.prompt_post is None:
        return []
    # Turn by turn, whoever is called is asked for a move and nothing else.
    owed = [one.fighter for one in fight.narrations if not (fight.takes_turns and one.fighter in fight.awaited)]
    return [
        name
        for name in (owed if fight.is_fast else owed[:1])
        if name in own and (fight.is_fast or name in fight.awaited)
    ]


def take(update: Update) -> None:
    """The post in hand tells a story, so it is the narration that its author owes."""
    fight, narrators = update.fight, owed_by_author(update)
    if not narrators:
        return
    left = [owed for owed in fight.narrations if owed.fighter not in narrators]
    fight.narrations = left if fight.is_fast else fight.narrations[1:]
    update.memo.narrated += narrators
    update.heard.append(HeardNarration(narrators[0]))


def excuse(update: Update, names: tuple[str, ...]) -> None:
    update.fight.narrations = [owed for owed in update.fight.narrations if owed.fighter not in names]


def ask_again(update: Update, name: str) -> None:
    fight = update.fight
    index = update.archive.find(fight.key, fighter=name)
    played = update.archive.since(fight.key, index)[0] if index is not None else None
    if not played or not played.narration or played.narration.fighter != name:
        raise Refusal("nothing_to_narrate", name=name)
    if not any(owed.exchange == played.exchange for owed in fight.narrations):
        fight.narrations.insert(0, played.narration)
    fight.reopen()
    update.notice("narration_reopened", name)


def follow_revision(update: Update, steps: list[Played], told: list[Settled]) -> None:
    """What was not yet narrated follows the new result; a last exchange with a new winner is narrated afresh."""
    fight = update.fight
    winners = {played.exchange: played.winner for played in steps if played.exchange}
    pending = {owed.exchange for owed in fight.narrations}
    exchanges = [settled for settled in told if settled.exchange]
    recent = [one for one in exchanges if one.round == exchanges[-1].round] if fight.is_fast else exchanges[-1:]
    fight.narrations = [owed for owed in fight.narrations if owed.exchange not in winners]
    for settled in exchanges:
        owed = settled.narration
        if owed and (owed.exchange in pending or (settled in recent and winners.get(owed.exchange) != owed.fighter)):
            fight.narrations.append(owed)
