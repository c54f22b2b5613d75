"""The rest of an intention: its kind of blow, its goal, its weapon and the system's own arguments."""

from bisect import bisect_left
from collections import defaultdict
from collections.abc import Sequence
from itertools import dropwhile, takewhile

from forumbot.languages import load
from forumbot.reading.prose.intentions.candidates import Candidate, Sentence, Voice
from forumbot.reading.prose.intentions.cast import is_ranged
from forumbot.reading.prose.intentions.clauses import Role
from forumbot.reading.prose.intentions.patterns import HOSTILE
from forumbot.reading.prose.intentions.scoring import Reading, merit
from forumbot.reading.prose.words.arguments import Argument, arguments_in, plain_clauses
from forumbot.reading.prose.words.lexicon import Lexicon
from forumbot.reading.prose.words.post import Post
from forumbot.reading.prose.words.tags import Tag
from forumbot.reading.prose.words.tokens import Token, Tokens, at, scan, words_of
from rules.scene import ATTACK, DEFEND, MANOEUVRE, OTHER, PROTECT, SHOOT, Intention, Weapon

MAX_GOAL = 160
MAX_RELATED = 5
MAX_ASIDES = 10
BLOWS = {SHOOT: 1.3, ATTACK: 1.4, MANOEUVRE: 1.0}
GOAL, LAST, ELSEWHERE, NEARLY = 2.2, 1.1, 0.4, 0.8

_DETERMINED = (Tag.HIS, Tag.MY, Tag.DEFINITE, Tag.INDEFINITE)


def intentions_of(post: Post, reading: Reading) -> list[Intention]:
    """Several if the kind of blow is in doubt. The sentences nearby fill in what the best one leaves out."""
    context, best = post.context, reading.candidates[0]
    near = [
        one
        for one in reading.candidates[1:MAX_RELATED]
        if one.sentence.voice is not best.sentence.voice or one.sentence.number >= best.sentence.number - 1
    ]
    related = [best, *(one for one in near if merit(one) > 0.3 and not _is_a_tug(one))]
    words = [
        token for sentence in dict.fromkeys(one.sentence for one in reversed(related)) for token in _words(sentence)
    ]
    asides = [] if context.is_gm else [text for text in post.texts if text.is_hrp][-MAX_ASIDES:]
    weapons = context.scene.fighters[best.actor].weapons
    typed = [
        token for text in asides if weapons for clause in plain_clauses(text.words, post.vocabulary) for token in clause
    ]
    weapon = _weapon(post, weapons, words + typed) if best.is_blow or reading.action in (DEFEND, PROTECT) else None
    found = _told_arguments(post, related, words, is_bare_handed=weapon is None)
    found += [argument for text in asides for argument in text.arguments]
    if best.sentence.text.is_hrp and not asides:
        found += arguments_in(_words(best.sentence), post.vocabulary.typed_arguments, post.vocabulary, context.system)
    arguments = {argument.key: argument.value for argument in found if argument.value != best.actor}
    holds_a_gun = any(
        is_ranged(one, post.vocabulary) for one in [one for one in weapons if weapon in (None, one.name)][:1]
    )
    kinds = _kinds_of_blow(post, related, holds_a_gun=holds_a_gun) if best.is_blow else [reading.action]
    goal = best.sentence.quote if reading.action == OTHER else _goal(best)
    goal = goal if len(goal) <= MAX_GOAL else goal[:MAX_GOAL].rpartition(" ")[0] + "…"
    actions = [context.system.action(context.system.action_for(kind)) for kind in kinds]
    every, one_target = (*best.aim.odds,), (*filter(None, [reading.target]),)
    return [
        Intention(
            action.key, every if best.aim.is_all and action.several_targets else one_target, goal, weapon, arguments
        )
        for action in actions
    ]


def _is_a_tug(one: Candidate) -> bool:
    """`tire de toutes ses forces`, of a fighter with no gun, says nothing of the kind of blow."""
    return one.pattern.action == SHOOT and one.lacks_gun and "aim" in one.factors


def _words(sentence: Sentence) -> list[Token]:
    words, span = sentence.text.words, (sentence.tokens[0].start, sentence.tokens[-1].end)
    start, end = (bisect_left(words, edge, key=lambda token: token.start) for edge in span)
    return words[start:end]


def _told_arguments(post: Post, related: list[Candidate], words: Tokens, *, is_bare_handed: bool) -> list[Argument]:
    """`la ceinture` is no hold, and a punch says what `à mains nues` says."""
    ends = {token.end for one in related for clause in one.clauses for token in clause.tokens if token.has(Tag.BODY)}
    words = [word for word in words if word.end not in ends or Tag.VERB not in post.vocabulary.story.of(word.word)]
    means = [one.noun for blow in related for one in blow.clause.complements if not one.hangs_on(Tag.AIM, Tag.TOWARD)]
    if is_bare_handed and any(noun.has(Tag.FIST) and noun.has(Tag.HIS, Tag.MY) for noun in means):
        words += scan(load(post.context.language, "prose_story")["bare_hands"])
    return list(arguments_in(words, post.vocabulary.told_arguments, post.vocabulary, post.context.system))


