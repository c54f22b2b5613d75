"""Reads an exact intention: an action, its targets, its arguments and its goal."""

from contextlib import suppress
from dataclasses import replace

from forumbot.errors import Refusal
from forumbot.reading.commands.arguments import Argument, arguments_of
from forumbot.reading.commands.chains import action_first, links
from forumbot.reading.commands.lexicon import Lexicon, action_words, after, keyword, split_goal, without
from forumbot.reading.commands.limits import short
from forumbot.reading.commands.names import Names, Roster, which_one
from forumbot.reading.commands.text import cuts, pieces, trim, words
from forumbot.reading.context import Context
from rules.scene import DEFEND, MANOEUVRE, OTHER, PROTECT, Intention
from rules.system import Action


def starts_with_action(text: str, context: Context) -> bool:
    text = action_first(without(text, "subject"), context)
    first = links(text, context)[0] if context.system.chains_actions else text
    return action_words(context.language, context.system).leading(first) is not None


def read_intention(text: str, actors: Names, context: Context) -> Intention:
    text = action_first(without(text, "subject"), context)
    if not context.system.chains_actions:
        return _read_action(text, actors, context)
    first, *others = (_read_action(link, actors, context) for link in links(text, context))
    # In `poing, puis pied sur Bran`, both are for Bran.
    aimed = [one for one in (first, *others) if context.system.action(one.action).target == "opponent"]
    if aimed and aimed[0] is first and not first.targets:
        first = replace(first, targets=next((one.targets for one in aimed if one.targets), ()))
    return replace(first, then=tuple(others))


def _read_action(text: str, actors: Names, context: Context) -> Intention:
    actions = action_words(context.language, context.system)
    found = actions.leading(text)
    if found is None:
        if not words(text):
            raise Refusal("action_needed")
        raise Refusal("unknown_action", text=text.split()[0], nearest=actions.nearest(text.split()[0]) or "")
    action, rest = found
    if action == DEFEND and (protection := _defence_of_an_ally(rest, actors, context)):
        return protection
    try:
        return _IntentionReader(context.system.action(action), actors, context).read(rest, whole=text)
    except Refusal:
        if action != OTHER:
            raise
        return Intention(OTHER, goal=short(trim(rest.lstrip(":"))))  # the GM will make sense of it


def _defence_of_an_ally(text: str, actors: Names, context: Context) -> Intention | None:
    """`défend Bran` protects him if he is a friend; of an enemy, it only says whose blows are parried."""
    fighters, own = context.scene.fighters, actors or context.own
    with suppress(Refusal):
        meant = read_aim(context.system.action_for(PROTECT), text, actors, context)
        sides = {fighters[name].side for name in (*own, *meant.targets) if name in fighters}
        if meant.target and meant.target not in own and len(sides) == 1 and set(own) & fighters.keys():
            return meant
    return None


def read_aim(action: str, text: str, actors: Names, context: Context) -> Intention:
    """What follows an action that goes without saying."""
    return _IntentionReader(context.system.action(action), actors, context).read(text, whole=text)


