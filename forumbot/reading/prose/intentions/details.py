"""The rest of an intention: its kind of blow, its goal, its weapon and the system's own arguments."""

from bisect import bisect_left
from itertools import dropwhile, takewhile

from forumbot.languages import load
from forumbot.reading.prose.intentions.candidates import Candidate, Sentence, Voice
from forumbot.reading.prose.intentions.clauses import Role
from forumbot.reading.prose.intentions.patterns import HOSTILE
from forumbot.reading.prose.intentions.scoring import Reading, merit
from forumbot.reading.prose.words.arguments import Argument, arguments_in, plain_clauses
from forumbot.reading.prose.words.lexicon import Lexicon
from forumbot.reading.prose.words.post import Post
from forumbot.reading.prose.words.tags import Tag
from forumbot.reading.prose.words.tokens import Token, Tokens, at, holds, scan, words_of
from rules.scene import ATTACK, MANOEUVRE, OTHER, SHOOT, Intention, Weapon

MAX_GOAL = 160
MAX_RELATED = 4


def intention_of(post: Post, reading: Reading) -> Intention:
    """The other sentences that give the same reading fill in what the best one leaves out."""
    context, best = post.context, reading.candidates[0]
    related = [
        best,
        *(
            one
            for one in reading.candidates[1:MAX_RELATED]
            if merit(one) > 0.4
            and (one.sentence.voice is not best.sentence.voice or one.sentence.number >= best.sentence.number - 1)
        ),
    ]
    words = [
        token for one in {id(one.sentence): one for one in reversed(related)}.values() for token in _words(one.sentence)
    ]
    asides = [] if context.is_gm else [text for text in post.texts if text.is_hrp]
    typed = [token for text in asides for clause in plain_clauses(text.words, post.vocabulary) for token in clause]
    weapons = context.scene.fighters[best.actor].weapons
    weapon = _weapon(post, weapons, words + typed)
    found = _told_arguments(post, related, words, is_bare_handed=weapon is None)
    found += [argument for text in asides for argument in text.arguments]
    if best.sentence.text.is_hrp and not asides:
        found += arguments_in(_words(best.sentence), post.vocabulary.typed_arguments, post.vocabulary, context.system)
    arguments = {argument.key: argument.value for argument in found if argument.value != best.actor}
    in_hand = next((one for one in weapons if weapon in (None, one.name)), None)
    action = _kind_of_blow(post, related, in_hand) if reading.action == ATTACK else reading.action
    action = context.system.action_for(action)
    targets = (
        (*best.aim.odds,) if best.aim.is_all and context.system.action(action).several_targets else (reading.target,)
    )
    goal = best.sentence.quote if action == OTHER else _goal(best)
    goal = goal if len(goal) <= MAX_GOAL else goal[:MAX_GOAL].rpartition(" ")[0] + "…"
    return Intention(action, tuple(filter(None, targets)), goal, weapon, arguments)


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


def _kind_of_blow(post: Post, related: list[Candidate], in_hand: Weapon | None) -> str:
    """It wounds, unless it is a shot, or its goal (or, with none, its verb) is plainly something else."""
    together = [one for one in related if one.sentence is related[0].sentence]
    if special := next((one.pattern.action for one in together if one.pattern.action not in HOSTILE), None):
        return special
    plain = [one for one in related if not one.pattern.is_vague]
    plain = [one for one in plain if one in together] or [
        one
        for one in plain
        if one.sentence is plain[0].sentence
        and (one.pattern.action == SHOOT or not any(other.clause.does(Tag.WOUND) for other in together))
    ]
    is_armed = in_hand is not None and _is_ranged(post, in_hand)
    is_melee = any(one.clause.has(Tag.BLOW, Tag.FIST) or one.clause.does(Tag.WOUND) for one in plain)
    if any(one.pattern.action == SHOOT for one in (related if is_armed and not is_melee else plain)):
        return SHOOT
    goals = {one.pattern.action for one in together if one.clause.role is Role.GOAL and one.pattern.strength > 0.8}
    actions = goals or {one.pattern.action for one in plain}
    if actions == {MANOEUVRE}:
        return MANOEUVRE
    is_close = plain or any(one.clause.does(Tag.RUSH, Tag.APPROACH) for one in together)
    is_shooter = holds(related[0].sentence.tokens, Tag.RANGED, Tag.SHOT) or is_armed
    return SHOOT if is_shooter and not is_close else ATTACK


def _is_ranged(post: Post, weapon: Weapon) -> bool:
    is_named_so = any(Tag.RANGED in post.vocabulary.story.of(word) for word in words_of(weapon.name))
    return is_named_so or not weapon.properties.keys().isdisjoint({"ranged", "range", "aim"})


def _goal(best: Candidate) -> str:
    """From `pour` to the next main clause, if it is this clause's own."""
    after = list(dropwhile(lambda clause: clause is not best.clause, best.clauses))
    start = next(
        (place for place, clause in enumerate(after[:3]) if clause.opener and clause.opener.has(Tag.GOAL, Tag.PURPOSE)),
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
