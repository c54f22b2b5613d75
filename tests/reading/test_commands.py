from dataclasses import replace
from datetime import timedelta

import pytest

from forumbot.errors import Refusal
from forumbot.model.memo import CommandText
from forumbot.procedure.commands.table import read
from forumbot.reading import orders
from forumbot.reading.commands import canonical
from forumbot.reading.context import Context
from rules.dice import DiceError, parse
from rules.registry import SYSTEMS
from rules.scene import Fighter, Intention, Modifier, Scene, Weapon
from rules.system import Trial

THUGS = ("Voyou 1", "Voyou 2", "Voyou 3")
ROCHE = "Capitaine Roche"


def fight(system="ethificat", **changes):
    weapons = (Weapon("épée"), Weapon("fusil de chasse"))
    fighters = [
        Fighter("Marc", True, "players", traits={"Discrétion": 2}, weapons=weapons),
        Fighter("Éloïse", True, "players"),
        *(Fighter(name, False, "npcs", "Voyou") for name in THUGS),
        Fighter(ROCHE, False, "npcs"),
        Fighter("Chien d’attaque", False, "npcs"),
    ]
    scene = Scene({fighter.name: fighter for fighter in fighters})
    known = {"aliases": {ROCHE: ("l'officier",)}, "accounts": {"Éloïse": "elo42"}, "own": ("Marc",)}
    return replace(Context("fr", SYSTEMS[system], "Marc", scene=scene, **known), **changes)


def order(line, context=None):
    word, _, rest = line.removeprefix("!").partition(" ")
    return read(CommandText(word, rest), context or fight())


def refusal(line, context=None):
    with pytest.raises(Refusal) as caught:
        order(line, context)
    return caught.value


@pytest.mark.parametrize(
    ("word", "name"),
    [("ETAT", "status"), ("Delegue", "delegate"), ("status", "status"), ("NPC", "npc"), ("bonjour", None)],
)
@pytest.mark.parametrize("language", ["fr", "en"])
def test_a_command_is_known_by_any_of_its_words(word, name, language):
    assert canonical(word, language) == name


@pytest.mark.parametrize(
    ("text", "fields"),
    [
        ("", {}),
        (": Éthificat.", {}),
        ("ethificat, rythme rapide, dés bot", {"pace": "fast", "dice": "bot"}),
        ("ETHIFICAT rythme : Rapide des du forum", {"pace": "fast", "dice": "forum"}),
        ("fast pace; forum dice; ethificat", {"pace": "fast", "dice": "forum"}),
        ("validation MJ, sans délai", {"gm_validates": True, "deadline": None}),
        ("relecture 2h, les absents se défendent", {"read_back": 7200, "absent_defend": True}),
        ("relecture 0, sans validation", {"read_back": 0, "gm_validates": False}),
        ("sans relecture, absents attendus", {"read_back": 0, "absent_defend": False}),
        ("délai 48h", {"deadline": 48 * 3600}),
        ("delai\u00a0: 48\u202fH", {"deadline": 48 * 3600}),
        ("délai de 3 jours rythme rapide", {"deadline": 3 * 86400, "pace": "fast"}),
        ("2j", {"deadline": 2 * 86400}),
        ("délai 1j 12h", {"deadline": 36 * 3600}),
        ("délai 1h30", {"deadline": 5400}),
        ("deadline one week", {"deadline": 7 * 86400}),
    ],
)
def test_opening_a_fight(text, fields):
    assert order(f"!combat {text}") == orders.Open("ethificat", fields)


@pytest.mark.parametrize(
    ("who", "names"),
    [
        ("", ()),
        ("marc", ("Marc",)),
        ("ELOISE", ("Éloïse",)),
        ("@elo42", ("Éloïse",)),
        ("Voyou", THUGS),
        ("les voyous", THUGS),
        ("voyou2", ("Voyou 2",)),
        ("le Voyou n°2", ("Voyou 2",)),
        ("Voyou 1, Voyou 2", THUGS[:2]),
        ("Voyous 1 et 2", THUGS[:2]),
        ("Voyou 1 à 3", THUGS),
        ("tous les voyous", THUGS),
        ("Marc et Éloïse", ("Marc", "Éloïse")),
        ("les PJ", ("Marc", "Éloïse")),
        ("Roche", (ROCHE,)),
        ("l’Officier", (ROCHE,)),
    ],
)
@pytest.mark.parametrize("colon", [" : ", ":", " "])
def test_who(who, names, colon):
    assert order(f"!modif {who}{colon}+2") == orders.Modify(names, Modifier(2))
    assert order(f"!action {who}{colon}passe") == orders.Act(names, Intention("pass"))
    assert order(f"!hors {who}") == orders.Named(names)


