"""Spells out rolls: every die, and every part of the sum."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from adapters.tree import Kind, Node, text, wrap
from forumbot.messages.phrasing import Voice, echoed, figure
from forumbot.messages.styles import bold, bracketed, joined, muted, span
from rules.dice import Dice, Die, Figure, Group, Roll
from rules.dice.shapes import FUDGE_FACES
from rules.table import Check, Rolled, Term, total

_SIGNS = {"+": " + ", "-": " − ", "*": " × ", "/": " ÷ ", ",": ", "}


def rolled(voice: Voice, result: Rolled) -> Node:
    """`1d10 [7] + 3 Force + 1 écart de Bagarre = 11`, then what it had to reach."""
    check, roll = result.check, result.roll
    parts = [faces(voice, roll), *(_term(voice, term) for term in _worth_telling(voice, check.terms))]
    if _is_pool(roll.dice):
        parts += [text(" = "), bold(voice.say("rolls.hits", count=roll.total))]
    elif check.terms or not (_is_named(roll.dice) or (roll.faces == (roll.total,) and not roll.dice.steps)):
        parts += [text(" = "), bold(figure(roll.total))]
    return span(*parts, _aim(voice, check))


def logged(voice: Voice, roll: Roll) -> Node:
    """With no word of where its modifier comes from."""
    modifier = _term(voice, Term(roll.dice.modifier, "")) if roll.dice.modifier else ""
    if _is_named(roll.dice) and not modifier:
        return faces(voice, roll)
    return span(faces(voice, roll), modifier, " = ", bold(figure(roll.total)))


def faces(voice: Voice, roll: Roll) -> Node:
    groups = [_group(voice, *thrown) for thrown in zip(roll.dice.groups, roll.breakdown(), strict=True)]
    declared = span(" ", voice.say("rolls.as_declared", natural=roll.natural)) if not roll.faces else ""
    if not roll.dice.steps:
        signs = (" − " if group.negative else " + " if at else "" for at, group in enumerate(roll.dice.groups))
        return span(*(span(sign, group) for sign, group in zip(signs, groups, strict=True)), declared)
    parts = roll.dice.spelled(groups, lambda one: _figure(voice, one))
    return span(*(_SIGNS.get(part, part) if isinstance(part, str) else part for part in parts), declared)


def formula(voice: Voice, check: Check) -> Node:
    """The roll that is due, as a player would type it, and how it is read."""
    dice = check.formula
    hints = [hint for group in dice.groups for hint in _hints(voice, group)]
    shown = text(str(replace(dice, groups=tuple(_plain(group) for group in dice.groups))).replace("df", "dF"))
    if _is_named(dice) and not dice.modifier:
        shown = joined((_name(voice, group) for group in dice.groups), " + ")
    return span(bold(shown), bracketed(hints), _aim(voice, replace(check, basis=())))


def due(voice: Voice, check: Check) -> Node:
    """The formula, then where its bonus, its target or the size of its pool comes from."""
    basis = () if check.needed is not None and len(check.basis) == 1 else check.basis  # it would repeat the target
    parts = [
        spelled(voice, terms)
        for terms in (_worth_telling(voice, check.terms), basis)
        if any(term.key for term in terms)
    ]
    return span(formula(voice, check), span(" ", muted("(", joined(parts, " · "), ")")) if parts else "")


def spelled(voice: Voice, terms: Sequence[Term]) -> Node:
    return span(*(_term(voice, term, is_first=not at) for at, term in enumerate(terms)))


def summed(voice: Voice, terms: Sequence[Term]) -> Node:
    return span(spelled(voice, terms), f" = {figure(total(terms))}" if len(terms) > 1 else "")


def _worth_telling(voice: Voice, terms: Sequence[Term]) -> list[Term]:
    """A trait at 0 is shown, since it may be missing from the sheet by mistake."""
    return [term for term in terms if term.value or term.key not in voice.words.terms]


def _term(voice: Voice, term: Term, *, is_first: bool = False) -> Node:
    amount = figure(term.value) if is_first else f" {'−' if term.value < 0 else '+'} {abs(term.value)}"
    if not term.key and not term.text:
        return text(amount)
    return span(amount, "\u00a0", echoed(term.text) if term.text else voice.word(term.key, term.value))


def _aim(voice: Voice, check: Check) -> Node:
    basis = span(" ", muted("(", spelled(voice, check.basis), ")")) if len(check.basis) > 1 else span()
    if check.needed is None:
        return basis
    key = "rolls.under" if check.roll_under else "rolls.against" if check.purpose == "free" else "rolls.over"
    return span(voice.say(key, needed=check.needed), basis)


def _plain(group: Group) -> Group:
    """Without what a hint says in words."""
    return replace(group, hit_from=None, keep=None, keep_lowest=False)


def _is_pool(dice: Dice) -> bool:
    return any(group.hit_from is not None for group in dice.groups)


def _is_named(dice: Dice) -> bool:
    return all(group.names for group in dice.groups)


def _figure(voice: Voice, one: Figure) -> Node:
    return _term(voice, Term(one.value, one.trait, one.label), is_first=True)


def _group(voice: Voice, group: Group, dice: Sequence[Die]) -> Node:
    thrown = span(" [", joined((shown for die in dice for shown in _die(group, die)), ", "), "]") if dice else ""
    label = span("\u00a0", echoed(group.label)) if group.label and not group.names and not group.values else ""
    return span(_name(voice, group), thrown, label)


def _name(voice: Voice, group: Group) -> Node:
    if group.label and (group.names or group.values):
        return voice.say("rolls.named_die", count=group.count, name=group.label)
    return text(f"{group.count}d{group.kind.upper()}{'!' if group.explodes else ''}")


def _die(group: Group, die: Die) -> list[Node]:
    """The throws that were made again come first, struck out."""
    if group.names:
        return [bold(echoed(group.names[die.faces[0] - 1]))]
    is_fudge = group.values == FUDGE_FACES
    shown = text("+".join("−0+"[face - 1] if is_fudge else figure(group.shows(face)) for face in die.faces))
    if not die.kept:
        shown = wrap(Kind.STRIKE, shown)
    elif die.worth and (group.hit_from is not None or group.krasse):
        shown = bold(shown)
    return [*(wrap(Kind.STRIKE, text(str(face))) for face in die.rerolled), shown]


def _hints(voice: Voice, group: Group) -> Iterator[Node]:
    if group.rerolls:
        runs = [
            text(str(low)) if low == high else voice.say("rolls.run", low=low, high=high) for low, high in group.rerolls
        ]
        yield voice.say("rolls.rerolled_once" if group.rerolls_once else "rolls.rerolled", faces=voice.listed(runs))
    if group.hit_from is not None:
        yield voice.say("rolls.hit_from", face=group.hit_from)
    elif group.keep == 1:
        yield voice.say("rolls.keep_lowest" if group.keep_lowest else "rolls.keep_highest")
    elif group.keep:
        yield voice.say("rolls.keep_worst" if group.keep_lowest else "rolls.keep_best", count=group.keep)
