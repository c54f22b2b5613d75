"""Reads a file's actions: the attack, the techniques, their results and what these do."""

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from typing import cast, get_args

from forumbot.languages import LANGUAGES
from forumbot.systems import keywords
from forumbot.systems.entries import Entry, is_set
from forumbot.systems.formulas import Formulas, read_cases
from rules.custom.definition import Aim, Change, Consequences, Giving, Move, Price, Result
from rules.custom.formula import DAMAGE, DEFENCE, HEALING, OWN_VALUE, ROLL, Cases, Formula, Name, Operation, number
from rules.custom.parsing import Meaning, plain
from rules.scene import ATTACK, DEFEND, FLEE, HEAL, HEALTH, MANOEUVRE, SHOOT
from rules.system import COMMON_ACTIONS

PRICE = ("cost", "uses", "cooldown", "requires", "learnt")
_FLAGS = ("again", "riposte", "victory", "defeat")
_CHANGES = {
    "gains": (True, True),
    "loses": (False, True),
    "target_gains": (True, False),
    "target_loses": (False, False),
}
_CONSEQUENCES = (DAMAGE, "suffers", HEALING, *_CHANGES, "effect", "own_effect", "lifts", *_FLAGS, "text")
_ON_TARGET = (DAMAGE, "target_loses", "effect", "victory")
ROLES = (
    ROLL,
    DEFENCE,
    "opposed",
    "success",
    "results",
    *_CONSEQUENCES,
    *PRICE,
    "aim",
    "answer",
    "weight",
    "like",
    "words",
)
_RESULT = ("on", "if", "success", *_CONSEQUENCES, "name")

Keys = dict[str, Entry]  # by role; an action's own values by `OWN_VALUE` and their name


class Drafts:
    """Each action's keys, with those that it takes from another. They are read only once all names are known."""

    def __init__(self, attack: Entry, others: Sequence[Entry]) -> None:
        self.entries = {ATTACK: attack}
        self.spellings: dict[str, str] = {}  # of the actions' own values
        self.own: dict[str, Keys] = {}
        for entry in others:
            with entry.file.noting():
                name = entry.shown(entry.key)
                key = keywords.role_of(name, "common") or name
                if key in self.entries or any(plain(name) == plain(other.key) for other in self.entries.values()):
                    entry.fail("same_name", name=name)
                if any(name == action.key for action in COMMON_ACTIONS) and not keywords.role_of(name, "common"):
                    entry.fail("reserved", name=name)
                self.entries[key] = entry
        for key, entry in self.entries.items():
            with entry.file.noting():
                known, others = entry.sorted_out(ROLES)
                self.own[key] = known | {self._value_key(other): other for other in others}

    def _value_key(self, entry: Entry) -> str:
        name = entry.name()
        return OWN_VALUE + self.spellings.setdefault(plain(name), name)

    def keys(self, key: str, heirs: tuple[str, ...] = ()) -> tuple[Aim, Keys]:
        own = self.own[key]
        stated = cast(Aim, own["aim"].choice(*get_args(Aim))) if "aim" in own else None
        if "like" in own:
            parent = self._parent(own["like"], (*heirs, key))
        else:
            is_hostile = (stated or _usual_aim(key, own)) in ("enemy", "enemies")
            parent = ATTACK if is_hostile and key != ATTACK else None
        if parent is None:
            return stated or _usual_aim(key, own), own
        aim, inherited = self.keys(parent, (*heirs, key))
        return stated or aim, {role: entry for role, entry in inherited.items() if role != "words"} | own

    def _parent(self, entry: Entry, heirs: tuple[str, ...]) -> str | None:
        if entry.as_flag() is False or keywords.role_of(entry.text(), "values", ("nothing",)):
            return None
        names = {plain(other.key): key for key, other in self.entries.items()}
        known = (other.key for other in self.entries.values())
        parent = names.get(plain(entry.text())) or entry.unknown("unknown_action", entry.text(), known)
        if parent in heirs or ATTACK in heirs[-1:] or len(heirs) > 10:
            entry.fail("like_itself")
        return parent

    def meanings(self, keys: Keys | None = None) -> list[Meaning]:
        """The names that one action's formulas may use; by default, those of any action."""
        roles = dict.fromkeys(keys if keys is not None else (role for own in self.own.values() for role in own))
        rolls = [role for role in (ROLL, DEFENCE) if role in roles]
        return [
            *(
                Meaning(role.removeprefix(OWN_VALUE), Name("local", role))
                for role in roles
                if role.startswith(OWN_VALUE)
            ),
            *(Meaning(form, Name("local", role)) for role in (*rolls, DAMAGE, HEALING) for form in _forms(role)),
        ]


