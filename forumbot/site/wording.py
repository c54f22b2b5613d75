"""The site's sentences, figures and dates, in one language."""

import re
from collections.abc import Mapping, Sequence
from datetime import UTC, datetime, tzinfo
from functools import lru_cache

from markupsafe import Markup

from adapters.tree import Kind, Node, own_text
from forumbot.languages import Language, load
from forumbot.messages import styles
from forumbot.messages.phrasing import Value, Voice
from forumbot.site.view import Listed
from forumbot.systems import BUILT_IN
from forumbot.web.shared import inner_html

# The posts' mid-tones suit any forum; the site knows its own background, and can afford more contrast.
_TONES = {styles.ACCENT: "title", styles.GREY: "faint", styles.GREEN: "good", styles.AMBER: "warn", styles.RED: "bad"}
_WEB_ADDRESS = re.compile(r"https?://\S+", re.IGNORECASE)


class Wording:
    def __init__(self, language: Language, zone: tzinfo = UTC) -> None:
        self._zone = zone
        self._language, self._catalogue, self._voice = language, load(language, "site"), _voice(language)

    def say(self, key: str, /, **values: Value) -> Markup:
        """`key` is `table.name` in site.toml, whose sentences have the same syntax as the bot's."""
        return _said(self._language, key, **values)

    def plain(self, key: str, /, **values: Value) -> str:
        """For where markup has no place: a title, or an attribute."""
        return own_text(_sentence(self._language, key, values))

    def names(self, names: Sequence[str]) -> Node:
        return self._voice.names(names)

    def title(self, fight: Listed) -> str:
        if not fight.topic:
            return self.plain("fights.console")
        title = fight.title or self.plain("fights.untitled", topic=fight.topic)
        if fight.number == 1:
            return title
        return (
            f"{title} · {self.plain('fights.nth', number=fight.number) if fight.number else self.plain('fights.free')}"
        )

    def titles(self, fights: Mapping[str, Listed]) -> dict[str, str]:
        return {key: self.title(fight) for key, fight in fights.items()}

    def labels(self, table: str, keys: Sequence[str]) -> dict[str, Markup]:
        return {key: self.say(f"{table}.{key}") for key in keys}

    def rough(self, left: int) -> str:
        """A secret fighter's health, as the thread words it."""
        return self._voice.text(f"health.rough_{left}")

    def counted(self, key: str, count: int) -> Markup:
        """The sentence at `key`, or at `key_one` for the singular."""
        is_singular = count in self._voice.catalogue["grammar"]["singular"]
        return self.say(f"{key}_one" if is_singular else key, count=self.figure(count))

    def figure(self, value: float, decimals: int = 0) -> str:
        marks = {",": self._catalogue["formats"]["thousands"], ".": self._voice.catalogue["grammar"]["decimal_point"]}
        return f"{value:,.{decimals}f}".translate(str.maketrans(marks))

    def date(self, moment: float) -> str:
        return datetime.fromtimestamp(moment, self._zone).strftime(self._catalogue["formats"]["date"])


def html(node: Node) -> Markup:
    return inner_html(styles.span(node), _element)


def web_address(url: str | None) -> str:
    """An address read off a forum becomes a link only if it is the web's."""
    return url if url and _WEB_ADDRESS.fullmatch(url) else ""


def _voice(language: Language) -> Voice:
    """The site's own sentences use no system's words, so any will do."""
    return Voice(language, BUILT_IN.default)


def _sentence(language: Language, key: str, values: Mapping[str, Value]) -> Node:
    table, name = key.split(".", 1)
    return _voice(language).fill(load(language, "site")[table][name], values)


@lru_cache(maxsize=4096)
def _said(language: Language, key: str, /, **values: Value) -> Markup:
    return html(_sentence(language, key, values))


def _element(node: Node, inner: Markup) -> Markup | None:
    match node.kind:
        case Kind.COLOUR if node.label in _TONES:
            return Markup('<span class="{}">{}</span>').format(_TONES[node.label], inner)
        case Kind.LITERAL:
            return Markup("<code>{}</code>").format(inner)
        case Kind.SPOILER:
            return Markup("<details><summary>{}</summary>{}</details>").format(node.label, inner)
    return None
