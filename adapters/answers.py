"""Tells what became of a reply from the forum's answer. Structure decides first, since boards are translated."""

import re

from adapters.document import Element, number_in, says
from adapters.forms import field_value
from adapters.forum import Receipt, Sent
from adapters.page import Page

_SMALLEST_LENGTH_LIMIT = 500


def read_answer(answer: Page, sent_form: Element, markup: str) -> Receipt:
    """Never says that nothing was posted unless the page shows it."""
    profile = answer.profile
    form = answer.form_with(profile.reply.message)
    # A topic's page has a form too, but an empty one under the posts.
    if form is not None and (field_value(form, profile.reply.message).strip() or not answer.post_ids):
        return _form_came_back(answer, form, sent_form, markup)
    if answer.post_ids:
        return Receipt(Sent.UNKNOWN)
    said, shown = read_notice(answer, answer.notice), _success(answer)
    if said and shown and said.outcome is not Sent.QUEUED:
        # "Please wait" can be a success, and a refusal can link back to the topic: only a post's id settles it.
        return shown if shown.post or shown.outcome is Sent.QUEUED else Receipt(Sent.UNKNOWN, detail=answer.notice)
    if receipt := said or shown:
        return receipt
    if _asks_for_login(answer):
        return Receipt(Sent.LOGGED_OUT)
    status = answer.document.status
    if status == 413:
        return Receipt(Sent.TOO_LONG, detail="HTTP 413")
    if status in (400, 401, 403, 404, 405, 406):
        return Receipt(Sent.REFUSED, detail=answer.notice or f"HTTP {status}")
    return Receipt(Sent.UNKNOWN, detail=answer.notice)


def read_notice(page: Page, notice: str) -> Receipt | None:
    wording = page.profile.wording
    patterns = {
        Sent.QUEUED: wording.queued,
        Sent.DUPLICATE: wording.duplicate,
        Sent.TOO_LONG: wording.too_long,
        Sent.TOO_SOON: wording.too_soon,
        Sent.LOCKED: wording.locked,
        Sent.LOGGED_OUT: "" if page.is_logged_in else wording.logged_out,
    }
    outcome = next((outcome for outcome, pattern in patterns.items() if says(pattern, notice)), None)
    if outcome is Sent.TOO_SOON:
        seconds = number_in(r"(\d+)\D{0,12}\b(?:second|segundo|sekund|s\b)", notice.lower())
        return Receipt(outcome, retry_after=seconds or page.profile.reply.flood_delay or None, detail=notice)
    return Receipt(outcome, detail=notice) if outcome else None


def _form_came_back(answer: Page, form: Element, sent_form: Element, markup: str) -> Receipt:
    error, last_post = answer.error, answer.profile.reply.last_post
    receipt = read_notice(answer, error)
    if receipt and receipt.outcome is not Sent.QUEUED:
        return receipt
    if answer.is_from_board and not answer.is_logged_in:
        return Receipt(Sent.LOGGED_OUT, detail=error)
    if last_post and field_value(form, last_post) != field_value(sent_form, last_post):
        return Receipt(Sent.OVERTAKEN, detail=error)
    # In any language, a complaint about length gives the limit.
    figures = (int(figure) for figure in re.findall(r"\b[0-9]{3,7}\b", error))
    if any(_SMALLEST_LENGTH_LIMIT <= figure < len(markup.encode()) for figure in figures):
        return Receipt(Sent.TOO_LONG, detail=error)
    return Receipt(Sent.REFUSED if error else Sent.UNKNOWN, detail=error)


def _success(answer: Page) -> Receipt | None:
    if answer.leads_to_login:
        return None  # the way back, in that address, may name the topic
    reply, links = answer.profile.reply, answer.profile.links
    addresses = [answer.onward_address, *(link.get("href", "") for link in answer.find_all(reply.success_link))]
    if post := next(filter(None, (number_in(links.post, address) for address in addresses)), None):
        return Receipt(Sent.POSTED, post)
    if any(number_in(links.topic, address) for address in addresses):
        return Receipt(Sent.QUEUED, detail=answer.notice) if reply.queued_when == "no_id" else Receipt(Sent.POSTED)
    return None


def _asks_for_login(answer: Page) -> bool:
    if answer.is_logged_in or answer.is_maintenance:
        return False
    return answer.leads_to_login or answer.has_login_form or bool(answer.is_from_board and answer.error)
