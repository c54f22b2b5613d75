"""The choices that the rules leave to a person: answered after the dice, or declared ahead of them."""

from forumbot.procedure import intentions, revision
from forumbot.procedure.turn import Turn
from forumbot.reading.orders import Refusal
from rules.table import Offer


def on_offer(turn: Turn) -> list[tuple[int, Offer]]:
    """The offers that the author may still answer, latest first. A player picks once; at the fast pace, ahead."""
    is_open = not turn.fight.is_fast and turn.fight.status != "paused"
    own = [name for name in turn.characters() if is_open and not looks_ahead(turn, name)]
    return [
        (index, offer)
        for index, offer in reversed(turn.fight.offers)
        if turn.by_gm or (offer.fighter in own and not offer.for_gm and not offer.was_picked)
    ]


def looks_ahead(turn: Turn, name: str) -> bool:
    """A choice that comes with a new intention, and with no narration, is about that intention."""
    return name in turn.declared and name not in turn.memo.narrated


def choose(turn: Turn, names: tuple[str, ...], option: str) -> None:
    """`names` is empty when the author did not say for whom."""
    fight = turn.fight
    for index, offer in on_offer(turn):
        if option in offer.options and (not names or offer.fighter in names):
            if option == offer.taken:
                turn.notice("choice_stands", offer.fighter)
            else:
                revision.choose_again(turn, index, offer.fighter, option, offer.options)
            return
    names = names or turn.characters()[:1]
    if not names or fight.status != "open":
        raise Refusal("choice_not_offered")
    for name in names:
        is_for_next = name in fight.next_round.early or (fight.round.has_begun and intentions.is_done(turn, name))
        round_ = fight.next_round if is_for_next else fight.round
        for picks in (round_.picks, round_.rulings) if turn.by_gm else (round_.picks,):
            picks[name] = tuple(dict.fromkeys((option, *picks.get(name, ()))))
    turn.notice("choice_kept", *names, option=option)
