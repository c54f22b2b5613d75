"""What the board holds. Records never change, so a thread can read one without taking a lock."""

from dataclasses import dataclass, field
from datetime import datetime

from adapters.tree import Node
from forumbot.languages import Language, load


@dataclass(frozen=True, slots=True)
class Member:
    id: int
    name: str
    password: str | None = field(default=None, repr=False)  # None: only "post as" reaches this account
    signature: str = ""
    rank: str = ""
    is_staff: bool = False  # reads staff-only sections, edits and deletes any post, locks topics
    is_bot: bool = False  # left out of the "post as" menu


@dataclass(frozen=True, slots=True)
class Section:
    id: int
    title: str
    description: str = ""
    is_staff_only: bool = False

    def is_open_to(self, member: Member | None) -> bool:
        return not self.is_staff_only or (member is not None and member.is_staff)


@dataclass(frozen=True, slots=True)
class Post:
    id: int
    topic_id: int
    author: Member
    text: str  # BBCode, as typed
    body: Node = field(repr=False)
    time: datetime
    is_signed: bool = True
    edits: int = 0

    def is_editable_by(self, member: Member | None) -> bool:
        return member is not None and (member.is_staff or member == self.author)


@dataclass(frozen=True, slots=True)
class Topic:
    id: int
    section_id: int
    title: str
    posts: tuple[Post, ...] = field(default=(), repr=False)
    is_pinned: bool = False
    is_locked: bool = False
    revision: int = 0  # grows with every change

    @property
    def last_post_id(self) -> int:
        return self.posts[-1].id


@dataclass(frozen=True, slots=True)
class HeaderLink:
    label: str
    url: str


class Refusal(Exception):
    """The board changed nothing. `reason` is a key of the catalogue's `refusals`."""

    def __init__(self, reason: str, **details: object) -> None:
        self.reason = reason
        self.details = details
        super().__init__(self.explain("en"))

    def explain(self, language: Language) -> str:
        return str(load(language, "practice")["refusals"][self.reason]).format(**self.details)
