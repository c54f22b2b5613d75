"""Cuts a sentence into clauses, and finds who acts in each."""

from dataclasses import dataclass, field, replace
from itertools import dropwhile
from typing import Literal

from forumbot.reading.prose.words.tokens import Token, Tokens, at, holds, joined, skip

Role = Literal["main", "goal", "subordinate", "relative", "condition"]
Person = Literal["unsaid", "first", "third", "plural", "named", "someone", "something", "foe", "nobody"]

VERBAL = frozenset(
    {"verb", "finite", "past", "gerund", "participle", "infinitive", "wound", "manoeuvre", "shoot", "pull", "wield"}
    | {"rush", "approach", "flee", "try", "aside", "perceive", "help", "leave", "compel", "refrain", "speak", "fall"}
    | {"dodge", "attempt", "pass", "take"}
)
PREPOSITIONS = ("aim", "toward", "to", "of", "beside", "facing")
LEADING = ("filler", "and", "otherwise", "or", "change")


@dataclass(frozen=True, slots=True)
class Subject:
    person: Person
    mention: Token | None = None
    is_limb: bool = False  # a fist or a weapon, which acts for its owner


UNSAID = Subject("unsaid")


@dataclass(slots=True)
class Clause:
    role: Role
    tokens: list[Token] = field(default_factory=list)
    subject: Subject = UNSAID
    continues: bool = False  # joined by `et` to the clause before, whose role it shares
    opener: Token | None = None


def clauses(sentence: Tokens) -> list[Clause]:
    found = _attach_fragments(_cut(_join_mentions(_sort_out_verbs(_as_active(sentence)))))
    _give_subjects(_with_goals_in_place(found))
    return found


def _as_active(sentence: Tokens) -> Tokens:
    """`Marc est attaqué par Roche` becomes `Roche attaque Marc`."""
    patient = skip(sentence, 0, 1, "determiner", *LEADING)
    verb = skip(sentence, patient + 2, 1, "filler")
    agent = skip(sentence, verb + 2, 1, "determiner")
    pattern = ((patient, "name"), (patient + 1, "passive"), (verb, "participle"), (verb + 1, "by"), (agent, "name"))
    if not all(at(sentence, place).has(tag) for place, tag in pattern) or not sentence[verb].has("wound", "manoeuvre"):
        return sentence
    active = replace(sentence[verb], tags=sentence[verb].tags - {"participle"} | {"finite"})
    return [sentence[agent], active, sentence[patient], *sentence[agent + 1 :]]


def _sort_out_verbs(sentence: Tokens) -> list[Token]:
    """`la charge de Roche` is a noun, `il le charge` a pronoun and a verb, and `avait chargé` is over."""
    tokens = list(sentence)
    for place, token in enumerate(tokens):
        before = at(tokens, place - 1)
        if not token.has("verb"):
            if (
                before.has("masculine")
                and _looks_infinitive(token)
                and at(tokens, place - 2).has("of", "to", "purpose", "goal")
            ):
                tokens[place - 1] = _as_object(before)
            continue
        helper = at(tokens, skip(tokens, place - 1, -1, "filler", "negation"))
        if _is_noun(tokens, place):
            tokens[place] = replace(token, tags=token.tags - VERBAL | {"noun"})
        elif token.has("participle") and helper.has("had", "is"):
            tokens[place] = replace(token, tags=token.tags - VERBAL | {"verb", "finite", "aside"})
        elif token.has("participle") and helper.has("has"):
            tokens[place] = replace(token, tags=token.tags - {"finite", "infinitive"} | {"past"})
        elif _is_adjective(token) and not before.has("clitic", "indirect", "purpose", "to", "of"):
            tokens[place] = replace(token, tags=token.tags - VERBAL | {"adjective"} | token.tags & {"fall"})
        elif before.has("clitic", "indirect"):
            tokens[place - 1] = _as_object(before)
    return tokens


def _as_object(pronoun: Token) -> Token:
    return replace(pronoun, tags=pronoun.tags - {"determiner", "definite"} | {"object"})


