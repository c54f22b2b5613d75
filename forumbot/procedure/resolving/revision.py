"""Going back: an undo voids the dice, while a correction or a late choice settles again with the same ones."""

from collections.abc import Callable
from copy import deepcopy
from dataclasses import replace

from forumbot.errors import Refusal
from forumbot.model.events import Cause, Rewound, Settled
from forumbot.model.fight import Cast, Played, Round, Step
from forumbot.procedure.characters import amending, roster
from forumbot.procedure.declaring import questions
from forumbot.procedure.ports import STEPS_KEPT
from forumbot.procedure.resolving import narrations
from forumbot.procedure.resolving.rebase import rebase
from forumbot.procedure.resolving.steps import settle
from forumbot.procedure.rolling import supply
from forumbot.procedure.update import Update, missing_trait_refused
from rules import play
from rules.errors import MissingTrait, RuleError
from rules.scene import Fighter, Intention, Modifier, Pairing, Scene
from rules.table import NeedsDice

STEPS_PER_FIGHTER = 10  # enough to reach back to anyone's last turn


def undo(update: Update, exchange: int | None) -> None:
    fight = update.fight
    steps = _steps_from(update, _index_of(update, exchange))
    first = steps[0]
    supply.release_step(update)
    _rewind(update, steps, "undo")
    supply.void(update, [cast for played in steps for cast in played.step.casts] + fight.spare)
    now, fight.scene = fight.scene, first.before.copy()
    for name, fighter in now.fighters.items():
        if name not in fight.scene.fighters:
            fight.scene.fighters[name] = _as_joined(steps, name) or fighter
    entered = tuple(fighter.name for fighter in first.before.standing())
    fight.round, fight.next_round = Round(first.sources, replacements=first.step.replacements, entered=entered), Round()
    fight.exchanges = update.archive.highest_exchange(fight.key)
    questions.forget(fight, lambda _: True)
    undone = {played.exchange for played in steps}
    fight.narrations = [owed for owed in fight.narrations if fight.is_fast and owed.exchange not in undone]
    fight.spare, fight.wait, fight.last_exchanges = [], None, ()
    fight.is_undone = True
    fight.reopen()
    amending.follow_undo(update, first.exchange or 0, list(first.before.fighters))
    roster.assign_sides(update)
    roster.show(update, [name for name, one in update.scene.fighters.items() if _looks_changed(one, now)], "restored")


def correct(update: Update, name: str, change: Modifier | Intention, exchange: int | None) -> None:
    steps = _steps_from(update, _corrected_index(update, name, change, exchange))
    pairing = steps[0].step.pairing
    takes_part = pairing is not None and name in pairing.fighters
    if name not in steps[0].before.fighters or (isinstance(change, Modifier) and not takes_part):
        raise Refusal("not_in_exchange", name=name, exchange=steps[0].exchange or 0)

    def alter(played: Played) -> None:
        if meant:
            played.before.intentions[name] = meant
        elif isinstance(change, Modifier):
            played.corrections[name] = (*played.corrections.get(name, ()), change)

    meant = _as_meant(update, steps[0], name, change) if isinstance(change, Intention) else None
    _settle_again(update, steps, alter, "correction", name)
    if meant:
        _backdate(update, steps[0], name, meant)


def choose_again(update: Update, index: int, name: str, option: str, others: tuple[str, ...]) -> None:
    def alter(played: Played) -> None:
        for picks in (played.picks, played.rulings) if update.by_gm else (played.picks,):
            picks[name] = (option, *(pick for pick in picks.get(name, ()) if pick not in others))

    _settle_again(update, _steps_from(update, index), alter, "choice")


def _index_of(update: Update, exchange: int | None, fighter: str | None = None) -> int:
    index = update.archive.find(update.fight.key, exchange, None if exchange else fighter)
    if index is not None:
        return index
    if exchange is not None and exchange < update.fight.exchanges and update.fight.steps > STEPS_KEPT:
        raise Refusal("too_far_back")
    if exchange is not None:
        raise Refusal("no_such_exchange", exchange=exchange)
    raise Refusal("no_exchange_for", name=fighter) if fighter else Refusal("no_exchange_yet")


