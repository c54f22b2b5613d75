"""Reads a topic from a bookmark to its end.

Pages are read from the last one backwards. A deletion moves posts towards the start, so one that happens between two
requests makes a post show twice; read forwards, it would hide one.
"""

from collections.abc import Mapping
from dataclasses import dataclass
from itertools import pairwise

from adapters.document import number_in, text_of
from adapters.forum import Bookmark, ForumError, Post, Reason, Sighting, TopicView, Unavailable, Unreadable
from adapters.mending import mend
from adapters.page import Page
from adapters.posts import FoundPost, find_posts, is_locked
from adapters.profile import Profile
from adapters.session import Session

_MOST_JUMPS = 5
_MOST_TOPICS_REMEMBERED = 10_000


@dataclass(frozen=True, slots=True)
class _Leaf:
    """One page, without its document. An index is an offset or a page number, as the engine counts, but from 0."""

    index: int
    linked: frozenset[int]
    places: int  # its posts, and the stubs of deleted ones
    sightings: tuple[Sighting, ...]
    title: str
    is_locked: bool
    section: int | None


@dataclass(slots=True)
class _Trail:
    """What the last reading of a topic taught."""

    first_post: int | None = None
    last_post: int | None = None
    last_index: int = 0


class TopicReader:
    def __init__(self, session: Session) -> None:
        self._session = session
        self._by_offset = "{offset}" in session.profile.urls.topic_page
        self._page_size: int | None = None  # a setting of the board or the account, so it is learnt
        self._trails: dict[int, _Trail] = {}

    @property
    def _profile(self) -> Profile:
        return self._session.profile

    def read(self, topic: int, since: Bookmark | None, known: Mapping[int, str]) -> TopicView:
        leaves = [self._find_last_page(topic, self._likely_last_index(topic, since), known)]
        while leaves[-1].index > 0 and not _reaches(leaves[-1], since):
            leaves.append(self._read_page_before(topic, leaves[-1], known))
        return self._view(topic, leaves[::-1])

    def read_last_page(self, topic: int) -> TopicView:
        return self._view(topic, [self._find_last_page(topic, self._likely_last_index(topic, None), {})])

    def open_last_page(self, topic: int) -> Page:
        """Without looking for posts, so that it serves for a theme that does not fit yet."""
        first = self._session.open(self.address(topic))
        last = max(first.linked_pages(self._profile.links.topic, topic), default=0) - (not self._by_offset)
        return self._session.open(self.address(topic, last)) if last > 0 else first

    def last_post(self, topic: int) -> int | None:
        """As far as the bot has seen."""
        return self._trail(topic).last_post

    def note_post(self, topic: int, post: int) -> None:
        self._trail(topic).last_post = post

    def address(self, topic: int, index: int = 0) -> str:
        urls = self._profile.urls
        template = urls.topic_page if index else urls.topic
        return self._session.address(template.format(topic=topic, offset=index, page=index + 1))

    def _trail(self, topic: int) -> _Trail:
        self._trails[topic] = trail = self._trails.pop(topic, None) or _Trail()
        if len(self._trails) > _MOST_TOPICS_REMEMBERED:
            del self._trails[next(iter(self._trails))]
        return trail

    @property
    def _step(self) -> int:
        return (self._page_size or 1) if self._by_offset else 1

    def _likely_last_index(self, topic: int, since: Bookmark | None) -> int:
        trail = self._trail(topic)
        if trail.last_index:
            return trail.last_index
        # A first post that is repeated on every page can only be told from the others once page 1 has been seen.
        if since is None or self._page_size is None or self._profile.topic.may_repeat_first_post:
            return 0
        return max(since.position, 0) // self._page_size * self._step

    def _find_last_page(self, topic: int, index: int, known: Mapping[int, str]) -> _Leaf:
        empty: set[int] = set()
        for _ in range(_MOST_JUMPS):
            page = self._session.open(self.address(topic, index))
            leaf = self._leaf(topic, index, page, known)
            if leaf is None and index == 0:
                raise self.explain_no_posts(topic, page)
            if leaf is None and index in empty:
                raise Unreadable(
                    f"The last page of topic {topic} is linked but has no post. Check it in a browser.",
                    Reason.INCOMPLETE,
                )
            if leaf is None:
                empty.add(index)
                self._trail(topic).last_index = index = 0  # deletions have removed that page
            elif max(leaf.linked) > leaf.index:
                index = max(leaf.linked)
            else:
                return leaf
        raise Unavailable(f"Topic {topic} kept changing while it was being read.", reason=Reason.INCOMPLETE)

    def _read_page_before(self, topic: int, later: _Leaf, known: Mapping[int, str]) -> _Leaf:
        index = max(later.index - self._step, *(linked for linked in later.linked if linked < later.index))
        page = self._session.open(self.address(topic, index))
        leaf = self._leaf(topic, index, page, known)
        if leaf is None or (leaf.index < index and not self._by_offset):
            raise Unavailable(f"Topic {topic} changed while it was being read.", reason=Reason.INCOMPLETE)
        if leaf.index == index and leaf.places < (later.index - index if self._by_offset else self._page_size or 0):
            self._page_size = None  # in case the board's setting has changed
            last = f", after post {leaf.sightings[-1].bookmark.post}" if leaf.sightings else ""
            raise Unavailable(f"A page of topic {topic} stops short{last}.", reason=Reason.INCOMPLETE)
        return leaf

    def _leaf(self, topic: int, asked: int, page: Page, known: Mapping[int, str]) -> _Leaf | None:
        places = find_posts(page := mend(page))
        if not places:
            return None
        if not page.document.is_whole:
            raise Unavailable(f"A page of topic {topic} came cut short.", reason=Reason.INCOMPLETE)
        numbers = page.linked_pages(self._profile.links.topic, topic)
        if not any(numbers) and any(number_in(r"^([2-9])$", text_of(link)) for link in page.pager):
            raise Unreadable(
                f"Topic {topic} has several pages, but their addresses are of an unknown form. "
                "Set `links.page` under [forum.profile].",
                Reason.LAYOUT,
            )
        linked = frozenset({0, *(number if self._by_offset else max(number - 1, 0) for number in numbers)})
        index = self._actual_index(asked, page, linked)
        posts = [post for post in places if post]
        trail = self._trail(topic)
        if index == 0:
            trail.first_post = posts[0].id if posts else None
            if len(linked) > 1:
                self._page_size = min(linked - {0}) if self._by_offset else len(places)
        elif self._profile.topic.may_repeat_first_post and len(posts) > 1 and posts[0].id == trail.first_post:
            del posts[0]
        if len(posts) > 2 and all(one.id > other.id for one, other in pairwise(posts)):
            raise Unreadable(
                "The forum shows the newest posts first. Choose oldest first in the bot's own profile.",
                Reason.NEWEST_FIRST,
            )
        start = index if self._by_offset else index * (self._page_size or 0)
        sightings = tuple(
            Sighting(Bookmark(post.id, start + place), post.fingerprint, self._read(topic, index, post, known))
            for place, post in enumerate(posts)
        )
        return _Leaf(
            index, linked, len(places), sightings, page.text(self._profile.topic.title), is_locked(page), page.section
        )

    def _actual_index(self, asked: int, page: Page, linked: frozenset[int]) -> int:
        """Past the end, phpBB serves the last page and MyBB the first."""
        selectors = self._profile.topic.current_page
        if asked == 0:
            return 0
        number = number_in(r"(\d+)", page.text(selectors))
        if self._by_offset or not selectors:
            is_beyond_links = asked > max(linked)
            return min(asked, (number - 1) * self._step if number and is_beyond_links else max(linked) + self._step)
        if number is None and len(linked) > 1:
            raise Unreadable(
                "The page number was not found in this theme. Set `topic.current_page` in [forum.profile].",
                Reason.LAYOUT,
            )
        return min(asked, max((number or 1) - 1, 0))

    def _read(self, topic: int, index: int, post: FoundPost, known: Mapping[int, str]) -> Post | None:
        if known.get(post.id) == post.fingerprint:
            return None
        path = self._profile.urls.post.format(topic=topic, post=post.id, here=self.address(topic, index))
        return post.read(self._session.address(path))

    def _view(self, topic: int, leaves: list[_Leaf]) -> TopicView:
        sightings: dict[int, Sighting] = {}
        for leaf in leaves:
            for sighting in leaf.sightings:
                sightings.setdefault(sighting.bookmark.post, sighting)
        trail, last = self._trail(topic), leaves[-1]
        trail.last_index, trail.last_post = last.index, next(reversed(sightings), None)
        is_counted = last.sightings and (last.index == 0 or self._by_offset or self._page_size)
        return TopicView(
            last.title,
            self.address(topic),
            tuple(sightings.values()),
            leaves[0].index == 0,
            last.is_locked,
            last.section,
            pages=None if last.index and self._by_offset and not self._page_size else last.index // self._step + 1,
            posts=last.sightings[-1].bookmark.position + 1 if is_counted else None,
        )

    def explain_no_posts(self, topic: int, page: Page) -> ForumError:
        missing = f"No post of topic {topic} was found"
        if page.document.status != 200 or (page.notice and page.form_with(self._profile.reply.message) is None):
            return self._session.explain(page, missing, "Check that the bot's account can read it.", Reason.TOPIC)
        advice = "Check that the bot's account can read it. `forumbot doctor` and `forumbot inspect` work a theme out."
        return self._session.explain(page, missing, advice, Reason.LAYOUT)


def _reaches(leaf: _Leaf, since: Bookmark | None) -> bool:
    """Ids grow with time, so this holds even if the bookmarked post is gone."""
    ids = [sighting.bookmark.post for sighting in leaf.sightings]
    return since is not None and bool(ids) and (ids[0] <= since.post or since.post in ids)
