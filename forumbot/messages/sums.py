"""Spells out rolls: every die, and every part of the sum."""

from collections.abc import Sequence
from dataclasses import replace

from adapters.tree import Kind, Node, text, wrap
from forumbot.messages.phrasing import Voice, echoed, figure
from forumbot.messages.styles import bold, bracketed, joined, muted, span
from rules.dice import Dice, Die, Group, Roll
from rules.table import Check, Rolled, Term, total


def rolled(voice: Voice, result: Rolled) -> Node:
    """`1d10 [7] + 3 Force + 1 Bagarre = 11`, then what it had to reach."""
    check, roll = result.check, result.roll
    parts = [faces(voice, roll), *(_term(voice, term) for term in check.terms)]
    if _is_pool(roll.dice):
        parts += [text(" = "), bold(voice.say("rolls.hits", count=roll.total))]
    elif check.terms or roll.faces != (roll.total,):
        parts += [text(" = "), bold(figure(roll.total))]
    return span(*parts, _aim(voice, check))


def faces(voice: Voice, roll: Roll) -> Node:
    parts: list[Node] = []
    for group, dice in zip(roll.dice.groups, roll.breakdown(), strict=True):
        parts.append(text(" − " if group.negative else " + " if parts else ""))
        parts.append(text(_name(group)))
        if dice:
            parts.append(span(" [", joined((_die(group, die) for die in dice), ", "), "]"))
    if not roll.faces:
        parts.append(span(" ", voice.say("rolls.as_declared", natural=roll.natural)))
    return span(*parts)


def formula(voice: Voice, check: Check) -> Node:
    """The roll that is due, as a player would type it, and how it is read."""
    dice = check.formula
    hints = [hint for group in dice.groups if (hint := _hint(voice, group))]
    shown = Dice(tuple(replace(group, hit_from=None) for group in dice.groups), dice.modifier)
    return span(bold(str(shown)), bracketed(hints), _aim(voice, replace(check, basis=())))


def due(voice: Voice, check: Check) -> Node:
    """The formula, then where its bonus, its target or the size of its pool comes from."""
    parts = [spelled(voice, terms) for terms in (check.terms, check.basis) if any(term.key for term in terms)]
    return span(formula(voice, check), span(" ", muted("(", joined(parts, " · "), ")")) if parts else "")


def spelled(voice: Voice, terms: Sequence[Term]) -> Node:
    return span(*(_term(voice, term, is_first=not at) for at, term in enumerate(terms)))


def summed(voice: Voice, terms: Sequence[Term]) -> Node:
    return span(spelled(voice, terms), f" = {figure(total(terms))}" if len(terms) > 1 else "")


def _term(voice: Voice, term: Term, *, is_first: bool = False) -> Node:
    amount = figure(term.value) if is_first else f" {'−' if term.value < 0 else '+'} {abs(term.value)}"
    if not term.key and not term.text:
        return text(amount)
    return span(amount, "\u00a0", echoed(term.text) if term.text else voice.word(term.key))


def _aim(voice: Voice, check: Check) -> Node:
    basis = span(" ", muted("(", spelled(voice, check.basis), ")")) if len(check.basis) > 1 else span()
    if check.needed is None:
        return basis
    key = "rolls.against" if check.purpose == "free" else "rolls.under" if check.roll_under else "rolls.over"
    return span(voice.say(key, needed=check.needed), basis)


def _is_pool(dice: Dice) -> bool:
    return any(group.hit_from is not None for group in dice.groups)


def _name(group: Group) -> str:
    return f"{group.count}d{'K' if group.krasse else group.sides}{'!' if group.explodes else ''}"


def _die(group: Group, die: Die) -> Node:
    shown = text("+".join(map(str, die.faces)))
    if not die.kept:
        return wrap(Kind.STRIKE, shown)
    counts_apart = group.hit_from is not None or group.krasse
    return bold(shown) if die.worth and counts_apart else shown


def _hint(voice: Voice, group: Group) -> Node | None:
    if group.hit_from is not None:
        return voice.say("rolls.hit_from", face=group.hit_from)
    if group.keep == 1:
        return voice.say("rolls.keep_lowest" if group.keep_lowest else "rolls.keep_highest")
    return None
