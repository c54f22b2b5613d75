"""Tells verbs from nouns and pronouns from articles, then makes one token of each noun phrase."""

from forumbot.reading.prose.words.lexicon import Vocabulary
from forumbot.reading.prose.words.tags import Tag
from forumbot.reading.prose.words.tokens import Token, Tokens, at, joined, skip

MAX_PHRASE = 5  # tokens

PREPOSITIONS = (Tag.AIM, Tag.TOWARD, Tag.TO, Tag.OF, Tag.BESIDE, Tag.FACING, Tag.SHELTER)
PEOPLE = (Tag.FOE, Tag.ANYBODY, Tag.ALLY, Tag.MATE, Tag.PERSON)
ARMS = (Tag.WEAPON, Tag.FIST, Tag.RANGED, Tag.SHOT, Tag.BLOW, Tag.GRIP, Tag.SPELL, Tag.TECHNIQUE)
_HELP = (Tag.GUARD, Tag.SHIELD, Tag.REMEDY, Tag.EXIT, Tag.SURRENDER)
THINGS = (*ARMS, *_HELP, Tag.BODY, Tag.INJURY, Tag.THING, Tag.HARMLESS)
NOUNS = (*PEOPLE, *THINGS)
BEFORE_VERB = (Tag.OBJECT, Tag.INDIRECT, Tag.REFLEXIVE, Tag.ME, Tag.YOU, Tag.NEGATION, Tag.FILLER)

_NOMINAL = frozenset({*NOUNS, Tag.LOOKS, Tag.OTHER, Tag.TEETH, Tag.SPECIAL})
_PRONOUN = frozenset({Tag.MASCULINE, Tag.FEMININE, Tag.PLURAL})
_ARTICLE = _PRONOUN | {Tag.DEFINITE, Tag.INDEFINITE, Tag.MY, Tag.HIS, Tag.YOUR}
_VERB_LEADS = (Tag.OBJECT, Tag.INDIRECT, Tag.REFLEXIVE, Tag.FIRST, Tag.THIRD, Tag.PURPOSE, Tag.LEAD, Tag.ME)


def phrases(sentence: Tokens, vocabulary: Vocabulary) -> list[Token]:
    tokens = list(sentence)
    for place, token in enumerate(tokens):
        if Tag.CLITIC in token.tags:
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
    if not token.has(Tag.DETERMINER) or before.has(Tag.FIRST, Tag.THIRD, Tag.ME):
        is_pronoun = True
    elif not following.has(Tag.VERB):
        is_pronoun = following.has(Tag.SIGN, Tag.INDIRECT, Tag.HAS, Tag.HAD, Tag.AND, Tag.DETERMINER, *PREPOSITIONS)
    elif following.has(*NOUNS) and (token.has(Tag.HIS) or not following.has(Tag.INFINITIVE, Tag.GERUND)):
        follows_subject = before.has(Tag.NAME, Tag.AND, Tag.NEGATION, Tag.RELATIVE, Tag.PURPOSE)
        is_pronoun = follows_subject and not (token.has(Tag.HIS) or following.has(Tag.WEAPON, Tag.BODY, *PEOPLE))
    else:
        is_pronoun = following.has(Tag.INFINITIVE) or not before.has(Tag.EDGE, Tag.VERB, *PREPOSITIONS)
    return token.tagged(token.tags & _PRONOUN | {Tag.OBJECT} if is_pronoun else token.tags - {Tag.STRESSED})


def _verb_or_noun(tokens: Tokens, place: int, vocabulary: Vocabulary) -> Token:
    token, before = tokens[place], at(tokens, place - 1)
    if token.has(Tag.FILLER, *PREPOSITIONS) and not before.has(Tag.FIRST, Tag.THIRD):  # `contre`, `maintenant`
        return token.tagged(token.tags & {*PREPOSITIONS, Tag.AGAINST, Tag.SCREEN, Tag.FILLER, Tag.AGAIN})
    if _is_noun(tokens, place):
        return token.tagged(_nominal(token))
    tags = token.tags - _NOMINAL | token.tags & {Tag.SPECIAL}
    helper = at(tokens, skip(tokens, place - 1, -1, Tag.FILLER, Tag.NEGATION))
    if helper.has(Tag.HAD) and token.has(Tag.PARTICIPLE, Tag.INFINITIVE):
        return token.tagged(tags | {Tag.BYGONE})
    if not token.has(Tag.PARTICIPLE):
        return token.tagged(tags)
    if helper.has(Tag.HAS, Tag.IS):
        is_passive = helper.has(Tag.IS) and not token.has(Tag.RUSH, Tag.APPROACH, Tag.FLEE, Tag.PASS, Tag.LEAD)
        return token.tagged(tags - {Tag.FINITE, Tag.INFINITIVE} | {Tag.PASSIVE if is_passive else Tag.PAST})
    if token.has(Tag.FINITE, Tag.INFINITIVE) and not vocabulary.spelling.is_participle(token):
        return token.tagged(tags)
    is_misspelt = before.has(*_VERB_LEADS, Tag.OF, Tag.TO)  # `pour lui arraché son sac`
    return token.tagged(tags | {Tag.INFINITIVE} if is_misspelt else {Tag.ADJECTIVE} | _nominal(token) - {*THINGS})


