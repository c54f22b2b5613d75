"""Takes what was read in prose: a sure reading at once, a likely one with a read-back, and the rest as a question."""

from dataclasses import replace

from adapters.forum import Account
from forumbot.model.events import Noted
from forumbot.model.fight import Hold
from forumbot.model.question import Doubt
from forumbot.procedure.declaring import holds, intentions, questions, roll_call
from forumbot.procedure.duels import refereeing
from forumbot.procedure.update import Update
from forumbot.reading.moves import Adjustment, Declaration
from rules.scene import Intention

MAX_DESCRIPTIONS = 30  # per fighter
MAX_ALTERNATIVES = 3


def declare(update: Update, move: Declaration) -> None:
    name, fight = move.fighter, update.fight
    if name not in update.voices() or update.scene.fighters[name].out or _is_colour(update, move):
        return
    if _is_out_of_turn(update, move):
        if name not in update.memo.narrated:
            update.decline("not_your_turn", name)
        return
    if intentions.is_frozen(update, name):
        if move.intention.targets != update.scene.intention(name).targets and not fight.has_played(name):
            update.decline("intention_locked", name)
        return
    earlier, is_narrating = intentions.pending(update, name), name in update.memo.narrated
    intention = _over(update, name, move.intention, earlier) if earlier and not is_narrating else move.intention
    try:
        intention = intentions.allowed(update, name, intention)
    except intentions.Unclear as unclear:
        if not intentions.is_done(update, name):
            doubt(update, replace(unclear.doubt, quote=move.quote), is_story=True)
        return
    is_likely = _is_only_likely(update, move, intention, earlier)
    is_ahead = is_narrating or (fight.takes_turns and intentions.is_done(update, name))
    round_ = intentions.accept(update, name, intention, reads_back=is_ahead and not is_likely, is_likely=is_likely)
    if move.is_line:
        intentions.note_habit(update, name)
    if move.learned and intention.target:
        describe(update, intention.target, (move.learned,))
    if is_likely:
        if fight.settings.read_back:
            holds.place(round_, Hold(name, "read_back"))
        others = intentions.feasible(update, name, (*move.alternatives, *filter(None, [earlier])))
        others = tuple(one for one in others if not intentions.is_same(one, intention))[:MAX_ALTERNATIVES]
        questions.ask(update, Doubt("read_back", name, readings=(intention, *others), quote=move.quote))


def doubt(update: Update, asked: Doubt, *, is_story: bool) -> None:
    """An intention that its author may be taking back is not played until the question is answered."""
    name, fight = asked.fighter, update.fight
    if name is None:
        questions.ask(update, asked)
        return
    if name in update.declared or intentions.is_frozen(update, name) or name not in update.voices():
        return
    standing, is_held = intentions.pending(update, name), holds.read_back_of(fight, name) is not None
    if not (_contests(asked, standing, is_held, is_story) if standing else roll_call.is_undeclared(update, name)):
        return
    _ask_again(update, name, asked, update.author)


def contest(update: Update, name: str) -> None:
    """The reading is dropped, and put back to the fighter's player among the others."""
    seat, read_back = update.fight.seats[name], questions.on_intention(update.fight, name)
    if name not in update.declared and read_back and holds.read_back_of(update.fight, name):
        player = None if name in update.voices() else seat.stand_in or seat.account
        _ask_again(update, name, Doubt("which_action", name, readings=read_back.readings), player or update.author)


def _ask_again(update: Update, name: str, asked: Doubt, account: Account) -> None:
    open_ = questions.on_intention(update.fight, name)
    if open_ and open_.limits_choice and intentions.has_rolled(update, name):
        update.decline("only_offered", name)
        questions.ask(update, open_, to=account)  # no new reading is offered to someone who has seen their die
        return
    if open_ and open_.reason != "read_back" and open_.readings and asked.reason == "no_attempt":
        questions.ask(update, open_, to=account)  # a muddled answer must not lose what was on offer
        return
    if open_ and open_.reason == "read_back" and not asked.readings and not asked.draft:
        asked = replace(asked, reason="which_action", readings=open_.readings)
    if intentions.pending(update, name):
        intentions.withdraw(update, name)
    questions.ask(update, replace(asked, readings=intentions.feasible(update, name, asked.readings)), to=account)


