"""Runs a post's commands: in what order, who may, when, and what each leaves in the log."""

from collections.abc import Sequence
from functools import partial
from typing import Any, NamedTuple

from forumbot.errors import Refusal
from forumbot.model.events import Flagged, Overridden
from forumbot.model.heard import HeardCommand
from forumbot.model.memo import CommandText
from forumbot.procedure.characters import between_fights
from forumbot.procedure.commands import table
from forumbot.procedure.commands.record import Command
from forumbot.procedure.duels import agreements
from forumbot.procedure.update import Update
from forumbot.reading.commands.words import text_of, unknown_command
from rules.errors import RuleError

MAX_REPEATS = 3  # of one inquiry in a post: the odds can take a second to work out


class Given(NamedTuple):
    typed: CommandText
    command: Command[Any] | None  # None for a word that is no command

    @property
    def key(self) -> str:
        return self.command.key if self.command else ""

    @property
    def stage(self) -> str:
        return self.command.stage if self.command else "first"

    @property
    def is_upkeep(self) -> bool:
        """Whether it can be carried out there and then on a sheet that is already saved."""
        return self.command is not None and self.command.uses_saved_sheets and self.key not in ("pc", "npc", "ask")


def in_working_order(update: Update, commands: Sequence[CommandText]) -> list[Given]:
    """`!combat` and `!reprise` come before the sheets that they are for, wherever the GM wrote them.

    Care that leads the post stays ahead of `!combat`: it is for the saved sheets that the fight will start from.
    """
    ordered: list[Given] = []
    start = 0
    for typed in commands:
        given = Given(typed, table.find(typed, update.house.language))
        # Outside a fight, `!word` from a member is as likely meant for another bot, or for nobody.
        if given.command or update.fight.is_running or update.by_gm:
            at = start if given.key in ("fight", "resume") else len(ordered)
            while given.key == "fight" and at < len(ordered) and ordered[at].is_upkeep:
                at += 1
            ordered.insert(at, given)
        if given.key in ("end", "pause", "fight", "resume"):
            start = len(ordered)
    return ordered


def run_stage(update: Update, commands: Sequence[Given], stage: str) -> bool:
    """False if a fight did not open: the rest of the post was for it, and is tried again when the post is mended."""
    due = [given for given in commands if given.stage == stage]
    for at, given in enumerate(due):
        is_repeat = sum(other.key == given.key for other in due[:at]) >= MAX_REPEATS if stage == "inquiry" else False
        if is_repeat or (stage == "inquiry" and update.is_throttled):
            continue
        if not _run(update, given) and given.key == "fight" and update.by_gm:
            return False
    return True


def _run(update: Update, given: Given) -> bool:
    typed, command = given
    try:
        if command is None:
            raise unknown_command(typed.word, update.house.language)
        order = _carry_out(update, command, typed, given.is_upkeep)
    except (Refusal, RuleError) as error:
        update.refuse(error, given.key or None)
        return False
    update.memo.commands.append(typed)
    update.heard.append(HeardCommand(command.name))
    if update.by_gm and update.fight.status != "idle":
        if command.who == "gm" and update.fight.gm is None:
            update.fight.gm = update.author  # he has stepped into a duel, which may now come to wait for him
        _log(update, command, typed, getattr(order, "fighters", ()))
    return True


def _check_allowed(update: Update, command: Command[Any]) -> None:
    if command.who == "gm" and not update.by_gm and not agreements.is_needed(update, command):
        raise Refusal("gm_only")
    if update.fight.status not in command.when:
        raise Refusal("fight_is_paused" if update.fight.status == "paused" else "no_fight")


def _carry_out(update: Update, command: Command[Any], typed: CommandText, is_upkeep: bool) -> object:
    """Gives the order, if it was about the fight's own fighters."""
    if agreements.takes_back_challenge(update, command):
        agreements.take_back(update)
        return None
    _check_allowed(update, command)
    if agreements.is_needed(update, command):
        agreements.ask(update, command, typed)
        return None
    read = partial(command.read, text_of(typed))
    if not update.fight.is_running and command.uses_saved_sheets:
        return between_fights.carry_out(update, read, command.run)
    try:
        order = read(update.context())
        command.run(update, order)
    except Refusal:
        if is_upkeep and between_fights.carry_out_for_bystanders(update, read, command.run):
            return None
        raise
    return order


def _log(update: Update, command: Command[Any], typed: CommandText, fighters: tuple[str, ...]) -> None:
    """Setting a fight up is no override; nor is running its NPCs."""
    if command.key == "roll":
        fighters += tuple(one for one, post in update.fight.round.requests.items() if post == update.post)
    others = [one for one in fighters if update.scene.fighters[one].is_player and one not in update.characters()]
    overrides = {"override": True, "in_play": update.fight.steps > 0, "for_player": bool(others)}
    is_override = overrides.get(command.logged, False)
    if not is_override and command.logged != "pacing":
        return
    text = f"!{typed.word} {typed.rest}".strip()
    update.emit(Overridden(update.post, update.author, command.name, text))
    if is_override and update.characters() and update.post is not None:
        update.emit(Flagged("gm_override", update.post, update.author, after=text))
