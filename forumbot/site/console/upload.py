"""A forum's page, as a person hands it over: a saved file, or its source pasted in a field."""

from flask import request

from forumbot.messages.operator import Mistake


def page_given() -> bytes:
    file, pasted = request.files.get("file"), request.form.get("page", "")
    # Pasted text has lost the encoding that it declares, and a byte order mark overrules that.
    content = (file.read() if file else b"") or (pasted.encode("utf-8-sig") if pasted.strip() else b"")
    if not content:
        raise Mistake("relay.no_page")
    return content
