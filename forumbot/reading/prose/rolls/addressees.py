"""Cuts a sentence about dice into its rolls, each with those that it concerns."""

from dataclasses import dataclass, field

from forumbot.reading.prose.rolls.terms import is_trait, purpose_start
from forumbot.reading.prose.words.tags import Tag
from forumbot.reading.prose.words.tokens import Token, Tokens, at, holds, skip

BEFORE_NAME = (Tag.LIKEWISE, Tag.FOR, Tag.DETERMINER, Tag.YOU, Tag.FILLER, Tag.OF)


@dataclass(slots=True)
class Demand:
    tokens: list[Token] = field(default_factory=list)
    names: list[str] = field(default_factory=list)
    excepted: list[str] = field(default_factory=list)
    has_roll: bool = False
    names_come_first: bool = False

    @property
    def called(self) -> tuple[str, ...]:
        """Those who are spoken to, as in `Marc, à toi`, and not spoken of, as in `Marc a fait 9`."""
        is_called = any(
            token.names and at(self.tokens, place + 1).has(Tag.SIGN, Tag.YOU, Tag.ORDERS)
            for place, token in enumerate(self.tokens)
        )
        return (*self.names,) if is_called else ()

    def is_for(self, names: list[str]) -> bool:
        """Whether it says `pour` one of them."""
        return any(
            set(token.names) & set(names)
            and at(self.tokens, skip(self.tokens, place - 1, -1, Tag.DEFINITE)).has(Tag.FOR)
            for place, token in enumerate(self.tokens)
        )


def demands(sentence: Tokens) -> list[Demand]:
    """`Guillaume : 1d10+4, Marc : 1d10+5` holds two, and so does `1d10+4 pour Guillaume, 1d10+5 pour Marc`."""
    found = [Demand()]
    for place, token in enumerate(sentence):
        last = found[-1]
        is_addressee = bool(token.names) and _is_addressee(sentence, place)
        is_roll = token.has(Tag.DICE, Tag.TRAIT, Tag.THROW)
        starts_next = is_addressee if last.names_come_first else is_roll and bool(last.names)
        if last.has_roll and starts_next and (is_addressee or is_roll):
            start = skip(last.tokens, len(last.tokens) - 1, -1, *BEFORE_NAME) + 1
            if at(last.tokens, start - 1).has(Tag.PAUSE, Tag.AND, Tag.SLASH):
                found.append(Demand(last.tokens[start:]))
                del last.tokens[start:]
        demand = found[-1]
        demand.tokens.append(token)
        if is_addressee:
            demand.names_come_first |= not demand.has_roll
            demand.names += token.names
        elif token.names and holds(sentence[max(place - 2, 0) : place], Tag.EXCEPT):
            demand.excepted += token.names
        demand.has_roll |= is_roll
    return found


def _is_addressee(sentence: Tokens, place: int) -> bool:
    """Not the name in `contre Roche`, `sauf Marc` or `pour rattraper Éloïse`."""
    if at(sentence, place + 1).has(Tag.OPEN) and at(sentence, place + 2).has(Tag.THROW):
        return True  # `la poutre tombe sur Marc (jet de Dextérité)`
    link = place - 1
    while at(sentence, link).has(Tag.AND) and at(sentence, link - 1).names:
        link -= 2
    if at(sentence, link).has(Tag.DETERMINER) and not at(sentence, link).has(Tag.OF, Tag.TO):
        link -= 1
    before = at(sentence, link)
    if (
        before.has(Tag.AGAINST)
        and at(sentence, link - 1).names
        and (link == 1 or at(sentence, place + 1).has(Tag.COLON))
    ):
        return True  # `Guillaume contre Marc : …`
    if before.has(Tag.TO, Tag.OF):
        return at(sentence, link - 1).has(Tag.ORDERS, Tag.IS, Tag.SIGN, Tag.TRAIT, Tag.DICE, Tag.SHARE)
    if before.is_unknown:
        is_object = (
            link > 0 and at(sentence, place + 1).has(Tag.SIGN) and not at(sentence, place + 2).has(Tag.DICE, Tag.TRAIT)
        )
        return not (is_object or at(sentence, link - 1).has(Tag.FOR))
    return before.has(Tag.FOR, Tag.BETWEEN) or not before.has(
        Tag.AIM, Tag.TOWARD, Tag.BESIDE, Tag.FACING, Tag.EXCEPT, Tag.WITH
    )


def clause_around(tokens: Tokens, place: int) -> range:
    start, end = place, place + 1
    while start and not (tokens[start - 1].word in (",", ";", "(") or tokens[start - 1].has(Tag.SO, Tag.BUT)):
        start -= 1
    while end < len(tokens) and not (
        tokens[end].word in (",", ";", "(") or tokens[end].has(Tag.AND, Tag.WHEN, Tag.LATER)
    ):
        end += 1
    return range(start, end)


def stray(tokens: Tokens) -> int:
    """How many words, before any purpose, the talk of dice does not know."""
    words = tokens[: purpose_start(tokens)]
    return sum(token.is_unknown and not is_trait(words, place, True) for place, token in enumerate(words))


def has_joined_traits(tokens: Tokens) -> bool:
    return any(
        token.has(Tag.TRAIT)
        and tokens[place + 1].has(Tag.PLUS, Tag.SLASH, Tag.AND)
        and is_trait(tokens, place + 2, True)
        for place, token in enumerate(tokens[:-2])
    )


def has_loose_figure(tokens: Tokens) -> bool:
    """One that is neither a difficulty nor a bonus, and so makes the sentence a result or a score."""
    labels = ("difficulty", "plus", "minus", "bonus", "against", "to")
    return any(
        token.has(Tag.FIGURE)
        and not holds([*tokens[max(place - 2, 0) : place], *tokens[place + 2 : place + 3]], *labels)
        for place, token in enumerate(tokens[: purpose_start(tokens)])
    )
