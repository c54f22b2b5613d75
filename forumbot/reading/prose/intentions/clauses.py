"""Cuts a sentence into clauses: one verb each, with its subject, its mood and its complements."""

from dataclasses import dataclass, field
from enum import Enum

from forumbot.reading.prose.intentions.phrases import ARMS, BEFORE_VERB, PREPOSITIONS, THINGS
from forumbot.reading.prose.words.tags import Tag
from forumbot.reading.prose.words.tokens import Token, Tokens, at, skip

Role = Enum("Role", "MAIN GOAL RELATIVE SUBORDINATE CONDITION")

SUBJECTS = (Tag.FIRST, Tag.THIRD, Tag.THEY, Tag.IMPERSONAL, Tag.SECOND)
_PRONOUNS = (Tag.OBJECT, Tag.INDIRECT, Tag.STRESSED, Tag.ME, Tag.YOU, Tag.ONTO)
_GOVERNING = (Tag.PERCEIVE, Tag.SPEAK, Tag.LEAVE, Tag.COMPEL, Tag.HELP, Tag.DEED)  # a verb after them is another's
_BLOWS = (Tag.WOUND, Tag.WIELD, Tag.MANOEUVRE, Tag.SHOOT, Tag.PULL, Tag.TRY)
_MOODS = frozenset({Tag.BYGONE, Tag.WISHED, Tag.PASSIVE, Tag.GERUND})
_NOBODY = Token("", tags=frozenset({Tag.IMPERSONAL}))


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
    moods: set[str] = field(
        default_factory=set
    )  # TRY, NEGATION, PAST, BYGONE, WISHED, and INFINITIVE if nothing leads it
    complements: list[Complement] = field(default_factory=list)
    tags: frozenset[str] = frozenset()  # those of its words, the verb aside
    target: Complement | None = None  # the person that it most plainly bears on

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
        elif _is_subject(sentence, place, clause):
            if clause.subject or clause.verb or any(word.has(Tag.NOUN) for word in clause.tokens):
                is_bare = clause.role is Role.CONDITION and not clause.subject
                is_joined = (
                    token.has(Tag.CONTACT) and at(sentence, place - 1).has(Tag.NOUN) and clause.verb
                )  # `the side he guards`
                found.append(clause := Clause(clause.role if is_bare else Role.SUBORDINATE if is_joined else Role.MAIN))
            clause.subject, clause.has_own_subject = token, True
            clause.tokens.append(token)
        else:
            clause.tokens.append(token)
    kept = _with_fragments_attached([clause for clause in found if clause.tokens])
    _share_subjects(kept)
    held: Token | None = None
    for clause in kept:
        _complete(clause, held)
        held = next((one.noun for one in clause.complements if not one.link and _is_object(one.noun)), held)
    return kept


def _role_opened(sentence: Tokens, place: int, clause: Clause) -> Role | None:
    token = sentence[place]
    if token.has(Tag.NOUN, Tag.VERB):
        return None
    following = at(sentence, skip(sentence, place + 1, 1, *BEFORE_VERB))
    if token.has(Tag.GOAL):
        return Role.GOAL
    if token.has(Tag.PURPOSE):
        is_led = token.has(Tag.TO) and (
            clause.does(Tag.TRY, Tag.REFRAIN)
            or not following.has(Tag.VERB)
            or at(sentence, place - 1).has(Tag.NEGATION)
        )
        return Role.GOAL if not is_led and (following.has(Tag.INFINITIVE) or following.is_unknown) else None
    if token.has(Tag.IF):  # or else it is the `si` of `si fort`
        return Role.CONDITION if " " in token.word or at(sentence, place + 1).has(Tag.NOUN, *SUBJECTS) else None
    if token.has(Tag.RELATIVE):
        return Role.RELATIVE
    if token.has(Tag.SUBORDINATE):
        return Role.MAIN if any(word.has(Tag.CLEFT) for word in clause.tokens[:3]) else Role.SUBORDINATE
    if token.has(Tag.COLON, Tag.MINUS) and clause.is_lone_noun:
        return None  # `Roche : attaque Marc`
    if token.has(Tag.AND, Tag.OR) and clause.role in (Role.RELATIVE, Role.CONDITION) and following.has(Tag.VERB):
        is_resumed = following.has(*_BLOWS) and clause.role is Role.RELATIVE and not clause.does(*_BLOWS)
        return Role.MAIN if is_resumed else clause.role
    is_gerund = token.has(Tag.WHILE) and following.has(Tag.GERUND)
    is_cut = token.has(Tag.PAUSE, Tag.STOP, Tag.AND, Tag.OR, Tag.OTHERWISE, Tag.INSTEAD, Tag.MEANWHILE)
    return Role.MAIN if is_cut or is_gerund else None


