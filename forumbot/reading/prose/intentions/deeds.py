"""What one clause does, and to whom."""

from dataclasses import dataclass, field

from forumbot.reading.prose.intentions.clauses import PREPOSITIONS, Clause
from forumbot.reading.prose.words.tokens import Token, Tokens, at, holds, skip

HOSTILE = frozenset({"wound", "manoeuvre", "shoot", "compel"})
PEACEFUL = frozenset({"aside", "perceive", "help", "leave", "speak", "fall", "dodge"})
NEEDS_MORE = frozenset({"wield", "rush", "approach", "pull", "take"})  # hostile only with the right complement


@dataclass(slots=True)
class Deed:
    clause: Clause
    kinds: set[str] = field(default_factory=set)  # the classes of its verbs, then what its complements add
    target: Token | None = None  # a name, or a word such as `lui` or `son adversaire`
    rival: Token | None = None  # a second name that could be the target
    faced: Token | None = None  # looked at, neared or dodged: whom a later `lui` most likely means
    spared: list[Token] = field(default_factory=list)  # helped, left behind or merely nearby
    verb: Token | None = None
    tries: bool = False
    is_denied: bool = False
    has_thing: bool = False  # its verb acts on an object, as in `pousse la porte`

    @property
    def is_hostile(self) -> bool:
        return not self.is_denied and not self.kinds.isdisjoint(HOSTILE)


def deed_of(clause: Clause, is_hrp: bool) -> Deed:
    deed, tokens = Deed(clause), clause.tokens
    owned = _subject_end(clause)
    for place, token in enumerate(tokens):
        if token.has("negation", "instead") and not deed.kinds & HOSTILE:
            deed.is_denied = not holds(tokens[:place], "refrain")  # `n'hésite pas à frapper` denies nothing
        elif token.has("verb", "special"):
            if not _take_verb(deed, tokens, place):
                break
        elif place > owned and token.has("name", "foe", "other", "person", "stressed", "me"):
            _take_complement(deed, tokens, place)
    _weigh(deed, tokens[owned + 1 :], is_hrp)
    return deed


def _subject_end(clause: Clause) -> int:
    return next((place for place, token in enumerate(clause.tokens) if token is clause.subject.mention), -1)


def _take_verb(deed: Deed, tokens: Tokens, place: int) -> bool:
    """False if this verb, and the rest of the clause, is someone else's: `empêcher Roche de frapper Marc`."""
    token, before = tokens[place], at(tokens, place - 1)
    if deed.verb and (deed.verb.has("compel") or (deed.verb.has("perceive", "speak", "leave") and not deed.tries)):
        return False
    if token.has("refrain"):
        deed.is_denied = not deed.is_denied
    deed.tries |= token.has("try")
    classes = token.tags & (HOSTILE | PEACEFUL | NEEDS_MORE | {"flee", "pass", "attempt", "special"})
    if before.has("reflexive") and not at(tokens, place - 2).has("first") and classes & HOSTILE:
        classes = frozenset({"rush" if "wound" in classes else "aside"})  # `il se blesse`, `son poing s'écrase sur…`
    if "special" in classes:
        classes -= PEACEFUL  # where a system has rules for first aid, `soigner` has a target
    if not classes:
        return True
    if deed.verb is None or not deed.kinds & HOSTILE:
        deed.verb, deed.kinds, deed.has_thing = token, set(), False
        deed.faced, deed.target = deed.target or deed.faced, None
    deed.kinds |= classes | {tag for tag in token.tags if tag.startswith("action:")}
    clitic = at(tokens, place - 1 - before.has("while"))
    if deed.target is None and clitic.has("object", "me"):
        deed.target = clitic
    deed.has_thing |= _acts_on_thing(tokens, place)
    return True


def _acts_on_thing(tokens: Tokens, place: int) -> bool:
    start = skip(tokens, place + 1, 1, "filler", "aim", "to")
    phrase = tokens[start : start + 3]
    return at(tokens, start).has("determiner") and not holds(phrase, "name", "foe", "other", "person", "body", "blow")


