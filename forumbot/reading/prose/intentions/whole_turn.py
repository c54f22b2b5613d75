"""A turn that has several parts, where a system has them: further actions, or options that come with one."""

from dataclasses import replace

from forumbot.errors import Refusal
from forumbot.model.question import Doubt
from forumbot.reading.commands.intentions import read_intention
from forumbot.reading.moves import Declaration, Faulty
from forumbot.reading.prose.intentions.candidates import Candidate, Voice
from forumbot.reading.prose.intentions.clauses import Role
from forumbot.reading.prose.intentions.details import intentions_of
from forumbot.reading.prose.intentions.scoring import merit, readings
from forumbot.reading.prose.words.post import Post
from rules.scene import ATTACK, HEAL, Intention
from rules.system import COMMON_ACTIONS

PLAIN, CARE = 0.4, 0.2  # the least merit of a further action; of a potion, which a story that has a blow marks down


def with_all_parts(
    post: Post, candidates: list[Candidate], move: Declaration | Doubt, is_alone: bool
) -> Declaration | Doubt | Faulty:
    """Action lines are taken to the letter. What a story strings together is only likely, and so is read back."""
    system, actor = post.context.system, candidates[0].actor
    has_techniques = bool(system.text) and len(system.actions) > len(COMMON_ACTIONS) - len(system.stand_ins)
    if not (has_techniques or system.chains_actions or any(one.implies for one in system.action_parameters)):
        return move
    own = [one.sentence.text for one in candidates if one.sentence.voice is Voice.LINE]
    lines = [text for text in post.texts if text.is_line and (is_alone or any(text is one for one in own))]
    typed = " + ".join(filter(None, (_bare(line, actor) for text in lines for line in text.text.splitlines())))
    try:
        exact = read_intention(typed, (actor,), post.context)
    except Refusal as refusal:
        if refusal.key == "out_of_range":
            return Faulty(actor, refusal)
        is_guess = all(one.pattern.is_vague for one in candidates if one.sentence.voice is Voice.LINE)
        if has_techniques and lines and is_guess and isinstance(move, Declaration) and move.intention.action == ATTACK:
            move = replace(move, certainty="likely")  # it may name a technique that the system lacks
    else:
        if exact.then or exact.arguments:
            return Declaration(actor, exact, "sure", typed, (), True)
    told = [one for one in candidates if (one.sentence.voice is Voice.LINE) == bool(lines)]
    parts = _parts(post, told) if system.chains_actions else []
    if len(parts) < 2:
        return move
    quote = next(one.sentence.quote for one in reversed(told) if merit(one) > CARE)
    return Declaration(actor, replace(parts[0], then=tuple(parts[1:])), "likely", quote, tuple(parts[:3]), bool(lines))


def _bare(line: str, actor: str) -> str:
    return line.strip(" .-–•*").removeprefix(actor).lstrip(" :")


def _is_an_action(one: Candidate, post: Post) -> bool:
    system = post.context.system
    if one.pattern.action == HEAL:
        return merit(one) > CARE and (HEAL in system.stand_ins or HEAL in system.own_actions)
    return merit(one) > PLAIN and (one.pattern.name == "system_action" or one.is_blow)


def _parts(post: Post, candidates: list[Candidate]) -> list[Intention]:
    """One for each main clause of the last paragraph that has any, if it is a blow or one of the system's actions."""
    plain = [
        one
        for one in candidates
        if one.clause.role is Role.MAIN and not one.pattern.is_vague and _is_an_action(one, post)
    ]
    by_clause: dict[int, list[Candidate]] = {}
    for one in plain:
        if one.sentence.passage == plain[-1].sentence.passage or one.sentence.voice is Voice.LINE:
            by_clause.setdefault(id(one.clause), []).append(one)
    parts = []
    for group in by_clause.values():
        own = [one for one in group if one.pattern.name == "system_action"]
        reading = readings(own or group)[0]
        part = intentions_of(post, reading)[0]
        parts.append(replace(part, action=own[0].pattern.action) if own else part)
    return parts
