"""Steps 2 and 4: the order of a round, and what came of each exchange."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field

from adapters.tree import Node
from forumbot.messages import fighters, sums
from forumbot.messages.phrasing import Value, Voice, echoed
from forumbot.messages.styles import bold, heading, joined, lines, muted, span
from forumbot.model.events import Change, Planned, Settled
from rules.scene import HEALTH, PASS, Pairing
from rules.table import Note, Offer, Rolled


@dataclass(slots=True)
class Telling:
    """One step, in the two ways that it is told."""

    story: list[Node] = field(default_factory=list)  # sentences, the outcome first
    workings: list[Node] = field(default_factory=list)  # dice and sums, in the order of play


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
    if event.aimless and voice.advises("aimless"):
        shown.append(muted(voice.say("round.aimless", fighters=voice.names(event.aimless))))
    return lines(shown)


def pairing(voice: Voice, one: Pairing) -> Node:
    first, *others = one.fighters
    other = others[0] if len(others) == 1 else voice.names(others)
    return voice.fill(voice.words.pairings[one.kind], {"fighter": first, "other": other})


def title(voice: Voice, event: Settled) -> Node:
    if event.pairing is None:
        return voice.say(f"round.{event.step}", round=event.round)
    if event.exchange is None:
        return pairing(voice, event.pairing)
    return voice.say("exchange.title", number=event.exchange)


def settled(voice: Voice, event: Settled) -> Telling:
    wounds = [change for change in event.changes if change.gauge in (HEALTH, *voice.system.wound_gauges)]
    blow = _blow(event, wounds)
    telling = Telling(list(_outcome(voice, event, blow)))
    changed = [_change(voice, change, event) for change in wounds if change is not blow]
    changed += [voice.say("exchange.fallen", fighter=name) for name in event.fallen]
    # With no verdict to open on, the notes say what happened, and so come before what it cost.
    has_verdict = bool(event.outcome and event.outcome.winner)
    telling.story += changed if has_verdict else []
    summed = max((at for at, line in enumerate(event.lines) if _is_arithmetic(line)), default=-1)
    for at, line in enumerate(event.lines):
        if isinstance(line, Rolled):
            telling.workings.append(span(_rolled(voice, line), "."))
        elif isinstance(line, Note):
            has_figures = any(isinstance(value, int) for value in line.values.values())
            is_working = line.terms or (has_figures and has_verdict and at < summed)
            (telling.workings if is_working else telling.story).append(_note(voice, line))
    telling.story += [] if has_verdict else changed
    for offer in (line for line in event.lines if isinstance(line, Offer) and len(line.options) > 1):
        _tell_offer(voice, offer, event, telling)
    telling.workings += _spent(voice, [change for change in event.changes if change not in wounds])
    return telling


def _is_arithmetic(line: Rolled | Note | Offer) -> bool:
    return line.check.decisive if isinstance(line, Rolled) else isinstance(line, Note) and bool(line.terms)


def _blow(event: Settled, wounds: Sequence[Change]) -> Change | None:
    """The wound that the winner dealt."""
    victim = event.narration.victim if event.narration else None
    dealt = [change for change in wounds if change.fighter == victim and change.lost > 0]
    return min(dealt, key=lambda change: change.gauge != HEALTH, default=None)


def _outcome(voice: Voice, event: Settled, blow: Change | None) -> Iterator[Node]:
    outcome, told = event.outcome, event.narration
    if event.pairing is None or (event.exchange is None and outcome is None):
        return
    if outcome is None or outcome.winner is None:
        is_explained = outcome is None or (
            any(isinstance(one, Note) for one in event.lines) and len(outcome.totals) < 2
        )
        if is_explained:
            yield span(bold(pairing(voice, event.pairing)), _score(voice, event, event.pairing.fighters[0]), ".")
        else:
            yield voice.say("exchange.tie", fighters=voice.names(event.pairing.fighters), score=_score(voice, event))
        return
    others = [name for name in event.pairing.fighters if name != outcome.winner]
    victim = told.victim if told else next(iter(others), None)
    is_miss = outcome.foiled and not blow and _is_own_miss(event, outcome.winner)
    score = _score(voice, event, victim if is_miss else outcome.winner)
    values: dict[str, Value] = {"fighter": outcome.winner, "victim": victim or "", "score": score}
    if told and blow:
        key = "exchange.blow"
        if blow.fighter in event.secret:
            key = "exchange.secret_last_blow" if blow.fighter in event.fallen else "exchange.secret_blow"
        yield voice.say(key, blow=voice.say(f"blows.{told.severity}"), **values | _wound(voice, blow, event))
    elif victim is None:
        yield voice.say("exchange.succeeded", **values)
    elif outcome.foiled:
        yield voice.say("exchange.missed" if is_miss else "exchange.foiled", **values)
    else:
        yield voice.say("exchange.absorbed" if told and told.severity == "absorbed" else "exchange.won", **values)


def _is_own_miss(event: Settled, winner: str) -> bool:
    """The attempt failed by itself, with nothing for the winner to stop."""
    rolls = [line for line in event.lines if isinstance(line, Rolled) and line.check.decisive]
    attempt = next((one for one in rolls if one.check.fighter != winner), None)
    if attempt is None:
        return False
    if (needed := attempt.check.needed) is not None:
        return attempt.total > needed if attempt.check.roll_under else attempt.total < needed
    return attempt.total == 0 or all(one.check.fighter != winner for one in rolls)


def _score(voice: Voice, event: Settled, subject: str | None = None) -> Node:
    """The one or two figures that decided it."""
    outcome = event.outcome
    if outcome is None or not outcome.totals:
        return span()
    if len(outcome.totals) == 2 and not outcome.needed:
        first, second = (outcome.totals[name] for name in sorted(outcome.totals, key=lambda one: one != outcome.winner))
        return span(" ", voice.say("exchange.score", first=first, second=second))
    fighter, total = next(iter(outcome.totals.items()))
    return span(
        " ",
        voice.say("exchange.own_score" if fighter == subject else "exchange.lone_score", fighter=fighter, total=total),
    )


def _note(voice: Voice, note: Note) -> Node:
    values: dict[str, Value] = {"fighter": note.fighter, "sum": sums.summed(voice, note.terms)}
    return voice.fill(voice.rewordings("notes").get(note.key, voice.words.notes[note.key]), values | note.values)


def _rolled(voice: Voice, line: Rolled) -> Node:
    caption = voice.words.purposes.get(line.check.purpose)
    name = span(echoed(line.check.fighter), f" ({caption})" if caption else "")
    return voice.labelled(name, sums.rolled(voice, line))


def _change(voice: Voice, change: Change, event: Settled) -> Node:
    key = f"exchange.{'secret_' if change.fighter in event.secret else ''}{'loses' if change.lost > 0 else 'regains'}"
    return voice.say(key, fighter=change.fighter, **_wound(voice, change, event))


def _wound(voice: Voice, change: Change, event: Settled) -> dict[str, Value]:
    now = fighters.health_in_brief(voice, change.now, is_secret=change.fighter in event.secret)
    if change.gauge != HEALTH:
        return {"amount": abs(change.lost), "now": span(voice.word(change.gauge), "\u00a0", now)}
    dealt = event.outcome.damage.get(change.fighter) if event.outcome and change.lost > 0 else None
    return {"amount": dealt or abs(change.lost), "now": now}


def _spent(voice: Voice, changes: Sequence[Change]) -> list[Node]:
    by_fighter: dict[str, list[Node]] = {}
    for change in changes:
        moved = voice.say("exchange.gauge", gauge=change.gauge, was=change.now.left + change.lost, now=change.now.left)
        by_fighter.setdefault(change.fighter, []).append(moved)
    return [span(voice.labelled(echoed(name), joined(moved, ", ")), ".") for name, moved in by_fighter.items()]


def _tell_offer(voice: Voice, offer: Offer, event: Settled, telling: Telling) -> None:
    """A default that nobody chose is worth a sentence the first time only, with what else could be chosen."""
    caption = voice.fill(voice.words.offers[offer.key], {"fighter": offer.fighter})
    taken = voice.labelled(caption, span(voice.words.choices[offer.taken][0], "."))
    key = "gm_may" if offer.for_gm else "or_else" if event.open_offers == "all" else "ahead"
    if offer.was_picked:
        telling.story.append(taken)
    elif (voice.has_gm or not offer.for_gm) and voice.advises(f"{key} {offer.key}"):
        others = [span(voice.words.choices[one][0]) for one in offer.options if one != offer.taken]
        picks = voice.listed([voice.say("exchange.pick", option=one) for one in others], "or")
        telling.story.append(span(taken, " ", muted(voice.say(f"exchange.{key}", options=picks))))
    else:
        telling.workings.append(taken)
