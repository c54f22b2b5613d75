"""Finds what is wrong only once a whole file is read: circles, names out of their place, results that cannot come."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace

from forumbot.systems.entries import Entry
from forumbot.systems.formulas import Use
from forumbot.systems.moves import ROLES, Drafts, Keys
from forumbot.systems.wording import spelling
from rules.custom import analysis
from rules.custom import formula as f
from rules.custom.definition import Definition, Move
from rules.custom.formula import DAMAGE, DEFENCE, HEALING, ROLL, Formula, Name, number
from rules.custom.parsing import plain
from rules.scene import ATTACK, HEALTH, MANOEUVRE, SHOOT

MAX_STEPS, MAX_DEPTH = 2000, 40  # in working out one formula, with all those that it names
_ARITHMETIC = ("+", "neg", "*", "/", "min", "max", "ceil", "double", "<", "<=", ">", ">=", "and", "or", "not")
_OF_AN_EXCHANGE = (f.DIE, f.DEFENCE_DIE, f.MARGIN, f.GAP)

Values = Mapping[str, Formula]


def checked(definition: Definition, uses: Sequence[Use], drafts: Drafts, root: Entry) -> Definition:
    """Gives the definition with all that follows from it filled in."""
    file = root.file
    for use in uses:
        with file.noting():
            for values in (
                [_values(definition, use)] if use.move else (move.values for move in definition.moves.values())
            ):
                _Measure(definition, values, use.entry).steps(use.formula, ())
    file.stop_if_wrong()
    moves = {key: analysis.with_thresholds(definition, move) for key, move in definition.moves.items()}
    definition = replace(definition, moves=moves)
    for use in uses:
        with file.noting():
            _check_scope(definition, use)
            _check_words(definition, use)
    mentioned = {node.key for use in uses for node in f.nodes(use.formula) if isinstance(node, Name)}
    for key, entry in drafts.entries.items():
        with file.noting():
            _check_values(definition, moves[key], drafts.own[key], mentioned)
            moves[key] = _checked_results(definition, moves[key], drafts.keys(key)[1], entry)
    file.stop_if_wrong()
    outcomes = [one for move in moves.values() for one in move.outcomes]
    if HEALTH in definition.gauges and not any(one.damage or one.changes or one.effects for one in outcomes):
        drafts.entries[ATTACK].fail("harmless", name=definition.gauges[HEALTH].name)
    usual = {SHOOT: moves[ATTACK], MANOEUVRE: moves[ATTACK].harmless()}
    return replace(definition, moves=moves | {key: move for key, move in usual.items() if key not in moves})


def _values(definition: Definition, use: Use) -> Values:
    return definition.moves[use.move].values if use.move else {}


class _Measure:
    """No formula may rest on itself, or take long: ten names that each use the next twice make a thousand steps."""

    def __init__(self, definition: Definition, values: Values, entry: Entry) -> None:
        self._definition, self._values, self._entry = definition, values, entry
        self._left = MAX_STEPS

    def steps(self, formula: Formula, within: tuple[tuple[str, str], ...], depth: int = 0) -> None:
        self._left -= 1
        if self._left < 0 or depth > MAX_DEPTH:
            self._entry.fail("too_intricate")
        inner: Sequence[Formula] = f.parts(formula)
        if isinstance(formula, Name):
            if (formula.kind, formula.key) in within:
                self._entry.fail("circle", name=spelling(self._definition, formula, self._entry.file.language))
            within = (*within, (formula.kind, formula.key))
            inner = analysis.behind(self._definition, formula, self._values)
        for part in inner:
            if not isinstance(part, f.Number | f.Word):
                self.steps(part, within, depth + 1)


def _check_scope(definition: Definition, use: Use) -> None:
    move = definition.moves[use.move] if use.move else None
    for node in analysis.reached(definition, [use.formula], _values(definition, use)):
        if use.scope in ("sheet", "pair") and analysis.is_dice(definition, node):
            use.entry.fail("no_dice_here")
        if not isinstance(node, Name):
            continue
        name = spelling(definition, node, use.entry.file.language)
        is_rolled = node.key in _OF_AN_EXCHANGE if node.kind == "fact" else node.kind == "local" and node.key in ROLES
        if use.scope != "exchange" and (is_rolled or (node.kind == "local" and not move)):
            use.entry.fail("not_known_here", name=name)
        if use.scope in ("sheet", "alone") and node.whose != "own":
            use.entry.fail("no_target_here")
        if move and not _is_given(move, node):
            use.entry.fail(
                "no_margin" if node.key in (f.MARGIN, f.GAP) else "not_in_action", name=name, action=move.name
            )


def _is_given(move: Move, name: Name) -> bool:
    if name.kind == "local":
        return name.key in move.values or any(getattr(one, name.key, None) for one in move.outcomes)
    if name.kind != "fact" or name.key not in _OF_AN_EXCHANGE:
        return True
    if name.key in (f.MARGIN, f.GAP):
        return ROLL in move.values and (move.is_opposed or ROLL in move.thresholds or DEFENCE in move.values)
    return (ROLL if name.key == f.DIE else DEFENCE) in move.values


def _words_of(definition: Definition, formula: Formula, values: Values) -> Iterator[str]:
    """The words that a formula can come to; none if it is a figure."""
    match formula:
        case f.Word():
            yield formula.folded
        case f.Throw():
            yield from (plain(face) for face in formula.faces if isinstance(face, str))
        case Name("fact", f.ACTION | f.HELD):
            yield from definition.words
        case Name("trait" | "weapon"):
            fields = definition.traits if formula.kind == "trait" else definition.weapon
            yield from map(plain, fields[formula.key].choices)
        case Name() if formula.key not in (f.MARGIN, f.GAP):
            for inner in analysis.behind(definition, formula, values):
                yield from _words_of(definition, inner, values)
        case f.Lookup() | f.Operation("if"):
            for inner in f.parts(formula)[1:]:
                yield from _words_of(definition, inner, values)


def _check_words(definition: Definition, use: Use) -> None:
    values, entry = _values(definition, use), use.entry
    figures = [use.formula] if use.is_figure else []
    for node in f.nodes(use.formula):
        if isinstance(node, f.Operation) and node.sign in _ARITHMETIC:
            figures += node.operands
        elif isinstance(node, f.Lookup):
            _check_cases(definition, node.key, [cases for cases, _ in node.lines], values, entry)
        elif isinstance(node, f.Operation) and node.sign in ("=", "!=") and isinstance(node.operands[1], f.Word):
            _check_cases(definition, node.operands[0], [f.Cases(words=(node.operands[1].folded,))], values, entry)
    for figure in figures:
        if word := next(_words_of(definition, figure, values), None):
            name = (
                spelling(definition, figure, entry.file.language)
                if isinstance(figure, Name)
                else definition.words[word]
            )
            entry.fail("word_is_no_figure", name=name)


def _check_cases(definition: Definition, key: Formula, lines: Sequence[f.Cases], values: Values, entry: Entry) -> None:
    """A word that an action gives may be any; those of a sheet or a die are all known."""
    if any(isinstance(node, Name) and node.key.startswith(f.OWN_VALUE) for node in analysis.reached(definition, [key])):
        return
    known = {word: definition.words[word] for word in _words_of(definition, key, values)}
    is_open = not values and any(isinstance(node, Name) and node.kind in ("local", "fact") for node in f.nodes(key))
    for word in (word for cases in lines for word in cases.words if word not in known and not is_open):
        entry.unknown("never_comes", definition.words.get(word, word), known.values())


def _check_values(definition: Definition, move: Move, own: Keys, mentioned: set[str]) -> None:
    """A key that is neither the format's nor used by a formula is a slip."""
    for role, entry in own.items():
        if role not in ROLES and role not in mentioned:
            entry.refuse_key(ROLES, "unused_value")
    read = analysis.reached(definition, [*move.formulas(), *analysis.altering(definition)], move.values)
    used = {node.key for node in read if isinstance(node, Name) and node.kind == "local"}
    for role in (ROLL, DEFENCE):
        if role in own and role not in used and not (role == ROLL and move.is_opposed):
            own[role].fail("idle_roll", name=own[role].key)
    for role in (DAMAGE, HEALING):
        restated = (getattr(result.consequences, role) for result in move.results if result.succeeds)
        is_reached = move.success != number(0) or not all(restated)
        in_results = analysis.reached(definition, [getattr(one, role) for one in move.outcomes[1:]], move.values)
        if role in own and not is_reached and Name("local", role) not in in_results:
            own[role].fail("idle_damage", name=own[role].key)


