"""Turns a post's tree into the HTML that Forumactif's phpBB3 theme gives it. Users' text stays text."""

import re
from functools import partial

from markupsafe import Markup

from adapters.tree import Kind, Node
from forumbot.languages import load
from forumbot.practice.board import Board
from forumbot.web.shared import inner_html

_WEB_ADDRESS = re.compile(r"https?://[^\s<>\"]+", re.IGNORECASE)
_COLOUR = re.compile(r"#[0-9a-f]{6}|#[0-9a-f]{3}|[a-z]{3,20}", re.IGNORECASE)

_QUOTE = Markup("<blockquote><div>{}{}</div></blockquote>")
_CODE = Markup('<dl class="codebox"><dt>{}</dt><dd><code>{}</code></dd></dl>')
_SPOILER = Markup(
    '<dl class="codebox spoiler"><dt class="spoiler_title" role="button" tabindex="0" aria-expanded="false">{}</dt>'
    '<dd><div class="spoiler_content">{}</div></dd></dl>'
)
_LINK = Markup('<a class="postlink" href="{}" rel="nofollow noreferrer">{}</a>')
_PLACEHOLDER = Markup('<img class="placeholder" src="/static/picture.svg" alt="" title="{}">')
_MENTION = Markup('<a class="mentiontag" href="/u{}">@{}</a>')
_STRANGER = Markup('<span class="mentiontag">@{}</span>')  # a visitor becomes that member by taking the name


def to_html(body: Node, board: Board) -> Markup:
    return inner_html(body, partial(_element, board))


def _element(board: Board, node: Node, inner: Markup) -> Markup | None:
    words = load(board.language, "practice")["post"]
    match node.kind:
        case Kind.QUOTE:
            cite = Markup("<cite>{}</cite>").format(words["wrote"].format(name=node.label)) if node.label else ""
            return _QUOTE.format(cite, inner)
        case Kind.CODE:
            return _CODE.format(words["code"], inner)
        case Kind.SPOILER:
            return _SPOILER.format(f"{node.label or words['spoiler']}:", inner)
        case Kind.COLOUR if _COLOUR.fullmatch(node.label):
            return Markup('<font color="{}">{}</font>').format(node.label, inner)
        case Kind.LINK if _WEB_ADDRESS.fullmatch(node.label):
            return _LINK.format(node.label, inner)
        case Kind.IMAGE if not node.text:
            return _PLACEHOLDER.format(node.label)
        case Kind.MENTION:
            member = board.member_named(node.text)
            return _MENTION.format(member.id, member.name) if member else _STRANGER.format(node.text)
        case Kind.LIST if node.label:
            return Markup("<ol>{}</ol>").format(inner)
    return None
