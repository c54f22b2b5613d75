"""What speaks for or against each action, for a candidate. `scoring` gives each cue its weight."""

from collections.abc import Iterable, Iterator

from forumbot.reading.prose.intentions.candidates import MEANT, Candidate, Candidates
from forumbot.reading.prose.intentions.clauses import Role
from forumbot.reading.prose.intentions.mentions import word_class
from forumbot.reading.prose.intentions.story import Sentence, Voice
from forumbot.reading.prose.words.tokens import EDGE, holds

NEAR, ENDING = 150, 450  # characters, dialogue included

_BEARINGS = frozenset({"at_someone", "at_foe", "on_thing", "alone", "reflexive", "role:goal", "mood:try"})


class Cues:
    def __init__(self, found: Candidates) -> None:
        self._found, self._story, self._context = found, found.story, found.story.post.context
        self._shared: dict[Sentence, tuple[list[str], list[tuple[int, str]]]] = {}

    def setting(self, actor: str) -> list[str]:
        """The cues that hold for all of a fighter's candidates."""
        context, story = self._context, self._story
        cues = [f"gun {story.cast.has_gun(actor)}", f"gm {context.is_gm}", f"short {story.is_short}"]
        text = "" if context.is_gm else " ".join(text.text for text in story.post.texts if not text.is_hrp)[-ENDING:]
        found = story.post.vocabulary.evoked(text)
        last = (action for place, action in found if place > len(text) - NEAR)
        return [*cues, *_counted("ending", (action for _, action in found)), *_counted("last words", last)]

    def of(self, one: Candidate, actor: str) -> list[str]:
        return [*self._form(one), *self._company(one), *self._standing(one, actor)]

    def _form(self, one: Candidate) -> Iterator[str]:
        """What the clause itself shows, and where it stands."""
        sentence, shown, told = one.sentence, self._found.shapes[one.clause], self._story.told
        names = [*(its.name for its in one.patterns), *{f"proposes {its.action}" for its in one.patterns}]
        voice = self._story.register(sentence)
        yield from (*shown, *names, voice)
        yield f"by {word_class(one.clause.subject or EDGE)} gm {self._context.is_gm}"
        verbs = [cue for cue in shown if cue.startswith("does:")]
        yield from (f"{word} {cue}" for word in (*verbs, *names) for cue in shown & _BEARINGS)
        form = shown if voice == "short" or sentence.voice is not Voice.STORY else (one.clause.role, *one.clause.moods)
        yield from (f"{voice}/{cue}" for cue in (*(names or ["no pattern"]), *form))
        if sentence.voice is Voice.STORY:
            yield f"{voice} sentences after {min(told[-1].number - sentence.number, 8)}"
            yield f"{voice} paragraphs after {min(told[-1].passage - sentence.passage, 4)}"
            yield f"ends paragraph {sentence.end >= sentence.text.story[-1].start}"

    def _company(self, one: Candidate) -> list[str]:
        """What the rest of its sentence shows, and what the words around it evoke."""
        sentence, clause = one.sentence, one.clause
        if sentence not in self._shared:
            found = self._story.post.vocabulary.evoked(sentence.text.text[sentence.start : sentence.end + NEAR])
            evoked = [(sentence.start + place, action) for place, action in found]
            cues = [f"sentence {tag}" for tag in frozenset().union(*(other.tags for other in sentence.clauses))]
            cues += _counted("sentence", (action for place, action in evoked if place < sentence.end))
            cues += _counted("sequel", (action for place, action in evoked if place >= sentence.end))
            self._shared[sentence] = cues, evoked
        (shared, evoked), place, end = self._shared[sentence], sentence.clauses.index(clause), clause.end
        cues = _counted("clause", (action for at, action in evoked if clause.start <= at < end))
        for at, other in enumerate(sentence.clauses):
            where = "goal" if other.role is Role.GOAL else "after" if at > place else "before"
            cues += [f"{where} {its.name}" for its in self._found.patterns.get(other, ()) if at != place]
        return [*shared, *cues, f"clauses after {min(len(sentence.clauses) - place - 1, 3)}"]

    def _standing(self, one: Candidate, actor: str) -> Iterator[str]:
        """A post opens on how the last exchange went: the winner's blow there is that one, told again."""
        context, told, sentence = self._context, self._story.told, one.sentence
        struck, opponent = one.clause.noun.names, context.scene.fighters[actor].opponent
        for side in {self._found.mentions.side(actor, name) for name in struck}:
            yield from (f"{name} at {side}" for name in ("any", *(its.name for its in one.patterns)))
        if sentence.voice is not Voice.STORY:
            return
        if context.is_gm:
            yield f"spoken of again {min(self._found.mentions.later_topics(one.clause, actor), 2)}"
        exchange = next((pair for pair in context.last_exchanges if actor in pair), ())
        has_won = actor in context.narrating or (actor in exchange[:1] and not self._story.is_short)
        fate = "won" if has_won else "lost" if exchange else "fresh"
        fate += f" {self._story.place(sentence)}"
        is_meant = holds(sentence.tokens, *MEANT)
        yield f"{fate} gm {context.is_gm}"
        yield f"{fate} last {sentence.passage == told[-1].passage}"
        yield f"{fate} short {self._story.is_short} meant {is_meant}"
        yield from [f"{fate} at opponent {opponent in struck}"] * bool(struck and opponent)


def _counted(where: str, actions: Iterable[str]) -> list[str]:
    found = list(actions)
    return [f"{where} evokes {action} {count}" for action in set(found) for count in range(min(found.count(action), 4))]
