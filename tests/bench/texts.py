"""What one post can cost, from its text to the bot's reply: an ordinary story, and the worst within the limits."""

import random

from forumbot.procedure.intake.posts import MAX_POST_LENGTH
from tests.audit.sealed_game import MARC, SealedGame
from tests.bench.measuring import Figure, cpu, ms, side_by_side

STORY = """La pluie avait transformé le quai en patinoire, et Marc sentait encore, sous les côtes, le coup que le voyou
venait de lui porter. Il recula de deux pas, le temps de retrouver son souffle. Derrière lui, les caisses de harengs
formaient un mur ; à sa gauche, l'eau noire clapotait contre les pilotis. Personne ne viendrait l'aider ce soir.

[i]Tu aurais dû payer, imbécile.[/i] Il revoyait le visage de sa sœur, la lettre froissée, la bourse vide sur la table
de l'auberge. S'il frappait trop fort, il ne saurait jamais qui avait envoyé cet homme ; s'il ne frappait pas, il
finirait dans le port avant l'aube, comme le vieux Barnabé l'hiver dernier.

[color=#4682B4]« Dernière chance, lança-t-il d'une voix qu'il aurait voulue plus ferme. Donne-moi un nom, et je te
laisse repartir avec toutes tes dents. »[/color]

L'autre se contenta de cracher par terre et de faire passer son gourdin d'une main dans l'autre. Une lanterne se
balançait au bout d'une vergue, jetant sur les pavés des ombres qui s'allongeaient puis se ramassaient. Quelque part, un
chien aboya. Marc pensa aux leçons du sergent, qui répétait qu'un homme armé regarde toujours son arme avant de s'en
servir, et qu'il suffit d'attendre ce regard-là. Il attendit donc, les genoux fléchis, les poings à hauteur du menton,
tandis que l'eau lui coulait dans le cou et que son cœur cognait comme un tambour de galère.

Le regard vint enfin, très bref, presque timide, et ce fut assez. Marc prit appui sur une borne d'amarrage, rentra la
tête dans les épaules et se jeta en avant sans un cri. Il frappa le voyou à la mâchoire, de toutes ses forces, pour le
sonner et le faire parler ensuite, avant que le guet ne se décide enfin à descendre jusqu'au bout de la jetée."""
STORY = "\n\n".join(" ".join(paragraph.split()) for paragraph in STORY.split("\n\n"))
CROWD = "!pj Marc : Force 3, Santé 10, compte Marcassin\n!pnj Voyou x99 : Santé 10\n!pnj Garde x99 : Santé 10"

# What comes before, what is repeated, and what comes after.
HOSTILE = {
    "story": ("", f"{STORY}\n\n", ""),
    "shuffled words": ("", None, ""),
    "no-break spaces": ("Marc", "\u00a0", "frappe"),
    "spaces": ("Marc", " ", "'"),
    "line breaks": ("Marc", "\n", "frappe"),
    "one word": ("", "a", ""),
    "digits": ("HRP : ", "1", ""),
    "spaced digits": ("", "1 ", ""),
    "dots": ("Marc", ".", "a"),
    "one-letter lines": ("", "a\n", ""),
    "one-letter sentences": ("", "A. ", ""),
    "one-letter HRP lines": ("[HRP]", "a\n", "[/HRP]"),
    "HRP blocks": ("", "[HRP]a[/HRP]", ""),
    "one sentence": ("", "il frappe le garde 7 et le voyou 8 puis Marc, ", ""),
    "attempts": ("", "Marc frappe le Garde 7. ", ""),
    "action lines": ("", "Action : frappe le garde 7\n", ""),
    "figures": ("HRP : ", "1d10+4 = 7, 1 + 2 3/4 ", ""),
    "unclosed": ("", "(( [ [HRP] « (hrp ", ""),
    "speech": ("", "« a » — b\n", ""),
    "nested tags": ("", "[b][i][spoiler]a", ""),
    "sibling tags": ("", "[b]a[/b] ", ""),
    "rules": ("", "a[hr]", ""),
    "paragraphs": ("", "a\n\n", ""),
    "brackets": ("", "[a]", ""),
    "open brackets": ("", "[", ""),
    "one-digit lines": ("", "1\n", ""),
    "the forum's dice": ("", "'a':1\n", ""),
    "commands": ("", "!x\n", ""),
    "long commands": ("", f"!jet {'a; ' * 1300}\n", ""),
    "names in commands": (f"!action {'Garde 7 ' * 19}\n" * 30, "a\n", ""),
    "rolls": ("", "!jet 100d1000\n", ""),
}


def hostile(kind, length, seed=0):
    start, unit, end = HOSTILE[kind]
    unit = unit or " ".join(random.Random(seed).choices(STORY.split(), k=length // 4))
    return start + (unit * (length // len(unit) + 1))[: length - len(start + end)] + end


def post_and_edit(text, roster=CROWD):
    """The cost of each, for a player who is awaited. The edit is at both ends, so that nothing is merely appended."""
    game = SealedGame()
    game.open(", rythme rapide", roster)
    post = max(game.posts) + 1
    return cpu(lambda: game.say(MARC, text)), cpu(lambda: game.edit(post, f"Ah.\n{text[:-9]} fin"))


def story():
    """Nobody else declares, so each post replaces the last and draws no die."""
    games = SealedGame(), SealedGame()
    for game in games:
        game.open(", rythme rapide")
    told, typed = side_by_side(
        lambda: games[0].say(MARC, STORY), lambda: games[1].say(MARC, "!action attaque Voyou"), 50
    )
    assert all("Marc" in game.ledger.fights.latest(1).scene.intentions for game in games)
    what, measured = f"A {len(STORY.split())}-word post", f"{ms(told)}, {told / typed:.1f} times the baseline"
    yield Figure(what, measured, f"{ms(typed)} for `!action`", told < 5 * typed)


def worst():
    post_and_edit(STORY)  # loads the vocabularies
    costs = {kind: post_and_edit(hostile(kind, MAX_POST_LENGTH)) for kind in HOSTILE}
    for place, what in enumerate(("post", "edit")):
        kind = max(costs, key=lambda kind, place=place: costs[kind][place])
        baseline = f"{costs['story'][place]:.2f} s for a story of that length"
        yield Figure(
            f"The worst {what} of {len(costs)} kinds, {MAX_POST_LENGTH:,} characters, 199 fighters",
            f"{costs[kind][place]:.2f} s ({kind})",
            baseline,
            costs[kind][place] < 1,
        )
