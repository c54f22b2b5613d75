"""What people do to a character: scores, weapons, wounds, care, rest, counters, effects and other names."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace

from forumbot.errors import Refusal
from forumbot.model.sheet import Sheet
from forumbot.procedure.characters import accounts, amending, condition, roster, saving, sheets, suiting
from forumbot.procedure.resolving.rebase import note_move
from forumbot.procedure.rolling import free_rolls
from forumbot.procedure.update import Update
from forumbot.reading import orders
from forumbot.reading.commands.text import has_figure
from rules import effects, play
from rules.errors import MissingTrait
from rules.scene import Fighter, Weapon
from rules.system import Trial
from rules.table import Check, Note, Rolled, Table
from rules.text import fold

MAX_WEAPONS = 20
MAX_TRAITS = 200


def arm(update: Update, names: Sequence[str], weapon: Weapon) -> None:
    fighters = [update.scene.fighters[name] for name in names]
    if any(len(sheets.with_weapon(fighter.weapons, weapon)) > MAX_WEAPONS for fighter in fighters):
        raise Refusal("too_many_weapons", limit=MAX_WEAPONS)
    with amending.changing(update, names, "weapon"):
        for fighter in fighters:
            fighter.weapons = sheets.with_weapon(fighter.weapons, weapon)
    roster.show(update, names, "saved" if update.is_between_fights else "changed")


def amend(update: Update, names: Sequence[str], sheet: Sheet) -> bool:
    """An empty sheet accepts each fighter's own proposal, or brings them back. False if nothing changed."""
    earlier = update.fight.amendments[-1:]
    _check_room(update, names, sheet.traits)
    if sheet.account and not all(update.scene.fighters[name].is_player for name in names):
        raise Refusal("npc_has_no_account")
    with amending.changing(update, names, "sheet") as notes:
        for name in names:
            _check_gauges(
                update, name, [key for trait, key in sheets.gauges_of(update.system).items() if trait in sheet.signed]
            )
        for name in names:
            proposal = saving.take_proposal(update, name) if sheet == Sheet() else None
            notes += _amend(update, update.scene.fighters[name], proposal or sheet)
    return update.fight.amendments[-1:] != earlier


def _amend(update: Update, fighter: Fighter, sheet: Sheet) -> list[Note]:
    system, signed, seat = update.system, sheet.signed, update.fight.seats[fighter.name]
    gauges, held = sheets.gauges_of(system), sheets.counters(system, fighter.traits)
    is_bare = sheet == Sheet()
    if seat.is_secret and is_bare:
        _follow_secret_sheet(update, fighter)
    moved = {gauges[trait]: sheet.traits[trait] for trait in signed if trait in gauges}
    traits = {
        trait: value + (held.get(trait, 0) if trait in signed else 0)
        for trait, value in sheet.traits.items()
        if trait not in signed or trait not in gauges
    }
    saving.note_earned(update, fighter.name, sheets.counters(system, dict.fromkeys(signed, 0)))
    sheet = replace(sheet, traits=traits)
    sheets.amend(system, fighter, sheet)
    if sheet.account:
        seat.account, seat.stand_in, seat.lookalike_told = accounts.typed(update, sheet.account), None, False
    seat.camp = sheet.camp or seat.camp
    if system.is_beaten(fighter):
        fighter.out = fighter.out or sheets.sets_gauge(system, sheet)
    elif fighter.out and (is_bare or sheets.sets_gauge(system, sheet)):
        system.bring_back(fighter)
    return [note for gauge, amount in moved.items() for note in _move(update, fighter, gauge, amount)]


def _follow_secret_sheet(update: Update, fighter: Fighter) -> None:
    """So that a secret figure can be changed in the staff's topic, and never typed in public. Wounds stay."""
    name = fighter.group or fighter.name
    if saved := update.sheets.find(update.system.name, name) or suiting.borrowed(update, name):
        fresh = sheets.fighter_from(update.system, saved, fighter.name)
        fighter.traits, fighter.features, fighter.weapons = fresh.traits, fresh.features, fresh.weapons


def shift(update: Update, names: Sequence[str], order: orders.Shift) -> None:
    """`!dégâts` and `!soin`. Each fighter gets a roll of their own, and no armour applies."""
    with amending.changing(update, names, "healing" if order.restores else "damage", order.reason) as notes:
        for name in names:
            _check_gauges(update, name, [order.gauge], or_counter=True)
        trials = [free_rolls.for_sheet(update, name, order.amount) for name in names]
        for name, trial in zip(names, trials, strict=True):
            amount = trial.dice.modifier if trial.dice else 0
            if trial.dice and trial.dice.groups:
                amount = free_rolls.roll(update, free_rolls.check_for(update, name, trial), trial).total
            notes += _move(
                update, update.scene.fighters[name], order.gauge, max(amount, 0) * (1 if order.restores else -1)
            )


def rest(update: Update, names: Sequence[str]) -> None:
    with amending.changing(update, names, "rest"):
        for fighter in (update.scene.fighters[name] for name in names):
            condition.restore(update, fighter)
            for effect in [] if update.system.is_beaten(fighter) else list(fighter.effects):
                effects.lift(fighter, effect)