def _looks_infinitive(token: Token) -> bool:
    return token.is_unknown and token.word.endswith(("er", "ir", "re"))


def _is_adjective(token: Token) -> bool:
    is_accented = token.raw.partition(" ")[0].lower().endswith(("é", "és", "ée", "ées"))
    return token.has("participle") and (is_accented or not token.has("finite", "infinitive", "past"))


def _is_noun(tokens: Tokens, place: int) -> bool:
    token, before = tokens[place], at(tokens, place - 1)
    if token.has("aim", "beside") or (
        before.has("while") and not token.has("gerund") and token.has("finite") and token.is_capitalised
    ):
        return True  # `contre` is hardly ever the verb, nor is `en Force`
    if before.has("clitic"):
        earlier = at(tokens, skip(tokens, place - 2, -1, "reflexive"))
        if token.has("infinitive", "gerund") or not token.has("blow", "weapon", "body", "thing"):
            return earlier.has("aim", "beside") and not token.has("infinitive", "participle")
        is_owned = at(tokens, place + 1).has("of") and at(tokens, skip(tokens, place + 2, 1, "determiner")).has("name")
        return is_owned or not (earlier.has("first", "third", "name", "and", "negation") or earlier.word == ",")
    if before.has("determiner", "genitive"):
        return not before.has("indirect") or token.has("blow", "weapon", "body")
    return before.has(*PREPOSITIONS) and not before.has("has") and not token.has("infinitive", "gerund", "participle")


def _join_mentions(sentence: Tokens) -> list[Token]:
    """`Marc et Roche` is one token, unless the second starts a clause of its own."""
    tokens: list[Token] = []
    for place, token in enumerate(sentence):
        link = skip(tokens, len(tokens) - 1, -1, "determiner", "aim", "to", "filler")
        first = skip(tokens, link - 1, -1, "pause")
        if token.names and at(tokens, link).has("and", "or", "slash") and at(tokens, first).names:
            is_subject = at(tokens, skip(tokens, first - 1, -1, "determiner", *LEADING)).has("sign", "subordinate")
            following = at(sentence, place + 1)
            if is_subject or following.has("sign", "purpose", "goal", "filler", "and", *PREPOSITIONS):
                names = tuple(dict.fromkeys(tokens[first].names + token.names))
                is_sure = tokens[link].has("and") and not holds([tokens[first], token], "unsure")
                tags = frozenset({"name", "several" if is_sure else "unsure", "listed"})
                tokens[first:] = [joined([tokens[first], token], tags, names)]
                continue
        tokens.append(token)
    return tokens


def _cut(tokens: Tokens) -> list[Clause]:
    found = [Clause("main")]
    for place, token in enumerate(tokens):
        clause = found[-1]
        if role := _role_opened(tokens, place):
            found.append(Clause(role, opener=token))
        elif token.has("pause", "stop") and not (token.has("colon", "minus") and _is_label(clause)):
            found.append(Clause("main", opener=token))
        elif clause.tokens and _goes_on(tokens, place):
            found.append(Clause(_role_continued(clause, tokens, place), [token], continues=True))
        elif _starts_again(clause, tokens, place):
            found.append(Clause("main", [token]))
        else:
            clause.tokens.append(token)
    return [clause for clause in found if clause.tokens]


def _role_continued(clause: Clause, tokens: Tokens, place: int) -> Role:
    """In `il attend que Roche approche et tente de…`, the attempt is no longer part of what is awaited."""
    is_awaited = bool(clause.opener and clause.opener.has("that")) and clause.role == "subordinate"
    return "main" if is_awaited and at(tokens, _verb_after(tokens, place)).has("try") else clause.role


def _goes_on(tokens: Tokens, place: int) -> bool:
    """`et`, `sans` or `en frappant` add a verb to the same subject."""
    token = tokens[place]
    is_gerund = token.has("while") and at(tokens, _verb_after(tokens, place)).has("gerund")
    return is_gerund or token.has("and", "or", "otherwise", "instead")


def _is_label(clause: Clause) -> bool:
    return len(clause.tokens) <= 2 and at(clause.tokens, len(clause.tokens) - 1).has("name")


