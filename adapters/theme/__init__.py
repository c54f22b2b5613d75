"""Works out, from one page of a topic, the selectors that a custom theme needs."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from functools import partial
from itertools import chain, islice
from statistics import fmean

from adapters.document import Element, is_within, says, select, text_of
from adapters.forum import Overrides, Reason, Unreadable
from adapters.mending import mend
from adapters.page import Page
from adapters.posts import find_posts, name_holder
from adapters.profile import override
from adapters.theme.clues import Clues, is_furniture, is_signature, names_of
from adapters.theme.frames import Keys, framings
from adapters.theme.naming import classes_of, selector_of
from adapters.tree import own_text

_POSTS_WEIGHED = 8
_POSTS_SEARCHED = 3
_PARTS_SEARCHED = 400
_ABSENT = -6.0  # the mark of a selector in a post where it finds nothing
_MARGIN = 1.75  # by which a guess must beat the profile's own reading
_SURE = 4.0  # a name that is a link to a profile has this mark

_Weigh = Callable[[Element, Element], float]


@dataclass(frozen=True, slots=True)
class _Fit:
    mark: float
    posts: int
    is_sure: bool
    overrides: Overrides


def learn(page: Page, own_words: str = "") -> Overrides:
    """What to add under [forum.profile], which is nothing if the profile fits. The result has been tried on the page.

    `own_words` is some text that one of its posts is known to hold, such as the bot's test post.
    """
    fits = []
    for keys in chain([{}], framings(page)):
        if fit := _fit(page, keys, own_words):
            fits.append(fit)
            if fit.is_sure and (not keys or fit.mark > 3 * _SURE):
                break
    # A framing that finds more posts wins, then the likelier one; the smallest block settles a near tie.
    for fit in sorted(fits, key=lambda fit: (-fit.posts, not fit.is_sure, -round(fit.mark / _MARGIN))):
        if _reads_well(fitted(page, fit.overrides), own_words):
            return fit.overrides
    raise Unreadable(
        "No post with an author and a text was found in this theme. If the page is a topic's, try one with several "
        "posts by different members, or set `topic.post`, `topic.author` and `topic.body` under [forum.profile].",
        Reason.LAYOUT,
    )


def fitted(page: Page, overrides: Overrides) -> Page:
    return Page(page.document, override(page.profile, overrides)) if overrides else page


def readable(page: Page) -> Page:
    """For a saved page, where no earlier check could learn the theme. A profile that reads it is left alone.

    Its last selectors, which go by a part of a class's name, do not count: they find a tooltip as readily as a post.
    """
    is_loose = any("*=" in one for one in page.body_selectors[:1] if one != page.profile.topic.body[0])
    if not is_loose and _reads_well(page, ""):
        return page
    try:
        return fitted(page, learn(page))
    except Unreadable:
        return page


def _fit(page: Page, keys: Keys, own_words: str) -> _Fit | None:
    topic: dict[str, object] = {key: value for key, value in keys.items() if value or getattr(page.profile.topic, key)}
    page = mend(fitted(page, {"topic": topic} if topic else {}))
    firsts = {number: post for post, number in reversed(page.post_ids.items()) if number}
    posts = [post for post in page.post_ids if post in firsts.values() and not _is_nested(page, post)]
    if not posts:
        return None
    known = [post for post in posts if own_words and own_words in " ".join(map(str, post.itertext()))]
    sample = list(dict.fromkeys([*known[-1:], *posts]))[:_POSTS_WEIGHED]
    clues = Clues(page, sample, own_words)
    body_mark, body = (2 * _SURE, None)
    if not _knows_bodies(page, sample, clues):
        body_mark, body = _choose(page, sample, clues.as_body, page.bodies.get, ())
    if body:
        topic["body"] = [body]
        page = fitted(page, {"topic": topic})
    bodies = list(page.bodies.values())
    name_mark, name = (2 * _SURE, None)
    if not all(_finds_text(page, post, page.profile.topic.author[:1], bodies) for post in sample):
        # In a theme of its own, the profile's loosest selectors would give a guest's post to whoever it links to.
        name_mark, name = _choose(page, sample, clues.as_author, partial(name_holder, page), bodies, pins=bool(topic))
    if body_mark <= 0 or name_mark <= 0:
        return None
    if name:
        topic["author"] = [name]
    overrides = {"topic": topic} if topic else {}
    page = fitted(page, overrides)
    if link := _author_link(page, sample, clues):
        overrides["topic"] = topic | {"author_link": [link]}
    if extra := _furniture_in_bodies(page, sample):
        overrides["body"] = {"left_out": [*page.profile.body.left_out, *extra]}
    return _Fit(
        body_mark + name_mark + (0 if keys else _MARGIN),
        len(posts),
        body_mark > _MARGIN and name_mark >= _SURE,
        overrides,
    )


def _knows_bodies(page: Page, posts: list[Element], clues: Clues) -> bool:
    """The profile's first selector is the engine's own or the operator's, and only a plain fault overrules it."""
    is_first = page.body_selectors[:1] == page.profile.topic.body[:1]
    return is_first and all(post in page.bodies for post in posts) and not clues.rule_out(page.bodies)


