"""Tells verbs from nouns and pronouns from articles, then makes one token of each noun phrase."""

from forumbot.reading.prose.words.lexicon import Vocabulary
from forumbot.reading.prose.words.tags import Tag
from forumbot.reading.prose.words.tokens import Token, Tokens, at, joined, skip

MAX_PHRASE = 5  # tokens
MAX_TRAIL = 7

PREPOSITIONS = (Tag.AIM, Tag.TOWARD, Tag.TO, Tag.OF, Tag.BESIDE, Tag.FACING, Tag.SHELTER)
PEOPLE = (Tag.FOE, Tag.ANYBODY, Tag.ALLY, Tag.MATE, Tag.PERSON)
ARMS = (Tag.WEAPON, Tag.FIST, Tag.RANGED, Tag.SHOT, Tag.BLOW, Tag.GRIP, Tag.SPELL, Tag.TECHNIQUE)
THINGS = (
    *ARMS,
    Tag.BODY,
    Tag.GUARD,
    Tag.SHIELD,
    Tag.REMEDY,
    Tag.INJURY,
    Tag.EXIT,
    Tag.SURRENDER,
    Tag.THING,
    Tag.HARMLESS,
)
NOUNS = (*PEOPLE, *THINGS)
BEFORE_VERB = (Tag.OBJECT, Tag.INDIRECT, Tag.REFLEXIVE, Tag.ME, Tag.YOU, Tag.NEGATION, Tag.FILLER)

_NOMINAL = frozenset({*NOUNS, Tag.LOOKS, Tag.OTHER, Tag.DISTINCTIVE, Tag.TEETH})
_ARTICLE = frozenset({Tag.DEFINITE, Tag.INDEFINITE, Tag.MY, Tag.HIS, Tag.YOUR, Tag.PLURAL, Tag.MASCULINE, Tag.FEMININE})
_PRONOUN = frozenset({Tag.MASCULINE, Tag.FEMININE, Tag.PLURAL})
_VERB_LEADS = (Tag.OBJECT, Tag.INDIRECT, Tag.REFLEXIVE, Tag.FIRST, Tag.THIRD, Tag.PURPOSE, Tag.LEAD, Tag.ME)


def phrases(sentence: Tokens, vocabulary: Vocabulary) -> list[Token]:
    tokens = list(sentence)
    for place, token in enumerate(tokens):
        if Tag.THAT in token.tags and at(tokens, place - 1).has(Tag.PARTITIVE, Tag.AIM):
            tokens[place] = token.tagged({Tag.DETERMINER, Tag.DEFINITE})  # `at that cloak`
        elif Tag.CLITIC in token.tags:
            tokens[place] = _article_or_pronoun(tokens, place)
        elif Tag.VERB in token.tags:
            tokens[place] = _verb_or_noun(tokens, place, vocabulary)
        elif Tag.NEGATION in token.tags and Tag.THING in token.tags:  # `un pas`
            is_noun = at(tokens, place - 1).has(Tag.DETERMINER, Tag.NUMBER, Tag.LOOKS)
            tokens[place] = token.tagged({Tag.THING if is_noun else Tag.NEGATION})
    return _with_lists_joined(_chunked(tokens))


