"""What a file can state, played in a thread."""

import pytest

from tests.systems.fights import HEALTHY, A, B, fight, gauges, play

BLOW = f"{HEALTHY}Mana = 10\n[attaque]\ndégâts = 10\n"


@pytest.mark.parametrize(
    ("price", "allowed", "refusal"),
    [
        ('coût = "4 Mana"', 2, "coûte 4 Mana, et il n’en reste que 2"),
        ("usages = 1", 1, "a épuisé « Feu »"),
        ("recharge = 2", 1, "qu’au tour 4"),
        ('condition = "PV de la cible > 70"', 1, "ne remplit pas la condition"),
        ('apprise = "oui"', 0, "ne figure pas dans les techniques de Marc"),
    ],
)
def test_a_technique_has_its_price(price, allowed, refusal):
    game = fight(f"{BLOW}[techniques]\nFeu = {{ dégâts = 30, {price} }}")
    assert refusal in play(game, *["Feu", "passe"] * allowed, "Feu")
    assert (game.health(B), game.state[1:]) == (100 - 30 * allowed, (A,))


def test_a_sheet_lists_what_is_learnt_and_is_checked():
    game = fight(f'{BLOW}[techniques]\nÉclair = {{ apprise = "oui" }}\n[fiche]\nPoigne = "1d4"', "techniques eclair")
    play(game, "lance Éclair")
    assert game.health(B) == 90
    assert "n’est pas une technique" in game.post("MJ", f"!fiche {A} : techniques Tonnerre")
    assert "ne se lit pas comme une formule" in game.post("MJ", f"!fiche {A} : Poigne 1d")


@pytest.mark.parametrize("opening", [[], ["passe"]], ids=["first", "second"])
def test_an_effect_is_worth_the_same_at_any_place_in_the_order(opening):
    effects = 'Garde = { durée = 1, dégâts reçus = "dégâts / 2" }\nPoison = { durée = 2, dégâts = 3 }'
    game = fight(f'{BLOW}[actions]\nRuse = {{ effet = "Poison", effet sur soi = "Garde" }}\n[effets]\n{effects}')
    play(game, *opening, "Ruse", "attaque", "passe", "attaque", *["passe"] * 4)
    user, victim = (B, A) if opening else (A, B)
    assert (game.health(user), game.health(victim)) == (100 - 5 - 10, 100 - 10 - 2 * 3)


@pytest.mark.parametrize("opening", [[], ["passe"]], ids=["first", "second"])
@pytest.mark.parametrize("rule", ['rejoue = "oui"', 'effet = "Gel"'])
def test_a_turn_is_gained_or_lost_once(opening, rule):
    game = fight(f'{BLOW}[actions]\nRuse = {{ {rule} }}\n[effets]\nGel = {{ durée = 1, passe son tour = "oui" }}')
    play(game, *opening, "Ruse", "attaque", "attaque")
    assert [game.health(name) for name in ((B, A) if opening else (A, B))] == [90, 80]


def test_a_guard_comes_first_when_all_declare_at_once():
    text = f'{BLOW}[actions]\nDéfense = {{ effet = "Garde" }}\n[effets]\nGarde = {{ durée = 1, dégâts reçus = 1 }}'
    game = fight(text, options=", rythme rapide")
    play(game, "attaque", "se défend", "attaque", "passe")
    assert game.health(B) == 100 - 1 - 10


ANSWERED = f"""{HEALTHY}Souffle = 3
[attaque]
jet = "1d10"
défense = "1d10"
dégâts = "jet"
réussite = "pas esquive de la cible ou défense < dé"
[options]
esquive = {{ réponse = "oui", coût = 2 }}
"""


def test_a_blow_waits_for_its_answer_whoever_strikes():
    game = fight(ANSWERED, dice=([7, 2, 4], [9, 6]))
    assert "1d10 [7]" in play(game, "attaque")
    assert (game.health(B), game.exchanges) == (100, [])
    play(game, "esquive puis attaque")
    assert (gauges(game, A), gauges(game, B)) == ([100, 3], [100, 1])
    play(game, "attaque, esquive")
    assert gauges(game, A) == [94, 1]
    assert "il n’en reste que 1" in play(game, "attaque, esquive")
    play(game, "passe")
    assert game.health(B) == 96


@pytest.mark.parametrize(
    ("typed", "action"),
    [("esquive", "defend"), (f"attaque {A} puis esquive", "attack"), ("esquive et frappe", "attack")],
)
def test_an_option_may_come_first_last_or_alone(typed, action):
    game = fight(ANSWERED)
    play(game, "attaque", typed)
    assert (game.poll.read[-1].get("action") or game.poll.read[0]["action"], game[B].left("Souffle")) == (action, 1)


