"""A page of HTML, parsed by lxml, and the means to search it."""

import codecs
import re
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import lru_cache
from typing import TypeAlias
from urllib.parse import urljoin

from cssselect import HTMLTranslator
from lxml import etree

Element: TypeAlias = etree._Element

_META_CHARSET = re.compile(rb"""<meta[^>]{0,200}charset=["']?([\w-]{1,30})""", re.IGNORECASE)
_PAGE_END = re.compile(rb"</(?:body|html)\s*>", re.IGNORECASE)
_CONTROLS = bytes(code for code in range(32) if chr(code) not in "\t\n\r")
_NON_CHARACTER = re.compile(rb"\xef\xbf[\xbe\xbf]")
_BY_ATTRIBUTE = re.compile(r"descendant-or-self::\*(?=\[\(*@(\w+) and )")
_SESSION_ID = re.compile(r"(?<=[?&;])(?:sid|PHPSESSID)=\w*(?:&amp;|&)?")


@dataclass(frozen=True, slots=True)
class Document:
    root: Element
    url: str = ""
    status: int = 200
    charset: str = "utf-8"  # the one that its forms must be sent in
    is_whole: bool = True  # False if the server stopped before the end
    is_too_deep: bool = False  # the parser stopped, at some two thousand nested tags
    redirect: str = ""  # where a redirect that was not followed leads
    served_at: float | None = None
    source: bytes = b""  # what was parsed, in UTF-8, until it has been mended

    def resolve(self, address: str) -> str:
        return resolve(self.url, address)


def parse_document(
    content: bytes, url: str = "", status: int = 200, charset: str | None = None, redirect: str = ""
) -> Document:
    source, charset = _in_utf8(content, charset)
    source = _NON_CHARACTER.sub(b"", source).translate(None, _CONTROLS)
    # A stray </html> in a post would make lxml drop the posts after it.
    source, ends = _PAGE_END.subn(b"", source)
    root, is_too_deep = _parse(source)
    return Document(root, url, status, charset, ends > 0, is_too_deep, redirect, source=source)


def parse_mended(source: bytes, original: Document) -> Document:
    root, is_too_deep = _parse(source)
    return replace(original, root=root, is_too_deep=is_too_deep, source=b"")


def _parse(source: bytes) -> tuple[Element, bool]:
    parser = etree.HTMLParser(
        encoding="utf-8", remove_comments=True, remove_pis=True, huge_tree=True, collect_ids=False
    )
    root = etree.fromstring(source, parser) if source.strip() else None
    return etree.Element("html") if root is None else root, bool(parser.error_log.filter_from_fatals())


def _in_utf8(content: bytes, header_charset: str | None) -> tuple[bytes, str]:
    """Also gives the charset that the page's forms are sent in."""
    if content.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
        return _recoded(content, "utf-16"), "utf-8"
    stated = _codec(header_charset)
    meta = None if stated else _META_CHARSET.search(content, 0, 8192)
    charset = stated or _codec(meta[1].decode() if meta else None)
    if stated in (None, "utf-8"):
        with suppress(UnicodeDecodeError):
            content.decode()
            return content.removeprefix(codecs.BOM_UTF8), charset or "utf-8"
    return _recoded(content, charset or "cp1252"), charset or "cp1252"


def _recoded(content: bytes, charset: str) -> bytes:
    return content.decode(charset, "replace").encode(errors="ignore")


def _codec(label: str | None) -> str | None:
    try:
        name = codecs.lookup(label or "").name
    except (LookupError, ValueError):
        return None
    if name in ("iso8859-1", "ascii"):
        return "cp1252"  # as browsers do: such pages are full of ’ and œ
    is_for_pages = re.match(r"utf-8$|iso8859|cp\d|koi8|gb|big5|euc|shift_jis|mac-", name)
    return name if is_for_pages else None


@lru_cache(maxsize=2048)
def compile_selector(selector: str) -> etree.XPath:
    path = HTMLTranslator().css_to_xpath(selector)
    # Going through the attribute is three times as fast as testing every element for it.
    return etree.XPath(path if " or " in path else _BY_ATTRIBUTE.sub(r"\g<0>/@\1/parent::*", path))


def select(scope: Element, selectors: Iterable[str]) -> list[Element]:
    """The matches of each selector in turn, `scope` itself included."""
    return [element for selector in selectors for element in compile_selector(selector)(scope)]


def is_within(element: Element, containers: Iterable[Element]) -> bool:
    return not {element, *element.iterancestors()}.isdisjoint(containers)


def text_of(element: Element) -> str:
    """On one line. No-break spaces count only between words."""
    pieces = element.xpath(".//text()[not(parent::script or parent::style)] | .//br")
    return re.sub(r"[ \t\r\n]+", " ", "".join(piece if isinstance(piece, str) else " " for piece in pieces)).strip()


def markup_of(element: Element) -> str:
    return etree.tostring(element, method="html", encoding="unicode", with_tail=False)


def says(pattern: str, text: str) -> bool:
    return bool(pattern and re.search(pattern, text, re.IGNORECASE))


def number_in(pattern: str, text: str) -> int | None:
    found = re.search(pattern, text) if pattern else None
    return int(found[1]) if found and re.fullmatch(r"[0-9]{1,15}", found[1] or "") else None


def resolve(base: str, address: str) -> str:
    """The absolute address with no session id, or "" if it is malformed."""
    try:
        return re.sub(r"[?&](?=#|$)", "", without_session_ids(urljoin(base, address.strip())))
    except ValueError:
        return ""


def without_session_ids(text: str) -> str:
    return _SESSION_ID.sub("", text) if "sid=" in text or "SID=" in text else text
