"""Tries each thing that the daemon needs from a forum, and says how to mend what fails."""

import secrets
from collections.abc import Callable, Iterator
from contextlib import closing
from dataclasses import dataclass, field, replace
from functools import partial
from typing import Literal

from adapters.forum import (
    Account,
    Bookmark,
    Forum,
    ForumError,
    NeedsPerson,
    Overrides,
    Post,
    Reason,
    Receipt,
    Sent,
    TopicSummary,
    TopicView,
    Unreadable,
)
from adapters.tree import own_text, text
from forumbot.errors import UserError
from forumbot.languages import load
from forumbot.ledger import Ledger
from forumbot.messages import operator, references
from forumbot.messages.operator import Explained, Mistake, Sentence
from forumbot.messages.phrasing import Value
from forumbot.messages.styles import bold, lines
from forumbot.settings.config import Config

LOOKS = 3
SECONDS_BETWEEN_LOOKS = 2
LONGEST_FLOOD_WAIT = 90
POSTS_SHOWN = 3

Verdict = Literal["ok", "warning", "failed"]


@dataclass(frozen=True, slots=True)
class Finding:
    verdict: Verdict
    subject: Sentence
    detail: Explained
    posts: tuple[Post, ...] = ()  # a topic's last, as the bot reads them
    topics: tuple[TopicSummary, ...] = ()  # a section's that are open
    profile: Overrides = field(default_factory=dict)  # selectors that were worked out, for the caller to save


class Checkup:
    def __init__(self, config: Config, forum: Forum, sleep: Callable[[float], None]) -> None:
        self._config, self._forum, self._sleep = config, forum, sleep
        self._bot = Account("")
        self._learnt: Overrides = {}
        self._misfits: set[int] = set()

    def run(self, post_in: int | None) -> Iterator[Finding]:
        """It ends at the first thing that needs a person, since trying again could lock the account."""
        try:
            yield (login := _tried("login", self._log_in))
            if login.verdict == "failed":
                return
            watch, unlocked = self._config.watch, list[TopicSummary]()
            for section in watch.sections:
                yield (listed := _tried("section", partial(self._list, section), number=section))
                unlocked += listed.topics
            first = [one.id for one in sorted(unlocked, key=lambda one: one.is_pinned)][:1]
            topics = dict.fromkeys([*([post_in] if post_in else first), *watch.named_topics])
            if not topics:
                yield _found("topics", "no_topic", "warning")
            for topic in topics:
                yield from self._try_topic(topic, posts=topic == post_in)
        except NeedsPerson as error:
            yield Finding("failed", Sentence("checks.access"), operator.explained(error))

    def _try_topic(self, topic: int, *, posts: bool) -> Iterator[Finding]:
        steps = [("topic", self._read), ("form", self._open_form)]
        for subject, step in [*steps, ("post", self._post)] if posts else steps:
            finding = _tried(subject, partial(step, topic), number=topic)
            if subject == "topic" and posts and topic in self._misfits:
                continue  # the test post may teach what the page alone did not
            if self._learnt and finding.verdict != "failed":
                yield replace(_found("theme", "theme_learnt"), profile=self._learnt)
                self._learnt = {}
            yield finding
            if finding.verdict == "failed":
                return

    def _learn(self, topic: int, own_words: str = "") -> None:
        try:
            for table, keys in self._forum.learn_theme(topic, own_words).items():
                self._learnt.setdefault(table, {}).update(keys)
        except Unreadable as error:
            if error.reason is not Reason.LAYOUT or topic in self._misfits:
                raise

    def _read_last_page(self, topic: int) -> TopicView:
        try:
            return self._forum.read_last_page(topic)
        except Unreadable as error:
            if error.reason is Reason.LAYOUT:
                self._misfits.add(topic)
            raise

    def _log_in(self) -> Finding:
        self._bot = bot = self._forum.log_in()
        if bot.id is None:
            raise Mistake("findings.no_account_number")
        if bot.id in (*self._config.gms, self._config.dice_account):
            raise Mistake("findings.shared_account", name=bot.name)
        return _ok("logged_in", name=bot.name, number=bot.id)

    def _list(self, section: int) -> Finding:
        topics = self._forum.list_topics(section).topics
        return replace(_ok("listed", count=len(topics)), topics=tuple(one for one in topics if not one.is_locked))

    def _read(self, topic: int) -> Finding:
        self._learn(topic)
        view = self._read_last_page(topic)
        posts = [one.post for one in view.sightings if one.post]
        authors = dict.fromkeys(post.author for post in posts)
        if all(author.id is None for author in authors):
            raise Mistake("findings.no_authors")
        names = ", ".join(f"{author.name} ({author.id})" if author.id else author.name for author in authors)
        return replace(_ok("read", title=view.title, count=len(posts), names=names), posts=tuple(posts[-POSTS_SHOWN:]))

    def _open_form(self, topic: int) -> Finding:
        refusal = self._forum.check_reply_form(topic)
        return _refused(refusal) if refusal and refusal.outcome is not Sent.TOO_SOON else _ok("may_reply")

    def _post(self, topic: int) -> Finding:
        """Its reference is no valid one, which the daemon would take for the sign of a restored backup."""
        words, code = load(self._config.language, "daemon")["doctor"], secrets.token_hex(4)
        markup = self._forum.render(
            lines([text(words["test_post"].format(code=code)), bold(words["sample"]), text(self._foot)])
        )
        since = None if topic in self._misfits else self._forum.read_last_page(topic).sightings[-1].bookmark
        receipt = self._forum.reply(topic, markup)
        if receipt.outcome is Sent.TOO_SOON and (receipt.retry_after or 0) <= LONGEST_FLOOD_WAIT:
            self._sleep((receipt.retry_after or SECONDS_BETWEEN_LOOKS) + 1)
            receipt = self._forum.reply(topic, markup)
        if receipt.outcome not in (Sent.POSTED, Sent.MERGED, Sent.UNKNOWN):
            return _refused(receipt)
        return self._read_back(topic, since, code, words["sample"])

    @property
    def _foot(self) -> str:
        """All that the bot must find again in its own posts, and that a word censor could erase."""
        labels = load(self._config.language, "audit")["foot"]
        return " ".join([*labels.values(), references.SPECIMEN, "0123456789abcdef"])

    def _read_back(self, topic: int, since: Bookmark | None, code: str, sample: str) -> Finding:
        for look in range(LOOKS):
            self._sleep(SECONDS_BETWEEN_LOOKS if look else 0)
            if look or since is None:
                self._learn(topic, code)
            view = self._forum.read_topic(topic, since, {}) if since else self._forum.read_last_page(topic)
            posts = [one.post for one in view.sightings if one.post]
            post = next((post for post in posts if code in own_text(post.body)), None)
            if post is None:
                continue
            if post.is_queued:
                raise Mistake("sending.queued")
            if post.author.id != self._bot.id:
                raise Mistake("findings.not_own")
            # SMF straightens apostrophes, which harms nothing.
            if sample.replace("’", "'") not in own_text(post.body).replace("’", "'") or "[b]" in own_text(post.body):
                raise Mistake("findings.garbled", url=post.url)
            if erased := [word for word in self._foot.split() if word not in own_text(post.body).partition(code)[2]]:
                raise Mistake("findings.censored", url=post.url, words=", ".join(erased))
            return _ok("read_back", url=post.url)
        raise Mistake("findings.not_shown")


