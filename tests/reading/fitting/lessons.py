"""The labelled posts, as the scorer learns from them: a post in its fight, and what each of its fighters attempts."""

import re
import tomllib
from dataclasses import dataclass, replace
from pathlib import Path

from adapters.bbcode import parse
from forumbot.reading.context import Context
from forumbot.reading.prose.intentions.candidates import Candidates
from forumbot.reading.prose.intentions.scoring import ACTIONS
from forumbot.reading.prose.words.post import tagged
from forumbot.reading.split import split
from rules.scene import Weapon
from tests.reading import stories, table

HERE = Path(__file__).parents[1]
NOTHING, UNCLEAR = {}, {"ask": True}
FIRST_PERSON = re.compile(r"\b(?:[Jj]e |[Jj]'|I )")
SHORT = 3  # a short post counts for more, since it may be taken as sure
ENGAGED = {
    "pj": list(table.PLAYERS),
    "pnj": ["Voyou x2", "Capitaine Roche"],
    "weapons": {"Guillaume": "pistolet, distance"},
    "fought": [["Voyou 1", "Guillaume"]],
}
SWORD, PISTOL = Weapon("épée"), Weapon("pistolet", {"ranged": True})
THIRD_PERSON = re.compile(r"^(?:Il|He) ")
LABEL = re.compile(r"^[^:\n]{0,25}:\s*", re.MULTILINE)


@dataclass
class Lesson:
    text: str
    context: Context
    expect: dict
    weight: float = 1

    def candidates(self):
        return Candidates(tagged(split(parse(self.text), self.context.language), self.context))


def from_long_post(row):
    """As written, with its action line, and that line alone as a story of one sentence."""
    fight = stories.setting(row)
    expect = dict.fromkeys(fight.own, NOTHING) | row["expect"]
    yield Lesson(row["text"], fight, expect)
    if line := row.get("line"):
        yield Lesson(stories.text_of(row, with_line=True), fight, expect)
        if not row.get("fought"):
            yield Lesson(LABEL.sub("", line), fight, expect)


def from_short_post(row):
    want = row["expect"]
    if 1 not in row["steps"] or "system" in row:
        return
    fight = table.context(row["role"], language=row.get("language", "fr"))
    expect = dict.fromkeys(fight.own, UNCLEAR if want["kind"] == "ambiguous" else NOTHING)
    if want["kind"] == "intention":
        action = want.get("action") or want.get("blow")  # a `blow` is only the likeliest kind
        actions = [action] if action else sorted(table.HOSTILE) if want.get("target", True) else ACTIONS
        for name, target in (want.get("targets") or {"Guillaume": want["target"]}).items():
            expect[name] = {"action": actions} | ({"target": [target]} if target else {})
    yield Lesson(row["text"], fight, expect, SHORT)


def from_fast_post(row):
    cast = {"lang": "fr", "pj": ["Guillaume", "Marc"], "pnj": ["Voyou x2", "Roche"]}
    fight = stories.setting(row | cast | {"fought": [["Guillaume", "Voyou 1"], ["Voyou 2", "Marc"]]})
    told = {
        name: {"action": sorted(table.HOSTILE), "target": [target]} if target else {"action": ACTIONS}
        for name, target in row["targets"].items()
    }
    yield Lesson(row["text"], fight, dict.fromkeys(fight.own, NOTHING) | told, SHORT * 3)


def plain_sentences():
    for path in sorted(HERE.glob("plain/*.toml")):
        for form, labels in tomllib.loads(path.read_text("utf-8")).items():
            for label, sentences in labels.items():
                actions, _, target = label.partition(" > ")
                want = {"action": actions.split("/")} | ({"target": [target]} if target else {})
                expect = {"Guillaume": NOTHING if label == "nothing" else want}
                for sentence in sentences.splitlines():
                    yield from (Lesson(*one, expect, SHORT) for one in _tellings(sentence, path.stem, form, actions))


def _tellings(sentence, language, form, actions):
    fight = table.context(language=language)
    if form == "engaged":
        fight = replace(stories.setting({"lang": language, "author": "Guillaume", **ENGAGED}), last_exchanges=())
    if actions != "nothing":
        yield f"Action : {sentence}", fight
    if form != "lines":
        yield sentence, fight
    if form == "told":
        armed = table.context(language=language)
        armed.scene.fighters["Guillaume"].weapons = (SWORD if actions == "attack" else PISTOL,)
        yield THIRD_PERSON.sub("Guillaume ", sentence), armed
        if FIRST_PERSON.search(sentence):
            yield f"[HRP]{sentence}[/HRP]", fight


def lessons(keep=lambda path: True):
    sources = {
        "long_posts/*.jsonl": from_long_post,
        "posts/*.jsonl": from_short_post,
        "fast_pace.jsonl": from_fast_post,
    }
    yield from plain_sentences()
    for pattern, teach in sources.items():
        for path in filter(keep, sorted(HERE.glob(pattern))):
            for row in stories.load(path):
                yield from teach(row)