def _is_subject(sentence: Tokens, place: int, clause: Clause) -> bool:
    token, before = sentence[place], at(sentence, place - 1)
    if not token.has(Tag.NOUN, Tag.LATTER, *SUBJECTS) or (clause.tokens and before.has(*PREPOSITIONS)):
        return False
    if not token.has(Tag.NOUN):
        return not (token.has(Tag.YOU) and clause.verb) and not (clause.is_lone_noun and token.has(Tag.STRESSED))
    if clause.role is not Role.RELATIVE and all(word.has(Tag.FILLER, Tag.CHANGE, Tag.CLEFT) for word in clause.tokens):
        return True
    if token.has(Tag.SOMEONE) and at(sentence, place + 1).has(Tag.SIGN, Tag.WHILE) and _is_incise(clause, before):
        return True
    following = at(sentence, skip(sentence, place + 1, 1, Tag.HAS, Tag.HAD, *BEFORE_VERB))
    is_conjugated = following.has(Tag.FINITE, Tag.PAST) and not following.has(Tag.INFINITIVE)
    return is_conjugated and (clause.role is Role.MAIN or not clause.verb) and token.has(Tag.SOMEONE)


def _is_incise(clause: Clause, verb: Token) -> bool:
    """`gronde Roche`, after what he says."""
    return (
        len(clause.tokens) == 1
        and not clause.subject
        and (verb.has(Tag.SPEAK) or verb.is_unknown)
        and not verb.is_capitalised
        and verb.start < 2 + (clause.opener.end if clause.opener else verb.start)
    )


def _take_verb(found: list[Clause], verb: Token) -> None:
    clause = found[-1]
    is_infinitive = verb.has(Tag.INFINITIVE)
    if not clause.verb:
        _open(clause, verb, next((other for other in reversed(found[-4:-1]) if other.tokens), None))
    elif (is_infinitive or verb.has(Tag.GERUND)) and clause.does(Tag.TRY, Tag.LEAD, Tag.REFRAIN) and _is_bare(clause):
        clause.moods |= clause.verb.tags & {Tag.TRY}
        if clause.does(Tag.REFRAIN):
            clause.moods ^= {Tag.NEGATION}  # `n'hésite pas à frapper` denies nothing
    else:
        start = skip(clause.tokens, len(clause.tokens) - 1, -1, *BEFORE_VERB) + 1
        following = Clause(tokens=clause.tokens[start:])
        if is_infinitive or verb.has(Tag.GERUND):
            following.role, following.moods = clause.role, set(clause.moods)
            if clause.does(*_GOVERNING) or (
                clause.does(Tag.CAUSE) and verb.has(Tag.YIELD, Tag.FLEE, Tag.DODGE, Tag.PASS)
            ):
                following.role, following.subject = Role.SUBORDINATE, _NOBODY
                following.tokens, start = [], len(clause.tokens)
        del clause.tokens[start:]
        found.append(clause := following)
    clause.verb = verb
    clause.tokens.append(verb)
    clause.moods |= verb.tags & _MOODS
    if verb.has(Tag.PAST) and not verb.has(Tag.FINITE):
        clause.moods.add(Tag.PAST)


def _open(clause: Clause, verb: Token, previous: Clause | None) -> None:
    """The moods of a clause's first verb. In `pour le sonner et le faire tomber`, it goes on with the clause before."""
    words = [*clause.tokens, *filter(None, [clause.opener])]
    near = [*clause.tokens[-4:], *filter(None, [clause.opener])]
    if (
        any(word.has(Tag.NEGATION, Tag.INSTEAD) for word in near)
        and not verb.has(Tag.FIRST)
        and not at(clause.tokens, len(clause.tokens) - 1).has(Tag.NOUN)
    ):
        clause.moods.add(Tag.NEGATION)
    clause.moods |= {Tag.WISHED for word in words if word.has(Tag.WISHED)}
    clause.moods |= {Tag.WOULD for word in words if word.has(Tag.WOULD)}
    if clause.role is Role.GOAL and previous:
        clause.moods |= previous.moods & {Tag.BYGONE, Tag.WISHED, *([Tag.NEGATION] if previous.does(*_BLOWS) else [])}
    elif verb.has(Tag.INFINITIVE) and previous and previous.does(Tag.INFINITIVE) and not clause.subject:
        clause.role = previous.role if clause.role is Role.MAIN else clause.role
        clause.moods |= previous.moods - {Tag.NEGATION}
    elif (
        verb.has(Tag.INFINITIVE)
        and not verb.has(Tag.FINITE)
        and not any(word.has(Tag.AND, Tag.FIRST, Tag.THIRD) for word in (clause.tokens[-2:] or words))
    ):
        clause.moods.add(Tag.INFINITIVE)


