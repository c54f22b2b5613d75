"""Damage after armour, serious wounds, and what becomes of the fallen."""

from collections.abc import Sequence

from rules.brigandyne.engagement import release_all
from rules.brigandyne.percentile import D100, is_double
from rules.brigandyne.sheet import (
    BLEEDING,
    CAPTIVE,
    DEAD,
    DYING,
    END,
    FATES,
    INITIATIVE,
    MAIMED,
    PRONE,
    PROTECTION,
    VITALITY,
    initiative,
    tens,
    vitality,
)
from rules.scene import HEALTH, Fighter, Gauge, Scene, Weapon, as_number
from rules.system import modifier_terms
from rules.table import Check, Table, Term, nonzero, total

DAMAGE = "damage"  # a unit of `!modif`
SEQUELS = "sequelles"
SURPRISE_DAMAGE = 2
AGONY, CAPTURE, DEATH = DEFEATS = ("agony", "capture", "death")


def circumstances(attacker: Fighter, *, ambushes: bool) -> tuple[Term, ...]:
    """What changes a blow and a shot alike."""
    return nonzero(
        Term(SURPRISE_DAMAGE * ambushes, "surprise"),
        Term(-(PRONE in attacker.effects), "on_the_ground"),
        *modifier_terms(attacker, DAMAGE),
    )


def armour(victim: Fighter, weapon: Weapon | None) -> tuple[Term, ...]:
    protection = victim.skill(PROTECTION)
    pierced = min(weapon.number("piercing"), max(protection, 0)) if weapon else 0
    return nonzero(Term(-protection, PROTECTION), Term(pierced, "piercing"))


def inflict(scene: Scene, table: Table, attacker: Fighter, victim: Fighter, terms: Sequence[Term]) -> dict[str, int]:
    terms = nonzero(*terms, Term(max(1 - total(terms), 0), "minimum"))
    damage = total(terms)
    table.note("damage", attacker.name, terms)
    victim.adjust(HEALTH, -damage)
    if victim.is_player and 2 * damage >= victim.gauges[HEALTH].maximum:
        _suffer_serious_wound(scene, table, victim)
    if victim.left() == 0:
        defeat(scene, table, victim)
    return {victim.name: damage}


def defeat(scene: Scene, table: Table, fighter: Fighter) -> None:
    _fall(scene, table, fighter, table.choose("defeat", fighter.name, DEFEATS, _usual_defeat(scene), for_gm=True))


def seal_fate(scene: Scene, fighter: Fighter, fate: str, until: int | None = None) -> None:
    """Takes a fighter out, with the one condition that says how."""
    release_all(scene, fighter)
    fighter.out = True
    fighter.effects = {name: last for name, last in fighter.effects.items() if name not in (*FATES, BLEEDING)}
    fighter.effects[fate] = until


def lose(scene: Scene, table: Table, fighter: Fighter, amount: int) -> None:
    """Only what is lost in an exchange can be a serious wound."""
    had_some = fighter.left() > 0
    fighter.adjust(HEALTH, -amount)
    if had_some and fighter.left() == 0:
        _fall(scene, table, fighter, _usual_defeat(scene))


def ebb(scene: Scene, table: Table) -> None:
    """At the end of a round: wounds bleed, and agonies run out."""
    loss = as_number(scene.options["bleeding"])
    for fighter in scene.fighters.values():
        if loss and BLEEDING in fighter.effects and not fighter.out:
            table.note("bleeds", fighter.name)
            lose(scene, table, fighter, loss)
        last_round = fighter.effects.get(DYING)
        if last_round is not None and last_round <= scene.round:
            seal_fate(scene, fighter, DEAD)
            table.note("succumbs", fighter.name)


def _usual_defeat(scene: Scene) -> str:
    return str(scene.options["at_zero"])


def _fall(scene: Scene, table: Table, fighter: Fighter, how: str) -> None:
    if how != AGONY:
        seal_fate(scene, fighter, DEAD if how == DEATH else CAPTIVE)
    elif END in fighter.traits:
        seal_fate(scene, fighter, DYING, scene.round + tens(fighter, END))
        table.note("agony", fighter.name, last=scene.round + tens(fighter, END))
    else:
        # An extra's sheet often has no END, and a countdown is not worth holding up the fight for.
        seal_fate(scene, fighter, DYING)


def _suffer_serious_wound(scene: Scene, table: Table, victim: Fighter) -> None:
    victim.effects[MAIMED] = None
    die = table.roll(Check(victim.name, "sequel", D100, automatic=True, decisive=False)).natural
    row = next((row for row in scene.tables.get(SEQUELS, ()) if row.low <= die <= row.high), None)
    if row is None:
        table.note("sequel_for_gm", victim.name)
    else:
        table.note("sequel", victim.name, text=row.text)
        for trait, change in row.traits.items():
            _alter(table, victim, trait, change)
    if is_double(die) and victim.skill(PROTECTION) > 0:
        victim.traits[PROTECTION] -= 1
        table.note("armour_damaged", victim.name)


def _alter(table: Table, fighter: Fighter, trait: str, change: int) -> None:
    derived = {VITALITY: vitality, INITIATIVE: initiative}
    if trait not in fighter.traits and trait not in derived:
        return
    before = derived[trait](fighter) if trait in derived else fighter.traits[trait]
    fighter.traits[trait] = max(before + change, 0)
    table.note("trait_changed", fighter.name, trait=trait, before=before, after=fighter.traits[trait])
    maximum = vitality(fighter)
    fighter.gauges[HEALTH] = Gauge(min(fighter.left(), maximum), maximum)
