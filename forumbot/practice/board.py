"""The board's contents and rules, with no HTTP."""

import math
import secrets
import threading
from collections.abc import Callable, Iterable
from dataclasses import replace
from datetime import UTC, datetime
from itertools import count

from adapters import bbcode, tree
from forumbot.languages import Language, load
from forumbot.practice import dice
from forumbot.practice.records import HeaderLink, Member, Post, Refusal, Section, Topic

MAX_NAME = 40
MAX_TITLE = 255


class Board:
    """Safe to use from any thread. Sections, topics and posts are passed by id, and a refusal raises `Refusal`."""

    def __init__(
        self,
        *,
        title: str | None = None,
        language: Language = "fr",
        page_size: int = 25,
        topics_per_page: int = 50,
        flood_seconds: float = 0,
        max_bytes: int = 65_000,
        clock: Callable[[], datetime] = lambda: datetime.now(UTC),
    ) -> None:
        words = load(language, "practice")
        self.title: str = title or words["board"]["title"]
        self.language: Language = language
        self.page_size = page_size
        self.topics_per_page = topics_per_page
        self.flood_seconds = flood_seconds
        self.max_bytes = max_bytes
        self.clock = clock
        self.link: HeaderLink | None = None
        self.mutex = threading.RLock()  # hold it to make several calls one step
        self._members: dict[str, Member] = {}  # by name, without case
        self._sessions: dict[str, Member] = {}
        self._sections: dict[int, Section] = {}
        self._topics: dict[int, Topic] = {}
        self._posts: dict[int, Post] = {}
        self._hidden: dict[int, Post] = {}
        self._last_posted: dict[int, datetime] = {}
        self._topic_ids = count(1)
        self._post_ids = count(1)
        self.dice_account = self.add_member(words["dice"]["account"], rank=words["dice"]["rank"], is_bot=True)

    # Members

    def add_member(
        self,
        name: str,
        password: str | None = None,
        *,
        signature: str = "",
        rank: str = "",
        is_staff: bool = False,
        is_bot: bool = False,
    ) -> Member:
        name = " ".join(name.split())
        if not 1 <= len(name) <= MAX_NAME or not name.isprintable():
            raise Refusal("bad_name", limit=MAX_NAME)
        with self.mutex:
            if self.member_named(name):
                raise Refusal("name_taken", name=name)
            member = Member(len(self._members) + 1, name, password, signature, rank, is_staff, is_bot)
            self._members[name.casefold()] = member
            return member

    def members(self) -> list[Member]:
        with self.mutex:
            return list(self._members.values())

    def member_named(self, name: str) -> Member | None:
        return self._members.get(" ".join(name.split()).casefold())

    def open_session(self, member: Member) -> str:
        token = secrets.token_hex(16)
        with self.mutex:
            self._sessions[token] = member
        return token

    def session_member(self, token: str) -> Member | None:
        return self._sessions.get(token)

    def close_session(self, token: str) -> None:
        with self.mutex:
            self._sessions.pop(token, None)

    # Reading

    def sections(self) -> list[Section]:
        with self.mutex:
            return list(self._sections.values())

    def section(self, section_id: int) -> Section:
        if section := self._sections.get(section_id):
            return section
        raise Refusal("not_found")

    def topics(self, section_id: int) -> list[Topic]:
        """Pinned topics, then the most recently answered first."""
        with self.mutex:
            topics = [topic for topic in self._topics.values() if topic.section_id == section_id and topic.posts]
        return sorted(topics, key=lambda topic: (topic.is_pinned, topic.last_post_id), reverse=True)

    def topic(self, topic_id: int) -> Topic:
        topic = self._topics.get(topic_id)
        if topic is None or not topic.posts:
            raise Refusal("not_found")
        return topic

    def posts(self, topic_id: int) -> tuple[Post, ...]:
        return self.topic(topic_id).posts

    def post(self, post_id: int) -> Post:
        if post := self._posts.get(post_id):
            return post
        raise Refusal("not_found")

    # Writing

    def add_section(self, title: str, description: str = "", *, is_staff_only: bool = False) -> Section:
        with self.mutex:
            section = Section(len(self._sections) + 1, title, description, is_staff_only)
            self._sections[section.id] = section
            return section

    def open_topic(
        self,
        section_id: int,
        author: Member,
        title: str,
        text: str,
        *,
        is_pinned: bool = False,
        is_signed: bool = True,
        is_plain: bool = False,
    ) -> Topic:
        title = " ".join(title.split())
        if not 1 <= len(title) <= MAX_TITLE:
            raise Refusal("bad_title", limit=MAX_TITLE)
        body = self.read_message(text, is_plain=is_plain)
        with self.mutex:
            topic = Topic(next(self._topic_ids), self.section(section_id).id, title, is_pinned=is_pinned)
            self._append(topic, author, text, body, is_signed)
            return self.topic(topic.id)

    def reply(
        self, topic_id: int, author: Member, text: str, *, is_signed: bool = True, is_plain: bool = False
    ) -> Post:
        body = self.read_message(text, is_plain=is_plain)
        with self.mutex:
            return self._append(self.unlocked_topic(topic_id), author, text, body, is_signed)

    def roll_dice(self, topic_id: int, roller: Member, *throws: dice.Throw) -> Post:
        text, body = dice.announce(roller.name, throws, self.language)
        with self.mutex:
            return self._append(self.unlocked_topic(topic_id), self.dice_account, text, body, is_signed=False)

    def edit(self, post_id: int, text: str, *, is_signed: bool = True, is_plain: bool = False) -> Post:
        body = self.read_message(text, is_plain=is_plain)
        with self.mutex:
            old = self.post(post_id)
            post = self._posts[post_id] = replace(old, text=text, body=body, is_signed=is_signed, edits=old.edits + 1)
            topic = self._topics[post.topic_id]
            self._save(topic, (post if other is old else other for other in topic.posts))
            return post

    def delete(self, post_id: int) -> None:
        """A topic goes with its only post."""
        with self.mutex:
            topic = self._topics[self.post(post_id).topic_id]
            del self._posts[post_id]
            self._save(topic, (post for post in topic.posts if post.id != post_id))

    def lock(self, topic_id: int, is_locked: bool = True) -> None:
        with self.mutex:
            topic = self.topic(topic_id)
            self._save(replace(topic, is_locked=is_locked), topic.posts)

    def move(self, topic_id: int, section_id: int) -> None:
        with self.mutex:
            topic = self.topic(topic_id)
            self._save(replace(topic, section_id=self.section(section_id).id), topic.posts)

    def merge(self, post_ids: Iterable[int], topic_id: int) -> None:
        """The posts leave their topics, and take their place in this one by date."""
        with self.mutex:
            for post_id in post_ids:
                self.hide(post_id)
                self._hidden[post_id] = replace(self._hidden[post_id], topic_id=topic_id)
                self.show(post_id)

    def split(self, post_ids: Iterable[int], section_id: int, title: str) -> Topic:
        with self.mutex:
            topic = Topic(next(self._topic_ids), self.section(section_id).id, title)
            self._save(topic, ())
            self.merge(post_ids, topic.id)
            return self.topic(topic.id)

    def hide(self, post_id: int) -> None:
        """Takes a post out of sight until `show`, as an approval queue would."""
        with self.mutex:
            self._hidden[post_id] = self.post(post_id)
            self.delete(post_id)

    def show(self, post_id: int) -> None:
        """The post returns to its place, which may be behind newer ones."""
        with self.mutex:
            post = self._posts[post_id] = self._hidden.pop(post_id)
            topic = self._topics[post.topic_id]
            self._save(topic, sorted((*topic.posts, post), key=lambda post: post.id))

    # Rules

    def read_message(self, text: str, *, is_plain: bool = False) -> tree.Node:
        if not text.strip():
            raise Refusal("empty")
        if len(text.encode()) > self.max_bytes:
            raise Refusal("too_long", limit=self.max_bytes)
        return tree.text(text) if is_plain else bbcode.parse(text)

    def unlocked_topic(self, topic_id: int) -> Topic:
        topic = self.topic(topic_id)
        if topic.is_locked:
            raise Refusal("locked")
        return topic

    def check_flood(self, member: Member) -> None:
        """Only the forms call this, so that a script can write a whole thread at once."""
        last = self._last_posted.get(member.id)
        if self.flood_seconds and last and (left := self.flood_seconds - (self.clock() - last).total_seconds()) > 0:
            raise Refusal("flood", seconds=math.ceil(left))

    def _append(self, topic: Topic, author: Member, text: str, body: tree.Node, is_signed: bool) -> Post:
        post = Post(next(self._post_ids), topic.id, author, text, body, self.clock(), is_signed)
        self._posts[post.id] = post
        self._last_posted[author.id] = post.time
        self._save(topic, (*topic.posts, post))
        return post

    def _save(self, topic: Topic, posts: Iterable[Post]) -> None:
        self._topics[topic.id] = replace(topic, posts=tuple(posts), revision=topic.revision + 1)
