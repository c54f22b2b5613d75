"""What can be told of a definition's formulas without playing them."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import replace

from rules.custom import formula as f
from rules.custom.definition import Definition, Move, Threshold
from rules.custom.formula import DEFENCE, ROLL, Formula, Name, nodes

_MIRRORED = {"<": ">", "<=": ">=", ">": "<", ">=": "<="}
_OPPOSITE = {"<": ">=", "<=": ">", ">": "<=", ">=": "<"}
_OF_THE_DICE = {f.DIE: (ROLL,), f.DEFENCE_DIE: (DEFENCE,), f.MARGIN: (ROLL, DEFENCE), f.GAP: (ROLL, DEFENCE)}
_MARGINS = (Name("fact", f.MARGIN), Name("fact", f.GAP))


def behind(definition: Definition, name: Name, values: Mapping[str, Formula]) -> list[Formula]:
    """The formulas that a name may stand for."""
    found: list[Formula | None] = []
    match name.kind:
        case "shared":
            found = [definition.shared[name.key]]
        case "local":
            found = [values.get(name.key)]
        case "fact":
            found = [Name("local", key) for key in _OF_THE_DICE.get(name.key, ()) if key in values]
        case "trait":
            found = [definition.traits[name.key].default]
        case "weapon":
            found = [definition.weapon[name.key].default, *(one.get(name.key) for one in definition.armoury.values())]
        case "gauge" | "maximum":
            found = [definition.gauges[name.key].maximum]
    return list(filter(None, found))


def reached(
    definition: Definition, formulas: Iterable[Formula | None], values: Mapping[str, Formula] | None = None
) -> Iterator[Formula]:
    """Every part of these formulas, and of those that they name."""
    left, seen = list(filter(None, formulas))[::-1], set()
    while left:
        for node in nodes(left.pop()):
            yield node
            if isinstance(node, Name) and (node.kind, node.key) not in seen:
                seen.add((node.kind, node.key))
                left += behind(definition, node, values or {})


def has_dice(definition: Definition, formula: Formula, values: Mapping[str, Formula] | None = None) -> bool:
    return any(is_dice(definition, node) for node in reached(definition, [formula], values))


def is_dice(definition: Definition, node: Formula) -> bool:
    if isinstance(node, Name) and node.kind in ("trait", "weapon"):
        return (definition.traits if node.kind == "trait" else definition.weapon)[node.key].kind == "dice"
    return isinstance(node, f.Throw)


def with_thresholds(definition: Definition, move: Move) -> Move:
    """A roll has one if `success` compares it with one figure, or else if the results do."""
    thresholds = {}
    for key in () if move.is_opposed else (ROLL, DEFENCE):
        found = list(_thresholds(definition, move, key, move.success, succeeds=True))
        if not found:
            rows = [(result.condition, result.succeeds) for result in move.results if result.condition]
            found = [one for row, succeeds in rows for one in _thresholds(definition, move, key, row, succeeds)]
        if len(found) > 1:  # fixed figures next to a trait are its criticals
            found = [one for one in found if not isinstance(one.against, f.Number)]
        if len(found) == 1:
            thresholds[key] = found[0]
    read = reached(definition, [*move.formulas(), *altering(definition)], move.values)
    return replace(
        move, thresholds=thresholds, rolls_to_hit=ROLL in move.values and any(_is_roll(one, ROLL) for one in read)
    )


def _thresholds(
    definition: Definition, move: Move, key: str, condition: Formula, succeeds: bool
) -> Iterator[Threshold]:
    if not isinstance(condition, f.Operation):
        return
    if condition.sign in ("and", "or"):
        for part in condition.operands:
            yield from _thresholds(definition, move, key, part, succeeds)
    elif condition.sign in _MIRRORED:
        left, right = condition.operands
        sign, against = (condition.sign, right) if left == Name("local", key) else (_MIRRORED[condition.sign], left)
        if Name("local", key) in (left, right) and _is_known_ahead(definition, move, against):
            is_good = succeeds == (key == ROLL)  # for whoever rolls
            sign = sign if is_good else _OPPOSITE[sign]
            yield Threshold(condition, against, sign[0] == "<", {">": 1, "<": -1}.get(sign, 0), is_good)


def _is_known_ahead(definition: Definition, move: Move, formula: Formula) -> bool:
    return not any(
        is_dice(definition, node) or (isinstance(node, Name) and node.kind == "local" and node.key in (ROLL, DEFENCE))
        for node in reached(definition, [formula], move.values)
    )


def cuts(definition: Definition, key: str) -> tuple[float, ...] | None:
    """The only figures, its threshold aside, that a roll is ever compared with; None if it counts in other ways."""
    found: set[float] = set()
    for move in definition.moves.values():
        written = _written(definition, move)
        uses = sum(_is_roll(node, key) or node in _MARGINS for node in written)
        for node in written:
            if isinstance(node, f.Operation) and node.sign in f.COMPARISONS and _is_roll(node.operands[0], key):
                is_threshold = key in move.thresholds and move.thresholds[key].comparison is node
                uses -= is_threshold or isinstance(node.operands[1], f.Number)
                found |= {float(one.value) for one in node.operands if isinstance(one, f.Number)}
        for result in move.results:
            if result.cases and _is_roll(move.read, key) and not result.cases.words:
                uses -= 1
                found |= {end for span in result.cases.ranges for end in span}
        if uses or move.is_opposed or not _is_one_throw(definition, move, key):
            return None
    return tuple(sorted(found))


def margin_decides(definition: Definition) -> bool:
    """Whether opposed rolls count only by their difference."""
    opposed = [move for move in definition.moves.values() if move.is_opposed]
    return bool(opposed) and not any(_is_roll(node, ROLL) for move in opposed for node in _written(definition, move))


def reads_action(definition: Definition, move: Move) -> bool:
    """Whether what a move does hangs on the action that its target chose."""
    names = (node for node in reached(definition, move.formulas(), move.values) if isinstance(node, Name))
    return any((name.kind, name.key) == ("fact", f.ACTION) and name.whose in ("target", "other") for name in names)


def altering(definition: Definition) -> list[Formula]:
    """The formulas that may change the damage of any blow."""
    influences = [definition.always, *(one.influence for one in definition.options.values())]
    influences += [one.influence for one in definition.effects.values()]
    return [formula for one in influences for formula in (one.dealt, one.taken) if formula]


def _written(definition: Definition, move: Move) -> list[Formula]:
    formulas = [*move.formulas(), *move.values.values(), *definition.shared.values(), *altering(definition)]
    return [node for formula in formulas for node in nodes(formula)]


def _is_roll(node: Formula, key: str) -> bool:
    if not isinstance(node, Name):
        return False
    return (node.kind, node.key) == ("local", key) or (node.kind == "fact" and _OF_THE_DICE.get(node.key) == (key,))


def _is_one_throw(definition: Definition, move: Move, key: str) -> bool:
    """Whether the roll's dice are only added to, so that the total of its check is its value."""
    return not any(
        has_dice(definition, node, move.values)
        for node in reached(definition, [move.values.get(key)], move.values)
        if isinstance(node, f.Lookup) or (isinstance(node, f.Operation) and node.sign not in ("+", "neg"))
    )
