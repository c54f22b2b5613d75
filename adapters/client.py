"""The one client for every HTML forum."""

from collections.abc import Mapping
from dataclasses import replace

from adapters.answers import read_answer, read_notice
from adapters.browser import NotSent, Throttled
from adapters.directory import find_member, sections_on
from adapters.document import Element
from adapters.forms import field_value, fill
from adapters.forum import (
    Account,
    Bookmark,
    ForumError,
    Listing,
    NeedsPerson,
    Overrides,
    Reason,
    Receipt,
    SectionSummary,
    Sent,
    TopicView,
    Unavailable,
    Unreadable,
)
from adapters.listing import read_listing
from adapters.manners import Manners
from adapters.markup import render_in, without_alerts
from adapters.page import Page
from adapters.paging import TopicReader
from adapters.posts import find_posts, is_locked
from adapters.profile import Profile, override
from adapters.saved import topic_of
from adapters.session import Session
from adapters.theme import learn
from adapters.tree import Node

__all__ = ["HtmlForum", "Manners"]

_DEFAULT_MANNERS = Manners()


class HtmlForum:
    """Implements `Forum`. Making one sends no request. With no `username`, it reads as a guest."""

    def __init__(
        self, url: str, profile: Profile, username: str, password: str, manners: Manners = _DEFAULT_MANNERS
    ) -> None:
        self._session = Session(url, profile, username, password, manners)
        self._topics = TopicReader(self._session)
        self._listing_sizes: dict[int, int] = {}
        self._clock = manners.clock
        self._last_posted_at: float | None = None

    @property
    def _profile(self) -> Profile:
        return self._session.profile

    @property
    def requests_made(self) -> int:
        return self._session.browser.requests_made

    def log_in(self) -> Account:
        return self._session.log_in()

    def list_sections(self, within: int | None = None) -> tuple[SectionSummary, ...]:
        path = self._profile.urls.section.format(section=within) if within else self._profile.urls.index
        page = self._session.open(self._session.address(path))
        above = page.sections_above if within else ()
        return tuple(section for section in sections_on(page) if section.id not in (within, *above))

    def find_member(self, name: str) -> Account | None:
        return find_member(self._session, name)

    def list_topics(self, section: int, page: int = 0) -> Listing:
        urls = self._profile.urls
        by_offset = "{offset}" in urls.section_page
        if page and by_offset and section not in self._listing_sizes and not self.list_topics(section).has_next:
            return Listing((), has_next=False)
        offset = page * self._listing_sizes.get(section, 0)
        path = (urls.section_page if page else urls.section).format(section=section, offset=offset, page=page + 1)
        shown = self._session.open(self._session.address(path))
        topics = read_listing(shown)
        if not topics and not shown.has(self._profile.section.marker):
            advice = "Check its number, and that the bot's account can read it and post in it."
            raise self._session.explain(shown, f"Section {section} was not found", advice, Reason.SECTION)
        here = offset if by_offset else page + 1
        later = [number for number in shown.linked_pages(self._profile.links.section, section) if number > here]
        if later and page == 0:
            self._listing_sizes[section] = min(later)
        return Listing(topics, has_next=bool(later), served_at=shown.document.served_at)

    def read_topic(self, topic: int, since: Bookmark | None, known: Mapping[int, str]) -> TopicView:
        return self._topics.read(topic, since, known)

    def read_last_page(self, topic: int) -> TopicView:
        return self._topics.read_last_page(topic)

    def learn_theme(self, topic: int, own_words: str = "") -> Overrides:
        page = self._topics.open_last_page(topic)
        try:
            overrides = learn(page, own_words)
        except Unreadable:
            if page.post_ids or (missing := self._topics.explain_no_posts(topic, page)).reason is Reason.LAYOUT:
                raise
            raise missing from None
        self._session.profile = override(self._profile, overrides)
        return overrides

    def locate(self, post: int) -> int | None:
        if not (path := self._profile.urls.find_post):
            return None
        page = self._session.open(self._session.address(path.format(post=post)))
        if page.is_maintenance and not page.post_ids:
            raise self._closed(page)
        is_there = any(found and found.id == post for found in find_posts(page))
        return topic_of(page) if is_there else None

    def render(self, message: Node) -> str:
        return render_in(message, self._profile.markup)

    def fits(self, markup: str) -> bool:
        reply, charset = self._profile.reply, self._session.charset
        sent = markup.encode(charset, "xmlcharrefreplace")
        return len(sent if reply.length_in_bytes else sent.decode(charset)) <= reply.max_length

    def check_reply_form(self, topic: int) -> Receipt | None:
        opened = self._open_reply_form(topic)
        return opened if isinstance(opened, Receipt) else None

    def reply(self, topic: int, markup: str) -> Receipt:
        if self._profile.reply.merges and self._topics.last_post(topic) is None:
            self.read_last_page(topic)  # a merge shows only as an id that is not new
        receipt = self._try_reply(topic, markup)
        plainer = without_alerts(markup, self._profile.markup, receipt.detail)
        if receipt.outcome in (Sent.REFUSED, Sent.TOO_SOON) and plainer != markup:
            receipt = self._try_reply(topic, plainer)
        if receipt.outcome is Sent.LOGGED_OUT:
            self._session.forget_login()
        if receipt.outcome in (Sent.POSTED, Sent.MERGED, Sent.QUEUED, Sent.UNKNOWN):
            self._last_posted_at = self._clock()
        return replace(receipt, detail=self._session.censor(receipt.detail))

    def close(self) -> None:
        self._session.browser.close()

    def _try_reply(self, topic: int, markup: str) -> Receipt:
        opened = self._open_reply_form(topic)
        return opened if isinstance(opened, Receipt) else self._send(topic, *opened, markup)

    def _open_reply_form(self, topic: int) -> tuple[Page, Element] | Receipt:
        if self._profile.urls.reply:
            page = self._session.open(self._session.address(self._profile.urls.reply.format(topic=topic)))
        else:
            page = self._session.open(self._topics.address(topic))
            if (link := page.find(self._profile.topic.reply_link)) is not None:
                page = self._session.open(page.document.resolve(link.get("href", "")))
        form = page.form_with(self._profile.reply.message)
        if form is None:
            return self._why_no_form(topic, page)
        if page.has(self._profile.board.captcha):
            raise NeedsPerson(
                "The reply form has a captcha. Ask the administrator to exempt the bot's account.", Reason.CAPTCHA
            )
        self._session.browser.refuse_other_sites(page.document.resolve(form.get("action", "")))
        return page, form

    def _why_no_form(self, topic: int, page: Page) -> Receipt:
        if page.is_maintenance:
            raise self._closed(page)
        receipt = None if page.post_ids else read_notice(page, page.notice)
        if receipt and receipt.outcome in (Sent.LOCKED, Sent.TOO_SOON):
            return receipt
        if (page.post_ids and is_locked(page)) or self.read_last_page(topic).is_locked:
            return Receipt(Sent.LOCKED, detail="" if page.post_ids else page.notice)
        return Receipt(Sent.REFUSED, detail=page.notice or "No reply form is offered to the bot's account.")

    def _closed(self, page: Page) -> Unavailable:
        return Unavailable(
            f"The forum is under maintenance.{self._session.quote(page)}",
            reason=Reason.MAINTENANCE,
            said=self._session.censor(page.notice),
        )

    def _send(self, topic: int, page: Page, form: Element, markup: str) -> Receipt:
        rules = self._profile.reply
        try:
            answer = self._session.browser.post(fill(page, form, rules, {rules.message: markup}), rules.delay)
        except Throttled as error:
            return Receipt(Sent.TOO_SOON, retry_after=error.retry_after, detail=str(error))
        except NotSent:
            raise
        except Unavailable as error:
            return Receipt(Sent.UNKNOWN, retry_after=error.retry_after, detail=str(error))
        receipt = read_answer(Page(answer, self._profile), form, markup)
        if receipt.post is not None:
            return self._check_post(topic, receipt.post, field_value(form, rules.last_post))
        if receipt.outcome is Sent.REFUSED and answer.status == 200 and self._has_just_posted():
            # The flood complaint, in a language that the profile does not know.
            return replace(receipt, outcome=Sent.TOO_SOON, retry_after=rules.flood_delay)
        return receipt

    def _check_post(self, topic: int, post: int, last_post_in_form: str) -> Receipt:
        if post == self._topics.last_post(topic) or str(post) == last_post_in_form:
            return Receipt(Sent.MERGED, post)
        self._topics.note_post(topic, post)
        if self._profile.reply.queued_when == "absent":
            try:
                view = self.read_topic(topic, Bookmark(post, 0), {})
            except ForumError:
                return Receipt(Sent.POSTED, post)  # it was accepted, whether or not it shows yet
            if all(sighting.bookmark.post != post for sighting in view.sightings):
                return Receipt(Sent.QUEUED, post)
        return Receipt(Sent.POSTED, post)

    def _has_just_posted(self) -> bool:
        posted_at = self._last_posted_at
        return posted_at is not None and self._clock() - posted_at < self._profile.reply.flood_delay
