"""A post is cut up, its commands are run, its prose is read once, and the fight moves on as far as it can."""

from collections.abc import Sequence
from dataclasses import replace

from adapters.tree import Node, own_text
from forumbot.model.events import Flagged
from forumbot.procedure.characters import accounts, between_fights
from forumbot.procedure.commands import running
from forumbot.procedure.commands.running import Given
from forumbot.procedure.declaring import holds, intentions, questions, roll_call
from forumbot.procedure.duels import agreements
from forumbot.procedure.inputs import NewPost, Orders
from forumbot.procedure.intake import asked_tests
from forumbot.procedure.intake.moves import take_moves
from forumbot.procedure.resolving import choices, first_aid, narrations
from forumbot.procedure.resolving.rounds import advance
from forumbot.procedure.rolling import free_rolls, results
from forumbot.procedure.update import Update
from forumbot.procedure.waiting import answering, deadlines
from forumbot.reading import board, prose
from forumbot.reading.context import Context
from forumbot.reading.moves import Declaration, Move
from forumbot.reading.parts import Parts
from forumbot.reading.split import split

MAX_POST_LENGTH = 100_000
MAX_COMMANDS, MAX_GM_COMMANDS = 30, 500
MAX_COMMAND_TEXT = 5000  # characters in all the commands of a post, unless it is a GM's


def take_post(update: Update, new: NewPost) -> None:
    body = new.post.body
    note_presence(update)
    was = answering.before(update)
    if update.by_dice_account:
        with between_fights.among_sheets(update, between_fights.awaited_in(update)):
            for rolled in board.read_rolls(body, update.house.dice_images):
                results.board_roll(update, rolled)
        advance(update)
        answering.say_if_stuck(update, was)
        return
    if (parts := parts_of(update, body)) is None:
        return
    if is_forged := board.imitates(body):
        _flag_forgery(update, body)
    commands = running.in_working_order(update, parts.commands)
    if not running.run_stage(update, commands, "first"):
        advance(update)
        return
    if update.house.onlooker:
        update.house.onlooker(parts, prose_context(update))
    moves = read_prose(update, parts, is_forged=is_forged)
    play(update, moves, commands, new)
    answering.answer(update, moves, was, dice_follow=new.dice_follow)
    agreements.remind(update, parts)


def read_prose(update: Update, parts: Parts, *, is_forged: bool = False) -> Sequence[Move]:
    """The moves that are for the fight. Those for a test between fights are taken here."""

    def read(some: Parts) -> Sequence[Move]:
        return prose.read(some, prose_context(update))

    moves = read(parts)
    if is_forged:
        return [move for move in moves if isinstance(move, Declaration)]
    return () if not update.fight.is_running and asked_tests.take(update, parts, moves, read) else moves


def take_orders(update: Update, orders: Orders) -> None:
    deadlines.run_clock(update.fight, update.now)
    commands = running.in_working_order(update, orders.commands)
    if running.run_stage(update, commands, "first") and orders.plays_on:
        play(update, (), commands)


def play(update: Update, moves: Sequence[Move], commands: Sequence[Given], new: NewPost | None = None) -> None:
    """The rest of a post, once its first commands have been run."""
    take_moves(update, moves)
    running.run_stage(update, commands, "after_prose")
    if new and update.fight.status == "open":
        holds.confirm(update)
    if not (new and new.dice_follow):
        advance(update)
    running.run_stage(update, commands, "inquiry")


def note_presence(update: Update) -> None:
    deadlines.run_clock(update.fight, update.now)
    accounts.recognise(update)
    if update.takes_part:
        update.fight.attended_round = update.scene.round


def parts_of(update: Update, body: Node) -> Parts | None:
    """None for a post that is too long to be read."""
    is_too_long = len(own_text(body)) > MAX_POST_LENGTH
    parts = None if is_too_long else split(body, update.house.language, update.house.markers)
    most = MAX_GM_COMMANDS if update.by_gm else MAX_COMMANDS
    if parts is None or len(parts.commands) > most:
        if update.takes_part or parts:
            update.notice("post_too_long", length=MAX_POST_LENGTH, commands=most)
        return None
    if not update.by_gm and sum(len(typed.rest) for typed in parts.commands) > MAX_COMMAND_TEXT:
        update.notice("commands_too_long", length=MAX_COMMAND_TEXT)
        return None
    return parts


def prose_context(update: Update) -> Context:
    fight, own, asked = update.fight, update.voices(), questions.answerable(update)
    is_open = fight.status == "open"
    due = {check.fighter: check.formula for check in fight.wait.due} if fight.wait and is_open else {}
    tests = {name: check.formula for name in fight.seats if (check := free_rolls.demanded(update, name))}
    return replace(
        update.context(),
        due=tests | due,
        narrating=tuple(dict.fromkeys([*update.memo.narrated, *narrations.owed_by_author(update)])),
        expects_intention=_may_declare(update, own) if is_open else bool(first_aid.patients(update)),
        question=next(iter(asked), None),
        questions=asked,
        read_backs=holds.open_to_author(update),
        descriptions={name: seat.descriptions for name, seat in fight.seats.items() if seat.descriptions},
        last_exchanges=fight.last_exchanges,
        choices=tuple(option for _, offer in choices.on_offer(update) for option in offer.options),
    )


def _may_declare(update: Update, own: tuple[str, ...]) -> bool:
    if not update.fight.round.has_begun:
        return update.fight.awaited_step in (1, None) and any(not update.scene.fighters[name].out for name in own)
    is_asked = any(doubt.is_about_intention for doubt in questions.of_author(update))
    return is_asked or bool(intentions.sourced_from(update)) or any(name in own for name in roll_call.missing(update))


def _flag_forgery(update: Update, body: Node) -> None:
    """The post's commands and intentions still count. The thread is told only that no die was taken."""
    if update.fight.status != "idle" and update.post is not None:
        update.emit(Flagged("forged_dice", update.post, update.author, after=own_text(body)))
    if update.fight.status == "open" and update.characters():
        update.decline("die_not_from_forum", *update.characters()[:1])