def _kinds_of_blow(post: Post, related: Sequence[Candidate], *, holds_a_gun: bool) -> list[str]:
    """The likeliest first, then any that is nearly as likely. A goal outweighs its means, and a wound a grip."""
    best = related[0]
    together = [one for one in related if one.sentence is best.sentence]
    if best.sentence.voice is Voice.LINE and any(not one.pattern.is_vague for one in together):
        related = (
            together if not holds_a_gun else [one for one in related if one in together or one.pattern.action == SHOOT]
        )
    if special := next(
        (
            one.pattern.action
            for one in related
            if one.pattern.action not in HOSTILE
            and (one in together or one.clause.is_lone_noun or best.pattern.is_vague)
        ),
        None,
    ):
        return [special]
    is_close = any(one.clause.does(Tag.RUSH, Tag.APPROACH) or one.clause.has(Tag.FIST, Tag.BLOW) for one in together)
    is_shown = any(
        token.has(Tag.RANGED, Tag.SHOT) and token.has(*_DETERMINED) for part in best.clauses for token in part.tokens
    )
    is_shot = any(one.pattern.action == SHOOT for one in (related if holds_a_gun else together)) and not any(
        one.clause.has(Tag.BLOW, Tag.FIST) for one in together
    )
    is_swung = not is_shown and any(
        one.clause.does(Tag.WIELD) and one.clause.has(Tag.OBJECT) and one.clause.has(Tag.BODY) for one in together
    )
    is_armed = is_swung or any(one.clause.has(Tag.WEAPON) for one in together)
    wound = (
        SHOOT
        if (is_shot and (holds_a_gun or not is_armed)) or ((is_shown or holds_a_gun) and not (is_close or is_armed))
        else ATTACK
    )
    weights: dict[str, float] = defaultdict(float)
    for one in related:
        kind, is_goal = one.pattern.action, one.clause.role is Role.GOAL
        if one.pattern.is_vague and not (
            one.clause.does(Tag.WOUND, Tag.WIELD) and (is_goal or one.clause.has(Tag.BODY))
        ):
            continue
        if one.pattern.is_vague or (kind == ATTACK and (is_goal or is_shot) and wound == SHOOT):
            kind = wound
        elif kind == SHOOT and one not in together and (one.lacks_gun or not best.pattern.is_vague):
            continue
        elif kind == MANOEUVRE and is_goal and wound == SHOOT and is_shot:
            continue  # `tire pour le ralentir`
        weight = (
            merit(one)
            * BLOWS[kind]
            * (
                GOAL / min(one.pattern.strength + 0.1, 1)
                if is_goal and (one.pattern.strength > 0.8 or not one.pattern.is_vague)
                else 1
            )
            * (1 if one in together else ELSEWHERE)
        )
        weights[kind] = max(
            weights[kind], weight * (LAST if one.place == max(other.place for other in together) else 1)
        )
    if best.pattern.is_vague and best.clause.does(Tag.WOUND) and all(one.pattern.is_vague for one in together):
        weights.pop(MANOEUVRE, 0)
    is_struck = any(one.pattern.action == ATTACK and one.clause.does(Tag.WOUND) for one in together)
    if is_struck and not post.context.system.has_manoeuvres:
        weights.pop(MANOEUVRE, 0)
    ranked = sorted(weights, key=lambda kind: -weights[kind]) or [wound]
    return [kind for kind in ranked if weights[kind] >= weights[ranked[0]] * NEARLY]


def _goal(best: Candidate) -> str:
    """From `pour` to the next main clause, if it is this clause's own."""
    after = list(dropwhile(lambda clause: clause is not best.clause, best.clauses))
    start = next(
        (place for place, clause in enumerate(after[:3]) if clause.opens_with(Tag.GOAL, Tag.PURPOSE)),
        None,
    )
    if start is None or (
        best.sentence.voice is Voice.STORY
        and after[start].subject is not best.clause.subject
        and not after[start].has_own_subject
    ):
        return ""
    goal = [after[start], *takewhile(lambda clause: clause.role is not Role.MAIN, after[start + 1 :])]
    first = goal[0].opener or goal[0].tokens[0]
    return " ".join(best.sentence.text.text[first.start : max(token.end for token in goal[-1].tokens)].split())


def _weapon(post: Post, weapons: tuple[Weapon, ...], words: Tokens) -> str | None:
    """The last one named, as in `lâche son fusil et dégaine son épée`; `l'épée de Roche` is not one's own."""
    index = Lexicon()
    for weapon in weapons:
        index.add(words_of(weapon.name)[:1], f"part:{weapon.name}")
        index.add(words_of(weapon.name), f"whole:{weapon.name}")
    tokens = index.tag(words) if weapons else []
    for place in reversed(range(len(tokens))):
        names = tokens[place].values("whole") or tokens[place].values("part")
        is_anothers = at(tokens, place + 2).names and Tag.OF in post.vocabulary.story.of(tokens[place + 1].word)
        if len(names) == 1 and not is_anothers:
            return names[0]
    return None
