"""The exact odds of an exchange, found by playing it once for each way that its dice can fall."""

from collections import Counter
from collections.abc import Hashable, Sequence
from dataclasses import dataclass
from fractions import Fraction
from typing import NamedTuple

from rules import play
from rules.dice import Roll, roll
from rules.dice.distribution import distribution
from rules.errors import RuleError
from rules.scene import Intention, Pairing, Scene
from rules.system import System
from rules.table import Check, Rolled, Table

MAX_PLAYS = 30_000  # in a duel; fewer in a crowd, since each play copies every fighter
_FIGHTERS_PER_PLAY = 20  # copying this many costs about as much as the play itself


@dataclass(frozen=True, slots=True)
class Odds:
    """For one fighter. `tie` is any exchange with no winner, such as a missed shot. Damage is the mean over all."""

    win: Fraction
    tie: Fraction
    lose: Fraction
    dealt: Fraction
    taken: Fraction


def exchange_odds(system: System, scene: Scene, pairing: Pairing, fighter: str) -> Odds:
    """Choices take their default. Raises `RuleError("odds_too_large")` past `MAX_PLAYS`."""
    tally = _Explorer(system, scene, pairing, fighter).explore(())
    chances = [(result, Fraction(ways, out_of)) for (result, out_of), ways in tally.items()]
    win = sum((chance for result, chance in chances if result.winner == fighter), Fraction())
    tie = sum((chance for result, chance in chances if result.winner is None), Fraction())
    dealt = sum((chance * result.dealt for result, chance in chances), Fraction())
    taken = sum((chance * result.taken for result, chance in chances), Fraction())
    return Odds(win, tie, 1 - win - tie, dealt, taken)


def preview(system: System, scene: Scene, fighter: str, intention: Intention) -> tuple[Scene, Pairing] | None:
    """The exchange that this intention would make: in this round, or in the next if the fighter's turn is past."""
    if found := _set_up(system, scene, fighter, intention):
        return found
    if not scene.played:
        return None
    return _set_up(system, play.end_round(system, scene, Table(_middling)), fighter, intention)


def _set_up(system: System, scene: Scene, name: str, intention: Intention) -> tuple[Scene, Pairing] | None:
    scene = scene.copy()
    scene.intentions[name] = intention
    enemies = [enemy.name for enemy in scene.enemies(name)]
    usual = [enemy for enemy in enemies if len(enemies) == 1 or enemy == scene.fighters[name].opponent]
    for other in intention.targets or usual:
        if other != name and other not in scene.intentions and other in system.declarers(scene):
            scene.intentions[other] = system.carry_on(scene, scene.fighters[other], None, name)
    scene = play.begin_round(system, scene, Table(_middling))
    involved = [pairing for pairing in system.plan(scene) if name in pairing.fighters]
    if intention.targets:
        involved = [pairing for pairing in involved if set(intention.targets) & set(pairing.fighters)]
    for pairing in sorted(involved, key=lambda pairing: pairing.fighters[0] != name):
        after, outcome = play.play(system, scene, pairing, Table(_middling))
        if outcome:
            return scene, pairing
        scene = after  # a move that comes before the attack
    return None


def _middling(checks: Sequence[Check]) -> list[Rolled]:
    return [Rolled(check, roll(check.formula, lambda sides: sides // 2)) for check in checks]


class _Result(NamedTuple):
    winner: str | None
    dealt: int
    taken: int


_Script = tuple[int, ...]  # what the dice come to, for each decisive check in turn
_Tally = Counter[tuple[_Result, int]]  # so many ways, out of so many: whole numbers add far faster than fractions


class _Explorer:
    def __init__(self, system: System, scene: Scene, pairing: Pairing, fighter: str) -> None:
        self._system, self._scene, self._pairing, self._fighter = system, scene, pairing, fighter
        self._plays_left = MAX_PLAYS * _FIGHTERS_PER_PLAY // (_FIGHTERS_PER_PLAY + len(scene.fighters) - 2)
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

        table = Table(lambda checks: [fall(check) for check in checks])
        _, outcome = play.play(self._system, self._scene, self._pairing, table)
        if outcome is None:
            return _Result(None, 0, 0), forks
        taken = outcome.damage.get(self._fighter, 0)
        return _Result(outcome.winner, sum(outcome.damage.values()) - taken, taken), forks