def _article_or_pronoun(tokens: Tokens, place: int) -> Token:
    """`la charge de Roche`, but `il la charge`."""
    token, before, following = tokens[place], at(tokens, place - 1), at(tokens, place + 1)
    if token.has(Tag.THIRD) and not before.has(Tag.VERB, *PREPOSITIONS):
        return token.tagged({Tag.IMPERSONAL, Tag.NEUTER})  # the `it` of `it lunges`
    if (
        not token.has(Tag.DETERMINER)
        or before.has(Tag.FIRST, Tag.THIRD, Tag.ME)
        or (token.has(Tag.MASCULINE) and before.has(Tag.OF) and following.is_unknown)
    ):
        is_pronoun = True
    elif not following.has(Tag.VERB):
        is_pronoun = following.has(Tag.SIGN, Tag.INDIRECT, Tag.HAS, Tag.HAD, Tag.AND, Tag.DETERMINER, *PREPOSITIONS)
        is_pronoun |= token.has(Tag.HIS) and following.has(Tag.FILLER)
    elif following.has(*NOUNS) and (token.has(Tag.HIS) or not following.has(Tag.INFINITIVE, Tag.GERUND)):
        is_owned = at(tokens, place + 2).has(Tag.OF) and at(tokens, skip(tokens, place + 3, 1, Tag.DETERMINER)).names
        follows_subject = before.has(Tag.NAME, Tag.AND, Tag.NEGATION, Tag.RELATIVE, Tag.PURPOSE) or before.word == ","
        is_held = following.has(Tag.WEAPON, Tag.BODY) and not at(tokens, place + 2).has(
            Tag.AIM, Tag.TO, Tag.TOWARD, Tag.COIL, Tag.OF
        )
        is_pronoun = follows_subject and not (is_owned or is_held or token.has(Tag.HIS) or following.has(*PEOPLE))
    else:
        is_pronoun = following.has(Tag.INFINITIVE) or not before.has(Tag.EDGE, Tag.VERB, *PREPOSITIONS)
    return token.tagged(token.tags & _PRONOUN | {Tag.OBJECT} if is_pronoun else token.tags - {Tag.STRESSED})


def _verb_or_noun(tokens: Tokens, place: int, vocabulary: Vocabulary) -> Token:
    token, before = tokens[place], at(tokens, place - 1)
    if token.has(*PREPOSITIONS) and not before.has(Tag.FIRST, Tag.THIRD):
        return token.tagged(token.tags & {*PREPOSITIONS, Tag.AGAINST, Tag.SCREEN})  # `contre` is hardly ever the verb
    if token.has(Tag.FILLER):
        return token.tagged(token.tags & {Tag.FILLER, Tag.AGAIN})  # nor is `maintenant`
    if _is_noun(tokens, place):
        return token.tagged(token.tags & _NOMINAL | _actions(token))
    tags = token.tags - _NOMINAL
    helper = at(tokens, skip(tokens, place - 1, -1, Tag.FILLER, Tag.NEGATION))
    is_participle = token.has(Tag.PARTICIPLE)
    if helper.has(Tag.HAD) and (is_participle or token.has(Tag.INFINITIVE)):
        return token.tagged(tags | {Tag.BYGONE})
    if is_participle and helper.has(Tag.HAS, Tag.IS):
        is_passive = helper.has(Tag.IS) and not token.has(Tag.RUSH, Tag.APPROACH, Tag.FLEE, Tag.PASS, Tag.LEAD)
        return token.tagged(tags - {Tag.FINITE, Tag.INFINITIVE} | {Tag.PASSIVE if is_passive else Tag.PAST})
    if is_participle and (vocabulary.spelling.is_participle(token) or not token.has(Tag.FINITE, Tag.INFINITIVE)):
        if before.has(*_VERB_LEADS, Tag.OF, Tag.TO):
            return token.tagged(tags | {Tag.INFINITIVE})  # `pour lui arraché son sac`
        return token.tagged({Tag.ADJECTIVE} | token.tags & (_NOMINAL - {*THINGS}))
    return token.tagged(tags)


def _actions(token: Token) -> set[str]:
    """The game system's own actions that this word names."""
    return {Tag.SPECIAL, *(f"action:{key}" for key in token.values("action"))} if token.has(Tag.SPECIAL) else set()