def _role_opened(tokens: Tokens, place: int) -> Role | None:
    token = tokens[place]
    if token.has("goal"):
        return "goal"
    if token.has("purpose"):
        following = at(tokens, _verb_after(tokens, place))
        is_infinitive = following.has("infinitive", "participle") or _looks_infinitive(following)
        if token.has("to"):
            return "goal" if following.has("infinitive") and not at(tokens, place - 1).has("try", "refrain") else None
        return "goal" if is_infinitive and not following.names else None
    if token.has("if"):
        has_subject = " " in token.word or at(tokens, place + 1).has(
            "determiner", "name", "first", "third", "they", "stressed", "impersonal"
        )
        return "condition" if has_subject else None  # or else it is the `si` of `si fort`
    return "relative" if token.has("relative") else "subordinate" if token.has("subordinate") else None


def _verb_after(tokens: Tokens, place: int) -> int:
    return skip(
        tokens, place + 1, 1, "clitic", "indirect", "reflexive", "me", "you", "negation", "filler", "while", "object"
    )


def _starts_again(clause: Clause, tokens: Tokens, place: int) -> bool:
    """A new subject with no comma before it, as hurried writers leave."""
    token, before = tokens[place], at(tokens, place - 1)
    if not clause.tokens or all(word.has("determiner", *LEADING) for word in clause.tokens):
        return False
    if token.has("first", "third", "they"):
        return not before.has(*PREPOSITIONS, "purpose", "verb") or (before.has("verb") and token.start > before.end + 1)
    if not token.names or at(tokens, skip(tokens, place - 1, -1, "determiner")).has(*PREPOSITIONS):
        return False
    following = at(tokens, _verb_after(tokens, place))
    return following.has("verb") and following.has("finite", "past")


def _attach_fragments(found: list[Clause]) -> list[Clause]:
    """In `il frappe, de toutes ses forces, sur Roche` and in `c'est Roche qu'il vise`, Roche goes with the verb."""
    kept: list[Clause] = []
    for clause in found:
        last = kept[-1] if kept else None
        head = at(clause.tokens, skip(clause.tokens, 0, 1, "determiner", "filler"))
        if len(kept) > 1 and _is_fragment(clause) and holds(clause.tokens, "name") and _is_aside(kept[-1]):
            last = kept[-2]
        if last and head.names and head is clause.tokens[-1] and head.names == last.tokens[-1].names:
            continue  # `Roche, le capitaine, …`
        if last and (fronted := _fronted_object(last, clause)):
            if last.tokens[skip(last.tokens, 0, 1, *LEADING)].has("cleft"):
                kept.pop()
            kept.append(Clause("main", clause.tokens + fronted))
        elif last and _is_fragment(clause) and _completes(last, clause, head):
            last.tokens += clause.tokens
        else:
            kept.append(clause)
    return kept


def _is_fragment(clause: Clause) -> bool:
    return clause.role == "main" and not holds(clause.tokens, "verb")


def _is_aside(clause: Clause) -> bool:
    return _is_fragment(clause) and not holds(clause.tokens, "name", "blow", "first", "third")


def _fronted_object(last: Clause, clause: Clause) -> list[Token]:
    """The `Roche` of `c'est sur Roche qu'il se jette`, or of `Roche, qu'il veut assommer`."""
    if not (clause.opener and clause.opener.has("that") and last.tokens[-1].names) or holds(clause.tokens, "object"):
        return []
    start = skip(last.tokens, 0, 1, *LEADING)
    if last.tokens[start].has("cleft"):
        return last.tokens[start + 1 :]
    return [replace(last.tokens[-1])] if holds(clause.tokens, "try") else []


def _completes(last: Clause, fragment: Clause, head: Token) -> bool:
    if not holds(last.tokens, "verb", "blow") or holds(fragment.tokens, "first", "third"):
        return False
    predicate = list(dropwhile(lambda token: not token.has("verb", "blow"), last.tokens))
    is_open = not holds(predicate, "name") and not holds(last.tokens, "negation")
    is_apposition = bool(head.names) and head is fragment.tokens[-1] and is_open
    return (
        is_apposition or head.has("aim", "toward", "to", "of") or (head is fragment.tokens[-1] and _ends_on_foe(last))
    )


