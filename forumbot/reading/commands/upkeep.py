"""Reads what befalls a character outside an exchange: wounds, care, gifts, spending, and effects with figures."""

import re
from dataclasses import replace

from forumbot.errors import Refusal
from forumbot.reading import orders
from forumbot.reading.commands.formulas import Formulas
from forumbot.reading.commands.lexicon import Lexicon, after, catalogued, keyword, split_goal, trait_words, without
from forumbot.reading.commands.limits import MAX_FIGURE, short, within
from forumbot.reading.commands.names import Names, Roster
from forumbot.reading.commands.rulings import read_effect, read_modifier, split_rounds
from forumbot.reading.commands.sheets import known_traits
from forumbot.reading.commands.text import cuts, has_figure, label, pieces, trim, unquote, words
from forumbot.reading.context import Context
from rules.dice import Dice, DiceError, Formula, bind, traits_of
from rules.scene import HEALTH, Drift, Figures, Modifier
from rules.system import Trial

_GOODS = re.compile(r"(?:\+?(?P<before>[0-9]+) ?(?:x )?)?(?P<name>[^0-9]+?)(?:[ :]*(?:x ?|\+ ?)?(?P<after>[0-9]+))?")


def shift(text: str, context: Context, *, restores: bool) -> orders.Shift:
    """`3`, `1d6+1`, `2 PE`, then any reason."""
    fighters, text = _to_whom(Roster(context, whole_groups=restores), text)
    text, goal = split_goal(text)
    first, *others = pieces(re.sub(r" \(([^\W\d_][^()]*)\)$", r", \1", text)) or [""]
    if re.search(r"[0-9],[0-9]", text) or (restores and first.startswith("-")):
        raise Refusal("amount_needed")
    formula, named = _amount(first.lstrip("+- "), context)
    if not words(named) and others and _gauge(others[0], context):
        named = others.pop(0)
    if any(piece[0].isdigit() or piece[0] in "+-" for piece in others):
        raise Refusal("one_amount_only")
    gauge = _gauge(named, context) or known_traits(context).get(without(named, "points", "of"))
    if gauge is None or gauge in _scores(context):
        raise _unknown_gauge(named, context)
    reason = short(", ".join(filter(None, (*others, goal))))
    amount = Trial(traits=traits_of(formula), reason=reason, formula=formula)
    return orders.Shift(fighters, amount, gauge, restores, reason)


def rest(text: str, context: Context) -> orders.Named:
    """`tous` is the player characters. A remark may follow a colon."""
    return orders.Named(_among_players(context).all_in(text.partition(":")[0]))


def goods(text: str, context: Context) -> orders.Goods:
    """`2 potions, XP 10, une corde`, then any reason from `pour` on."""
    try:
        fighters, text = _to_whom(_among_players(context), text)
    except Refusal:
        if not _GOODS.fullmatch(text) or not known_traits(context).leading(text):  # `!dépense or : 5`
            raise
        fighters = ()
    text, reason = split_goal(text)
    amounts: dict[str, int] = {}
    for piece in pieces(re.sub(r" (?:et|and) (?=[0-9]|une? |an? )", ", ", text)):
        found = _GOODS.fullmatch(piece)
        if found is None or (found["before"] and found["after"]) or re.search(r"(^|[ :])-|^[0-9]+d\b", piece):
            raise Refusal("goods_needed")
        name = _counter(without(trim(found["name"]), "one", "of"), context)
        amounts[name] = amounts.get(name, 0) + within(int(found["before"] or found["after"] or 1), piece, 1)
    if not amounts or re.search(r"[0-9],[0-9]", text):
        raise Refusal("goods_needed")
    return orders.Goods(fighters, amounts, short(reason))


def affect(text: str, context: Context) -> orders.Affect:
    """`bénie, +2, 2 tours`, or `poison, 1 dégât par tour`."""
    fighters, text = Roster(context).split(text)
    figures, rounds = split_rounds(text)
    first, *others = pieces(figures) or [""]
    modifiers, drifts, kept = [], [], [first]
    for piece in others:
        each_round = keyword("each_round").trailing(re.sub(r"/ ?(?=[^\W\d_]+$)", " par ", piece))
        if each_round:
            drifts.append(_drift(each_round[1], context))
        elif modifier := _modifier(piece, context):
            modifiers.append(modifier)
        else:
            kept.append(piece)
    if not modifiers and not drifts:
        return read_effect(fighters, text, context)
    order = read_effect(fighters, ", ".join(kept), context)
    named = (replace(modifier, reason=unquote(first)) for modifier in modifiers)
    order = order if rounds is None else replace(order, rounds=rounds)
    return replace(order, figures=Figures(tuple(named), tuple(drifts)))


