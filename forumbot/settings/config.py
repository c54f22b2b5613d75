"""The operator's configuration file. It names where the secrets are, and never holds one."""

import os
from dataclasses import replace
from datetime import UTC, tzinfo
from pathlib import Path
from typing import Annotated, Any, Self
from urllib.parse import urlsplit
from zoneinfo import ZoneInfo, available_timezones

from pydantic import AfterValidator, BeforeValidator, Field, StrictBool, field_validator, model_validator

from adapters.client import HtmlForum
from adapters.forum import Forum
from adapters.manners import Manners
from adapters.profile import ENGINES, Profile, load_profile
from forumbot.errors import UserError
from forumbot.languages import Language
from forumbot.messages.operator import Mistake
from forumbot.model.sheet import SavedSheet
from forumbot.procedure.ports import House
from forumbot.settings import bestiary, files, house_rules, texts
from forumbot.settings.files import Section
from forumbot.systems import Systems, with_files

DEFAULT_PATH = Path("config.toml")
PASSWORD_VARIABLE = "FORUMBOT_PASSWORD"
TOKEN_VARIABLE = "FORUMBOT_MODERATOR_TOKEN"
SHORTEST_TOKEN = 16
SHORTEST_POLL_INTERVAL = 10
SHORTEST_SPACING = 0.5

_LOOPBACK = ("localhost", "127.0.0.1", "::1")
_MANNERS = Manners()


def _check_id(given: object) -> object:
    if type(given) is not int or not 0 < given < 2**63:
        raise ValueError("should be the number in its address, with no quotes: 12 for /u12, /f12-name or /t12-name")
    return given


def _check_path(given: object) -> object:
    if isinstance(given, Path) or (isinstance(given, str) and given.strip() and given.isprintable()):
        return given
    raise ValueError("should be a file's path, between quotes; a path with backslashes goes between single quotes")


def _check_timezone(given: str) -> str:
    known = {name.lower(): name for name in ("UTC", *sorted(available_timezones()))}
    if given.lower() in known:
        return known[given.lower()]
    city = next((name for key, name in known.items() if key.endswith(f"/{given.lower()}")), "Europe/Paris")
    raise ValueError(f'should be the name of a time zone, such as "{city}"')


def _listed(given: object) -> object:
    return given if isinstance(given, list | tuple) else [given]


Id = Annotated[int, BeforeValidator(_check_id)]
Ids = Annotated[tuple[Id, ...], BeforeValidator(_listed), AfterValidator(lambda ids: tuple(dict.fromkeys(ids)))]
File = Annotated[Path, BeforeValidator(_check_path)]
Words = Annotated[str, BeforeValidator(lambda given: " ".join(given.split()) if isinstance(given, str) else given)]


def _switch_or_ids(given: object) -> object:
    listed = given if isinstance(given, list | tuple) else [given]
    if not isinstance(given, bool) and not all(type(one) is int for one in listed):
        raise ValueError("should be true, false, or the numbers of some sections, as in [3, 7]")
    return given if isinstance(given, bool) else tuple(listed)


