"""Cuts a sentence into clauses: one verb each, with its subject, its mood and its complements."""

from dataclasses import dataclass, field
from enum import StrEnum, auto
from itertools import pairwise, zip_longest

from forumbot.reading.prose.intentions.phrases import BEFORE_VERB, PREPOSITIONS, THINGS
from forumbot.reading.prose.words.tags import Tag
from forumbot.reading.prose.words.tokens import EDGE, Token, Tokens, at, holds, skip

SUBJECTS = (Tag.FIRST, Tag.THIRD, Tag.THEY, Tag.IMPERSONAL, Tag.SECOND)
_PRONOUNS = (Tag.OBJECT, Tag.INDIRECT, Tag.STRESSED, Tag.ME, Tag.YOU, Tag.ONTO)
_GOVERNING = (Tag.PERCEIVE, Tag.SPEAK, Tag.LEAVE, Tag.COMPEL, Tag.HELP, Tag.DEED)  # a verb after them is another's
_HARMING = (Tag.WOUND, Tag.MANOEUVRE, Tag.SHOOT, Tag.RUSH, Tag.TAKE, Tag.APPROACH)
_PERSONS = (Tag.SOMEONE, *SUBJECTS)
_CUTS = (Tag.PAUSE, Tag.STOP, Tag.AND, Tag.OR, Tag.OTHERWISE, Tag.INSTEAD, Tag.MEANWHILE, Tag.WHILE)
_OPENERS = (*_CUTS, Tag.GOAL, Tag.PURPOSE, Tag.IF, Tag.RELATIVE, Tag.SUBORDINATE)
_MOODS = frozenset({Tag.BYGONE, Tag.WISHED, Tag.PASSIVE, Tag.GERUND})
_NOBODY = Token("", tags=frozenset({Tag.IMPERSONAL}))


class Role(StrEnum):
    MAIN = auto()
    GOAL = auto()
    RELATIVE = auto()
    SUBORDINATE = auto()
    CONDITION = auto()


@dataclass(frozen=True, slots=True)
class Complement:
    noun: Token
    link: Token | None = None  # its preposition, or that of what it owns
    part: Token | None = None  # what it owns: the `cuisse` of `dans la cuisse de Roche`

    def hangs_on(self, *tags: Tag) -> bool:
        return self.link is not None and self.link.has(*tags)

    @property
    def is_aimed_at(self) -> bool:
        is_body = self.part is not None or self.noun.has(Tag.BODY)
        return (
            self.link is None
            or self.link.has(Tag.AIM, Tag.TOWARD, Tag.TO, Tag.COIL, Tag.EQUALS)
            or (is_body and self.link.has(Tag.FACING))
        )


@dataclass(slots=True, eq=False)
class Clause:
    role: Role = Role.MAIN
    opener: Token | None = None
    tokens: list[Token] = field(default_factory=list)
    subject: Token | None = None
    has_own_subject: bool = False
    verb: Token | None = None
    moods: set[str] = field(default_factory=set)  # such as TRY, NEGATION, PAST; INFINITIVE if nothing leads it
    complements: list[Complement] = field(default_factory=list)
    tags: frozenset[str] = frozenset()  # those of its words, the verb aside
    target: Complement | None = None  # the person that it most plainly bears on

    @property
    def start(self) -> int:
        return self.tokens[0].start

    @property
    def end(self) -> int:
        return max(token.end for token in self.tokens)

    @property
    def special(self) -> str:
        """The game system's own action that it names, if it does not deny it or dodge it."""
        keys = (key for token in self.tokens if token.has(Tag.SPECIAL) for key in token.values("action"))
        return "" if Tag.NEGATION in self.moods or self.does(Tag.DODGE, Tag.PERCEIVE) else min(keys, default="")

    @property
    def noun(self) -> Token:
        """The words for its target; empty if it has none."""
        return self.target.noun if self.target else EDGE

    def does(self, *tags: Tag) -> bool:
        return self.verb is not None and self.verb.has(*tags)

    def opens_with(self, *tags: Tag) -> bool:
        return self.opener is not None and self.opener.has(*tags)

    def has(self, *tags: Tag) -> bool:
        return not self.tags.isdisjoint(tags)

    @property
    def is_lone_noun(self) -> bool:
        return self.has_own_subject and not self.verb and all(
            token is self.subject or token.has(Tag.FILLER, Tag.CLEFT) for token in self.tokens
        )  # fmt: skip


