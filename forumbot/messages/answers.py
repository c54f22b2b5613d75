"""All that the bot says beside the exchanges: openings, tests, odds, the roll log and the help."""

import re
from collections.abc import Collection, Sequence
from fractions import Fraction

from adapters.tree import Node, text
from forumbot.languages import load
from forumbot.messages import fighters, refusals, sums
from forumbot.messages.phrasing import Value, Voice, echoed
from forumbot.messages.prompts import narration_lines
from forumbot.messages.styles import (
    GREEN,
    RED,
    bold,
    bracketed,
    coloured,
    heading,
    joined,
    lines,
    literal,
    muted,
    span,
    spoiler,
)
from forumbot.model.events import (
    Chances,
    Closed,
    Demanded,
    DieCast,
    Noted,
    Notice,
    Opened,
    OptionsChanged,
    Rewound,
    Tested,
)
from forumbot.model.fight import READ_BACK, Narration, Settings
from forumbot.procedure.commands.table import COMMANDS
from rules.dice import parse
from rules.table import Check

_KEEPS_SOME = re.compile(r"[0-9]+d[0-9]+k[hl][0-9]+")  # a notation that players need not know


def opened(voice: Voice, event: Opened) -> Node:
    terms = _terms(voice, event.settings) + fighters.arguments(voice, event.options, voice.words.options)
    return lines([heading(voice.say("opening.title", system=text(voice.words.title))), muted(joined(terms, " · "))])


def options_changed(voice: Voice, event: OptionsChanged) -> Node:
    key = "opening.changed_later" if event.from_round else "opening.changed"
    return voice.say(key, round=event.from_round or 0, options=joined(_terms(voice, event.settings), " · "))


def _terms(voice: Voice, settings: Settings) -> list[Node]:
    terms = [voice.say(f"opening.{settings.pace}"), voice.say(f"opening.dice_{settings.dice}")]
    terms += [voice.say("opening.deadline", seconds=round(settings.deadline))] if settings.deadline else []
    if settings.read_back != READ_BACK:
        key = "opening.read_back" if settings.read_back else "opening.no_read_back"
        terms.append(voice.say(key, seconds=round(settings.read_back)))
    if settings.keeps_wounds:
        terms.append(voice.say("opening.keeps_wounds"))
        terms += [voice.say("opening.recovery", points=settings.recovery)] if settings.recovery else []
    terms += [voice.say("opening.duel")] if settings.is_duel else []
    terms += [voice.say("opening.absent_defend")] if settings.absent_defend else []
    return terms + ([voice.say("opening.validation")] if settings.gm_validates else [])


def closed(voice: Voice, event: Closed, just_told: Collection[Narration]) -> Node:
    if event.standing is None:
        return heading(voice.say("closing.ended"))
    key = "closing.standing" if voice.system.wound_gauges else "closing.winners"
    last = voice.say(key, fighters=voice.names(event.standing)) if event.standing else None
    told = narration_lines(voice, event.narrations, just_told)
    return lines([span(heading(voice.say("closing.over")), " ", last or voice.say("closing.nobody")), *told])


def notice(voice: Voice, event: Notice) -> Node:
    names = event.fighters[0] if len(event.fighters) == 1 else voice.names(event.fighters)
    values: dict[str, Value] = dict(event.values)
    if _KEEPS_SOME.fullmatch(dice := str(values.get("dice"))):
        values["dice"] = sums.formula(voice, Check("", "", parse(dice)))
    return voice.say(f"notices.{event.key}", fighters=names, **values)


def noted(voice: Voice, event: Noted) -> Node:
    return voice.say(f"notices.{event.occasion}", intention=fighters.intention(voice, event.fighter, event.intention))


def rewound(voice: Voice, event: Rewound) -> Node:
    if event.cause != "undo":
        return voice.say(f"rewound.{event.cause}")
    first, last = min(event.exchanges), max(event.exchanges)
    return voice.say(f"rewound.undo_{('one', 'two', 'several')[min(last - first, 2)]}", first=first, last=last)


