"""The roster file and the options that `odds` and `simulate` share."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from textwrap import shorten

import click

from adapters import bbcode
from forumbot.errors import Refusal, UserError
from forumbot.languages import LANGUAGES, Language, system_words
from forumbot.messages.refusals import plain
from forumbot.model.memo import CommandText
from forumbot.offline.roster_scene import scene_from
from forumbot.procedure.commands.table import read
from forumbot.procedure.ports import House
from forumbot.reading.commands import canonical
from forumbot.reading.context import Context
from forumbot.reading.orders import Open
from forumbot.reading.split import split
from forumbot.settings import bestiary, house_rules
from forumbot.settings.files import read_text, read_toml
from forumbot.systems import Systems, with_files
from rules.errors import MissingTrait, RuleError
from rules.play import sides_standing
from rules.scene import Scene
from rules.system import System

_FILE = click.Path(path_type=Path)


def roster_options(command: Callable[..., None]) -> Callable[..., None]:
    for option in (
        click.option("--json", "as_json", is_flag=True, help="Print one JSON object."),
        click.option("--language", type=click.Choice(LANGUAGES), default="fr", help="The forum's language (fr)."),
        click.option("--bestiary", "bestiary_path", type=_FILE, help="A bestiary, for the NPCs that have no traits."),
        click.option("--house-rules", "rules_path", type=_FILE, help="The forum's house rules."),
        click.option("--systems", "system_paths", type=_FILE, multiple=True, help="A forum's own system, or a folder."),
        click.argument("path", metavar="ROSTER", type=_FILE),
    ):
        command = option(command)
    return command


@dataclass(frozen=True, slots=True)
class Roster:
    path: Path
    language: Language
    system: System
    scene: Scene

    @contextmanager
    def playing(self) -> Iterator[None]:
        """Some faults of a sheet show only when a rule needs it."""
        try:
            yield
        except MissingTrait as missing:
            trait = system_words(self.language, self.system).traits.get(missing.trait, (missing.trait,))[0]
            raise UserError(f"{self.path}: {missing.fighter} has no {trait}; add it to that sheet.") from missing
        except RuleError as error:
            raise UserError(f"{self.path}: {plain(error, self.language, self.system)}") from error


def load_roster(
    path: Path, language: Language, rules_path: Path | None, bestiary_path: Path | None, system_paths: Sequence[Path]
) -> Roster:
    text, named = _opening_post(path) if path.suffix.lower() == ".toml" else (read_text(path), [])
    systems = with_files(system_paths or named)
    rules = house_rules.load(rules_path, language, systems) if rules_path else {}
    saved = bestiary.load(bestiary_path, language, rules, systems) if bestiary_path else ()
    # A thread's `!combat` may come anywhere in its post, and counts first.
    commands = sorted(split(bbcode.parse(text), language).commands, key=lambda one: not _opens(one, language))
    house = House(language, rules=rules, systems=systems)
    try:
        system, scene = scene_from(commands, house, saved)
    except (Refusal, RuleError):
        for count, command in enumerate(commands, 1):  # again, one more at a time, to name the one at fault
            try:
                scene_from(commands[:count], house, saved)
            except (Refusal, RuleError) as error:
                typed = shorten(f"!{command.word} {command.rest}", 60, placeholder="…")
                problem = plain(error, language, _system(commands[: count - 1], language, systems))
                raise UserError(f"{path}: `{typed}`: {problem}") from error
        raise
    if len(sides_standing(scene)) < 2:
        raise UserError(f"{path}: a fight needs two sides. Add fighters with `!pj` and `!pnj`, one command a line.")
    return Roster(path, language, system, scene)


def _opens(command: CommandText, language: Language) -> bool:
    return canonical(command.word, language) == "fight"


def _system(accepted: Sequence[CommandText], language: Language, systems: Systems) -> System:
    if not accepted or not _opens(accepted[0], language):
        return systems.default
    order = read(accepted[0], Context(language, systems.default, "", systems=systems))
    return systems[order.system] if isinstance(order, Open) else systems.default


def _opening_post(path: Path) -> tuple[str, list[Path]]:
    """With the system files that the scenario names."""
    scenario = read_toml(path)
    gms, posts = scenario.get("gm"), scenario.get("post")
    gms = gms if isinstance(gms, list) else [gms]
    named = scenario.get("systems", [])
    systems = [path.parent / str(one) for one in (named if isinstance(named, list) else [named])]
    for post in posts if isinstance(posts, list) else ():
        is_written = isinstance(post, dict) and isinstance(post.get("text"), str)
        if is_written and any(post[key] in gms for key in ("author", "author_id") if key in post):
            return str(post["text"]), systems
    raise UserError(f"{path}: no [[post]] has a `text` and an `author` listed in `gm`. Give a replay file, or a .txt.")
