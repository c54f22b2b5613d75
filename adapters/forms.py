"""Fills in a form as a browser would."""

from collections.abc import Iterator, Mapping
from urllib.parse import urlencode

from adapters.browser import Submission
from adapters.document import Element, text_of
from adapters.page import Page
from adapters.profile import Form

_NEVER_SENT = ("submit", "button", "image", "reset", "file")


def field_value(form: Element, field: str) -> str:
    return next((value for name, value in _fields(form) if name == field), "")


def fill(page: Page, form: Element, rules: Form, values: Mapping[str, str]) -> Submission:
    """Every field is sent, repeated ones too, with one button."""
    values = {**rules.fields, **values}
    if rules.button:
        labels = (button.get("value") for button in form.iter("input", "button") if button.get("name") == rules.button)
        values[rules.button] = next(labels, None) or "1"
    kept = [(name, value) for name, value in _fields(form) if name not in values and name not in rules.unticked]
    document = page.document
    content = urlencode([*kept, *values.items()], encoding=document.charset, errors="xmlcharrefreplace")
    return Submission(document.resolve(form.get("action", "")), content.encode(), referer=document.url)


def _fields(form: Element) -> Iterator[tuple[str, str]]:
    for control in form.iter("input", "textarea", "select"):
        name, kind = control.get("name"), control.get("type", "text").lower()
        if not name or control.get("disabled") is not None or kind in _NEVER_SENT:
            continue
        if control.tag == "textarea":
            yield name, control.text or ""
        elif control.tag == "select":
            yield from ((name, option.get("value", text_of(option))) for option in _chosen(control))
        elif kind not in ("checkbox", "radio"):
            yield name, control.get("value", "")
        elif control.get("checked") is not None:
            yield name, control.get("value", "on")


def _chosen(menu: Element) -> list[Element]:
    options = list(menu.iter("option"))
    chosen = [option for option in options if option.get("selected") is not None]
    return chosen if chosen or menu.get("multiple") is not None else options[:1]
