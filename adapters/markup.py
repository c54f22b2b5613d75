"""Writes a message in a forum's own markup."""

import re
from urllib.parse import quote

from adapters.echo import JOINER, defuse
from adapters.profile import Dialect, load_profile
from adapters.styles import colour, safe_address
from adapters.tree import Kind, Node

# Marks that last until the whole message is known, since what they become depends on their neighbours.
_SEAM = "\x00"  # where a user's words meet others
_LINE = "\x01"  # a line must end here
_PARAGRAPH = "\x02"  # a blank line must come here
_SPACE = "\x03"  # a space or a line's start must come here
_NO_MARKS = str.maketrans("", "", _SEAM + _LINE + _PARAGRAPH + _SPACE)
_EDGES = " \u00a0\u202f\n" + _LINE + _PARAGRAPH


def render(message: Node, engine: str = "forumactif") -> str:
    return render_in(message, load_profile(engine).markup)


def render_in(message: Node, dialect: Dialect) -> str:
    writer = _Writer(dialect)
    markup = writer.write(message, frozenset())
    markup += "".join(_fill(dialect.notify, label=name) for name in writer.to_notify)
    markup = re.sub(rf"(?<![^ \n{_LINE}{_PARAGRAPH}]){_SPACE}", "", markup).replace(_SPACE, " ")
    markup = re.sub(rf"(?<=[\[/<@&:;#!{_SEAM}]){_SEAM}(?=[^\s{_LINE}{_PARAGRAPH}])", JOINER, markup).replace(_SEAM, "")
    # These tags end their line themselves: a newline after one would show as a blank line.
    markup = re.sub(rf"(\[hr\]|\[/list\]|\[/spoiler\]){_LINE}+", r"\1", markup)
    markup = markup.replace("[/spoiler]\n\n", "[/spoiler]\n")
    return re.sub(rf"[\n{_LINE}{_PARAGRAPH}]+", _newlines, markup).strip("\n")


def without_alerts(markup: str, dialect: Dialect, complaint: str) -> str:
    """If the forum's complaint names a tag of theirs: a board may forbid it, and the post matters more."""
    if not any(f"[{tag}]" in complaint for tag in re.findall(r"\[(\w+)", dialect.notify)):
        return markup
    return re.sub(re.escape(dialect.notify.strip()).replace(r"\{label\}", r"[^\[\]]*"), "", markup).rstrip()


def _newlines(run: re.Match[str]) -> str:
    count = run[0].count("\n")
    return "\n" * (2 if _PARAGRAPH in run[0] else min(count + 1, 2) if run[0].startswith(_LINE) else count)


class _Writer:
    def __init__(self, dialect: Dialect) -> None:
        self._dialect = dialect
        self._is_markdown = dialect.language == "markdown"
        self.to_notify: dict[str, None] = {}

    def write(self, node: Node, within: frozenset[Kind]) -> str:
        match node.kind:
            case Kind.TEXT:
                return self._escape(self._protect(node.text.translate(_NO_MARKS)), within)
            case Kind.ECHO:
                words = defuse(node.text)
                return words and _SEAM + self._escape(words, within) + _SEAM
            case Kind.MENTION:
                return self._mention(node.text, within)
            case Kind.RULE:
                return _fill(self._dialect.rule)
            case Kind.LIST:
                return self._list(node, within)
        content = "".join(self.write(child, within | {node.kind}) for child in node.children)
        if node.kind is Kind.SPOILER:
            title = self._escape(defuse(node.label), within)
            if [child.kind for child in node.children] == [Kind.SMALL] and "spoiler" not in self._dialect.spoiler:
                # Small print that cannot be folded runs on, so that it takes as little room as it can.
                return _LINE + content.replace("\n", " ")
            return _fill(self._dialect.spoiler, content.strip(_EDGES), title or "Spoiler")
        if node.takes_own_line:
            return _LINE + content + _LINE
        return self._style(node, content, within)

    def _protect(self, text: str) -> str:
        pattern = self._dialect.rewritten
        return re.sub(pattern, lambda found: found[0][:1] + JOINER + found[0][1:], text) if pattern else text

    def _escape(self, text: str, within: frozenset[Kind]) -> str:
        if not self._is_markdown or Kind.LITERAL in within:
            return text
        text = re.sub(r"[\\`*_\[\]#]", r"\\\g<0>", text)
        text = re.sub(r"(?m)^( *)(?:(\d+)(?=\.(?: |$))|(?=[-+](?:[ -]|$)|>))", r"\1\2\\", text)
        return re.sub(r"(?m)^(?==+ *$)|(?<=[<&])(?=\S)", JOINER, text)

    def _mention(self, name: str, within: frozenset[Kind]) -> str:
        """A name that had to be changed would notify nobody, or someone else."""
        words = defuse(name)
        if words and words == name:
            if template := self._dialect.mention:
                return _fill(re.sub("^ ", _SPACE, template), self._escape(name, within))
            self.to_notify[name] = None
        return self.write(Node(Kind.BOLD, children=(Node(Kind.ECHO, name),)), within)

    def _list(self, node: Node, within: frozenset[Kind]) -> str:
        dialect = self._dialect
        whole, item = (dialect.numbered, dialect.numbered_item) if node.label else (dialect.bullets, dialect.bullet)
        contents = [self.write(child, within).strip(_EDGES) for child in node.children]
        if self._is_markdown:
            contents = [re.sub(rf"[\n{_LINE}{_PARAGRAPH}]+", "\n    ", content) for content in contents]
        items = "".join(_fill(item, content) for content in contents if content)
        return items and _fill(whole, items)

    def _style(self, node: Node, content: str, within: frozenset[Kind]) -> str:
        template, label = self._template(node)
        is_redundant = node.kind in within and node.kind is not Kind.COLOUR
        if is_redundant or (self._is_markdown and Kind.LITERAL in within):
            return content
        # Markdown's styles neither span lines nor start with a space.
        runs = re.split(rf"([\n{_LINE}{_PARAGRAPH}])", content) if self._is_markdown else [content]
        return "".join(_fill_within_edges(template, run, label) for run in runs)

    def _template(self, node: Node) -> tuple[str, str]:
        dialect = self._dialect
        if node.kind is Kind.COLOUR and colour(node.label):
            return dialect.colour, colour(node.label)
        if node.kind is Kind.LINK and safe_address(node.label):
            return dialect.link, quote(node.label, safe="%/:?&=#+,;~")
        templates = {
            Kind.BOLD: dialect.bold,
            Kind.ITALIC: dialect.italic,
            Kind.STRIKE: dialect.strike,
            Kind.SMALL: dialect.small,
            Kind.LITERAL: dialect.literal,
        }
        return templates.get(node.kind, "{text}"), ""


def _fill(template: str, text: str = "", label: str = "") -> str:
    template = template.replace("\n\n", _PARAGRAPH).replace("\n", _LINE)
    return re.sub(r"\{(text|label)\}", lambda slot: text if slot[1] == "text" else label, template)


def _fill_within_edges(template: str, content: str, label: str) -> str:
    core = content.strip(_EDGES)
    return content.replace(core, _fill(template, core, label), 1) if core else content
