import pytest

from adapters.forum import Account
from tests.thread import GUILLAUME, MARC, PUNCH, THUG, THUGS, Game, brawl, duel


def test_a_rename_keeps_the_character_and_the_old_name_gains_nothing():
    game = duel()
    game.post("Guillaume", "[HRP]Présent ![/HRP]")
    game.post(Account("Guillaume", 99), "!action passe")
    assert game.state == (1, "Guillaume")
    assert "Gui42" in game.post(Account("Gui42", 2), PUNCH)


def test_a_guest_is_never_bound():
    game = duel()
    assert game.post(Account("Guillaume"), PUNCH) == ""


def test_a_name_that_differs_by_its_case_is_pointed_out_once_and_not_bound():
    game = duel()
    assert "!fiche Guillaume : compte guillaume" in game.post(Account("guillaume", 50), PUNCH)
    assert game.post(Account("guillaume", 50), PUNCH) == ""
    game.post("MJ", "!fiche Guillaume : compte guillaume")
    game.post(Account("guillaume", 50), PUNCH)
    assert game.state == (3, "Guillaume")


def test_one_account_plays_several_characters():
    game = Game(f"!combat\n{GUILLAUME}{MARC.strip()}, compte Guillaume\n{THUGS}!action Voyou : passe")
    assert "Il manque le nom" in game.post("Guillaume", "!action passe")
    game.post("Guillaume", "Guillaume frappe le Voyou 1 pour le sonner. Marc frappe le Voyou 2 pour le blesser.\n!jet")
    assert game.fight.round.requests.keys() == {"Guillaume", "Marc"}


def test_a_second_gm_has_the_same_hand():
    game = duel()
    game.post("MJ2", "!fin")
    assert game.fight.status == "closed"


def test_a_stand_in_plays_until_the_owner_takes_the_character_back():
    game = brawl()
    game.post("Marc", "!délègue Guillaume")
    game.post("Guillaume", "!action Marc : passe")
    assert "Marc" not in game.state
    assert "Seuls le MJ" in game.post("Guillaume", "!délègue Marc : Badaud")
    game.post("Marc", "!délègue personne")
    assert "Vous ne jouez pas Marc" in game.post("Guillaume", "!action Marc : attaque Voyou 1")


def test_a_gms_override_is_flagged_only_where_he_also_plays():
    game = duel()
    game.post("MJ", "!modif Guillaume : +2")
    assert game.flags == []
    game.post("MJ", "!fiche Guillaume : compte MJ")
    game.post("MJ", "!modif Guillaume : +2")
    assert set(game.flags) == {"gm_override"}


def test_an_alias_is_understood_in_prose():
    game = brawl()
    game.post("MJ", "!alias Voyou 2 : le borgne")
    game.post("Guillaume", "Guillaume frappe le borgne pour le sonner.")
    assert game.fight.scene.intentions["Guillaume"].target == "Voyou 2"


def test_a_fighter_who_joins_mid_round_is_awaited_from_the_next():
    game = duel(dice={"Guillaume": [3], "Voyou": [6]})
    game.post("Guillaume", PUNCH)
    game.post("MJ", MARC)
    assert game.state == (3, "Guillaume")
    game.post("Guillaume", "!jet")
    assert game.state == (1, "Guillaume", "Voyou", "Marc")


def test_reinforcements_take_the_next_numbers():
    game = brawl()
    game.post("MJ", "!pnj Voyou x2")
    assert list(game.fight.scene.fighters)[2:] == ["Voyou 1", "Voyou 2", "Voyou 3", "Voyou 4"]


def test_a_die_that_is_in_outlives_the_opponents_leaving():
    game = brawl(dice={"Guillaume": [7]})
    game.post("MJ", "!action Guillaume : attaque Marc\n!action Marc : passe\n!action Voyou : passe")
    game.post("Guillaume", "!jet")
    game.post("MJ", "!hors Marc")
    game.post("Guillaume", "!action attaque Voyou 1")
    assert game.exchanges[0]["totals"]["Guillaume"] == 11


