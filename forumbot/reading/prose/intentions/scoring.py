"""Weighs candidates. Who acts, what they attempt and on whom are three choices, each made by adding up its cues."""

import json
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import cache
from heapq import nlargest
from importlib.resources import files
from math import exp
from typing import TypeVar

from forumbot.reading.prose.intentions.candidates import Candidate, Candidates
from forumbot.reading.prose.intentions.clauses import Clause
from forumbot.reading.prose.intentions.cues import Cues
from forumbot.reading.prose.intentions.patterns import CARING, HOSTILE
from forumbot.reading.prose.intentions.story import Sentence
from forumbot.reading.prose.words.tags import Tag
from rules.scene import ATTACK, DEFEND, FLEE, HEAL, OTHER, PASS, YIELD

AIMED = (*HOSTILE, *CARING)
ACTIONS = (*AIMED, DEFEND, FLEE, YIELD, PASS, OTHER)
GROUPS = {"any": ACTIONS, "blow": HOSTILE, "care": CARING, **{action: (action,) for action in ACTIONS}}
OWNERSHIP = 2  # the power of a subject's chance: a plain blow must not make up for being somebody else's
NEGLIGIBLE = 0.02
MAX_PARTS, MAX_SHOWN, MAX_SCORE = 8, 5, 50

_NOTHING = (0.0,) * len(ACTIONS)
_ANYONES = (Tag.FOE, Tag.ANYBODY, Tag.BODY, Tag.OTHER, Tag.MATE)

Option = TypeVar("Option")
Odds = dict[str | None, float]


@dataclass(frozen=True, slots=True)
class Attempt:
    """A candidate taken as one action, with the chance that it is what this fighter means."""

    actor: str
    sentence: Sentence
    clause: Clause
    action: str
    pattern: str  # empty if only its words and its surroundings suggest that action
    chance: float
    subjects: Odds
    targets: Odds
    cues: list[str]

    @property
    def stranger(self) -> str:
        """The words for its target, if they describe somebody that the thread does not know."""
        noun = self.clause.noun
        is_place = not noun.has(Tag.SOMEONE) and self.clause.has(Tag.OBJECT, Tag.INDIRECT)  # `le jette à la baille`
        is_unknown = noun.has(Tag.NOUN) and not (noun.names or noun.has(*_ANYONES) or is_place)
        return self.sentence.excerpt(noun.start, noun.end) if is_unknown else ""


@dataclass(frozen=True, slots=True)
class Reading:
    action: str
    target: str | None
    chance: float
    best: Attempt

    @property
    def kind(self) -> str:
        return ATTACK if self.action in HOSTILE else self.action

    @property
    def is_aimed(self) -> bool:
        return self.action in AIMED

    @property
    def is_whole(self) -> bool:
        return self.target is not None or not self.is_aimed


@cache
def weights(choice: str) -> dict[str, tuple[float, ...]]:
    """What each cue weighs for each of `ACTIONS`. `make weights` writes the file."""
    table = json.loads(files(__package__).joinpath(f"weights/{choice}.json").read_text("utf-8"))
    return {
        cue: tuple(sum(weight for group, weight in row.items() if action in GROUPS[group]) for action in ACTIONS)
        for cue, row in table.items()
    }


def total(choice: str, cues: Iterable[str]) -> list[float]:
    return [*map(sum, zip(_NOTHING, *filter(None, map(weights(choice).get, cues)), strict=True))]


def chances(scores: Mapping[Option, float]) -> dict[Option, float]:
    best = max(scores.values())
    shares = {option: exp(score - best) for option, score in scores.items()}
    whole = sum(shares.values())
    return {option: share / whole for option, share in shares.items()}


def who_acts(one: Candidate) -> Odds:
    if isinstance(one.subjects, tuple):
        return dict.fromkeys(one.subjects, 1.0)
    return chances({name: total("subject", cues)[0] for name, cues in one.subjects.items()})


