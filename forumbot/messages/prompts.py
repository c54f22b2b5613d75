"""The end of each post: who does what next."""

from collections.abc import Collection, Sequence

from adapters.tree import Node
from forumbot.messages import exchanges, sums
from forumbot.messages.phrasing import Voice, echoed
from forumbot.messages.styles import ACCENT, bold, coloured, joined, lines, muted, span
from forumbot.model.fight import Narration
from forumbot.model.prompt import Call, Prompt


def prompt(voice: Voice, asked: Prompt, just_told: Collection[Narration], *, is_new: bool, is_recalled: bool) -> Node:
    """A prompt that the thread has already seen comes down to its last line, unless it `is_recalled`."""
    reason = asked.wait.reason
    calls = voice.listed([_call(voice, call) for call in asked.calls])
    fighter = asked.wait.fighters[0] if asked.wait.fighters else ""
    details: list[Node | None] = []
    if reason == "intentions" and asked.settings.pace == "alternate":
        details.append(muted(voice.say("prompt.how_to_declare")) if voice.advises("how_to_declare") else None)
        key = "your_turn"
    elif reason == "intentions":
        details += narration_lines(voice, asked.narrations, just_told)
        details.append(muted(voice.say("prompt.how_to_declare")) if asked.is_first else None)
        key = (
            "narrate_and_declare" if any(one.fighter in asked.wait.fighters for one in asked.narrations) else "declare"
        )
    elif reason == "narration":
        key = "narrate"
    else:
        details += _rolls_due(voice, asked)
        key = reason
    if reason == "dice":
        key = f"roll_{asked.settings.dice}"
        new_to_it = [name for name in asked.wait.fighters if voice.advises(f"{key} {name}")]
        key = key if new_to_it or not is_new else "roll"
    last = voice.say(
        f"prompt.{key}",
        calls=calls,
        gm=asked.gm,
        round=asked.wait.place[0],
        fighter=fighter,
        fighters=voice.names(asked.wait.fighters),
        seconds=round(asked.settings.read_back),
        trait=asked.wait.trait,
        what=_what_to_tell(voice, asked.narrations[0]) if asked.narrations else "",
    )
    deadline = asked.settings.deadline
    limit = span()
    if deadline and is_new and voice.advises(f"deadline {deadline}"):
        limit = span(" ", muted(voice.say("prompt.deadline", seconds=round(deadline))))
    if reason == "intentions" and asked.shows_action_line and (is_new or is_recalled):
        limit = span(limit, " ", muted(voice.say("prompt.action_line")))
    if asked.later and is_new:
        invited = voice.listed([_call(voice, call) for call in asked.later_calls])
        limit = span(limit, " ", voice.say("prompt.later_calls", calls=invited))
    return lines([*(details if is_new or is_recalled else []), _pointed(last, limit)])


def last_words(voice: Voice, calls: Sequence[Call]) -> Node:
    """For a fight that closes before its last blows are told."""
    return _pointed(voice.say("prompt.last_words", calls=voice.listed([_call(voice, call) for call in calls])))


def _pointed(*nodes: Node) -> Node:
    return span(coloured(ACCENT, "➜"), " ", *nodes)


def narration_lines(voice: Voice, narrations: Sequence[Narration], just_told: Collection[Narration]) -> list[Node]:
    """Exchanges that the same reply has told need only their numbers."""
    if narrations and all(one in just_told for one in narrations):
        numbers: dict[str, list[Node]] = {}
        for one in narrations:
            numbers.setdefault(one.fighter, []).append(span(str(one.exchange)))
        whose = [voice.say("prompt.numbers", fighter=name, numbers=voice.listed(won)) for name, won in numbers.items()]
        return [span(voice.labelled(bold(voice.say("prompt.to_narrate")), joined(whose, ", ")), ".")]
    told = [span("• ", voice.labelled(echoed(one.fighter), _what_to_tell(voice, one)), ".") for one in narrations]
    return [bold(voice.say("prompt.to_narrate")), *told] if told else []


def _what_to_tell(voice: Voice, narration: Narration) -> Node:
    what = voice.say(f"narration.{narration.severity}", victim=narration.victim or narration.fighter)
    return voice.say("narration.with_goal", what=what, goal=narration.goal) if narration.goal else what


def _rolls_due(voice: Voice, asked: Prompt) -> list[Node]:
    pairing = asked.wait.pairing
    shown = [voice.labelled(bold(voice.say("prompt.next")), exchanges.pairing(voice, pairing))] if pairing else []
    for check in asked.due:
        caption = voice.words.purposes.get(check.purpose)
        roll = sums.due(voice, check)
        shown.append(
            voice.say("prompt.due", fighter=check.fighter, caption=span(f" ({caption})" if caption else ""), roll=roll)
        )
    later = [
        voice.say("prompt.later", fighter=one.check.fighter, roll=sums.due(voice, one.check)) for one in asked.later
    ]
    return shown + later


def _call(voice: Voice, call: Call) -> Node:
    if call.fighters == (call.account,):
        return voice.say("prompt.call", account=call.account)
    return voice.say("prompt.call_for", account=call.account, fighters=voice.names(call.fighters))