def test_a_closed_fight_resumes_and_a_sheet_brings_a_fighter_back():
    game = duel()
    game.post("MJ", "!hors Voyou")
    game.post("MJ", "!reprise")
    assert game.fight.status == "open"
    game.post("MJ", "!fiche Voyou : Santé 3")
    assert (game.health("Voyou"), game.state) == (3, (1, "Guillaume"))


def test_a_sheet_at_zero_health_is_out():
    game = brawl()
    game.post("MJ", "!fiche Voyou 1 : Santé 0")
    assert game["Voyou 1"].out


def test_sheets_weapons_and_accounts_are_saved_from_fight_to_fight_but_wounds_are_not():
    game = duel(dice={"Guillaume": [1], "Voyou": [10]})
    game.post("MJ", "!arme Guillaume : épée, bonus 2")
    game.post("Guillaume", f"{PUNCH}\n!jet")
    game.post("MJ", "!fiche Guillaume : Santé 4\n!fin\n!combat\n!pj Guillaume\n!pnj Voyou x2")
    assert (game.health("Guillaume"), game["Guillaume"].weapons[0].name, game.health("Voyou 2")) == (10, "épée", 8)
    assert game.fight.seats["Guillaume"].account.id == 2


def test_a_sheet_given_outside_a_fight_is_kept_for_the_system_that_it_fits():
    game = Game(GUILLAUME)
    game.post("MJ", "!pj Guillaume : COM 45, FOR 40, END 40, VOL 30, MOU 30, PER 30")
    game.post("MJ", "!combat brigandyne\n!pj Guillaume")
    assert game.health("Guillaume") == 19
    game.post("MJ", "!fin\n!combat ethificat\n!pj Guillaume")
    assert game.health("Guillaume") == 10


@pytest.mark.parametrize("opening", [f"!combat\n{THUG}", None])
def test_a_proposed_sheet_counts_once_the_gm_accepts_it(opening):
    game = Game(opening)
    assert "!pj Ysolde" in game.post("Éloïse", "!pj Ysolde\nForce : ●●●○○\nBagarre : 2\nSanté : 9")
    assert "déjà pris" in game.post("Marc", "!pj Ysolde : Force 1")
    assert "Ysolde" not in game.fight.scene.fighters
    game.post("MJ", "!pj Ysolde")
    if not opening:
        game.post("MJ", f"!combat\n!pj Ysolde\n{THUG}")
    assert (game["Ysolde"].traits["Force"], game.fight.seats["Ysolde"].account.name) == (3, "Éloïse")


def test_a_player_can_only_propose_a_change_to_their_own_sheet():
    game = duel()
    game.post("Guillaume", "!fiche Guillaume : Force 9")
    assert game["Guillaume"].traits["Force"] == 3
    game.post("MJ", "!fiche Guillaume")
    assert game["Guillaume"].traits["Force"] == 9


@pytest.mark.parametrize(
    "command",
    [
        "!combat",
        "!pnj X : Force 1",
        "!arme Guillaume : canon, bonus 9",
        "!modif Guillaume : +9",
        "!effet Voyou : ivre",
        "!surprise Guillaume",
        "!corrige Guillaume : +9",
        "!annule",
        "!suite",
        "!hors Voyou",
        "!pause",
        "!fin",
        "!alias Voyou : x",
        "!demande Guillaume : Force",
        "!ordre Voyou : passe",
        "!jet Voyou : 1d6",
        "!absent Voyou : 5j",
    ],
)
def test_a_player_cannot_take_the_gms_hand(command):
    game = duel()
    game.post("Guillaume", "[HRP]Présent ![/HRP]")
    before = game.fight
    assert "reste sans effet" in game.post("Guillaume", command)
    assert game.fight == before


def test_a_newcomers_unfinished_sheet_does_not_stop_the_others_from_posting():
    sheet = "COM 45, FOR 40, END 40, VOL 30, MOU 30, PER 30"
    game = Game(f"!combat brigandyne\n!pj Guillaume : {sheet}\n!pnj Voyou : {sheet}", {"Guillaume": [91]})
    game.post("MJ", "!action Voyou : manœuvre Guillaume\n!action Guillaume : attaque Voyou\n!jet Guillaume")
    game.post("MJ", "!pnj Ombre : FOR 30")
    assert "sans effet" in game.post("Guillaume", "!action passe")