def hand_over(update: Update, names: Sequence[str], order: orders.Goods, *, spends: bool) -> None:
    """`!donne` and `!dépense`. Nobody spends what they lack."""
    gauges = sheets.gauges_of(update.system)
    _check_room(update, names, order.amounts)
    with amending.changing(update, names, "spent" if spends else "given", order.reason) as notes:
        fighters = [update.scene.fighters[name] for name in names]
        for fighter in fighters:
            _check_gauges(update, fighter.name, [gauges[trait] for trait in order.amounts if trait in gauges])
            for trait, amount in order.amounts.items() if spends else ():
                held = fighter.left(gauges[trait]) if trait in gauges else fighter.skill(trait)
                if held < amount:
                    raise _lacking(update, fighter, trait, held)
        for fighter in fighters:
            for trait, amount in order.amounts.items():
                notes += _move(update, fighter, gauges.get(trait, trait), -amount if spends else amount)
            saving.note_earned(update, fighter.name, order.amounts.keys() - gauges.keys())


def _lacking(update: Update, fighter: Fighter, trait: str, held: int) -> Refusal:
    """`potion` may have been typed for `potion de soin`."""
    if update.is_hidden(fighter.name):
        return Refusal("withheld")
    others = [name for name, value in sheets.counters(update.system, fighter.traits).items() if value > 0]
    if others and not held and trait not in fighter.traits and trait not in sheets.gauges_of(update.system):
        return Refusal("no_such_counter", name=fighter.name, trait=trait, others=", ".join(others))
    return Refusal("not_enough", name=fighter.name, trait=trait, held=held)


def affect(update: Update, names: Sequence[str], order: orders.Affect) -> None:
    """The round in progress is the effect's first, unless the fighter has nothing left to play in it."""
    fighters = [update.scene.fighters[name] for name in names]
    if order.rounds and not update.fight.is_running:
        raise Refusal("rounds_need_a_fight")
    if order.rounds != 0:
        roster.make_room(len(fighter.effects) for fighter in fighters)
    with amending.changing(update, names, "effect"):
        for name in names:
            _check_gauges(update, name, [drift.gauge for drift in order.figures.drifts] if order.figures else [])
        still_playing = _still_playing(update)
        for fighter in fighters:
            for effect in [effect for effect in fighter.effects if fold(effect) == fold(order.effect)]:
                effects.lift(fighter, effect)
            if order.rounds != 0:
                is_late = fighter.name not in still_playing
                effects.give(update.scene, fighter, order.effect, order.rounds, order.figures, from_next_round=is_late)
    if order.rounds != 0 and not order.figures and has_figure(order.effect):
        update.notice("effect_is_a_name")


def _still_playing(update: Update) -> set[str]:
    if update.fight.is_running and update.fight.round.has_begun:
        with suppress(MissingTrait):
            return {name for pairing in play.plan(update.system, update.scene) for name in pairing.fighters}
    return set(update.scene.fighters)


def alias(update: Update, names: Sequence[str], aliases: tuple[str, ...]) -> None:
    seats = update.fight.seats
    roster.make_room(len(seats[name].aliases) + len(aliases) - 1 for name in names)
    with amending.changing(update, names, "alias"):
        for name in names:
            seats[name].aliases = tuple(dict.fromkeys(seats[name].aliases + aliases))
    update.notice("alias", *names, aliases=", ".join(aliases))


def _move(update: Update, fighter: Fighter, key: str, amount: int) -> list[Note]:
    """A gauge moves by the system's rules, which may roll for a fall. A counter stops at 0."""
    if key not in fighter.gauges:
        fighter.traits[key] = max(fighter.skill(key) + amount, min(fighter.skill(key), 0))
        sheets.amend(update.system, fighter, Sheet())
        return []

    def supply(checks: Sequence[Check]) -> list[Rolled]:
        return [Rolled(check, free_rolls.roll(update, check, Trial())) for check in checks]

    table, was = Table(supply), fighter.left(key)
    effects.move_gauge(update.system, update.scene, fighter, key, amount, table)
    note_move(fighter, key, fighter.left(key) - was)
    notes = [line for line in table.lines if isinstance(line, Note)]
    if update.fight.is_running:
        return notes
    # With no rounds to count, nobody dies at the end of one.
    fighter.effects |= dict.fromkeys(condition.of(update.system, fighter).effects)
    return [note for note in notes if not any(isinstance(value, int) for value in note.values.values())]


def _check_gauges(update: Update, name: str, keys: Sequence[str], *, or_counter: bool = False) -> None:
    fighter = update.scene.fighters[name]
    for key in keys:
        if key not in fighter.gauges and not (or_counter and key in fighter.traits):
            raise Refusal("withheld") if update.is_hidden(name) else Refusal("missing_trait", name=name, trait=key)


def _check_room(update: Update, names: Sequence[str], traits: dict[str, int]) -> None:
    if any(len(update.scene.fighters[name].traits | traits) > MAX_TRAITS for name in names):
        raise Refusal("sheet_too_long", limit=MAX_TRAITS)