def diagnose(config: Config, post_in: int | None, sleep: Callable[[float], None]) -> Iterator[Finding]:
    yield from _check_files(config)
    if config.forum.relay:
        yield _found("access", "relay")
        return
    try:
        forum = config.forum.connect()
    except UserError as error:
        yield Finding("failed", Sentence("checks.login"), operator.explained(error))
        return
    with closing(forum):
        yield from Checkup(config, forum, sleep).run(post_in)


def _check_files(config: Config) -> Iterator[Finding]:
    yield _tried("rules", partial(_check_rules, config))
    yield _tried("ledger", partial(_check_ledger, config))
    if config.site.enabled:
        yield _tried("site", lambda: _ok("site_with_token" if config.site.token() else "site_public"))
    if config.forum.url.startswith("http:") and not (config.forum.is_local or config.forum.relay):
        yield _found("address", "in_the_clear", "warning")


def _check_rules(config: Config) -> Finding:
    house = config.house()
    return _ok("rules", systems=len(house.systems.names), npcs=len({npc.name for npc in config.npcs(house)}))


def _check_ledger(config: Config) -> Finding:
    path = str(config.database)
    if not config.database.parent.is_dir():
        raise Mistake("findings.no_folder", path=path)
    if not config.database.exists():
        return _ok("new_ledger", path=path)
    with Ledger.read(config.database) as ledger:
        count = len(ledger.health.problems())
    return _ok("ledger_with_problems" if count else "ledger", path=path, count=count)


def _tried(subject: str, check: Callable[[], Finding], **values: Value) -> Finding:
    name = Sentence(f"checks.{subject}", values)
    try:
        return replace(check(), subject=name)
    except NeedsPerson:
        raise
    except (ForumError, UserError) as error:
        return Finding("failed", name, operator.explained(error))


def _found(subject: str, key: str, verdict: Verdict = "ok", /, **values: Value) -> Finding:
    return Finding(verdict, Sentence(f"checks.{subject}"), Explained(Sentence(f"findings.{key}", values)))


def _ok(key: str, /, **values: Value) -> Finding:
    """`_tried` gives it its subject."""
    return _found("access", key, "ok", **values)


def _refused(receipt: Receipt) -> Finding:
    key = f"sending.{receipt.outcome}"
    advice = Explained(Sentence(key if operator.has(key) else "sending.refused"), receipt.detail)
    return Finding("failed", Sentence("checks.access"), advice)
