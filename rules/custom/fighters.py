"""What a formula reads on a fighter: the sheet, the weapon in hand, the options taken and the effects borne."""

from functools import lru_cache

from rules.custom.definition import Definition, Field
from rules.custom.formula import Formula, Word, number
from rules.custom.parsing import Vocabulary, parse, plain
from rules.errors import MissingTrait, RuleError
from rules.scene import HEALTH, Fighter, Value, as_number, as_texts

TECHNIQUES = "techniques"  # the sheet's list of the actions learnt

# In a fighter's memory. Those that end in a colon are followed by a name.
LAST_ACTION, OPTION, EFFECT_FROM, CHARGES, SITS_OUT = "action", "option:", "effect_from:", "charges:", "sits_out"


def trait(definition: Definition, fighter: Fighter, name: str) -> Formula:
    field = definition.traits[name]
    given = fighter.traits.get(name) if field.kind == "number" else fighter.features.get(name)
    stated = field.default if given is None else typed(definition, field, given)
    if stated is None:
        raise MissingTrait(fighter.name, name)
    return stated


def maximum(definition: Definition, fighter: Fighter, gauge: str) -> Formula:
    """A sheet's figure for a gauge that has a starting level is what is left of it, not its size."""
    track = definition.gauges[gauge]
    if track.name in fighter.traits and track.start is None:
        return number(fighter.traits[track.name])
    if track.maximum is None:
        raise MissingTrait(fighter.name, track.name)
    return track.maximum


def weapon_property(definition: Definition, fighter: Fighter, name: str) -> Formula:
    field = definition.weapon[name]
    if fighter.weapons and name in fighter.weapons[0].properties:
        return typed(definition, field, fighter.weapons[0].properties[name])
    return definition.armoury.get(weapon_word(definition, fighter), {}).get(name) or field.default or number(0)


def weapon_word(definition: Definition, fighter: Fighter) -> str:
    """The file's longest word in the name of the weapon in hand: `épée longue` for `vieille épée longue`."""
    name = plain(fighter.weapons[0].name).replace("'", "' ") if fighter.weapons else ""
    found = [word for word in definition.words if f" {word} ".replace("'", "' ") in f" {name} "]
    return max(found, key=lambda word: (word in definition.armoury, len(word), word), default="")


def typed(definition: Definition, field: Field, given: Value) -> Formula:
    """Raises `RuleError` for a formula that makes no sense."""
    if not isinstance(given, str):
        return number(as_number(given))
    return Word(plain(given)) if field.kind == "choice" else _formula(given, definition.typed)


@lru_cache(maxsize=512)
def _formula(text: str, vocabulary: Vocabulary) -> Formula:
    try:
        return parse(text, vocabulary)
    except RuleError as error:
        raise RuleError("not_a_formula", text=text) from error


def last_action(fighter: Fighter) -> str:
    return str(fighter.memory.get(LAST_ACTION, ""))


def option(fighter: Fighter, name: str) -> int:
    return as_number(fighter.memory.get(OPTION + name))


def charges(fighter: Fighter, effect: str) -> int:
    """How many times over an effect is borne. One that the GM gave has no count of its own."""
    return max(as_number(fighter.memory.get(CHARGES + effect)), 1) if effect in fighter.effects else 0


def has_learnt(fighter: Fighter, name: str) -> bool:
    return plain(name) in map(plain, as_texts(fighter.features.get(TECHNIQUES)))


def is_down(fighter: Fighter) -> bool:
    return HEALTH in fighter.gauges and fighter.left() == 0


def borne(definition: Definition, fighter: Fighter, round_: int, has_acted: bool) -> list[str]:
    """Options, then effects. One ends with its bearer's last turn, to be worth the same at any place in the order."""
    effects = (name for name in definition.effects if name in fighter.effects)
    lasting = [name for name in effects if not (has_acted and fighter.effects[name] == round_)]
    return [name for name in definition.options if option(fighter, name)] + lasting


def running_effects(definition: Definition, fighter: Fighter, round_: int) -> list[str]:
    """Those whose count of turns includes this round."""
    return [
        name
        for name in definition.effects
        if name in fighter.effects
        and as_number(fighter.memory.get(EFFECT_FROM + name)) <= round_ <= (fighter.effects[name] or round_)
    ]


def sits_out(definition: Definition, fighter: Fighter, round_: int) -> bool:
    is_held = any(definition.effects[name].skips for name in running_effects(definition, fighter, round_))
    return is_held or fighter.memory.get(SITS_OUT) == round_