def _is_bare(clause: Clause) -> bool:
    """Nobody stands between its verb and the next."""
    last = next(token for token in reversed(clause.tokens) if token.has(Tag.SOMEONE, Tag.VERB))
    return last is clause.verb


def _with_fragments_attached(found: list[Clause]) -> list[Clause]:
    """In `il frappe, de toutes ses forces, sur Roche` and in `il frappe l'autre, Roche`, Roche goes with the verb."""
    kept: list[Clause] = []
    held: list[Token] = []
    for place, clause in enumerate(found):
        last = kept[-2] if len(kept) > 1 and not kept[-1].verb and kept[-2].verb else kept[-1] if kept else None
        head = at(clause.tokens, skip(clause.tokens, 0, 1, Tag.FILLER))
        is_fragment = clause.role is Role.MAIN and not clause.verb
        has_next_verb = any(
            other.verb and not other.subject and other.role is Role.MAIN and not other.opens_with(Tag.AND)
            for other in found[place + 1 :][:1]
        )
        is_apposition = clause.is_lone_noun and head.has(Tag.NAME) and not has_next_verb
        if (
            is_fragment
            and last
            and last.verb
            and (is_apposition or ((head.has(*PREPOSITIONS) and not clause.subject) or head.has(Tag.EXIT)))
        ):
            last.tokens += clause.tokens
        elif is_fragment and not last and head.has(*PREPOSITIONS) and not clause.subject and place + 1 < len(found):
            held += clause.tokens
        elif not (is_fragment and all(token.has(Tag.FILLER, Tag.STRESSED, Tag.ME) for token in clause.tokens)):
            clause.tokens += held
            kept.append(clause)
            held = []
    return kept


def _share_subjects(found: list[Clause]) -> None:
    """A clause with no subject has that of the main clause; `Visant Roche, Guillaume…` that of the next one."""
    mains = [clause.subject for clause in found if clause.role is Role.MAIN and clause.subject]
    is_announced = bool(found) and not (
        found[0].does(Tag.FINITE) and found[0].role is Role.MAIN and not found[0].subject
    )
    main = next((one for one in mains if one.has(Tag.SOMEONE, Tag.FIRST, Tag.THIRD) and is_announced), None)
    is_set = False
    for place, clause in enumerate(found):
        previous = found[place - 1] if place else None
        if clause.subject and clause.role is Role.MAIN:
            is_aside = (
                clause.is_lone_noun
                and previous is not None
                and is_set
                and any(one.verb for one in found[:place])
                and not clause.subject.has(Tag.NAME)
                and not (
                    clause.opener
                    and (clause.opener.has(Tag.AND, Tag.MEANWHILE, Tag.COLON) or clause.opener.word == ";")
                )
            )
            if is_aside:
                clause.role = Role.SUBORDINATE  # `…, la vraie, celle qui`
            elif clause.subject.has(Tag.SOMEONE, *SUBJECTS) or clause.does(Tag.FINITE, Tag.PAST) or main is None:
                main, is_set = clause.subject, True
        elif clause.subject:
            clause.role = Role.SUBORDINATE if clause.role is Role.GOAL else clause.role  # `pour qu'il tombe`
        elif previous and clause.role is Role.RELATIVE and clause.opens_with(Tag.RELATIVE):
            clause.subject = next((token for token in reversed(previous.tokens) if token.has(Tag.NOUN)), _NOBODY)
        elif previous and clause.role is not Role.MAIN and (previous.verb or not is_set):
            is_awaited = previous.role is Role.SUBORDINATE and clause.role is Role.GOAL
            clause.subject = main if is_awaited else previous.subject
        else:
            clause.subject = main


def _is_object(noun: Token) -> bool:
    return noun.has(Tag.WEAPON, Tag.RANGED, Tag.SHOT) or (
        noun.has(Tag.INDEFINITE) and not noun.has(Tag.SOMEONE, *THINGS)
    )


