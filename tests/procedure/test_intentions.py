import pytest

from tests.thread import GUILLAUME, MARC, PUNCH, THUG, THUGS, Game, brawl, duel

FACE_OFF = "!action Voyou 1 : attaque Guillaume\n!action Voyou 2 : attaque Marc"


def test_prose_in_the_opening_post_declares_nothing():
    game = Game(f"Le voyou se jette sur Guillaume pour l'assommer.\n!combat\n{GUILLAUME}{THUG}")
    assert game.state == (1, "Guillaume", "Voyou")


def test_the_sheets_may_come_before_the_fight_is_opened():
    assert Game(f"{GUILLAUME}{THUG}!combat").state == (1, "Guillaume", "Voyou")


def test_a_fight_with_one_side_waits_for_the_other():
    game = Game(f"!combat\n{GUILLAUME}")
    assert "deux camps" in game.said[-1]
    game.post("MJ", THUG)
    assert game.state == (1, "Guillaume", "Voyou")


def test_an_unnamed_target_among_several_is_asked_for_and_a_short_reply_will_do():
    game = brawl()
    assert "(1) Voyou 1 · (2) Voyou 2" in game.post("Guillaume", "Guillaume frappe de toutes ses forces pour en finir.")
    assert game.read == ["question"]
    assert "C’est noté : Guillaume attaque Voyou 2" in game.post("Guillaume", "le 2")
    meant = game.fight.scene.intentions["Guillaume"]
    assert (meant.target, meant.goal) == ("Voyou 2", "pour en finir")


def test_each_story_with_no_attempt_gets_a_question():
    game = duel()
    assert "que tente votre personnage" in game.post("Guillaume", "La pluie tombait sur les quais déserts.")
    assert "que tente votre personnage" in game.post("Guillaume", "Une mouette passa dans le ciel gris.")


def test_an_intention_with_no_goal_is_taken_with_a_note():
    game = duel()
    assert "Pas de but annoncé pour Guillaume" in game.post("Guillaume", "Je frappe le voyou.")
    assert game.state == (3, "Guillaume")


def test_after_step_1_only_a_named_target_changes_an_intention():
    game = Game(f"!combat\n{GUILLAUME}{THUGS}!action Voyou : passe")
    game.post("Guillaume", "Guillaume frappe le Voyou 1 pour le blesser.")
    assert "Guillaume contre Voyou 1" in game.post("Guillaume", "Il tente de reculer pour fuir.")
    assert "Guillaume contre Voyou 2" in game.post("Guillaume", "Finalement Guillaume frappe le Voyou 2.")


def test_a_die_locks_the_intention():
    game = Game(f"!combat\n{GUILLAUME}{MARC}", {"Guillaume": [2], "Marc": [9]})
    game.post("Guillaume", "!action attaque Marc")
    game.post("Marc", "!action attaque Guillaume")
    assert game.post("Guillaume", "!jet") == ""
    assert "déjà lancés" in game.post("Guillaume", "!action passe")
    assert game.fight.scene.intentions["Guillaume"].action == "attack"


def test_unmentioned_npcs_keep_fighting_once_the_gm_has_declared():
    game = brawl(", rythme rapide", {"Guillaume": [3, 3], "Marc": [5, 5], "Voyou 1": [6, 6], "Voyou 2": [5, 9]})
    game.post("MJ", FACE_OFF)
    for round_ in (1, 2):
        game.post("Guillaume", "!action attaque Voyou 1")
        game.post("Marc", "!action attaque Voyou 2")
        assert game.state == ((1, "Guillaume", "Marc", "Voyou 1", "Voyou 2"), (1, "Voyou 1", "Voyou 2"))[round_ - 1]
    game.post("MJ", "!action Voyou 1 : passe")
    assert game.exchanges[-1]["damage"] == {"Marc": 3}


def test_a_fighter_whose_target_falls_first_is_asked_again():
    game = brawl(dice={"Guillaume": [10], "Voyou 1": [1]})
    game.post("MJ", "!fiche Voyou 1 : Santé 1\n!action Voyou : passe")
    game.post("Marc", "!action attaque Voyou 1\n!jet")
    game.post("Guillaume", "!action attaque Voyou 1\n!jet")
    assert "nouvelle intention pour Marc" in game.post("Guillaume", "Le voyou s'effondre dans le caniveau.")
    assert (game.state, game.fight.scene.round) == ((1, "Marc"), 1)
    game.post("Marc", "Marc se retourne et frappe pour en finir.")
    assert game.exchanges[-1]["fighters"] == ("Marc", "Voyou 2")


def test_at_the_fast_pace_that_action_lapses():
    game = brawl(", rythme rapide", {"Guillaume": [10], "Voyou 1": [1]})
    game.post("MJ", "!fiche Voyou 1 : Santé 1\n!action Voyou : passe")
    game.post("Marc", "!action attaque Voyou 1")
    assert "l’action de Marc est perdue" in game.post("Guillaume", "!action attaque Voyou 1")
    assert (len(game.exchanges), game.fight.scene.round) == (1, 2)


def test_an_attempt_after_the_narration_is_held_for_the_next_round():
    game = duel(dice={"Guillaume": [4], "Voyou": [5]})
    game.post("Guillaume", f"{PUNCH}\n!jet")
    reply = game.post(
        "Guillaume", "Le nez craque sous son poing.\n\nPuis il tente de plaquer le voyou pour le maîtriser."
    )
    assert "Noté pour le prochain tour" in reply
    assert game.state == (1, "Voyou")
    assert game.fight.scene.intentions["Guillaume"].action == "manoeuvre"


