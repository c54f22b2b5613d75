"""How many times a round of three against three stops for people, and how many posts it takes."""

from tests.bench.measuring import Figure
from tests.thread import Game

PAIRS = {"Guillaume": "Roche", "Marc": "Sergent", "Éloïse": "Recrue"}
SHEET = "Force 2, Bagarre 2, Initiative 5, Santé 50"
BY_HAND = "12 to 18 posts in sequence by hand"
PACES = {
    "fast pace": ("rapide", ""),
    "strict pace": ("strict", ""),
    "strict pace, rolls asked for ahead": ("strict", "\n[HRP]je lance[/HRP]"),
    "turn by turn": ("alterné", ""),
}


def three_against_three():
    for what, (pace, request) in PACES.items():
        waits, posts, replies = _round(pace, request)
        measured = f"{waits} wait(s), {posts} members' posts, {len(replies)} of the bot"
        is_met = waits == len(replies) == 1 if pace == "rapide" else None
        yield Figure(f"Three against three, {what}", measured, BY_HAND, is_met)


def _round(pace, request):
    """The dice give each exchange a winner, which is the longest case."""
    roster = "".join(f"!pj {player} : {SHEET}\n!pnj {npc} : {SHEET}\n" for player, npc in PAIRS.items())
    dice = {name: [8] for name in PAIRS} | {name: [3] for name in PAIRS.values()}
    game = Game(f"!combat rythme {pace}\n{roster}", dice)
    waits, posts, replies = 0, 0, []
    while game.fight.scene.round == 1:
        step, *awaited = game.state
        answers = [(awaited[0], "[HRP]je lance[/HRP]" if step == 3 else "Le coup porte, et tout le quai l'entend.")]
        if pace == "alterné":
            foes = PAIRS | {npc: player for player, npc in PAIRS.items()}
            answers = [(awaited[0] if awaited[0] in PAIRS else "MJ", f"{awaited[0]} frappe {foes[awaited[0]]}.")]
        elif step == 1:
            answers = [(player, f"{player} frappe {npc} pour en finir.{request}") for player, npc in PAIRS.items()]
            answers.append(("MJ", "\n\n".join(f"{npc} frappe {player}." for player, npc in PAIRS.items())))
        for author, text in answers:
            game.post(author, text)
            replies += game.poll.replies
        waits, posts = waits + 1, posts + len(answers)
    assert len(game.exchanges) >= len(PAIRS)
    return waits, posts, replies
