"""Steps 2 and 4: the order of a round, and what came of each exchange."""

from collections.abc import Callable, Sequence

from adapters.tree import Node, own_text
from forumbot.messages import fighters, sums
from forumbot.messages.phrasing import Value, Voice, echoed
from forumbot.messages.styles import bold, heading, joined, lines, muted, span
from forumbot.model.events import Change, Line, Planned, Settled
from rules.scene import HEALTH, PASS, Pairing
from rules.table import Note, Offer, Rolled


def planned(voice: Voice, event: Planned) -> Node:
    shown = [heading(voice.say("round.intentions", round=event.round))]
    passing = [name for name, meant in event.intentions.items() if meant.action == PASS and not meant.goal]
    grouped = passing if len(passing) > 1 else []
    shown += [
        span("• ", fighters.intention(voice, name, meant), ".")
        for name, meant in event.intentions.items()
        if name not in grouped
    ]
    shown += [span("• ", voice.say("round.passing", fighters=voice.names(grouped)))] if grouped else []
    if len(event.pairings) > 1:
        order = [span(f"{at}.\u00a0", pairing(voice, one)) for at, one in enumerate(event.pairings, 1)]
        shown.append(voice.labelled(bold(voice.say("round.order")), joined(order, " → ")))
    if event.aimless:
        shown.append(muted(voice.say("round.aimless", fighters=voice.names(event.aimless))))
    return lines(shown)


def settled(voice: Voice, event: Settled) -> Node | None:
    """In the order of the telling: the dice, who won, what the damage adds up from, the wounds, then the aftermath."""
    told = [line for line in event.lines if not isinstance(line, Offer)]
    decided = _past_last(told, lambda line: isinstance(line, Rolled) and line.check.decisive)
    summed = max(decided, _past_last(told, lambda line: isinstance(line, Note) and bool(line.terms)))
    if event.outcome is None:
        decided = summed = len(told)
    worded = [_line(voice, line) for line in told]
    body = [
        *worded[:decided],
        _verdict(voice, event),
        *worded[decided:summed],
        *(_change(voice, change, event) for change in event.changes if change.gauge == HEALTH),
        *_other_gauges(voice, event),
        *(voice.say("exchange.fallen", fighter=name) for name in event.fallen),
        *worded[summed:],
        *(_offer(voice, line, event) for line in event.lines if isinstance(line, Offer) and len(line.options) > 1),
    ]
    if event.is_repeat or not (event.pairing or any(body)):
        return None
    return lines([heading(_title(voice, event)), _readings(voice, event), *body])


def _past_last(told: Sequence[Line], fits: Callable[[Line], bool]) -> int:
    return max((at for at, line in enumerate(told, 1) if fits(line)), default=0)


def _readings(voice: Voice, event: Settled) -> Node | None:
    """How the intentions were read, where no step 2 has shown it. What a fighter does alone is in the title."""
    if not event.shows_intentions or not event.pairing:
        return None
    actor = event.pairing.fighters[0]
    read = [
        fighters.intention(voice, name, meant)
        for name, meant in event.intentions.items()
        if meant.action != PASS and (event.outcome or (name == actor and meant.goal))
    ]
    shown = joined(read, " · ")
    return muted(shown) if read and own_text(shown) != own_text(pairing(voice, event.pairing)) else None


def pairing(voice: Voice, one: Pairing) -> Node:
    first, *others = one.fighters
    other = others[0] if len(others) == 1 else voice.names(others)
    return voice.fill(voice.words.pairings[one.kind], {"fighter": first, "other": other})


def _title(voice: Voice, event: Settled) -> Node:
    if event.pairing is None:
        return voice.say(f"round.{event.step}", round=event.round)
    if event.exchange is None:
        return pairing(voice, event.pairing)
    return voice.say("exchange.title", number=event.exchange, pairing=pairing(voice, event.pairing))


def _line(voice: Voice, line: Rolled | Note) -> Node:
    if isinstance(line, Note):
        values: dict[str, Value] = {"fighter": line.fighter, "sum": sums.summed(voice, line.terms)}
        return voice.fill(voice.words.notes[line.key], values | line.values)
    caption = voice.words.purposes.get(line.check.purpose)
    name = span(echoed(line.check.fighter), f" ({caption})" if caption else "")
    return voice.labelled(name, sums.rolled(voice, line))


def _verdict(voice: Voice, event: Settled) -> Node | None:
    outcome = event.outcome
    if outcome is None:
        return None
    if outcome.winner:
        return voice.say("exchange.foiled" if outcome.foiled else "exchange.won", fighter=outcome.winner)
    is_explained = any(isinstance(line, Note) for line in event.lines) and len(outcome.totals) < 2
    return None if is_explained else voice.say("exchange.tie")


def _change(voice: Voice, change: Change, event: Settled) -> Node:
    is_secret = change.fighter in event.secret
    now = fighters.health(voice, change.now, is_secret=is_secret)
    key = f"exchange.{'secret_' if is_secret else ''}{'loses' if change.lost > 0 else 'regains'}"
    dealt = event.outcome.damage.get(change.fighter) if event.outcome and change.lost > 0 else None
    return voice.say(key, fighter=change.fighter, amount=dealt or abs(change.lost), gauge=HEALTH, now=now)


def _other_gauges(voice: Voice, event: Settled) -> list[Node]:
    by_fighter: dict[str, list[Node]] = {}
    for change in event.changes:
        if change.gauge != HEALTH:
            moved = voice.say(
                "exchange.gauge", gauge=change.gauge, was=change.now.left + change.lost, now=change.now.left
            )
            by_fighter.setdefault(change.fighter, []).append(moved)
    return [voice.labelled(echoed(name), joined(moved, ", ")) for name, moved in by_fighter.items()]


def _offer(voice: Voice, offer: Offer, event: Settled) -> Node:
    caption = voice.fill(voice.words.offers[offer.key], {"fighter": offer.fighter})
    taken = voice.labelled(caption, span(voice.words.choices[offer.taken][0], "."))
    others = [
        voice.say("exchange.pick", option=span(voice.words.choices[one][0]))
        for one in offer.options
        if one != offer.taken
    ]
    if offer.was_picked:
        return taken
    is_players = not offer.for_gm and event.open_offers == "all"
    key = "or_else" if is_players else "gm_may" if offer.for_gm else "ahead"
    return span(taken, " ", muted(voice.say(f"exchange.{key}", options=voice.listed(others, "or"))))