class ForumSettings(Section):
    url: Words
    engine: Words
    relay: bool = Field(default=False, strict=True)  # a person carries the pages and the replies
    account: Words = ""
    password_file: File | None = None
    user_agent: Words = _MANNERS.user_agent
    spacing: float = Field(default=_MANNERS.spacing, ge=0, le=60, strict=True)
    profile: dict[str, Any] = Field(default_factory=dict)

    @model_validator(mode="before")
    @classmethod
    def _refuse_password(cls, data: object) -> object:
        if isinstance(data, dict) and "password" in data:
            raise ValueError(f"the password does not go in this file; set {PASSWORD_VARIABLE} or `password_file`")
        return data

    @field_validator("url")
    @classmethod
    def _check_url(cls, url: str) -> str:
        try:
            parts = urlsplit(url)
            is_plain = parts.scheme in ("http", "https") and parts.hostname and parts.port != 0
        except ValueError:
            is_plain = False
        if not is_plain or "@" in parts.netloc or parts.query or parts.fragment or len(url.split()) > 1:
            raise ValueError("should be the forum's home page, such as https://example.org/, with nothing secret in it")
        return url

    @field_validator("engine")
    @classmethod
    def _check_engine(cls, engine: str) -> str:
        if engine.lower() not in ENGINES:
            raise ValueError(files.unknown("engine", engine, ENGINES))
        return engine.lower()

    @field_validator("user_agent")
    @classmethod
    def _check_user_agent(cls, agent: str) -> str:
        if not (agent and agent.isascii() and agent.isprintable()):
            raise ValueError("should be one line, with no accents")
        return agent

    @model_validator(mode="after")
    def _check_whole(self) -> Self:
        if not (self.account or self.relay):
            raise ValueError("`account` is missing; give the name of the bot's account, or set relay = true")
        load_profile(self.engine, self.profile)
        return self

    @property
    def is_local(self) -> bool:
        return urlsplit(self.url).hostname in _LOOPBACK

    @property
    def layout(self) -> Profile:
        """How the forum's pages and addresses are made."""
        return load_profile(self.engine, self.profile)

    def password(self) -> str:
        password = _secret(PASSWORD_VARIABLE, self.password_file)
        if password is None:
            raise Mistake("errors.no_password")
        return password

    def connect(self, password: str | None = None) -> Forum:
        """It sends no request yet."""
        if self.relay:
            raise UserError("`relay` is on under [forum], so the bot makes no request. Use `forumbot relay PAGE`.")
        manners = Manners(self.user_agent, self.spacing)
        return HtmlForum(self.url, self.layout, self.account, password or self.password(), manners)


class WatchSettings(Section):
    sections: Ids = ()
    topics: Ids = ()
    staff_topics: Ids = ()
    public_sections: Ids = ()
    duels: Annotated[StrictBool | tuple[int, ...], BeforeValidator(_switch_or_ids)] = False
    poll_interval: float = Field(default=60, gt=0, le=24 * 3600, strict=True)

    @model_validator(mode="after")
    def _check_places(self) -> Self:
        for key, listed in (("public_sections", self.public_sections), ("duels", self.duels)):
            for section in () if isinstance(listed, bool) else listed:
                if section not in self.sections:
                    raise ValueError(f"section {section} is in `{key}`; add it to `sections` too")
        return self

    @property
    def named_topics(self) -> tuple[int, ...]:
        return tuple(dict.fromkeys(self.topics + self.staff_topics))

    def covers(self, topic: int, section: int | None) -> bool:
        return section in self.sections or topic in self.named_topics

    def is_public(self, topic: int, section: int | None) -> bool:
        return section in self.public_sections and topic not in self.staff_topics


class SiteSettings(Section):
    enabled: bool = Field(default=False, strict=True)
    host: Words = Field(default="127.0.0.1", min_length=1)
    port: int = Field(default=8080, ge=0, le=65535, strict=True)
    token_file: File | None = None

    def token(self) -> str | None:
        """The moderator's, if there is one."""
        token = _secret(TOKEN_VARIABLE, self.token_file)
        if token is not None and len(token) < SHORTEST_TOKEN:
            raise UserError(f"The moderator's token is easy to guess. Give it {SHORTEST_TOKEN} characters or more.")
        return token