def attempts(found: Candidates) -> dict[str, list[Attempt]]:
    """By fighter, the likeliest first. What their chances lack of 1 is the chance that nothing is attempted."""
    subjects = {one: who_acts(one) for one in found.all}
    context, signs = found.story.post.context, Cues(found)
    actors = [name for name in context.own if name in context.scene.fighters and not context.scene.fighters[name].out]
    return {
        actor: ranked
        for actor in actors
        if (ranked := _attempts(found, signs, actor, {one: subjects[one] for one in found.of(actor)}))
    }


def each_alone(found: Candidates, actor: str) -> list[Reading]:
    """What each of a fighter's clauses would mean, if it were the only one."""
    own = [one for one in found.of(actor) if one.patterns and who_acts(one)[actor] > 1 / 2][-MAX_PARTS:]
    signs = Cues(found)
    return [readings(ranked)[0] for one in own if (ranked := _attempts(found, signs, actor, {one: {actor: 1}}))]


def _attempts(found: Candidates, signs: Cues, actor: str, subjects: Mapping[Candidate, Odds]) -> list[Attempt]:
    own = {one: odds[actor] ** OWNERSHIP for one, odds in subjects.items()}
    cues = {one: signs.of(one, actor) for one, chance in own.items() if chance > NEGLIGIBLE**OWNERSHIP}
    setting = total("action", signs.setting(actor) if cues else ())
    shares = {
        (one, action): own[one] * exp(min(score + common, MAX_SCORE))
        for one in cues
        for action, score, common in zip(ACTIONS, total("action", cues[one]), setting, strict=True)
    }
    whole = 1 + sum(shares.values())
    kept = sorted((key for key in shares if shares[key] > whole * NEGLIGIBLE), key=lambda key: -shares[key])
    aimed = {one.aiming: one.sentence for one, action in kept if action in AIMED}
    choices = {clause: found.mentions.targets(sentence, clause, actor) for clause, sentence in aimed.items()}
    scores = {one: {name: total("target", its) for name, its in choice.items()} for one, choice in choices.items()}
    return [
        Attempt(
            actor, one.sentence, one.clause, action, _pattern(one, action), shares[one, action] / whole,
            subjects[one], _targets(scores.get(one.aiming, {}), action, actor), cues[one],
        )
        for one, action in kept
    ]  # fmt: skip


def readings(ranked: Sequence[Attempt]) -> list[Reading]:
    """Attempts at the same action and target add up. The likeliest first."""
    backing: dict[tuple[str, str | None], list[tuple[float, Attempt]]] = defaultdict(list)
    for one in ranked:
        for target, chance in one.targets.items():
            backing[one.action, target].append((one.chance * chance, one))
    found = [
        Reading(action, target, sum(chance for chance, _ in parts), max(parts, key=lambda part: part[0])[1])
        for (action, target), parts in backing.items()
    ]
    return sorted(found, key=lambda reading: -reading.chance)


def weightiest(one: Attempt) -> dict[str, float]:
    table, column = weights("action"), ACTIONS.index(one.action)
    found = {cue: round(table[cue][column], 2) for cue in sorted(one.cues) if cue in table}
    return {cue: found[cue] for cue in nlargest(MAX_SHOWN, found, lambda cue: abs(found[cue]))}


def _pattern(one: Candidate, action: str) -> str:
    """Any kind of blow proposes the others: `il attaque` may be a shot."""
    kin = [its for its in one.patterns if its.action == action or {its.action, action} <= {*HOSTILE}]
    return max(kin, key=lambda its: its.action == action).name if kin else ""


def may_bear_on(action: str, actor: str, target: str | None) -> bool:
    return target != actor or action == HEAL


def _targets(scores: Mapping[str | None, Sequence[float]], action: str, actor: str) -> Odds:
    if action not in AIMED:
        return {None: 1}
    column = ACTIONS.index(action)
    return chances({name: row[column] for name, row in scores.items() if may_bear_on(action, actor, name)})
