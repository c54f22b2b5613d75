"""What one forum engine looks like. Each has a TOML file in `profiles/`, which a configuration can override."""

import difflib
import re
import tomllib
from collections.abc import Iterable, Iterator, Mapping
from functools import cache
from importlib import resources
from string import Formatter
from typing import Annotated, Any, Literal

import soupsieve
from cssselect import SelectorError
from pydantic import AfterValidator, BaseModel, BeforeValidator, ConfigDict, Field, ValidationError

from adapters.document import compile_selector

ENGINES = ("forumactif", "phpbb", "mybb", "smf", "machina")


def _listed(value: object) -> object:
    return ([value] if value else []) if isinstance(value, str) else value


def _check_selectors(selectors: tuple[str, ...]) -> tuple[str, ...]:
    for selector in selectors:
        try:
            compile_selector(selector)
        except (SelectorError, ValueError) as error:
            raise ValueError(f"`{selector}` is not a CSS selector; write one such as `.post .message > div`") from error
    return selectors


def _check_for_soup(selectors: tuple[str, ...]) -> tuple[str, ...]:
    for selector in selectors:
        try:
            soupsieve.compile(selector)
        except (soupsieve.SelectorSyntaxError, NotImplementedError) as error:
            raise ValueError(f"`{selector}` is not a CSS selector; write one such as `.signature`") from error
    return selectors


def _check_pattern(pattern: str) -> str:
    try:
        re.compile(pattern)
    except re.error as error:
        raise ValueError(f"`{pattern}` is not a regular expression ({error})") from error
    return pattern


def _check_group(pattern: str) -> str:
    if pattern and re.compile(pattern).groups != 1:
        raise ValueError(f"`{pattern}` needs exactly one group, around the number: (\\d+)")
    return pattern


def _slots(*names: str) -> AfterValidator:
    def check(template: str) -> str:
        for _, slot, _, _ in Formatter().parse(template):
            if slot is not None and slot not in names:
                raise ValueError(f"unknown slot `{{{slot}}}`; use only: {', '.join(names) or 'none'}")
        return template

    return AfterValidator(check)


# One selector or several. Where a single element is wanted, the first selector that finds one wins.
Selectors = Annotated[tuple[str, ...], BeforeValidator(_listed), AfterValidator(_check_selectors)]
BodySelectors = Annotated[tuple[str, ...], BeforeValidator(_listed), AfterValidator(_check_for_soup)]
Pattern = Annotated[str, AfterValidator(_check_pattern)]  # an empty one matches nothing
NumberPattern = Annotated[Pattern, AfterValidator(_check_group)]


class _Table(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True)


class Urls(_Table):
    """Addresses, relative to the forum's. Pages are named by `{offset}` (from 0) or by `{page}` (from 1)."""

    index: Annotated[str, _slots()] = "./"  # the list of sections
    login: Annotated[str, _slots()]
    section: Annotated[str, _slots("section")]
    section_page: Annotated[str, _slots("section", "offset", "page")]
    topic: Annotated[str, _slots("topic")]
    topic_page: Annotated[str, _slots("topic", "offset", "page")]
    post: Annotated[str, _slots("topic", "post", "here")]  # {here}: the page that shows it
    reply: Annotated[str, _slots("topic")] = ""  # if empty, `topic.reply_link` is followed
    find_post: Annotated[str, _slots("post")] = ""  # shows a post, whichever topic holds it
    member_search: Annotated[str, _slots("name")] = ""


class Links(_Table):
    """How to find each number in an address."""

    section: NumberPattern
    topic: NumberPattern
    post: NumberPattern
    member: NumberPattern
    page: NumberPattern


class Board(_Table):
    marker: Selectors  # on every page that the engine serves, logged in or not
    logged_in: Selectors
    logged_in_text: Pattern = ""  # what the first `logged_in` element must also say
    account: Selectors
    account_id: NumberPattern  # searched in the markup of `account`
    error: Selectors  # the complaint above a form
    notice: Selectors = ()  # the text of a page that only says something
    closed: Selectors = ()  # on the page that stands in for a closed board, in any language
    captcha: Selectors = ()
    home_link: Selectors = ()
    is_at_root: bool = False  # such a forum is never in a folder
    section_link: Selectors
    breadcrumb: Selectors = ()  # the links to the sections that hold this page, from the top down
    pager: Selectors = ()  # the links to this page's siblings, whose addresses may not name the topic
    themes: dict[str, Selectors] = {}


class Section(_Table):
    marker: Selectors  # tells an empty section from an error page
    title: Selectors  # each topic's link
    row: Selectors = ()  # by default, the largest element around a single title
    last_post: Selectors = ("a",)  # the links of a row that may give its last post's id
    activity: Selectors = ()  # what changes with a new post, where no link gives its id
    locked: Selectors = ()
    pinned: Selectors = ()


class Topic(_Table):
    title: Selectors
    post: Selectors
    post_id: NumberPattern  # searched in the post's `id`, then in its `class`
    post_anchor: Selectors = ()  # if the number is not there: what carries it, in the post or just before
    author: Selectors
    author_link: Selectors = ()  # for the id, where the name is not a link
    body: Selectors
    date: Selectors = ()
    user_written: Selectors = ()  # other parts of a post that could imitate one
    deleted: Selectors = ()
    queued: Selectors = ()
    locked: Selectors = ()
    reply_link: Selectors = ()  # if set, a topic without it counts as locked
    current_page: Selectors = ()  # needed where a page past the end gives another one
    may_repeat_first_post: bool = False