class Config(Section):
    language: Annotated[Language, BeforeValidator(lambda given: str(given).lower())] = "fr"
    database: File = Path("forumbot.db")
    gms: Ids
    system: Words | None = None
    systems: Annotated[tuple[File, ...], BeforeValidator(_listed)] = ()
    dice_account: Id | None = None
    dice_images: dict[str, Annotated[int, Field(strict=True)]] = Field(default_factory=dict)
    hrp_markers: Annotated[tuple[Annotated[Words, Field(min_length=1)], ...], BeforeValidator(_listed)] = ()
    house_rules: File | None = None
    bestiary: File | None = None
    texts: File | None = None
    timezone: Annotated[Words, AfterValidator(_check_timezone)] = "UTC"
    forum: ForumSettings
    watch: WatchSettings = WatchSettings()
    site: SiteSettings = SiteSettings()

    @model_validator(mode="after")
    def _check_whole(self) -> Self:
        if not self.gms:
            raise ValueError("gms: nobody could open a fight; list the number of each GM's account, as in gms = [2]")
        if not (self.watch.sections or self.watch.topics or self.forum.relay):
            raise ValueError("watch: nothing is watched; list the forum's `sections`, or some `topics`")
        if self.dice_account in self.gms:
            raise ValueError("dice_account: this account is also in `gms`; the forum's dice need one of their own")
        if not self.forum.is_local and self.watch.poll_interval < SHORTEST_POLL_INTERVAL:
            raise ValueError(f"watch.poll_interval: it is in seconds; give {SHORTEST_POLL_INTERVAL} or more")
        if not self.forum.is_local and self.forum.spacing < SHORTEST_SPACING:
            raise ValueError(f"forum.spacing: this would hammer the forum; give {SHORTEST_SPACING} or more")
        return self

    def house(self) -> House:
        """Reads the forum's own systems, its house rules and its texts."""
        systems = self._chosen_first(with_files(self.systems))
        rules = house_rules.load(self.house_rules, self.language, systems) if self.house_rules else {}
        gms, staff_topics = frozenset(self.gms), frozenset(self.watch.staff_topics)
        house = House(
            self.language, gms, self.dice_account, self.dice_images, self.hrp_markers, rules, staff_topics, systems
        )
        duels = self.watch.duels
        house = replace(house, duels=duels if isinstance(duels, bool) else frozenset(duels))
        return replace(house, texts=texts.read(self.texts, self.language)) if self.texts else house

    @property
    def zone(self) -> tzinfo:
        """Where days begin and end, for the site and for `log`."""
        return UTC if self.timezone == "UTC" else ZoneInfo(self.timezone)

    def _chosen_first(self, systems: Systems) -> Systems:
        chosen = systems.find(self.system) if self.system else systems.default
        if chosen is None:
            raise UserError(f"system: {files.unknown('system', self.system or '', systems.names)}")
        return Systems([chosen, *systems])

    def npcs(self, house: House) -> tuple[SavedSheet, ...]:
        """Reads the bestiary."""
        return bestiary.load(self.bestiary, self.language, house.rules, house.systems) if self.bestiary else ()


def load(path: Path) -> Config:
    if not path.exists():
        raise UserError(f"{path}: there is no such file. Write it with `forumbot init URL`, or give --config.")
    return _anchored(files.load(path, Config), path.parent)


def _anchored(section: files.SectionT, folder: Path) -> files.SectionT:
    """Paths count from the file, since cron and systemd start elsewhere."""
    changes: dict[str, object] = {}
    for key, value in section:
        if isinstance(value, Path):
            changes[key] = _from(folder, value)
        elif isinstance(value, tuple) and value and isinstance(value[0], Path):
            changes[key] = tuple(_from(folder, path) for path in value)
        elif isinstance(value, Section):
            changes[key] = _anchored(value, folder)
    return section.model_copy(update=changes)


def _from(folder: Path, path: Path) -> Path:
    return folder / os.path.expanduser(path)  # noqa: PTH111 (Path's own raises on an unknown user)


def _secret(variable: str, file: Path | None) -> str | None:
    if secret := os.environ.get(variable):
        return secret
    if file is None:
        return None
    secret = files.read_text(file).strip("\n")
    if not secret or "\n" in secret:
        raise UserError(f"{file}: should hold the secret on one line, and nothing else.")
    return secret
