"""Likely readings and rulings: no die is drawn until a person has seen them."""

import pytest

from tests.thread import ACCOUNTS, GUILLAUME, MARC, THUG, Game, brawl

# A blow at one's own side is never sure, however plain, so these tests do not depend on how good the reader is.
LIKELY = "Guillaume frappe Marc pour le sonner."
DIE = "Le membre '[b]Guillaume[/b]' a effectué l'action suivante : [b]Lancer de dés[/b][hr]'Dé' : [b]2[/b]"


def waiting_for_guillaume(options=", rythme rapide"):
    others = "!action Voyou : passe\n!action Marc : passe"
    return Game(f"!combat ethificat{options}\n{GUILLAUME}{MARC}{THUG}{others}", {"Guillaume": [7], "Marc": [1]})


def held(options=", rythme rapide"):
    game = waiting_for_guillaume(options)
    game.post("Guillaume", LIKELY)
    return game


def test_a_likely_reading_is_read_back_and_draws_no_die():
    game = waiting_for_guillaume()
    said = game.post("Guillaume", LIKELY)
    assert "je lis : Guillaume attaque Marc" in said
    assert "12 heures" in said
    assert (game.poll.read[0]["certainty"], game.rolls, game.state) == ("likely", [], (1, "Guillaume"))


@pytest.mark.parametrize(
    ("author", "text", "plays"),
    [
        ("Guillaume", "[HRP]ok[/HRP]", True),
        ("Guillaume", LIKELY, True),
        ("MJ", "[HRP]Ça promet.[/HRP]", True),
        ("Marc", "[HRP]Hé ![/HRP]", False),
        ("Badaud", "ok", False),
        ("Guillaume", "!action attaque Personne", False),
    ],
)
def test_who_can_let_it_stand(author, text, plays):
    game = held()
    game.post(author, text)
    assert bool(game.rolls) == plays


def test_a_post_written_before_the_read_back_showed_confirms_nothing():
    game = waiting_for_guillaume()
    game.backlog(("Guillaume", LIKELY), ("MJ", "[HRP]Ça promet.[/HRP]"), ("Guillaume", "[HRP]je lance[/HRP]"))
    assert game.rolls == []


@pytest.mark.parametrize(("option", "hours"), [("", 12), (", relecture 2h", 2), (", délai 4h", 4)])
def test_it_stands_once_nobody_has_contested_it_in_time(option, hours):
    game = held(f", rythme rapide{option}")
    game.wait(hours - 0.1)
    assert game.rolls == []
    game.wait(0.1)
    assert len(game.exchanges) == 1


def test_the_time_counts_from_when_the_read_back_shows():
    game = waiting_for_guillaume()
    thread = game.thread
    thread.clerk.take(1, [thread.write(ACCOUNTS["Guillaume"], LIKELY)], thread.now)
    assert "je lis" in game.wait(30)
    assert (game.wait(11), game.rolls) == ("", [])


def test_with_no_read_back_time_it_is_shown_and_played_at_once():
    game = waiting_for_guillaume(", rythme rapide, relecture 0")
    said = game.post("Guillaume", LIKELY)
    assert ("je lis" in said, "Si ce n’est pas cela" in said, len(game.exchanges)) == (True, False, 1)


def test_at_the_strict_pace_asking_for_the_roll_confirms_it():
    game = held("")
    assert game.state == (3, "Guillaume", "Marc")
    game.post("Marc", "!jet")
    assert game.rolls == []
    game.post("Guillaume", "[HRP]je lance[/HRP]")
    assert len(game.exchanges) == 1


def test_a_roll_asked_for_with_it_waits_too():
    game = waiting_for_guillaume("")
    game.post("Marc", "!jet auto")
    game.post("Guillaume", f"{LIKELY}\n[HRP]je lance[/HRP]")
    assert (game.rolls, game.fight.wait.reason) == ([], "read_back")


def test_its_author_can_put_it_right():
    game = held()
    game.post("Guillaume", "!action attaque Voyou")
    assert game.exchanges[0]["fighters"] == ("Guillaume", "Voyou")


def test_deleting_the_post_takes_the_reading_away():
    game = held()
    game.delete(game.last)
    game.wait(13)
    assert (game.rolls, game.fight.wait.reason) == ([], "intentions")