def _checked_results(definition: Definition, move: Move, keys: Keys, entry: Entry) -> Move:
    if "results" not in keys:
        return move
    place = keys["results"] if keys["results"].path[: len(entry.path)] == entry.path else entry
    open_ended = [at for at, result in enumerate(move.results) if not result.cases and not result.condition]
    if open_ended and open_ended[0] < len(move.results) - 1:
        place.fail("result_hides_others", name=move.results[open_ended[0]].name)
    lines = [result.cases for result in move.results if result.cases]
    _check_cases(definition, move.read, lines, move.values, place)
    if open_ended or "success" in keys:
        return move
    if len(lines) < len(move.results) or (span := _span(move)) is None:
        faces = dict.fromkeys(_words_of(definition, move.read, move.values)) if lines else {}
        if left := [face for face in faces if not any(face in cases.words for cases in lines)]:
            place.fail("result_missing", value=definition.words[left[0]])
        plain_hits = [one for one in move.results if one.succeeds and not one.consequences.damage]
        if move.consequences.damage and not plain_hits and not faces and len(move.results) == 1:
            place.fail("other_cases")
        return move
    for value in range(span[0], span[1] + 1):
        if not any(cases.hold(value) for cases in lines):
            place.fail("result_missing", value=value)
    return replace(move, span=span)


def _span(move: Move) -> tuple[int, int] | None:
    """The totals that a roll of plain dice can give."""
    formula = move.values.get(ROLL) if move.read == Name("local", ROLL) else move.read
    match formula:
        case f.Throw(f.Number(count), f.Number(sides), "{count}d{sides}", ()) if count * sides <= 10_000:
            return int(count), int(count * sides)
    return None
