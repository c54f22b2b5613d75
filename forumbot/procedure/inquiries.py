"""Commands that only ask: the state of the fight, the odds, the roll log and the help."""

from forumbot.procedure import intentions, roster
from forumbot.procedure.events import Chances, Consulted
from forumbot.procedure.turn import Turn, missing_trait_refused
from forumbot.reading.orders import Odds, Refusal
from rules import odds
from rules.scene import ATTACK, PASS, Intention


def state(turn: Turn) -> None:
    roster.show(turn, list(turn.scene.fighters), "state")
    if turn.fight.status != "open":
        turn.notice(f"is_{turn.fight.status}")


def help_(turn: Turn) -> None:
    turn.emit(Consulted("help", turn.by_gm))


def journal(turn: Turn) -> None:
    turn.emit(Consulted("journal"))


def chances(turn: Turn, order: Odds) -> None:
    fight, scene = turn.fight, turn.scene
    name = next(iter(order.fighters or turn.characters() or fight.awaited), None)
    if name is None:
        raise Refusal("fighter_needed")
    declared = scene.intentions.get(name)
    wanted = order.intention or (declared if declared and declared.action != PASS else Intention(ATTACK))
    if fight.secret_among((name, *wanted.targets)):
        raise Refusal("odds_are_secret")
    intention = intentions.complete_or_refuse(turn, name, wanted)
    with missing_trait_refused():
        found = odds.preview(turn.system, scene, name, intention)
        opponents = [other for other in found[1].fighters if other != name] if found else []
        if not found or not opponents:
            raise Refusal("no_exchange_to_weigh")
        if fight.secret_among(found[1].fighters):
            raise Refusal("odds_are_secret")
        result = odds.exchange_odds(turn.system, *found, name)
    turn.emit(Chances(name, opponents[0], result.win, result.tie, result.lose, result.dealt, result.taken))
