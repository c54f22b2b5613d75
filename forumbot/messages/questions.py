"""Words the bot's questions and read-backs. Their readings are numbered, so that `1` is an answer."""

from dataclasses import replace

from adapters.tree import Node
from forumbot.messages import fighters, sums
from forumbot.messages.phrasing import Voice, echoed
from forumbot.messages.styles import joined, span
from forumbot.model.events import Asked
from forumbot.model.question import Doubt
from rules.scene import HEAL, PROTECT
from rules.table import Check

MAX_QUOTE = 160


def asked(voice: Voice, event: Asked) -> Node:
    doubt = event.doubt
    if doubt.reason == "read_back":
        return _read_back(voice, event)
    key = "which_action" if doubt.reason == "no_attempt" and doubt.readings else str(doubt.reason)
    if key in ("which_target", "which_fighter", "which_action") and not doubt.candidates and not doubt.readings:
        key += "_open"
    if doubt.draft and doubt.draft.action in (HEAL, PROTECT):
        key = key.replace("which_target", "which_friend")
    is_own = doubt.fighter in (None, event.author.name)
    is_numbered = bool(doubt.readings) and key != "which_fighter"
    question = voice.say(
        f"questions.{key}",
        fighter=doubt.fighter or event.author.name,
        whose=voice.say("questions.yours") if is_own else voice.say("questions.theirs", fighter=doubt.fighter or ""),
        candidates=joined(_numbered(voice, event), " · ") if is_numbered else voice.names(doubt.candidates, "or"),
        number=doubt.number or 0,
        due=sums.formula(voice, Check("", "", event.due or voice.system.usual_dice)),
    )
    if event.is_again:
        question = voice.say("questions.again", question=question)
    elif doubt.description:
        question = voice.say("questions.who_is", description=doubt.description, question=question)
    return voice.say("questions.to", account=event.author.name, question=question)


def _read_back(voice: Voice, event: Asked) -> Node:
    doubt = event.doubt
    meant = replace(doubt.readings[0], goal="") if doubt.quote else doubt.readings[0]  # the quote holds the goal
    reading = fighters.intention(voice, doubt.fighter or "", meant)
    source = voice.say("questions.source", quote=_shortened(doubt)) if doubt.quote else span()
    told = voice.say("questions.read_back", account=event.author.name, reading=reading, source=source)
    if not event.first:
        return told
    others = _numbered(voice, event)[1:]
    key = "or_another" if others else "or_a_line"
    return span(told, " ", voice.say(f"questions.{key}", readings=joined(others, " · ")))


def _numbered(voice: Voice, event: Asked) -> list[Node]:
    doubt = event.doubt
    is_one_action = doubt.reason == "which_target" and len({reading.action for reading in doubt.readings}) == 1
    shown = [
        voice.names(reading.targets)
        if is_one_action
        else fighters.intention(voice, doubt.fighter or "", replace(reading, goal=""))
        for reading in doubt.readings
    ]
    return [voice.say("questions.numbered", number=at, reading=one) for at, one in enumerate(shown, event.first or 1)]


def _shortened(doubt: Doubt) -> Node:
    """The attempt is most often at the end of a long sentence."""
    quote = " ".join(doubt.quote.split()).rstrip(".")
    return echoed(quote if len(quote) <= MAX_QUOTE else "…" + quote[-MAX_QUOTE:].partition(" ")[2])
