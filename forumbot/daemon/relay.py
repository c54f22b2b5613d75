"""Where the bot may not log in, a person carries a topic's page to it, and its reply back. No request is made."""

import hashlib
import time
from collections.abc import Callable, Mapping
from contextlib import closing, suppress
from dataclasses import dataclass, replace

from adapters.client import HtmlForum
from adapters.detect import engine_of
from adapters.forum import Account, Post, TopicView, Unreadable
from adapters.page import Page
from adapters.profile import load_profile
from adapters.saved import SavedPage, parse_saved, read_saved, topic_of
from adapters.theme import readable
from forumbot.audit.sealing import SealedDealer
from forumbot.clerk import Clerk
from forumbot.daemon import absences, copies, reading, sending, timekeeping
from forumbot.daemon.context import PollContext
from forumbot.daemon.pace import Pace
from forumbot.daemon.problems import OF_TOPICS, Problems
from forumbot.errors import UserError
from forumbot.languages import Language, load
from forumbot.ledger import Ledger
from forumbot.ledger.health import FORUM
from forumbot.ledger.topics import Topic
from forumbot.settings.config import Config

NO_ACCOUNT = 0  # the bot's number, when the page shows no post of its own


@dataclass(frozen=True, slots=True)
class Remark:
    """For the carrier. `key` is in the `[relay]` table of `daemon.toml`."""

    key: str
    page: int = 0
    name: str = ""
    topic: int = 0

    def worded(self, language: Language) -> str:
        return str(load(language, "daemon")["relay"][self.key]).format(page=self.page, name=self.name, topic=self.topic)


class PageRefused(UserError):
    """Nothing was read from the page."""

    def __init__(self, remark: Remark, language: Language) -> None:
        super().__init__(remark.worded(language))
        self.remark = remark


@dataclass(frozen=True, slots=True)
class Carried:
    topic: int
    title: str
    url: str
    replies: tuple[str, ...]  # in the forum's markup; each is to be pasted as one post, in this order
    remarks: tuple[Remark, ...]  # the last one says what to do next


def carry(
    config: Config, ledger: Ledger, content: bytes, topic: int | None = None, clock: Callable[[], float] = time.time
) -> Carried:
    """The caller holds the ledger's lock. The dice are committed before any reply is given."""
    topic, page, is_guessed = _read(config, content, topic)
    profile = load_profile(config.forum.engine, config.forum.profile)
    with closing(HtmlForum(config.forum.url, profile, "", "")) as markup:  # it only renders
        house, bot = config.house(), _bot_on(page, config)
        clerk = Clerk(ledger, house, SealedDealer(ledger), bot, config.npcs(house))
        pace, problems, state = Pace(), Problems(ledger, clock), ledger.health.poll_state()
        context = PollContext(ledger, markup, clerk, bot, config.language, config.watch, pace, clock, problems, state)
        with ledger.transaction():
            timekeeping.mend(ledger, clerk, state, clock())
            ledger.health.save(state)
            if config.forum.relay:
                problems.clear(FORUM, "blocked", "unreachable")
            record, digest = ledger.topics.get(topic) or Topic(topic), hashlib.sha256(content).hexdigest()
            was_frozen = problems.has(topic, "frozen")
            remarks = _thaw(context, record, page) if was_frozen else _take(context, record, page, digest)
            is_frozen = problems.has(topic, "frozen")
            replies = _offer(context, topic) if page.is_last and not is_frozen else ()
    if is_frozen:
        raise PageRefused(Remark("frozen", topic=topic), config.language)
    remarks += [Remark("guessed_theme")] if is_guessed else []
    next_step = "next_page" if not page.is_last else ("nothing", "paste", "paste_several")[min(len(replies), 2)]
    return Carried(
        topic, page.view.title, page.view.url, replies, (*remarks, Remark(next_step, (page.number or 1) + 1))
    )


def _read(config: Config, content: bytes, given: int | None) -> tuple[int, SavedPage, bool]:
    """Also whether the theme had to be guessed."""

    def refusal(key: str, name: str = "", topic: int = 0) -> PageRefused:
        return PageRefused(Remark(key, name=name, topic=topic), config.language)

    profile = load_profile(config.forum.engine, config.forum.profile)
    page = Page(parse_saved(content, config.forum.url), profile)
    with suppress(Unreadable):  # it is met again below, and reported
        page = readable(page) if engine_of(page.document) in (None, config.forum.engine) else page
    if not page.post_ids:
        engine = engine_of(page.document)
        raise refusal("no_posts") if engine in (None, config.forum.engine) else refusal("other_engine", engine or "")
    if not page.document.is_whole:
        raise refusal("cut")
    shown = topic_of(page)
    if given and shown and given != shown:
        raise refusal("other_topic", topic=shown)
    if not (topic := given or shown):
        raise refusal("no_topic")
    try:
        saved = read_saved(page, config.forum.url, topic)
    except Unreadable as error:
        raise refusal("theme", str(error)) from error
    numbers = [post.id for post in _posts(saved)]
    if not any(post.author.id for post in _posts(saved)):
        raise refusal("no_accounts")
    if len(numbers) > 2 and numbers == sorted(numbers, reverse=True):
        raise refusal("newest_first")
    if saved.number is None:
        raise refusal("no_page_number")
    return topic, saved, page.profile is not profile


