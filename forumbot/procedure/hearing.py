"""Takes a new post: its commands, then its prose, then its rolls."""

from collections.abc import Callable, Sequence
from dataclasses import replace

from adapters.tree import Node, own_text
from forumbot.procedure import accounts, choices, commanding, deadlines, intentions, lobby, requests, results, trials
from forumbot.procedure.events import Flagged, Heard
from forumbot.procedure.rounds import advance
from forumbot.procedure.turn import Turn
from forumbot.reading import board, prose
from forumbot.reading.context import Context
from forumbot.reading.moves import Declaration, Doubt, Move, Pick, RollReport, RollRequest, Story
from forumbot.reading.orders import Refusal
from forumbot.reading.parts import CommandText, Parts
from forumbot.reading.split import split
from rules.errors import RuleError
from rules.scene import Intention

MAX_POST_LENGTH = 100_000
MAX_COMMANDS, MAX_GM_COMMANDS = 30, 500

_AFTER_PROSE = ("jet", "choix", "suite")  # they depend on the intention that the same post declares
_AFTER_DICE = ("état", "chances", "journal", "aide")

Sift = Callable[[Sequence[Move]], Sequence[Move]]


def hear(turn: Turn, body: Node, *, dice_follow: bool = False) -> None:
    """`dice_follow`: the forum's own dice are in the very next post, so the bot must not roll in their place."""
    begin(turn)
    house = turn.services.house
    if turn.by_dice_account:
        for rolled in board.read_rolls(body, house.dice_images):
            results.board_roll(turn, rolled)
        advance(turn)
    elif parts := parts_of(turn, body):
        if board.imitates(body):
            _forged(turn, body, parts)
        else:
            take(turn, parts, dice_follow=dice_follow)
    conclude(turn)


def begin(turn: Turn) -> None:
    deadlines.run_clock(turn.fight, turn.now)
    accounts.recognise(turn)
    if turn.voices() or turn.by_gm:
        turn.fight.attended_round = turn.scene.round


def conclude(turn: Turn) -> None:
    if turn.read and turn.post is not None:
        turn.emit(Heard(turn.post, turn.author, tuple(turn.read)))


def parts_of(turn: Turn, body: Node) -> Parts | None:
    house = turn.services.house
    is_too_long = len(own_text(body)) > MAX_POST_LENGTH
    parts = None if is_too_long else split(body, house.language, house.markers)
    most = MAX_GM_COMMANDS if turn.by_gm else MAX_COMMANDS
    if parts is None or len(parts.commands) > most:
        if turn.voices() or turn.by_gm or parts:
            turn.notice("post_too_long", length=MAX_POST_LENGTH, commands=most)
        return None
    return parts


def take(turn: Turn, parts: Parts, sift: Sift = tuple, *, dice_follow: bool = False) -> None:
    """`sift` keeps, of the moves that the prose holds, those that are to count."""
    opened = turn.fight.key
    named = [(commanding.name_of(turn, command), command) for command in _in_working_order(turn, parts.commands)]
    if not (turn.fight.is_running or turn.by_gm):
        # Outside a fight, `!word` from a member is as likely meant for another bot, or for nobody.
        named = [(name, command) for name, command in named if name]
    for name, command in named:
        is_refused = name not in _AFTER_PROSE + _AFTER_DICE and not commanding.run(turn, command)
        if is_refused and name == "combat" and turn.by_gm:
            # The rest of the post is for a fight that did not open: it is tried again when the post is mended.
            advance(turn)
            return
    turn.commanded = set(turn.declared)
    if parts.passages:
        _take_moves(turn, sift(prose.read(parts, prose_context(turn))), is_opening=turn.fight.key != opened)
    _run(turn, [command for name, command in named if name in _AFTER_PROSE])
    if not dice_follow:
        advance(turn)
    _run(turn, [command for name, command in named if name in _AFTER_DICE])