def _forms(role: str) -> Iterator[str]:
    return (form for language in LANGUAGES for form in keywords.catalogue(language)["keys"][role])


def _usual_aim(key: str, own: Keys) -> Aim:
    rows = [row for row in _rows(own["results"]) if row.is_table] if "results" in own else []
    roles = {*own, *(role for row in rows for role in row.sorted_out(_RESULT)[0])}
    if key in (DEFEND, FLEE) or is_set(own, "answer"):
        return "self"
    if key in (ATTACK, SHOOT, MANOEUVRE) or (DAMAGE in roles and key != HEAL):
        return "enemy"
    if key == HEAL or roles & {HEALING, "lifts"}:
        return "ally"
    is_aimed = roles & set(_ON_TARGET) or any(role.startswith(OWN_VALUE) for role in roles)
    gained = re.findall(r"\w+", plain(str(own["gains"].value))) if "gains" in own else []
    if set(gained) & set(keywords.spellings("keys")[DAMAGE]):  # it drains what it deals
        return "enemy"
    if not is_aimed and "target_gains" in roles:
        return "ally"
    return "self" if not is_aimed and roles & {"gains", "own_effect"} else "enemy"


def _rows(results: Entry) -> list[Entry]:
    return results.items() if isinstance(results.value, list) else results.sorted_out(("by",))[1]


def _succeeds(row: Entry, name: str, keys: Keys, usual: Consequences) -> bool:
    """Where the action's own consequences hang on it, it is asked for rather than guessed."""
    if "success" in keys:
        return keys["success"].flag()
    stated = {role for role, entry in keys.items() if entry.value != 0 and entry.as_flag() is not False}
    if stated & {*_ON_TARGET, HEALING}:
        return True
    words, named = set(re.findall(r"\w+", plain(name))), keywords.spellings("values")
    if words & set(named["miss"]) or DAMAGE in keys:
        return False
    if words & set(named["hit"]):
        return True
    if usual != Consequences() and not stated & {"suffers", "riposte", "defeat"}:
        row.fail("success_or_not", name=name)
    return "gains" in keys and usual == Consequences()


def read_price(keys: Keys, formulas: Formulas) -> Price:
    return Price(
        formulas.amounts(keys["cost"], "pair", only_pool(formulas)) if "cost" in keys else {},
        formulas.figure(keys["uses"], "sheet") if "uses" in keys else None,
        keys["cooldown"].whole(0, 100) if "cooldown" in keys else 0,
        formulas.condition(keys["requires"], "pair") if "requires" in keys else None,
        is_set(keys, "learnt"),
    )


def only_pool(formulas: Formulas) -> str | None:
    pools = [key for key in formulas.gauges.values() if key != HEALTH]
    return pools[0] if len(pools) == 1 else None