def adjust(update: Update, move: Adjustment) -> None:
    """Options given apart from the intention: a player's with the roll, or the GM's for anyone."""
    fight = update.fight
    allowed = [name for name in (fight.seats if update.by_gm else update.characters()) if move.fighter in (None, name)]
    pending = [name for name in allowed if intentions.pending(update, name)]
    names = (
        [name for name in pending if name in update.declared]
        or [name for name in pending if name in fight.awaited]
        or pending
    )
    if len(names) != 1:
        update.decline("options_for_whom" if names else "options_need_intention")
        return
    name, earlier = names[0], intentions.pending(update, names[0]) or Intention("")
    if earlier.arguments | move.arguments == earlier.arguments:
        return
    if intentions.has_rolled(update, name):
        update.decline("intention_locked", name)
        return
    adjusted = intentions.complete_or_refuse(
        update, name, replace(earlier, arguments=earlier.arguments | move.arguments)
    )
    adjusted = refereeing.within_bounds(update, name, adjusted)
    intentions.store(update, name, adjusted)
    update.emit(Noted(name, adjusted, "taken", fight.seats[name].is_secret))


def describe(update: Update, name: str, words: tuple[str, ...]) -> None:
    seat = update.fight.seats[name]
    seat.descriptions = tuple(dict.fromkeys(seat.descriptions + words))[-MAX_DESCRIPTIONS:]


def _is_colour(update: Update, move: Declaration) -> bool:
    """After step 1, a story that names no target only colours the intention that is already in."""
    name, fight = move.fighter, update.fight
    is_expected = name in roll_call.missing(update) or (bool(update.memo.narrated) and intentions.is_done(update, name))
    is_meant = move.is_line or bool(move.intention.targets) or questions.on_intention(fight, name) is not None
    return fight.round.has_begun and not is_expected and not is_meant


def _is_out_of_turn(update: Update, move: Declaration) -> bool:
    """Turn by turn, a player's story that comes between two of their turns is no move: an action line would be."""
    name, fight = move.fighter, update.fight
    if not fight.takes_turns or fight.status != "open" or move.is_line or name not in update.characters():
        return False
    is_taken_up = name in intentions.sourced_from(update) or questions.on_intention(fight, name) is not None
    return name not in roll_call.missing(update) and not is_taken_up


def _over(update: Update, name: str, intention: Intention, earlier: Intention) -> Intention:
    """Telling the same attempt again, as people do when they roll, loses nothing of what was first said."""
    if not intention.targets and intentions.is_hostile(update, intention) and intentions.is_hostile(update, earlier):
        intention = replace(intention, targets=earlier.targets)
    if name in intentions.sourced_from(update) or not intentions.is_same(intention, earlier):
        return intention
    goal, weapon = intention.goal or earlier.goal, intention.weapon or earlier.weapon
    return replace(intention, goal=goal, weapon=weapon, arguments=earlier.arguments | intention.arguments)


def _is_only_likely(update: Update, move: Declaration, intention: Intention, earlier: Intention | None) -> bool:
    """A reading that people have already seen, or given, is not in doubt again for being told twice."""
    name, fighters = move.fighter, update.scene.fighters
    hold = holds.read_back_of(update.fight, name)
    is_seen = hold is None or (hold.shown_in is not None and hold.shown_in < (update.post or 0))
    if earlier and intentions.is_same(intention, earlier) and is_seen:
        return False
    is_answer = questions.on_intention(update.fight, name) is not None and not move.quote
    turns_on_ally = intentions.is_hostile(update, intention) and any(
        fighters[target].side == fighters[name].side for target in intention.targets
    )
    return move.certainty == "likely" or (turns_on_ally and not move.is_line and not is_answer)


def _contests(asked: Doubt, standing: Intention, is_held: bool, is_story: bool) -> bool:
    if asked.is_line:
        return True
    if is_held:
        return asked.reason != "no_attempt" or not is_story
    retells = standing.target in (*asked.candidates, *(reading.target for reading in asked.readings))
    return asked.reason == "which_target" and not retells
