"""Reads the results that people type, and keeps the die apart from the total."""

import re
from collections.abc import Iterator
from dataclasses import replace

from forumbot.reading.moves import Doubt, RollReport
from forumbot.reading.prose.figures import Figure, figures
from forumbot.reading.prose.moods import stated
from forumbot.reading.prose.post import Post, Text
from forumbot.reading.prose.tokens import Token, Tokens, at, holds, skip
from rules.dice import Dice

PERCENTILE, SMALLEST_ROLL_UNDER = 100, 20

_UNROLLED_TAG = re.compile(r"\[rand\b[^\]]{0,40}\]|\[roll=\"", re.IGNORECASE)


def read_reports(post: Post) -> Iterator[tuple[int, RollReport | Doubt]]:
    context = post.context
    author = next(iter(post.characters), None)
    found: dict[str, list[Figure]] = {}
    places: dict[str, int] = {}
    for place, text in enumerate(post.texts):
        if author and text.is_hrp and _UNROLLED_TAG.search(text.text):
            yield place, Doubt("unreadable_result", author)
            return
        for fighter, figure in _claims(post, text, author):
            found.setdefault(fighter, []).append(figure)
            places.setdefault(fighter, place)
    for fighter, given in found.items():
        if context.is_gm and fighter not in post.characters and not (fighter in context.own and fighter in context.due):
            continue
        if move := _report(post, fighter, given):
            yield places[fighter], move if fighter in context.own else Doubt("not_your_fighter", fighter)


def _claims(post: Post, text: Text, author: str | None) -> Iterator[tuple[str, Figure]]:
    if not holds(text.rolls, "figure") and not (text.is_hrp and holds(text.rolls, "number")):
        return
    kept = [
        sentence for sentence in stated(text.rolls, "earlier", "generic") if text.is_hrp or _names_the_die(sentence)
    ]
    tokens = [token for sentence in kept for token in sentence]
    is_terse = text.is_hrp and sum(token.is_unknown for token in text.rolls) == 0
    owners = _owners(post, tokens, author)
    for figure in figures(tokens, post.expected(author or "")):
        owner = _beneficiary(post, tokens, figure.place) or owners[figure.place]
        if owner and (figure.role != "bare" or is_terse or _is_alone(tokens, figure.place)):
            yield owner, figure


def _is_alone(tokens: Tokens, place: int) -> bool:
    return place == 0 and at(tokens, 1).has("sign") and not at(tokens, 1).has("close", "unit", "colon", "minus")


def _names_the_die(sentence: Tokens) -> bool:
    """Outside HRP, dice that characters play are no result: the sentence must be about nothing else."""
    is_bare = not any(token.is_unknown or token.has("third") for token in sentence)
    return holds(sentence, "counted") or (is_bare and holds(sentence, "on_die", "die", "dice", "hits"))


def _owners(post: Post, tokens: Tokens, author: str | None) -> list[str | None]:
    """Whose result a figure would be at each place. None where someone else's roll is only being spoken of."""
    context = post.context
    owners: list[str | None] = []
    owner, named = author, None
    for place, token in enumerate(tokens):
        before, following = at(tokens, skip(tokens, place - 1, -1, "definite")), at(tokens, place + 1)
        if (
            len(token.names) == 1
            and not before.has("aim", "toward", "facing", "beside")
            or (token.names and before.has("for"))
        ):
            name = token.names[0]
            is_player = context.scene.fighters[name].is_player
            named = name if is_player else named
            is_claimed = before.has("for") or following.has("colon", "roll", "dice", "equals")
            if name in context.own or (is_claimed and is_player):
                owner = name
            elif not before.has("for") and (following.word != "," and not following.has("first") or before.has("of")):
                owner = None
        elif token.has("stressed") and before.has("for") and named:
            owner = named
        elif token.has("first", "my") or (token.has("me") and following.has("colon")):
            owner = owner if context.is_gm and owner else author
        elif token.has("your", "third") or (token.has("you") and following.has("has", "got")):
            owner = owner if token.has("third") and not named else None
        elif token.has("stop") and not at(tokens, place - 1).has("colon"):
            owner = owner if owner in context.own else author
        owners.append(owner)
    return owners


def _beneficiary(post: Post, tokens: Tokens, start: int) -> str | None:
    """The `Marc` of `15 pour Marc`."""
    for place in range(start + 1, min(start + 7, len(tokens))):
        if tokens[place].has("stop") or tokens[place].word in (",", ";"):
            break
        names = at(tokens, skip(tokens, place + 1, 1, "determiner")).names
        if tokens[place].has("for") and len(names) == 1:
            return names[0] if names[0] in post.context.own or post.context.scene.fighters[names[0]].is_player else None
    return None