def _posts(page: SavedPage) -> list[Post]:
    return [one.post for one in page.view.sightings if one.post and not one.post.is_queued]


def _bot_on(page: SavedPage, config: Config) -> Account:
    """A GM's account is never the bot's, or his commands would not be read."""
    name = config.forum.account
    namesakes = (post.author for post in _posts(page) if post.author.name.casefold() == name.casefold())
    return next((one for one in namesakes if one.id and one.id not in config.gms), Account(name, NO_ACCOUNT))


def _take(context: PollContext, topic: Topic, page: SavedPage, digest: str) -> list[Remark]:
    ledger, seen, number = context.ledger, context.ledger.sightings(topic.id), page.number or 1
    shown = [one.bookmark.post for one in page.view.sightings]
    if topic.carried_page and shown[-1] < seen.first and not ledger.fights.latest(topic.id):
        # The carrier began too far on, and nothing has come of it.
        ledger.topics.start_over(topic.id)
        ledger.outbox.drop_all(topic.id)
        topic.full_pages = 0
    remarks = [Remark("first_page", number)] if not seen.cursor and number > 1 else []
    if seen.cursor and shown[0] > seen.cursor and not _follows(context, topic, page):
        raise PageRefused(Remark("missing_page", number - 1), context.language)
    if page.is_last and shown[-1] < seen.cursor and all(post in seen for post in shown):
        return [Remark("older_page")]
    # The same file again must change nothing, and only a fresh one shows that nobody has posted.
    is_fresh = page.is_last and digest != topic.carried_page
    topic.horizon, topic.carried_page = topic.horizon or 0, digest
    topic.section, topic.whereabouts, topic.left_at = page.view.section or topic.section, "", None
    topic.full_pages = number - 1 if page.is_last else max(topic.full_pages, number)
    known = seen.since(0 if number == 1 else shown[0])
    gone = [post for post in known if post not in shown and (page.is_last or post < shown[-1])]
    view = _changes_in(page.view, seen)
    if not reading.freezes(context, topic, view):
        split_off = absences.split_off(context, topic, gone, locate=lambda _: None)
        reading.take_in(context, topic, view, gone, split_off, is_up_to_date=is_fresh)
        context.problems.clear(topic.id, *OF_TOPICS)
    return remarks + _misplaced(context, page)


def _changes_in(view: TopicView, seen: Mapping[int, str]) -> TopicView:
    sightings = (
        replace(one, post=None) if seen.get(one.bookmark.post) == one.fingerprint else one for one in view.sightings
    )
    return replace(view, sightings=tuple(sightings))


def _thaw(context: PollContext, topic: Topic, page: SavedPage) -> list[Remark]:
    if page.is_last and topic.id in context.ledger.topics.releases():
        reading.reconcile(context, topic, page.view)
        context.ledger.topics.end_release(topic.id)
    return []


def _follows(context: PollContext, topic: Topic, page: SavedPage) -> bool:
    """Whether the page before it has been read to its end."""
    [last] = context.ledger.sightings(topic.id).latest(1)
    return (page.number or 1) <= topic.full_pages + 1 or page.offset == last.position + 1


def _misplaced(context: PollContext, page: SavedPage) -> list[Remark]:
    """Replies that someone pasted under an account that does not count."""
    outbox = context.ledger.outbox
    return [
        Remark("wrong_account", name=post.author.name)
        for post in _posts(page)
        if any((reply := outbox.by_reference(one)) and reply.state == "doubtful" for one in copies.feet_in(post.body))
        and not context.speaks_for_bot(post.author)
    ]


def _offer(context: PollContext, topic: int) -> tuple[str, ...]:
    """Every reply that no page has shown yet, in as few posts as the forum allows. Their text is final from now on."""
    outbox, texts = context.ledger.outbox, list[str]()
    while any(sending.split_if_too_long(context, reply) for reply in outbox.unfinished(topic) if reply.is_unsent):
        pass
    for reply in outbox.unfinished(topic):
        if reply.state in ("accepted", "queued"):
            continue
        markup = sending.markup_of(context, reply)
        if texts and context.forum.fits(joined := f"{texts[-1]}\n\n{markup}"):
            texts[-1] = joined
        else:
            texts.append(markup)
        outbox.mark_carried(reply, context.clock(), context.ledger.sightings(topic).cursor)
    return tuple(texts)
