"""Once the last foe has fallen, the dying can still be tended. Each further attempt costs them a round."""

from forumbot.model.fight import Step
from forumbot.procedure.update import Update
from rules import play
from rules.scene import HEAL, Intention


def patients(update: Update) -> list[str]:
    """Those who could still be saved, in a fight that ended by itself."""
    scene = update.scene
    is_won = update.fight.is_contested and len(play.sides_standing(scene)) == 1
    return [name for name, fighter in scene.fighters.items() if is_won and update.system.can_be_saved(scene, fighter)]


def is_given_by(update: Update, intention: Intention) -> bool:
    return intention.action == update.system.action_for(HEAL) and intention.target in patients(update)


def next_step(update: Update) -> Step | None:
    """What is left to play before the fight closes."""
    scene = update.scene
    if any(is_given_by(update, intention) for intention in scene.intentions.values()):
        for pairing in play.plan(update.system, scene):
            if is_given_by(update, scene.intention(pairing.fighters[0])):
                return Step("pairing", pairing)
    is_waiting = any(is_given_by(update, intention) for intention in update.fight.next_round.early.values())
    return Step("end") if is_waiting else None


def tell_who_needs_it(update: Update) -> None:
    if dying := [name for name in patients(update) if update.scene.fighters[name].is_player]:
        update.notice("can_be_saved", *dying, patient=dying[0])