def test_a_group_acts_without_its_fallen_but_its_sheet_changes_for_all():
    context = fight()
    context.scene.fighters["Voyou 1"].out = True
    assert order("!action Voyou : passe", context).fighters == THUGS[1:]
    assert order("!fiche Voyou : Santé 3", context).fighters == THUGS
    context.scene.fighters["Voyou 2"].out = True
    assert order("!action attaque Voyou", context).intention.targets == ("Voyou 3",)


@pytest.mark.parametrize(
    ("text", "intention"),
    [
        ("attaque le voyou 1", Intention("attack", ("Voyou 1",))),
        ("J’attaque l'officier !", Intention("attack", (ROCHE,))),
        ("attaque", Intention("attack")),
        ("attaque-le", Intention("attack")),
        ("passe son tour", Intention("pass")),
        ("Manoeuvre contre Roche pour le désarmer", Intention("manoeuvre", (ROCHE,), "pour le désarmer")),
        ("attaque Roche, pour le sonner, puis fuir", Intention("attack", (ROCHE,), "pour le sonner, puis fuir")),
        ("attaque Roche afin d’aider Éloïse", Intention("attack", (ROCHE,), "afin d’aider Éloïse")),
        ("attaque Roche, pour ceci : gagner", Intention("attack", (ROCHE,), "pour ceci : gagner")),
        ("attack Roche, to stun him", Intention("attack", (ROCHE,), "to stun him")),
        ("tire sur Roche avec son fusil", Intention("shoot", (ROCHE,), weapon="fusil de chasse")),
        ("attaque Roche à l'épée", Intention("attack", (ROCHE,), weapon="épée")),
        ("tire Roche, pour le tuer, avec fusil", Intention("shoot", (ROCHE,), "pour le tuer", "fusil de chasse")),
        ("tire Roche à bout portant", Intention("shoot", (ROCHE,), arguments={"range": "point_blank"})),
        ("tire Roche à longue portée", Intention("shoot", (ROCHE,), arguments={"range": "long"})),
        (
            "tire Voyou 2, portée : très courte, difficulté −3",
            Intention("shoot", ("Voyou 2",), arguments={"range": "very_short", "difficulty": -3}),
        ),
        ("tire Voyou 2 diff 3", Intention("shoot", ("Voyou 2",), arguments={"difficulty": 3})),
    ],
)
def test_intentions(text, intention):
    assert order(f"!action {text}") == orders.Act((), intention)
    assert order(f"!action Marc : {text}") == orders.Act(("Marc",), intention)
    assert order(f"!ordre Marc {text}") == orders.StandingOrder(("Marc",), intention)


@pytest.mark.parametrize(
    ("text", "trial"),
    [
        ("", Trial()),
        ("2D6 + 3", Trial(parse("2d6+3"))),
        ("4+1d10", Trial(parse("1d10+4"))),
        ("d%", Trial(parse("1d100"))),
        ("1D+4", Trial(parse("1d10+4"))),
        ("1d6!", Trial(parse("1d6!"))),
        ("(1d6+2)", Trial(parse("1d6+2"))),
        ("2d6, +3", Trial(parse("2d6+3"))),
        ("1d20 – 1, diff 12", Trial(parse("1d20-1"), difficulty=12)),
        ("2d6 pour sauter 3 mètres", Trial(parse("2d6"), reason="pour sauter 3 mètres")),
        ("pour sauter 2d6+1", Trial(parse("2d6+1"), reason="pour sauter")),
        ("2d6 # dégâts", Trial(parse("2d6"), reason="dégâts")),
        ("2d6 (dégâts)", Trial(parse("2d6"), reason="dégâts")),
        ("escalade : 1d20", Trial(parse("1d20"), reason="escalade")),
        ("d'attaque", Trial(reason="d'attaque")),
        ("Résolution+Vigueur, diff 8", Trial(traits=("Résolution", "Vigueur"), difficulty=8)),
        ("de resolution + vig difficulté : 8", Trial(traits=("Résolution", "Vigueur"), difficulty=8)),
        ("Dex et discretion (diff 8), spé", Trial(traits=("Dextérité", "Discrétion"), difficulty=8, speciality=True)),
        ("Force+Natation-2", Trial(traits=("Force", "Natation"), bonus=-2)),
        ("Force, malus 2, pour tenir", Trial(traits=("Force",), bonus=-2, reason="pour tenir")),
        ("Force pour tenir, diff 8", Trial(traits=("Force",), difficulty=8, reason="pour tenir")),
        ("1d10 + Force + 1", Trial(traits=("Force",), bonus=1)),
    ],
)
def test_rolls(text, trial):
    assert order(f"!jet {text}") == orders.RollNow((), trial)
    assert order(f"!jet {text}", fight(own=())) == orders.RollNow((), trial)