def _corrected_index(update: Update, name: str, change: Modifier | Intention, exchange: int | None) -> int:
    """A fighter who was misread as doing nothing has no exchange in the last round: that round's end stands in."""
    archive, fight = update.archive, update.fight
    if isinstance(change, Intention) and exchange is None:
        if fight.takes_turns and (turn := _last_turn(update, name)):
            return turn.index
        for last in archive.since(fight.key, fight.steps - 1):
            if last.step.kind == "end" and not any(name in pairing.fighters for pairing in last.before.played):
                return last.index
    return _index_of(update, exchange, name)


def _last_turn(update: Update, name: str) -> Played | None:
    """Turn by turn, the fighter's last exchange may be somebody else's attack, which their intention had no part in."""
    recent = _steps_from(update, max(update.fight.steps - STEPS_PER_FIGHTER * len(update.scene.fighters), 0))
    declared = [played for played in recent if name in played.before.intentions]
    steps = [played for played in declared if played.before.round == declared[-1].before.round]
    own = [played for played in steps if played.step.pairing and played.step.pairing.fighters[0] == name]
    return next(iter(own or steps), None)


def _steps_from(update: Update, index: int) -> list[Played]:
    return update.archive.since(update.fight.key, index)


def _rewind(update: Update, steps: list[Played], cause: Cause) -> None:
    fight, index = update.fight, steps[0].index
    update.emit(Rewound(index, cause, tuple(played.exchange for played in steps if played.exchange)))
    update.archive.drop(fight.key, index)
    fight.steps = index
    fight.offers = [(at, offer) for at, offer in fight.offers if at < index]


def _as_joined(steps: list[Played], name: str) -> Fighter | None:
    return next((played.before.fighters[name].copy() for played in steps if name in played.before.fighters), None)


def _looks_changed(fighter: Fighter, now: Scene) -> bool:
    other = now.fighters[fighter.name]
    return replace(fighter, opponent=other.opponent, memory=other.memory) != other


def _as_meant(update: Update, played: Played, name: str, intention: Intention) -> Intention:
    scene, misread = played.before, played.before.intention(name)
    if not intention.targets and update.system.action(intention.action).target in ("opponent", "named"):
        faced = [other for other in played.step.pairing.fighters if other != name] if played.step.pairing else []
        intention = replace(intention, targets=misread.targets or tuple(faced[:1]))
        if not intention.targets:
            raise Refusal("target_needed")
    if name in intention.targets and update.system.action(intention.action).target == "opponent":
        raise Refusal("own_target", name=name)
    if absent := [target for target in intention.targets if target not in scene.fighters]:
        raise Refusal("not_in_exchange", name=absent[0], exchange=played.exchange or 0)
    with missing_trait_refused():
        play.check_intention(update.system, scene, scene.fighters[name], intention)
    return replace(intention, goal=intention.goal or (misread.goal if misread.action == intention.action else ""))


def _backdate(update: Update, corrected: Played, name: str, meant: Intention) -> None:
    """The round's earlier steps hold the intention too, and an undo of one of them must not bring the old one back."""
    key, round_ = update.fight.key, corrected.before.round
    first = corrected.index - len(corrected.before.played) - len(corrected.before.fighters)
    for played in update.archive.since(key, first):
        if played.index < corrected.index and played.before.round == round_:
            played.before.intentions[name] = played.after.intentions[name] = meant
            update.archive.keep(key, played)


def _tell_what_went(update: Update, steps: list[Played], told: list[Settled], was: Scene) -> None:
    """The new results show what they change. This says what no longer happened, and what that gives back."""
    kept = {(one.exchange, frozenset(one.pairing.fighters)) for one in told if one.pairing}
    for played in steps:
        fighters = played.step.pairing.fighters if played.step.pairing else ()
        if played.exchange and (played.exchange, frozenset(fighters)) not in kept:
            update.notice("cannot_replay", *fighters)
    shown = {(change.fighter, change.gauge): change.now for one in told if not one.is_repeat for change in one.changes}
    changed = [
        name
        for name, now in update.scene.fighters.items()
        if (was.fighters[name].out and not now.out)
        or any(shown.get((name, key), was.fighters[name].gauges.get(key)) != gauge for key, gauge in now.gauges.items())
    ]
    if changed:
        roster.show(update, changed, "restored")


