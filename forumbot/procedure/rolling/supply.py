"""Finds the dice for a step: those already in first, and new ones only when there is none to reuse."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Literal

from forumbot.model.events import DieCast, Voided
from forumbot.model.fight import Cast, Source, Step
from forumbot.procedure.update import Update
from rules.dice import Dice, DiceError, Roll, read_faces
from rules.scene import Scene
from rules.table import Check, NeedsDice, Rolled


class Supply:
    """The `Supplier` for one run of a step. New dice go straight into the step, so they outlive a run that stops."""

    def __init__(self, update: Update, step: Step, scene: Scene, spare: list[Cast], sources: dict[str, int]) -> None:
        self._update, self._step, self._scene, self._spare, self._sources = update, step, scene, spare, sources
        self._used: list[int] = []
        self._asked: set[str] = set()
        self.recounted: dict[int, Roll] = {}  # by number: the rolls that count for other than they were logged

    def __call__(self, checks: Sequence[Check]) -> list[Rolled]:
        checks = [self._as_asked(check) for check in checks]
        casts = [self._reuse(check) for check in checks]
        missing = [check for check, cast in zip(checks, casts, strict=True) if not cast and self._must_ask(check)]
        awaited = {check.fighter for check in missing}
        # Players first: an NPC's die is never drawn while a player's is missing.
        for at in sorted(range(len(checks)), key=lambda at: not self._is_player(checks[at])):
            check = checks[at]
            if not casts[at] and (not missing or (self._is_player(check) and check.fighter not in awaited)):
                casts[at] = self._draw(check)
        if missing:
            raise NeedsDice(missing)
        fitted = [(check, cast, self._fitted(cast, check)) for check, cast in zip(checks, casts, strict=True) if cast]
        self.recounted |= {cast.number: roll for _, cast, roll in fitted if roll != cast.roll or cast.extras}
        return [Rolled(check, roll) for check, _, roll in fitted]

    def finish(self) -> None:
        """Dice that this run did not call for go back to the spare ones."""
        self._spare += [cast for cast in self._step.casts if cast.number not in self._used]
        self._step.casts = [cast for cast in self._step.casts if cast.number in self._used]

    def _as_asked(self, check: Check) -> Check:
        if check.automatic:
            return check
        is_first = check.fighter not in self._asked
        self._asked.add(check.fighter)
        asked = self._step.replacements.get(check.fighter)
        if asked and (asked.purpose == check.purpose or (asked.purpose is None and is_first)):
            check = self._update.system.replace_check(self._scene, check, asked.trial)
        return facing_others(self._update, self._scene, self._step, check)

    def _reuse(self, check: Check) -> Cast | None:
        """The die drawn for this very check; else the fighter's own die for another, such as a misread action."""
        free = [
            cast
            for cast in self._step.casts + self._spare
            if cast.fighter == check.fighter
            and cast.number not in self._used
            and cast.round == self._scene.round
            and can_stand_for(cast.roll, check.dice)
        ]
        exact = [cast for cast in free if cast.purpose == check.purpose]
        cast = next(iter(exact or [cast for cast in free if not cast.is_automatic and not check.automatic]), None)
        if cast is None:
            return None
        if cast in self._spare:
            self._spare.remove(cast)
            cast = replace(cast, purpose=check.purpose)
            self._step.casts.append(cast)
        self._used.append(cast.number)
        return cast

    def _must_ask(self, check: Check) -> bool:
        return not check.automatic and not self._step.is_forced and is_asked_to_roll(self._update, check.fighter)

    def _is_player(self, check: Check) -> bool:
        return self._scene.fighters[check.fighter].is_player

    def _draw(self, check: Check) -> Cast:
        number, roll = self._roll(check, check.formula)
        cast = Cast(number, check.fighter, check.purpose, roll, self._scene.round, check.automatic)
        self._step.casts.append(cast)
        self._used.append(number)
        return cast

    def _roll(self, check: Check, dice: Dice) -> tuple[int, Roll]:
        update, fight, name = self._update, self._update.fight, check.fighter
        fighters = self._step.pairing.fighters if self._step.pairing else (name,)
        request = fight.round.requests.get(name) if self._scene.round == fight.scene.round else None
        scope: Literal["secret", "round"] = "secret" if fight.seats[name].is_secret else "round"
        # The seal is the current round's, even when a correction reaches back into one whose seed is known.
        roll = update.draw(dice, name, scope, request or update.post)
        intended = [self._sources.get(other) for other in fighters] if self._step.pairing else []
        posts = tuple(dict.fromkeys(post for post in (request, *intended) if post is not None))
        seen = visibility(update, name, fighters)
        fight.rolls += 1
        account = fight.seats[name].account
        cast = DieCast(
            fight.rolls, self._scene.round, name, account, check.purpose, roll, "bot", request or update.post, posts
        )
        update.emit(replace(cast, visibility=seen))
        return fight.rolls, roll

    def _fitted(self, cast: Cast, check: Check) -> Roll:
        """A pool that a correction made smaller drops its last dice, and one made larger draws only what it lacks."""
        if cast.roll.dice.groups == check.dice.groups and cast.roll.faces:
            return read_faces(check.formula, cast.roll.faces)
        if cast.roll.dice.bare == check.dice:
            return cast.roll.with_modifier(check.formula.modifier)
        group, roll = check.dice.groups[0], cast.roll
        if roll.dice.count < group.count:
            lacking = Dice((replace(group, count=group.count - roll.dice.count, keep=None),))
            number, more = self._roll(check, lacking)
            known = read_faces(check.dice, roll.faces + more.faces) if roll.faces else None
            roll = known or Roll(check.dice, (), roll.natural + more.natural)
            self._step.casts[self._step.casts.index(cast)] = replace(cast, roll=roll, extras=(*cast.extras, number))
        if roll.faces:
            return read_faces(check.formula, roll.faces[: group.count])
        return Roll(check.dice, (), min(roll.natural, group.count)).with_modifier(check.formula.modifier)


