"""A turn that has several parts, where a system has them: further actions, or options that come with one."""

from collections.abc import Sequence
from dataclasses import replace

from forumbot.errors import Refusal
from forumbot.model.question import Doubt
from forumbot.reading.commands.intentions import read_intention
from forumbot.reading.moves import Declaration, Faulty
from forumbot.reading.prose.intentions.candidates import Candidates
from forumbot.reading.prose.intentions.clauses import Role
from forumbot.reading.prose.intentions.details import intention_of
from forumbot.reading.prose.intentions.scoring import Attempt, each_alone
from forumbot.reading.prose.intentions.story import Voice
from forumbot.reading.prose.words.tags import Tag
from rules.scene import ATTACK, HEAL
from rules.system import COMMON_ACTIONS


def with_all_parts(
    found: Candidates, ranked: Sequence[Attempt], move: Declaration | Doubt, *, is_alone: bool
) -> Declaration | Doubt | Faulty:
    """Action lines are taken to the letter. What a story strings together is only likely, and so is read back."""
    post, best = found.story.post, ranked[0]
    system, actor = post.context.system, best.actor
    has_techniques = bool(system.text) and len(system.actions) > len(COMMON_ACTIONS) - len(system.stand_ins)
    if not (has_techniques or system.chains_actions or any(one.implies for one in system.action_parameters)):
        return move
    lines = [text for text in post.texts if text.is_line and (is_alone or text is best.sentence.text)]
    typed = " + ".join(filter(None, (_bare(line, actor) for text in lines for line in text.text.splitlines())))
    try:
        exact = read_intention(typed, (actor,), post.context)
    except Refusal as refusal:
        if refusal.key == "out_of_range":
            return Faulty(actor, refusal)
        is_guess = best.sentence.voice is Voice.LINE and not (best.clause.special or best.clause.does(Tag.WOUND))
        if has_techniques and is_guess and isinstance(move, Declaration) and move.intention.action == ATTACK:
            move = replace(move, certainty="likely")  # it may name a technique that the system lacks
    else:
        if exact.then or exact.arguments:
            return Declaration(actor, exact, "sure", typed, (), True)
    can_heal = HEAL in system.stand_ins or HEAL in system.own_actions
    told = [
        one
        for one in (each_alone(found, actor) if system.chains_actions else ())
        if one.best.clause.role is Role.MAIN and one.best.pattern not in ("", "closing_in", "onslaught")
        and (one.best.clause.special or one.kind == ATTACK or (one.action == HEAL and can_heal))
        and (one.best.sentence.voice is Voice.LINE or one.best.sentence.passage == best.sentence.passage)
    ]  # fmt: skip
    if len(told) < 2:
        return move
    parts, last = [intention_of(found.story, one) for one in told], told[-1].best
    whole = replace(parts[0], then=tuple(parts[1:]))
    return Declaration(actor, whole, "likely", last.sentence.quote(last.clause), tuple(parts[:3]), bool(lines))


def _bare(line: str, actor: str) -> str:
    return line.strip(" .-–•*").removeprefix(actor).lstrip(" :")
