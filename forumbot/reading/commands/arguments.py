"""Reads the arguments that a system declares, from its catalogue's words for them."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import cache
from itertools import islice
from typing import Literal

from forumbot.errors import Refusal
from forumbot.languages import Language, ParameterWords
from forumbot.reading.commands.lexicon import Lexicon, after, catalogued, entries, keyword, without
from forumbot.reading.commands.limits import within
from forumbot.reading.commands.text import FIGURE, cuts, figure, has_figure, pieces, unquote, words
from rules.scene import Value, as_texts
from rules.system import Parameter, System

Argument = tuple[str, Value]
Family = Literal["sheet_parameters", "weapon_parameters", "action_parameters", "options"]


# On any system's sheets, for the reader of stories alone.
PORTRAIT = (Parameter("description", "texts"), Parameter("gender", "choice", ("masculine", "feminine")))


class Arguments:
    def __init__(self, parameters: Sequence[Parameter], tables: Sequence[Mapping[str, ParameterWords]]) -> None:
        self._parameters = {parameter.key: parameter for parameter in parameters}
        self._said = [(self._parameters[key], said) for table in tables for key, said in table.items() if key in self]
        self._flags = self._labels("flag")
        self._numbers = self._labels("number")
        self._texts = self._labels("text", "texts")
        self.labels = self._labels("number", "choice", "text", "texts")  # the words that call for a value
        choices = [
            (said.words, phrase, (parameter.key, choice))
            for parameter, said in self._said
            for phrase, choice in entries([said.choices])
        ]
        self._choices: Lexicon[Argument] = Lexicon(
            [
                *(
                    (form, meaning)
                    for labels, phrase, meaning in choices
                    for label in labels
                    for form in (f"{label} {phrase}", f"{phrase} {label}")
                ),
                *((phrase, meaning) for _, phrase, meaning in choices),
            ]
        )
        self._told: Lexicon[Argument] = Lexicon(
            (phrase, (parameter.key, True if parameter.kind == "flag" else choice))
            for parameter, said in self._said
            for phrase, choice in entries([said.prose])
        )
        self.vocabulary = Lexicon(
            [
                *((label, parameter.key) for parameter, said in self._said for label in said.words),
                *((phrase, key) for _, phrase, (key, _) in choices if len(phrase) > 2),
            ]
        )

    def __contains__(self, key: str) -> bool:
        return key in self._parameters

    def is_text(self, key: str) -> bool:
        return self._parameters[key].kind == "text"

    def is_item_of(self, key: str, text: str) -> bool:
        """Whether this text is a flag that also fits that list, as in `spécialités épée, deux armes`."""
        flag = self._flags.get(text)
        return flag is not None and flag.item_of == key

    def one(self, text: str) -> Argument | None:
        """The argument that is all of this text."""
        text = unquote(text)
        return self._number(text) or self._flag(text) or self._choices.get(text) or self._text(text)

    def run(self, text: str) -> list[Argument] | None:
        """The arguments that make up all of this text, for when commas are left out."""
        found = []
        while text:
            first = self.first(text) or self.first(without(text, "and", "with"))
            if first is None:
                return None
            found.append(first[0])
            text = first[1]
        return found

    def first(self, text: str) -> tuple[Argument, str] | None:
        """The argument that starts the text, and what follows it."""
        if (whole := self.one(text)) and not self._runs_on(whole):
            return whole, ""
        for head, rest in cuts(text):
            if (argument := self.one(head)) and not self._runs_on(argument):
                return argument, rest
        return None

    def aimed_at(self, goal: str, *, typed_too: bool) -> Iterator[Argument]:
        """The arguments that open a goal's clauses. Further in, they mean nothing: `pour l’empêcher de me désarmer`."""
        starts = [goal, *(rest for _, rest in cuts(goal, most=40) if after(rest, "and", "then") is not None)]
        for start in (*starts, *pieces(goal)[1:]):
            clause = without(start, "and", "then", "goal", "attempt")
            forms = (clause, without(clause, "article"))
            lexicons = (self._told, self._choices) if typed_too else (self._told,)
            if found := next(filter(None, (lexicon.leading(form) for lexicon in lexicons for form in forms)), None):
                yield found[0]

    def unlabelled(self, text: str) -> list[Argument] | None:
        """A lone formula, such as `2d6` or `FOR+1`, when only one parameter could take it."""
        keys = [key for key in self._parameters if self.is_text(key)]
        is_formula = " " not in text and has_figure(text) and not FIGURE.fullmatch(text)
        return [(keys[0], text)] if len(keys) == 1 and is_formula else None

    def gather(self, found: Iterable[Argument]) -> dict[str, Value]:
        values: dict[str, Value] = {}
        for key, value in found:
            if isinstance(value, tuple):
                values[key] = tuple(dict.fromkeys(as_texts(values.get(key)) + value))
            elif values.setdefault(key, value) != value:
                raise Refusal("given_twice", name=self._name(key))
        return values

    def refusal(self, text: str) -> Refusal:
        """Says why this text is no argument."""
        while first := self.first(text):
            if not first[1] or FIGURE.match(first[1]):
                break
            text = first[1]
        if labelled := self.labels.leading(text):
            parameter = labelled[0]
            name = self._name(parameter.key)
            if parameter.kind != "choice":
                return Refusal("figure_needed" if parameter.kind == "number" else "value_needed", name=name)
            said = next(said for other, said in self._said if other is parameter)
            return Refusal("unknown_value", text=text, values=", ".join(forms[0] for forms in said.choices.values()))
        if nearest := self.vocabulary.nearest(FIGURE.sub(" ", text), 65) or self._choices.nearest(text, 75):
            return Refusal("misspelt", text=text, nearest=nearest)
        return Refusal("unknown_argument", text=text)

    def _labels(self, *kinds: str) -> Lexicon[Parameter]:
        return Lexicon((label, one) for one, said in self._said if one.kind in kinds for label in said.words)

    def _name(self, key: str) -> str:
        said = next(said for parameter, said in self._said if parameter.key == key)
        return said.words[0] if said.words else " / ".join(forms[0] for forms in said.choices.values())

    def _flag(self, text: str) -> Argument | None:
        if parameter := self._flags.get(text):
            return parameter.key, True
        if (found := self._flags.leading(text)) and (answer := keyword("yes", "no").get(found[1])):
            return found[0].key, answer == "yes"
        if parameter := self._flags.get(after(text, "without") or ""):
            return parameter.key, False
        return None

    def _number(self, text: str) -> Argument | None:
        for typed in islice(FIGURE.finditer(text), 2):  # a label may hold a figure too: `2 d6 de dégâts`
            label = f"{text[: typed.start()]} {text[typed.end() :]}"
            if parameter := self._numbers.get(label) or self._numbers.get(without(label, "of")):
                return parameter.key, within(figure(typed[0]), text, parameter.minimum, parameter.maximum)
        return None

    def _text(self, text: str) -> Argument | None:
        found = self._texts.leading(text)
        if found is None and text[:1].isdigit() and (found := self._texts.trailing(text)):
            value = keyword("of").trailing(found[1])
            found = found[0], value[1] if value else found[1]
        if found is None or not words(found[1]):
            return None
        parameter, typed = found[0], unquote(found[1])
        return parameter.key, (typed,) if parameter.kind == "texts" else typed

    def _runs_on(self, argument: Argument) -> bool:
        """Whether a free text has swallowed the next argument, as in `dégâts FOR+0 allonge B`."""
        key, value = argument
        return self.is_text(key) and any(rest and self.vocabulary.leading(rest) for _, rest in cuts(str(value)))


@cache
def arguments_of(language: Language, system: System, family: Family) -> Arguments:
    parameters = (*getattr(system, family), *(PORTRAIT if family == "sheet_parameters" else ()))
    return Arguments(parameters, catalogued(language, system, lambda said: getattr(said, family)))
