"""Follows a text from sentence to sentence, and lists what each fighter attempts in it."""

from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from enum import IntEnum

from forumbot.reading.context import Context
from forumbot.reading.prose.intentions.antecedents import Aim, Antecedents
from forumbot.reading.prose.intentions.clauses import UNSAID, Clause, Subject, clauses
from forumbot.reading.prose.intentions.deeds import HOSTILE, NEEDS_MORE, PEACEFUL, Deed, deed_of
from forumbot.reading.prose.words.tokens import Tokens, at, holds, is_question

NOT_MEANT = ("earlier", "elsewhen", "frame", "unreal", "joking", "able")  # in HRP
UNOPPOSED = frozenset({"flee", "pass", "special"})  # attempts that need no hostile verb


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
        self._is_gm, self._is_first_person = context.is_gm, is_first_person
        fighters = context.scene.fighters
        self._own = {name for name in context.own if name in fighters and not fighters[name].out}
        characters = tuple(name for name in context.own if name in self._own and fighters[name].is_player)
        self._selves = tuple(name for name in characters if name in context.awaited) or characters[:1]
        self._antecedents = Antecedents(context.scene)
        self._last = UNSAID
        self._is_narrating = bool(context.narrating)
        self._latest: Attempt | None = None
        self._with_patient = {f"action:{action.key}" for action in context.system.actions if action.target == "named"}

    def attempts(self, sentence: Tokens, text: str, is_hrp: bool) -> Iterator[Attempt]:
        self._antecedents.next_sentence()
        is_form = sentence[0].has("action_label") and at(sentence, 1).has("colon")
        sentence, is_hrp = (sentence[2:] or sentence, True) if is_form else (sentence, is_hrp)
        deeds = [deed_of(clause, is_hrp) for clause in clauses(sentence)]
        is_void = is_question(sentence) or holds(sentence, "thought") or (is_hrp and self._is_not_meant(sentence))
        is_correction, is_conditional = holds(sentence, "change"), False
        for place, deed in enumerate(deeds):
            clause = deed.clause
            is_conditional |= self._sets_condition(clause)
            if place and deeds[place - 1].is_hostile and not deed.verb:
                _share_verb(deed, deeds[place - 1])
            actors, is_doubtful = self._actors(clause.subject, is_hrp)
            goals = _goals(deeds, place)
            is_bygone = _is_past(deed) and holds(sentence, "earlier", "bygone")
            can_declare = actors and not is_void and not is_bygone and _can_declare(clause)
            if can_declare and (attempt := self._attempt(deed, goals, actors, is_doubtful, is_hrp)):
                attempt.goal = _goal_text(goals, text)
                attempt.span, attempt.is_hrp = (sentence[0].start, sentence[-1].end), is_hrp
                attempt.is_conditional = is_conditional or _is_followed_by_condition(deeds, place + len(goals))
                attempt.is_correction = is_correction
                self._latest = attempt
                yield attempt
            self._antecedents.note(deed, is_own=bool(actors) and not is_doubtful)
            is_person = clause.subject.person in ("named", "first", "foe", "someone") and not clause.subject.is_limb
            if clause.role == "main" and is_person:
                self._last = clause.subject

    def _is_not_meant(self, sentence: Tokens) -> bool:
        """After a narration, `au prochain tour` is the very round to declare for."""
        return holds([token for token in sentence if not (self._is_narrating and token.has("upcoming"))], *NOT_MEANT)

    def _sets_condition(self, clause: Clause) -> bool:
        """`s'il y parvient` is only a hope, unless it makes this attempt depend on an earlier one."""
        is_hope = bool(clause.opener and clause.opener.has("hope")) and self._latest is None
        return (clause.role == "condition" and not is_hope) or holds(clause.tokens, "otherwise")

    def _actors(self, subject: Subject, is_hrp: bool) -> tuple[tuple[str, ...], bool]:
        """The author's fighters that this subject stands for, and whether it may well be someone else."""
        person = subject.person
        if subject.mention:
            return tuple(name for name in subject.mention.names if name in self._own), False
        if person == "first" or (person == "unsaid" and (is_hrp or self._last.person == "first")):
            return self._selves, False
        last = self._last.mention.names if self._last.mention else ()
        agrees = person == "unsaid" or person == ("plural" if len(last) > 1 else "third")
        if last and agrees and self._own.issuperset(last):
            return last, False
        if self._is_gm and person == "third" and not last and len(self._own) == 1 and not self._selves:
            return tuple(self._own), False  # with one NPC, a GM's `il` may need no name
        is_another = self._is_first_person and person in ("third", "someone")
        if self._is_gm or is_another or person in ("plural", "foe", "nobody"):
            return (), False
        is_sure = person == "someone" or (person == "third" and not last and self._last.person != "foe")
        return self._selves, not is_sure

    def _attempt(
        self, deed: Deed, goals: list[Deed], actors: tuple[str, ...], is_doubtful: bool, is_hrp: bool
    ) -> Attempt | None:
        if self._latest and holds(deed.clause.tokens, "ditto") and not (is_doubtful or deed.is_denied or deed.target):
            return None if actors == self._latest.actors else replace(self._latest, actors=actors)
        wanted = [goal for goal in goals if not goal.is_denied]
        is_waived = deed.is_denied and not (deed.kinds <= PEACEFUL and any(goal.is_hostile for goal in wanted))
        if is_waived or _is_suffered(deed, actors):
            return None
        aim = self._aim(deed, wanted, actors)
        is_doubtful = is_doubtful and not self._rules_out_last(deed, aim, actors)
        strength = self._strength(deed, wanted, aim, actors, is_hrp)
        if strength is None or (is_doubtful and not self._could_be_own(deed, aim, actors, strength)):
            return None
        is_recalled = holds(deed.clause.tokens, "had") and bool(
            deed.verb and deed.verb.has("infinitive")
        )  # `il avait voulu…`
        if is_doubtful or is_recalled or (deed.clause.role == "subordinate" and not self._is_gm):
            strength = Strength.FAINT
        mention = deed.clause.subject.mention
        is_unsure = len(actors) > 1 and not (mention.has("several") if mention else self._is_gm)
        goal_kinds = {kind for goal in wanted for kind in goal.kinds}
        return Attempt(actors, aim, strength, deed.kinds, goal_kinds, actor_is_unsure=is_unsure)

    def _aim(self, deed: Deed, goals: list[Deed], actors: tuple[str, ...]) -> Aim:
        antecedents = self._antecedents
        if care := next((one for one in (deed, *goals) if one.kinds & self._with_patient), None):
            return self._patient(care, deed, actors)
        own = antecedents.aim(deed, actors)
        hostile = [goal for goal in goals if goal.is_hostile or goal.kinds & {"special", "vague"}]
        aimed = [goal for goal in goals if deed.is_hostile and deed.has_thing and "link:aim" in goal.kinds]
        named = next((goal for goal in hostile + aimed if goal.target and goal.target.names), None)
        further = antecedents.aim(named, actors) if named else Aim()
        is_outcome = named and named.clause.opener and named.clause.opener.has("so_that")
        if is_outcome and deed.target and deed.target.names and not antecedents.are_allies(own, actors):
            return own  # `pousse Roche pour qu'il tombe sur le voyou`
        if further.names and further.names != own.names:
            return self._reconcile(deed, own, further, actors)
        is_gentle = not any(goal.is_hostile for goal in goals) and _may_be_friendly(deed)
        is_rescue = antecedents.are_allies(own, actors) and (
            is_gentle or any("help" in g.kinds and g.target for g in goals)
        )
        if own.names and (is_rescue or ("flee" in deed.kinds and not deed.is_hostile)):
            return Aim(own.names, is_unsure=True)
        if deed.target or not (hostile or deed.is_hostile):
            return own
        pronoun = next((goal for goal in hostile if goal.target), None)
        if pronoun and deed.faced and deed.faced.names and pronoun.target and not pronoun.target.has("foe", "other"):
            return antecedents.named(deed.faced, actors)
        return antecedents.aim(pronoun, actors) if pronoun else antecedents.engaged(actors)

    def _patient(self, care: Deed, deed: Deed, actors: tuple[str, ...]) -> Aim:
        """First aid and a finishing blow are for the fallen and for allies, whom no other pronoun means."""
        mentions = (care.target, deed.target, deed.faced, *deed.spared)
        if named := next((token for token in mentions if token and token.names), None):
            return self._antecedents.named(named, actors)
        if any(
            token is care.verb and at(care.clause.tokens, place - 1).has("reflexive", "me")
            for place, token in enumerate(care.clause.tokens)
        ):
            return Aim(actors[:1])
        return self._antecedents.last_named(actors) if care.target else Aim()

    def _reconcile(self, deed: Deed, own: Aim, further: Aim, actors: tuple[str, ...]) -> Aim:
        """A clause and its goal name different people: `bouscule Marc pour atteindre Roche`."""
        if not deed.is_hostile or not own.names or own.is_inferred:
            return further
        if "wound" in deed.kinds and "rush" not in deed.kinds:
            return own
        return further if self._antecedents.are_allies(own, actors) else Aim(own.names + further.names, is_unsure=True)

    def _strength(
        self, deed: Deed, goals: list[Deed], aim: Aim, actors: tuple[str, ...], is_hrp: bool
    ) -> Strength | None:
        """None if nothing is attempted."""
        kinds = deed.kinds
        acts = deed.is_hostile or bool(kinds & UNOPPOSED)
        wants = any(goal.is_hostile or goal.kinds & UNOPPOSED for goal in goals)
        is_past = _is_past(deed)
        if is_hrp and (
            is_past or not (acts or (wants and aim.names)) or (not aim.names and (deed.has_thing or kinds & NEEDS_MORE))
        ):
            return None
        if is_hrp and deed.has_thing and kinds & {"link:to", "link:thing"} and not kinds & NEEDS_MORE:
            return None  # `je bloque sur la réponse à Roche`
        if wants or (acts and (goals or deed.tries)):
            return Strength.TOLD if is_past and not (wants or deed.tries) else Strength.PLAIN
        if acts and (deed.target or not deed.has_thing or kinds & UNOPPOSED):
            return Strength.FAINT if is_past or "guessed" in kinds else Strength.TOLD
        if "dodge" in kinds and deed.tries:
            return Strength.FAINT
        if (
            aim.names
            and not aim.is_unsure
            and not self._antecedents.are_allies(aim, actors)
            and any("vague" in one.kinds for one in (deed, *goals))
        ):
            return Strength.FAINT
        is_helpful = kinds & PEACEFUL or any("help" in goal.kinds for goal in goals)
        if is_helpful or not aim.names or not deed.target or self._antecedents.are_allies(aim, actors):
            return None
        return Strength.FAINT if goals or "rush" in kinds or holds(deed.clause.tokens, "body") else None

    def _rules_out_last(self, deed: Deed, aim: Aim, actors: tuple[str, ...]) -> bool:
        """After `Le voyou recule.`, `il frappe Roche` is not the thug's doing, since Roche is on his side."""
        last, are_allies = self._last, self._antecedents.are_allies
        is_enemy = last.person == "foe" or bool(last.mention and not are_allies(Aim(last.mention.names), actors))
        is_at_enemy = bool(deed.target and deed.target.names) and not are_allies(aim, actors)
        return deed.clause.subject.person == "third" and deed.is_hostile and is_enemy and is_at_enemy

    def _could_be_own(self, deed: Deed, aim: Aim, actors: tuple[str, ...], strength: Strength) -> bool:
        """After `Roche avance.`, `il frappe Marc` is Roche's doing, but `il le frappe pour le sonner` is not."""
        subject, is_named = deed.clause.subject, bool(deed.target and deed.target.names)
        if self._antecedents.are_allies(aim, actors) and subject.person != "unsaid" and not subject.is_limb:
            return False
        if subject.person == "something" and not (
            deed.verb and deed.verb.has("infinitive") and not deed.verb.has("finite")
        ):
            return (strength == Strength.PLAIN and bool(aim.names)) or (subject.is_limb and is_named)
        return strength == Strength.PLAIN or is_named


