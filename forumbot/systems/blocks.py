"""Reads a file's blocks other than its actions: the sheet, the gauges, the weapons, the dice, effects and the end."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Literal

from forumbot.systems import keywords
from forumbot.systems.entries import Entry, is_set
from forumbot.systems.formulas import Formulas, is_lookup
from forumbot.systems.moves import PRICE, Keys, only_pool, read_price
from rules.custom.definition import UNBOUNDED, Effect, Ending, Field, Influence, Option, Track
from rules.custom.formula import DAMAGE, DEFENCE, HEALING, ROLL, Formula, Name, Operation, Throw, Word, nodes, number
from rules.custom.parsing import plain
from rules.dice import MAX_FACES
from rules.scene import HEALTH

_ASKED = "?"
_DICE = re.compile(r"(?<![^\W\d])d[0-9(%f](?![^\W\d]{2})")
_TRACK = ("maximum", "start", "each_round", "absorbs", "health")
_INFLUENCE = (ROLL, DEFENCE, "dealt", "taken")
_EFFECT = ("turns", DAMAGE, HEALING, "gains", "loses", "skips", "once", "maximum")


def kind_of(entry: Entry) -> Literal["number", "dice", "choice", "flag"]:
    if isinstance(entry.value, list):
        return "choice"
    if entry.as_flag() is not None:
        return "flag"
    return "dice" if _DICE.search(plain(str(entry.value))) else "number"


def choices_of(entry: Entry) -> tuple[str, ...]:
    if kind_of(entry) != "choice":
        return ()
    return tuple(item.name(item.text()) for item in entry.items()) or entry.fail("text_needed")


def read_field(entry: Entry, formulas: Formulas, own: Name) -> Field:
    kind, choices = kind_of(entry), choices_of(entry)
    if choices:
        return Field(kind, Word(plain(choices[0])), choices)
    if kind == "flag":
        return Field(kind, number(entry.flag()))
    if entry.value == _ASKED:
        return Field(kind, None)
    return Field(kind, formulas.figure(entry, "alone" if kind == "dice" else "sheet", own))


def read_armoury(entry: Entry, fields: Mapping[str, Field], formulas: Formulas) -> dict[str, Formula]:
    """One listed weapon."""
    names = {plain(name): name for name in fields}
    found: dict[str, Formula] = {}
    for child in entry.children():
        name = names.get(plain(child.key)) or child.unknown("unknown_property", child.key, fields)
        if fields[name].kind == "choice":
            if plain(child.text()) not in map(plain, fields[name].choices):
                child.unknown("unknown_value", child.text(), fields[name].choices)
            found[name] = Word(plain(child.text()))
        else:
            found[name] = read_field(child, formulas, Name("weapon", name)).default or child.fail("formula_needed")
    return found


def gauge_keys(entries: Sequence[Entry]) -> dict[str, str]:
    """Health is the gauge that says so, else the one named like it, else the first that starts full."""
    stated = {entry.name(): _track_keys(entry) for entry in entries}
    able = [name for name, keys in stated.items() if "health" not in keys and "start" not in keys]
    able = [name for name in able if not is_set(stated[name], "absorbs")]
    chosen = [name for name, keys in stated.items() if is_set(keys, "health")]
    named = [name for name in stated if keywords.role_of(name, "values", ("health",)) and "health" not in stated[name]]
    health = next(iter(chosen + named + able), None)
    return {name: HEALTH if name == health else name for name in sorted(stated, key=lambda name: name != health)}


def _track_keys(entry: Entry) -> Keys:
    return entry.keyed(*_TRACK) if entry.is_table and not is_lookup(entry) else {"maximum": entry}


def read_track(entry: Entry, formulas: Formulas) -> Track:
    keys = _track_keys(entry)
    if "maximum" not in keys and "start" not in keys:
        entry.fail("gauge_needs_size")
    maximum: Formula | None
    if "maximum" not in keys:
        maximum = number(UNBOUNDED)
    elif keys["maximum"].value == _ASKED and "start" not in keys:
        maximum = None
    else:
        maximum = formulas.figure(keys["maximum"], "sheet", Name("gauge", formulas.gauges[entry.name()]))
    return Track(
        entry.name(),
        maximum,
        formulas.figure(keys["start"], "sheet") if "start" in keys else None,
        formulas.figure(keys["each_round"], "alone") if "each_round" in keys else None,
        is_set(keys, "absorbs"),
    )


def read_die(entry: Entry) -> Throw:
    """A list of its faces, or each face with how many there are."""
    faces: list[str | int] = []
    if entry.is_table:
        for child in entry.children():
            faces += [_face(child, child.key)] * child.whole(0, MAX_FACES)
    else:
        faces = [_face(entry, text) for text in entry.texts()]
    names, values = (
        tuple(one for one in faces if isinstance(one, str)),
        tuple(one for one in faces if isinstance(one, int)),
    )
    if not 2 <= len(faces) <= MAX_FACES or (names and values):
        entry.fail("faces_needed", limit=MAX_FACES)
    return Throw(number(1), number(len(faces)), faces=names or values, name=entry.name())


def _face(entry: Entry, text: str) -> str | int:
    return int(text) if re.fullmatch("-?[0-9]{1,4}", text) else entry.shown(text)


def read_alterations(keys: Keys, formulas: Formulas) -> Influence:
    dealt, taken = (formulas.figure(keys[role], "exchange") if role in keys else None for role in ("dealt", "taken"))
    return Influence(dealt=dealt, taken=taken)


def _influence(entry: Entry, roles: Sequence[str], traits: Sequence[str], formulas: Formulas) -> tuple[Influence, Keys]:
    """A capital tells the trait `Défense` from the roll `défense`."""
    names = {plain(name): name for name in traits}
    changed = {
        child.key: child
        for child in entry.children()
        if plain(child.key) in names and (child.key[0].isupper() or not keywords.role_of(child.key, "keys", roles))
    }
    assert isinstance(entry.value, dict)
    rest = replace(entry, value={key: value for key, value in entry.value.items() if key not in changed})
    keys, others = rest.sorted_out(roles)
    for other in others:
        known = (keywords.spelled(entry.file.language, "keys", role) for role in roles)
        other.unknown("unknown_key", other.key, [*known, *traits])
    influence = replace(
        read_alterations(keys, formulas),
        rolls={role: formulas.figure(keys[role], "roll") for role in (ROLL, DEFENCE) if role in keys},
        traits={names[plain(key)]: formulas.figure(child, "pair") for key, child in changed.items()},
    )
    return influence, keys


def read_option(entry: Entry, traits: Sequence[str], formulas: Formulas) -> tuple[Option, Keys]:
    influence, keys = _influence(entry, (*PRICE, *_INFLUENCE, "maximum", "answer", "words"), traits, formulas)
    most = keys["maximum"].whole(1, 1000) if "maximum" in keys else 1
    influence = _stacked(influence, Name("option", entry.name())) if most > 1 else influence
    return Option(read_price(keys, formulas), influence, most, is_set(keys, "answer")), keys


def _stacked(influence: Influence, count: Name) -> Influence:
    return replace(influence, rolls=_times(influence.rolls, count), traits=_times(influence.traits, count))


def _times(added: dict[str, Formula], count: Name) -> dict[str, Formula]:
    """What is taken twice adds twice as much, unless its formula does its own counting."""
    return {key: one if count in nodes(one) else Operation("*", (one, count), count.key) for key, one in added.items()}


def read_effect(entry: Entry, traits: Sequence[str], formulas: Formulas) -> Effect:
    influence, keys = _influence(entry, (*_EFFECT, *_INFLUENCE), traits, formulas)
    each_round: dict[str, Formula] = {}
    for role in (DAMAGE, HEALING, "gains", "loses"):
        if role not in keys:
            continue
        if role in (DAMAGE, HEALING) and HEALTH not in formulas.gauges.values():
            keys[role].fail("no_health")
        usual = HEALTH if role in (DAMAGE, HEALING) else only_pool(formulas)
        for gauge, amount in formulas.amounts(keys[role], "alone", usual).items():
            signed = Operation("neg", (amount,)) if role in (DAMAGE, "loses") else amount
            each_round[gauge] = Operation("+", (each_round[gauge], signed)) if gauge in each_round else signed
    skips = is_set(keys, "skips")
    if skips and "turns" not in keys:
        entry.fail("skips_for_ever")
    turns = formulas.figure(keys["turns"], "exchange") if "turns" in keys else None
    if (most := keys["maximum"].whole(1, 1000) if "maximum" in keys else 1) > 1:
        count = Name("effect", entry.name())
        influence, each_round = _stacked(influence, count), _times(each_round, count)
    return Effect(influence, turns, each_round, skips, is_set(keys, "once"), most)


def read_ending(entry: Entry, formulas: Formulas) -> Ending:
    keys = entry.keyed("victory", "defeat", "rounds", "score")
    if "score" in keys and "rounds" not in keys:
        keys["score"].fail("score_needs_rounds")
    if "rounds" in keys and "score" not in keys and HEALTH not in formulas.gauges.values():
        keys["rounds"].fail("rounds_need_score")
    victory, defeat = (
        formulas.condition(keys[role], "pair") if role in keys else None for role in ("victory", "defeat")
    )
    rounds = keys["rounds"].whole(1, 1000) if "rounds" in keys else None
    return Ending(victory, defeat, rounds, formulas.figure(keys["score"], "sheet") if "score" in keys else None)
