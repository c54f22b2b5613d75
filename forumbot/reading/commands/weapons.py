"""Reads a weapon: its name, then its properties."""

import re

from forumbot.errors import Refusal
from forumbot.reading.commands.arguments import Arguments, arguments_of
from forumbot.reading.commands.lexicon import Lexicon, without
from forumbot.reading.commands.text import cuts, has_figure, label, pieces, tidy, trim
from forumbot.reading.context import Context
from rules.scene import Value, Weapon

_ASIDE = re.compile(r"([^(,]+)\((.*)\)(.*)", re.DOTALL)
_ENDS_IN_FIGURES = re.compile(r"(?:\+ ?[0-9]+| -[0-9]+|\b[0-9]*d[0-9]+)$", re.IGNORECASE)


def read_weapon(text: str, context: Context) -> Weapon:
    parameters = arguments_of(context.language, context.system, "weapon_parameters")
    catalogue = Lexicon(context.weapons.items())
    name, typed = _split_name(trim(tidy(text)), parameters, catalogue)
    listed = catalogue.get(name) or catalogue.get(without(name, "article"))
    if listed is None and not typed and (nearest := catalogue.misspelt(name)):
        raise Refusal("misspelt", text=name, nearest=nearest)
    properties = _properties(pieces(tidy(listed or "")), parameters) | _properties(typed, parameters)
    weapon = Weapon(name, {key: value for key, value in properties.items() if value is not False})
    context.system.check_weapon(weapon)
    return weapon


def _split_name(text: str, parameters: Arguments, catalogue: Lexicon[str]) -> tuple[str, list[str]]:
    if (aside := _ASIDE.fullmatch(text)) and any(parameters.run(piece) for piece in pieces(aside[2])):
        text = ",".join(aside.groups())
    name, *typed = pieces(text) or [""]
    if name in catalogue:
        return label(name), typed
    if has_figure(name) and parameters.run(name):
        raise Refusal("name_needed")
    for head, rest in reversed(list(cuts(name))):  # the comma after the name may be missing
        labelled = parameters.labels.leading(rest)  # a label with no value belongs to the name: `épée courte`
        is_apart = head.endswith(":") or name[len(head) :].startswith(" :") or (labelled and labelled[1])
        if rest and is_apart and parameters.run(rest):
            return label(head), [rest, *typed]
    if ":" in name or _ENDS_IN_FIGURES.search(name):
        raise Refusal("figure_in_weapon_name", name=name)
    return label(name), typed


def _properties(typed: list[str], parameters: Arguments) -> dict[str, Value]:
    found = []
    for piece in typed:
        arguments = parameters.run(piece) or parameters.unlabelled(piece)
        if arguments is None:
            raise parameters.refusal(piece)
        found += arguments
    return parameters.gather(found)