def _to_whom(roster: Roster, text: str) -> tuple[Names, str]:
    """`Marc : 3`, or `3 à Marc`."""
    fighters, rest = roster.split(text)
    for head, tail in () if fighters else cuts(text):
        if (found := roster.leading(after(tail, "to") or "")) is not None:
            return found[0], ", ".join(filter(None, (head, found[1])))
    return fighters, rest


def _modifier(text: str, context: Context) -> Modifier | None:
    """A lone figure with no sign is a number of rounds."""
    if not has_figure(text) or text.isdigit() or keyword("rounds").trailing(text):
        return None
    modifier = read_modifier(text, context)
    if words(modifier.reason) and modifier.reason not in keyword("to_rolls"):
        raise Refusal("effect_figure", text=text)
    return modifier


def _drift(text: str, context: Context) -> Drift:
    """A bare amount could go either way, so it needs a sign or a word."""
    verb = keyword("loses", "regains").leading(text) if text[:1].isalpha() else None
    rest = verb[1] if verb else text
    formula, named = _amount(rest.lstrip("+- "), context)
    noun = keyword("damage", "care").leading(named)
    way = (verb or noun or (rest[:1], ""))[0]
    gauge = _gauge(named, context)
    if way not in ("loses", "damage", "-", "regains", "care", "+") or traits_of(formula):
        raise Refusal("effect_figure", text=text)
    if gauge is None:
        raise _unknown_gauge(named, context)
    dice: Dice = bind(formula, lambda _: 0)[0]
    return Drift(
        within(dice.modifier, text), dice.bare if dice.groups else None, gauge, way in ("regains", "care", "+")
    )


def _amount(text: str, context: Context) -> tuple[Formula, str]:
    """The formula, and the words before or after it."""
    formulas, named = Formulas(context), ""
    first = re.match(r"([^0-9+*(-]+)[ :](?=[0-9])", text)
    if first and (_gauge(trim(first[1]), context) or formulas.trait(first[1])):
        named, text = trim(first[1]), text[first.end() :]
    for head, rest in cuts(text):
        try:
            formula = formulas.read(head)
        except DiceError as error:
            if error.key != "dice_unreadable":
                raise
        else:
            if has_figure(rest) or (named and rest) or not has_figure(head):
                break
            within(bind(formula, lambda _: 1)[0].modifier if not traits_of(formula) else 0, head, -MAX_FIGURE)
            return formula, named or rest
    raise Refusal("amount_needed")


def _gauge(text: str, context: Context) -> str | None:
    """With no name, it is health."""
    tables = catalogued(context.language, context.system, lambda said: said.gauges)
    gauges = Lexicon((word, key) for table in tables for key, word in table.items())
    by_trait = {trait.name: trait.gauge for trait in context.system.traits}
    for form in (text, without(text, "points", "damage", "care", "of")):
        trait = trait_words(context.language, context.system).get(form)
        if found := gauges.get(form) or by_trait.get(trait or ""):
            return found
        if not words(form) or (form in keyword("health") and not known_traits(context).get(form)):
            return HEALTH
    return None


def _scores(context: Context) -> set[str]:
    return {trait.name for trait in context.system.traits if not trait.gauge}


def _unknown_gauge(text: str, context: Context) -> Refusal:
    gauges = catalogued(context.language, context.system, lambda said: said.gauges)[0]
    return Refusal("unknown_gauge", text=text, gauges=", ".join(gauges.values()))


def _counter(typed: str, context: Context) -> str:
    """A slip of the finger must not start a second counter."""
    formulas = Formulas(context)
    known = formulas.trait(typed) or formulas.trait(without(typed, "points", "of"))
    if known in _scores(context):
        raise Refusal("not_a_counter", trait=known or "")
    if not known and unquote(typed) == typed and (nearest := formulas.misspelt(typed)):
        raise Refusal("misspelt_trait", name=typed, nearest=nearest)
    return known or label(typed)


def _among_players(context: Context) -> Roster:
    players: Names = tuple(name for name in context.everyone if context.scene.fighters[name].is_player)
    return Roster(context, players, whole_groups=True)
