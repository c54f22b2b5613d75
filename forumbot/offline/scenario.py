"""The TOML file that `forumbot replay` plays."""

from collections.abc import Iterator
from pathlib import Path
from typing import Annotated, Any, Self

from pydantic import Field, StrictInt, model_validator

from adapters.forum import Account
from forumbot.errors import UserError
from forumbot.languages import Language
from forumbot.offline.replay import STAFF_TOPIC, TOPIC, Poll, Thread
from forumbot.settings import bestiary, files, house_rules
from forumbot.systems import with_files

MAX_HOURS = 24 * 365 * 100
FIRST_MADE_UP_ID = 2**40


class Entry(files.Section):
    author: str | None = Field(None, min_length=1)
    author_id: Annotated[StrictInt, Field(ge=1, lt=FIRST_MADE_UP_ID)] | None = None
    text: str | None = None
    edit: StrictInt | None = None
    delete: StrictInt | None = None
    hours: Annotated[float, Field(ge=0, le=MAX_HOURS)] | None = None
    staff: bool = False  # posted in the staff's topic
    expect: Any = None

    @model_validator(mode="after")
    def _is_one_thing(self) -> Self:
        if self.delete is not None and (self.edit is not None or self.text is not None):
            raise ValueError("`delete` goes with neither `edit` nor `text`; make it an entry of its own")
        if self.text is None and self.delete is None and (self.author or self.edit is not None or self.hours is None):
            raise ValueError("`text` is missing; add it")
        if self.text is not None and self.edit is None and self.author is None:
            raise ValueError("`author` is missing; add it")
        return self


class Scenario(files.Section):
    gm: list[str] = Field(min_length=1)
    dice_account: str | None = None
    dice: dict[str, list[Annotated[StrictInt, Field(ge=1)]]] = Field(default_factory=dict)
    language: Language = "fr"
    systems: list[Path] = Field(default_factory=list)
    house_rules: Path | None = None
    bestiary: Path | None = None
    post: list[Entry] = Field(min_length=1)
    expect: Any = None

    @model_validator(mode="after")
    def _points_at_posts(self) -> Self:
        live: set[int] = set()
        for number, entry in enumerate(self.post, 1):
            target = entry.delete if entry.edit is None else entry.edit
            if target is not None and target not in live:
                raise ValueError(f"post[{number}]: entry {target} is not an earlier post that is still there")
            live -= {entry.delete}
            live |= {number} if target is None and entry.text is not None else set()
        return self

    def account(self, name: str, given: int | None = None) -> Account:
        """A name with no id has the first id given with it, or else one that is made up."""
        ids = [entry.author_id for entry in self.post if entry.author == name]
        names = dict.fromkeys([*self.gm, self.dice_account, *(entry.author for entry in self.post)])
        return Account(name, given or next(iter(ids), None) or FIRST_MADE_UP_ID + list(names).index(name))


def stage(path: Path) -> tuple[Scenario, Thread]:
    scenario = files.load(path, Scenario)
    language = scenario.language
    systems = with_files(path.parent / one for one in scenario.systems)
    rules = house_rules.load(path.parent / scenario.house_rules, language, systems) if scenario.house_rules else {}
    secret = bestiary.load(path.parent / scenario.bestiary, language, rules, systems) if scenario.bestiary else ()
    dice_account = scenario.account(scenario.dice_account) if scenario.dice_account else None
    gms = [scenario.account(name) for name in scenario.gm]
    return scenario, Thread(gms, scenario.dice, dice_account, language, rules, secret, systems)


def play(path: Path, scenario: Scenario, thread: Thread) -> Iterator[tuple[Entry, Poll]]:
    posts: dict[int, int] = {}
    for number, entry in enumerate(scenario.post, 1):
        thread.now += (entry.hours or 0) * 3600
        try:
            if entry.delete is not None:
                poll = thread.delete(posts[entry.delete])
            elif entry.edit is not None:
                poll = thread.edit(posts[entry.edit], entry.text or "")
            elif entry.author is not None:
                topic = STAFF_TOPIC if entry.staff else TOPIC
                post = thread.write(scenario.account(entry.author, entry.author_id), entry.text or "", topic)
                posts[number] = post.id
                poll = thread.poll([post], topic=topic)
            else:
                poll = thread.poll()
        except UserError as error:
            raise UserError(f"{path}: post[{number}]: {error}") from error
        yield entry, poll