def clauses(sentence: Tokens) -> list[Clause]:
    found = [Clause()]
    for place, token in enumerate(sentence):
        clause = found[-1]
        if role := _role_opened(sentence, place, clause):
            found.append(Clause(role, token))
        elif token.has(Tag.VERB):
            _take_verb(found, token)
        else:
            if _is_subject(sentence, place, clause):
                if clause.subject or clause.verb or holds(clause.tokens, Tag.NOUN):
                    is_joined = token.has(Tag.CONTACT) and at(sentence, place - 1).has(Tag.NOUN)  # `the side he guards`
                    found.append(clause := Clause(Role.SUBORDINATE if is_joined and clause.verb else Role.MAIN))
                clause.subject, clause.has_own_subject = token, True
            clause.tokens.append(token)
    kept = _with_fragments_attached([clause for clause in found if clause.tokens])
    _share_subjects(kept)
    victim: Clause | None = None
    for clause in kept:
        _complete(clause)
        is_pronoun = clause.target and not clause.noun.has(Tag.SOMEONE) and clause.has(Tag.OBJECT, Tag.INDIRECT)
        if victim and victim.subject is clause.subject and is_pronoun:
            clause.target = victim.target  # `fond sur le colosse pour lui percer le flanc`
        elif clause.noun.has(Tag.SOMEONE) and clause.does(*_HARMING) and Tag.NEGATION not in clause.moods:
            victim = clause
    return kept


def _role_opened(sentence: Tokens, place: int, clause: Clause) -> Role | None:
    token = sentence[place]
    if token.has(Tag.NOUN, Tag.VERB) or not token.has(*_OPENERS):
        return None
    following = at(sentence, skip(sentence, place + 1, 1, *BEFORE_VERB))
    if token.has(Tag.PURPOSE):
        is_led = token.has(Tag.TO) and (clause.does(Tag.TRY, Tag.REFRAIN) or not following.has(Tag.VERB))
        return Role.GOAL if not is_led and (following.has(Tag.INFINITIVE) or following.is_unknown) else None
    if token.has(Tag.IF):  # or else it is the `si` of `si fort`
        return Role.CONDITION if " " in token.word or at(sentence, place + 1).has(Tag.NOUN, *SUBJECTS) else None
    if token.has(Tag.SUBORDINATE) and not holds(clause.tokens[:3], Tag.CLEFT):
        return Role.SUBORDINATE
    if token.has(Tag.GOAL, Tag.RELATIVE):
        return Role.GOAL if token.has(Tag.GOAL) else Role.RELATIVE
    if token.has(Tag.AND, Tag.OR) and clause.role is Role.CONDITION and following.has(Tag.VERB):
        return clause.role
    is_label = token.has(Tag.COLON, Tag.MINUS) and clause.is_lone_noun  # `Roche : attaque Marc`
    return None if is_label or (token.has(Tag.WHILE) and not following.has(Tag.GERUND)) else Role.MAIN


def _is_subject(sentence: Tokens, place: int, clause: Clause) -> bool:
    token = sentence[place]
    if not token.has(Tag.NOUN, Tag.LATTER, *SUBJECTS) or (clause.tokens and at(sentence, place - 1).has(*PREPOSITIONS)):
        return False
    if not token.has(Tag.NOUN):
        return not (token.has(Tag.YOU) and clause.verb) and not (clause.is_lone_noun and token.has(Tag.STRESSED))
    if clause.role is not Role.RELATIVE and all(word.has(Tag.FILLER, Tag.CHANGE, Tag.CLEFT) for word in clause.tokens):
        return True
    following = at(sentence, skip(sentence, place + 1, 1, Tag.HAS, Tag.HAD, *BEFORE_VERB))
    is_conjugated = following.has(Tag.FINITE, Tag.PAST) and not following.has(Tag.INFINITIVE)
    is_incise = clause.does(Tag.SPEAK) and not clause.subject and len(clause.tokens) == 1  # `gronde Roche`
    return token.has(Tag.SOMEONE) and (is_incise or (is_conjugated and (clause.role is Role.MAIN or not clause.verb)))


