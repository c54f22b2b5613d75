"""Tells what people change on a sheet, as before and after, and the tests that are asked outside an exchange."""

from itertools import groupby

from adapters.forum import Account
from adapters.tree import Node, text
from forumbot.messages import fighters
from forumbot.messages.phrasing import Voice, echoed, figure
from forumbot.messages.styles import RED, bold, bracketed, coloured, joined, lines, span
from forumbot.model.events import Called, Opposed, SheetChanged
from forumbot.model.sheet import Amended, Edit, Effect, Fact
from rules.scene import HEALTH, Gauge, Weapon


def is_news(event: SheetChanged) -> bool:
    """Unless the sheet itself, or a notice, is shown."""
    is_empty = event.cause == "sheet" and not any(change.edits for change in event.changes)
    return not is_empty and event.cause not in ("created", "rewritten", "weapon", "alias")


def called(voice: Voice, event: Called) -> Node:
    mentions = voice.listed([voice.say("prompt.call", account=account) for account in event.accounts])
    return voice.say("sheets.roll_together" if len(event.accounts) > 1 else "sheets.roll", calls=mentions)


def changed(voice: Voice, event: SheetChanged) -> Node:
    """Those who change alike share a line."""
    reason = bracketed([echoed(event.reason)] if event.reason else [])
    shown = []
    for _, group in groupby(event.changes, key=lambda change: (change.edits, change.is_secret)):
        alike = list(group)
        names = span(bold(voice.names([change.fighter for change in alike])), reason)
        line = voice.labelled(names, span(joined(edits(voice, alike[0]), " · "), "."))
        shown.append(voice.say("sheets.undone", change=line) if event.cause == "undo" else line)
    notes = [
        voice.fill(voice.words.notes[note.key], {"fighter": note.fighter, **note.values})
        for note in event.notes
        if not note.terms
    ]
    return lines([*shown, *notes])


def opposed(voice: Voice, event: Opposed) -> Node:
    if event.winner is None:
        return voice.say("sheets.opposed_tie", fighters=voice.names(event.fighters))
    other = next(name for name in event.fighters if name != event.winner)
    return voice.say("sheets.opposed_won", fighter=event.winner, other=other)


def edits(voice: Voice, change: Amended) -> list[Node]:
    """A gauge speaks for the trait that is its maximum."""
    moved = {edit.name for edit in change.edits if edit.aspect == "gauge"}
    spoken_for = {trait.name for trait in voice.system.traits if trait.gauge in moved}
    told = [edit for edit in change.edits if not (edit.aspect == "trait" and edit.name in spoken_for)]
    shown = [_edit(voice, edit, is_secret=change.is_secret) for edit in told]
    return shown or [voice.say("sheets.secret" if change.is_secret else "sheets.unchanged")]


def _edit(voice: Voice, edit: Edit, *, is_secret: bool) -> Node:
    name, was, now = edit.name, edit.was, edit.now
    match edit.aspect, now:
        case "gauge", Gauge() as gauge if is_secret:
            return fighters.health(voice, gauge, is_secret=True)
        case "effect", Effect(last, figures):
            key = "sheets.effect" if last is None else "sheets.effect_until"
            return voice.say(
                key, effect=name, figures=bracketed(fighters.effect_figures(voice, figures)), last=last or 0
            )
        case "effect", _:
            return voice.say("sheets.effect_lifted", effect=name)
        case "out", None:
            return voice.say("sheets.back")
        case "out", _:
            return coloured(RED, voice.say(f"roster.{now}" if isinstance(now, str) else "roster.out"))
        case (("weapon" | "alias"), _):
            return voice.say("sheets.gained" if now else "sheets.lost", what=_fact(voice, edit, now or was))
    label = {"trait": voice.word(name), "gauge": voice.word(name), "feature": span()}.get(edit.aspect)
    label = voice.say(f"sheets.{edit.aspect}") if label is None else label
    is_same_gauge = isinstance(was, Gauge) and isinstance(now, Gauge) and was.maximum == now.maximum
    before = text(str(was.left)) if isinstance(was, Gauge) and is_same_gauge else _fact(voice, edit, was)
    return span(label, "" if edit.aspect == "feature" else " ", before, " → ", bold(_fact(voice, edit, now)))


def _fact(voice: Voice, edit: Edit, fact: Fact | None) -> Node:
    if edit.aspect == "alias":
        return echoed(edit.name)
    match fact:
        case Gauge():
            shown = fighters.health_in_brief(voice, fact, is_secret=False)
            return shown if edit.name == HEALTH else text(f"{fact.left}/{fact.maximum}")
        case Weapon(name, properties):
            return span(echoed(name), bracketed(fighters.arguments(voice, properties, voice.words.weapon_parameters)))
        case Account(name=account):
            return echoed(account)
        case int() | str() | tuple() if edit.aspect == "feature":
            return next(iter(fighters.arguments(voice, {edit.name: fact}, voice.words.sheet_parameters)), text("—"))
        case int():
            return text(figure(fact))
        case str():
            return echoed(fact)
    return text("0" if edit.aspect == "trait" else "—")
