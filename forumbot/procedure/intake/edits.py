"""Edits and deletions. Before the dice they count; after them they change nothing, and are flagged if they matter."""

from collections.abc import Hashable, Sequence
from dataclasses import dataclass, replace

from rapidfuzz import fuzz

from adapters.tree import Kind, Node, own_text
from forumbot.errors import Refusal
from forumbot.model.events import Flagged
from forumbot.model.memo import CommandText
from forumbot.model.question import Doubt
from forumbot.procedure.commands import running
from forumbot.procedure.declaring import intentions
from forumbot.procedure.intake import posts
from forumbot.procedure.resolving.rounds import advance
from forumbot.procedure.update import Update
from forumbot.reading import board, commands, prose
from forumbot.reading.context import Context
from forumbot.reading.moves import Declaration, Move, RollReport, RollRequest, Story
from forumbot.reading.orders import Act, RollNow
from forumbot.reading.parts import Parts, Passage
from forumbot.reading.split import split
from rules.errors import RuleError

TOUCHED_UP = 80  # out of 100: two texts this alike are the same one, with its spelling mended
COMPARED_LENGTH = 2000


@dataclass(frozen=True, slots=True)
class Edit:
    before: Node
    after: Node
    led_to_roll: bool
    is_latest: bool  # of its author's posts in the topic
    is_current: bool = True  # it belongs to the topic's present fight
    was_deleted: bool = False


def edited(update: Update, edit: Edit) -> None:
    house = update.services.house
    if update.by_dice_account:
        was, now = (board.read_rolls(body, house.dice_images) for body in (edit.before, edit.after))
        if edit.led_to_roll and was != now[: len(was)]:
            _flag(update, edit)
        return
    old, new = split(edit.before, house.language, house.markers), posts.parts_of(update, edit.after)
    if edit.was_deleted and edit.is_latest and not edit.led_to_roll and not update.memo.narrated:
        # Its deletion withdrew what it declared.
        update.memo.declared = []
        update.memo.commands = [one for one in update.memo.commands if running.name_of(update, one) != "action"]
        old = Parts(tuple(update.memo.commands))
    # A text is not kept if it was posted outside a fight; it must not pass for new once the fight resumes.
    if new is None or old == new or (update.fight.is_running and edit.before == Node(Kind.SPAN)):
        return
    posts.begin(update)
    is_awaited = edit.is_latest and any(name in update.voices() for name in update.fight.awaited)
    kept, added = _appended(old.passages, new.passages)
    reads_addition = bool(added) and (is_awaited or (edit.is_latest and not update.memo.declared))
    compared = replace(new, passages=kept) if reads_addition else new
    said, says = _gist(update, old), _gist(update, compared)
    # A GM's post can hold one intention that has had its dice and another that has not.
    live = intentions.sourced_from(update)
    if edit.led_to_roll and any(item[0] != "intention" or item[1] not in live for item in said - says):
        _flag(update, edit)
    if not edit.led_to_roll and _of_kind(said, "request") and not _of_kind(says, "request"):
        _withdraw_requests(update)
    if edit.is_current:
        fresh = _fresh_commands(update, old, new, edit)
        if board.imitates(edit.after) or update.memo.is_altered:
            posts.take(update, Parts(fresh))
        elif reads_addition:
            posts.take(update, Parts(fresh, added))
        else:
            dropped = _of_kind(said, "intention") - _of_kind(says, "intention", "doubt")
            _read_again(update, edit, old, replace(new, commands=fresh), dropped, is_awaited)
    posts.conclude(update)


def deleted(update: Update, body: Node, *, led_to_roll: bool) -> None:
    if update.post is None:
        return
    posts.begin(update)
    if led_to_roll:
        update.emit(Flagged("deleted_after_roll", update.post, update.author, before=own_text(body)))
    for name in intentions.sourced_from(update):
        intentions.withdraw(update, name)
    if not led_to_roll:
        _withdraw_requests(update)
    advance(update)


def _of_kind(gist: set[tuple[Hashable, ...]], *kinds: str) -> set[Hashable]:
    """For intentions, this gives their fighters."""
    return {item[1] for item in gist if item[0] in kinds}


def _withdraw_requests(update: Update) -> None:
    for round_ in (update.fight.round, update.fight.next_round):
        round_.requests = {name: post for name, post in round_.requests.items() if post != update.post}
    update.memo.commands = [one for one in update.memo.commands if running.name_of(update, one) != "jet"]


def _flag(update: Update, edit: Edit) -> None:
    update.memo.is_altered = True
    if update.post is not None:
        update.emit(
            Flagged("edited_after_roll", update.post, update.author, own_text(edit.before), own_text(edit.after))
        )


