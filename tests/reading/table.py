"""A fight to read posts in, and the verdict on a labelled post."""

from dataclasses import replace

from adapters.bbcode import parse
from forumbot.model.question import Doubt
from forumbot.reading import board, prose
from forumbot.reading.context import Context
from forumbot.reading.moves import Declaration, RollReport, RollRequest
from forumbot.reading.results import reconcile
from forumbot.reading.split import split
from rules import dice
from rules.registry import SYSTEMS
from rules.scene import Fighter, Scene

HOSTILE = {"attack", "shoot", "manoeuvre"}
PLAYERS = ("Guillaume", "Marc", "Éloïse d'Arvor")
NPCS = {"fr": ("Voyou 1", "Voyou 2", "Capitaine Roche"), "en": ("Thug 1", "Thug 2", "Captain Roche")}


def context(role="player", step=1, language="fr", system="ethificat", due="1d10+4", **changes):
    """Step 1 awaits everyone's intention, and step 3 Guillaume's roll."""
    fighters = [Fighter(name, True, "players") for name in PLAYERS]
    fighters += [Fighter(name, False, "npcs", name[:-2] if name[-1].isdigit() else "") for name in NPCS[language]]
    base = Context(
        language,
        SYSTEMS[system],
        author="MJ" if role == "gm" else "Guillaume",
        is_gm=role == "gm",
        scene=Scene({fighter.name: fighter for fighter in fighters}),
        own=NPCS[language] if role == "gm" else ("Guillaume",),
        awaited=PLAYERS + NPCS[language] if step == 1 else ("Guillaume",),
        due={"Guillaume": dice.parse(due)} if step == 3 else {},
        expects_intention=step == 1,
    )
    return replace(base, **changes)


def read(text, setting):
    return prose.read(split(parse(text), setting.language), setting)


def outcome(row, step):
    """What the bot would take from the post: its moves, with typed results fitted to the roll that is due."""
    setting = context(row["role"], step, **{key: row[key] for key in ("language", "system", "due") if key in row})
    if board.imitates(parse(row["text"])):
        return [Doubt("unreadable_result")]
    moves = []
    for move in read(row["text"], setting):
        if isinstance(move, RollReport):
            move = reconcile(move, dice.parse(row.get("due", "1d10+4")))
        elif isinstance(move, Declaration) and not move.intention.targets and move.intention.action in HOSTILE:
            moves.append(move)
            move = Doubt("which_target") if step == 1 else None
        moves.append(move)
    return moves


def verdict(want, moves):
    """`wrong` is acting on something that the post does not say; `misread` is shown first; the rest only cost time."""
    asked = any(isinstance(move, Doubt) for move in moves)
    rolls = [move for move in moves if isinstance(move, RollRequest | dice.Roll)]
    declared = [move for move in moves if isinstance(move, Declaration)]
    aimed = {move.fighter: move.intention.target for move in declared if move.intention.target}
    unsure = "asked" if asked else "missed"
    mistaken = "misread" if not rolls and all(move.certainty == "likely" for move in declared) else "wrong"
    if want["kind"] in ("chatter", "ambiguous"):
        if rolls or aimed:
            return mistaken
        return "right" if asked == (want["kind"] == "ambiguous") or want.get("may_ask") else unsure
    if want["kind"] == "intention":
        targets = want.get("targets") or {want.get("who", "Guillaume"): want["target"]}
        if rolls or aimed.items() - targets.items():
            return mistaken
        if "action" in want and any(move.intention.action != want["action"] for move in declared):
            return mistaken
        return "right" if aimed == targets or (want.get("target", "") is None and (asked or declared)) else unsure
    if not rolls:
        return unsure
    fits = _is_result if want["kind"] == "roll_report" else _is_request
    return "right" if any(fits(want, move) for move in rolls) and len({type(m) for m in rolls}) == 1 else "wrong"


def _is_result(want, move):
    if not isinstance(move, dice.Roll):
        return False
    return ("die" not in want or want["die"] in move.faces) and want.get("total", move.total) == move.total


def _is_request(want, move):
    if not isinstance(move, RollRequest):
        return False
    who = want.get("who", move.fighters)
    who = PLAYERS if who == "all" else [who] if isinstance(who, str) else who
    traits = [trait.replace("Armes à feu", "Armes à distance") for trait in want.get("traits", [])]
    return (
        set(who) == set(move.fighters)
        and want.get("dice") == (move.trial.dice and str(move.trial.dice))
        and set(traits) == set(move.trial.traits)
        and want.get("difficulty") == move.trial.difficulty
    )