class _IntentionReader:
    def __init__(self, action: Action, actors: Names, context: Context) -> None:
        self._action = action
        self._actors = [
            context.scene.fighters[name] for name in actors or context.own if name in context.scene.fighters
        ]
        enemies = context.scene.enemies(self._actors[0].name) if self._actors else []
        self._roster = Roster(replace(context, own=actors or context.own), (enemy.name for enemy in enemies))
        self._parameters = arguments_of(context.language, context.system, "action_parameters")
        self._arguments: list[Argument] = []
        self._targets: list[str] = []
        self._weapon: str | None = None

    def read(self, text: str, whole: str) -> Intention:
        # In `défense 1 dK`, the action's word also starts its argument.
        opening = next(iter(pieces(split_goal(whole)[0])), "")
        if self._action.target == "none" and opening not in self._parameters.vocabulary:
            argument = self._parameters.one(opening)
            if argument and type(argument[1]) is int:
                text = whole
        text, goal = self._split_goal(text)
        for at, piece in enumerate(pieces(text)):
            if not (at == 0 and self._take_targets(piece)) and not self._take_details(piece):
                self._take_last_resort(piece, is_first=at == 0)
        # A goal may be an argument too, as in `pour le désarmer`. The first stands, unless one is typed outright.
        implied = list(self._parameters.aimed_at(goal, typed_too=self._action.key == MANOEUVRE))
        given = dict(reversed(implied)) | self._parameters.gather(self._arguments)
        arguments = {key: value for key, value in given.items() if value is not False}
        targets = tuple(dict.fromkeys(self._targets))
        if targets and self._action.target == "none":
            raise Refusal("no_target_wanted")
        if len(targets) > 1 and not self._action.several_targets:
            raise Refusal("one_target_only")
        return Intention(self._action.key, targets, goal, self._weapon, arguments)

    def _split_goal(self, text: str) -> tuple[str, str]:
        """A goal runs to the end of the line, but an argument typed after it is not lost in it."""
        before, goal = split_goal(text)
        while goal:
            lead_in = trim(text.removesuffix(goal).rpartition(",")[2])
            opening, _, rest = goal.partition(",")
            argument = self._parameters.one(f"{lead_in} {opening}") if lead_in else None
            if argument is None or self._parameters.is_text(argument[0]):
                break
            goal = split_goal(rest)[1]  # this `pour` was one of an argument's own words
            before = text.removesuffix(goal)
        while "," in goal and self._details(trim(goal.rpartition(",")[2])):
            goal, _, last = goal.rpartition(",")
            before += f", {last}"
        goal = trim(goal) if after(goal, "goal") else ""
        return before, short(goal.removesuffix(")") if "(" not in goal else goal)

    def _take_targets_after_details(self, text: str) -> bool:
        """`tire avec l’arc sur X`, `attaque en force X`."""
        for head, rest in cuts(text):
            if rest and self._details(head) and self._take_targets(rest):
                return self._take_details(head)
        return False

    def _take_targets(self, text: str) -> bool:
        for head, rest in cuts(text, most=40):
            names = self._names(head)
            if names and (not rest or self._take_details(rest)):
                if len(names) > 1 and not self._action.several_targets and not _is_list(head):
                    raise which_one(head, names)
                self._targets += names
                return True
        return False

    def _names(self, text: str) -> Names:
        for form in (text, without(text, "preposition")):
            try:
                return self._roster.all_in(form)
            except Refusal:
                continue
        return ()

    def _take_details(self, text: str) -> bool:
        details = self._details(text)
        if details:
            self._arguments += map(self._exact, details[0])
            self._weapon = details[1] or self._weapon
        return details is not None

    def _exact(self, argument: Argument) -> Argument:
        """A free text that names one fighter, as in `après l’orque`, takes the roster's spelling."""
        key, value = argument
        names = self._names(str(value)) if self._parameters.is_text(key) else ()
        return (key, names[0]) if len(names) == 1 else argument

    def _details(self, text: str) -> tuple[list[Argument], str | None] | None:
        """The arguments and the weapon that make up all of this text."""
        arguments, weapon = [], None
        while text:
            if first := self._parameters.first(text) or self._parameters.first(
                without(text, "and", "then", "with", "at", "one").removeprefix("1 ")
            ):
                arguments.append(first[0])
                text = first[1]
            elif picked := next(((held, rest) for head, rest in cuts(text) if (held := self._held(head))), None):
                weapon, text = picked
            else:
                return None
        return arguments, weapon

    def _weapons(self) -> list[str]:
        return list(dict.fromkeys(weapon.name for actor in self._actors for weapon in actor.weapons))

    def _held(self, text: str) -> str | None:
        weapons = self._weapons()
        typed = without(text, "with", "preposition", "article", "possessive")
        if exact := Lexicon((without(name, "article"), name) for name in weapons).get(typed):
            return exact
        key = set(words(typed))
        partial = [name for name in weapons if key and key <= set(words(name))]
        return partial[0] if len(partial) == 1 and after(text, "with") is not None else None

    def _take_last_resort(self, text: str, *, is_first: bool) -> None:
        """Takes a further target or an empty phrase, or else finds the word at fault."""
        if text in keyword("turn") or not without(text, "preposition", "article") or self._take_targets(text):
            return
        if self._take_targets_after_details(text):
            return
        aimed = without(text, "preposition")
        named = self._roster.leading(aimed)
        fault = named[1] if named else text
        if (weapon := after(fault, "with")) is not None:
            weapons = ", ".join(self._weapons())
            raise (
                Refusal("unknown_weapon", name=weapon, weapons=weapons) if weapons else Refusal("unarmed", name=weapon)
            )
        if is_first and not named and self._action.target != "none" and not self._parameters.labels.leading(text):
            self._roster.all_in(aimed)
        raise self._parameters.refusal(fault)


def _is_list(text: str) -> bool:
    return any(word in keyword("and") for word in words(text))