def _report(post: Post, fighter: str, given: list[Figure]) -> RollReport | Doubt | None:
    question = post.context.question
    is_awaited = fighter in post.context.due or bool(question and question.reason != "which_target")
    firm = [figure for figure in given if figure.role not in ("bare", "bonus")]
    if not firm and not (is_awaited and any(figure.role == "bare" for figure in given)):
        return None
    formulas = {figure.formula.word: figure.formula for figure in given if figure.formula}
    if any(formula.has("garbled") for formula in formulas.values()):
        return Doubt("unreadable_result", fighter)
    if len({formula.dice.bare for formula in formulas.values() if formula.dice}) > 1:
        return Doubt("several_results", fighter)
    if pair := next((figure for figure in given if figure.role == "versus"), None):
        if len(firm) == 1 or not any(figure.role in ("die", "total", "sum", "hits") for figure in firm):
            return _under_threshold(post, fighter, pair)
    formula = max(formulas.values(), key=lambda token: len(token.word), default=None)
    return _combine(fighter, given, formula, post.expected(fighter))


def _under_threshold(post: Post, fighter: str, pair: Figure) -> RollReport | Doubt | None:
    """`34/55` is a die and its target only where the die is rolled with nothing added."""
    expected, is_due = post.expected(fighter), fighter in post.context.due
    sides = expected.groups[0].sides
    if expected == Dice.of(1, sides) and (sides == PERCENTILE or (is_due and sides >= SMALLEST_ROLL_UNDER)):
        return RollReport(fighter, pair.formula.dice if pair.formula else None, faces=pair.values[:1])
    return Doubt("unreadable_result", fighter) if is_due else None


def _combine(fighter: str, given: list[Figure], formula: Token | None, expected: Dice) -> RollReport | Doubt:
    def distinct(*roles: str) -> list[tuple[int, ...]]:
        return list(dict.fromkeys(figure.values for figure in given if figure.role in roles))

    faces, totals, hits, sums = distinct("die"), distinct("total", "boosted"), distinct("hits"), distinct("sum")
    dice, bonus = formula.dice if formula else None, next((values[0] for values in distinct("bonus")), None)
    numbers = [
        values
        for values in distinct("number") or distinct("bare")[: 1 if faces or totals else 2]
        if values not in faces + totals
    ]
    if dice and len(totals) == 2 and not faces and _is_die_then_total(given, dice):
        faces, totals = totals[:1], totals[1:]
    if numbers and not faces and not sums and (totals or bonus is not None or hits):
        faces, numbers = numbers[:1], numbers[1:]
    elif numbers and (faces or sums) and not totals and distinct("number"):
        totals, numbers = numbers[:1], numbers[1:]
    elif not distinct("number") and (faces or sums):
        numbers = []
    if len(faces) > 1 and sum(map(len, faces)) == expected.count:
        faces = [tuple(face for values in faces for face in values)]
    if max(map(len, (faces, totals, hits, sums, numbers))) > 1 or (numbers and (faces or totals)):
        return Doubt("several_results", fighter)
    if dice and formula and not dice.modifier and (formula.has("unfinished") or distinct("boosted")) and not faces:
        dice = None if dice.groups == expected.groups else dice  # its total holds a bonus that the formula leaves out
    report = RollReport(fighter, dice, faces[0] if faces else (), _single(totals), bonus, _single(numbers))
    report = replace(report, hits=_single(hits))
    return _with_sum(report, next(figure for figure in given if figure.role == "sum")) if sums else report


def _is_die_then_total(given: list[Figure], dice: Dice) -> bool:
    """`1d10+4 : 7, donc 11`, or `1d10 : 7, donc 11`; not a formula rolled twice."""
    first, second = (
        (figure for figure in given if figure.role in ("total", "boosted"))
        if sum(f.role in ("total", "boosted") for f in given) == 2
        else (None, None)
    )
    if not first or not second or first.formula is not second.formula:
        return False
    return not dice.modifier or first.values[0] + dice.modifier == second.values[0]


def _with_sum(report: RollReport, figure: Figure) -> RollReport | Doubt:
    terms, die = figure.values, figure.die_term
    if die is None and len(report.faces) == 1 and report.faces[0] in terms:
        die = terms.index(report.faces[0])
    if report.faces and die is None:
        return report if report.total in (None, sum(terms)) else Doubt("wrong_sum", report.fighter, number=sum(terms))
    if report.faces and report.faces != (terms[die or 0],):
        return Doubt("several_results", report.fighter)
    face = terms[die or 0]
    return replace(report, faces=(face,), bonus=sum(terms) - face, terms=terms if die is None else ())


def _single(found: list[tuple[int, ...]]) -> int | None:
    return found[0][0] if found else None
