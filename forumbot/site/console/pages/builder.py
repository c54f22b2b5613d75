"""The fight builder: a cast gives the opening post, and the odds of the fight that this very post opens."""

import time
from collections.abc import Sequence
from dataclasses import dataclass
from random import Random

from flask import request

from adapters import bbcode
from forumbot.errors import Refusal
from forumbot.languages import load
from forumbot.messages.operator import Mistake
from forumbot.model.sheet import SavedSheet
from forumbot.offline.matchups import Matchup, matchups
from forumbot.offline.roster_scene import scene_from
from forumbot.offline.simulation import Ending, Tally, play_out, tally
from forumbot.reading.split import split
from forumbot.site.console.screen import Screen
from forumbot.site.console.sheet_form import command, one_line
from rules.errors import MissingTrait, RuleError
from rules.play import sides_standing
from rules.scene import Scene
from rules.system import System
from rules.text import fold

RUNS = 1000
SECONDS = 2.0  # for the simulation, and as much again for the exact odds: a large cast gets fewer of each
MAX_ROUNDS = 50
MENUS = ("pace", "dice")


@dataclass(frozen=True, slots=True)
class Forecast:
    post: str
    sides: dict[str, list[str]]
    tally: Tally
    matchups: list[Matchup]
    has_all_matchups: bool


def show(screen: Screen, forecast: Forecast | None = None) -> str:
    options = load(screen.loaded.config.language, "commands")["options"]
    menus = {key: {choice: words[0] for choice, words in options[key]["choices"].items()} for key in MENUS}
    return screen.render("builder", cast=_cast(screen), menus=menus, forecast=forecast)


def weigh(screen: Screen) -> str:
    loaded, post = screen.loaded, _opening_post(screen)
    commands = split(bbcode.parse(post), loaded.config.language).commands
    try:
        system, scene = scene_from(commands, loaded.house, _cast(screen))
        if len(sides_standing(scene)) < 2:
            raise Mistake("builder.two_sides")
        return show(screen, _forecast(post, system, scene))
    except MissingTrait as missing:
        raise Mistake("builder.missing_trait", name=missing.fighter, trait=missing.trait) from None
    except (Refusal, RuleError) as error:
        raise screen.refusal(error) from None


def _cast(screen: Screen) -> Sequence[SavedSheet]:
    with screen.ledger() as ledger:
        saved = [*ledger.sheets.all(screen.system.name), *screen.loaded.npcs]
    by_name = {fold(one.name): one for one in saved if one.system == screen.system.name}
    return [by_name[name] for name in sorted(by_name)]


def _opening_post(screen: Screen) -> str:
    language, form = screen.loaded.config.language, request.form
    words = load(language, "commands")["options"]
    options = [screen.system.name]
    for key in MENUS:
        if choice := words[key]["choices"].get(form.get(key)):
            options.append(f"{words[key]['words'][0]} {choice[0]}")
    if deadline := one_line(form.get("deadline", "")):
        options.append(f"{words['deadline']['words'][0]} {deadline}h")
    lines = [f"{command(language, 'fight')} {', '.join(options)}"]
    for one in sorted(_cast(screen), key=lambda one: not one.is_player):
        if count := form.get(f"count-{one.name}", 0, int):
            copies = f" x{count}" if count != 1 else ""
            lines.append(f"{command(language, 'pc' if one.is_player else 'npc')} {one.name}{copies}")
    return "\n".join([*lines, screen.typed("more").strip()]).strip()


def _forecast(post: str, system: System, scene: Scene) -> Forecast:
    dice, endings, deadline = Random(post), list[Ending](), time.monotonic() + SECONDS
    while not endings or (len(endings) < RUNS and time.monotonic() < deadline):
        endings.append(play_out(system, scene, dice, MAX_ROUNDS))
    exact, pending = [], matchups(system, scene)
    while (matchup := next(pending, None)) and time.monotonic() < deadline + SECONDS:
        exact.append(matchup)
    sides: dict[str, list[str]] = {}
    for fighter in scene.standing():
        sides.setdefault(fighter.side, []).append(fighter.name)
    return Forecast(post, sides, tally(endings), exact, matchup is None)