def _share_verb(deed: Deed, previous: Deed) -> None:
    """`…et un coup de poing à Roche`, `…, le second voyou à Marc`."""
    if deed.clause.continues:
        deed.kinds.discard("guessed")
    subject, tokens = deed.clause.subject.mention, deed.clause.tokens
    is_bare = all(token.names or token.has("determiner", "filler", "and", "aim", "to") for token in tokens)
    if is_bare and deed.target and any(token is subject for token in tokens):
        deed.kinds |= previous.kinds & HOSTILE


def _is_past(deed: Deed) -> bool:
    return bool(deed.verb and deed.verb.has("past") and not deed.verb.has("finite"))


def _can_declare(clause: Clause) -> bool:
    return clause.role in ("main", "relative") or bool(clause.opener and clause.opener.has("meanwhile"))


def _may_be_friendly(deed: Deed) -> bool:
    """`prend Éloïse dans ses bras`, `coupe les liens de Marc`, `passe son épée à Marc`."""
    if holds(deed.clause.tokens, "blow", "grip", "fist"):
        return False
    is_mild = bool(deed.verb and deed.verb.has("mild")) and not holds(deed.clause.tokens, "weapon")
    return (
        is_mild
        or "link:thing" in deed.kinds
        or (deed.kinds >= {"take", "link:body"} and not deed.tries)
        or deed.kinds >= {"guessed", "link:to"}
    )


