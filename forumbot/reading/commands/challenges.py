"""Reads `!défi Bran et Cora, avec Dan : d20, délai 48h`."""

import re
from dataclasses import dataclass, replace

from forumbot.errors import Refusal
from forumbot.languages import Language, load
from forumbot.reading.commands import opening
from forumbot.reading.commands.lexicon import after, keyword
from forumbot.reading.commands.text import cuts, label, pieces, words
from forumbot.reading.context import Context
from forumbot.reading.orders import Open
from forumbot.reading.parts import Parts, Passage
from rules.system import System
from rules.text import fold

SHEETLESS = "duel"
SHORT = 40  # characters
_CHUNK = re.compile(r'"[^"]*"|«[^»]*»|“[^”]*”|[,;&]|[^\s,;&]+')


@dataclass(frozen=True, slots=True)
class Dare:
    foes: tuple[str, ...]  # as typed: the names of members, of their characters or of monsters
    allies: tuple[str, ...]
    terms: Open
    names_system: bool


@dataclass(frozen=True, slots=True)
class Reply:
    character: str  # to fight with
    words: str  # mostly talk, but they may name one challenger among several


def challenge(text: str, context: Context) -> Dare:
    context = replace(context, system=_usual_system(context))
    names, colon, terms = text.partition(":")
    if not colon:
        names, terms = _without_colon(text, context)
    options = [piece for piece in pieces(terms) if after(piece, "with") is None]
    foes, allies = _teams(", ".join([names, *(piece for piece in pieces(terms) if piece not in options)]))
    if not foes:
        raise Refusal("foe_needed")
    terms = ", ".join(options)
    return Dare(foes, allies, opening.open_fight(terms, context), opening.names_system(terms, context))


def reply(text: str, context: Context) -> Reply:
    """`!accepte avec Maëlle`, `!refuse le défi d'Aude`."""
    named = after(text, "with")
    return Reply(label(named), "") if named else Reply("", text)


def is_answer(parts: Parts, language: Language) -> bool:
    """Whether a post accepts or declines in its own words: `J'accepte !`, or a short `d'accord`."""
    cues = load(language, "commands")["consent"]

    def holds(passage: Passage, kind: str) -> bool:
        return any(
            re.search(rf"\b{re.escape(fold(cue))}\b", fold(passage.text.replace("’", "'"))) for cue in cues[kind]
        )

    return any(holds(one, "anywhere") or (len(one.text) <= SHORT and holds(one, "alone")) for one in parts.passages)


def _usual_system(context: Context) -> System:
    """The forum's default if that is a file, as its own system would be; else the one that needs no sheet."""
    default = context.systems.default
    return default if default.text else context.systems.find(SHEETLESS) or default


def _without_colon(text: str, context: Context) -> tuple[str, str]:
    """`Bran en duel`, `Bran, d20, délai 24h`."""
    for head, rest in reversed(list(cuts(text, most=40))):
        for terms in filter(None, (rest, after(rest, "of", "at"))):
            if opening.starts_with_option(terms, context):
                return head, terms
    return text, ""


def _teams(text: str) -> tuple[tuple[str, ...], tuple[str, ...]]:
    """A name that holds a comma, `et` or `avec` goes between quotes."""
    teams: tuple[list[list[str]], list[list[str]]] = ([[]], [[]])
    team = teams[0]
    for chunk in _CHUNK.findall(text):
        is_bare = chunk.isalpha()
        if is_bare and chunk in keyword("with"):
            team = teams[1]
            team.append([])
        elif chunk in (",", ";", "&") or (is_bare and chunk in keyword("and")):
            team.append([])
        elif words(chunk):
            team[-1].append(chunk)
    foes, allies = (tuple(label(" ".join(name).removeprefix("@")) for name in team if name) for team in teams)
    return foes, allies
