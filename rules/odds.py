"""The exact odds of an exchange, found by playing it once for each way that its dice can fall."""

from collections import Counter
from collections.abc import Hashable, Sequence
from dataclasses import dataclass, replace
from fractions import Fraction
from typing import NamedTuple

from rules import play
from rules.dice import Roll, roll
from rules.dice.distribution import distribution
from rules.errors import RuleError
from rules.scene import HEALTH, PROTECT, Intention, Pairing, Scene
from rules.system import System
from rules.table import Check, Rolled, Table

MAX_PLAYS = 7_000  # about a second, for which a thread's `!chances` holds up every other fight
MAX_APPROACH = 20  # rounds that a fighter may take to get within reach
_FIGHTERS_PER_PLAY = 20  # copying this many costs about as much as the play itself


@dataclass(frozen=True, slots=True)
class Odds:
    """For one fighter. `tie` is any exchange with no winner, such as a missed shot. Damage is the mean over all.

    It counts on every gauge that wounds wear down, stun included.
    """

    win: Fraction
    tie: Fraction
    lose: Fraction
    dealt: Fraction
    taken: Fraction


def exchange_odds(system: System, scene: Scene, pairing: Pairing, fighter: str, max_plays: int = MAX_PLAYS) -> Odds:
    """Choices take their default. Raises `RuleError("odds_too_large")` past `max_plays`, or sooner in a crowd."""
    # Each play copies every fighter, and rolls for all who are in the exchange.
    cost = (1 + (len(scene.fighters) - 2) / _FIGHTERS_PER_PLAY) * max(len(pairing.fighters) / 2, 1)
    tally = _Explorer(system, scene, pairing, fighter, int(max_plays / cost)).explore(())
    chances = [(result, Fraction(ways, out_of)) for (result, out_of), ways in tally.items()]
    win = sum((chance for result, chance in chances if result.winner == fighter), Fraction())
    tie = sum((chance for result, chance in chances if result.winner is None), Fraction())
    dealt = sum((chance * result.dealt for result, chance in chances), Fraction())
    taken = sum((chance * result.taken for result, chance in chances), Fraction())
    return Odds(win, tie, 1 - win - tie, dealt, taken)


def preview(system: System, scene: Scene, fighter: str, intention: Intention) -> tuple[Scene, Pairing] | None:
    """The first exchange that this intention leads to: in a later round if the turn is past or goes on closing in."""
    for _ in range(MAX_APPROACH):
        scene = _declare(system, scene, fighter, intention)
        for pairing in _steps(system, scene, fighter, intention):
            after, outcome = play.play(system, scene, pairing, Table(_middling))
            if outcome:
                return scene, pairing
            scene = after  # a move that comes before the attack
        if not scene.played:
            break
        scene = play.end_round(system, scene, Table(_middling))
    return None


def _declare(system: System, scene: Scene, name: str, intention: Intention) -> Scene:
    """An opponent who has declared nothing fights back."""
    scene = scene.copy()
    scene.intentions[name] = intention
    scene.takes_turns &= not system.awaits_answers
    enemies = [enemy.name for enemy in scene.enemies(name)]
    usual = [enemy for enemy in enemies if len(enemies) == 1 or enemy == scene.fighters[name].opponent]
    for other in _foes(intention) or usual:
        if other != name and other not in scene.intentions and other in system.declarers(scene):
            scene.intentions[other] = system.carry_on(scene, scene.fighters[other], None, name)
    return play.begin_round(system, scene, Table(_middling))


def _steps(system: System, scene: Scene, name: str, intention: Intention) -> list[Pairing]:
    """Being attacked counts only if the intention has no target, or if the fighter gets no step of their own."""
    steps = [step for step in play.plan(system, scene) if name in step.fighters]
    if not _foes(intention):
        return sorted(steps, key=lambda step: step.fighters[0] != name)
    steps = [step for step in steps if set(intention.targets) & set(step.fighters)]
    return [step for step in steps if step.fighters[0] == name] or steps


