"""Chooses, among all that a post attempts, one intention for each of the author's fighters."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from forumbot.model.question import Doubt
from forumbot.reading.context import Context
from forumbot.reading.moves import Declaration
from forumbot.reading.prose.intentions.antecedents import Aim, Antecedents
from forumbot.reading.prose.intentions.attempts import Attempt, Follower, Strength
from forumbot.reading.prose.intentions.deeds import HOSTILE
from forumbot.reading.prose.intentions.details import intention_of
from forumbot.reading.prose.intentions.forms import summary_lines
from forumbot.reading.prose.words.post import Post
from forumbot.reading.prose.words.tokens import Token, holds, sentences
from rules.scene import Intention

MAX_WEIGHED = 12  # of a fighter's attempts in one post, the last ones


def read_intentions(post: Post) -> Iterator[tuple[int, Declaration | Doubt]]:
    """Each comes with the place of its passage."""
    context = post.context
    by_actor: dict[str, list[Attempt]] = {}
    story = [place for place, text in enumerate(post.texts) if not text.is_hrp]
    is_one_sentence = len(story) == 1 and len(list(sentences(post.texts[story[0]].story))) == 1
    for attempt in _attempts(post):
        if attempt.actor_is_unsure:
            if context.expects_intention and attempt.strength > Strength.FAINT:
                yield attempt.passage, _which_fighter(post, attempt)
                return
            continue
        if _counts(attempt, context, story, is_one_sentence):
            for actor in attempt.actors:
                by_actor.setdefault(actor, []).append(attempt)
    for actor, every in by_actor.items():
        attempts = every[-MAX_WEIGHED:]
        chosen, aim = _choose(attempts, actor, context)
        intention = intention_of(post, actor, chosen, attempts)
        if move := _move(actor, intention, aim, context):
            yield chosen.passage, move


def _attempts(post: Post) -> list[Attempt]:
    told = [token for text in post.texts if not text.is_hrp for token in text.story]
    is_named = any(set(token.names) & set(post.context.own) for token in told)
    is_first_person = holds(told, "first") and not is_named
    is_second_person = not post.context.is_gm and not holds(told, "first") and not is_named
    follower = Follower(post.context, is_first_person)
    attempts: list[Attempt] = []
    for place, text in enumerate(post.texts):
        story = _as_first_person(text.story) if is_second_person and not text.is_hrp else text.story
        for number, sentence in enumerate(sentences(story)):
            summary = summary_lines(post, text, sentence, attempts)
            for attempt in summary or follower.attempts(sentence, text.text, text.is_hrp):
                attempt.passage, attempt.sentence = place, number
                attempts.append(attempt)
    return attempts


def _as_first_person(story: list[Token]) -> list[Token]:
    """Some people tell their character's story as `tu`."""
    if sum(token.has("second") for token in story) < 2 or holds(story, "third"):
        return story
    return [replace(token, tags=frozenset({"first"})) if token.has("second") else token for token in story]


def _counts(attempt: Attempt, context: Context, story: list[int], is_one_sentence: bool) -> bool:
    """A narration tells what is done, and so does most of a GM's prose: only a plain new attempt declares."""
    if attempt.is_hrp or attempt.strength == Strength.LABELLED:
        return True
    if context.narrating:
        return _follows_narration(attempt, context, story, is_one_sentence)
    if context.is_gm and not context.scene.fighters[attempt.actors[0]].is_player:
        is_plain = attempt.strength == Strength.PLAIN
        goes_on = bool(context.scene.fighters[attempt.actors[0]].opponent and attempt.kinds & HOSTILE)
        has_aim = bool(attempt.aim.names or attempt.kinds & {"flee", "pass"})
        is_told = attempt.strength == Strength.TOLD and (has_aim or goes_on)
        return is_plain or (context.expects_intention and (is_told or "rush" in attempt.kinds))
    return True


def _follows_narration(attempt: Attempt, context: Context, story: list[int], is_one_sentence: bool) -> bool:
    """An attempt is new if it has a goal, if it has a last paragraph of its own, or if it turns on someone else."""
    actor, names = attempt.actors[0], attempt.aim.names
    is_plain, is_told = attempt.strength == Strength.PLAIN, attempt.strength == Strength.TOLD
    if attempt.passage > story[0]:
        is_last, is_assault = attempt.passage == story[-1], bool(attempt.kinds & {"rush", "attempt"})
        if not context.expects_intention:
            return is_plain or (is_told and is_last and is_assault and bool(names))
        return is_plain or (is_last and (is_told or is_assault) and (bool(names) or (is_told and is_assault)))
    if not context.expects_intention:
        return False
    if attempt.sentence == 0 and actor in context.narrating:
        return is_plain and is_one_sentence
    opponent = context.scene.fighters[actor].opponent
    is_turn = bool(opponent and names) and opponent not in names and not attempt.aim.is_inferred
    return is_plain or (is_told and is_turn)


