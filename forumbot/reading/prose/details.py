"""The rest of an intention: its kind of action, its goal, its weapon and the system's own arguments."""

from bisect import bisect_left
from collections.abc import Iterator

from forumbot.reading.prose.attempts import Attempt
from forumbot.reading.prose.lexicon import Lexicon
from forumbot.reading.prose.post import Post
from forumbot.reading.prose.tokens import Token, Tokens, at, holds, is_question, sentences, skip, words_of
from rules.scene import ATTACK, MANOEUVRE, PASS, SHOOT, Intention, Value, Weapon
from rules.system import Parameter

MAX_GOAL = 160


def intention_of(post: Post, actor: str, chosen: Attempt, attempts: list[Attempt]) -> Intention:
    """With no target yet. Other attempts on the same target, or on none, fill in what the chosen one leaves out."""
    alike = [a for a in reversed(attempts) if a is not chosen and {*a.aim.names} <= {*chosen.aim.names}]
    related = [chosen, *alike[:3]]
    words = [token for attempt in related for token in _sentence(post.texts[attempt.passage].words, attempt)]
    story = [token for attempt in related for token in _sentence(post.texts[attempt.passage].story, attempt)]
    goal = next((attempt.goal for attempt in related if attempt.goal), "")
    if len(goal) > MAX_GOAL:
        goal = goal[:MAX_GOAL].rpartition(" ")[0] + "…"
    asides = [] if post.context.is_gm else list(_plain_hrp(post))
    weapons = post.context.scene.fighters[actor].weapons
    weapon = _weapon(post, weapons, [token for tokens in (words, *asides) for token in tokens])
    arguments = dict(_arguments(post, post.vocabulary.told_arguments, words))
    for aside in asides or ([words] if chosen.is_hrp else []):
        arguments.update(_arguments(post, post.vocabulary.typed_arguments, aside))
    return Intention(_action(related, story), goal=goal, weapon=weapon, arguments=arguments)


def _sentence(tokens: Tokens, attempt: Attempt) -> list[Token]:
    start, end = (bisect_left(tokens, edge, key=lambda token: token.start) for edge in attempt.span)
    return list(tokens[start:end])


def _action(related: list[Attempt], story: Tokens) -> str:
    """It wounds, unless its goal (or, with none, its verb) is plainly something else."""
    main = next((attempt for attempt in related if attempt.kinds), related[0])
    goal = next((attempt.goal_kinds for attempt in related if attempt.goal_kinds), set())
    together = goal.union(*(a.kinds for a in related if (a.passage, a.span) == (main.passage, main.span)))
    special = sorted(kind.partition(":")[2] for kind in together if kind.startswith("action:"))
    if special:
        return special[0]
    if "shoot" in together or ("attempt" in main.kinds and holds(story, "ranged") and not holds(story, "blow")):
        return SHOOT
    for kinds in (goal, main.kinds):
        if "wound" in kinds and "floors" not in kinds:
            return ATTACK
        if kinds & {"manoeuvre", "compel", "flee", "floors", "dodge"}:
            return MANOEUVRE
    return PASS if "pass" in main.kinds else ATTACK


def _plain_hrp(post: Post) -> Iterator[list[Token]]:
    """The HRP sentences that state something about now."""
    for text in post.texts:
        if text.is_hrp:
            for sentence in sentences(text.words):
                tagged = post.vocabulary.rolls.tag(sentence)
                if not is_question(sentence) and not holds(tagged, "negation", "if", "unreal", "elsewhen", "earlier"):
                    yield sentence


def _weapon(post: Post, weapons: tuple[Weapon, ...], words: Tokens) -> str | None:
    """The last one named, as in `lâche son fusil et dégaine son épée`; `l'épée de Roche` is not one's own."""
    index = Lexicon()
    for weapon in weapons:
        index.add(words_of(weapon.name)[:1], f"part:{weapon.name}")
        index.add(words_of(weapon.name), f"whole:{weapon.name}")
    tokens = index.tag(words) if weapons else []
    for place in reversed(range(len(tokens))):
        names = tokens[place].values("whole") or tokens[place].values("part")
        is_anothers = at(tokens, place + 2).names and "of" in post.vocabulary.story.of(tokens[place + 1].word)
        if len(names) == 1 and not is_anothers:
            return names[0]
    return None


def _arguments(post: Post, lexicon: Lexicon, words: Tokens) -> Iterator[tuple[str, Value]]:
    parameters = {parameter.key: parameter for parameter in post.context.system.action_parameters}
    tokens = lexicon.tag(words)
    for place, token in enumerate(tokens):
        for key, _, choice in (argument.partition("=") for argument in token.values("argument")):
            value = _value(parameters[key], choice, tokens, place) if key in parameters else None
            if value is not None:
                yield key, value
        if token.has("term") and token.word[0].isdigit():
            yield from _counted_dice(lexicon, token)


def _counted_dice(lexicon: Lexicon, term: Token) -> Iterator[tuple[str, Value]]:
    """`2dK` scans as a formula."""
    name = term.word.lstrip("0123456789 ")
    for tag in lexicon.of(name):
        yield tag.partition(":")[2], int(term.word.removesuffix(name))


def _value(parameter: Parameter, choice: str, tokens: Tokens, place: int) -> Value | None:
    """A lone everyday word, such as `chance` or `courte`, counts only if it stands apart or follows its label."""
    before, after = at(tokens, place - 1), at(tokens, skip(tokens, place + 1, 1, "colon", "plus"))
    if parameter.kind == "number":
        negative = after.has("minus") and at(tokens, place + 2).has("figure")
        figure = at(tokens, place + 2) if negative else before if before.has("figure") else after
        value = -figure.number if negative else figure.number
        return value if figure.has("figure") and parameter.minimum <= value <= parameter.maximum else None
    stands_apart = before.has("sign", f"argument:{parameter.key}") and at(tokens, place + 1).has("sign")
    if not (stands_apart or " " in tokens[place].word or tokens[place].has("infinitive", "finite")):
        return None
    return True if parameter.kind == "flag" else choice if parameter.kind == "choice" and choice else None