def _finds_text(page: Page, post: Element, selectors: Iterable[str], bodies: list[Element]) -> bool:
    return any(text_of(part) and not is_within(part, bodies) for part in page.parts_of(post, selectors))


def _is_nested(page: Page, post: Element) -> bool:
    return (parent := post.getparent()) is not None and page.is_user_written(parent)


def _choose(
    page: Page,
    posts: list[Element],
    weigh: _Weigh,
    present: Callable[[Element], Element | None],
    bodies: Iterable[Element],
    *,
    pins: bool = False,
) -> tuple[float, str | None]:
    """The best mark, with its selector; or with None if the profile's own reading is about as good.

    With `pins`, the selector is given even if it reads this page as the profile does.
    """

    def parts(selector: str) -> list[Element | None]:
        return [
            next((one for one in page.parts_of(post, [selector]) if not is_within(one, bodies)), None) for post in posts
        ]

    def mark(found: list[Element | None]) -> float:
        return fmean(_ABSENT if part is None else weigh(part, post) for part, post in zip(found, posts, strict=True))

    def words(found: list[Element | None]) -> list[str | None]:
        return [None if part is None else text_of(part) for part in found]

    own = [present(post) for post in posts]
    marks = {selector: mark(parts(selector)) for selector in dict.fromkeys(_selectors(posts, weigh, bodies))}
    best = max(marks, key=marks.__getitem__, default=None)
    if pins and best and marks[best] >= mark(own):
        return marks[best], best
    if best is None or marks[best] <= mark(own) + (_MARGIN if mark(own) > 0 else 0):
        return mark(own), None
    return marks[best], None if words(parts(best)) == words(own) else best


def _selectors(posts: list[Element], weigh: _Weigh, bodies: Iterable[Element]) -> Iterator[str]:
    for post in posts[:_POSTS_SEARCHED]:
        for part in islice(post.iterdescendants(), _PARTS_SEARCHED):
            if not is_within(part, bodies) and weigh(part, post) > -2 and (selector := selector_of(part, post)):
                yield selector


def _author_link(page: Page, posts: list[Element], clues: Clues) -> str | None:
    """Only an avatar or a profile button: a link in a field may be to a friend, who would be taken for the author."""
    try:
        if any(found.author.id for found in find_posts(page) if found):
            return None
    except Unreadable:
        return None
    for post in posts:
        for link in post.iter("a"):
            is_avatar = any("ava" in names_of(one) for one in (link, *link, *islice(link.iterancestors(), 2)))
            is_button = any(says("profil|perfil", f"{one.get('alt')} {one.get('title')}") for one in link.iter())
            if clues.member(link) and not page.is_user_written(link) and (is_avatar or is_button):
                return selector_of(link, post)
    return None


def _furniture_in_bodies(page: Page, posts: list[Element]) -> list[str]:
    """A signature, or whatever else the theme puts in every body."""
    bodies = [page.bodies[post] for post in posts if post in page.bodies]
    known = page.profile.body.left_out
    inside = (
        part for body in bodies for part in body.iterdescendants() if is_signature(part) or part.getparent() is body
    )
    parts = {f".{classes_of(part)[0]}": part for part in inside if is_furniture(part) and classes_of(part)}
    return [
        selector
        for selector, part in parts.items()
        if not any(f".{name}" in known for name in classes_of(part))
        and (is_signature(part) or (len(bodies) > 2 and all(select(body, [selector]) for body in bodies)))
    ]


def _reads_well(page: Page, own_words: str) -> bool:
    try:
        posts = [found.read() for found in find_posts(page) if found]
    except Unreadable as error:
        if error.reason is Reason.BROKEN_POST:
            raise
        return False
    return any(post.author.name for post in posts) and any(own_words in own_text(post.body) for post in posts)