def test_a_roll_outside_a_fight():
    outside = Context("fr", SYSTEMS["ethificat"], "Zoé")
    assert order("!jet Zoé : 2d6", outside) == orders.RollNow((), Trial(parse("2d6"), reason="Zoé"))
    assert order("!roll 1d20+5, perception", outside).trial == Trial(parse("1d20+5"), reason="perception")


@pytest.mark.parametrize(
    "text",
    ["2d6+", "2d6 + e", "2d6 3", "2d6x", "1d1O", "2f6", "2d6 plus trois", "20", "2d6 *", "0d6", "999d6"],
)
def test_a_typo_in_a_formula_is_refused(text):
    with pytest.raises(DiceError):
        order(f"!jet {text}")


@pytest.mark.parametrize(
    ("line", "expected"),
    [
        ("!jet auto", orders.AutoRoll((), True)),
        ("!jet Marc : manuel", orders.AutoRoll(("Marc",), False)),
        ("!jet Voyou 2 1d6", orders.RollNow(("Voyou 2",), Trial(parse("1d6")))),
        ("!demande tous : Force", orders.Demand(("Marc", "Éloïse"), Trial(traits=("Force",)), everyone=True)),
        ("!demande à Marc : Nage, diff 8", orders.Demand(("Marc",), Trial(traits=("Nage",), difficulty=8))),
        ("!demande tous les voyous : 1d6", orders.Demand(THUGS, Trial(parse("1d6")))),
        ("!modif Marc : +2, en hauteur", orders.Modify(("Marc",), Modifier(2, reason="en hauteur"))),
        ("!modif Marc : blessé, – 1", orders.Modify(("Marc",), Modifier(-1, reason="blessé"))),
        ("!modif Marc : malus de 2 (boue)", orders.Modify(("Marc",), Modifier(-2, reason="boue"))),
        ("!modif Voyou 2 -1", orders.Modify(("Voyou 2",), Modifier(-1))),
        ("!effet Marc : aveuglé, 2 tours", orders.Affect(("Marc",), "aveuglé", 2)),
        ("!effet Marc aveuglé pendant un tour", orders.Affect(("Marc",), "aveuglé", 1)),
        ("!effet Marc : aveuglé (3 rounds)", orders.Affect(("Marc",), "aveuglé", 3)),
        ("!effet Marc : en feu", orders.Affect(("Marc",), "en feu")),
        ("!effet Marc : en feu, fin", orders.Affect(("Marc",), "en feu", 0)),
        ("!effet Marc : en feu, 0 tour", orders.Affect(("Marc",), "en feu", 0)),
        ("!surprise Voyou", orders.Named(THUGS)),
        ("!corrige Marc : +2", orders.Correct("Marc", Modifier(2))),
        ("!corrige 12 Marc : manœuvre Voyou 2", orders.Correct("Marc", Intention("manoeuvre", ("Voyou 2",)), 12)),
        ("!corrige n°3, Voyou 1 : narration", orders.Correct("Voyou 1", "narration", 3)),
        ("!annule", orders.Undo()),
        ("!annule la passe #12", orders.Undo(12)),
        ("!alias Roche : le vieux, « Barbe grise »", orders.Alias((ROCHE,), ("le vieux", "Barbe grise"))),
        ("!ordre aucun", orders.StandingOrder((), None)),
        ("!délègue Éloïse", orders.Delegate((), "Éloïse")),
        ("!delegue Marc : à @Jean Luc", orders.Delegate(("Marc",), "Jean Luc")),
        ("!délègue #12", orders.Delegate((), "#12")),
        ("!délègue personne", orders.Delegate((), None)),
        ("!absent 5j", orders.Leave((), timedelta(days=5))),
        ("!absente Éloïse 2 semaines, vacances", orders.Leave(("Éloïse",), timedelta(days=14))),
        ("!absent fin", orders.Leave((), timedelta())),
        ("!chances", orders.Odds((), None)),
        ("!chances Marc", orders.Odds(("Marc",), None)),
        ("!chances Roche", orders.Odds((), Intention("attack", (ROCHE,)))),
        ("!chances Marc contre Roche", orders.Odds(("Marc",), Intention("attack", (ROCHE,)))),
        ("!odds Éloïse : tire Roche", orders.Odds(("Éloïse",), Intention("shoot", (ROCHE,)))),
        ("!fiche Marc", orders.Amend(("Marc",), orders.Sheet())),
        ("!fiche Marc Santé : 5", orders.Amend(("Marc",), orders.Sheet({"Santé": 5}))),
        ("!arme Voyou couteau, bonus 1", orders.Arm(THUGS, Weapon("couteau", {"bonus": 1}))),
        ("!fin du combat.", None),
        ("!help jet", None),
    ],
)
def test_other_commands(line, expected):
    assert order(line) == expected