class Body(_Table):
    left_out: BodySelectors = ()
    quote: BodySelectors = ("blockquote",)
    quote_title: BodySelectors = ("cite",)
    code: BodySelectors = ("pre",)
    spoiler: BodySelectors = ("details",)
    spoiler_title: BodySelectors = ("summary",)
    mention: BodySelectors = ()
    typed_image: BodySelectors = ()  # images whose `alt` is what was typed
    smilies: dict[str, str] = {}  # a file's name, and what was typed
    edit_notice: Pattern = ""  # for themes that append it to the body as bare text


class Form(_Table):
    button: str = ""
    fields: dict[str, str] = {}  # set whether the form shows them or not
    unticked: tuple[str, ...] = ()
    delay: float = Field(default=0, ge=0, le=60)  # seconds before the engine accepts a form that it has served


class Login(Form):
    username: str = "username"
    password: str = "password"


class Reply(Form):
    message: str = "message"
    last_post: str = ""  # the field with which the engine notices a newer post
    success_link: Selectors = ()
    max_length: int = Field(gt=0)
    length_in_bytes: bool = False
    flood_delay: float = Field(default=0, ge=0)
    merges: bool = False
    # A queued post is known by the engine's words, by a success that gives no id, or by its absence from the topic.
    queued_when: Literal["said", "no_id", "absent"] = "said"


class Wording(_Table):
    """For answers that structure alone cannot tell apart. Only the board's own notices are searched."""

    maintenance: Pattern
    logged_out: Pattern
    queued: Pattern
    too_soon: Pattern
    too_long: Pattern
    locked: Pattern
    duplicate: Pattern


class Dialect(_Table):
    """In a template, one newline means that a line must end there, and two that a blank line must come."""

    language: Literal["bbcode", "markdown"] = "bbcode"
    bold: str = "[b]{text}[/b]"
    italic: str = "[i]{text}[/i]"
    strike: str = "{text}"
    small: str = "{text}"
    colour: str = "[color={label}]{text}[/color]"
    literal: str = "[b]{text}[/b]"
    link: str = "[url={label}]{text}[/url]"
    mention: str = ""  # a leading space means that one must come before it
    notify: str = ""  # where there is no mention: what ends the post, for each member named, to alert them
    spoiler: str = "\n[b]{label}[/b]\n{text}\n"
    rule: str = "\n[hr]\n"
    bullets: str = "\n[list]{text}[/list]\n"
    bullet: str = "[*]{text}\n"
    numbered: str = "\n[list=1]{text}[/list]\n"
    numbered_item: str = "[*]{text}\n"
    rewritten: Pattern = ""  # plain text that the engine would turn into something else


class Profile(_Table):
    urls: Urls
    links: Links
    board: Board
    section: Section
    topic: Topic
    body: Body
    login: Login
    reply: Reply
    wording: Wording
    markup: Dialect


def load_profile(engine: str, overrides: Mapping[str, object] = {}) -> Profile:
    """`overrides` has the shape of a profile's file: `{"topic": {"body": ".message"}}`."""
    if engine not in ENGINES:
        raise ValueError(f"unknown engine `{engine}`; use one of: {', '.join(ENGINES)}")
    return override(_stock(engine), overrides) if overrides else _stock(engine)


def override(profile: Profile, overrides: Mapping[str, object]) -> Profile:
    tables = profile.model_dump()
    for table, key, value in _checked(overrides):
        stock = tables[table][key]
        tables[table][key] = stock | dict(value) if isinstance(stock, dict) and isinstance(value, Mapping) else value
    try:
        return Profile.model_validate(tables)
    except ValidationError as error:
        first = error.errors()[0]
        place = ".".join(map(str, first["loc"][:2]))
        problem = "give a text in quotes, or a list of them" if first["type"] == "tuple_type" else first["msg"]
        raise ValueError(f"profile key `{place}`: {problem.removeprefix('Value error, ')}") from None


@cache
def _stock(engine: str) -> Profile:
    return Profile.model_validate(_read("common") | _read(engine))


def _read(name: str) -> dict[str, Any]:
    return tomllib.loads((resources.files("adapters") / "profiles" / f"{name}.toml").read_text("utf-8"))


def _checked(overrides: Mapping[str, object]) -> Iterator[tuple[str, str, object]]:
    known = [f"{table}.{key}" for table, values in _stock(ENGINES[0]).model_dump().items() for key in values]
    for name, content in overrides.items():
        entries = {name: content}
        if isinstance(content, Mapping):
            entries = {f"{name}.{key}": value for key, value in content.items()}
        for path, value in entries.items():
            if path not in known:
                # A key written outside any table most likely concerns the posts of a topic.
                meant = path if "." in path else f"topic.{path}"
                raise ValueError(f"unknown profile key `{path}`; {_advice(meant, known)}")
            table, _, key = path.partition(".")
            yield table, key, value


def _advice(given: str, known: Iterable[str]) -> str:
    return f"did you mean `{difflib.get_close_matches(given.lower(), known, n=1, cutoff=0)[0]}`?"