def test_after_the_authors_die_only_an_offered_reading_can_be_chosen_and_it_is_flagged():
    game = Game(f"!combat ethificat, dés forum\n{GUILLAUME}{MARC}{THUG}", {"Voyou": [5]})
    game.post("Guillaume", "!action manœuvre Voyou")
    game.backlog(("Guillaume", LIKELY), ("Le Destin", DIE))
    assert "seule une des lectures proposées" in game.post("Guillaume", "!action passe")
    game.post("Guillaume", "!action manœuvre Voyou")
    game.post("MJ", "!action Voyou : passe\n!action Marc : passe")
    assert (game.rolls, game.flags) == ([("Guillaume", 2), ("Voyou", 5)], ["changed_after_roll"])


def test_the_gm_is_asked_once_to_rule_and_the_dice_wait_for_his_next_post():
    game = Game(f"!combat ethificat, rythme rapide\n{GUILLAUME}{THUG}!action Voyou : attaque Guillaume")
    assert "à vous de trancher" in game.post("Guillaume", "!action autre, pour parlementer")
    assert "les règles ne disent pas" not in game.post("Guillaume", "!action autre, pour négocier")
    assert (game.wait(13), game.rolls) == ("", [])
    game.post("MJ", "[HRP]Il n'écoute pas.[/HRP]")
    assert len(game.exchanges) == 1


def test_the_deadline_ends_the_wait_for_a_ruling():
    game = Game(f"!combat ethificat, rythme rapide, délai 24h\n{GUILLAUME}{THUG}!action Voyou : attaque Guillaume")
    game.post("Guillaume", "!action autre, pour parlementer")
    assert "sans décision du MJ" in game.wait(25)
    assert len(game.exchanges) == 1


def test_an_answer_that_cannot_be_read_is_told_so_and_the_question_stands():
    game = brawl()
    game.post("Guillaume", "!action attaque")
    assert "pas trouvé de réponse" in game.post("Guillaume", "[HRP]Bonne question, tiens.[/HRP]")
    assert "C’est noté : Guillaume attaque Voyou 2" in game.post("Guillaume", "2")


def test_a_gms_questions_are_numbered_in_one_run_and_again_when_one_is_answered():
    game = brawl()
    said = game.post("MJ", "!action Voyou 1 : attaque\n!action Voyou 2 : attaque")
    assert said.index("(1) Guillaume · (2) Marc") < said.index("(3) Guillaume · (4) Marc")
    assert "Voyou 2 ? (1) Guillaume · (2) Marc" in game.post("MJ", "2")
    game.post("MJ", "1")
    assert {name: one.target for name, one in game.fight.scene.intentions.items()} == {
        "Voyou 1": "Marc",
        "Voyou 2": "Guillaume",
    }


def test_the_prompt_shows_the_action_line_until_it_has_been_used():
    game = Game(f"!combat ethificat, rythme rapide\n{GUILLAUME}{THUG.replace('8', '80')}!action Voyou : passe")
    assert "Action : …" in game.post("Guillaume", "Guillaume frappe le voyou.")
    game.post("MJ", "!action Voyou : passe")
    assert "Action : …" not in game.post("Guillaume", "Il serre les dents.\n\nAction : je cogne le voyou")


@pytest.mark.parametrize(
    "text",
    [
        "[HRP]oui voilà, je me protège quoi, je tape personne[/HRP]",
        "Action : j'attaque personne",
        "Je frappe personne.",
    ],
)
def test_hitting_nobody_is_no_attack_even_with_no_ne(text):
    game = waiting_for_guillaume()
    game.post("Guillaume", text)
    game.wait(13)
    assert game.health("Voyou") == 8
    assert not any("Guillaume attaque" in said for said in game.said)


def test_a_stranger_is_quoted_as_written_and_only_once():
    game = brawl()
    assert "qui est « l'apothicaire »" in game.post("Guillaume", "Guillaume frappe l'apothicaire.").replace("\xa0", " ")
    again = game.post("Guillaume", "[HRP]Bonne question, tiens.[/HRP]")
    assert "pas trouvé de réponse" in again
    assert "qui est" not in again
    game.post("Guillaume", "2")
    assert game.fight.seats["Voyou 2"].descriptions == ("l'apothicaire",)
