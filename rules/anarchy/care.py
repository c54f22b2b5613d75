"""First aid and armour repairs, each once a scene."""

from dataclasses import dataclass

from rules.anarchy.pools import CARE_ROLL, pool, roll_pools, second_chance
from rules.anarchy.sheet import ARMOUR, BIOTECH, ENGINEERING, LOGIC, STUN, has_full_monitor, lost
from rules.scene import HEAL, HEALTH, Fighter, Intention, Scene, as_number
from rules.table import Table, Term

REPAIR = "repair"
WITH_KIT, WITHOUT_KIT = "with_kit", "without_kit"
GETS_UP, STAYS_DOWN = "gets_up", "stays_down"


@dataclass(frozen=True, slots=True)
class Care:
    skill: str
    kit: str  # the sheet's parameter
    gauges: tuple[str, ...]  # in the order that they are mended


CARES = {HEAL: Care(BIOTECH, "medkit", (HEALTH, STUN)), REPAIR: Care(ENGINEERING, "toolkit", (ARMOUR,))}


def patient_of(scene: Scene, carer: Fighter, intention: Intention) -> Fighter:
    return scene.fighters[intention.target or carer.name]


def rationed(scene: Scene, carer: Fighter, intention: Intention) -> Fighter:
    """The one whose single use in the scene this takes."""
    return patient_of(scene, carer, intention) if scene.options["once_per_scene"] == "patient" else carer


def is_used_up(scene: Scene, carer: Fighter, intention: Intention) -> bool:
    return intention.action in rationed(scene, carer, intention).memory


def give_care(scene: Scene, carer: Fighter, table: Table) -> None:
    intention = scene.intention(carer.name)
    action, care, patient = intention.action, CARES[intention.action], patient_of(scene, carer, intention)
    if is_used_up(scene, carer, intention):
        table.note(f"{action}_used_up", rationed(scene, carer, intention).name)
        return
    if not any(lost(patient, gauge) for gauge in care.gauges):
        table.note(f"{action}_needless", patient.name)
        return
    rationed(scene, carer, intention).memory[action] = True
    hits = _roll(scene, carer, care, table)
    was_knocked_out = patient.out and has_full_monitor(patient)
    stun_first = intention.arguments.get("stun_first") or (was_knocked_out and patient.left() > 0)
    mended = 0
    for gauge in reversed(care.gauges) if stun_first else care.gauges:
        if boxes := min(hits - mended, lost(patient, gauge)):
            patient.adjust(gauge, boxes)
            mended += boxes
    if not mended:
        table.note(f"{action}_failed", patient.name)
    elif was_knocked_out and not has_full_monitor(patient):
        patient.out = table.choose("revival", patient.name, (GETS_UP, STAYS_DOWN), GETS_UP, for_gm=True) == STAYS_DOWN


def _roll(scene: Scene, carer: Fighter, care: Care, table: Table) -> int:
    intention = scene.intention(carer.name)
    kit = intention.arguments.get("kit") or carer.features.get(care.kit)
    kit = kit or table.choose(care.kit, carer.name, (WITH_KIT, WITHOUT_KIT), WITH_KIT, for_gm=True)
    check = pool(
        scene,
        carer,
        CARE_ROLL,
        Term(carer.skill(care.skill), care.skill),
        Term(carer.attribute(LOGIC), LOGIC),
        Term(-as_number(scene.options["no_kit_penalty"]) if kit == WITHOUT_KIT else 0, "no_kit"),
        Term(intention.number("environment"), "environment"),
        Term(intention.number("distraction"), "distraction"),
    )
    carer.modifiers = ()  # no exchange follows to clear them
    return second_chance(scene, roll_pools(scene, table, check)[0], table)