def _take_complement(deed: Deed, tokens: Tokens, place: int) -> None:
    token = tokens[place]
    link = _link(tokens, place)
    if token.has("other") and at(tokens, place + 1).is_unknown:
        return  # `au dernier moment`
    if "help" in deed.kinds and token.names and at(tokens, skip(tokens, place - 1, -1, "determiner")).has("against"):
        deed.kinds, deed.target = {"wound"}, token  # `aide Marc contre Roche`
    elif link == "beside" or deed.kinds & {"help", "leave"}:
        deed.spared.append(token)
    elif link == "facing" or deed.kinds & PEACEFUL or (link == "weapon" and "wield" in deed.kinds):
        deed.faced = deed.faced or token
    elif _gives_way(deed, token, link):
        deed.target = token
        deed.kinds.add(f"link:{link}")
    elif token.names and deed.target:
        deed.rival = deed.rival or token


def _gives_way(deed: Deed, token: Token, link: str) -> bool:
    """The first object is the target, unless it is only a word for the name that follows, or a thing thrown."""
    target = deed.target
    if target is None:
        return True
    if not token.names or target.names:
        return "link:weapon" in deed.kinds and link == "aim" and not deed.kinds & {"manoeuvre", "take"}
    if target.has("clitic") and not target.has("indirect"):
        return "wield" in deed.kinds
    return link in ("direct", "thing") and not target.has("object")


def _link(tokens: Tokens, place: int) -> str:
    """How a complement hangs on its verb: `direct`, a class of preposition, or the class of the noun that it owns."""
    start = place - 1
    while start >= 0 and place - start <= 3 and _is_within_phrase(tokens, start):
        start -= 1
    before = at(tokens, start)
    if before.has("of"):
        return _owned(tokens, start)
    return next((tag for tag in ("beside", "facing", "aim", "toward", "to") if before.has(tag)), "direct")


def _is_within_phrase(tokens: Tokens, place: int) -> bool:
    token = tokens[place]
    is_adjective = (token.is_unknown or token.has("filler")) and at(tokens, place - 1).has("determiner", "filler")
    return not token.has(*PREPOSITIONS) and (token.has("determiner", "number", "ordinal", "other") or is_adjective)


def _owned(tokens: Tokens, of: int) -> str:
    start = of - 1
    while start >= 0 and not tokens[start].has("verb", *PREPOSITIONS):
        start -= 1
    phrase = tokens[start + 1 : of]
    if all(token.has("determiner") for token in phrase):
        return "direct"
    if at(tokens, start).has("beside") or holds(phrase, "foe", "person"):
        return "beside"
    return "body" if holds(phrase, "body") else "weapon" if holds(phrase, "weapon") else "thing"


def _weigh(deed: Deed, complements: Tokens, is_hrp: bool) -> None:
    """Decides what a vague or unknown verb does, from its complements."""
    tokens, kinds = deed.clause.tokens, deed.kinds
    if holds(tokens, "harmless"):
        deed.faced, deed.target, deed.kinds = deed.faced or deed.target, None, {"aside"}
        return
    if deed.target is None and not kinds & PEACEFUL:
        pronoun = next((token for token in tokens if token.has("onto", "indirect", "object")), None)
        deed.target = pronoun or _his_body(deed, complements)
    if not kinds & (PEACEFUL | HOSTILE) and _is_violent(deed, complements, is_hrp):
        is_grip = holds(tokens, "grip", "ground") or bool(kinds & {"take", "pull"})
        kinds.add("manoeuvre" if is_grip else "wound")
        if not deed.verb and not deed.tries and not is_hrp:
            kinds.add("guessed")
    is_pronoun = bool(deed.target and deed.target.has("object", "indirect"))
    if is_pronoun and not kinds & (PEACEFUL | HOSTILE) and (deed.tries or deed.clause.role == "goal") and not is_hrp:
        kinds.add("vague")  # `tente de lui…`, with a verb that is unknown or harmless in itself
    if _is_shot(deed):
        kinds.add("shoot")
    elif "wound" in kinds and holds(complements, "ground") and not holds(complements, "blow", "weapon"):
        kinds.add("floors")


