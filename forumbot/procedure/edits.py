"""Edits and deletions. Before the dice they count; after them they change nothing, and are flagged if they matter."""

from collections.abc import Hashable, Sequence
from dataclasses import dataclass, replace

from rapidfuzz import fuzz

from adapters.tree import Kind, Node, own_text
from forumbot.procedure import commanding, hearing, intentions
from forumbot.procedure.events import Flagged
from forumbot.procedure.rounds import advance
from forumbot.procedure.turn import Turn
from forumbot.reading import board, commands, prose
from forumbot.reading.context import Context
from forumbot.reading.moves import Declaration, Doubt, Move, RollReport, RollRequest, Story
from forumbot.reading.orders import Act, Refusal, RollNow
from forumbot.reading.parts import CommandText, Parts, Passage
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


def edited(turn: Turn, edit: Edit) -> None:
    house = turn.services.house
    if turn.by_dice_account:
        was, now = (board.read_rolls(body, house.dice_images) for body in (edit.before, edit.after))
        if edit.led_to_roll and was != now[: len(was)]:
            _flag(turn, edit)
        return
    old, new = split(edit.before, house.language, house.markers), hearing.parts_of(turn, edit.after)
    if edit.was_deleted and edit.is_latest and not edit.led_to_roll and not turn.memo.narrated:
        # Its deletion withdrew what it declared.
        turn.memo.declared = []
        turn.memo.commands = [one for one in turn.memo.commands if commanding.name_of(turn, one) != "action"]
        old = Parts(tuple(turn.memo.commands))
    # A text is not kept if it was posted outside a fight; it must not pass for new once the fight resumes.
    if new is None or old == new or (turn.fight.is_running and edit.before == Node(Kind.SPAN)):
        return
    hearing.begin(turn)
    is_awaited = edit.is_latest and any(name in turn.voices() for name in turn.fight.awaited)
    kept, added = _appended(old.passages, new.passages)
    reads_addition = bool(added) and (is_awaited or (edit.is_latest and not turn.memo.declared))
    compared = replace(new, passages=kept) if reads_addition else new
    said, says = _gist(turn, old), _gist(turn, compared)
    # A GM's post can hold one intention that has had its dice and another that has not.
    live = intentions.sourced_from(turn)
    if edit.led_to_roll and any(item[0] != "intention" or item[1] not in live for item in said - says):
        _flag(turn, edit)
    if not edit.led_to_roll and _of_kind(said, "request") and not _of_kind(says, "request"):
        _withdraw_requests(turn)
    if edit.is_current:
        fresh = _fresh_commands(turn, old, new, edit)
        if board.imitates(edit.after) or turn.memo.is_altered:
            hearing.take(turn, Parts(fresh))
        elif reads_addition:
            hearing.take(turn, Parts(fresh, added))
        else:
            dropped = _of_kind(said, "intention") - _of_kind(says, "intention", "doubt")
            _read_again(turn, edit, old, replace(new, commands=fresh), dropped, is_awaited)
    hearing.conclude(turn)


def deleted(turn: Turn, body: Node, *, led_to_roll: bool) -> None:
    if turn.post is None:
        return
    hearing.begin(turn)
    if led_to_roll:
        turn.emit(Flagged("deleted_after_roll", turn.post, turn.author, before=own_text(body)))
    for name in intentions.sourced_from(turn):
        intentions.withdraw(turn, name)
    if not led_to_roll:
        _withdraw_requests(turn)
    advance(turn)


def _of_kind(gist: set[tuple[Hashable, ...]], *kinds: str) -> set[Hashable]:
    """For intentions, this gives their fighters."""
    return {item[1] for item in gist if item[0] in kinds}


def _withdraw_requests(turn: Turn) -> None:
    for round_ in (turn.fight.round, turn.fight.next_round):
        round_.requests = {name: post for name, post in round_.requests.items() if post != turn.post}
    turn.memo.commands = [one for one in turn.memo.commands if commanding.name_of(turn, one) != "jet"]


def _flag(turn: Turn, edit: Edit) -> None:
    turn.memo.is_altered = True
    if turn.post is not None:
        turn.emit(Flagged("edited_after_roll", turn.post, turn.author, own_text(edit.before), own_text(edit.after)))


