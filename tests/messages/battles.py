"""Three against three in each system, and a post's lines as a reader meets them."""

from adapters.tree import Kind
from forumbot.audit import bot_posts
from tests.thread import Game

PLAYERS, FOES = ("Guillaume", "Marc", "Éloïse"), ("Corvin", "Brémond", "Le Borgne")
GOALS = ("pour lui entailler le bras", "pour en finir", "pour le faire reculer")
SHEETS = {
    "ethificat": ("Force 3, Armes blanches 3, Initiative 5, Santé 14", "épée, bonus 1"),
    "simplifie": ("Aptitude Physique 12, Habileté 13, Constitution 16", "épée, arme blanche"),
    "brigandyne": ("COM 45, FOR 40, END 40, VOL 30, MOU 40, PER 30, Vitalité 20, Protection 1", "épée, dégâts FOR+0"),
    "dk": ("Attaque 5, Défense 3, Initiative 2, Force 2, PV 30, PE 20", "épée, dégâts 2d6"),
    "anarchy": ("FOR 4, AGI 4, VOL 3, LOG 3, CHC 2, Corps à corps 4, Armure 6", "katana, dégâts 6P, corps à corps"),
    "d20": ("Attaque 5, Défense 13, Initiative 2, PV 30", "épée, dégâts 1d8+2"),
    "d100": ("Combat 60, Esquive 30, Initiative 6, PV 30", "épée, dégâts 1d8+1"),
    "duel": ("PV 100", "épée"),
}


def opening(system, options=", rythme rapide"):
    sheet, weapon = SHEETS[system]
    lines = [f"!{'pj' if name in PLAYERS else 'pnj'} {name} : {sheet}" for name in PLAYERS + FOES]
    return "\n".join([f"!combat {system}{options}", *lines, *(f"!arme {name} : {weapon}" for name in PLAYERS + FOES)])


def declarations(fight):
    """Each fighter who stands attacks the one opposite, or else the first foe left."""

    def order(name, foes, at):
        left = [foe for foe in (foes[at], *foes) if not fight.scene.fighters[foe].out]
        return f"!action {name} : attaque {left[0]}, {GOALS[at]}"

    up = {name for name, fighter in fight.scene.fighters.items() if not fighter.out}
    posts = [(name, order(name, FOES, at)) for at, name in enumerate(PLAYERS) if name in up]
    return [*posts, ("MJ", "\n".join(order(name, PLAYERS, at) for at, name in enumerate(FOES) if name in up))]


def fast_rounds(system, rounds, **settings):
    """The bot's reply to each round."""
    game = Game(opening(system), **settings)
    for _ in range(rounds):
        if game.fight.is_running:
            game.backlog(*declarations(game.fight))
            yield game.poll.replies[0]


def in_sight(node):
    """The lines that are not blank, with a folded spoiler as its title."""
    return [line for line in bot_posts.whole_text(_folded(node)).replace("\u00a0", " ").splitlines() if line.strip()]


def _folded(node):
    if node.kind is Kind.SPOILER:
        return type(node)(Kind.BLOCK, f"▸ {node.label}")
    return type(node)(node.kind, node.text, tuple(map(_folded, node.children)), node.label)