def is_asked_to_roll(update: Update, name: str) -> bool:
    """Whether the bot waits for this fighter's player before it rolls for them."""
    fight = update.fight
    has_agreed = name in fight.round.requests or fight.seats[name].rolls_unasked or fight.is_excused(name, update.now)
    return update.scene.fighters[name].is_player and not fight.is_fast and not has_agreed


def facing_others(update: Update, scene: Scene, step: Step, check: Check) -> Check:
    """A roll that the GM asks of one side may change the other's too."""
    for name, asked in step.replacements.items():
        if name != check.fighter:
            check = update.system.facing_check(scene, check, scene.fighters[name], asked.trial)
    return check


def can_stand_for(roll: Roll, dice: Dice) -> bool:
    """Whether it is the same dice, or a handful of the same kind whose faces or hits are known."""
    if roll.dice.groups == dice.groups:
        return bool(roll.faces) or roll.dice.steps == dice.steps
    if len(roll.dice.groups) != 1 or len(dice.groups) != 1:
        return False
    had, wanted = roll.dice.groups[0], dice.groups[0]
    if not roll.faces and (had.hit_from is None or had.hit_from != wanted.hit_from or dice.steps):
        return False
    return had.sides == wanted.sides and not any(group.explodes or group.rerolls for group in (had, wanted))


def from_faces(dice: Dice, faces: Sequence[int]) -> Roll | None:
    try:
        return read_faces(dice, faces)
    except DiceError:
        return None


def visibility(update: Update, name: str, fighters: Sequence[str]) -> Literal["public", "die", "secret"]:
    if update.fight.seats[name].is_secret:
        return "secret"
    return "die" if update.fight.secret_among(tuple(fighters)) else "public"


def hold(update: Update, name: str, roll: Roll, source: Source, round_: int, fighters: Sequence[str]) -> None:
    """Logs a die that a person rolled, and keeps it for that fighter's next exchange of the round."""
    fight = update.fight
    sources = (fight.round if round_ == update.scene.round else fight.next_round).sources
    posts = tuple(dict.fromkeys(post for post in (update.post, sources.get(name)) if post is not None))
    account = update.author if source == "declared" else fight.seats[name].account
    fight.rolls += 1
    cast = DieCast(fight.rolls, round_, name, account, "", roll, source, update.post, posts)
    update.emit(replace(cast, visibility=visibility(update, name, fighters)))
    fight.spare.append(Cast(fight.rolls, name, "", roll, round_))


def void(update: Update, casts: Sequence[Cast]) -> None:
    if casts:
        update.emit(Voided(tuple(number for cast in casts for number in cast.numbers)))


def release_step(update: Update) -> None:
    """The step in hand will not be played as it is; its dice, and the GM's rolls, stay good for their fighters."""
    if update.fight.step:
        update.fight.spare += update.fight.step.casts
        update.fight.round.replacements |= update.fight.step.replacements
        update.fight.step = None
