"""Works out, as a guest, what kind of forum an address belongs to."""

from contextlib import closing
from dataclasses import dataclass, field, replace
from urllib.parse import urlsplit

from adapters.browser import Browser, Elsewhere
from adapters.directory import sections_on
from adapters.document import Document, number_in, resolve
from adapters.forum import ForumError, NeedsPerson, Overrides, Reason, SectionSummary, Unreadable
from adapters.listing import read_listing
from adapters.manners import Manners
from adapters.page import Page
from adapters.profile import ENGINES, load_profile
from adapters.theme import learn

_SECTIONS_TRIED = 2


@dataclass(frozen=True, slots=True)
class Detection:
    engine: str
    theme: str  # "custom" if it is none of the engine's own
    url: str  # the forum's base address, for the configuration
    sections: tuple[SectionSummary, ...]  # those that a guest sees on the home page or at the given address
    section: int | None = None  # if the given address is a section's
    topic: int | None = None  # if it is a topic's
    profile: Overrides = field(default_factory=dict)  # what its theme needs under [forum.profile]
    is_readable: bool | None = None  # whether a topic was read with that; None if a guest sees none


def detect(url: str, manners: Manners) -> Detection:
    url = url.strip() if "://" in url else f"https://{url.strip()}"
    # Only the usual moves are followed: to https, and to or from www.
    for _ in range(2):
        try:
            return _detect(url, manners)
        except Elsewhere as moved:
            if _site(moved.address) != _site(url):
                raise
            url = moved.address
    return _detect(url, manners)


def engine_of(document: Document) -> str | None:
    return next((engine for engine in ENGINES if Page(document, load_profile(engine)).is_from_board), None)


def theme_of(page: Page) -> str:
    return next((name for name, selectors in page.profile.board.themes.items() if page.has(selectors)), "custom")


def home_of(page: Page) -> str:
    """The forum's base address. For a saved page, which has none of its own, "" if its links do not tell."""
    board, url = page.profile.board, page.document.url
    for link in page.find_all([] if url else ["link[rel=canonical]"]):
        url = link.get("href", "")
    home = page.find(board.home_link)
    base = resolve(resolve(url, "" if home is None else home.get("href", "")), "/" if board.is_at_root else "./")
    return base if "://" in base else ""


def _detect(url: str, manners: Manners) -> Detection:
    with closing(Browser(url, manners)) as browser:
        document = browser.get(resolve(url, ""))
        engine = engine_of(document)
        if engine is None:
            raise _unknown(document)
        page = Page(document, load_profile(engine))
        page = _as_folder(browser, page)
        document, base = page.document, home_of(page)
        home = page if base == document.url else Page(browser.get(base), page.profile)
        links = page.profile.links
        topic = number_in(links.topic, url) or number_in(links.topic, document.url)
        section = None if topic else number_in(links.section, url)
        found = Detection(engine, theme_of(page), base, sections_on(home, page), section, topic)
        try:
            shown = page if topic else _some_topic(browser, found, page)
        except ForumError:
            return found  # `doctor` will try again, logged in
    if shown is None or not _shows_topic(shown):
        return found
    try:
        return replace(found, profile=learn(shown), is_readable=True)
    except Unreadable:
        return replace(found, is_readable=False)


def _as_folder(browser: Browser, page: Page) -> Page:
    """Not every server redirects /forum to /forum/, and its links would then start from the root of the site."""
    address = urlsplit(page.document.url)
    name = address.path.rpartition("/")[2]
    if not name or "." in name or page.post_ids or read_listing(page) or page.profile.board.is_at_root:
        return page
    folder = Page(browser.get(address._replace(path=f"{address.path}/").geturl()), page.profile)
    return folder if folder.document.status == 200 and folder.is_from_board else page


def _some_topic(browser: Browser, found: Detection, given: Page) -> Page | None:
    def open_page(path: str) -> Page:
        return Page(browser.get(resolve(found.url, path)), given.profile)

    urls = given.profile.urls
    others = (open_page(urls.section.format(section=one.id)) for one in found.sections[:_SECTIONS_TRIED])
    topics = (topic for listing in ([given] if found.section else others) for topic in read_listing(listing))
    return next((open_page(urls.topic.format(topic=topic.id)) for topic in topics), None)


def _shows_topic(page: Page) -> bool:
    """A guest may be given a login form or a refusal in its place."""
    is_topic = number_in(page.profile.links.topic, page.document.url) is not None
    return bool(page.post_ids) or (
        is_topic and page.document.status == 200 and not (page.notice or page.has_login_form)
    )


def _site(url: str) -> str:
    try:
        return urlsplit(url).netloc.lower().removeprefix("www.")
    except ValueError:
        return ""


def _unknown(document: Document) -> NeedsPerson | Unreadable:
    if document.status in (401, 403):
        return NeedsPerson(
            f"{document.url} blocks the bot (HTTP {document.status}). Ask the forum's administrator.", Reason.BLOCKED
        )
    return Unreadable(
        f"{document.url} is not a page of a known forum engine ({', '.join(ENGINES)}). "
        "Give the address of the forum's home page, a section or a topic.",
        Reason.UNKNOWN_ENGINE,
    )