def test_at_the_fast_pace_one_post_narrates_and_declares():
    game = duel(", rythme rapide", {"Guillaume": [4, 4], "Voyou": [5, 5]})
    game.post("Guillaume", PUNCH)
    assert game.post("Guillaume", "Le nez craque.\n\nGuillaume frappe encore le voyou pour l'achever.") == ""
    assert game.read == ["narration", "intention"]
    game.post("MJ", "Le voyou riposte et tente de frapper Guillaume au ventre.")
    assert len(game.exchanges) == 2


def test_a_story_posted_before_the_result_is_not_its_narration():
    game = duel(dice={"Guillaume": [4], "Voyou": [5]})
    game.post("Guillaume", PUNCH)
    game.backlog(("Guillaume", "!jet"), ("Guillaume", "La pluie redouble sur les pavés."))
    assert game.state == (5, "Guillaume")


def test_the_fight_closes_after_the_last_narration():
    game = duel(dice={"Guillaume": [10], "Voyou": [1]})
    game.post("MJ", "!fiche Voyou : Santé 2")
    assert "Le combat est terminé" not in game.post("Guillaume", f"{PUNCH}\n!jet")
    assert "Encore debout : Guillaume" in game.post("Guillaume", "Le voyou s'écroule.")
    assert game.state == (None,)


def test_camps_override_the_usual_sides():
    game = Game(f"!combat\n{GUILLAUME.strip()}, camp rouge\n{MARC.strip()}, camp bleu\n{THUG.strip()}, camp Bleu")
    game.post("MJ", "!hors Guillaume")
    assert "Encore debout : Marc et Voyou" in game.said[-1].replace("\u00a0", " ")


def test_a_missing_trait_is_asked_of_the_gm_and_no_die_is_lost():
    game = Game(f"!combat\n{GUILLAUME}!pnj Voyou : Bagarre 1, Santé 8\n!action Voyou : attaque Guillaume")
    assert "il manque Force sur la fiche de Voyou" in game.post("Guillaume", f"{PUNCH}\n!jet")
    game.post("MJ", "!fiche Voyou : Force 2")
    assert (len(game.exchanges), len(game.rolls)) == (1, 2)


def test_a_round_where_everyone_passes_says_so():
    game = duel()
    assert "Personne n’attaque" in game.post("MJ", "!action Voyou : passe\n!action Guillaume : passe")
    assert game.fight.scene.round == 2


def test_telling_the_attempt_again_with_the_roll_keeps_its_goal():
    game = duel(dice={"Guillaume": [4], "Voyou": [5]})
    game.post("Guillaume", PUNCH)
    reply = game.post("Guillaume", "Guillaume frappe le voyou.\n[HRP]je lance[/HRP]")
    assert "pour lui casser le nez" in reply
    assert "Intentions" not in reply


def test_the_gm_is_told_once_when_only_npcs_with_no_opponent_are_missing():
    game = brawl()
    assert game.post("MJ", "!action Voyou 1 : attaque Marc") == game.post("Marc", "!action passe") == ""
    assert "MJ (Voyou 2)" in game.post("Guillaume", "!action passe")
    assert game.post("Guillaume", "!action attaque Voyou 1") == ""


def test_a_gm_whose_story_declares_nothing_is_told_so():
    game = Game(f"!combat\n{GUILLAUME}{THUG}")
    assert "pas lu d’intention pour Voyou" in game.post("MJ", "La brume monte du fleuve.")
    assert "MJ (Voyou)" in game.post("Guillaume", PUNCH)


def test_a_sheet_that_lacks_its_health_is_pointed_out_at_once():
    assert "Il manque Santé sur la fiche de Voyou" in Game().post("MJ", "!combat\n!pnj Voyou : Force 2")


@pytest.mark.parametrize("text", ["Le voyou cogne encore.", "Il tente encore de larder Guillaume."])
def test_the_gm_need_not_name_everyone_again_to_keep_an_npc_fighting(text):
    game = duel(dice={"Guillaume": [3], "Voyou": [6]})
    game.post("Guillaume", f"{PUNCH}\n!jet")
    game.post("MJ", text)
    assert game.state == (1, "Guillaume")


@pytest.mark.parametrize(
    ("text", "read"), [("Guillaume tire encore.", "intention"), ("Guillaume tire la langue.", "question")]
)
def test_tirer_with_nothing_to_pull_is_a_shot(text, read):
    game = duel()
    game.post("Guillaume", text)
    assert game.read == [read]


@pytest.mark.parametrize(
    "reply", ["Le second, et je lance", "[HRP]Le 2. Je lance ![/HRP]", "(hrp : voyou 2, je lance)"]
)
def test_a_short_reply_may_ask_for_the_roll_too(reply):
    game = brawl()
    game.post("Guillaume", "Guillaume frappe fort pour en finir.")
    game.post("Guillaume", reply)
    assert (game.read, game.fight.scene.intentions["Guillaume"].target) == (["intention", "roll_request"], "Voyou 2")


def test_a_gm_who_narrates_declares_for_the_next_round_even_for_an_npc_who_sat_this_one_out():
    opening = f"!combat\n{GUILLAUME}{THUGS}!action Voyou 1 : attaque Guillaume\n!action Voyou 2 : passe"
    game = Game(opening, {"Guillaume": [1], "Voyou 1": [9]})
    game.post("Guillaume", "!action attaque Voyou 1\n!jet")
    game.post("MJ", "Le poing s'écrase sur sa mâchoire.\n\nAction : Voyou 2 attaque Guillaume")
    assert (len(game.exchanges), game.fight.scene.round) == (1, 2)
    assert game.fight.scene.intentions["Voyou 2"].target == "Guillaume"
