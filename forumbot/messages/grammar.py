"""Fits a sentence to the names in it: `à` + `Le Borgne` gives `au Borgne`, and `Les Rats` take a plural verb.

It works on every sentence, a forum's own included, from the language's `[grammar]`. English needs none of it.
"""

import re
from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import cache

from adapters.tree import Kind, Node
from forumbot.languages import Language, load

Part = str | Node
"""A sentence's own words and marks, or a value."""

_CLAUSE_END = re.compile(r"[.:;!?(«]")


class Grammar:
    def __init__(self, rules: Mapping[str, Sequence[str]]) -> None:
        self._contractions = _pairs(rules.get("contractions", ()))
        self._plural_verbs = _pairs(rules.get("plural_verbs", ()))
        self._possessives = _pairs(rules.get("plural_possessives", ()))
        self._plural_articles = tuple(f"{article} " for article in rules.get("plural_articles", ()))
        self._not_verbs = rules.get("not_verbs", ())
        links, pronouns = (_any_of(rules.get(name, ())) for name in ("links", "pronouns"))
        self._before_subject = re.compile(rf"(?:^|[.:;,!?(•·]|\b{links})\s*$", re.IGNORECASE)
        self._relative = re.compile(rf", {_any_of(rules.get('relatives', ()))} ")
        self._first_verb = re.compile(rf"(^(?:{self._relative.pattern}| ?)(?:{pronouns} ?)*)(\w+)")
        self._next_verb = re.compile(rf"(\b{links} (?:{pronouns} ?)*)(\w+)")

    def fitted(self, parts: Sequence[Part]) -> list[Part]:
        fitted, said, is_literal = list(parts), "", False
        for at, part in enumerate(parts):
            if isinstance(part, str):
                is_literal ^= part == "`"
                said += part.strip("*`")
            elif not is_literal:
                name = _leading_name(part)
                if name.lower().startswith(self._plural_articles) and _is_one_name(part):
                    self._agree(fitted, at, is_subject=bool(self._before_subject.search(said)))
                self._contract(fitted, at, name)
                said += "…"
        return fitted

    def _contract(self, parts: list[Part], at: int, name: str) -> None:
        article, _, rest = name.partition(" ")
        before = at - 2 if at > 1 and parts[at - 1] == "**" else at - 1
        words, value = parts[before], parts[at]
        if before < 0 or not rest or not isinstance(words, str) or isinstance(value, str):
            return
        if (last := re.search(r"\w+(?= $)", words)) and (
            both := self._contractions.get(f"{last[0]} {article}".lower())
        ):
            parts[before] = f"{words[: last.start()]}{both.capitalize() if last[0].istitle() else both} "
            parts[at] = _renamed(value, rest)

    def _agree(self, parts: list[Part], subject: int, *, is_subject: bool) -> None:
        """Up to the end of the subject's clause."""
        is_first = True
        for at, words in enumerate(parts[subject + 1 :], subject + 1):
            if not isinstance(words, str) or words in ("**", " "):
                continue
            if words == "`" or (is_first and not is_subject and not self._relative.match(words)):
                return
            end = found.start() if (found := _CLAUSE_END.search(words)) else len(words)
            clause = self._first_verb.sub(self._plural, words[:end]) if is_first else words[:end]
            if is_first and clause == words[:end]:
                return
            clause = self._next_verb.sub(self._plural, clause)
            parts[at] = re.sub(r"\w+", lambda word: self._possessives.get(word[0], word[0]), clause) + words[end:]
            if found:
                return
            is_first = False

    def _plural(self, verb: re.Match[str]) -> str:
        is_regular = verb[2].endswith("e") and verb[2] not in self._not_verbs
        return verb[1] + self._plural_verbs.get(verb[2], f"{verb[2]}nt" if is_regular else verb[2])


@cache
def grammar_of(language: Language) -> Grammar:
    return Grammar(load(language, "messages")["grammar"])


def _pairs(entries: Sequence[str]) -> dict[str, str]:
    return {old: new for old, _, new in (entry.partition(" > ") for entry in entries)}


def _any_of(words: Sequence[str]) -> str:
    """Whole words, unless they end in an apostrophe."""
    return "(?:" + ("|".join(word + r"\b" * word[-1].isalpha() for word in words) or "(?!)") + ")"


def _leading_name(node: Node) -> str:
    return _leading_name(node.children[0]) if node.children else node.text if node.kind is Kind.ECHO else ""


def _is_one_name(node: Node) -> bool:
    return not node.children or (len(node.children) == 1 and _is_one_name(node.children[0]))


def _renamed(node: Node, name: str) -> Node:
    if not node.children:
        return replace(node, text=name)
    return replace(node, children=(_renamed(node.children[0], name), *node.children[1:]))