def _is_noun(tokens: Tokens, place: int) -> bool:
    token, before = tokens[place], at(tokens, place - 1)
    if before.has(Tag.INDIRECT):
        return False
    if (
        token.has(Tag.SPECIAL)
        and token.has(Tag.TECHNIQUE)
        and token.is_capitalised
        and not at(tokens, place + 1).has(Tag.NAME, Tag.DETERMINER)
    ):
        return True  # `lance Flammèche sur Roche`
    if token.has(Tag.FOE) and not (
        before.has(Tag.FIRST, Tag.THIRD, Tag.NAME, Tag.OBJECT) or at(tokens, place + 1).has(Tag.NAME, Tag.DETERMINER)
    ):
        return True  # `mauvaise cible`
    if before.has(Tag.DETERMINER, Tag.GENITIVE) or at(tokens, place + 1).has(Tag.PARTITIVE):
        return True
    if before.has(Tag.WHILE, Tag.NUMBER, Tag.ORDINAL, *PREPOSITIONS) and not before.has(Tag.HAS, Tag.PURPOSE, Tag.NAME):
        is_bare_verb = token.has(Tag.INFINITIVE) and not token.has(Tag.FINITE)
        return not (is_bare_verb or token.has(Tag.GERUND)) and (token.has(*NOUNS) or not token.has(Tag.PARTICIPLE))
    if not token.has(*NOUNS):
        return False
    if (
        before.has(Tag.VERB)
        or (before.is_unknown and at(tokens, place - 2).has(Tag.VERB) and at(tokens, place + 1).has(Tag.SIGN))
    ) and not token.has(Tag.INFINITIVE):
        return True
    if (
        before.has(Tag.SIGN, Tag.FILLER)
        and token.has(Tag.WEAPON, Tag.BODY, Tag.FIST)
        and not at(tokens, place + 1).has(Tag.NAME, Tag.DETERMINER, Tag.AIM, Tag.CLITIC)
    ):
        return True  # `hache en travers`
    start = next(
        (
            start
            for start in range(place - 1, place - 4, -1)
            if not (at(tokens, start).is_unknown or at(tokens, start).has(Tag.LOOKS, Tag.ORDINAL, Tag.FILLER))
        ),
        place,
    )
    if at(tokens, start).has(Tag.MY, Tag.INDEFINITE) and not at(tokens, place + 1).has(Tag.DETERMINER, Tag.NAME):
        return True  # `mon premier vrai combat`
    is_in_phrase = (before.is_unknown or before.has(Tag.LOOKS, Tag.FILLER, Tag.ADJECTIVE)) and not before.names
    if before.has(Tag.OTHER) and at(tokens, place - 2).has(Tag.INDEFINITE):
        return True  # `une autre flèche`
    return (
        is_in_phrase and at(tokens, place - 2).has(Tag.DETERMINER) and not at(tokens, place - 3).has(Tag.SIGN, Tag.AND)
    )


def _chunked(tokens: Tokens) -> list[Token]:
    found: list[Token] = []
    place = 0
    while place < len(tokens):
        token = tokens[place]
        end = _phrase_end(tokens, place) if token.has(Tag.DETERMINER, Tag.NAME, *NOUNS) else place
        if end == place:
            found.append(token)
            place += 1
            continue
        if token.has(Tag.OF, Tag.TO):  # `du` and `au` hold a preposition
            found.append(Token("", "", token.start, token.start, token.tags & {Tag.OF, Tag.TO}))
        phrase = _phrase(tokens[place:end], tokens[end : end + MAX_TRAIL])
        if len(found) > 1 and found[-1].has(Tag.GENITIVE):  # `Roche's arm` becomes `arm of Roche`
            found[-2:] = [phrase, found[-1].tagged({Tag.OF}), found[-2]]
        elif not _is_superlative_of(at(found, len(found) - 1), phrase):
            found.append(phrase)
        place = end
    return found


def _is_superlative_of(noun: Token, phrase: Token) -> bool:
    """In `la table la plus proche`, the last words are nobody."""
    is_bare = phrase.has(Tag.LOOKS) and not (phrase.names or phrase.has(*NOUNS))
    return noun.has(*THINGS) and is_bare and phrase.has(Tag.DEFINITE) and " " in phrase.word


def _phrase_end(tokens: Tokens, start: int) -> int:
    end = start + tokens[start].has(Tag.DETERMINER)
    head: Token | None = None
    while end < min(len(tokens), start + MAX_PHRASE):
        token = tokens[end]
        if token.names:
            return end if head and head.has(*THINGS) else end + 1
        is_noun = token.has(*NOUNS)
        leads = head is None and token.has(Tag.FILLER, Tag.NUMBER, Tag.ORDINAL, Tag.OTHER)
        if not (is_noun or leads or token.is_unknown or token.has(Tag.LOOKS, Tag.ADJECTIVE)):
            break
        head = token if is_noun else head
        end += 1
    return start if end == start + 1 and tokens[start].has(Tag.DETERMINER) else end


