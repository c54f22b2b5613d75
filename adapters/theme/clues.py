"""Weighs what each part of a post is likely to be, by its names, its links and how it differs from post to post."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from functools import cache
from itertools import islice, takewhile

from adapters.document import Element, is_within, number_in, says, text_of
from adapters.mending import SIGNATURE
from adapters.page import Page

# What theme makers call things, in French, English, Spanish and Portuguese.
_BODY = re.compile(r"mess|mens|msg|body|conten|conteu|text|txt|entry|corp|cuerpo|recit|[-_]post\b")
_FRAME = re.compile(
    r"profil|perfil|avat|user|auth?or|auteur|poster|pseudo|name|rank|rang|field|champ|info|date|tit(?:le|re|ulo)|head"
    r"|foot|button|bouton|btn|contact|detail|vote|like|edit|attach|award|option|action|icon|tool|count|stat|label"
)
_NAME = re.compile(r"pseudo|name|nom(?![a-z])|nombre|nick|auth?or|auteur|poster|user")
_NOT_NAME = re.compile(r"rank|rang|field|champ|label|date|mention|contact|like")
_TIME = re.compile(r"\d[:h]\d\d")
_LONGEST_NAME = 40
_LONGEST_CAPTION = 120


def names_of(element: Element) -> str:
    invented_tag = element.tag if "-" in str(element.tag) else ""
    return f"{element.get('class', '')} {element.get('id', '')} {invented_tag!s}".lower().strip()


def is_signature(element: Element) -> bool:
    return bool(SIGNATURE.search(names_of(element)))


def is_furniture(element: Element) -> bool:
    """Named as something that a theme puts around a text."""
    return is_signature(element) or bool(_FRAME.search(names_of(element)))


class Clues:
    """A mark is a plain sum of signs for and against. Only its rank and whether it is positive matter."""

    def __init__(self, page: Page, posts: Sequence[Element], own_words: str) -> None:
        self._page, self._posts, self._own_words = page, posts, own_words
        self._title = page.text(page.profile.topic.title)
        self.text = cache(text_of)
        self.as_body, self.as_author = cache(self._as_body), cache(self._as_author)
        self._repeats = Counter(words for post in posts for words in {self.text(part) for part in post.iter()})
        self._frames = {post: self._around(self._signs_of_frame(post)) for post in posts}
        self._columns = {post: self._authors_column(post) for post in posts}

    def member(self, link: Element) -> int | None:
        return number_in(self._page.profile.links.member, link.get("href", ""))

    def _as_body(self, part: Element, post: Element) -> float:
        words, above = self.text(part), self._above(part, post)
        named = next((one for one in (part, *above[:2]) if names_of(one)), part)
        mark = 3.0 * bool(_BODY.search(names_of(named))) + 3 * len(words) / (len(self.text(post)) + 1)
        mark += 1 if any(piece.strip() for piece in part.xpath("text()")) else 0
        mark -= 5 * is_furniture(named) * (0.5 if _BODY.search(names_of(named)) else 1)
        mark -= 8 * any(map(is_signature, (part, *above)))
        mark -= 3 * any(is_furniture(one) and not _BODY.search(names_of(one)) for one in above)
        mark -= 6 * (part in self._frames[post]) + 5 * self._is_caption(words) + 3 * (not words)
        mark -= 4 * (self._repeats[words] > 1) + 7 * self._leaves_text_out(part, post)
        mark -= 1.5 * any(is_furniture(child) and self.text(child) for child in part)
        mark -= 4 * any(_is_mostly_date(self.text(child)) for child in part) + 6 * (self._columns[post] in above)
        mark += 2.5 * any(map(is_signature, (*part, *islice(part.itersiblings(), 2)))) + (part.find("br") is not None)
        mark -= 4 * (not re.search(r"[^\W\d_]", words)) + 7 * self._follows_label(part)
        mark -= 2 * (part.tag not in ("div", "td", "article", "section", "main"))
        return mark + 20 * self._holds_own_words(part, post)

    def rule_out(self, bodies: dict[Element, Element]) -> bool:
        """One member can link to a profile or to their own post, but not all of them."""
        pairs = [(bodies[post], post) for post in self._posts]
        are_frames = len(pairs) > 1 and all(body in self._frames[post] for body, post in pairs)
        return are_frames or any(self._holds_own_words(*pair) < 0 for pair in pairs)

    def _holds_own_words(self, part: Element, post: Element) -> int:
        """1 or -1 in the post that is known to hold them, and 0 in the others."""
        if not self._own_words or self._own_words not in self.text(post):
            return 0
        return 1 if self._own_words in self.text(part) else -1

    def _as_author(self, part: Element, post: Element) -> float:
        words, above = self.text(part), self._above(part, post)
        if not 0 < len(words) <= _LONGEST_NAME or _TIME.search(words):
            return -5
        same = [one for one in (*part.iter(), *above) if self.text(one) == words]
        mark = 4.0 * any(self.member(one) is not None for one in same) + 3 * any(map(_is_coloured_name, same))
        mark += 2 * any(_NAME.search(names_of(one)) for one in same) + any(one.tag in ("strong", "b") for one in same)
        mark += 2 * any(image.get("alt") == words for image in post.iter("img"))
        mark -= 5 * any(is_signature(one) or _NOT_NAME.search(names_of(one)) for one in (*same, *above[:1]))
        mark -= 4 * (":" in words or words in self._title or any(one.tag == "dd" for one in above))
        mark -= 3 * any(self.text(one) != words for one in part.iter() if self.member(one) and self.text(one))
        # A guest's name is no link, so the box around the link serves more posts than the link does.
        return mark + 0.5 * (part.tag != "a" and not any(one.tag == "a" for one in above)) + 0.25 * bool(names_of(part))

    def _signs_of_frame(self, post: Element) -> Iterator[Element]:
        """What only the board writes: the author's name, profile fields, the subject, links with the post's number."""
        parts = [part for part in post.iter() if not _is_quoted(part)]
        yield from self._own_links(post)
        yield from (part for part in parts if names_of(part) == "label")
        yield from (
            part for part in parts if self._title and re.fullmatch(r"Re ?: ", self.text(part).removesuffix(self._title))
        )
        marks = {part: self.as_author(part, post) for part in parts if part.tag in ("a", "span", "strong")}
        if marks and marks[name := max(marks, key=marks.__getitem__)] > 2:
            yield name

    def _authors_column(self, post: Element) -> Element | None:
        """The box of the avatar and the name, apart from the post's own links and signature. It may hold a sheet."""
        links = [link for link in post.iter("a") if self.member(link)]
        avatar = next((link for link in links if link.find(".//img") is not None and not self.text(link)), None)
        name = next((link for link in links if self.text(link)), None)
        if avatar is None or name is None:
            return None
        column = next(box for box in avatar.iterancestors() if is_within(name, [box]))
        own_links = list(self._own_links(post))
        is_apart = not any(is_within(link, [column]) for link in own_links) and not any(
            map(is_signature, column.iter())
        )
        return column if own_links and is_apart else None

    def _own_links(self, post: Element) -> Iterator[Element]:
        number = re.compile(rf"(?:#p?|[?&;](?:p|pid|msg)=){self._page.post_ids[post]}\b")
        return (link for link in post.iter("a") if number.search(link.get("href", "")) and not _is_quoted(link))

    def _follows_label(self, part: Element) -> bool:
        before = part.getprevious()
        return (
            before is not None
            and any(names_of(one) == "label" for one in before.iter())
            and len(self.text(before)) < _LONGEST_NAME
        )

    def _is_caption(self, words: str) -> bool:
        is_title = bool(self._title) and words.endswith(self._title) and len(words) < len(self._title) + 12
        is_notice = says(self._page.profile.body.edit_notice, words[:_LONGEST_CAPTION])
        return is_title or (len(words) < _LONGEST_CAPTION and (is_notice or _is_mostly_date(words)))

    def _leaves_text_out(self, part: Element, post: Element) -> bool:
        """If so, it is a box that the member drew in the body, and not the body."""
        for inner in (part, *self._above(part, post)):
            outer = inner.getparent()
            if outer is None or outer is post or outer in self._frames[post]:
                return False
            boxes = (self.text(one) for one in outer if one is not inner and not is_furniture(one))
            beside = filter(None, (*boxes, *(piece.strip() for piece in outer.xpath("text()"))))
            if any(
                not self._is_caption(words) and self._repeats[words] < 2 and re.search(r"[^\W\d_]", words)
                for words in beside
            ):
                return True
        return False

    @staticmethod
    def _above(part: Element, post: Element) -> list[Element]:
        return [] if part is post else list(takewhile(lambda one: one is not post, part.iterancestors()))

    @staticmethod
    def _around(parts: Iterator[Element]) -> set[Element]:
        return {one for part in parts for one in (part, *part.iterancestors())}


def _is_quoted(element: Element) -> bool:
    return next(element.iterancestors("blockquote"), None) is not None


def _is_coloured_name(element: Element) -> bool:
    """Forumactif writes a name in its group's colour."""
    is_coloured = element.tag == "span" and "color" in element.get("style", "") and element.find("strong") is not None
    return is_coloured or "usr_grp_clr" in names_of(element)


def _is_mostly_date(words: str) -> bool:
    return bool(_TIME.search(words)) and len(words.split()) < 12
