"""What actions and options cost, and who may use them."""

from rules.custom import fighters
from rules.custom.definition import Definition, Price
from rules.custom.evaluation import Evaluator, View
from rules.errors import RuleError
from rules.scene import Fighter, Intention, as_number
from rules.table import Table

_USED, _READY_IN, _OPTIONS_ROUND = "used:", "ready_in:", "options_round"


def pay(evaluator: Evaluator, name: str, price: Price, times: int = 1) -> None:
    """Raises `RuleError`, and takes nothing, if the evaluator's actor cannot."""
    fighter, view = evaluator.actor, View(evaluator.actor)
    if price.is_learnt and not fighters.has_learnt(fighter, name):
        raise RuleError("not_learnt", fighter=fighter.name, name=name)
    if price.requires and not evaluator.holds(price.requires, view):
        raise RuleError("not_allowed", fighter=fighter.name, name=name)
    used = as_number(fighter.memory.get(_USED + name)) + times
    if price.uses and used > evaluator.whole(price.uses, view):
        raise RuleError("used_up", fighter=fighter.name, name=name)
    if (ready := as_number(fighter.memory.get(_READY_IN + name))) > evaluator.round:
        raise RuleError("not_ready", name=name, round=ready)
    costs = {gauge: max(evaluator.whole(cost, view), 0) * times for gauge, cost in price.cost.items()}
    for gauge, cost in costs.items():
        if cost > fighter.left(gauge):
            raise RuleError(
                "too_dear", fighter=fighter.name, name=name, cost=cost, gauge=gauge, left=fighter.left(gauge)
            )
    for gauge, cost in costs.items():
        fighter.adjust(gauge, -cost)
    if price.uses:
        fighter.memory[_USED + name] = used
    if price.cooldown:
        fighter.memory[_READY_IN + name] = evaluator.round + price.cooldown + 1


def take_options(
    definition: Definition, fighter: Fighter, intention: Intention, round_: int, table: Table | None = None
) -> None:
    """Pays once a round, however many exchanges the fighter is in. With no table, a refusal is raised."""
    is_new_round = fighter.memory.get(_OPTIONS_ROUND) != round_
    for name, option in definition.options.items():
        fighter.memory[_OPTIONS_ROUND] = round_
        paid = 0 if is_new_round else fighters.option(fighter, name)
        wanted = max(one.number(name) for one in (intention, *intention.then))
        fighter.memory[fighters.OPTION + name] = paid
        if wanted <= paid:
            continue
        try:
            pay(Evaluator(definition, fighter, round_=round_), name, option.price, wanted - paid)
        except RuleError:
            if table is None:
                raise
            table.note("cannot_pay", fighter.name, band=name)
        else:
            fighter.memory[fighters.OPTION + name] = int(wanted)
