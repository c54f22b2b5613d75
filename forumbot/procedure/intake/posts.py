"""Takes a new post: its commands, then its prose, then its rolls."""

from collections.abc import Callable, Sequence
from dataclasses import replace

from adapters.tree import Node, own_text
from forumbot.errors import Refusal
from forumbot.model.events import Flagged, Heard
from forumbot.model.memo import CommandText
from forumbot.model.question import Doubt
from forumbot.procedure.characters import accounts, between_fights
from forumbot.procedure.commands import running
from forumbot.procedure.declaring import intentions
from forumbot.procedure.resolving import choices
from forumbot.procedure.resolving.rounds import advance
from forumbot.procedure.rolling import free_rolls, requests, results
from forumbot.procedure.update import Update
from forumbot.procedure.waiting import deadlines
from forumbot.reading import board, prose
from forumbot.reading.context import Context
from forumbot.reading.moves import Declaration, Move, Pick, RollReport, RollRequest, Story
from forumbot.reading.parts import Parts
from forumbot.reading.split import split
from rules.errors import RuleError
from rules.scene import Intention

MAX_POST_LENGTH = 100_000
MAX_COMMANDS, MAX_GM_COMMANDS = 30, 500

_AFTER_PROSE = ("jet", "choix", "suite")  # they depend on the intention that the same post declares
_AFTER_DICE = ("état", "chances", "journal", "aide")

Sift = Callable[[Sequence[Move]], Sequence[Move]]


def hear(update: Update, body: Node, *, dice_follow: bool = False) -> None:
    """`dice_follow`: the forum's own dice are in the very next post, so the bot must not roll in their place."""
    begin(update)
    house = update.services.house
    if update.by_dice_account:
        for rolled in board.read_rolls(body, house.dice_images):
            results.board_roll(update, rolled)
        advance(update)
    elif parts := parts_of(update, body):
        if board.imitates(body):
            _forged(update, body, parts)
        else:
            take(update, parts, dice_follow=dice_follow)
    conclude(update)


def begin(update: Update) -> None:
    deadlines.run_clock(update.fight, update.now)
    accounts.recognise(update)
    if update.voices() or update.by_gm:
        update.fight.attended_round = update.scene.round


def conclude(update: Update) -> None:
    if update.read and update.post is not None:
        update.emit(Heard(update.post, update.author, tuple(update.read)))


def parts_of(update: Update, body: Node) -> Parts | None:
    house = update.services.house
    is_too_long = len(own_text(body)) > MAX_POST_LENGTH
    parts = None if is_too_long else split(body, house.language, house.markers)
    most = MAX_GM_COMMANDS if update.by_gm else MAX_COMMANDS
    if parts is None or len(parts.commands) > most:
        if update.voices() or update.by_gm or parts:
            update.notice("post_too_long", length=MAX_POST_LENGTH, commands=most)
        return None
    return parts


def take(update: Update, parts: Parts, sift: Sift = tuple, *, dice_follow: bool = False) -> None:
    """`sift` keeps, of the moves that the prose holds, those that are to count."""
    opened = update.fight.key
    named = [(running.name_of(update, command), command) for command in _in_working_order(update, parts.commands)]
    if not (update.fight.is_running or update.by_gm):
        # Outside a fight, `!word` from a member is as likely meant for another bot, or for nobody.
        named = [(name, command) for name, command in named if name]
    for name, command in named:
        is_refused = name not in _AFTER_PROSE + _AFTER_DICE and not running.run(update, command)
        if is_refused and name == "combat" and update.by_gm:
            # The rest of the post is for a fight that did not open: it is tried again when the post is mended.
            advance(update)
            return
    update.commanded = set(update.declared)
    if parts.passages:
        _take_moves(update, sift(prose.read(parts, prose_context(update))), is_opening=update.fight.key != opened)
    _run(update, [command for name, command in named if name in _AFTER_PROSE])
    if not dice_follow:
        advance(update)
    _run(update, [command for name, command in named if name in _AFTER_DICE])