def _read_again(update: Update, edit: Edit, old: Parts, new: Parts, dropped: set[Hashable], is_awaited: bool) -> None:
    """A post is read again if it holds an intention that can still change, or if it is rewritten into an answer."""
    live = intentions.sourced_from(update)
    is_rewritten = not _is_touched_up(old.passages, new.passages)
    is_unused = not update.memo.declared and not update.memo.narrated
    is_opening = any(running.name_of(update, command) == "combat" for command in (*old.commands, *new.commands))
    if is_opening or not (live or (is_awaited and is_unused and not edit.led_to_roll)):
        posts.take(update, Parts(new.commands))
        return
    before = prose.read(old, posts.prose_context(update))
    follows_prompt = update.post is not None and update.post > (update.fight.clock.prompt_post or 0)

    def is_news(move: Move) -> bool:
        if isinstance(move, Story):
            return is_unused and is_rewritten and follows_prompt
        if isinstance(move, Declaration) and move.fighter not in live:
            return move not in before and (move.fighter not in update.memo.declared)
        return move not in before and (edit.is_latest or isinstance(move, Declaration | Doubt))

    for name in live:
        if name in dropped:
            intentions.withdraw(update, name)
    posts.take(update, new, lambda moves: [move for move in moves if is_news(move)])


def _appended(old: Sequence[Passage], new: Sequence[Passage]) -> tuple[tuple[Passage, ...], tuple[Passage, ...]]:
    """The old passages as they now stand, and the text added after them; nothing is added if they were rewritten."""
    if len(new) < len(old):
        return tuple(new), ()
    kept, added = list(new[: len(old)]), list(new[len(old) :])
    if old and kept[-1].text.startswith(old[-1].text) and (rest := kept[-1].text[len(old[-1].text) :]):
        is_new_sentence = rest.startswith("\n") or (
            rest.startswith(" ") and old[-1].text.endswith((".", "!", "?", "…"))
        )
        if is_new_sentence:
            added.insert(0, replace(kept[-1], text=rest.strip()))
            kept[-1] = old[-1]
    return (tuple(kept), tuple(added)) if _is_touched_up(old, kept) else (tuple(new), ())


def _is_touched_up(old: Sequence[Passage], new: Sequence[Passage]) -> bool:
    return len(old) == len(new) and all(_likeness(a.text, b.text) >= TOUCHED_UP for a, b in zip(old, new, strict=True))


def _likeness(one: str, other: str) -> float:
    return fuzz.ratio(one[:COMPARED_LENGTH], other[:COMPARED_LENGTH])


def _fresh_commands(update: Update, old: Parts, new: Parts, edit: Edit) -> tuple[CommandText, ...]:
    """Those to run: a refused one that was edited, one added to the latest post, an `!action` that can still change."""
    accepted, earlier = list(update.memo.commands), list(old.commands)
    changed, unchanged_refused = [], []
    for command in new.commands:
        was_there = command in accepted or command in earlier
        unchanged_refused += [command] if was_there and command not in update.memo.commands else []
        for pool in (accepted, earlier):
            if command in pool:
                pool.remove(command)
        changed += [] if was_there else [command]
    refused = [command for command in earlier if command not in accepted]
    fresh = []
    for command in changed:
        name = running.name_of(update, command)
        kin = [one for one in accepted if running.name_of(update, one) == name] + refused
        origin = max(kin, key=lambda one: _likeness(one.word + one.rest, command.word + command.rest), default=None)
        if origin in accepted:
            accepted.remove(origin)
            fresh += [command] if _redeclares(update, command) else []
        elif origin in refused:
            refused.remove(origin)
            fresh.append(command)
        elif edit.is_latest:
            fresh.append(command)
    # Those that were refused because of it get their chance too.
    after = new.commands[new.commands.index(fresh[0]) :] if fresh else ()
    return tuple(command for command in after if command in fresh or command in unchanged_refused)


def _redeclares(update: Update, command: CommandText) -> bool:
    live = intentions.sourced_from(update)
    order = _order(command, update.context())
    return isinstance(order, Act) and any(name in live for name in order.fighters or update.voices())


def _order(command: CommandText, context: Context) -> object:
    try:
        return commands.read(command, context)
    except (Refusal, RuleError):
        return None


def _gist(update: Update, parts: Parts) -> set[tuple[Hashable, ...]]:
    """Who does what to whom, and the rolls: all that an edit after the dice is flagged for.

    Both versions of a post are read alike, as if nobody were out, so that only the text can make them differ.
    """
    scene = update.scene.copy()
    for fighter in scene.fighters.values():
        fighter.out = False
    due = dict.fromkeys(update.characters(), update.system.usual_dice)
    context = replace(
        update.context(), scene=scene, due=due, narrating=tuple(update.memo.narrated), expects_intention=True
    )
    gist: set[tuple[Hashable, ...]] = set()
    for move in (*prose.read(parts, context), *(_order(command, context) for command in parts.commands)):
        if isinstance(move, Declaration):
            gist.add(("intention", move.fighter, move.intention.action, move.intention.targets))
        elif isinstance(move, Act):
            names = move.fighters or update.voices()[:1]
            gist |= {("intention", name, move.intention.action, move.intention.targets) for name in names}
        elif isinstance(move, RollRequest | RollNow):
            gist.add(("request", move.trial.dice, move.trial.traits, move.trial.difficulty))
        elif isinstance(move, RollReport):
            gist.add(("result", move.fighter, move.faces, move.total, move.number))
        elif isinstance(move, Doubt) and move.draft:
            gist.add(("doubt", move.fighter))
    return gist
