"""The one way in: a fight and an input give a fight and events. It changes nothing that it is given."""

from dataclasses import dataclass
from typing import assert_never

from forumbot.model.copying import copied
from forumbot.model.events import Event, Heard, Settled
from forumbot.model.fight import Fight
from forumbot.model.heard import HeardItem
from forumbot.model.memo import Memo
from forumbot.model.sheet import SavedSheet
from forumbot.procedure.archive import Archive, StepChanges
from forumbot.procedure.characters import condition
from forumbot.procedure.declaring import questions
from forumbot.procedure.inputs import (
    DeletedPost,
    EditedPost,
    Fault,
    Input,
    Interrupted,
    NewPost,
    Orders,
    ReplySeen,
    Tick,
    TimeSkipped,
)
from forumbot.procedure.intake import edits, posts
from forumbot.procedure.library import Library
from forumbot.procedure.ports import Services
from forumbot.procedure.rolling import groups
from forumbot.procedure.update import Update
from forumbot.procedure.waiting import deadlines


@dataclass(frozen=True, slots=True)
class Result:
    """All that is to be stored and told."""

    fight: Fight
    finished: list[Fight]  # a post can end one fight and open the next
    events: list[tuple[str, Event]]  # each with its fight's key
    heard: list[HeardItem]
    memo: Memo  # of the post
    steps: list[StepChanges]
    sheets: list[SavedSheet]


def apply(fight: Fight, given: Input, services: Services, now: float) -> Result:
    update = _begin(copied(fight), given, services, now)
    asked = questions.of_author(update)
    _take(update, given)
    if any(isinstance(event, Settled) and event.outcome for _, event in update.events):
        groups.hurry(update)
    condition.save(update)
    questions.number(update, asked)
    if update.heard and update.post is not None:
        update.emit(Heard(update.post, update.author, tuple(update.heard)))
    steps, sheets = update.archive.changes(), update.sheets.changes()
    return Result(update.fight, update.finished, update.events, update.heard, update.memo, steps, sheets)


def _begin(fight: Fight, given: Input, services: Services, now: float) -> Update:
    house = services.house
    update = Update(fight, house, services.dealer, Archive(services.steps), Library(services), now)
    match given.failed if isinstance(given, Fault) else given:
        case NewPost(post):
            update.post, update.author = post.id, post.author
        case EditedPost(was) | DeletedPost(was):
            update.post, update.author, update.memo = was.id, was.author, copied(was.memo)
        case Orders(author):
            update.author = author
    update.by_gm = isinstance(given, Orders) or update.author.id in house.gms
    update.allows_duels = services.allows_duels(fight.topic)
    update.is_staff_topic = fight.topic in house.staff_topics or (isinstance(given, Orders) and given.is_private)
    update.is_throttled = isinstance(given, NewPost | EditedPost) and given.is_throttled
    return update


def _take(update: Update, given: Input) -> None:
    match given:
        case NewPost():
            posts.take_post(update, given)
        case EditedPost():
            edits.take_edit(update, given)
        case DeletedPost():
            edits.take_deletion(update, given)
        case Orders():
            posts.take_orders(update, given)
        case ReplySeen():
            deadlines.reply_seen(update, given)
        case Tick():
            deadlines.tick(update)
        case Interrupted():
            deadlines.start_afresh(update.fight)
        case TimeSkipped():
            deadlines.skip_time(update.fight, given.since, update.now)
        case Fault():
            _own_up(update, given.failed)
        case _:
            assert_never(given)


def _own_up(update: Update, failed: Input) -> None:
    if isinstance(failed, Tick):
        deadlines.silence_alarm(update.fight)  # or the same fault would come back at every poll
    if update.fight.is_running or update.by_gm:
        update.notice("internal_error")