def prose_context(turn: Turn) -> Context:
    fight, own = turn.fight, turn.voices()
    is_open = fight.status == "open"
    due = {check.fighter: check.formula for check in fight.wait.due} if fight.wait and is_open else {}
    tests = {name: check.formula for name in fight.seats if (check := trials.demanded(turn, name))}
    return replace(
        turn.context(),
        due=tests | due,
        narrating=tuple(dict.fromkeys([*turn.memo.narrated, *_narrators(turn)])),
        expects_intention=is_open and _may_declare(turn, own),
        question=turn.question,
        choices=tuple(option for _, offer in choices.on_offer(turn) for option in offer.options),
    )


def _may_declare(turn: Turn, own: tuple[str, ...]) -> bool:
    if not turn.fight.round.has_begun:
        return turn.fight.awaited_step in (1, None) and any(not turn.scene.fighters[name].out for name in own)
    return bool(intentions.sourced_from(turn)) or any(name in own for name in intentions.missing(turn))


def _in_working_order(turn: Turn, given: Sequence[CommandText]) -> list[CommandText]:
    """`!combat` and `!reprise` come before the sheets that they are for, wherever the GM wrote them."""
    ordered: list[CommandText] = []
    start = 0
    for command in given:
        name = commanding.name_of(turn, command)
        ordered.insert(start if name in ("combat", "reprise") else len(ordered), command)
        if name in ("fin", "pause", "combat", "reprise"):
            start = len(ordered)
    return ordered


def _run(turn: Turn, given: Sequence[CommandText]) -> None:
    for command in given:
        commanding.run(turn, command)


def _forged(turn: Turn, body: Node, parts: Parts) -> None:
    """The rest of the post still counts. The thread is told only that no die was taken."""
    fight = turn.fight
    if fight.status != "idle" and turn.post is not None:
        turn.emit(Flagged("forged_dice", turn.post, turn.author, after=own_text(body)))
    if fight.status == "open" and turn.characters():
        turn.decline("die_not_from_forum", *turn.characters()[:1])
    take(turn, parts, lambda moves: [move for move in moves if isinstance(move, Declaration)])


def _narrators(turn: Turn) -> list[str]:
    """A narration comes after the post that told who won."""
    fight, own = turn.fight, turn.voices()
    if fight.status != "open" or fight.clock.prompt_post is None:
        return []
    owed = [narration.fighter for narration in fight.narrations]
    return [
        name
        for name in (owed if fight.is_fast else owed[:1])
        if name in own and (fight.is_fast or name in fight.awaited)
    ]


def _take_moves(turn: Turn, moves: Sequence[Move], *, is_opening: bool) -> None:
    is_playing = turn.fight.status == "open" and not is_opening
    if is_playing and Story() in moves:
        _narrate(turn, moves)
    # Intentions first, since a roll that is asked for with one is for that one.
    for move in sorted(moves, key=lambda move: not isinstance(move, Declaration)):
        if isinstance(move, Declaration | Doubt) and not is_playing and not _is_about_a_test(turn, move):
            continue
        try:
            _take_move(turn, move)
        except (Refusal, RuleError) as error:
            turn.note_read("question", reason=error.key)
            turn.refuse(error)
    if is_playing and list(moves) == [Story()] and turn.by_gm and not turn.declared and not turn.memo.narrated:
        intentions.nudge_gm(turn)


def _is_about_a_test(turn: Turn, move: Declaration | Doubt) -> bool:
    seat = turn.fight.seats.get(move.fighter or "")
    return isinstance(move, Doubt) and move.draft is None and seat is not None and seat.demand is not None


def _take_move(turn: Turn, move: Move) -> None:
    if isinstance(move, Declaration):
        _declare(turn, move)
    elif isinstance(move, RollRequest):
        _request(turn, move)
    elif isinstance(move, RollReport) and move.fighter in turn.voices():
        results.report(turn, move)
    elif isinstance(move, Pick) and not any(choices.looks_ahead(turn, name) for name in turn.characters()):
        choices.choose(turn, (), move.option)
        turn.note_read("command", name="choix")
    elif isinstance(move, Doubt):
        _doubt(turn, move)


