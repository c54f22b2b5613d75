"""Steps 3 and 4: plays one step with its dice, and says what came of it."""

from dataclasses import replace

from forumbot.model.events import Change, Settled
from forumbot.model.fight import Cast, Narration, Played
from forumbot.procedure.rolling.supply import Supply
from forumbot.procedure.update import Update
from rules import play
from rules.scene import MANOEUVRE, Fighter, Scene
from rules.system import Outcome, System
from rules.table import Note, Offer, Rolled, Table

SERIOUS, GRAVE = 0.25, 0.5  # shares of a fighter's full health, lost in one blow


def settle(update: Update, played: Played, spare: list[Cast]) -> Settled:
    """Fills in `played` from its `before`, and archives it. May raise `NeedsDice`, `MissingTrait` or `RuleError`."""
    fight, step = update.fight, played.step
    scene = _corrected(played)
    supply = Supply(update, step, scene, spare, played.sources)
    table = Table(supply, played.picks, played.rulings)
    outcome = None
    if step.pairing:
        played.after, outcome = play.play(update.system, scene, step.pairing, table)
    else:
        played.after = (play.begin_round if step.kind == "begin" else play.end_round)(update.system, scene, table)
    supply.finish()
    if outcome is None:
        played.exchange = None
    elif played.exchange is None:
        fight.exchanges += 1
        played.exchange = fight.exchanges
    played.narration = _narration(update.system, played, outcome)
    played.index = fight.steps
    fight.steps += 1
    update.archive.keep(fight.key, played)
    _open_offers(update, played.index, table)
    return replace(_told(update, played, table, outcome), recounted=supply.recounted)


def _corrected(played: Played) -> Scene:
    scene = played.before.copy() if played.corrections else played.before
    for name, modifiers in played.corrections.items():
        scene.fighters[name].modifiers += modifiers
    return scene


def _open_offers(update: Update, index: int, table: Table) -> None:
    """Offers stay open until a later post has another exchange settled."""
    fight = update.fight
    offers = [line for line in table.lines if isinstance(line, Offer) and len(line.options) > 1]
    if not update.has_settled and any(isinstance(line, Rolled) for line in table.lines):
        fight.offers = []
        update.has_settled = True
    fight.offers += [(index, offer) for offer in offers]


def _told(update: Update, played: Played, table: Table, outcome: Outcome | None) -> Settled:
    before, after, pairing = played.before, played.after, played.step.pairing
    changes = tuple(
        Change(name, key, gauge.left - now.left, now)
        for name, fighter in before.fighters.items()
        for key, gauge in fighter.gauges.items()
        if (now := after.fighters[name].gauges.get(key, gauge)).left != gauge.left
    )
    speakers = [line.fighter if isinstance(line, Note | Offer) else line.check.fighter for line in table.lines]
    present = pairing.fighters if pairing else ()
    news = [name for name in present if name == present[0] or not any(name in one.fighters for one in before.played)]
    involved = tuple(dict.fromkeys([*present, *speakers, *(change.fighter for change in changes)]))
    return Settled(
        played.index,
        played.step.kind,
        before.round,
        played.exchange,
        pairing,
        {name: before.intentions[name] for name in news if name in before.intentions},
        tuple(table.lines),
        outcome,
        changes,
        _fallen(played),
        tuple(number for cast in played.step.casts for number in cast.numbers),
        played.narration,
        update.fight.secret_among(tuple(name for name in involved if name in update.fight.seats)),
        open_offers="gm" if update.fight.is_fast else "all",
        shows_intentions=update.fight.is_fast and not update.fight.round.shown,
    )


def _fallen(played: Played) -> tuple[str, ...]:
    after = (played.after.fighters[fighter.name] for fighter in played.before.standing())
    return tuple(fighter.name for fighter in after if fighter.out and not fighter.departure)


def _narration(system: System, played: Played, outcome: Outcome | None) -> Narration | None:
    if not outcome or not outcome.winner or not played.step.pairing or played.exchange is None:
        return None
    winner, fallen = outcome.winner, _fallen(played)
    intention = played.before.intention(winner)
    others = [name for name in played.step.pairing.fighters if name != winner]
    victim = next((name for name in others if name in fallen or name in outcome.damage), next(iter(others), None))
    told = Narration(winner, played.exchange, intention.goal if victim in intention.targets else "", victim)
    if victim in fallen:
        return replace(told, severity="out")
    if victim and (share := _share_lost(system, played.before.fighters[victim], played.after.fighters[victim])):
        return replace(told, severity="grave" if share >= GRAVE else "serious" if share >= SERIOUS else "light")
    if outcome.foiled:
        return replace(told, goal="", severity="foiled")
    is_blow = intention.action != MANOEUVRE and system.action(intention.action).target == "opponent"
    return replace(told, severity="absorbed" if is_blow and system.wound_gauges else "success")


def _share_lost(system: System, before: Fighter, after: Fighter) -> float:
    tracks = [(key, before.gauges[key]) for key in system.wound_gauges if key in before.gauges]
    return max([0, *((gauge.left - after.left(key)) / max(gauge.maximum, 1) for key, gauge in tracks)])
