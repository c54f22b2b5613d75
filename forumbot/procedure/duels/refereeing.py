"""What the bot does in a duel where, in another fight, it would wait for the GM."""

from dataclasses import replace

from forumbot.procedure.update import Update
from rules.common import UNOPPOSED
from rules.scene import FLEE, FORFEITED, PASS, Intention

MISSES_TO_FORFEIT = 2
ROUNDS_ALONE = 50  # a monster that has played this many with no member's post would never stop


def within_bounds(update: Update, name: str, intention: Intention) -> Intention:
    """What a duellist's intention comes to. A GM who steps in is taken at his word."""
    system = update.system
    if not update.fight.settings.is_duel or (update.by_gm and name not in update.characters()):
        return intention
    if system.needs_ruling(intention):
        update.notice("nobody_to_rule", name)
        return Intention(PASS, goal=intention.goal)
    if intention.action == system.action_for(FLEE):
        return Intention(FLEE, goal=intention.goal, arguments={UNOPPOSED: True})
    on_trust = {parameter.key for parameter in system.action_parameters if parameter.is_ruling}
    if on_trust.isdisjoint(intention.arguments):
        return intention
    update.notice("figures_ignored", name)
    return replace(intention, arguments={key: one for key, one in intention.arguments.items() if key not in on_trust})


def plays_itself(update: Update, name: str) -> bool:
    return update.fight.settings.is_duel and not update.scene.fighters[name].is_player


def move_of_monster(update: Update, name: str) -> Intention:
    """It keeps to its opponent, or else goes for the enemy who has the fewest on them."""
    scene, monster = update.scene, update.scene.fighters[name]
    if scene.round - update.fight.attended_round > ROUNDS_ALONE:
        return Intention(FLEE, arguments={UNOPPOSED: True})
    aimed_at = [intention.target for intention in scene.intentions.values()]
    target = min(scene.enemies(name), key=lambda enemy: (enemy.name != monster.opponent, aimed_at.count(enemy.name)))
    return update.system.improvise(scene, monster, update.fight.seats[name].last_intention, target.name)


def count_miss(update: Update, name: str) -> None:
    """A standing order saves the first missed turn, but not the duel."""
    seat = update.fight.seats[name]
    seat.missed_turns += 1
    if seat.missed_turns >= MISSES_TO_FORFEIT:
        update.scene.fighters[name].depart(FORFEITED)
        update.notice("deadline_forfeits", name)
    else:
        update.notice("deadline_leaves_order" if seat.standing_order else "deadline_passes", name)