def demanded(voice: Voice, event: Demanded) -> Node:
    check, roll = event.check, sums.due(voice, event.check)
    return voice.say(
        "rolls.demanded_of" if event.system else "rolls.demanded",
        fighter=_with_reason(check.fighter, event.reason),
        roll=roll,
    )


def tested(voice: Voice, event: Tested) -> Node:
    shown = voice.say("rolls.secret") if event.is_secret else sums.rolled(voice, event.rolled)
    told = voice.say("rolls.tested", number=event.number, roller=_with_reason(event.roller, event.reason), roll=shown)
    if event.has_passed is None:
        return told
    verdict = voice.say("rolls.success" if event.has_passed else "rolls.failure")
    return span(told, " → ", coloured(GREEN if event.has_passed else RED, bold(verdict)))


def chances(voice: Voice, event: Chances) -> Node:
    shares = {name: _decimal(voice, getattr(event, name) * 100) for name in ("win", "tie", "lose")}
    damage = {name: _decimal(voice, getattr(event, name)) for name in ("dealt", "taken")}
    title = heading(voice.say("odds.title", fighter=event.fighter, opponent=event.opponent))
    return lines([title, voice.say("odds.shares", **shares), voice.say("odds.damage", **damage)])


def journal(voice: Voice, rolls: Sequence[tuple[DieCast, bool]]) -> Node:
    """Each roll comes with whether it is void."""
    if not rolls:
        return voice.say("journal.empty")
    title = voice.say("journal.title", count=len(rolls))
    shown = lines(_logged(voice, cast, is_void) for cast, is_void in rolls)
    is_long = len(rolls) > fighters.MAX_LINES_UNFOLDED
    return lines([heading(title), spoiler(voice.text("journal.fold"), shown) if is_long else shown])


def help_(voice: Voice, *, for_gm: bool) -> Node:
    commands, own = load(voice.language, "commands")["commands"], voice.words.help
    names = [key for key, command in COMMANDS.items() if for_gm or command.who == "player"]
    forms = {refusals.example(voice, name): commands[name]["summary"] for name in names}
    listed = [span(literal(form), " — ", summary) for form, summary in forms.items()]
    examples = [
        one for one in (*(own.sheets + own.weapons + own.tests if for_gm else ()), *own.actions) if one not in forms
    ]
    traits = joined((text(words[0]) for words in voice.words.traits.values()), ", ")
    system = [*map(literal, examples), voice.labelled(voice.say("help.traits"), traits)]
    system += [voice.fill(note, {}) for note in own.notes]
    return lines(
        [
            heading(voice.say("help.title", system=text(voice.words.title))),
            voice.say("help.basics"),
            spoiler(voice.text("help.commands"), lines(listed)),
            spoiler(voice.words.title, lines(system)),
        ]
    )


def _logged(voice: Voice, cast: DieCast, is_void: bool) -> Node:
    notes = [voice.say("journal.free") if cast.round is None else voice.say("journal.round", round=cast.round)]
    notes += [text(caption)] if (caption := voice.words.purposes.get(cast.purpose)) else []
    notes += [voice.say(f"journal.{cast.source}"), *([voice.say("journal.void")] if is_void else [])]
    who = _with_reason(cast.fighter or (cast.account.name if cast.account else ""), cast.reason)
    result = sums.logged(voice, cast.roll)
    return span(
        voice.say("journal.line", number=cast.number, roller=who, roll=result), " ", muted(joined(notes, " · "))
    )


def _with_reason(name: str, reason: str) -> Node:
    return span(echoed(name), bracketed([echoed(reason)] if reason else []))


def _decimal(voice: Voice, value: Fraction) -> Node:
    return text(f"{float(value):.1f}".removesuffix(".0").replace(".", voice.catalogue["grammar"]["decimal_point"]))
