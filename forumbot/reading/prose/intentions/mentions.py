"""Whom a story has spoken of, and how: the cues for who a subject or a target is."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from heapq import nlargest
from itertools import islice

from forumbot.reading.prose.intentions.cast import gender_of
from forumbot.reading.prose.intentions.clauses import Clause, Role
from forumbot.reading.prose.intentions.patterns import links
from forumbot.reading.prose.intentions.phrases import ARMS
from forumbot.reading.prose.intentions.story import Sentence, Story
from forumbot.reading.prose.words.tags import Tag
from forumbot.reading.prose.words.tokens import EDGE, Token, Tokens, holds

Choice = dict[str | None, list[str]]  # each fighter that may be meant, with its cues; None is nobody, or not clear

MAX_RECALLED, MAX_AHEAD, MAX_POOL = 24, 5, 12
ECHOES = (0.1, 0.3, 0.55, 0.9)
RECENT = 3  # sentences

# A word goes by the first of these that it is.
_WORDS = (
    *(Tag.FIRST, Tag.THIRD, Tag.NEUTER, Tag.THEY, Tag.SECOND, Tag.IMPERSONAL, Tag.YOU, Tag.YOUR, Tag.ME, Tag.MY),
    *(Tag.LATTER, Tag.OTHER, Tag.MATE, Tag.NAME, Tag.ALLY, Tag.FOE, Tag.DESCRIBED, Tag.ANYBODY, Tag.SOMEONE),
    *(Tag.HIS, Tag.BODY, *ARMS, Tag.NOUN),
)
_DEEDS = {
    "struck": (Tag.WOUND, Tag.MANOEUVRE, Tag.SHOOT, Tag.RUSH, Tag.WIELD, Tag.TAKE, Tag.PULL, Tag.TRY),
    "left": (Tag.LEAVE,),
    "neared": (Tag.APPROACH, Tag.TURN, Tag.STAND),
    "fell": (Tag.FALL,),
    "seen": (Tag.PERCEIVE, Tag.PASS),
    "helped": (Tag.HELP, Tag.PROTECT, Tag.HEAL, Tag.APPLY),
}


@dataclass(frozen=True, slots=True)
class _Mention:
    noun: Token
    sentence: Sentence
    part: str  # topic (the subject of a main clause), subject, target, aside
    deed: str


class Mentions:
    def __init__(self, story: Story) -> None:
        context = story.post.context
        self._context, self._fighters, self._cast = context, context.scene.fighters, story.cast
        self._sentences, self._register = story.sentences, story.register
        self._all: list[_Mention] = []
        self._spans: dict[Clause, tuple[int, int]] = {}
        for sentence in story.sentences:
            if not self._all or self._all[-1].sentence.text is not sentence.text:
                self._all += [_Mention(one, sentence, "topic", "title") for one in sentence.text.title if one.names]
            for clause in sentence.clauses:
                start = len(self._all)
                self._all += _mentions_in(sentence, clause)
                self._spans[clause] = start, len(self._all)
        self.spoken_of = {name for one in self._all for name in one.noun.names}
        words = [token for sentence in story.told for token in sentence.tokens]
        genders = Counter(gender_of(one) for one in words if one.has(Tag.THIRD) and one.is_capitalised)
        firsts = sum(one.has(Tag.FIRST, Tag.MY) for one in words)
        is_named = any(one.has(Tag.NAME) and set(one.names) <= set(context.own) for one in words)
        person = "first" if firsts > genders.total() / 3 * is_named else "third" if is_named else "unnamed"
        self._person = "" if context.is_gm else person
        self._usual_gender = "" if context.is_gm else max(genders, key=genders.__getitem__, default="")

    def subjects(self, sentence: Sentence, clause: Clause) -> Choice | tuple[str, ...]:
        """Who may be doing this; or, if they are named, those of the author's fighters who are."""
        noun, own = clause.subject or EDGE, tuple(name for name in self._context.own if name in self._fighters)
        if noun.has(Tag.SEVERAL) or (noun.has(Tag.NAME) and len(noun.names) == 1):
            return tuple(name for name in noun.names if name in own)
        if noun.has(Tag.FIRST) and not self._context.is_gm:
            return own
        noun = next((one.noun for one in clause.complements if one.part is noun and one.noun.names), noun)  # its owner
        first = next(one for one in sentence.clauses if one.subject is clause.subject)
        word, history, struck = word_class(noun), self._history(sentence, first, []), clause.noun.names
        voice = f"{self._register(sentence)} {self._person}"
        self._add_echoes(history, subject=[noun], sentence=sentence.tokens if self._context.is_gm else [])
        choice: Choice = {None: [f"nobody {word}", f"nobody {word} {voice}"]}
        for name in _pool(noun.names) if noun.has(Tag.NAME) else _pool(noun.names, history, own[:2]):
            whose = "own" if name in own else "other"
            cues = [*self._fit(noun, name), *history.get(name, ["unheard"]), whose, f"{whose} {voice}"]
            cues += [f"acts on {self.side(name, other)}" for other in struck[:1]]
            cues += ["acts on opponent"] * (self._fighters[name].opponent in struck)
            cues += ["awaited"] * (name in self._context.awaited)
            choice[name] = _crossed(cues, word, voice)
        return choice

    def targets(self, sentence: Sentence, clause: Clause, actor: str) -> Choice:
        """Whom this may bear on."""
        if settled := [name for name in self.settled(sentence, clause) if name != actor]:
            return {name: [] for name in settled[:MAX_POOL]}
        noun, friends = clause.noun, [name for name in self._fighters if self.side(actor, name) != "foe"]
        word, history = word_class(noun), self._history(sentence, clause, friends)
        before = [token for one in self._sentences[: sentence.number][-2:] for token in one.tokens]
        self._add_echoes(history, target=[noun], clause=clause.tokens, sentence=sentence.tokens, before=before)
        enemies = [enemy.name for enemy in self._context.scene.enemies(actor)]
        choice: Choice = {None: [f"unclear {word}", f"unclear {word} {min(len(noun.names), 2)}"]}
        is_for_another = clause.has(Tag.INDIRECT) and not clause.has(Tag.REFLEXIVE)  # `lui noue un bandage`
        for name in _pool(noun.names, history, [actor], enemies, friends):
            if name == actor and is_for_another:
                continue
            side = self.side(actor, name)
            cues = [side, *self._fit(noun, name), *history.get(name, ["unheard"]), *self._bonds(actor, name)]
            cues += [f"{side} {link}" for one in clause.complements if name in one.noun.names for link in links(one)]
            cues += ["only enemy"] * (enemies == [name])
            cues += [f"{side} reflexive"] * clause.has(Tag.REFLEXIVE, Tag.ME, Tag.MY)
            choice[name] = _crossed(cues, word, f"at {side}", self._register(sentence))
        return choice

    def settled(self, sentence: Sentence, clause: Clause) -> tuple[str, ...]:
        """Whom a pointer gives as the target; or all that it may be, if it hangs on what has yet to happen."""
        reach = self._sentences[sentence.number :][: 2 if self._context.is_gm else MAX_RECALLED]
        if pointer := next((one for one in reversed(reach) if one.points_at), None):
            return pointer.points_at
        if len(clause.noun.names) > 1 and clause.noun.has(Tag.LISTED, Tag.NUMBERED, Tag.INDEFINITE, Tag.SEVERAL):
            return clause.noun.names  # `un des voyous`, `le Voyou 3`, `Marc et Roche`
        start = sentence.number - sentence.tokens[0].has(Tag.OTHERWISE)
        end = sentence.number + any(one.tokens[0].has(Tag.OTHERWISE) for one in reach[1:2])
        tokens = [token for one in self._sentences[max(start, 0) : end + 1] for token in one.tokens]
        names = {name for one in tokens if one.has(Tag.NAME) for name in one.names}.difference(self._context.own)
        return (*sorted(names),) if len(names) > 1 and _is_either(tokens) else ()

    def later_topics(self, clause: Clause, name: str) -> int:
        return sum(
            name in one.noun.names and one.part == "topic" for one in self._all[self._spans[clause][1] :][:MAX_RECALLED]
        )

    def _add_echoes(self, cues: dict[str, list[str]], **places: Tokens) -> None:
        """How much the words in each place recall a fighter's description."""
        for place, tokens in places.items():
            fits = self._cast.fits(
                {word for one in tokens if Tag.NUMBERED not in one.tags for word in one.word.split()}
            )
            best = nlargest(MAX_POOL, fits, fits.__getitem__)
            for name in best:
                cues[name] += [f"{place} echo {level}" for level in ECHOES if fits[name] > level]
                cues[name] += [f"{place} echo first"] * all(fits[name] > fits[other] for other in best if other != name)

    def side(self, one: str, other: str) -> str:
        return "self" if one == other else "friend" if self._fighters[one].side == self._fighters[other].side else "foe"

    def _fit(self, noun: Token, name: str) -> Iterator[str]:
        if self._fighters[name].out:
            yield "out"
        if noun.names:
            kind = "named" if noun.has(Tag.NAME) else "described"
            yield f"not {kind}" if name not in noun.names else kind if len(noun.names) == 1 else f"{kind} with others"
        if (gender := gender_of(noun)) and not noun.has(Tag.NAME):
            if known := self._cast.genders[name]:
                yield f"gender {known == gender}"
                return
            yield f"gender untold {gender} {name.split()[0][-1] in 'ae'}"  # such a name is more often a woman's
            if name in self._context.own and self._usual_gender:
                yield f"usual gender {self._usual_gender == gender}"

    def _bonds(self, actor: str, name: str) -> Iterator[str]:
        if name == self._fighters[actor].opponent:
            yield "opponent"
        for pair in (pair for pair in self._context.last_exchanges if name in pair):
            yield f"{'won' if name == pair[0] else 'lost'} against {'actor' if actor in pair else 'another'}"

    def _history(self, sentence: Sentence, clause: Clause, friends: list[str]) -> dict[str, list[str]]:
        """For each fighter, how and how lately the story has spoken of them before this clause, and just after."""
        start, end = self._spans[clause]
        found: dict[str, list[str]] = defaultdict(list)
        ranks = [0, 0]  # how many foes, and friends, have been spoken of since
        has_topic = False
        for one in reversed(self._all[max(start - MAX_RECALLED, 0) : start]):
            distance, is_clear = sentence.number - one.sentence.number, len(one.noun.names) == 1
            reach = f"{min(distance, RECENT)} {'here' if one.sentence.text is sentence.text else 'above'}"
            is_topic, has_topic = one.part == "topic" and not has_topic, has_topic or one.part == "topic"
            ahead = [*ranks]
            for name in one.noun.names[:MAX_POOL]:
                cues = found[name]
                if not cues:
                    cues += [f"last {one.part} {one.deed}", f"last {reach}", f"last clear {is_clear}"]
                    cues.append(f"rank {min(ahead[name in friends], 2)}")
                    ranks[name in friends] += 1
                cues += ["topic", f"topic {reach}"] * is_topic + ["heard"] * is_clear
        for rank, one in enumerate(self._all[end : end + MAX_AHEAD]):
            distance = min(one.sentence.number - sentence.number, 2)
            for name in one.noun.names[:MAX_POOL]:
                found[name] += [f"next {one.part} {distance}", f"next rank {min(rank, 1)}"]
                found[name] += [f"next {one.sentence.voice}"] * (one.sentence.voice is not sentence.voice)
        return found


