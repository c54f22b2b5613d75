"""What the bot made of each post."""

from collections import defaultdict
from dataclasses import dataclass

from flask import request

from adapters.tree import Node, own_text
from forumbot.languages import system_words
from forumbot.ledger import Ledger
from forumbot.messages.operator import Sentence
from forumbot.model import heard
from forumbot.model.events import Heard
from forumbot.model.memo import KnownPost
from forumbot.reading.commands.words import canonical
from forumbot.reading.split import split
from forumbot.site import timeline
from forumbot.site.console.screen import Screen
from forumbot.site.console.sheet_form import command
from forumbot.site.view import View
from rules.system import System

PER_PAGE = 20


@dataclass(frozen=True, slots=True)
class Reading:
    post: KnownPost
    text: str
    title: str
    url: str
    read_at: float
    understood: list[Sentence]
    told: list[Node]


def show(screen: Screen) -> str:
    topic, before = (min(abs(request.args.get(key, 0, int)), 2**62) for key in ("topic", "before"))
    with screen.ledger() as ledger:
        view = screen.view(ledger)
        rows = ledger.db.execute(
            """SELECT posts.id, coalesce(title, ''), posts.url, posts.read_at
            FROM posts LEFT JOIN topics ON topics.id = topic
            WHERE fight != '' AND ?1 IN (0, topic) AND (posts.id < ?2 OR NOT ?2) ORDER BY posts.id DESC LIMIT ?3""",
            [topic, before, PER_PAGE + 1],
        ).fetchall()
        readings = _readings(screen, ledger, view, rows[:PER_PAGE])
    older = readings[-1].post.id if len(rows) > PER_PAGE else None
    return screen.render_with_site("posts", readings=readings, topic=topic, older=older)


def _readings(screen: Screen, ledger: Ledger, view: View, rows: list[tuple[int, str, str, float]]) -> list[Reading]:
    posts = {row[0]: post for row in rows if (post := ledger.posts.get(row[0]))}
    understood: defaultdict[int | None, list[Sentence]] = defaultdict(list)
    told: defaultdict[int | None, list[Node]] = defaultdict(list)
    for number, post in posts.items():  # the journal holds no refusal, but the memo holds what was carried out
        typed = split(post.body, screen.loaded.config.language).commands
        refused = (one for one in typed if one not in post.memo.commands)
        understood[number] += [Sentence.of("heard.refused", name=f"!{one.word} {one.rest}".strip()) for one in refused]
    for key in dict.fromkeys(post.fight for post in posts.values()):
        entries = [entry for entry in ledger.journal.entries(key) if entry.post in posts]
        system = view.system(key) if key in view.fights else screen.system
        for entry in entries:
            if isinstance(entry.event, Heard):
                understood[entry.post] += [_worded(screen, system, item) for item in entry.event.items]
        for moment in timeline.moments(timeline.unveiled(entries), []) if key in view.fights else ():
            told[moment.first.post] += moment.told(screen.language, view.settings(key), view.systems)
    return [
        Reading(posts[number], own_text(posts[number].body).strip(), title, url, at, understood[number], told[number])
        for number, title, url, at in rows
    ]


def _worded(screen: Screen, system: System, item: heard.HeardItem) -> Sentence:
    match item:
        case heard.HeardCommand():
            language = screen.loaded.config.language  # the journal has the French word
            key = canonical(item.name, language)
            return Sentence.of("heard.command", name=command(language, key) if key else f"!{item.name}")
        case heard.HeardIntention():
            said = system_words(screen.language, system).actions.get(item.action)
            what = " → ".join(filter(None, [said.words[0] if said else item.action, item.target]))
            return Sentence.of(f"heard.{item.certainty}", fighter=item.fighter, what=what)
        case heard.HeardNarration():
            return Sentence.of("heard.narration", fighter=item.fighter)
        case heard.HeardRequest():
            asked = filter(None, [*item.fighters, *item.traits, item.dice])
            return Sentence.of("heard.request", what=", ".join(asked))
        case heard.HeardResult():
            return Sentence.of("heard.result", fighter=item.fighter, total=item.total)
    return Sentence("heard.question")