def _take_verb(found: list[Clause], verb: Token) -> None:
    clause, is_led = found[-1], verb.has(Tag.INFINITIVE, Tag.GERUND)
    is_bare = next((one for one in reversed(clause.tokens) if one.has(Tag.SOMEONE, Tag.VERB)), None) is clause.verb
    if not clause.verb:
        _open(clause, verb, next((other for other in reversed(found[-4:-1]) if other.tokens), None))
    elif is_led and is_bare and clause.does(Tag.TRY, Tag.LEAD, Tag.REFRAIN):
        clause.moods |= clause.verb.tags & {Tag.TRY}
        clause.moods ^= {Tag.NEGATION} if clause.does(Tag.REFRAIN) else set()  # `n'hésite pas à frapper` is no denial
    elif is_led and clause.does(*_GOVERNING):
        found.append(clause := Clause(Role.SUBORDINATE, subject=_NOBODY, moods=set(clause.moods)))
    else:
        start = skip(clause.tokens, len(clause.tokens) - 1, -1, *BEFORE_VERB) + 1
        found.append(Clause(clause.role, moods=set(clause.moods)) if is_led else Clause())
        found[-1].tokens, clause.tokens, clause = clause.tokens[start:], clause.tokens[:start], found[-1]
        clause.moods |= {Tag.NEGATION} if holds(clause.tokens, Tag.NEGATION) else set()  # `does not strike`
    clause.verb = verb
    clause.tokens.append(verb)
    clause.moods |= verb.tags & (_MOODS if verb.has(Tag.FINITE) else _MOODS | {Tag.PAST})


def _open(clause: Clause, verb: Token, previous: Clause | None) -> None:
    """The moods of a clause's first verb. In `pour le sonner et le faire tomber`, it goes on with the clause before."""
    words = [*filter(None, [clause.opener]), *clause.tokens]
    if holds(words[-4:], Tag.NEGATION, Tag.INSTEAD) and not words[-1].has(Tag.NOUN):
        clause.moods.add(Tag.NEGATION)
    clause.moods |= {mood for mood in (Tag.WISHED, Tag.WOULD) if holds(words, mood)}
    if previous and clause.role is Role.GOAL:
        clause.moods |= previous.moods & {Tag.BYGONE, Tag.WISHED}
    elif previous and verb.has(Tag.INFINITIVE) and previous.does(Tag.INFINITIVE) and not clause.subject:
        clause.role = previous.role if clause.role is Role.MAIN else clause.role
        clause.moods |= previous.moods - {Tag.NEGATION}
    elif verb.has(Tag.INFINITIVE) and not verb.has(Tag.FINITE) and not holds(words[-2:], Tag.AND, *SUBJECTS):
        clause.moods.add(Tag.INFINITIVE)


def _with_fragments_attached(found: list[Clause]) -> list[Clause]:
    """In `il frappe, de toutes ses forces, sur Roche` and in `il frappe l'autre, Roche`, Roche goes with the verb."""
    kept: list[Clause] = []
    for clause, following in zip_longest(found, found[1:]):
        last = next((one for one in reversed(kept[-2:]) if one.verb), None)
        head = at(clause.tokens, skip(clause.tokens, 0, 1, Tag.FILLER))
        is_fragment = clause.role is Role.MAIN and not clause.verb
        is_subject = following and following.verb and not following.subject and not following.opens_with(Tag.AND)
        is_apposition = clause.is_lone_noun and head.has(Tag.NAME) and not (is_subject and following.role is Role.MAIN)
        if is_fragment and last and (is_apposition or (head.has(Tag.EXIT, *PREPOSITIONS) and not clause.subject)):
            last.tokens += clause.tokens
        elif not (is_fragment and all(token.has(Tag.FILLER, Tag.STRESSED, Tag.ME) for token in clause.tokens)):
            kept.append(clause)
    return kept


