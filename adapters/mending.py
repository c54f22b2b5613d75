"""Undoes what a member's stray `<div>` or `</div>` does to a page.

A theme closes as many tags as it opens between one post and the next, so any difference is the member's. It is made
good in the page's text, before the first thing that the theme puts under a post, and the page is parsed again.
"""

import re
from bisect import bisect_left
from collections import Counter
from collections.abc import Iterator
from copy import deepcopy
from dataclasses import dataclass, replace
from itertools import accumulate, takewhile

from adapters.document import Element, number_in, parse_mended, says, select
from adapters.forum import Reason, Unreadable
from adapters.page import Page

_TAG = re.compile(
    rb"""<(?=/?di|!|sc|sty|te|ti|if)  # spares most tags the trial of each form below
         (?: div(?=[\s>/])(?P<open>) | /div\b[^<>]*>(?P<close>)
            | !--(?:-?>|.*?(?:--!?>|\Z))
            | s(?P<s>cript|tyle)[\s>/].*?(?:</s(?P=s)|\Z)
            | t(?P<t>extarea|itle)[\s>/].*?(?:</t(?P=t)|\Z)
            | iframe[\s>/].*?(?:</iframe|\Z))""",
    re.DOTALL | re.VERBOSE,
)
_ID_OR_CLASS = re.compile(rb"""\b(?:id|class)=["']([^"'<>]{1,200})""")
_CLASS = re.compile(rb"""<\w+\s[^<>]{0,300}?\bclass=["']([^"'<>]{1,200})""")
_ANY_TAG = re.compile(r"<[^<>]*>")
SIGNATURE = re.compile(r"signa(?!l)|(?<![a-z])(?:sign?|firma)(?![a-z])|assinat", re.IGNORECASE)

_Edit = tuple[int, int, bytes]  # a stretch of the page's text, and what takes its place


@dataclass(frozen=True, slots=True)
class _Stretch:
    """One post, up to the next, as places in the list of div tags."""

    post: Element
    start: int
    body: int | None  # None if its body is no div
    end: int
    surplus: int  # of opening tags


def mend(page: Page) -> Page:
    """It raises if a post hides the later ones, as an unclosed comment does."""
    if page.is_sound or not page.document.source or not page.post_ids:
        return page
    if not page.bodies:
        return _regrouped(page)
    text = _Mender(page).mended()
    page.is_sound = text is None
    return page if text is None else Page(parse_mended(text, page.document), page.profile)


def _regrouped(page: Page) -> Page:
    """Some themes have no box around a post, but only a mark or a heading where each one starts."""
    copy = Page(replace(page.document, root=deepcopy(page.document.root), source=b""), page.profile)
    for mark in copy.post_ids:
        mark.extend(list(takewhile(lambda part: part not in copy.post_ids, mark.itersiblings())))
    return Page(copy.document, page.profile)


def broken_post(post: int, what: str) -> Unreadable:
    advice = "Ask its author or a moderator to edit or delete it."
    return Unreadable(f"Post {post} {what}, so its page cannot be read whole. {advice}", Reason.BROKEN_POST, post=post)