def _nominal(token: Token) -> set[str]:
    """Its tags as a noun, with the game system's own actions that it names."""
    return {tag for tag in token.tags if tag in _NOMINAL or tag.startswith("action:")}


def _is_noun(tokens: Tokens, place: int) -> bool:
    token, before, following = tokens[place], at(tokens, place - 1), at(tokens, place + 1)
    takes_object = following.has(Tag.NAME, Tag.DETERMINER)
    if before.has(Tag.INDIRECT, Tag.FIRST, Tag.THIRD, Tag.OBJECT):
        return False
    if before.has(Tag.DETERMINER, Tag.GENITIVE) or following.has(Tag.PARTITIVE):
        return True
    if token.has(Tag.TECHNIQUE) and token.has(Tag.SPECIAL) and token.is_capitalised and not takes_object:
        return True  # `lance Flammèche sur Roche`
    if before.has(Tag.WHILE, Tag.NUMBER, Tag.ORDINAL, *PREPOSITIONS) and not before.has(Tag.HAS, Tag.PURPOSE, Tag.NAME):
        is_bare_verb = token.has(Tag.INFINITIVE) and not token.has(Tag.FINITE)
        return not (is_bare_verb or token.has(Tag.GERUND)) and (token.has(*NOUNS) or not token.has(Tag.PARTICIPLE))
    if not token.has(*NOUNS) or takes_object:
        return False
    if token.has(Tag.FOE) and not before.has(Tag.NAME):
        return True  # `mauvaise cible`
    is_qualified = (before.is_unknown or before.has(Tag.LOOKS, Tag.OTHER)) and at(tokens, place - 2).has(Tag.DETERMINER)
    is_held = before.has(Tag.SIGN) and token.has(Tag.WEAPON, Tag.BODY, Tag.FIST) and not following.has(Tag.AIM)
    return is_qualified or is_held or (before.has(Tag.VERB) and not token.has(Tag.INFINITIVE))


def _chunked(tokens: Tokens) -> list[Token]:
    found: list[Token] = []
    place = 0
    while place < len(tokens):
        token = tokens[place]
        end = _phrase_end(tokens, place) if token.has(Tag.DETERMINER, Tag.NAME, *NOUNS) else place
        if end > place and token.has(Tag.OF, Tag.TO):  # `du` and `au` hold a preposition
            found.append(Token("", "", token.start, token.start, token.tags & {Tag.OF, Tag.TO}))
        if end > place and len(found) > 1 and found[-1].has(Tag.GENITIVE):  # `Roche's arm` becomes `arm of Roche`
            found[-2:] = [_phrase(tokens[place:end]), found[-1].tagged({Tag.OF}), found[-2]]
        else:
            found.append(_phrase(tokens[place:end]) if end > place else token)
        place = max(end, place + 1)
    return found


def _phrase_end(tokens: Tokens, start: int) -> int:
    end = start + tokens[start].has(Tag.DETERMINER)
    head: Token | None = None
    while end < min(len(tokens), start + MAX_PHRASE):
        token = tokens[end]
        if token.names:
            return end if head and head.has(*THINGS) else end + 1
        leads = head is None and token.has(Tag.FILLER, Tag.NUMBER, Tag.ORDINAL, Tag.OTHER)
        if not (leads or token.is_unknown or token.has(Tag.LOOKS, Tag.ADJECTIVE, *NOUNS)):
            break
        head = token if token.has(*NOUNS) else head
        end += 1
    return start if end == start + 1 and tokens[start].has(Tag.DETERMINER) else end


def _phrase(words: Tokens) -> Token:
    has_article, last = words[0].has(Tag.DETERMINER), words[-1]
    rest = words[has_article:]
    tags = {Tag.NOUN, *(words[0].tags & _ARTICLE if has_article else ())}.union(*map(_nominal, rest))
    tags -= _PRONOUN if words[0].has(Tag.HIS) and last.has(*PEOPLE) else set()  # `his mistress`
    tags = tags.union(*(word.tags & _PRONOUN for word in rest))
    if last.names:
        tags = tags - {*NOUNS} | last.tags
    elif last.has(*PEOPLE):  # `the stone man`
        tags -= {*THINGS}
    elif not all(word.has(Tag.LOOKS, Tag.OTHER, Tag.FILLER) and not word.has(*NOUNS) for word in rest):
        tags -= {Tag.LOOKS}
    phrase = joined(words, frozenset(tags), last.names)
    phrase.word = " ".join(word.word for word in rest)
    return phrase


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
