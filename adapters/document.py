"""A page of HTML, parsed by lxml, and the means to search it."""

import codecs
import re
from collections.abc import Iterable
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
_BY_ATTRIBUTE = re.compile(r"descendant-or-self::\*(?=\[\(*@(\w+) and (?:contains\(@\1(, '[^']*')\))?)")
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
    text, charset = _decode(content, charset)
    source = text.replace("\ufffe", "").replace("\uffff", "").encode(errors="ignore").translate(None, _CONTROLS)
    # A stray </html> in a post would make lxml drop the posts after it.
    source, ends = _PAGE_END.subn(b"", source)
    root, is_too_deep = _parse(source)
    return Document(root, url, status, charset, ends > 0, is_too_deep, redirect, source=source)


def parse_mended(source: bytes, original: Document) -> Document:
    root, is_too_deep = _parse(source)
    return replace(original, root=root, is_too_deep=is_too_deep, source=b"")


def _parse(source: bytes) -> tuple[Element, bool]:
    parser = etree.HTMLParser(encoding="utf-8", remove_comments=True, remove_pis=True, huge_tree=True)
    root = etree.fromstring(source, parser) if source.strip() else None
    return etree.Element("html") if root is None else root, bool(parser.error_log.filter_from_fatals())


def _decode(content: bytes, header_charset: str | None) -> tuple[str, str]:
    if content.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
        return content.decode("utf-16", "replace"), "utf-8"
    if charset := _codec(header_charset):
        return content.decode(charset, "replace"), charset
    meta = _META_CHARSET.search(content, 0, 8192)
    charset = _codec(meta[1].decode() if meta else None)
    try:
        return content.decode("utf-8-sig"), charset or "utf-8"
    except UnicodeDecodeError:
        return content.decode(charset or "cp1252", "replace"), charset or "cp1252"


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
    return etree.XPath(path if " or " in path else _BY_ATTRIBUTE.sub(_through_attribute, path))


def _through_attribute(step: re.Match[str]) -> str:
    return f"{step[0]}/@{step[1]}{f'[contains(.{step[2]})]' if step[2] else ''}/parent::*"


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