class MoveReader:
    def __init__(self, formulas: Formulas, effects: Sequence[str], faces: Mapping[str, str]) -> None:
        self._formulas, self._effects, self._faces = formulas, effects, faces

    def read(self, entry: Entry, aim: Aim, keys: Keys) -> Move:
        values: dict[str, Formula] = {}
        for role, given in keys.items():
            if role in (ROLL, DEFENCE) or role.startswith(OWN_VALUE):
                with entry.file.noting():
                    given.refuse_if_astray()
                    values[role] = self._own_value(given, role)
        consequences = self._consequences(keys, is_action=True)
        values |= {key: one for key, one in ((DAMAGE, consequences.damage), (HEALING, consequences.healing)) if one}
        is_opposed = is_set(keys, "opposed")
        if is_opposed and (ROLL not in keys or aim != "enemy"):
            keys["opposed"].fail("opposed_needs_roll")
        results = tuple(self._results(keys["results"], consequences)) if "results" in keys else ()
        move = Move(
            entry.shown(entry.key),
            aim,
            values,
            results,
            self._success(keys, is_opposed),
            consequences,
            read_price(keys, self._formulas),
            is_opposed=is_opposed,
            is_answer=is_set(keys, "answer"),
            weight=keys["weight"].whole(0, 10) if "weight" in keys else 1,
        )
        by = keys["results"].sorted_out(("by",))[0].get("by") if results and keys["results"].is_table else None
        if by is None and ROLL not in keys and any(result.cases for result in results):
            keys["results"].fail("results_need_roll")
        return replace(move, read=self._formulas.value(by, "exchange")) if by else move

    def _own_value(self, entry: Entry, role: str) -> Formula:
        if (flag := entry.as_flag()) is not None and role.startswith(OWN_VALUE):
            return number(flag)
        return self._formulas.value(entry, "exchange", Name("local", role))

    def _success(self, keys: Keys, is_opposed: bool) -> Formula:
        if "success" in keys:
            return self._formulas.condition(keys["success"], "exchange")
        if "results" in keys:
            return number(0)
        if ROLL in keys and DEFENCE in keys and not is_opposed:
            return Operation(">", (Name("local", ROLL), Name("local", DEFENCE)))
        return number(1)

    def _results(self, entry: Entry, usual: Consequences) -> Iterator[Result]:
        for row in _rows(entry):
            with row.file.noting():
                yield self._result(row, usual)

    def _result(self, row: Entry, usual: Consequences) -> Result:
        keys = row.keyed(*_RESULT) if row.is_table else {"on": row}
        if isinstance(row.path[-1], int) and "name" not in keys:
            row.fail("missing", name=keywords.spelled(row.file.language, "keys", "name"))
        name = keys["name"].text() if "name" in keys else row.shown(row.key)
        cases = read_cases(keys["on"]) if "on" in keys else None
        if cases is None and "if" not in keys and plain(name) in self._faces:
            cases = Cases(words=(plain(name),), text=name)
        own = self._consequences(keys, is_action=False)
        succeeds = _succeeds(row, name, keys, usual)
        condition = self._formulas.condition(keys["if"], "exchange") if "if" in keys else None
        return Result(name, cases, condition, succeeds, own)

    def _consequences(self, keys: Keys, *, is_action: bool) -> Consequences:
        formulas = self._formulas
        for role in (DAMAGE, HEALING, "suffers"):
            if role in keys and HEALTH not in formulas.gauges.values():
                keys[role].fail("no_health")
        damage, healing = (
            formulas.figure(keys[role], "exchange", Name("local", role) if is_action else None)
            if role in keys
            else None
            for role in (DAMAGE, HEALING)
        )
        changes = (
            [Change(HEALTH, formulas.figure(keys["suffers"], "exchange"), False, True)] if "suffers" in keys else []
        )
        for role, (is_gain, on_self) in _CHANGES.items():
            amounts = formulas.amounts(keys[role], "exchange", only_pool(formulas)) if role in keys else {}
            changes += [Change(gauge, amount, is_gain, on_self) for gauge, amount in amounts.items()]
        flags = {flag: formulas.condition(keys[flag], "exchange") for flag in _FLAGS if flag in keys}
        return Consequences(
            damage,
            healing,
            tuple(changes),
            (*self._givings(keys.get("effect"), False), *self._givings(keys.get("own_effect"), True)),
            tuple(self._effect(keys["lifts"], name) for name in keys["lifts"].texts()) if "lifts" in keys else (),
            {flag: when for flag, when in flags.items() if when != number(0)},
            keys["text"].text() if "text" in keys else "",
        )

    def _givings(self, entry: Entry | None, on_self: bool) -> Iterator[Giving]:
        """`"Poison"`, `"Poison si 1d10 <= 3"`, or a list of them."""
        for item in entry.items() if entry else ():
            ifs = "|".join(keywords.spellings("formula")["if"])
            names, *rest = re.split(rf" (?:{ifs}) ", str(item.value), maxsplit=1)
            condition = self._formulas.condition(replace(item, value=rest[0]), "exchange") if rest else None
            yield from (Giving(self._effect(item, name), on_self, condition) for name in names.split(","))

    def _effect(self, entry: Entry, typed: str) -> str:
        found = (name for name in self._effects if plain(name) == plain(typed))
        return next(found, None) or entry.unknown("unknown_effect", typed.strip(), self._effects)
