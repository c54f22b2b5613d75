"""`!accepte` and `!refuse`: the answer to a challenge, or to what a duellist may not do alone."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any

from adapters.forum import Account
from forumbot.errors import Refusal
from forumbot.languages import Language
from forumbot.model.duel import Request
from forumbot.model.events import Overridden
from forumbot.model.memo import CommandText
from forumbot.procedure.commands.record import Command
from forumbot.procedure.duels import challenges
from forumbot.procedure.update import Update
from forumbot.reading.commands.challenges import Reply, is_answer
from forumbot.reading.commands.words import text_of
from forumbot.reading.orders import Leave, Open
from forumbot.reading.parts import Parts

Finder = Callable[[CommandText, Language], Command[Any] | None]


def is_needed(update: Update, command: Command[Any]) -> bool:
    return command.by_agreement and update.fight.settings.is_duel and not update.by_gm and bool(update.characters())


def takes_back_challenge(update: Update, command: Command[Any]) -> bool:
    """`!annule` is the word that comes to mind. From a GM, it keeps its own meaning."""
    return command.key in ("undo", "end") and not update.by_gm and challenges.joined_by_author(update) is not None


def ask(update: Update, command: Command[Any], typed: CommandText) -> None:
    """It is read now, so that a mistake goes back to the one who made it. Coming back early needs nobody's leave."""
    with _rights_of(update, update.author, command):
        order = command.read(text_of(typed), update.context())
    if isinstance(order, Leave) and not order.duration:
        command.run(update, order)
        return
    if isinstance(order, Open):
        challenges.check_terms(order)
    steps = None if isinstance(order, Leave | Open) else update.fight.steps
    update.fight.request = Request(update.author, typed, steps)
    said = {"account": update.author.name, "command": _spelt(typed)}
    if judges := _opponents(update, update.author):
        update.notice("agreement_asked", judge=judges[0].name, **said)
    else:
        update.notice("agreement_of_gm_asked", **said)


def accept(update: Update, reply: Reply, find: Finder) -> None:
    if challenge := challenges.put_to_author(update, reply.words):
        challenges.accept(update, challenge, reply.character)
    elif (request := _put_to_author(update)) and (command := find(request.command, update.house.language)):
        if update.fight.status not in command.when:
            raise Refusal("no_fight")
        if not request.is_shown:
            raise Refusal("request_unseen")
        granted_by = update.author
        with _rights_of(update, request.account, command):
            command.run(update, command.read(text_of(request.command), update.context()))
        update.fight.request = None
        update.emit(Overridden(update.post, granted_by, command.name, _spelt(request.command)))
    else:
        _nothing_to_answer(update)


def decline(update: Update, reply: Reply) -> None:
    own = update.fight.request
    if challenge := challenges.put_to_author(update, reply.words) or challenges.joined_by_author(update):
        challenges.decline(update, challenge)
    elif own and own.account.id == update.author.id:
        update.fight.request = None
        update.notice("request_withdrawn", account=update.author.name, command=_spelt(own.command))
    elif request := _put_to_author(update):
        update.fight.request = None
        update.notice("agreement_declined", account=update.author.name, command=_spelt(request.command))
    else:
        _nothing_to_answer(update)


def take_back(update: Update) -> None:
    if challenge := challenges.joined_by_author(update):
        challenges.decline(update, challenge)


def remind(update: Update, parts: Parts) -> None:
    """Consent takes the command, so someone who gave it in words would wait for ever."""
    request = update.fight.request
    is_judge = request is not None and request.steps in (None, update.fight.steps) and _is_judge(update, request)
    if (
        (is_judge or challenges.put_to_author(update))
        and not parts.commands
        and is_answer(parts, update.house.language)
    ):
        update.notice("answer_by_command", account=update.author.name)


def _is_judge(update: Update, request: Request) -> bool:
    return update.author.id in {one.id for one in _opponents(update, request.account)}


def _put_to_author(update: Update) -> Request | None:
    request = update.fight.request
    if request is None or not (update.by_gm or _is_judge(update, request)):
        return None
    if request.steps not in (None, update.fight.steps):
        raise Refusal("request_lapsed")
    return request


def _nothing_to_answer(update: Update) -> None:
    """With no duel in sight, the word is as likely meant for a person."""
    if challenges.is_any_pending(update) or update.fight.is_running:
        raise Refusal("nothing_to_answer")


def _opponents(update: Update, account: Account) -> list[Account]:
    """The members on another side, those still standing first. Standing in for one of them changes nobody's side."""
    fighters, seats = update.scene.fighters, update.fight.seats
    own = {fighters[name].side for name in update.characters(account)[:1]}
    others = sorted((one for one in fighters.values() if one.side not in own), key=lambda one: one.out)
    return [owner for one in others if (owner := seats[one.name].account) and owner.id != account.id]


@contextmanager
def _rights_of(update: Update, account: Account, command: Command[Any]) -> Iterator[None]:
    was = update.author, update.by_gm
    update.author, update.by_gm = account, command.who == "gm"
    try:
        yield
    finally:
        update.author, update.by_gm = was


def _spelt(typed: CommandText) -> str:
    return f"!{typed.word} {typed.rest}".strip()
