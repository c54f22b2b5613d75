"""Commands that only ask: the state of the fight, the odds, the roll log and the help."""

from forumbot.errors import Refusal
from forumbot.model.events import Chances, Consulted
from forumbot.procedure.characters import roster
from forumbot.procedure.declaring import intentions
from forumbot.procedure.update import Update, missing_trait_refused
from forumbot.reading.orders import Odds
from rules import odds
from rules.scene import ATTACK, PASS, Intention


def state(update: Update, _: None) -> None:
    roster.show(update, list(update.scene.fighters), "state")
    if update.fight.status != "open":
        update.notice(f"is_{update.fight.status}")


def help_(update: Update, _: None) -> None:
    update.emit(Consulted("help", update.by_gm))


def journal(update: Update, _: None) -> None:
    update.emit(Consulted("journal"))


def proof(update: Update, roll: int | None) -> None:
    update.emit(Consulted("proof", roll=roll))


def chances(update: Update, order: Odds) -> None:
    fight, scene = update.fight, update.scene
    name = next(iter(order.fighters or update.characters() or fight.awaited), None)
    if name is None:
        raise Refusal("fighter_needed")
    declared = scene.intentions.get(name)
    wanted = order.intention or (declared if declared and declared.action != PASS else Intention(ATTACK))
    if fight.secret_among((name, *wanted.targets)):
        raise Refusal("odds_are_secret")
    intention = intentions.complete_or_refuse(update, name, wanted)
    with missing_trait_refused():
        found = odds.preview(update.system, scene, name, intention)
        opponents = [other for other in found[1].fighters if other != name] if found else []
        if not found or not opponents:
            raise Refusal("no_exchange_to_weigh")
        if fight.secret_among(found[1].fighters):
            raise Refusal("odds_are_secret")
        result = odds.exchange_odds(update.system, *found, name)
    update.emit(Chances(name, opponents[0], result.win, result.tie, result.lose, result.dealt, result.taken))