def prose_context(update: Update) -> Context:
    fight, own = update.fight, update.voices()
    is_open = fight.status == "open"
    due = {check.fighter: check.formula for check in fight.wait.due} if fight.wait and is_open else {}
    tests = {name: check.formula for name in fight.seats if (check := free_rolls.demanded(update, name))}
    return replace(
        update.context(),
        due=tests | due,
        narrating=tuple(dict.fromkeys([*update.memo.narrated, *_narrators(update)])),
        expects_intention=is_open and _may_declare(update, own),
        question=update.question,
        choices=tuple(option for _, offer in choices.on_offer(update) for option in offer.options),
    )


def _may_declare(update: Update, own: tuple[str, ...]) -> bool:
    if not update.fight.round.has_begun:
        return update.fight.awaited_step in (1, None) and any(not update.scene.fighters[name].out for name in own)
    return bool(intentions.sourced_from(update)) or any(name in own for name in intentions.missing(update))


def _in_working_order(update: Update, given: Sequence[CommandText]) -> list[CommandText]:
    """`!combat` and `!reprise` come before the sheets that they are for, wherever the GM wrote them."""
    ordered: list[CommandText] = []
    start = 0
    for command in given:
        name = running.name_of(update, command)
        ordered.insert(start if name in ("combat", "reprise") else len(ordered), command)
        if name in ("fin", "pause", "combat", "reprise"):
            start = len(ordered)
    return ordered


def _run(update: Update, given: Sequence[CommandText]) -> None:
    for command in given:
        running.run(update, command)


def _forged(update: Update, body: Node, parts: Parts) -> None:
    """The rest of the post still counts. The thread is told only that no die was taken."""
    fight = update.fight
    if fight.status != "idle" and update.post is not None:
        update.emit(Flagged("forged_dice", update.post, update.author, after=own_text(body)))
    if fight.status == "open" and update.characters():
        update.decline("die_not_from_forum", *update.characters()[:1])
    take(update, parts, lambda moves: [move for move in moves if isinstance(move, Declaration)])


def _narrators(update: Update) -> list[str]:
    """A narration comes after the post that told who won."""
    fight, own = update.fight, update.voices()
    if fight.status != "open" or fight.clock.prompt_post is None:
        return []
    owed = [narration.fighter for narration in fight.narrations]
    return [
        name
        for name in (owed if fight.is_fast else owed[:1])
        if name in own and (fight.is_fast or name in fight.awaited)
    ]


def _take_moves(update: Update, moves: Sequence[Move], *, is_opening: bool) -> None:
    is_playing = update.fight.status == "open" and not is_opening
    if is_playing and Story() in moves:
        _narrate(update, moves)
    # Intentions first, since a roll that is asked for with one is for that one.
    for move in sorted(moves, key=lambda move: not isinstance(move, Declaration)):
        if isinstance(move, Declaration | Doubt) and not is_playing and not _is_about_a_test(update, move):
            continue
        try:
            _take_move(update, move)
        except (Refusal, RuleError) as error:
            update.note_read("question", reason=error.key)
            update.refuse(error)
    if is_playing and list(moves) == [Story()] and update.by_gm and not update.declared and not update.memo.narrated:
        intentions.nudge_gm(update)


def _is_about_a_test(update: Update, move: Declaration | Doubt) -> bool:
    seat = update.fight.seats.get(move.fighter or "")
    return isinstance(move, Doubt) and move.draft is None and seat is not None and seat.demand is not None


def _take_move(update: Update, move: Move) -> None:
    if isinstance(move, Declaration):
        _declare(update, move)
    elif isinstance(move, RollRequest):
        _request(update, move)
    elif isinstance(move, RollReport) and move.fighter in update.voices():
        results.report(update, move)
    elif isinstance(move, Pick) and not any(choices.looks_ahead(update, name) for name in update.characters()):
        choices.choose(update, (), move.option)
        update.note_read("command", name="choix")
    elif isinstance(move, Doubt):
        _doubt(update, move)


