"""Reads a character sheet, and the name that `!pj` and `!pnj` put before it."""

import re
from dataclasses import replace

from forumbot.errors import Refusal
from forumbot.model.sheet import Sheet
from forumbot.reading.commands.arguments import Argument, arguments_of
from forumbot.reading.commands.layout import FULL_DOTS, SCORE, sheet_arguments
from forumbot.reading.commands.lexicon import Lexicon, after, keyword, trait_words, without
from forumbot.reading.commands.limits import MAX_COPIES, MAX_NAME, MAX_TRAITS, within
from forumbot.reading.commands.text import WORD, figure, has_figure, label, tidy, trim, unquote, words
from forumbot.reading.context import Context
from forumbot.reading.orders import Enlist

# A dash between spaces is layout, as in `Force - 3`, unless a colon already plays that part.
_NAME_THEN_SCORE = re.compile(
    rf"(?P<name>[^0-9]*?[^\W\d_][)\"»” ]*?)(?: - |[ :=.…_→>]*)[(\[]?{SCORE}[)\]]?(?![0-9]|[.,/][0-9]|[^\W\d_])"
)
_SCORE_THEN_NAME = re.compile(rf"{SCORE} ?(?P<name>[^\W\d_][^0-9]+)")
_COPIES = re.compile(r"(?:(?<![^ ,:(])[x*]|×) ?([0-9]+)\)?(?=$|[ ,:\n\t])", re.IGNORECASE)
_COPIES_FIRST = re.compile(r"([0-9]+) ?[x×*] ", re.IGNORECASE)
_STARTS_SCORE = re.compile(rf"[ :=]*{SCORE}")


def read_sheet(text: str, context: Context) -> Sheet:
    return _SheetReader(context).read(tidy(text))


def read_amendment(text: str, context: Context) -> Sheet:
    """For `!fiche`, where a figure may have a sign."""
    return _SheetReader(context, notes_signs=True).read(tidy(text))


def read_changes(text: str, context: Context) -> dict[str, int]:
    """What to add to traits, as in `COM -5, Vitalité -2`."""
    return _SheetReader(context, are_changes=True).read(tidy(text)).traits


def count_known_traits(text: str, context: Context) -> int:
    """How well a sheet suits a system, even if it has a mistake."""
    traits = trait_words(context.language, context.system)
    return len({found[0] for word in WORD.finditer(text) if (found := traits.leading(text[word.start() :]))})


def enlist(text: str, context: Context, *, is_player: bool) -> Enlist:
    copies = None
    if found := _COPIES_FIRST.match(text) or _COPIES.search(text.partition("\n")[0].partition(":")[0]):
        copies = within(int(found[1]), found[0], 1, MAX_COPIES)
        text = text[: found.start()].removesuffix("(") + ("," if found.start() else "") + text[found.end() :]
    name, sheet = _split_name(text, context)
    name = label(name.removeprefix("@"))
    if name in keyword("everyone"):
        raise Refusal("reserved_name", name=name)
    return Enlist(name, is_player, read_sheet(sheet, context), copies)


def known_traits(context: Context, *, to_suggest: bool = False) -> Lexicon[str]:
    """The traits on this fight's sheets, so that a forum's own skill keeps one spelling."""
    return Lexicon((name, name) for name in context.traits(to_suggest=to_suggest))


def _split_name(text: str, context: Context) -> tuple[str, str]:
    head = re.split(r"[:,;\n\t|]", text, maxsplit=1)[0]
    rest = text[len(head) :]
    if not rest.startswith(":") or _STARTS_SCORE.match(rest):  # the name's own colon may be missing
        traits = trait_words(context.language, context.system)
        for word in WORD.finditer(head[: 2 * MAX_NAME]):
            trait = traits.leading(text[word.start() :])
            if trait and _STARTS_SCORE.match(trait[1]) and (word.start() or rest):
                return head[: word.start()].rstrip(" (-–—"), text[word.start() :]
    return head, rest.lstrip(",;: ")


