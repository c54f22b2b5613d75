"""Makes a file's names into the catalogue that the readers and the bot's posts expect of any system."""

from collections.abc import Iterator, Mapping
from itertools import accumulate
from typing import Any

from forumbot.languages import ActionWords, HelpWords, Language, ParameterWords, SystemWords, Words
from forumbot.systems import keywords
from forumbot.systems.explaining import Explainer
from forumbot.systems.wording import Wording
from rules.common import ESCAPING
from rules.custom import fighters, turns
from rules.custom.definition import Definition, Field, Move
from rules.custom.formula import OWN_VALUE, Number
from rules.custom.parsing import plain
from rules.scene import ATTACK, HEALTH, MANOEUVRE, PASS

MAX_EXAMPLES = 4
MAX_RULES = 8000  # characters in `!aide`, which must fit in a post
SAMPLE_SCORE = 10  # in an example, for a trait that has no default


def system_vocabulary(definition: Definition, wording: Wording, language: Language) -> SystemWords:
    return _Builder(definition, wording, language).build()


class _Builder:
    def __init__(self, definition: Definition, wording: Wording, language: Language) -> None:
        self._definition, self._wording, self._language = definition, wording, language
        self._said: Mapping[str, Any] = keywords.catalogue(language)["words"]

    def build(self) -> SystemWords:
        definition, said = self._definition, self._said
        keys = (key for move in definition.moves.values() for key in move.values if key.startswith(OWN_VALUE))
        values = {key: self._shown(key.removeprefix(OWN_VALUE)) for key in keys}
        names = [*definition.traits, *definition.weapon, *definition.shared, *definition.options]
        names += [
            name
            for move in definition.own_moves().values()
            for name in (move.name, *(one.name for one in move.results))
        ]
        sheet = {name: self._parameter(name, one) for name, one in definition.traits.items() if one.kind != "number"}
        return SystemWords(
            title=self._shown(definition.title),
            help=self._help(),
            traits=self._traits(),
            actions=dict(self._actions()),
            sheet_parameters=sheet | {fighters.TECHNIQUES: ParameterWords(words=self._unclaimed(said["techniques"]))},
            weapon_parameters={name: self._parameter(name, one) for name, one in definition.weapon.items()},
            action_parameters={name: self._option(name) for name in definition.options},
            conditions={name: self._forms(name) for name in definition.effects},
            gauges={key: self._shown(track.name) for key, track in definition.gauges.items()},
            pairings=dict(self._pairings()),
            purposes=said["purposes"] | values,
            terms=said["terms"] | values | {name: self._shown(name).rstrip(" .!") for name in names},
            notes=said["notes"],
            errors=said["errors"],
        )

    def _forms(self, name: str) -> Words:
        return self._wording.forms(name, self._language)

    def _shown(self, name: str) -> str:
        return self._forms(name)[0]

    def _traits(self) -> dict[str, Words]:
        """Health also answers to its usual names."""
        definition = self._definition
        traits = {name: self._forms(name) for name, field in definition.traits.items() if field.kind == "number"}
        traits |= {track.name: self._forms(track.name) for track in definition.gauges.values()}
        if health := definition.gauges.get(HEALTH):
            traits[health.name] += self._unclaimed(keywords.catalogue(self._language)["values"]["health"])
        return traits

    def _unclaimed(self, usual: Words) -> Words:
        """The words that the file gives to no line of a sheet."""
        names = (*self._definition.traits, *(track.name for track in self._definition.gauges.values()))
        taken = {plain(form) for name in names for form in (name, *self._forms(name))}
        return tuple(form for form in usual if plain(form) not in taken)

    def _parameter(self, name: str, field: Field) -> ParameterWords:
        return ParameterWords(words=self._forms(name), choices={one: self._forms(one) for one in field.choices})

    def _option(self, name: str) -> ParameterWords:
        """In a story, a bare `chance` or `bouclier` spends nothing: it takes a verb. An answer is one."""
        phrases = tuple(shape.format(name=form) for form in self._forms(name) for shape in self._said["option_prose"])
        is_flag = self._definition.options[name].most == 1
        if self._definition.options[name].is_answer:
            phrases += tuple(form + self._said["infinitive"] * form.endswith("e") for form in self._forms(name))
        return ParameterWords(words=self._forms(name), prose={"true": phrases} if is_flag else {})

    def _is_attack(self, move: Move) -> bool:
        return move.name == self._definition.moves[ATTACK].name

    def _actions(self) -> Iterator[tuple[str, ActionWords]]:
        """The file's own come last, and take their words away from the usual actions."""
        moves, usual = self._definition.moves, self._said["actions"]
        own = {plain(form) for move in moves.values() if not self._is_attack(move) for form in self._forms(move.name)}
        for key, entry in usual.items():
            verbs = tuple(verb for verb in entry["words"] if plain(verb) not in own)
            extra = self._wording.synonyms.get(moves[ATTACK].name, ()) if key == ATTACK else ()
            is_aimless = key != PASS and not moves[key].is_hostile
            shown = self._said["shown"]["aimless"] if is_aimless else entry["shown"]
            yield key, ActionWords(words=verbs + extra, shown=shown, prose=extra)
        for key, move in moves.items():
            if self._is_attack(move):
                continue
            forms = (*self._forms(move.name), *self._short_forms(move))
            typed = (*forms, *(f"{verb} {form}" for verb in self._said["uses"] for form in forms))
            shown = self._said["shown"]["aimed" if move.aim == "enemy" else "plain"].replace(
                "NAME", self._shown(move.name)
            )
            yield key, ActionWords(words=(*typed, *usual.get(key, {}).get("words", ())), shown=shown, prose=typed)

    def _short_forms(self, move: Move) -> Iterator[str]:
        """`Boule de feu` will do for `Boule de feu suprême`, if nothing else in the file starts so."""
        others = (name for name in (*self._definition.words.values(), *self._definition.options) if name != move.name)
        taken = [f"{plain(form)} " for name in others for form in self._forms(name)]
        words = self._shown(move.name).split()
        for end in range(2, len(words)):
            start = " ".join(words[:end])
            is_telling = (
                sum(len(word) > 2 for word in words[:end]) > 1 and plain(words[end - 1]) not in self._said["links"]
            )
            if is_telling and not any(form.startswith(f"{plain(start)} ") for form in taken):
                yield start

    def _pairings(self) -> Iterator[tuple[str, str]]:
        shapes = self._said["pairings"]
        yield ESCAPING, shapes["escaping"]
        for key, move in self._definition.moves.items():
            if self._is_attack(move):
                kinds = {key: "manoeuvre" if key == MANOEUVRE else "attack", turns.lone(key): "aimless"}
            else:
                kinds = {turns.lone(key): "alone"}
                # A bare `flee` is the common flight, which is how a duel is left.
                kinds |= {} if move.aim == "self" else {key: "hostile" if move.is_hostile else "friendly"}
            kinds[turns.received(key)] = "attacked" if self._is_attack(move) else "received"
            yield from ((kind, shapes[shape].replace("NAME", self._shown(move.name))) for kind, shape in kinds.items())

    def _help(self) -> HelpWords:
        definition, shapes = self._definition, self._said["help"]
        sheet = ", ".join(self._sample_sheet())
        weapon = ", ".join(
            f"{self._shown(name)} {'1d8' if field.kind == 'dice' else 2}"
            for name, field in definition.weapon.items()
            if field.kind in ("dice", "number")
        )
        techniques = {move.name: move for move in definition.moves.values() if not self._is_attack(move)}
        actions = [
            shapes["aimed" if move.aim == "enemy" else "plain"].format(name=self._shown(name))
            for name, move in techniques.items()
            if not move.price.is_learnt and not move.price.requires
        ]
        scores = [name for name, field in definition.traits.items() if field.kind == "number"]
        return HelpWords(
            sheets=tuple(shape.format(sheet=sheet).rstrip(" :") for shape in shapes["sheets"]),
            weapons=(shapes["weapon"].format(properties=weapon),) if weapon else (),
            actions=(shapes["attack"], *actions[:MAX_EXAMPLES]),
            tests=(shapes["test"].format(trait=self._shown(scores[0])),) if scores else (),
            notes=self._rules(),
        )

    def _rules(self) -> Words:
        lines = list(Explainer(self._definition, self._wording, self._language).lines())
        kept = [line for line, size in zip(lines, accumulate(map(len, lines)), strict=True) if size <= MAX_RULES]
        return (*kept, self._said["help"]["cut"]) if len(kept) < len(lines) else tuple(lines)

    def _sample_sheet(self) -> Iterator[str]:
        """What a sheet may leave to a formula is left out."""
        definition = self._definition
        figures = {name: field.default for name, field in definition.traits.items() if field.kind == "number"}
        figures |= {track.name: track.maximum for track in definition.gauges.values() if track.start is None}
        for name, default in figures.items():
            if default is None or isinstance(default, Number):
                yield f"{self._shown(name)} {int(default.value) if default else SAMPLE_SCORE}"
        for name, field in definition.traits.items():
            if field.choices:
                yield f"{self._shown(name)} {self._shown(field.choices[0])}"