def _narrate(turn: Turn, moves: Sequence[Move]) -> None:
    fight, narrators = turn.fight, _narrators(turn)
    if not narrators:
        return
    fight.narrations = (
        [owed for owed in fight.narrations if owed.fighter not in narrators] if fight.is_fast else fight.narrations[1:]
    )
    turn.memo.narrated += narrators
    turn.note_read("narration", fighter=narrators[0])
    awaited = [name for name in turn.characters() if name in intentions.missing(turn)]
    if fight.is_fast and awaited and not any(isinstance(move, Declaration | Doubt) for move in moves):
        turn.ask(Doubt("no_attempt", awaited[0]))


def _declare(turn: Turn, move: Declaration) -> None:
    """Prose gives way to a command in the same post. It changes an intention after step 1 only if it names a target."""
    name, fight = move.fighter, turn.fight
    if name not in turn.voices() or turn.scene.fighters[name].out or name in turn.commanded:
        return
    is_narrating = name in turn.memo.narrated
    is_awaited = name in intentions.missing(turn)
    if not move.intention.targets and fight.round.has_begun and not (is_awaited or is_narrating):
        return
    if intentions.is_frozen(turn, name):
        if move.intention.targets != turn.scene.intention(name).targets and not fight.has_played(name):
            turn.decline("intention_locked", name)
        return
    intention = move.intention
    if (earlier := turn.scene.intentions.get(name)) and not is_narrating and not intentions.is_done(turn, name):
        intention = _over(turn, name, intention, earlier)
    try:
        intentions.accept(turn, name, intentions.complete(turn, name, intention), reads_back=is_narrating)
    except intentions.Unclear as unclear:
        if not intentions.is_done(turn, name):
            turn.ask(unclear.doubt)


def _over(turn: Turn, name: str, intention: Intention, earlier: Intention) -> Intention:
    """Telling the same attempt again, as people do when they roll, loses nothing of what was first said."""
    if not intention.targets and turn.system.action(intention.action).target == "opponent":
        intention = replace(intention, targets=earlier.targets)
    is_rewritten = turn.fight.round.sources.get(name) == turn.post
    if is_rewritten or (intention.action, intention.targets) != (earlier.action, earlier.targets):
        return intention
    goal, weapon = intention.goal or earlier.goal, intention.weapon or earlier.weapon
    return replace(intention, goal=goal, weapon=weapon, arguments=earlier.arguments | intention.arguments)


def _request(turn: Turn, move: RollRequest) -> None:
    if move.trial.traits and move.trial.dice == turn.system.usual_dice:
        # In `1d10 + Force`, the die says nothing that the rules do not.
        move = replace(move, trial=replace(move.trial, dice=None))
    if not move.roll_now:
        if turn.by_gm and turn.fight.status != "idle":
            requests.demand(turn, move.fighters, move.trial, of_everyone=move.everyone)
        return
    is_bare = not move.trial.dice and not move.trial.traits
    turn.check_speaks_for(move.fighters)
    if turn.fight.status == "idle" and move.trial.traits:
        lobby.roll(turn, move.trial)
    elif not is_bare or (move.fighters and (turn.fight.status == "open" or trials.demanded(turn, move.fighters[0]))):
        declared = [name for name in turn.characters() if is_bare and name in turn.declared]
        requests.request(turn, tuple(dict.fromkeys([*move.fighters, *declared])), move.trial)


def _doubt(turn: Turn, doubt: Doubt) -> None:
    name = doubt.fighter
    is_about_intention = doubt.reason in ("which_target", "no_attempt")
    if not turn.voices() or (is_about_intention and name in turn.declared):
        return
    if doubt.reason == "no_attempt" and not set(turn.characters()) & set(intentions.missing(turn)):
        return
    if is_about_intention and name and (intentions.is_frozen(turn, name) or intentions.is_done(turn, name)):
        return
    turn.ask(doubt, results.shown_due(turn, name) if name and not is_about_intention else None)