def _ends_on_foe(clause: Clause) -> bool:
    return clause.tokens[-1].has("foe", "other")


def _with_goals_in_place(found: list[Clause]) -> list[Clause]:
    """In `il attend que Roche approche pour le frapper`, the goal is not Roche's: his clause moves out of the way."""
    for place in range(1, len(found) - 1):
        opener = found[place].opener
        if opener and opener.has("that") and found[place - 1].role == "main" and found[place + 1].role == "goal":
            found[place - 1], found[place] = found[place], found[place - 1]
    return found


def _give_subjects(found: list[Clause]) -> None:
    main, previous = UNSAID, None
    for clause in found:
        own = _own_subject(clause)
        if own.person == "something" and main is not UNSAID and not _has_finite_verb(clause):
            own = UNSAID  # `Guillaume, le souffle court, frappe`
        if (
            own.person == "third"
            and clause.role == "main"
            and main.person == "named"
            and not clause.tokens[0].has("third")
        ):
            own = UNSAID
        if clause.role == "relative" and previous:
            last = previous.tokens[-1]
            clause.subject = Subject("named", last) if last.names else Subject("nobody")
        elif previous and (
            clause.role == "goal" or (clause.continues and own is UNSAID and clause.role == previous.role)
        ):
            clause.subject = previous.subject
        else:
            clause.subject = own if own is not UNSAID or clause.role != "main" else main
        if clause.role == "main":
            main = clause.subject
        previous = clause
    _share_with_openings(found)


def _share_with_openings(found: list[Clause]) -> None:
    """`Visant Roche, Guillaume…`: what comes before the first subject belongs to it."""
    mains = [clause.subject for clause in found if clause.role == "main"]
    first = next((subject for subject in mains if subject.person not in ("unsaid", "something", "nobody")), UNSAID)
    for clause in found:
        if clause.subject is UNSAID and clause.role in ("main", "goal"):
            clause.subject = first


def _has_finite_verb(clause: Clause) -> bool:
    return any(token.has("verb") and token.has("finite", "past") for token in clause.tokens[:-1])


def _own_subject(clause: Clause) -> Subject:
    tokens = clause.tokens
    start = skip(tokens, 0, 1, *LEADING, "number")
    if at(tokens, start - 1).has("determiner"):
        start -= 1
    head = at(tokens, start)
    persons: dict[str, Person] = {"first": "first", "third": "third", "they": "plural", "impersonal": "nobody"}
    for tag, person in persons.items():
        if head.has(tag) or (head.has("verb") and at(tokens, start + 1).has(tag) and tag != "impersonal"):
            return Subject(person)
    if head.has("topic"):
        head = at(tokens, skip(tokens, start + 1, 1, "determiner"))  # `quant à Roche, il…`
    if head.names:
        return Subject("named", head)
    return _noun_subject(tokens, start) if head.has("determiner") and not head.has(*PREPOSITIONS) else UNSAID


def _noun_subject(tokens: Tokens, start: int) -> Subject:
    """A fighter's fist acts for the fighter."""
    end = next(
        (end for end in range(start, len(tokens)) if tokens[end].has("verb", "aim", "toward", "to")), len(tokens)
    )
    phrase = tokens[start : min(end, start + 5)]
    is_limb = holds(phrase, "weapon", "body", "blow")
    for place, token in enumerate(phrase):
        if token.names:
            is_owner = holds(phrase[:place], "of")
            if not is_owner and place > 2:
                break
            return Subject("named", token, is_owner) if is_limb or not is_owner else Subject("something")
    if is_limb and phrase[0].has("my", "his"):
        return Subject("first" if phrase[0].has("my") else "third", is_limb=True)
    if holds(phrase[:3], "foe", "other") and not holds(phrase[:3], "person"):
        return Subject("foe")
    return Subject("someone") if holds(phrase[:3], "person") else Subject("something", is_limb=is_limb)