def _foes(intention: Intention) -> tuple[str, ...]:
    return () if intention.action == PROTECT else intention.targets


def _middling(checks: Sequence[Check]) -> list[Rolled]:
    return [Rolled(check, roll(check.formula, lambda sides: sides // 2)) for check in checks]


class _Result(NamedTuple):
    winner: str | None
    dealt: int
    taken: int


_Script = tuple[int, ...]  # what the dice come to, for each decisive check in turn
_Tally = Counter[tuple[_Result, int]]  # so many ways, out of so many: whole numbers add far faster than fractions


class _Explorer:
    def __init__(self, system: System, scene: Scene, pairing: Pairing, fighter: str, plays: int) -> None:
        self._system, self._scene, self._pairing, self._fighter = system, scene, pairing, fighter
        self._plays_left = plays
        self._damage_rolls: dict[tuple[Check, _Result], _Tally] = {}

    def explore(self, script: _Script) -> _Tally:
        """All that can follow these first dice."""
        result, forks = self._play(script)
        tally: _Tally = Counter({(result, 1): 1})
        for depth in reversed(range(len(forks))):
            check, highest = forks[depth]
            before = script + tuple(natural for _, natural in forks[:depth])
            # A last roll whose total is the damage holds in its terms all that led to it, so it is worked out once.
            if depth == len(forks) - 1 and highest + check.formula.modifier == result.dealt + result.taken > 0:
                if (check, result) not in self._damage_rolls:
                    self._damage_rolls[check, result] = self._branch(before, check, tally)
                tally = self._damage_rolls[check, result]
            else:
                tally = self._branch(before, check, tally)
        return tally

    def _branch(self, script: _Script, check: Check, after_highest: _Tally) -> _Tally:
        alike: dict[Hashable, int] = {}
        totals: Counter[int] = Counter()
        for natural, ways in distribution(check.dice):
            totals[alike.setdefault(self._system.gist(check, natural), natural)] += ways
        all_ways = totals.total()
        tally: _Tally = Counter()
        for at, (natural, ways) in enumerate(totals.items()):
            for (result, out_of), count in (self.explore((*script, natural)) if at else after_highest).items():
                tally[result, out_of * all_ways] += ways * count
        return tally

    def _play(self, script: _Script) -> tuple[_Result, list[tuple[Check, int]]]:
        """Past the script's end the dice fall their highest; those checks are given back, to branch on."""
        self._plays_left -= 1
        if self._plays_left < 0:
            raise RuleError("odds_too_large")
        scripted = iter(script)
        forks: list[tuple[Check, int]] = []

        def fall(check: Check) -> Rolled:
            if not check.decisive:
                return _middling([check])[0]
            natural = next(scripted, None)
            if natural is None:
                natural = distribution(check.dice)[0][0]
                forks.append((check, natural))
            formula = check.formula
            return Rolled(check, Roll(formula, (), natural + formula.modifier))

        def supply(checks: Sequence[Check]) -> list[Rolled]:
            if not (self._system.margin_decides and len(checks) == 2):
                return [fall(check) for check in checks]
            # Two d20 fall in 400 ways but with only 39 margins, so one side rolls for both.
            one, other = checks
            margin = fall(replace(one, dice=one.dice.joined("-", other.dice)))
            return [margin, Rolled(other, Roll(other.formula, (), other.formula.modifier))]

        after, outcome = play.play(self._system, self._scene, self._pairing, Table(supply))
        if outcome is None:
            return _Result(None, 0, 0), forks
        damage = Counter(outcome.damage)
        for gauge in set(self._system.wound_gauges) - {HEALTH}:
            for name in self._pairing.fighters:
                damage[name] += self._scene.fighters[name].left(gauge) - after.fighters[name].left(gauge)
        taken = damage[self._fighter]
        return _Result(outcome.winner, damage.total() - taken, taken), forks