def _read_again(turn: Turn, edit: Edit, old: Parts, new: Parts, dropped: set[Hashable], is_awaited: bool) -> None:
    """A post is read again if it holds an intention that can still change, or if it is rewritten into an answer."""
    live = intentions.sourced_from(turn)
    is_rewritten = not _is_touched_up(old.passages, new.passages)
    is_unused = not turn.memo.declared and not turn.memo.narrated
    is_opening = any(commanding.name_of(turn, command) == "combat" for command in (*old.commands, *new.commands))
    if is_opening or not (live or (is_awaited and is_unused and not edit.led_to_roll)):
        hearing.take(turn, Parts(new.commands))
        return
    before = prose.read(old, hearing.prose_context(turn))
    follows_prompt = turn.post is not None and turn.post > (turn.fight.clock.prompt_post or 0)

    def is_news(move: Move) -> bool:
        if isinstance(move, Story):
            return is_unused and is_rewritten and follows_prompt
        if isinstance(move, Declaration) and move.fighter not in live:
            return move not in before and (move.fighter not in turn.memo.declared)
        return move not in before and (edit.is_latest or isinstance(move, Declaration | Doubt))

    for name in live:
        if name in dropped:
            intentions.withdraw(turn, name)
    hearing.take(turn, new, lambda moves: [move for move in moves if is_news(move)])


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


def _fresh_commands(turn: Turn, old: Parts, new: Parts, edit: Edit) -> tuple[CommandText, ...]:
    """Those to run: a refused one that was edited, one added to the latest post, an `!action` that can still change."""
    accepted, earlier = list(turn.memo.commands), list(old.commands)
    changed, unchanged_refused = [], []
    for command in new.commands:
        was_there = command in accepted or command in earlier
        unchanged_refused += [command] if was_there and command not in turn.memo.commands else []
        for pool in (accepted, earlier):
            if command in pool:
                pool.remove(command)
        changed += [] if was_there else [command]
    refused = [command for command in earlier if command not in accepted]
    fresh = []
    for command in changed:
        name = commanding.name_of(turn, command)
        kin = [one for one in accepted if commanding.name_of(turn, one) == name] + refused
        origin = max(kin, key=lambda one: _likeness(one.word + one.rest, command.word + command.rest), default=None)
        if origin in accepted:
            accepted.remove(origin)
            fresh += [command] if _redeclares(turn, command) else []
        elif origin in refused:
            refused.remove(origin)
            fresh.append(command)
        elif edit.is_latest:
            fresh.append(command)
    # Those that were refused because of it get their chance too.
    after = new.commands[new.commands.index(fresh[0]) :] if fresh else ()
    return tuple(command for command in after if command in fresh or command in unchanged_refused)


def _redeclares(turn: Turn, command: CommandText) -> bool:
    live = intentions.sourced_from(turn)
    order = _order(command, turn.context())
    return isinstance(order, Act) and any(name in live for name in order.fighters or turn.voices())


def _order(command: CommandText, context: Context) -> object:
    try:
        return commands.read(command, context)
    except (Refusal, RuleError):
        return None


def _gist(turn: Turn, parts: Parts) -> set[tuple[Hashable, ...]]:
    """Who does what to whom, and the rolls: all that an edit after the dice is flagged for.

    Both versions of a post are read alike, as if nobody were out, so that only the text can make them differ.
    """
    scene = turn.scene.copy()
    for fighter in scene.fighters.values():
        fighter.out = False
    due = dict.fromkeys(turn.characters(), turn.system.usual_dice)
    context = replace(turn.context(), scene=scene, due=due, narrating=tuple(turn.memo.narrated), expects_intention=True)
    gist: set[tuple[Hashable, ...]] = set()
    for move in (*prose.read(parts, context), *(_order(command, context) for command in parts.commands)):
        if isinstance(move, Declaration):
            gist.add(("intention", move.fighter, move.intention.action, move.intention.targets))
        elif isinstance(move, Act):
            names = move.fighters or turn.voices()[:1]
            gist |= {("intention", name, move.intention.action, move.intention.targets) for name in names}
        elif isinstance(move, RollRequest | RollNow):
            gist.add(("request", move.trial.dice, move.trial.traits, move.trial.difficulty))
        elif isinstance(move, RollReport):
            gist.add(("result", move.fighter, move.faces, move.total, move.number))
        elif isinstance(move, Doubt) and move.draft:
            gist.add(("doubt", move.fighter))
    return gist