@pytest.mark.parametrize(("face", "said"), [(1, "Éloïse tente d’échapper à Marc"), (6, "Éloïse prend la fuite")])
def test_a_flight_takes_the_attacks_roll_and_wounds_nobody(face, said):
    game = fight(f'{BLOW}jet = "1d6"\nréussite = "jet > 3"', dice=([1], [face]))
    assert said in play(game, "attaque", "fuit")
    assert (game.health(A), game[B].out) == (100, face == 6)


def test_a_riposte_brings_no_other():
    game = fight(f'{BLOW}riposte = "oui"')
    play(game, "attaque")
    assert (game.health(A), game.health(B)) == (90, 90)


def test_an_action_on_a_whole_side_is_paid_once():
    text = f'{BLOW}[sorts]\nOnde = {{ cible = "ennemis", coût = 4 }}\nAube = {{ cible = "alliés", soins = 3 }}'
    game = fight(text, b="PV 50/100", more="!pnj Rat x2")
    play(game, "Onde", "Aube")
    assert [gauges(game, name) for name in (A, B, "Rat 1", "Rat 2")] == [[100, 6], [53, 10], [90, 10], [90, 10]]


@pytest.mark.parametrize(
    ("ending", "actions", "standing"),
    [
        ('victoire = "PV de la cible <= 80"', ["attaque", "passe", "attaque"], [A]),
        ('défaite = "PV < 100"', ["passe", "attaque"], [B]),
        ("tours = 2", ["passe", "attaque", "passe", "passe"], [B]),
        ('tours = 1\ndépartage = "Mana"', ["attaque", "passe"], []),
    ],
)
def test_other_endings(ending, actions, standing):
    game = fight(f"{BLOW}[fin]\n{ending}")
    play(game, *actions)
    assert (game.fight.status, [one.name for one in game.fight.scene.standing()]) == ("closed", standing)


@pytest.mark.parametrize(
    ("typed", "left"),
    [
        ("Feu et glace, puis attaque", 60),
        ("attaque x3", 70),
        ("2 attaques + Feu et glace", 50),
        (f"attaque puis Feu et glace sur {B}", 60),
        ("attaque, pour la sonner et frapper fort", 90),
        ("attaque x4", 100),
        ("attaque puis fuit", 100),
    ],
)
def test_several_actions_in_a_turn(typed, left):
    game = fight(f"actions par tour = 3\n{BLOW}[sorts]\nFeu et glace = {{ dégâts = 30 }}")
    play(game, typed)
    assert game.health(B) == left


def test_a_modifier_stays_on_a_complete_table_and_helps_a_roll_under():
    table = fight(
        f'{HEALTHY}[attaque]\njet = "1d6"\nrésultats = {{ Raté = "1-5", Touché = {{ sur = 6, dégâts = 1 }} }}',
        dice=([5], []),
    )
    under = fight(f'{BLOW}jet = "1d100"\nréussite = "jet < 50"', dice=([52], []))
    for game in (table, under):
        game.post("MJ", f"!modif {A} : +3")
        play(game, "attaque")
    assert (table.health(B), under.health(B), under.exchanges[0]["needed"]) == (99, 90, {A: 49})


def test_a_default_counts_in_a_test_and_in_a_free_roll():
    game = fight(f'{BLOW}jet = "1d8"\nréussite = "jet > 2"\n[fiche]\nForce = 3', dice=([5, 10], []))
    assert "1d8 [5] + 3 Force = 8" in game.post(A, "!jet Force")
    assert "1d20 [10] + 3 Force = 13" in game.post(A, "!jet 1d20+Force")


@pytest.mark.parametrize(
    ("story", "health"),
    [
        ("Marc fait un croche-pied à Éloïse pour la faire tomber.", 100),
        ("Marc essaie de désarmer Éloïse.", 100),
        ("!action manœuvre", 100),
        ("Marc frappe Éloïse pour la faire reculer.", 90),
        ("!action tire", 90),
    ],
)
def test_a_manoeuvre_that_the_file_leaves_out_wounds_nobody(story, health):
    game = fight(BLOW)
    game.post(A, story)
    assert (game.health(B), [exchange["winner"] for exchange in game.exchanges]) == (health, [A])


def test_a_manoeuvre_that_wins_an_opposed_roll_out_of_turn_wounds_nobody():
    game = fight(f'{BLOW}jet = "1d6"\nopposé = "oui"', dice=([1], [6]))
    play(game, "attaque", "manœuvre")
    assert (game.health(A), game.exchanges[0]["winner"]) == (100, B)


def test_an_option_taken_twice_adds_twice_its_bonus():
    options = '[options]\nélan = { max = 3, jet = 2 }\nvisée = { max = 3, jet = "visée" }'
    game = fight(f'{HEALTHY}[attaque]\njet = "1d6"\ndégâts = "jet"\n{options}', dice=([1], []))
    play(game, "attaque, élan 2, visée 3")
    assert game.health(B) == 100 - 1 - 4 - 3
