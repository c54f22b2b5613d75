"""Finds sections and members by their names, so that nobody has to look for a number in an address."""

from collections.abc import Iterator
from urllib.parse import quote

from adapters.document import number_in, text_of
from adapters.forum import Account, SectionSummary
from adapters.listing import read_listing
from adapters.page import Page
from adapters.posts import find_posts
from adapters.session import Session

_MOST_BROWSED = 3


def sections_on(*pages: Page) -> tuple[SectionSummary, ...]:
    titles: dict[int, str] = {}
    for page in pages:
        for link in page.find_all(page.profile.board.section_link):
            address, links = link.get("href", ""), page.profile.links
            section = None if number_in(links.topic, address) else number_in(links.section, address)
            if section and text_of(link):
                titles.setdefault(section, text_of(link))
    return tuple(SectionSummary(*entry) for entry in titles.items())


def find_member(session: Session, name: str) -> Account | None:
    name = " ".join(name.split())
    return (
        next(filter(None, (_member_on(page, name) for page in _where_to_look(session, name))), None) if name else None
    )


def _where_to_look(session: Session, name: str) -> Iterator[Page]:
    """The engine's own search; or, if the bot is refused it, the pages where members last wrote."""
    urls = session.profile.urls
    home = session.open(session.address(urls.index))
    if urls.member_search:
        typed = quote(name, safe="", encoding=session.charset, errors="xmlcharrefreplace")
        yield (results := session.open(session.address(urls.member_search.format(name=typed))))
        if results.document.status == 200 and not results.notice:
            return
    yield home
    for section in sections_on(home)[:_MOST_BROWSED]:
        yield (listing := session.open(session.address(urls.section.format(section=section.id))))
        for topic in read_listing(listing)[:_MOST_BROWSED]:
            yield session.open(session.address(urls.topic.format(topic=topic.id)))


def _member_on(page: Page, name: str) -> Account | None:
    """Only the whole name counts: a search for Marc also gives Marcel."""
    for link in page.find_all(["a[href]"]):
        member = number_in(page.profile.links.member, link.get("href", ""))
        if member and text_of(link).casefold() == name.casefold():
            return Account(text_of(link), member)
    authors = (post.author for post in find_posts(page) if post)
    return next((author for author in authors if author.id and author.name.casefold() == name.casefold()), None)
