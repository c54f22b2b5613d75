"""Edits and deletions. Before the dice they count; after them they change nothing, and are flagged if they matter."""

from collections.abc import Sequence
from dataclasses import replace

from adapters.tree import Kind, Node, own_text
from forumbot.model.events import Flagged
from forumbot.model.question import Doubt
from forumbot.procedure.commands import running
from forumbot.procedure.declaring import intentions
from forumbot.procedure.duels import challenges
from forumbot.procedure.inputs import DeletedPost, EditedPost
from forumbot.procedure.intake import posts, versions
from forumbot.procedure.intake.versions import Version
from forumbot.procedure.resolving.rounds import advance
from forumbot.procedure.rolling import requests
from forumbot.procedure.update import Update
from forumbot.procedure.waiting import answering
from forumbot.reading import board
from forumbot.reading.context import Context
from forumbot.reading.moves import Declaration, Move, Story
from forumbot.reading.parts import Parts
from forumbot.reading.split import split


def take_edit(update: Update, edit: EditedPost) -> None:
    """Each version is read once, and only what differs is taken, as a post would be."""
    was, fight = edit.was, update.fight
    if update.by_dice_account:
        before, after = (board.read_rolls(body, update.house.dice_images) for body in (was.body, edit.body))
        if was.led_to_roll and before != after[: len(before)]:
            _flag(update, edit)
        return
    old, new = _as_taken(update, edit), posts.parts_of(update, edit.body)
    # A text is not kept if it was posted outside a fight; it must not pass for new once the fight resumes.
    if new is None or old == new or (fight.is_running and was.body == Node(Kind.SPAN)):
        return
    posts.note_presence(update)
    found = answering.before(update)
    is_current = was.fight == fight.key or not fight.is_running
    is_awaited = edit.is_latest and any(name in update.voices() for name in fight.awaited)
    kept, added = versions.appended(old.passages, new.passages)
    if not is_awaited and not (edit.is_latest and not update.memo.declared):
        kept, added = new.passages, ()
    live = intentions.sourced_from(update)
    is_open_to_change = is_current and not added and _can_change(update, edit, (old, new), live, is_awaited)
    context = posts.prose_context(update) if is_open_to_change else _context_for_comparing(update)
    # A story is read more closely from someone who is awaited, as its author was when it declared.
    context = replace(context, awaited=(*context.awaited, *update.memo.declared))
    said, says = (versions.read(parts, context) for parts in (old, replace(new, passages=kept)))
    _check_against_dice(update, edit, said, says, live)
    if not is_current:
        return
    commands = running.in_working_order(update, versions.fresh_commands(update, said, says, edit.is_latest, live))
    is_trusted = not board.imitates(edit.body) and not update.memo.is_altered
    moves = _rewritten(update, edit, said, says, live) if is_trusted and is_open_to_change else ()
    if not running.run_stage(update, commands, "first"):
        advance(update)
        return
    if is_trusted and added:
        moves = posts.read_prose(update, Parts(new.commands, added))
    posts.play(update, moves, commands)
    if moves:
        answering.answer(update, moves, found)


def take_deletion(update: Update, deletion: DeletedPost) -> None:
    was = deletion.was
    posts.note_presence(update)
    if not was.led_to_roll:
        _withdraw_requests(update)
    elif not deletion.is_split_off:
        update.emit(Flagged("deleted_after_roll", was.id, update.author, before=own_text(was.body)))
    for name in intentions.sourced_from(update):
        intentions.withdraw(update, name)
    if challenge := challenges.issued_here(update):
        challenges.decline(update, challenge)
    advance(update)


def _as_taken(update: Update, edit: EditedPost) -> Parts:
    """The post's earlier version. If it comes back from a deletion, which withdrew what it declared, that is news."""
    was, memo = edit.was, update.memo
    if not (was.is_deleted and edit.is_latest and not was.led_to_roll and not memo.narrated):
        return split(was.body, update.house.language, update.house.markers)
    memo.declared, memo.commands = [], versions.without(update, memo.commands, "action")
    return Parts(tuple(memo.commands))


def _can_change(update: Update, edit: EditedPost, both: Sequence[Parts], live: list[str], is_awaited: bool) -> bool:
    """Its prose counts again if it holds an intention that can still change, or if it is rewritten into an answer."""
    commands = [typed for parts in both for typed in parts.commands]
    if versions.without(update, commands, "fight") != commands:
        return False
    is_unused = not update.memo.declared and not update.memo.narrated
    return bool(live) or (is_awaited and is_unused and not edit.was.led_to_roll)


def _context_for_comparing(update: Update) -> Context:
    """As if nobody were out and a roll were due, so that nothing that has happened since hides a difference."""
    scene = update.scene.copy()
    for fighter in scene.fighters.values():
        fighter.out = False
    due = dict.fromkeys(update.characters(), update.system.usual_dice)
    return replace(
        update.context(), scene=scene, due=due, narrating=tuple(update.memo.narrated), expects_intention=True
    )


def _check_against_dice(update: Update, edit: EditedPost, said: Version, says: Version, live: list[str]) -> None:
    if not edit.was.led_to_roll:
        if said.asks_for_roll and not says.asks_for_roll:
            _withdraw_requests(update)
        return
    # A GM's post can hold one intention that has had its dice and another that has not.
    has_changed = any(point.kind != "intention" or point.fighter not in live for point in said.gist - says.gist)
    if has_changed or not says.has_purposes_of(said):
        _flag(update, edit)


def _rewritten(update: Update, edit: EditedPost, said: Version, says: Version, live: list[str]) -> Sequence[Move]:
    """Withdraws the intentions that are gone from the post, and gives the moves that are new in it."""
    for name in set(live) & (said.fighters("intention") - says.fighters("intention", "doubt")):
        intentions.withdraw(update, name)
    memo, prompt = update.memo, update.fight.clock.prompt_post or 0
    is_new_story = not versions.is_touched_up(said.parts.passages, says.parts.passages) and edit.was.id > prompt

    def is_news(move: Move) -> bool:
        if isinstance(move, Story):
            return is_new_story and not memo.declared and not memo.narrated
        if isinstance(move, Declaration) and move.fighter not in live:
            return not said.holds(move) and move.fighter not in memo.declared
        return not said.holds(move) and (edit.is_latest or isinstance(move, Declaration | Doubt))

    return [move for move in says.moves if is_news(move)]


def _withdraw_requests(update: Update) -> None:
    requests.withdraw(update)
    update.memo.commands = versions.without(update, update.memo.commands, "roll")


def _flag(update: Update, edit: EditedPost) -> None:
    update.memo.is_altered = True
    before, after = own_text(edit.was.body), own_text(edit.body)
    update.emit(Flagged("edited_after_roll", edit.was.id, update.author, before, after))
