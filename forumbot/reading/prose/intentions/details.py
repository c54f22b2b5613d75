"""The rest of an intention: its kind of action, its goal, its weapon and the system's own arguments."""

from bisect import bisect_left

from forumbot.reading.prose.intentions.attempts import Attempt
from forumbot.reading.prose.words.arguments import arguments_in, plain_clauses
from forumbot.reading.prose.words.lexicon import Lexicon
from forumbot.reading.prose.words.post import Post
from forumbot.reading.prose.words.tokens import Token, Tokens, at, holds, words_of
from rules.scene import ATTACK, MANOEUVRE, PASS, SHOOT, Intention, Weapon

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
    asides = [] if post.context.is_gm else [text for text in post.texts if text.is_hrp]
    typed = [token for text in asides for clause in plain_clauses(text.words, post.vocabulary) for token in clause]
    weapons = post.context.scene.fighters[actor].weapons
    weapon = _weapon(post, weapons, words + typed)
    found = list(arguments_in(words, post.vocabulary.told_arguments, post.vocabulary, post.context.system))
    found += [argument for text in asides for argument in text.arguments]
    if chosen.is_hrp and not asides:
        found += arguments_in(words, post.vocabulary.typed_arguments, post.vocabulary, post.context.system)
    arguments = {argument.key: argument.value for argument in found if argument.value != actor}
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
    is_vague = "attempt" in main.kinds and main.is_hrp  # `attaque` sums up a shot too
    if "shoot" in together or (is_vague and any("shoot" in attempt.kinds for attempt in related)):
        return SHOOT
    if "attempt" in main.kinds and holds(story, "ranged") and not holds(story, "blow"):
        return SHOOT
    for kinds in (goal, main.kinds):
        if "wound" in kinds and "floors" not in kinds:
            return ATTACK
        if kinds & {"manoeuvre", "compel", "flee", "floors", "dodge"}:
            return MANOEUVRE
    return PASS if "pass" in main.kinds else ATTACK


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