def _complete(clause: Clause, held: Token | None) -> None:
    """In `saisit sa lame et la pousse dans…`, the pronoun is what was `held` in the clause before."""
    if (
        held
        and clause.does(Tag.WIELD, Tag.THRUST)
        and any(token.has(Tag.AIM, Tag.TOWARD, Tag.INDIRECT) for token in clause.tokens)
    ):
        clause.tokens = [held if token.has(Tag.OBJECT) else token for token in clause.tokens]
    tokens = clause.tokens
    clause.tags = frozenset().union(*(token.tags for token in tokens if not token.has(Tag.VERB)))
    for place, token in enumerate(tokens):
        before = at(tokens, place - 1)
        if token.has(Tag.NEGATION) and before is clause.verb and not before.has(Tag.REFRAIN):
            clause.moods.add(Tag.NEGATION)
        if token is clause.subject or not token.has(Tag.NOUN, *_PRONOUNS):
            continue
        link = at(tokens, skip(tokens, place - 1, -1, Tag.FILLER, Tag.NUMBER))
        owned = at(tokens, place - 2)
        if (
            token.has(Tag.NOUN, Tag.STRESSED)
            and before.has(Tag.OF)
            and owned.has(Tag.NOUN)
            and not (owned.has(Tag.NAME) or (token.has(*THINGS) and token.has(Tag.INDEFINITE, Tag.HIS, Tag.MY)))
        ):
            outer = clause.complements[-1] if clause.complements and clause.complements[-1].noun is owned else None
            is_body = outer is not None and outer.part is not None and outer.part.has(Tag.BODY)
            clause.complements.append(
                Complement(token, outer.link if outer else before, outer.part if outer and is_body else owned)
            )
        else:
            is_linked = link.has(*PREPOSITIONS, Tag.EQUALS) and (
                token.has(Tag.NOUN) or not at(tokens, skip(tokens, place + 1, 1, *BEFORE_VERB)).has(Tag.VERB)
            )
            is_linked &= not (
                link.has(Tag.PURPOSE) and not clause.verb and clause.has(*ARMS)
            )  # `une flèche pour Roche`
            is_direct = (
                link.has(Tag.OF)
                and (token.has(Tag.SOMEONE) or (token.has(Tag.PLURAL) and not link.word))
                and not clause.has(Tag.OBJECT)
                and not owned.has(Tag.NOUN)
            )
            clause.complements.append(Complement(token, link if is_linked and not is_direct else None))
    if Tag.PASSIVE in clause.moods and clause.subject:
        _as_active(clause, clause.subject)
    clause.target = max(filter(_rank, clause.complements), key=_rank, default=None)


def _as_active(clause: Clause, patient: Token) -> None:
    """`Marc est attaqué par Roche` becomes `Roche attaque Marc`."""
    agent = next((one.noun for one in clause.complements if one.hangs_on(Tag.BY) and one.noun.has(Tag.SOMEONE)), None)
    clause.subject, clause.complements = agent or _NOBODY, [Complement(patient)]


def _rank(complement: Complement) -> float:
    """How plainly a complement is whom the verb bears on. 0 if it is not."""
    noun, part = complement.noun, complement.part
    is_insult = part is not None and part.has(Tag.FOE) and not part.has(Tag.DEFINITE)  # `cet imbécile de Marc`
    if not complement.is_aimed_at or (
        part and part.has(Tag.BLOW, Tag.SOMEONE, Tag.HARMLESS) and not (part.has(Tag.BODY) or is_insult)
    ):
        return 0
    if noun.has(Tag.SOMEONE):
        is_indirect = part is not None and not part.has(Tag.BODY, Tag.FOE)
        return (5 if noun.has(Tag.NAME) else 4) - is_indirect * (1.8 if complement.link else 2.5)
    if not noun.has(Tag.NOUN):
        return 3
    if noun.has(*THINGS, Tag.INDEFINITE):
        is_theirs = noun.has(Tag.BODY) and (complement.link is not None or not noun.has(*ARMS))
        return 2 if is_theirs and noun.has(Tag.HIS, Tag.YOUR) else 1.2 if is_theirs and not noun.has(Tag.MY) else 0
    if part:
        return 3.5 if part.has(Tag.BODY) and noun.has(Tag.DEFINITE, Tag.MASCULINE, Tag.FEMININE) else 0
    return 0 if noun.has(Tag.MY, Tag.HIS) else 1  # an unknown word may be a way to name somebody