def _settle_again(
    update: Update, steps: list[Played], alter: Callable[[Played], None], cause: Cause, reread: str | None = None
) -> None:
    fight = update.fight
    copies = deepcopy(steps)
    alter(copies[0])
    supply.release_step(update)
    _rewind(update, steps, cause)
    update.has_settled = True
    redo = _Redo(update, copies[0].before)
    for at, (old, copy) in enumerate(zip(steps, copies, strict=True)):
        if at:
            redo.scene = rebase(steps[at - 1].after, old.before, redo.scene)
        later = [one.step.pairing for one in steps[at + 1 :] if one.before.round == old.before.round]
        redo.play_again(old, copy, later, None if at else reread)
    was, fight.scene = fight.scene, rebase(steps[-1].after, fight.scene, redo.scene)
    _tell_what_went(update, steps, redo.told, was)
    if fight.status == "closed" and fight.is_contested and len(play.sides_standing(update.scene)) > 1:
        fight.reopen()
        update.notice("resumed")
    still_good = [cast for cast in redo.spare if cast.round >= update.scene.round and fight.is_running]
    supply.void(update, [cast for cast in redo.spare if cast not in still_good])
    fight.spare += still_good
    if fight.is_running:
        narrations.follow_revision(update, steps, redo.told)


class _Redo:
    """Plays archived steps again, on a scene that has changed under them."""

    def __init__(self, update: Update, scene: Scene) -> None:
        self._update = update
        self.scene = scene
        self.spare: list[Cast] = []
        self.told: list[Settled] = []

    def play_again(self, old: Played, played: Played, later: list[Pairing | None], reread: str | None) -> None:
        step = played.step
        if step.kind == "end":
            self._play_what_is_left(played)
        elif step.pairing and not self._find_again(step, step.pairing, later, reread):
            self.spare += step.casts
            return
        self._play(played, old)

    def _find_again(self, step: Step, was: Pairing, later: list[Pairing | None], reread: str | None) -> bool:
        """The same pairing; else the one that the fighter who was `reread` really meant, which inherits the dice."""
        plan = self._plan()
        if was in plan:
            return True
        wanted = [set(was.fighters), {reread, *self.scene.intention(reread).targets} if reread else set()]
        free = [pairing for pairing in plan if pairing not in later and set(pairing.fighters) in wanted]
        if not free:
            return False
        step.pairing = max(free, key=lambda pairing: len(set(pairing.fighters) & set(was.fighters)))
        left = [name for name in was.fighters if name not in step.pairing.fighters]
        came = [name for name in step.pairing.fighters if name not in was.fighters]
        heirs = {
            old: new
            for old, new in zip(left, came, strict=False)
            if self._update.fight.seats[old].is_secret == self._update.fight.seats[new].is_secret
        }
        step.casts = [replace(cast, fighter=heirs.get(cast.fighter, cast.fighter)) for cast in step.casts]
        return True

    def _play_what_is_left(self, end: Played) -> None:
        self.spare += end.unused
        while plan := self._plan():
            step = Step("pairing", plan[0])
            self._play(
                Played(0, step, self.scene, self.scene, picks=end.picks, rulings=end.rulings, sources=end.sources), None
            )
        end.unused = [cast for cast in self.spare if cast.round == self.scene.round]

    def _plan(self) -> list[Pairing]:
        try:
            return play.plan(self._update.system, self.scene)
        except MissingTrait:
            return []

    def _play(self, played: Played, old: Played | None) -> None:
        played.before, played.step.is_forced = self.scene, True
        try:
            settled = settle(self._update, played, self.spare)
        except (MissingTrait, RuleError, NeedsDice):
            if not played.step.pairing:
                raise
            self.spare += played.step.casts
            self.scene = replace(self.scene, played=(*self.scene.played, played.step.pairing))
            return
        self.scene = played.after
        is_repeat = bool(self.told) and old is not None and _comes_out_the_same(old, played)
        self.told.append(replace(settled, is_repeat=is_repeat, shows_intentions=True))
        self._update.emit(self.told[-1])


def _comes_out_the_same(old: Played, new: Played) -> bool:
    names = new.step.pairing.fighters if new.step.pairing else ()
    if (old.winner, old.step.pairing, old.step.casts) != (new.winner, new.step.pairing, new.step.casts):
        return False
    return all(old.after.fighters[name].gauges == new.after.fighters[name].gauges for name in names)
