"""Finds sections and members by their names, so that nobody has to look for a number in an address."""

from urllib.parse import quote

from adapters.document import number_in, text_of
from adapters.forum import Account, SectionSummary
from adapters.page import Page
from adapters.session import Session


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
    """By the engine's own search, or else among the members whom the home page links to."""
    name, search = " ".join(name.split()), session.profile.urls.member_search
    if not name:
        return None
    session.open(session.home)  # tells the charset that the name must be sent in
    typed = quote(name, safe="", encoding=session.charset, errors="xmlcharrefreplace")
    for path in filter(None, (search.format(name=typed), "./")):
        if account := _member_on(session.open(session.address(path)), name):
            return account
    return None


def _member_on(page: Page, name: str) -> Account | None:
    """Only the whole name counts: a search for Marc also gives Marcel."""
    for link in page.find_all(["a[href]"]):
        member = number_in(page.profile.links.member, link.get("href", ""))
        if member and text_of(link).casefold() == name.casefold():
            return Account(text_of(link), member)
    return None