class _Mender:
    def __init__(self, page: Page) -> None:
        self._page, self._text = page, page.document.source
        found = list(_TAG.finditer(self._text.lower()))
        self._tags = [tag for tag in found if tag.lastgroup in ("open", "close")]
        self._hidden = [tag for tag in found if tag.lastgroup not in ("open", "close")]
        self._offsets = [*(tag.start() for tag in self._tags), len(self._text)]
        # How many divs are open just before each tag, and at the end.
        self._depths = [0, *accumulate(1 if tag.lastgroup == "open" else -1 for tag in self._tags)]
        openings = [place for place, tag in enumerate(self._tags) if tag.lastgroup == "open"]
        divs = list(page.document.root.iter("div"))
        self._places = dict(zip(divs, openings, strict=True)) if len(divs) == len(openings) else {}

    def mended(self) -> bytes | None:
        stretches = self._stretches()
        self._refuse_hidden_posts(stretches)
        # Closing tags that every post has in excess are the theme's own fault.
        usual = min(max((stretch.surplus for stretch in stretches), default=0), 0) if len(stretches) > 1 else 0
        broken = {one: surplus for one in stretches if (surplus := self._members_share(one, usual))}
        landmarks = self._landmarks([one for one in stretches[:-1] if one not in broken]) if broken else set()
        edits = [edit for one, surplus in broken.items() for edit in self._edits(one, surplus, landmarks)]
        edits = sorted({*edits, *self._edits_in_other_tags()})
        if not edits:
            return None
        starts, ends = [0, *(end for _, end, _ in edits)], [*edits, (len(self._text), 0, b"")]
        return b"".join(self._text[start:end] + new for start, (end, _, new) in zip(starts, ends, strict=True))

    def _stretches(self) -> list[_Stretch]:
        posts: dict[Element, int] = {}
        for post, number in self._page.post_ids.items():
            start = self._places.get(next(post.iter("div"), post))
            last = next(reversed(posts), None)
            if start is None or (last is not None and number and number == self._page.post_ids[last]):
                continue
            if last is None or (start > posts[last] and not self._is_imitation(start, last)):
                posts[post] = start
        starts = list(posts.values())
        ends = [*starts[1:], len(self._tags)]
        # After the last post, the page also closes what it had opened before the first.
        around = [*[0] * (len(starts) - 1), self._depths[starts[0]] if starts else 0]
        return [
            _Stretch(post, start, self._body_place(post), end, self._depths[end] - self._depths[start] + closed)
            for post, start, end, closed in zip(posts, starts, ends, around, strict=False)
        ]

    def _body_place(self, post: Element) -> int | None:
        body = self._page.first_body(post)
        return None if body is None else self._places.get(body)

    def _is_imitation(self, start: int, around: Element) -> bool:
        """A real post can lie in another's body too, but then the page ends with tags left open."""
        body = self._body_place(around)
        if body is None:
            return False
        is_inside = min(self._depths[body + 1 : start + 1], default=0) > self._depths[body]
        return is_inside and self._depths[-1] < self._depths[start] - self._depths[body]

    def _refuse_hidden_posts(self, stretches: list[_Stretch]) -> None:
        starts = [self._offsets[one.start] for one in stretches]
        shown, pattern = set(self._page.post_ids.values()), self._page.profile.topic.post_id
        for hidden in self._hidden:
            if not (place := bisect_left(starts, hidden.start())):
                continue
            post = self._page.post_ids[stretches[place - 1].post]
            numbers = (
                number_in(pattern, name.decode(errors="ignore")) or 0
                for name in _ID_OR_CLASS.findall(self._text, *hidden.span())
            )
            if post and any(number > post and number not in shown for number in numbers):
                raise broken_post(post, "leaves a comment or a script open, which hides the posts after it")

    def _end_of(self, stretch: _Stretch) -> int:
        """The next post may start before its first div."""
        last = self._tags[stretch.end - 1]
        return last.end() if last.lastgroup == "close" else self._offsets[stretch.end]

    def _closings(self, stretch: _Stretch) -> Iterator[int]:
        """The tag that closes the body, then each that closes a div around it."""
        body = stretch.body or 0
        lowest = self._depths[body] + 1
        for place in range(body + 1, stretch.end):
            if self._depths[place + 1] < lowest:
                lowest -= 1
                yield place

    def _edits_in_other_tags(self) -> Iterator[_Edit]:
        """A body that is no div, such as an `article`, shows where it ends: the divs in it need only be paired."""
        bodies = {self._page.first_body(post) for post in self._page.post_ids}
        for name in {str(body.tag) for body in bodies if body is not None} & {"article", "section", "main"}:
            tags = list(re.finditer(rb"<(/?)%b\b" % name.encode(), self._text, re.IGNORECASE))
            elements, opened = self._page.document.root.iter(name), []
            for tag in tags:
                if not tag[1]:
                    opened.append((tag.start(), next(elements, None)))
                elif opened and (last := opened.pop())[1] is not None and last[1] in bodies:
                    yield from self._paired(last[0], tag.start())

    def _paired(self, start: int, end: int) -> Iterator[_Edit]:
        depth = 0
        for tag in self._tags[bisect_left(self._offsets, start) : bisect_left(self._offsets, end)]:
            if tag.lastgroup == "close" and not depth:
                yield *tag.span(), b""
            else:
                depth += 1 if tag.lastgroup == "open" else -1
        if depth:
            yield end, end, b"</div>" * depth

    def _members_share(self, stretch: _Stretch, usual: int) -> int:
        body = self._page.first_body(stretch.post)
        if stretch.body is None or body is None or not stretch.surplus:
            return 0
        # Members can share one faulty layout, but no theme writes bare words after a body.
        return stretch.surplus if self._is_members_text(body.tail or "") else stretch.surplus - usual

    def _is_members_text(self, markup: str) -> bool:
        words = _ANY_TAG.sub("", markup).strip()
        return bool(words) and not words.startswith("___") and not says(self._page.profile.body.edit_notice, words)

    def _landmarks(self, sound: list[_Stretch]) -> set[bytes]:
        """The classes of what the theme puts under a post's body: known ones, and those of the sound posts."""
        counts: Counter[bytes] = Counter()
        for stretch in sound:
            start = self._offsets[next(self._closings(stretch), stretch.end) if stretch.body else stretch.end]
            counts.update(set(_CLASS.findall(self._text, start, self._end_of(stretch))))
        root, selectors = self._page.document.root, self._page.profile.topic.user_written
        worded = {part.get("class", "") for part in root.iter() if part.get("class") and (len(part) or part.text)}
        known = {part.get("class", "") for part in select(root, selectors)} | set(filter(SIGNATURE.search, worded))
        usual = {name for name in worded if 2 * counts[name.encode()] >= max(len(sound), 1)}
        return {name.encode() for name in known | usual}

    def _edits(self, stretch: _Stretch, surplus: int, landmarks: set[bytes]) -> list[_Edit]:
        closings = [self._tags[place].span() for place in self._closings(stretch)]
        start = closings[0][0] if surplus < 0 and closings else self._offsets[stretch.body or 0] + 1
        end = self._end_of(stretch)
        limit = next((found.start() for found in _CLASS.finditer(self._text, start, end) if found[1] in landmarks), end)
        early = [span for span in closings if span[0] < limit]
        if surplus > 0:
            return [] if early else [(limit, limit, b"</div>" * surplus)]
        # Some themes put the signature in the body, whose own closing tag then comes after it.
        goes_on = (
            0 < len(early) <= -surplus
            and limit < end
            and self._is_members_text(self._text[early[-1][1] : limit].decode(errors="ignore"))
        )
        return [(*span, b"") for span in (early if goes_on else early[:-1][:-surplus])]
