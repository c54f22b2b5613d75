"""Follows a text from sentence to sentence, and lists what each fighter attempts in it."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from enum import IntEnum

from forumbot.reading.context import Context
from forumbot.reading.prose.antecedents import Antecedents, Aim
from forumbot.reading.prose.clauses import UNSAID, Clause, Subject, clauses
from forumbot.reading.prose.deeds import HOSTILE, PEACEFUL, Deed, deed_of
from forumbot.reading.prose.tokens import Token, Tokens, holds


class Strength(IntEnum):
    FAINT = 0  # an unknown verb, a past tense, or a doubtful subject
    TOLD = 1  # `il frappe Roche`
    PLAIN = 2  # `il tente de…`, `… pour le sonner`
    LABELLED = 3  # `Cible : Roche`


@dataclass(slots=True)
class Attempt:
    actors: tuple[str, ...]
    aim: Aim
    strength: Strength
    kinds: set[str] = field(default_factory=set)
    goal_kinds: set[str] = field(default_factory=set)
    goal: str = ""
    span: tuple[int, int] = (0, 0)  # its sentence, in the passage
    passage: int = 0
    sentence: int = 0
    is_hrp: bool = False
    actor_is_unsure: bool = False
    is_conditional: bool = False
    is_correction: bool = False


class Follower:
    """Remembers, from one sentence to the next, who was acting and who was mentioned."""

    def __init__(self, context: Context, is_first_person: bool) -> None:
        self._context, self._is_first_person = context, is_first_person
        fighters = context.scene.fighters
        self._own = tuple(name for name in context.own if name in fighters and not fighters[name].out)
        characters = tuple(name for name in self._own if fighters[name].is_player)
        self._selves = tuple(name for name in characters if name in context.awaited) or characters[:1]
        self._antecedents = Antecedents(context.scene)
        self._last = UNSAID

    def attempts(self, sentence: Tokens, text: str, is_hrp: bool) -> Iterator[Attempt]:
        self._antecedents.next_sentence()
        deeds = [deed_of(clause, is_hrp) for clause in clauses(sentence)]
        is_void = "?" in sentence[-1].word or (is_hrp and holds(sentence, "earlier", "elsewhen", "frame", "unreal"))
        is_conditional = False
        for place, deed in enumerate(deeds):
            clause = deed.clause
            is_conditional |= clause.role == "condition" or holds(clause.tokens, "otherwise")
            actors, is_doubtful = self._actors(clause.subject, is_hrp)
            goals = _goals(deeds, place)
            if actors and clause.role in ("main", "relative") and not is_void:
                attempt = self._attempt(deed, goals, actors, is_doubtful, is_hrp)
                if attempt:
                    attempt.goal = _goal_text(goals, text)
                    attempt.span, attempt.is_hrp = (sentence[0].start, sentence[-1].end), is_hrp
                    attempt.is_conditional = is_conditional or _is_followed_by_condition(deeds, place)
                    attempt.is_correction = holds(sentence, "change")
                    yield attempt
            self._antecedents.note(deed, is_own=bool(actors) and not is_doubtful)
            if clause.role == "main" and clause.subject.person in ("named", "first", "nobody", "someone"):
                self._last = clause.subject

    def _actors(self, subject: Subject, is_hrp: bool) -> tuple[tuple[str, ...], bool]:
        """The author's fighters that this subject stands for, and whether it may well be someone else."""
        if subject.mention:
            return tuple(name for name in subject.mention.names if name in self._own), False
        if subject.person == "first" or (subject.person == "unsaid" and is_hrp):
            return self._selves, False
        if subject.person == "nobody":
            return (), False
        last = self._last.mention.names if self._last.mention else ()
        if subject.person in ("third", "plural", "unsaid") and last and set(last) <= set(self._own):
            return (
                (last, False)
                if (subject.person == "plural") == (len(last) > 1) or not self._context.is_gm
                else ((), False)
            )
        if self._context.is_gm or subject.person == "plural":
            return (), False
        if self._is_first_person and subject.person in ("third", "someone"):
            return (), False
        is_sure = subject.person == "someone" or (
            subject.person == "third" and not last and self._last.person != "nobody"
        )
        return self._selves, not is_sure and not (subject.person == "unsaid" and self._last.person == "first")

    def _attempt(
        self, deed: Deed, goals: list[Deed], actors: tuple[str, ...], is_doubtful: bool, is_hrp: bool
    ) -> Attempt | None:
        wanted = [goal for goal in goals if not goal.is_denied]
        goal_kinds = {kind for goal in wanted for kind in goal.kinds}
        if deed.is_denied and not (goal_kinds & HOSTILE and deed.kinds <= PEACEFUL):
            return None
        aim = self._aim(deed, wanted, actors)
        strength = self._strength(deed, wanted, aim, is_hrp) if aim is not None else None
        if aim is None or strength is None:
            return None
        if is_doubtful:
            if not self._could_be_own(deed, aim, actors, strength):
                return None
            strength = Strength.FAINT
        mention = deed.clause.subject.mention
        is_unsure = len(actors) > 1 and not (mention.has("several") if mention else self._context.is_gm)
        return Attempt(actors, aim, strength, deed.kinds, goal_kinds, actor_is_unsure=is_unsure)

    def _aim(self, deed: Deed, goals: list[Deed], actors: tuple[str, ...]) -> Aim | None:
        """None if the deed is done to the actor, who then cannot be its subject."""
        if deed.target and (deed.target.has("me") or (deed.target.names and set(deed.target.names) <= set(actors))):
            return None
        antecedents = self._antecedents
        own = antecedents.aim(deed, actors)
        hostile = [goal for goal in goals if goal.is_hostile or "special" in goal.kinds]
        named = next((goal for goal in hostile if goal.target and goal.target.names), None)
        further = antecedents.aim(named, actors) if named else None
        if further and further.names != own.names and not set(further.names) & set(actors):
            if (
                not deed.is_hostile
                or not own.names
                or (antecedents.are_allies(own, actors) and "wound" not in deed.kinds)
            ):
                return further
            return own if "wound" in deed.kinds else Aim(own.names + further.names, is_unsure=True)
        if own.names and antecedents.are_allies(own, actors) and any("help" in goal.kinds for goal in goals):
            return own if not any(goal.target for goal in goals) else Aim(own.names, is_unsure=True)
        if deed.target or not hostile:
            return own if own.names or deed.target or not deed.is_hostile else antecedents.engaged(actors)
        if hostile[0].target and deed.faced and hostile[0].target.has("object", "stressed", "indirect", "onto"):
            return antecedents.named(deed.faced, actors)
        return antecedents.aim(hostile[0], actors) if hostile[0].target else antecedents.engaged(actors)

    def _strength(self, deed: Deed, goals: list[Deed], aim: Aim, is_hrp: bool) -> Strength | None:
        """None if nothing is attempted."""
        kinds = deed.kinds
        acts = deed.is_hostile or bool(kinds & {"flee", "pass", "special"})
        wants = any(goal.is_hostile or goal.kinds & {"flee", "special"} for goal in goals)
        is_past = bool(deed.verb and deed.verb.has("past") and not deed.verb.has("finite"))
        if is_hrp and (is_past or not (acts or (wants and aim.names))):
            return None
        if wants or (acts and (goals or deed.tries)):
            return Strength.PLAIN if not is_past or deed.tries or wants else Strength.TOLD
        if acts:
            if deed.has_thing and not deed.target and not kinds & {"flee", "special"}:
                return None
            return Strength.FAINT if is_past or "guessed" in kinds else Strength.TOLD
        if not aim.names or not deed.target or kinds & PEACEFUL or any("help" in goal.kinds for goal in goals):
            return None
        is_enemy = not self._antecedents.are_allies(aim, self._selves or self._own)
        return Strength.FAINT if is_enemy and ("rush" in kinds or (goals and not kinds & {"approach"})) else None

    def _could_be_own(self, deed: Deed, aim: Aim, actors: tuple[str, ...], strength: Strength) -> bool:
        """After `Roche avance.`, `il frappe Marc` is Roche's doing, but `il le frappe pour le sonner` is not."""
        if self._antecedents.are_allies(aim, actors) and deed.clause.subject.person != "unsaid":
            return False
        if deed.clause.subject.person == "something":
            return (
                strength == Strength.PLAIN
                and bool(aim.names)
                or (holds(deed.clause.tokens[:3], "weapon", "fist", "blow") and bool(deed.target and deed.target.names))
            )
        return strength == Strength.PLAIN or bool(deed.target and deed.target.names)


def _goals(deeds: list[Deed], place: int) -> list[Deed]:
    """The goal clauses that follow a clause, past any aside; or those that open its sentence."""
    goals: list[Deed] = []
    for deed in deeds[place + 1 :]:
        if deed.clause.role == "goal":
            goals.append(deed)
        elif goals or (deed.clause.role == "main" and (deed.verb or deed.tries or deed.clause.continues)):
            break
    if not goals and place and all(deed.clause.role == "goal" for deed in deeds[:place]):
        return deeds[:place]
    return goals


def _is_followed_by_condition(deeds: list[Deed], place: int) -> bool:
    return place + 1 < len(deeds) and deeds[place + 1].clause.role == "condition"


def _goal_text(goals: list[Deed], text: str) -> str:
    if not goals:
        return ""
    first: Clause = goals[0].clause
    last: Token = goals[-1].clause.tokens[-1]
    return " ".join(text[(first.opener or first.tokens[0]).start : last.end].split())
