"""Works out, as a guest, what kind of forum an address belongs to."""

from contextlib import closing
from dataclasses import dataclass
from urllib.parse import urlsplit

from adapters.browser import Browser, Elsewhere
from adapters.directory import sections_on
from adapters.document import Document, number_in, resolve
from adapters.forum import NeedsPerson, Reason, SectionSummary, Unreadable
from adapters.manners import Manners
from adapters.page import Page
from adapters.profile import ENGINES, load_profile


@dataclass(frozen=True, slots=True)
class Detection:
    engine: str
    theme: str  # "custom" if it is none of the engine's own
    url: str  # the forum's base address, for the configuration
    sections: tuple[SectionSummary, ...]  # those that a guest sees on the home page or at the given address
    section: int | None = None  # if the given address is a section's
    topic: int | None = None  # if it is a topic's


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


def _detect(url: str, manners: Manners) -> Detection:
    with closing(Browser(url, manners)) as browser:
        document = browser.get(resolve(url, ""))
        engine = engine_of(document)
        if engine is None:
            raise _unknown(document)
        page = Page(document, load_profile(engine))
        link = page.find(page.profile.board.home_link)
        base = resolve(document.resolve("" if link is None else link.get("href", "")), "./")
        home = page if base == document.url else Page(browser.get(base), page.profile)
    links = page.profile.links
    topic = number_in(links.topic, url) or number_in(links.topic, document.url)
    section = None if topic else number_in(links.section, url)
    return Detection(engine, theme_of(page), base, sections_on(home, page), section, topic)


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