def _his_body(deed: Deed, complements: Tokens) -> Token | None:
    """In `vise son genou`, `son` is a pronoun for the target."""
    for place, token in enumerate(complements if deed.kinds & HOSTILE else ()):
        is_means = at(complements, place - 1).has("beside", "of")
        if token.has("his") and at(complements, place + 1).has("body") and not is_means:
            return token
    return None


def _is_violent(deed: Deed, complements: Tokens, is_hrp: bool) -> bool:
    tokens, kinds = deed.clause.tokens, deed.kinds
    is_aimed = "link:aim" in kinds or holds(tokens, "onto")
    if "rush" in kinds:
        return is_aimed or holds(complements, "blow") or bool(deed.target and holds(complements, "weapon", "body"))
    if "approach" in kinds:
        return (holds(tokens, "against") and is_aimed) or holds(complements, "blow")
    if "pull" in kinds:
        is_armed = holds(complements, "ranged") or _stands_alone(deed)
        return is_aimed or is_armed or bool(deed.target and not deed.has_thing)
    if "take" in kinds:
        return deed.target is not None and "link:thing" not in kinds
    if "wield" in kinds:
        if deed.verb and deed.verb.has("hurl") and "link:direct" in kinds and deed.target and deed.target.names:
            return True
        is_armed = holds(complements, "weapon") and "link:to" not in kinds and deed.target is not None
        is_plain = holds(complements, "blow", "grip", "fist", "shot") or (is_aimed and deed.target is not None)
        return is_plain or is_armed or bool(deed.target and holds(complements, "body", "ground"))
    return not deed.verb and _is_bare_blow(deed, is_hrp)


def _stands_alone(deed: Deed) -> bool:
    """With nothing to pull, `il tire` is a shot."""
    tokens = deed.clause.tokens
    place = next((place for place, token in enumerate(tokens) if token is deed.verb), 0)
    is_pronominal = holds(tokens[:place], "reflexive", "me", "object", "while")
    return not deed.target and not is_pronominal and all(token.has("filler", "sign") for token in tokens[place + 1 :])


def _is_bare_blow(deed: Deed, is_hrp: bool) -> bool:
    """No known verb: `tente un crochet`, `plaquage sur Roche`, `son poing file vers Roche`."""
    tokens = deed.clause.tokens
    if deed.tries:
        is_armed = holds(tokens, "blow", "grip") or (deed.clause.subject.is_limb and holds(tokens[:3], "weapon"))
        return is_armed or (deed.target is not None and not holds(tokens, "impersonal"))
    if is_hrp:
        head = at(tokens, skip(tokens, _subject_end(deed.clause) + 1, 1, "sign", "filler", "first", "my", "indefinite"))
        return head.has("blow", "grip") and deed.target is not None
    is_aimed = not deed.kinds.isdisjoint({"link:aim", "link:toward", "link:body", "link:direct", "link:to"})
    is_dealt = any(
        token.has("blow", "grip") and at(tokens, place - 1).has("indefinite") for place, token in enumerate(tokens)
    )
    is_armed = is_aimed and holds(tokens, "blow", "grip", "weapon", "fist")
    return (is_armed or is_dealt) and not holds(tokens, "is", "had", "has")


def _is_shot(deed: Deed) -> bool:
    tokens = deed.clause.tokens
    if "pull" in deed.kinds and "manoeuvre" in deed.kinds:
        if "link:aim" not in deed.kinds and not holds(tokens, "onto", "ranged", "shot") and not _stands_alone(deed):
            return False
        deed.kinds.discard("manoeuvre")
        return True
    return "wound" in deed.kinds and holds(tokens, "shot")