@pytest.mark.parametrize(
    ("line", "key", "values"),
    [
        ("!comba", "unknown_command", {"nearest": "combat"}),
        ("!combat etificat", "misspelt", {"nearest": "ethificat"}),
        ("!combat donjons", "unknown_option", {}),
        ("!combat rythme lent", "unknown_value", {"values": "strict, rapide, alterné"}),
        ("!combat dés bot, dés forum", "given_twice", {}),
        ("!combat délai 48", "duration_unreadable", {}),
        ("!combat délai 1,5 j", "given_twice", {}),
        ("!combat délai 400j", "duration_out_of_range", {}),
        ("!absent 1,5j", "duration_unreadable", {}),
        ("!absent -2j", "duration_unreadable", {}),
        ("!action Mark : passe", "unknown_name", {"nearest": "Marc"}),
        ("!action attaque Eloize", "unknown_name", {"nearest": "Éloïse"}),
        ("!action attaque Voyou 7", "unknown_name", {"name": "Voyou 7"}),
        ("!effet Voyou 7 sonné", "unknown_name", {}),
        ("!effet Marc et Eloiz : sonné", "unknown_name", {"name": "Eloiz"}),
        ("!action attaque Voyou", "ambiguous_name", {"names": "Voyou 1, Voyou 2, Voyou 3"}),
        ("!action attaque Voyou 1 et Roche", "one_target_only", {}),
        ("!action passe Roche", "no_target_wanted", {}),
        ("!action atack Roche", "unknown_action", {"nearest": "attaque"}),
        ("!action Marc", "action_needed", {}),
        ("!action tire Roche avec arc", "unknown_weapon", {"weapons": "épée, fusil de chasse"}),
        ("!action Éloïse : tire Roche, avec arc", "unarmed", {}),
        ("!action tire Roche, portée lointaine", "unknown_value", {}),
        ("!action tire Roche, dificulté 3", "misspelt", {"nearest": "difficulté"}),
        ("!jet Forse+Bagarre", "misspelt", {"nearest": "Force"}),
        ("!jet Mark : 2d6", "unknown_name", {"nearest": "Marc"}),
        ("!jet 2d6, 1d8", "one_roll_only", {}),
        ("!modif Marc : +1d6", "modifier_needed", {}),
        ("!modif Marc : +1,5", "modifier_needed", {}),
        ("!modif Marc : +1, +2", "one_modifier_only", {}),
        ("!modif Marc : +100000", "out_of_range", {}),
        ("!corrige +2", "fighter_needed", {}),
        ("!corrige Voyou : +2", "ambiguous_name", {}),
        ("!annule tout", "unknown_argument", {}),
        ("!fin du tour", "no_argument_wanted", {}),
        ("!choix moyene", "unknown_choice", {"nearest": "moyenne"}),
        ("!pj " + "a" * 61, "text_too_long", {}),
        ("!jet " + "1" * 100_000, "command_too_long", {}),
    ],
)
def test_refusals(line, key, values):
    refused = refusal(line)
    assert (refused.key, {name: refused.values.get(name) for name in values}) == (key, values)
