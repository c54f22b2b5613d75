"""How much the bot writes in a round, at each pace."""

import json
import random
from pathlib import Path
from unittest.mock import patch

from adapters.forum import Account
from adapters.tree import Kind, Node, own_text
from forumbot.audit import sealing
from tests.audit.sealed_game import GM, SealedGame
from tests.bench.measuring import Figure

PACES = {"fast": "rapide", "strict": "strict", "turn by turn": "tour par tour"}
PAIRS = {"Guillaume": "Roche", "Marc": "Sergent", "Éloïse": "Recrue"}
SIDES = {"a duel": 1, "three against three": 3}
SHEET = "Force 2, Bagarre 2, Initiative 5, Santé 200"
ROUNDS = 20
FIRST_RELEASE = Path(__file__).with_name("wording-0.1.0.json")  # `measure`, run on that release


def per_round():
    baselines = json.loads(FIRST_RELEASE.read_text("utf-8"))
    for pace in PACES:
        for fight in SIDES:
            then = baselines.get(pace, {}).get(fight)
            baseline = f"{_spelled(then)} in 0.1.0" if then else "none, since 0.1.0 lacks this pace"
            yield Figure(f"The bot in a round of {fight}, {pace}", _spelled(measure(pace, fight)), baseline)


def measure(pace, fight):
    """Means over the rounds, without the opening post. What is in sight leaves the spoilers folded."""
    seeds, pairs = random.Random(1), dict(list(PAIRS.items())[: SIDES[fight]])
    with patch.object(sealing, "new_seed", lambda: seeds.randbytes(16).hex()):
        game = SealedGame()
        game.open(
            f", rythme {PACES[pace]}",
            "".join(f"!pj {pc} : {SHEET}\n!pnj {npc} : {SHEET}\n" for pc, npc in pairs.items()),
        )
        for _ in range(ROUNDS * 50):
            if (state := game.ledger.fights.latest(1)).scene.round > ROUNDS:
                break
            game.say(*_next_post(state, pairs))
    assert state.scene.round == ROUNDS + 1
    bodies = [post.body for post in game.bot_posts()[1:]]
    in_sight, whole = ("\n".join(map(own_text, posts)) for posts in (map(_folded, bodies), bodies))
    counts = {
        "posts": len(bodies),
        "lines": sum(bool(line.strip()) for line in in_sight.splitlines()),
        "words": _words(in_sight),
        "words_unfolded": _words(whole),
    }
    return {name: round(count / ROUNDS, 1) for name, count in counts.items()}


def _next_post(fight, pairs):
    name = fight.awaited[0]
    author = Account(name, 10 + list(pairs).index(name)) if name in pairs else GM
    if fight.wait.reason == "dice":
        return author, "[HRP]je lance[/HRP]"
    if fight.wait.reason == "narration":
        return author, "Le coup porte, et tout le quai l'entend."
    if name in pairs:
        return author, f"{name} tente de frapper {pairs[name]} pour en finir."
    return GM, "\n\n".join(f"{npc} tente de frapper {pc}." for pc, npc in pairs.items() if npc in fight.awaited)


def _folded(node):
    if node.kind is Kind.SPOILER:
        return Node(Kind.BLOCK, children=(Node(Kind.TEXT, node.label),))
    return Node(node.kind, node.text, tuple(map(_folded, node.children)))


def _words(text):
    return sum(any(map(str.isalnum, word)) for word in text.split())


def _spelled(counts):
    return "{posts:g} post(s), {lines:.0f} lines, {words:.0f} words ({words_unfolded:.0f} unfolded)".format(**counts)