class _SheetReader:
    def __init__(self, context: Context, *, are_changes: bool = False, notes_signs: bool = False) -> None:
        self._notes_signs = notes_signs
        self._context = context
        self._parameters = arguments_of(context.language, context.system, "sheet_parameters")
        self._system_traits = trait_words(context.language, context.system)
        self._fight_traits = known_traits(context)
        self._armour = Lexicon(context.armour.items())
        self._gauges = {trait.name for trait in context.system.traits if trait.gauge and not are_changes}
        self._sheet = Sheet()
        self._features: list[Argument] = []
        self._worn: list[str] = []
        self._open_list: str | None = None  # the parameter that `épée, fusil` goes on filling

    def read(self, text: str) -> Sheet:
        for piece in sheet_arguments(text, self._takes_value):
            while piece:
                piece = self._take(piece)
        sheet = replace(self._sheet, features=self._parameters.gather(self._features))
        self._context.system.check_features(sheet.features)
        for arguments in reversed(self._worn):
            worn = read_sheet(arguments, replace(self._context, armour={}))
            sheet = replace(
                sheet,
                traits=worn.traits | sheet.traits,
                maximums={name: most for name, most in worn.maximums.items() if name not in sheet.traits}
                | sheet.maximums,
                features=worn.features | sheet.features,
            )
        return sheet

    def _takes_value(self, cell: str) -> bool:
        return cell in self._parameters.labels or cell in keyword("account", "camp", "armour")

    def _take(self, text: str) -> str:
        """Reads the argument that starts the text, and gives what is left."""
        open_list, self._open_list = self._open_list, None
        heading, colon, rest = text.partition(":")
        if colon and heading in keyword("heading"):
            return trim(rest)
        if (worn := self._armour.get(text) or self._armour.get(without(text, "armour", "of"))) is not None:
            self._worn.append(worn)
            return ""
        if owner := keyword("account", "camp").leading(text):
            name = label(owner[1].removeprefix("@"))
            self._sheet = (
                replace(self._sheet, account=name) if owner[0] == "account" else replace(self._sheet, camp=name)
            )
            return ""
        if (named := after(text, "system")) and (system := self._context.systems.find(named)):
            if system.name != self._context.system.name:
                raise Refusal("other_system", text=named)
            return ""
        if open_list and self._parameters.is_item_of(open_list, text):
            return self._extend(open_list, text)
        scored = _NAME_THEN_SCORE.match(text) or _SCORE_THEN_NAME.fullmatch(text)
        if not (scored and self._known(scored["name"])) and (first := self._parameters.first(text)):
            self._features.append(first[0])
            self._open_list = first[0][0] if isinstance(first[0][1], tuple) else None
            return first[1]
        if scored:
            self._score(scored)
            return without(trim(text[scored.end() :].lstrip(" ./·•-–—")), "and")
        if open_list and not has_figure(text) and text not in self._system_traits:
            return self._extend(open_list, text)
        raise self._refusal(text)

    def _extend(self, key: str, text: str) -> str:
        self._features.append((key, (label(text),)))
        self._open_list = key
        return ""

    def _known(self, typed: str) -> str | None:
        """`FOR (Force) 3` and `3 en Force` name a known trait too."""
        forms = (typed, re.sub(r"\(.*\)", "", typed), without(typed, "of"))
        return next(
            filter(None, (self._system_traits.get(form) or self._fight_traits.get(form) for form in forms)), None
        )

    def _trait(self, typed: str) -> str:
        if known := self._known(typed):
            return known
        if self._parameters.labels.leading(typed):
            raise self._parameters.refusal(typed)
        name = label(typed)
        is_quoted = unquote(typed) != trim(typed)
        if not is_quoted and (nearest := self._system_traits.misspelt(name) or self._parameters.labels.misspelt(name)):
            raise Refusal("misspelt_trait", name=name, nearest=nearest)
        # Two arguments run together would otherwise make one new trait, and the known one would be lost.
        if (first := self._system_traits.leading(name)) and first[1] in self._system_traits:
            raise Refusal("figure_needed", name=first[0])
        if ":" in name or len(name) < 2 or self._parameters.vocabulary.get(name):
            raise Refusal("unknown_argument", text=name)
        return next((other for other in self._sheet.traits if words(other) == words(name)), name)

    def _score(self, scored: re.Match[str]) -> None:
        name, typed = self._trait(scored["name"]), scored[0].strip()
        if dots := scored["dots"]:
            value = sum(dot in FULL_DOTS for dot in dots)
            maximum: int | None = len(dots.replace(" ", "").replace("\ufe0f", ""))
        else:
            value = within(figure(scored["figure"]), typed)
            maximum = within(int(scored["maximum"]), typed) if scored["maximum"] else None
        is_signed = (scored["figure"] or "").startswith(("+", "-"))
        if is_signed and self._notes_signs and maximum is None:
            self._sheet = replace(self._sheet, signed=(*self._sheet.signed, name))
        elif name in self._gauges:
            if is_signed:
                raise Refusal("signed_gauge", text=typed)
            if maximum is not None:
                self._sheet.maximums[name] = maximum
                within(value, typed, 0, maximum)
        if self._sheet.traits.setdefault(name, value) != value:
            raise Refusal("given_twice", name=name)
        if len(self._sheet.traits) > MAX_TRAITS:
            raise Refusal("too_many_traits", limit=MAX_TRAITS)

    def _refusal(self, text: str) -> Refusal:
        worn = after(text, "armour") or text
        if nearest := self._armour.nearest(worn, 70):
            return Refusal("misspelt", text=worn, nearest=nearest)
        if trait := self._system_traits.leading(text):
            return Refusal("figure_needed", name=trait[0])
        return self._parameters.refusal(text)
