"""The choices that the rules leave to a person: answered after the dice, or declared ahead of them."""

from collections.abc import Iterator
from contextlib import suppress

from forumbot.errors import Refusal
from forumbot.procedure.declaring import intentions
from forumbot.procedure.resolving import revision
from forumbot.procedure.update import Update
from rules import play
from rules.dice import roll
from rules.errors import MissingTrait, RuleError
from rules.scene import SHOOT, Intention, Scene
from rules.table import Check, Offer, Rolled, Supplier, Table


def on_offer(update: Update) -> list[tuple[int, Offer]]:
    """The offers that the author may still answer, latest first. A player picks once; at the fast pace, ahead."""
    is_open = not update.fight.is_fast and update.fight.status != "paused"
    own = [name for name in update.characters() if is_open and not looks_ahead(update, name)]
    return [
        (index, offer)
        for index, offer in reversed(update.fight.offers)
        if update.by_gm or (offer.fighter in own and not offer.for_gm and not offer.was_picked)
    ]


def looks_ahead(update: Update, name: str) -> bool:
    """A choice that comes with a new intention, and with no narration, is about that intention."""
    return name in update.declared and name not in update.memo.narrated


def choose(update: Update, names: tuple[str, ...], option: str) -> None:
    """`names` is empty when the author did not say for whom."""
    fight = update.fight
    for index, offer in on_offer(update):
        if option in offer.options and (not names or offer.fighter in names):
            if option == offer.taken:
                update.notice("choice_stands", offer.fighter)
            else:
                revision.choose_again(update, index, offer.fighter, option, offer.options)
            return
    names = names or (_soon_offered(update, option) if update.by_gm else ()) or update.characters()[:1]
    if not names or fight.status != "open":
        raise Refusal("choice_not_offered")
    for name in names:
        is_for_next = name in fight.next_round.early or (fight.round.has_begun and intentions.is_done(update, name))
        round_ = fight.next_round if is_for_next else fight.round
        for picks in (round_.picks, round_.rulings) if update.by_gm else (round_.picks,):
            picks[name] = tuple(dict.fromkeys((option, *picks.get(name, ()))))
    update.notice("choice_kept", *names, option=option)


def _soon_offered(update: Update, option: str) -> tuple[str, ...]:
    """The first fighter for whom the round, as declared so far, may bring this option up; or else any who may shoot.

    At the fast pace, the last intention draws the dice, so a GM has no later chance to set a range.
    """
    scene, guessed = update.scene, update.scene.copy()
    if first := next(_offers(update, scene, option), None):
        return (first.fighter,)
    for fighter in scene.standing():
        if fighter.name not in scene.intentions and fighter.weapons and (enemies := scene.enemies(fighter.name)):
            with suppress(MissingTrait, RuleError):
                shot = Intention(SHOOT, (enemies[0].name,))
                play.check_intention(update.system, scene, fighter, shot)
                guessed.intentions[fighter.name] = shot
    return tuple(dict.fromkeys(offer.fighter for offer in _offers(update, guessed, option) if offer.for_gm))


def _offers(update: Update, scene: Scene, option: str) -> Iterator[Offer]:
    with suppress(MissingTrait, RuleError):
        scene = play.begin_round(update.system, scene, Table(_favouring("")))
        for pairing in play.plan(update.system, scene):
            for name in pairing.fighters:
                table = Table(_favouring(name))
                play.play(update.system, scene, pairing, table)
                yield from (line for line in table.lines if isinstance(line, Offer) and option in line.options)


def _favouring(name: str) -> Supplier:
    """Dice that count for nothing: nearly the highest for this fighter, and nearly the lowest for the others."""

    def fall(check: Check) -> Rolled:
        return Rolled(
            check, roll(check.formula, lambda sides: sides - 1 if check.fighter == name else min(2, sides - 1))
        )

    return lambda checks: [fall(check) for check in checks]