def _share_subjects(found: list[Clause]) -> None:
    """A clause with no subject has that of the main clause; `Visant Roche, Guillaume…` that of the next one."""
    people = (one.subject for one in found if one.role is Role.MAIN and one.subject and one.subject.has(*_PERSONS))
    main = None if found and found[0].does(Tag.FINITE) and not found[0].subject else next(people, None)
    for previous, clause in pairwise([Clause(), *found]):
        if clause.subject and clause.role is Role.MAIN:
            is_aside = clause.is_lone_noun and previous.verb and not clause.subject.has(Tag.NAME)
            if is_aside and clause.opener and clause.opener.word == ",":
                clause.role = Role.SUBORDINATE  # `…, la vraie, celle qui`
            elif clause.subject.has(*_PERSONS) or clause.does(Tag.FINITE, Tag.PAST) or main is None:
                main = clause.subject
        elif clause.subject:
            clause.role = Role.SUBORDINATE if clause.role is Role.GOAL else clause.role  # `pour qu'il tombe`
        elif clause.opens_with(Tag.RELATIVE):
            clause.subject = next((token for token in reversed(previous.tokens) if token.has(Tag.NOUN)), _NOBODY)
        else:
            clause.subject = main


def _complete(clause: Clause) -> None:
    tokens = clause.tokens
    clause.tags = frozenset().union(*(token.tags for token in tokens if not token.has(Tag.VERB)))
    for place, token in enumerate(tokens):
        before, owned = at(tokens, place - 1), at(tokens, place - 2)
        if token.has(Tag.NEGATION) and before is clause.verb and not before.has(Tag.REFRAIN):
            clause.moods.add(Tag.NEGATION)
        if token is clause.subject or not token.has(Tag.NOUN, *_PRONOUNS):
            continue
        is_means = token.has(*THINGS) and token.has(Tag.INDEFINITE, Tag.HIS, Tag.MY)  # `de son épée`
        if before.has(Tag.OF) and owned.has(Tag.NOUN) and not (owned.has(Tag.NAME) or is_means):
            outer = next((one for one in clause.complements[-1:] if one.noun is owned), Complement(owned, before))
            part = outer.part if outer.part and outer.part.has(Tag.BODY) else owned
            clause.complements.append(Complement(token, outer.link, part))
        else:
            link = at(tokens, skip(tokens, place - 1, -1, Tag.FILLER, Tag.NUMBER))
            is_clitic = not token.has(Tag.NOUN) and at(tokens, skip(tokens, place + 1, 1, *BEFORE_VERB)).has(Tag.VERB)
            is_direct = is_clitic or (link.has(Tag.OF) and token.has(Tag.SOMEONE) and not clause.has(Tag.OBJECT))
            is_direct |= link.has(Tag.PURPOSE) and not clause.verb  # `une flèche pour Roche`
            is_linked = link.has(*PREPOSITIONS, Tag.EQUALS) and not is_direct
            clause.complements.append(Complement(token, link if is_linked else None))
    if Tag.PASSIVE in clause.moods and clause.subject:  # `Marc est attaqué par Roche` becomes `Roche attaque Marc`
        agents = (one.noun for one in clause.complements if one.hangs_on(Tag.BY) and one.noun.has(Tag.SOMEONE))
        clause.subject, clause.complements = next(agents, _NOBODY), [Complement(clause.subject)]
    clause.target = max(filter(_rank, clause.complements), key=_rank, default=None)


def _rank(complement: Complement) -> float:
    """How plainly a complement is whom the verb bears on. 0 if it is not."""
    noun, part = complement.noun, complement.part
    if not complement.is_aimed_at or (part and part.has(Tag.BLOW, Tag.HARMLESS) and not part.has(Tag.BODY)):
        return 0
    if noun.has(Tag.SOMEONE):
        return 4 + noun.has(Tag.NAME) - 2.5 * (part is not None and not part.has(Tag.BODY, Tag.FOE))
    if not noun.has(Tag.NOUN):
        return 3
    if noun.has(*THINGS, Tag.INDEFINITE):
        return (1.2 + noun.has(Tag.HIS, Tag.YOUR)) * (noun.has(Tag.BODY) and not noun.has(Tag.MY))
    if part:
        return 3.5 * part.has(Tag.BODY)
    # An unknown word may be a way to name somebody.
    return (
        3.2 if complement.link and noun.has(Tag.DEFINITE) else 2.3 if complement.link else not noun.has(Tag.MY, Tag.HIS)
    )