def _phrase(words: Tokens, following: Tokens) -> Token:
    article = words[0].tags & _ARTICLE if words[0].has(Tag.DETERMINER) else frozenset()
    rest = words[1:] if words[0].has(Tag.DETERMINER) else words
    last = words[-1]
    tags = {tag for word in rest for tag in word.tags & (_NOMINAL | _PRONOUN)} | article | {Tag.NOUN}
    tags = tags.union(*map(_actions, rest))
    if words[0].has(Tag.HIS) and any(word.has(*PEOPLE) for word in rest):
        tags -= words[0].tags & {Tag.MASCULINE, Tag.FEMININE}  # `his mistress`
    if last.names:
        tags = tags - {*NOUNS} | last.tags
    elif last.has(*PEOPLE):  # `the stone man`
        tags -= {*THINGS}
    elif any(word.has(*NOUNS) for word in rest) or not all(word.has(Tag.LOOKS, Tag.OTHER, Tag.FILLER) for word in rest):
        tags -= {Tag.LOOKS}
    if any(word.is_unknown for word in rest) and sum(not word.has(Tag.FILLER) for word in rest) > 1:
        tags.add(Tag.TELLING)
    phrase = joined(words, frozenset(tags), last.names)
    phrase.word = " ".join(word.word for word in rest)
    phrase.trail = _trail(following)
    return phrase


def _trail(following: Tokens) -> tuple[str, ...]:
    """The words that may tell which one is meant: `noir`, `à la batte`, `qui garde la passerelle`."""
    if (first := at(following, 0)).is_unknown or first.has(Tag.LOOKS, Tag.ADJECTIVE, Tag.PERSON):
        return (first.word, *_trail(following[1:])) if first.tags else tuple(one.word for one in following[:1])
    if not at(following, 0).has(
        Tag.TO, Tag.OF, Tag.WHILE, Tag.RELATIVE, Tag.GERUND, Tag.AIM, Tag.BESIDE, Tag.DETERMINER
    ) or following[0].has(Tag.HAS):
        return ()
    words: list[str] = []
    for place, token in enumerate(following):
        is_next_verb = place > 0 and token.has(Tag.VERB) and not following[0].has(Tag.RELATIVE)
        if token.names or is_next_verb or token.has(Tag.SIGN, Tag.AND, Tag.MY, Tag.HIS, Tag.PURPOSE, Tag.SUBORDINATE):
            break
        words += token.word.split()
    return (*words,)


def _with_lists_joined(sentence: Tokens) -> list[Token]:
    """`Marc et Roche` is one token, unless the second starts a clause of its own."""
    tokens: list[Token] = []
    for place, token in enumerate(sentence):
        link = skip(tokens, len(tokens) - 1, -1, Tag.AIM, Tag.TO, Tag.FILLER) if token.names else -1
        first = skip(tokens, link - 1, -1, Tag.PAUSE)
        if at(tokens, link).has(Tag.AND, Tag.OR, Tag.SLASH) and at(tokens, first).names:
            is_subject = at(tokens, skip(tokens, first - 1, -1, Tag.FILLER, Tag.AND)).has(Tag.SIGN, Tag.SUBORDINATE)
            if is_subject or at(sentence, place + 1).has(Tag.SIGN, Tag.GOAL, Tag.FILLER, Tag.AND, *PREPOSITIONS):
                names = tuple(dict.fromkeys(tokens[first].names + token.names))
                is_sure = tokens[link].has(Tag.AND) and not (token.has(Tag.UNSURE) or tokens[first].has(Tag.UNSURE))
                tags = frozenset({Tag.NOUN, Tag.NAME, Tag.LISTED, Tag.SEVERAL if is_sure else Tag.UNSURE})
                tokens[first:] = [joined([tokens[first], token], tags, names)]
                continue
        tokens.append(token)
    return tokens
