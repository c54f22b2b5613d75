"""The rest of an intention: the system's own action, its goal, its weapon and its arguments."""

from itertools import takewhile

from forumbot.languages import load
from forumbot.reading.prose.intentions.clauses import Role
from forumbot.reading.prose.intentions.patterns import HOSTILE
from forumbot.reading.prose.intentions.phrases import ARMS
from forumbot.reading.prose.intentions.scoring import Attempt, Reading
from forumbot.reading.prose.intentions.story import Sentence, Story, Voice
from forumbot.reading.prose.words.arguments import Argument, arguments_in, plain_clauses
from forumbot.reading.prose.words.lexicon import Lexicon
from forumbot.reading.prose.words.post import Post
from forumbot.reading.prose.words.tags import Tag
from forumbot.reading.prose.words.tokens import Token, Tokens, at, scan, words_of
from rules.scene import DEFEND, OTHER, PROTECT, Intention, Weapon
from rules.system import Action, System

MAX_GOAL = 160
MAX_ASIDES = 10


def intention_of(story: Story, reading: Reading) -> Intention:
    """The sentence before the best one, and HRP, fill in what it leaves out."""
    post, best, system = story.post, reading.best, story.post.context.system
    before = [one for one in story.told if one.number < best.sentence.number or best.sentence.voice is not Voice.STORY]
    related = [*(one for one in before[-1:] if not post.context.is_gm), best.sentence]
    words = [token for sentence in related for token in _words(sentence)]
    asides = [] if post.context.is_gm else [text for text in post.texts if text.is_hrp][-MAX_ASIDES:]
    weapons = post.context.scene.fighters[best.actor].weapons if reading.action in (*HOSTILE, DEFEND, PROTECT) else ()
    typed = [word for text in asides if weapons for part in plain_clauses(text.words, post.vocabulary) for word in part]
    weapon = _weapon(post, weapons, words + typed)
    found = _told_arguments(post, best, related, words, is_bare_handed=weapon is None)
    found += [argument for text in asides for argument in text.arguments]
    if best.sentence.text.is_hrp and not asides:
        found += arguments_in(_words(best.sentence), post.vocabulary.typed_arguments, post.vocabulary, system)
    arguments = {argument.key: argument.value for argument in found if argument.value != best.actor}
    goal = best.sentence.quote(best.clause) if reading.action == OTHER else _goal(best)
    goal = goal if len(goal) <= MAX_GOAL else goal[:MAX_GOAL].rpartition(" ")[0] + "…"
    action = _action(system, reading)
    return Intention(action.key, _targets(reading, takes_several=action.several_targets), goal, weapon, arguments)


def _action(system: System, reading: Reading) -> Action:
    """One of the system's own, if the clause names it; or if its sentence does, and it is of the same kind."""
    clause = reading.best.clause
    is_own_blow = clause.role is Role.MAIN and clause.has(*ARMS)  # `lance un kunaï, puis la frappe du poing`
    others = [one for one in reading.best.sentence.clauses if one.is_lone_noun or not is_own_blow]
    named = [system.action(one.special) for one in others if one.special]
    alike = (one.key for one in named if (one.target == "opponent") == (reading.action in HOSTILE))
    return system.action(clause.special or next(alike, system.action_for(reading.action)))


def _targets(reading: Reading, *, takes_several: bool) -> tuple[str, ...]:
    """Whatever is left to the GM has a target only by name."""
    target = reading.best.clause.target
    if target and target.noun.has(Tag.NAME) and not target.noun.has(Tag.UNSURE):
        is_spoken_to = reading.action == OTHER and len(target.noun.names) == 1 and not target.part
        if takes_several or is_spoken_to:
            return target.noun.names
    return (reading.target,) if reading.target else ()


def _words(sentence: Sentence) -> list[Token]:
    start, end = min(one.start for one in sentence.tokens), max(one.end for one in sentence.tokens)
    return [word for word in sentence.text.words if start <= word.start < end]


def _told_arguments(
    post: Post, best: Attempt, related: list[Sentence], words: list[Token], *, is_bare_handed: bool
) -> list[Argument]:
    """`la ceinture` is no hold, and a punch says what `à mains nues` says."""
    bodies = {token.end for sentence in related for token in sentence.tokens if token.has(Tag.BODY)}
    words = [word for word in words if word.end not in bodies or Tag.VERB not in post.vocabulary.story.of(word.word)]
    complements = (one for clause in best.sentence.clauses for one in clause.complements)
    means = [one.noun for one in complements if not one.hangs_on(Tag.AIM, Tag.TOWARD)]
    if is_bare_handed and any(noun.has(Tag.FIST) and noun.has(Tag.HIS, Tag.MY) for noun in means):
        words += scan(load(post.context.language, "prose_story")["bare_hands"])
    return list(arguments_in(words, post.vocabulary.told_arguments, post.vocabulary, post.context.system))


def _goal(best: Attempt) -> str:
    """From `pour` to the next main clause, if it is this clause's own."""
    clauses = best.sentence.clauses
    after = clauses[clauses.index(best.clause) :]
    start = next((place for place, clause in enumerate(after[:3]) if clause.opens_with(Tag.GOAL, Tag.PURPOSE)), None)
    if start is None or not (after[start].subject is best.clause.subject or after[start].has_own_subject):
        return ""
    goal = [after[start], *takewhile(lambda clause: clause.role is not Role.MAIN, after[start + 1 :])]
    return best.sentence.excerpt((goal[0].opener or goal[0]).start, goal[-1].end)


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
