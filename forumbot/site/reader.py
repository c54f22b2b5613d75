"""Who is reading which page, and the templates that write it for them."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cached_property

from jinja2 import Environment, PackageLoader, StrictUndefined

from forumbot.languages import LANGUAGES, Language
from forumbot.settings.config import Config
from forumbot.site.addresses import Address
from forumbot.site.wording import Wording, html, web_address

CONTENT_POLICY = "default-src 'none'; style-src 'self'; img-src 'self'; base-uri 'none'; form-action 'self'"
PROOFS_PER_PAGE = 100

templates = Environment(
    loader=PackageLoader(__package__),
    autoescape=True,
    undefined=StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
    auto_reload=False,
)
templates.filters.update(html=html, web_address=web_address)
templates.globals.update(languages=LANGUAGES, content_policy=CONTENT_POLICY)


@dataclass(frozen=True)
class Reader:
    config: Config
    address: Address
    now: float
    is_moderator: bool
    has_login: bool = False
    on_link: Callable[[Address], None] | None = None  # a report builds each page that one of its pages links to
    in_console: bool = False
    asked_for: str = ""  # the page to come back to after logging in

    @property
    def is_static(self) -> bool:
        return self.on_link is not None

    @property
    def language(self) -> Language:
        return self.address.language

    @cached_property
    def words(self) -> Wording:
        return Wording(self.language, self.config.zone)

    def link(self, name: str, **query: object) -> str:
        return self._href(Address(self.language, name).with_query(query))

    @property
    def login_link(self) -> str:
        return self.link("login", next=self.asked_for)

    def proof_link(self, fight: str, number: int) -> str:
        """A report puts a fight's proofs together, or it would be tens of thousands of files."""
        if not self.is_static:
            return self.link(f"roll-{fight}-{number}")
        return f"{self.link(f'roll-{fight}', page=(number - 1) // PROOFS_PER_PAGE + 1)}#roll-{number}"

    def varied(self, **query: object) -> str:
        return self._href(self.address.with_query(query))

    def translated(self, language: Language) -> str:
        return f"../{language}/{self._href(replace(self.address, language=language))}"

    def render(self, template: str, **values: object) -> str:
        return templates.get_template(f"{template}.html").render(
            reader=self, words=self.words, say=self.words.say, **values
        )

    def _href(self, address: Address) -> str:
        if self.on_link is None:
            return address.url
        self.on_link(address)
        return address.file_name
