"""Every command, in the order of `!aide`."""

from functools import partial
from typing import Any

from forumbot.languages import Language
from forumbot.model.memo import CommandText
from forumbot.procedure.commands import cast_list, inquiries, lifecycle, playing, rulings
from forumbot.procedure.commands.record import ALWAYS, IN_PLAY, OPENED, RUNNING, Command
from forumbot.procedure.duels import agreements, challenges
from forumbot.reading.commands import canonical, forms, opening, sheets, upkeep
from forumbot.reading.commands import challenges as challenge_forms
from forumbot.reading.commands import rulings as ruling_forms
from forumbot.reading.commands.proofs import roll_number
from forumbot.reading.commands.words import text_of, unknown_command
from forumbot.reading.context import Context

_on_sheets = partial(Command, when=ALWAYS, logged="in_play", sets_scene=True, uses_saved_sheets=True)
_on_character = partial(Command, when=ALWAYS, logged="override", uses_saved_sheets=True)
_ruling = partial(Command, when=RUNNING, logged="override", sets_scene=True)
_for_own = partial(Command, who="player", logged="for_player")
_inquiry = partial(Command, who="player", stage="inquiry")

_ALL: tuple[Command[Any], ...] = (
    Command("fight", opening.open_fight, lifecycle.open_fight, ALWAYS, sets_scene=True),
    _on_sheets("pc", partial(sheets.enlist, is_player=True), cast_list.enlist, who="anyone", examples="sheets"),
    _on_sheets("npc", partial(sheets.enlist, is_player=False), cast_list.enlist, examples="sheets"),
    _on_sheets("weapon", forms.arm, cast_list.arm, examples="weapons"),
    _on_sheets("sheet", forms.amend, cast_list.amend, who="player", logged="override"),
    _on_character("damage", partial(upkeep.shift, restores=False), cast_list.shift),
    _on_character("heal", partial(upkeep.shift, restores=True), cast_list.shift),
    _on_character("rest", upkeep.rest, cast_list.rest),
    _on_character("give", upkeep.goods, cast_list.give),
    _on_character("spend", upkeep.goods, cast_list.spend, who="player"),
    _for_own("action", forms.act, playing.act, (*IN_PLAY, "closed"), sets_scene=True, examples="actions"),
    _for_own("roll", forms.roll, playing.roll, ALWAYS, stage="after_prose", uses_saved_sheets=True),
    Command("ask", forms.demand, rulings.demand, ALWAYS, logged="in_play", uses_saved_sheets=True, examples="tests"),
    _ruling("modifier", forms.modify, rulings.modify),
    _on_character("effect", upkeep.affect, cast_list.affect, sets_scene=True),
    _ruling("surprise", forms.names, rulings.surprise),
    Command("correct", ruling_forms.read_correction, rulings.correct, OPENED, logged="override", by_agreement=True),
    Command("undo", forms.undo, rulings.undo, ALWAYS, logged="override", by_agreement=True),
    _for_own("choice", forms.choose, playing.choose, OPENED, stage="after_prose", logged="in_play", examples="choices"),
    Command("next", forms.nothing, lifecycle.move_on, ALWAYS, stage="after_prose", logged="pacing"),
    _ruling("out", forms.names, cast_list.remove),
    Command("option", opening.change_options, lifecycle.change_options, RUNNING, logged="pacing", by_agreement=True),
    Command("pause", forms.nothing, lifecycle.pause, RUNNING, logged="pacing"),
    Command("resume", forms.nothing, lifecycle.resume, OPENED, logged="pacing"),
    Command("end", forms.nothing, lifecycle.end, RUNNING, logged="pacing", by_agreement=True),
    Command("alias", forms.alias, cast_list.alias, ALWAYS, sets_scene=True, uses_saved_sheets=True),
    _for_own("order", forms.standing_order, playing.set_order, RUNNING, sets_scene=True),
    _for_own("delegate", forms.delegate, playing.delegate, RUNNING),
    Command("away", forms.leave, playing.leave, RUNNING, "player", by_agreement=True),
    Command("challenge", challenge_forms.challenge, challenges.issue, ALWAYS, "player"),
    Command(
        "accept",
        challenge_forms.reply,
        lambda update, reply: agreements.accept(update, reply, find),
        ALWAYS,
        "player",
    ),
    Command("decline", challenge_forms.reply, agreements.decline, ALWAYS, "player"),
    _inquiry("status", forms.anything, inquiries.state, OPENED),
    _inquiry("odds", forms.odds, inquiries.chances, RUNNING),
    _inquiry("log", forms.anything, inquiries.journal, ALWAYS),
    _inquiry("proof", roll_number, inquiries.proof, ALWAYS),
    _inquiry("help", forms.anything, inquiries.help_, ALWAYS),
)
COMMANDS = {command.key: command for command in _ALL}


def find(typed: CommandText, language: Language) -> Command[Any] | None:
    return COMMANDS.get(canonical(typed.word, language) or "")


def read(typed: CommandText, context: Context) -> Any:
    """Its order. Raises `Refusal`, or the `RuleError` of a formula or a weapon that makes no sense."""
    command = find(typed, context.language)
    if command is None:
        raise unknown_command(typed.word, context.language)
    return command.read(text_of(typed), context)
