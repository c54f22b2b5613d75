"""A forum's page, as a person hands it over: a saved file, or its source pasted in a field."""

from email import message_from_bytes

from flask import request

from forumbot.messages.operator import Mistake


def page_given() -> bytes:
    file, pasted = request.files.get("file"), request.form.get("page", "")
    # Pasted text has lost the encoding that it declares, and a byte order mark overrules that.
    content = (file.read() if file else b"") or (pasted.encode("utf-8-sig") if pasted.strip() else b"")
    if not content:
        raise Mistake("relay.no_page")
    return _out_of_archive(content)


def _out_of_archive(content: bytes) -> bytes:
    """A phone saves a page as MHTML, whose first HTML part is the page."""
    if b"multipart/related" not in content[:2000] or content.lstrip().startswith(b"<"):
        return content
    parts = (part for part in message_from_bytes(content).walk() if part.get_content_type() == "text/html")
    page = next((part.get_payload(decode=True) for part in parts), None)
    return page if isinstance(page, bytes) else content
