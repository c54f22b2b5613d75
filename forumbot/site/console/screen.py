"""One request to the console: what it may reach, and how it is answered."""

import re
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass
from tomllib import TOMLDecodeError
from urllib.parse import urlencode

from flask import redirect, request
from jinja2 import ChoiceLoader, PackageLoader, PrefixLoader
from markupsafe import Markup
from werkzeug import Response

from adapters.forum import ForumError
from forumbot.errors import Refusal, UserError
from forumbot.languages import Language
from forumbot.ledger import Ledger
from forumbot.ledger.health import AGAINST_ROBOTS
from forumbot.messages import operator, refusals
from forumbot.messages.operator import Explained, Mistake, Sentence
from forumbot.messages.phrasing import Value
from forumbot.site.addresses import Address
from forumbot.site.console.services import Services
from forumbot.site.console.workspace import Loaded, Workspace
from forumbot.site.reader import Reader, templates
from forumbot.site.view import View
from forumbot.site.wording import html
from rules.errors import RuleError
from rules.system import System

_templates = templates.overlay(
    loader=ChoiceLoader([PrefixLoader({"console": PackageLoader(__package__)}), PackageLoader("forumbot.site")])
)


@dataclass(slots=True)
class Screen:
    services: Services
    language: Language
    name: str
    form_token: str = ""
    error: Explained | None = None
    forgets_form: bool = False  # it has been dealt with, and the page offers a blank one

    @property
    def workspace(self) -> Workspace:
        return self.services.workspace

    @property
    def loaded(self) -> Loaded:
        loaded = self.workspace.current()
        if loaded is None:
            raise Mistake("errors.not_set_up")
        return loaded

    @property
    def system(self) -> System:
        """The one that the page is about: by default, the forum's."""
        systems = self.loaded.house.systems
        return systems.find(request.values.get("system", "")) or systems.default

    @property
    def reader(self) -> Reader:
        address, now = Address(self.language, "index"), self.services.clock()
        return Reader(self.loaded.config, address, now, is_moderator=True, in_console=True)

    @contextmanager
    def ledger(self) -> Iterator[Ledger]:
        """To read. Until the bot has started there is none, and an empty one stands in."""
        path = self.loaded.config.database
        with Ledger.read(path) if path.exists() else Ledger.in_memory() as ledger:
            yield ledger

    def view(self, ledger: Ledger) -> View:
        return View(ledger, self.loaded.config.watch, is_moderator=True)

    def typed(self, field: str, default: object = "") -> str:
        """A form that comes back holds what was typed in it, and not what is saved."""
        if request.method == "POST" and field in request.form and not self.forgets_form:
            return request.form[field].replace("\r\n", "\n")
        return "" if default is None else str(default)

    def is_ticked(self, field: str, value: object, *, default: bool = False) -> bool:
        return str(value) in request.form.getlist(field) if request.method == "POST" else default

    def change(self, changes: Mapping[str, object]) -> None:
        self.workspace.change(changes, self.language)
        self.services.bot.follow_files()

    def refusal(self, error: Refusal | RuleError) -> Mistake:
        """In the words that a thread would get."""
        return Mistake.saying(refusals.plain(error, self.language, self.system))

    def fail(self, error: UserError | ForumError) -> None:
        self.error = operator.explained(error)
        if isinstance(error.__cause__, TOMLDecodeError):  # the commonest slip, which the parser words in English
            line = re.search(r"at line (\d+)", str(error.__cause__))
            sentence = Sentence.of("files.syntax_at", line=line[1]) if line else Sentence("files.syntax_at_end")
            self.error = Explained(sentence, detail=str(error))

    @property
    def invites_relay(self) -> bool:
        """The forum has just refused a robot, and trying again would not help."""
        return self.error is not None and self.error.sentence.key in [f"forum_errors.{one}" for one in AGAINST_ROBOTS]

    @property
    def here(self) -> str:
        return self.link(self.name, **{key: value for key, value in request.args.items() if key != "done"})

    def link(self, name: str, /, **query: object) -> str:
        asked = urlencode({key: value for key, value in query.items() if value})
        return f"console{name and '-'}{name}.html{asked and '?'}{asked}"

    def go(self, name: str, done: str = "", /, **query: object) -> Response:
        """`done` is the key of a sentence in [done], which the next page shows."""
        return redirect(f"/{self.language}/{self.link(name, **query, done=done)}", 303)

    def say(self, key: str, /, **values: Value) -> Markup:
        return self.told(Sentence(key, values))

    def told(self, sentence: Sentence) -> Markup:
        return html(sentence.node(self.language))

    def render(self, template: str, /, **values: object) -> str:
        done = f"done.{request.args.get('done', '')}"
        return _templates.get_template(f"console/{template}.html").render(
            screen=self,
            t=self.say,
            link=self.link,
            typed=self.typed,
            explained=operator.explained,
            done=done if operator.has(done) and request.method == "GET" else None,
            **values,
        )

    def render_with_site(self, template: str, **values: object) -> str:
        """For a page that uses the site's own parts."""
        reader = self.reader
        return self.render(template, reader=reader, words=reader.words, say=reader.words.say, **values)


@dataclass(frozen=True, slots=True)
class Page:
    """If `act` raises an error, `show` runs again, with the error and all that was typed."""

    show: Callable[[Screen], str | Response]
    act: Callable[[Screen], str | Response] | None = None
    needs_setup: bool = True


def action() -> str:
    """The button that was pressed."""
    return request.form.get("action", "")