def _pool(*groups: Iterable[str]) -> list[str]:
    return [*dict.fromkeys(name for group in groups for name in islice(group, MAX_POOL))]


def _is_either(tokens: Tokens) -> bool:
    """`… sinon Roche`, `ou Marc s'il approche`."""
    is_or = any(one.has(Tag.OR) and holds(tokens[at + 1 : at + 4], Tag.NAME) for at, one in enumerate(tokens))
    return is_or or holds(tokens, Tag.OTHERWISE) or sum(Tag.IF in one.tags for one in tokens) > 1


def _crossed(cues: list[str], *ways: str) -> list[str]:
    """Each cue by itself, and in each of these circumstances."""
    return cues + [f"{way}/{cue}" for way in ways for cue in cues]


def word_class(noun: Token) -> str:
    return "none" if noun is EDGE else next((tag for tag in _WORDS if tag in noun.tags), "pronoun")


def _mentions_in(sentence: Sentence, clause: Clause) -> Iterator[_Mention]:
    deed = next((deed for deed, verbs in _DEEDS.items() if clause.does(*verbs)), "did" if clause.verb else "alone")
    deed = "fell" if clause.has(Tag.BEATEN) else deed
    deed = f"not {deed}" if Tag.NEGATION in clause.moods else deed
    subject = clause.subject if clause.has_own_subject else None
    if subject and subject.has(Tag.SOMEONE):
        yield _Mention(subject, sentence, "topic" if clause.role is Role.MAIN else "subject", deed)
    for one in clause.complements:
        if one.noun.names:
            part = "target" if one is clause.target else "aside"
            yield _Mention(one.noun, sentence, "topic" if one.part and one.part is subject else part, deed)
