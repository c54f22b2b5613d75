"""A post's passages, with their words tagged once for all the readers."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace

from forumbot.reading.context import Context
from forumbot.reading.parts import Parts, Passage
from forumbot.reading.prose.words.arguments import Argument, arguments_in, plain_clauses
from forumbot.reading.prose.words.formulas import with_formulas
from forumbot.reading.prose.words.lexicon import Lexicon, Vocabulary, vocabulary
from forumbot.reading.prose.words.names import Roster
from forumbot.reading.prose.words.notation import with_notation
from forumbot.reading.prose.words.speech import stories
from forumbot.reading.prose.words.tags import Tag
from forumbot.reading.prose.words.tokens import Token, holds, scan, words_of
from rules.dice import Dice

MAX_ARGUMENTS = 20
MAX_TITLE = 100
ENDING = 90  # words, dialogue aside: reading further back made no reading better
MAX_REMARK = 30  # tokens: a longer paragraph of a player's story, with no figure, says nothing of dice
MAX_STORY, MAX_HRP, MAX_PASSAGES = 16_000, 6_000, 200  # what is read of one post, from its end; in characters

_FIGURE, _SENTENCE = re.compile(r"\d"), re.compile(r"[^.!?…]+")


@dataclass(frozen=True, slots=True)
class Text:
    text: str
    is_hrp: bool
    is_line: bool
    words: list[Token]  # only the names are found
    story: list[Token]  # tagged for deeds
    rolls: list[Token]  # tagged for dice
    title: list[Token]
    arguments: list[Argument]  # those that HRP gives


@dataclass(frozen=True, slots=True)
class Post:
    context: Context
    vocabulary: Vocabulary
    texts: tuple[Text, ...]
    is_cut: bool  # some of its HRP was left unread
    is_whole: bool  # or else the opening of its story has been left out

    @property
    def characters(self) -> tuple[str, ...]:
        """The author's player characters, those whose roll is due first."""
        fighters = self.context.scene.fighters
        own = [name for name in self.context.own if name in fighters and fighters[name].is_player]
        return tuple(sorted(own, key=lambda name: name not in self.context.due))

    def expected(self, fighter: str) -> Dice:
        return self.context.due.get(fighter, self.context.system.usual_dice)


def tagged(parts: Parts, context: Context) -> Post:
    words = vocabulary(context.language, context.system)
    roster = Roster(context, words)
    speakers = frozenset(word for name in context.own for word in words_of(name)[:1])
    sheet_traits = Lexicon()
    for trait in context.traits():
        if not words.rolls.longest(scan(trait), 0)[1] & {f"trait:{trait}"}:
            sheet_traits.add(words_of(trait), "trait", f"trait:{trait}")

    def talk_of_dice(passage: Passage, typed: str, found: list[Token]) -> list[Token]:
        rolls = words.with_mistyped_traits(words.rolls.tag(sheet_traits.tag(found) if sheet_traits.branches else found))
        if passage.is_hrp or context.is_gm:
            rolls = with_notation(rolls, typed, context)
        if holds(rolls, Tag.TERM, Tag.DIE, Tag.BARE_DIE):
            rolls = with_formulas(rolls, context.system.usual_dice.groups[0].sides)
        return rolls

    def text_of(passage: Passage, typed: str) -> Text:
        found = _without_restrictions(roster.find(scan(typed)), words.story)
        arguments = [
            argument
            for clause in (plain_clauses(found, words) if passage.is_hrp else ())
            for argument in arguments_in(clause, words.typed_arguments, words, context.system)
        ]
        taken = arguments[:MAX_ARGUMENTS]
        free = [token for token in found if not any(argument.covers(token) for argument in taken)] if taken else found
        story = words.story.tag(words.respelled(free))
        is_only_story = len(found) > MAX_REMARK and not (
            passage.is_hrp or context.is_gm or holds(found, Tag.FIGURE, Tag.TERM)
        )
        rolls = found if is_only_story else talk_of_dice(passage, typed, found)
        if passage.is_hrp:
            story = [_as_typed_action(token) for token in story]
        title = words.story.tag(roster.find(scan(passage.title))) if passage.title else []
        return Text(passage.text, passage.is_hrp, passage.is_line, found, story, rolls, title, arguments)

    passages = _within_limits(parts.passages)
    told = stories(passages, speakers, words.story)
    typed = told if context.is_gm or len(context.own) > 1 else _without_opening(passages, told)
    texts = tuple(map(text_of, passages, typed))
    is_cut = sum(len(one.text) for one in passages if one.is_hrp) < sum(
        len(one.text) for one in parts.passages if one.is_hrp
    )
    return Post(context, words, texts, is_cut, typed == told)


def _without_opening(passages: Sequence[Passage], told: list[str]) -> list[str]:
    """Blanks the sentences of a player's story that come too early to tell its attempt, unless they may hold a die."""
    kept, room = list(told), ENDING
    for place in reversed(range(len(told))):
        text = told[place]
        if not (passages[place].is_hrp or _FIGURE.search(text)):
            for sentence in reversed([*_SENTENCE.finditer(text)]):
                has_enough, room = room < ENDING / 2, room - len(sentence[0].split())
                if room < 0 and has_enough:
                    kept[place] = text[sentence.end() :].rjust(len(text))
                    break
    return kept


def _within_limits(passages: Sequence[Passage]) -> list[Passage]:
    """One member's post must not hold up the others. A story keeps its end; HRP is read whole or not at all."""
    kept: list[Passage] = []
    room = {False: MAX_STORY, True: MAX_HRP}
    for passage in reversed(passages[-MAX_PASSAGES:]):
        left = room[passage.is_hrp]
        if len(passage.text) <= left or (left and not passage.is_hrp):
            kept.append(replace(passage, text=passage.text[-left:], title=passage.title[:MAX_TITLE]))
            room[passage.is_hrp] -= len(kept[-1].text)
    return kept[::-1]


def _without_restrictions(tokens: list[Token], lexicon: Lexicon) -> list[Token]:
    """`je n'ai fait que 2` denies nothing."""
    dropped: set[int] = set()
    for place, token in enumerate(tokens):
        if "restriction" in lexicon.of(token.word):
            for end, word in enumerate(tokens[place + 1 : place + 5], place + 1):
                if "that" in lexicon.of(word.word):
                    dropped |= {place, end}
                if word.has(Tag.SIGN) or lexicon.of(word.word) & {"that", "negation"}:
                    break
    return [token for place, token in enumerate(tokens) if place not in dropped]


def _as_typed_action(token: Token) -> Token:
    """In HRP, the word that `!action` takes for one of the system's own actions also names it."""
    keys = token.values("typed")
    return replace(token, tags=token.tags | {"special", f"action:{keys[0]}"}) if keys else token