def _is_suffered(deed: Deed, actors: tuple[str, ...]) -> bool:
    target = deed.target
    return bool(target and (target.has("me") or (target.names and set(target.names) <= set(actors))))


def _goals(deeds: list[Deed], place: int) -> list[Deed]:
    """The goal clauses that follow a clause, past any aside; or those that open its sentence."""
    goals: list[Deed] = []
    for deed in deeds[place + 1 :]:
        clause = deed.clause
        if clause.role == "goal":
            goals.append(deed)
        elif goals or deed.verb or deed.tries or clause.continues:
            break
    if not goals and place and all(deed.clause.role == "goal" for deed in deeds[:place]):
        return deeds[:place]
    return goals


def _is_followed_by_condition(deeds: list[Deed], place: int) -> bool:
    """`…, s'il approche, sinon Marc` hedges the target; `…, s'il y arrive` does not."""
    rest = [deed.clause for deed in deeds[place + 1 :]]
    is_hedged = any(clause.role == "condition" or holds(clause.tokens, "otherwise") for clause in rest)
    return is_hedged and any(holds(clause.tokens, "name", "otherwise") for clause in rest)


def _goal_text(goals: list[Deed], text: str) -> str:
    if not goals:
        return ""
    first, last = goals[0].clause, goals[-1].clause
    return " ".join(text[(first.opener or first.tokens[0]).start : last.tokens[-1].end].split())