def _choose(attempts: list[Attempt], actor: str, context: Context) -> tuple[Attempt, Aim]:
    """The story and its HRP summary must agree, unless the HRP says that it corrects the story."""
    summary = [attempt for attempt in attempts if attempt.is_hrp or attempt.strength == Strength.LABELLED]
    story = [attempt for attempt in attempts if not attempt.is_hrp and attempt.strength < Strength.LABELLED]
    if not summary or not story:
        return _best(attempts, actor, context)
    (told, told_aim), (typed, typed_aim) = _best(story, actor, context), _best(summary, actor, context)
    if not typed_aim.names or (typed_aim.is_unsure and told_aim.names and {*told_aim.names} <= {*typed_aim.names}):
        return told, told_aim
    is_firm = told_aim.names and not (told_aim.is_inferred or told_aim.is_unsure) and told.strength > Strength.FAINT
    if is_firm and not set(typed_aim.names) <= set(told_aim.names) and not typed.is_correction:
        return told, _either([told_aim, typed_aim])
    return typed, typed_aim


def _best(attempts: list[Attempt], actor: str, context: Context) -> tuple[Attempt, Aim]:
    firm = [attempt for attempt in attempts if not attempt.is_conditional and attempt.aim.names]
    aimed = firm or [attempt for attempt in attempts if attempt.aim.names]
    if not aimed:
        return max(reversed(attempts), key=lambda attempt: attempt.strength), Aim()
    if not firm:
        return aimed[0], _either([attempt.aim for attempt in aimed])
    aimed = _contenders(aimed, actor, context)
    last = aimed[-1]
    if last.strength < Strength.PLAIN and any(_supersedes(attempt, last) for attempt in attempts):
        return attempts[-1], Aim()
    rivals = [attempt for attempt in aimed if attempt.aim.names != last.aim.names and not _outweighs(last, attempt)]
    alike = [attempt for attempt in aimed if attempt.aim.names == last.aim.names]
    best = max(reversed(alike), key=lambda attempt: attempt.strength)
    if rivals:
        return best, _either([attempt.aim for attempt in (*rivals, last)])
    return best, Aim(last.aim.names, all(a.aim.is_unsure for a in alike), all(a.aim.is_inferred for a in alike))


def _contenders(aimed: list[Attempt], actor: str, context: Context) -> list[Attempt]:
    """Faint attempts give way to others, and shoving an ally aside to a blow at an enemy."""
    antecedents = Antecedents(context.scene)
    aimed = [attempt for attempt in aimed if attempt.strength > Strength.FAINT] or aimed
    hostile = [attempt for attempt in aimed if not antecedents.are_allies(attempt.aim, (actor,))]
    if not hostile:
        return aimed
    return [a for a in aimed if a in hostile or "wound" in a.kinds or a.strength > max(h.strength for h in hostile)]


def _supersedes(later: Attempt, earlier: Attempt) -> bool:
    """A flight after a blow leaves no target."""
    return later.passage > earlier.passage and "flee" in later.kinds and not later.aim.names


def _outweighs(later: Attempt, earlier: Attempt) -> bool:
    if later.is_correction or later.strength > earlier.strength:
        return True
    if later.aim.is_inferred or later.aim.is_unsure:
        return False
    is_narrowed = earlier.aim.is_unsure and later.sentence == earlier.sentence and later.passage == earlier.passage
    if is_narrowed and set(later.aim.names) <= set(earlier.aim.names):
        return True  # `prend l'autre à revers : un coup dans les reins du Voyou 2`
    return earlier.aim.is_inferred or (later.passage > earlier.passage and later.strength == earlier.strength)


def _either(aims: Sequence[Aim]) -> Aim:
    return Aim(tuple(dict.fromkeys(name for aim in aims for name in aim.names)), is_unsure=True)


def _move(actor: str, intention: Intention, aim: Aim, context: Context) -> Declaration | Doubt | None:
    action = context.system.action(intention.action)
    if action.target == "none":
        return Declaration(actor, intention)
    if aim.is_unsure or (len(aim.names) > 1 and not action.several_targets):
        if len(aim.names) == 1 and aim.names[0] == context.scene.fighters[actor].opponent:
            return Declaration(actor, replace(intention, targets=aim.names))
        return Doubt("which_target", actor, aim.names, draft=intention) if context.expects_intention else None
    return Declaration(actor, replace(intention, targets=aim.names))


def _which_fighter(post: Post, attempt: Attempt) -> Doubt:
    draft = intention_of(post, attempt.actors[0], attempt, [attempt])
    targets = () if attempt.aim.is_unsure else attempt.aim.names[:1]
    return Doubt("which_fighter", candidates=attempt.actors, draft=replace(draft, targets=targets, weapon=None))