def _narrate(update: Update, moves: Sequence[Move]) -> None:
    fight, narrators = update.fight, _narrators(update)
    if not narrators:
        return
    fight.narrations = (
        [owed for owed in fight.narrations if owed.fighter not in narrators] if fight.is_fast else fight.narrations[1:]
    )
    update.memo.narrated += narrators
    update.note_read("narration", fighter=narrators[0])
    awaited = [name for name in update.characters() if name in intentions.missing(update)]
    if fight.is_fast and awaited and not any(isinstance(move, Declaration | Doubt) for move in moves):
        update.ask(Doubt("no_attempt", awaited[0]))


def _declare(update: Update, move: Declaration) -> None:
    """Prose gives way to a command in the same post. It changes an intention after step 1 only if it names a target."""
    name, fight = move.fighter, update.fight
    if name not in update.voices() or update.scene.fighters[name].out or name in update.commanded:
        return
    is_narrating = name in update.memo.narrated
    is_awaited = name in intentions.missing(update)
    if not move.intention.targets and fight.round.has_begun and not (is_awaited or is_narrating):
        return
    if intentions.is_frozen(update, name):
        if move.intention.targets != update.scene.intention(name).targets and not fight.has_played(name):
            update.decline("intention_locked", name)
        return
    intention = move.intention
    if (earlier := update.scene.intentions.get(name)) and not is_narrating and not intentions.is_done(update, name):
        intention = _over(update, name, intention, earlier)
    try:
        intentions.accept(update, name, intentions.complete(update, name, intention), reads_back=is_narrating)
    except intentions.Unclear as unclear:
        if not intentions.is_done(update, name):
            update.ask(unclear.doubt)


def _over(update: Update, name: str, intention: Intention, earlier: Intention) -> Intention:
    """Telling the same attempt again, as people do when they roll, loses nothing of what was first said."""
    if not intention.targets and update.system.action(intention.action).target == "opponent":
        intention = replace(intention, targets=earlier.targets)
    is_rewritten = update.fight.round.sources.get(name) == update.post
    if is_rewritten or (intention.action, intention.targets) != (earlier.action, earlier.targets):
        return intention
    goal, weapon = intention.goal or earlier.goal, intention.weapon or earlier.weapon
    return replace(intention, goal=goal, weapon=weapon, arguments=earlier.arguments | intention.arguments)


def _request(update: Update, move: RollRequest) -> None:
    if move.trial.traits and move.trial.dice == update.system.usual_dice:
        # In `1d10 + Force`, the die says nothing that the rules do not.
        move = replace(move, trial=replace(move.trial, dice=None))
    if not move.roll_now:
        if update.by_gm and update.fight.status != "idle":
            requests.demand(update, move.fighters, move.trial, of_everyone=move.everyone)
        return
    is_bare = not move.trial.dice and not move.trial.traits
    update.check_speaks_for(move.fighters)
    if update.fight.status == "idle" and move.trial.traits:
        between_fights.roll(update, move.trial)
    elif not is_bare or (
        move.fighters and (update.fight.status == "open" or free_rolls.demanded(update, move.fighters[0]))
    ):
        declared = [name for name in update.characters() if is_bare and name in update.declared]
        requests.request(update, tuple(dict.fromkeys([*move.fighters, *declared])), move.trial)


def _doubt(update: Update, doubt: Doubt) -> None:
    name = doubt.fighter
    is_about_intention = doubt.reason in ("which_target", "no_attempt")
    if not update.voices() or (is_about_intention and name in update.declared):
        return
    if doubt.reason == "no_attempt" and not set(update.characters()) & set(intentions.missing(update)):
        return
    if is_about_intention and name and (intentions.is_frozen(update, name) or intentions.is_done(update, name)):
        return
    update.ask(doubt, results.shown_due(update, name) if name and not is_about_intention else None)
