"""What every forum offers the daemon, whatever its engine."""

from collections.abc import Mapping
from dataclasses import dataclass
from enum import StrEnum
from typing import Protocol, TypeAlias

from adapters.tree import Node

Overrides: TypeAlias = dict[str, dict[str, object]]  # tables and keys, as under [forum.profile]


@dataclass(frozen=True, slots=True)
class Account:
    name: str
    id: int | None = None  # None for a guest or a deleted member


@dataclass(frozen=True, slots=True)
class Post:
    id: int
    author: Account
    body: Node  # with no signature and no edit notice
    url: str = ""
    is_queued: bool = False  # awaiting approval, so only its author sees it
    written_at: float | None = None  # by the forum's own date, to within a day; None if it cannot be told


@dataclass(frozen=True, slots=True)
class Bookmark:
    post: int
    position: int  # how many posts came before it when it was read; only a hint, since deletions shift pages


@dataclass(frozen=True, slots=True)
class Sighting:
    """A post that is there now."""

    bookmark: Bookmark
    fingerprint: str  # of the body's markup: equal means unedited, while different only means worth reading again
    post: Post | None  # None if the caller already knew this fingerprint


@dataclass(frozen=True, slots=True)
class TopicView:
    """An unbroken run of a topic's posts, in page order, up to its last."""

    title: str
    url: str
    sightings: tuple[Sighting, ...]
    from_start: bool
    is_locked: bool = False
    section: int | None = None  # where the topic is now; None if the theme does not say
    pages: int | None = None
    posts: int | None = None  # in the whole topic, reckoned from the number of pages


@dataclass(frozen=True, slots=True)
class SectionSummary:
    id: int
    title: str


@dataclass(frozen=True, slots=True)
class TopicSummary:
    id: int
    title: str
    marker: str  # changes when a post is added: the last post's id, or else the count of replies and its time
    last_post: int | None = None
    is_locked: bool = False
    is_pinned: bool = False


@dataclass(frozen=True, slots=True)
class Listing:
    topics: tuple[TopicSummary, ...]  # pinned topics, then the most recently answered first
    has_next: bool
    served_at: float | None = None  # by the forum's clock, to within a day


class Sent(StrEnum):
    POSTED = "posted"
    MERGED = "merged"  # appended to the bot's previous post
    QUEUED = "queued"  # accepted, and waiting for a moderator
    TOO_SOON = "too_soon"
    OVERTAKEN = "overtaken"
    LOCKED = "locked"
    LOGGED_OUT = "logged_out"
    TOO_LONG = "too_long"
    DUPLICATE = "duplicate"  # refused because the same text is already there
    REFUSED = "refused"  # certainly not posted, for a reason that only `detail` gives
    UNKNOWN = "unknown"  # may have been posted: look before sending again


@dataclass(frozen=True, slots=True)
class Receipt:
    outcome: Sent
    post: int | None = None
    retry_after: float | None = None
    detail: str = ""  # the forum's own words


class Reason(StrEnum):
    """What went wrong, for those who act on an error or word it in another language."""

    ADDRESS = "address"  # the forum's address is malformed
    UNREACHABLE = "unreachable"  # no answer, a broken one, or a server error
    THROTTLED = "throttled"
    MAINTENANCE = "maintenance"  # closed, or something else is served in its place
    ELSEWHERE = "elsewhere"
    UNKNOWN_ENGINE = "unknown_engine"
    NO_LOGIN_PAGE = "no_login_page"
    PASSWORD = "password"
    LOGIN_LOST = "login_lost"
    CAPTCHA = "captcha"
    BLOCKED = "blocked"
    SECTION = "section"  # missing, or closed to the bot
    TOPIC = "topic"  # missing, or closed to the bot
    LAYOUT = "layout"  # the theme does not fit the profile
    NEWEST_FIRST = "newest_first"
    INCOMPLETE = "incomplete"  # a page came without some of its posts
    BROKEN_POST = "broken_post"  # one post keeps its page from being read
    OTHER = "other"


class ForumError(Exception):
    """Its message is for the operator: what failed and how to mend it, with no secret in it."""

    def __init__(self, message: str, reason: Reason = Reason.OTHER, said: str = "", post: int | None = None) -> None:
        super().__init__(message)
        self.reason = reason
        self.said = said  # the forum's own words
        self.post = post  # the one at fault


class Unavailable(ForumError):
    """Passing trouble: a time-out, a 5xx, a 429, a maintenance page."""

    def __init__(
        self, message: str, retry_after: float | None = None, reason: Reason = Reason.UNREACHABLE, said: str = ""
    ) -> None:
        super().__init__(message, reason, said)
        self.retry_after = retry_after


class NeedsPerson(ForumError):
    """A refused password, a captcha, a block. Trying again would only make it worse."""


class Unreadable(ForumError):
    """One topic or section is missing, closed to the bot, or in a layout that the profile does not fit."""


class Forum(Protocol):
    def log_in(self) -> Account:
        """Gives the bot's own account. The other methods log in again by themselves when the login has lapsed."""

    def list_sections(self, within: int | None = None) -> tuple[SectionSummary, ...]:
        """Those that the bot sees from the top of the forum, or inside one section."""

    def find_member(self, name: str) -> Account | None:
        """By the whole name, in any case. None also if the forum does not let the bot look."""

    def list_topics(self, section: int, page: int = 0) -> Listing:
        """One request. Ask for pages in order."""

    def read_topic(self, topic: int, since: Bookmark | None, known: Mapping[int, str]) -> TopicView:
        """Reads to the end, from a page that starts at or before `since` (from the start if None).

        `known` maps post ids to fingerprints, so that unchanged posts are not parsed again.
        """

    def read_last_page(self, topic: int) -> TopicView: ...

    def learn_theme(self, topic: int, own_words: str = "") -> Overrides:
        """What the configuration lacks for this topic to be read well; usually nothing. It applies from now on.

        `own_words` is some text that a post on its last page is known to hold.
        """

    def locate(self, post: int) -> int | None:
        """The topic that holds this post now. None if it is deleted or hidden, or if the engine cannot tell."""

    def render(self, message: Node) -> str:
        """The message in this forum's markup."""

    def fits(self, markup: str) -> bool:
        """Whether this is within the forum's length limit, as far as the profile knows it."""

    def check_reply_form(self, topic: int) -> Receipt | None:
        """Posts nothing. Gives None if a reply could be sent, or else the refusal that it would meet."""

    def reply(self, topic: int, markup: str) -> Receipt:
        """Sends once. It raises only if nothing can have been posted; any doubt is `Sent.UNKNOWN`."""

    def close(self) -> None: ...
