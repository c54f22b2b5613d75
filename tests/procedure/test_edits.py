import pytest

from adapters import bbcode
from adapters.forum import Post
from tests.thread import ACCOUNTS, GUILLAUME, PUNCH, THUG, THUGS, Game, brawl, duel

WINS = {"Guillaume": [4], "Voyou": [5]}


def test_a_placeholder_that_is_rewritten_becomes_the_intention():
    game = duel()
    game.post("Guillaume", "[HRP]rédaction en cours[/HRP]")
    game.edit(game.last, PUNCH)
    assert game.state == (3, "Guillaume")


def test_a_placeholder_that_is_rewritten_becomes_the_narration():
    game = duel(dice=WINS)
    game.post("Guillaume", f"{PUNCH}\n!jet")
    game.post("Guillaume", "[HRP]j'écris ça ce soir[/HRP]")
    game.edit(game.last, "Le nez du voyou craque sous le choc.")
    assert game.fight.scene.round == 2


def test_mending_an_old_post_is_no_narration():
    game = duel(dice=WINS)
    game.post("Guillaume", f"{PUNCH}\n!jet")
    assert game.edit(game.last, PUNCH.replace("nez", "pif") + "\n!jet") == ""
    assert (game.state, game.flags, len(game.rolls)) == ((5, "Guillaume"), [], 2)


def test_a_merged_double_post_is_read_as_a_new_one():
    game = duel()
    game.post("Guillaume", PUNCH)
    game.edit(game.last, f"{PUNCH}\n[hr]\n[HRP]7 au dé[/HRP]")
    assert (game.rolls[0], game.flags) == (("Guillaume", 7), [])


def test_a_request_added_while_others_are_awaited_counts():
    game = Game(f"!combat\n{GUILLAUME}{THUG}")
    game.post("Guillaume", PUNCH)
    game.edit(game.last, f"{PUNCH}\n\n[HRP]je lance[/HRP]")
    game.post("MJ", "!action Voyou : passe")
    assert len(game.exchanges) == 1


def test_an_edited_action_changes_the_intention_until_the_dice():
    game = Game(f"!combat\n{GUILLAUME}{THUGS}!action Voyou : passe")
    game.post("Guillaume", "!action attaque Voyou 1")
    post = game.last
    assert "Guillaume contre Voyou 2" in game.edit(post, "!action attaque Voyou 2")
    game.post("Guillaume", "!jet")
    assert game.edit(post, "!action attaque Voyou 1") == ""
    assert (game.flags, game.fight.next_round.early) == (["edited_after_roll"], {})


@pytest.mark.parametrize(
    "change", [lambda game, post: game.delete(post), lambda game, post: game.edit(post, "[HRP]je réfléchis[/HRP]")]
)
def test_taking_an_intention_back_before_the_dice_awaits_another(change):
    game = brawl()
    game.post("Guillaume", "Guillaume frappe le Voyou 1 pour le blesser.")
    change(game, game.last)
    assert "Guillaume" in game.state
    assert game.flags == []


def test_a_refused_command_that_is_edited_is_tried_again():
    game = Game(f"!combat\n{GUILLAUME}!pnj Voyou : Force deux, Santé 8")
    game.edit(game.last, f"!combat\n{GUILLAUME}{THUG}")
    assert (game.fight.number, game.state) == (1, (1, "Guillaume", "Voyou"))


def test_a_mistyped_opening_that_is_edited_opens_the_fight_with_its_sheets():
    game = Game(f"!combat etifica\n{GUILLAUME}{THUG}")
    game.edit(game.last, f"!combat ethificat\n{GUILLAUME}{THUG}")
    assert game.state == (1, "Guillaume", "Voyou")


def test_an_accepted_command_never_runs_twice():
    game = duel()
    game.post("MJ", "!modif Guillaume : +2")
    post = game.last
    for text in ("!modif Guillaume : +3", "Rien.", "!modif Guillaume : +2", "Bon.\n!modif Guillaume : +2"):
        game.edit(post, text)
    assert [modifier.value for modifier in game["Guillaume"].modifiers] == [2]


@pytest.mark.parametrize("asked", ["!jet {}", "[HRP]je lance {}[/HRP]"])
def test_editing_a_free_roll_draws_nothing_and_is_flagged(asked):
    game = Game()
    game.post("Badaud", asked.format("1d20"))
    post = game.last
    for text in (asked.format("1d20+5"), "", asked.format("1d20")):
        game.edit(post, text)
    assert len(game.rolls) == 1
    assert set(game.flags) == {"edited_after_roll"}


@pytest.mark.parametrize(
    ("text", "flags"),
    [
        (f"{PUNCH}\n[HRP]9 au dé[/HRP]", ["edited_after_roll"]),
        ("Guillaume ceinture le voyou pour le désarmer.\n[HRP]4 au dé[/HRP]", ["edited_after_roll"]),
        ("Guillaume frappe le voyou pour lui fendre la lèvre.\n[HRP]4 au dé[/HRP]", []),
        (f"[b]{PUNCH}[/b]\n(hrp : 4 au dé)", []),
    ],
)
def test_after_the_dice_only_the_target_the_action_and_the_roll_matter(text, flags):
    game = duel(dice={"Voyou": [5]})
    game.post("Guillaume", f"{PUNCH}\n[HRP]4 au dé[/HRP]")
    exchanges = game.exchanges
    assert game.edit(game.last, text) == ""
    assert (game.flags, game.exchanges) == (flags, exchanges)


def test_deleting_chatter_raises_no_flag():
    game = duel(dice=WINS)
    game.post("Guillaume", f"{PUNCH}\n!jet")
    game.post("Guillaume", "[HRP]Joli ![/HRP]")
    assert (game.delete(game.last), game.flags) == ("", [])


def test_an_edit_in_an_earlier_fight_is_flagged_and_runs_nothing():
    game = duel(dice=WINS)
    game.post("Guillaume", f"{PUNCH}\n[HRP]4 au dé[/HRP]")
    post = game.last
    game.post("MJ", "!fin\n!combat\n!pj Guillaume\n!pnj Voyou")
    assert game.edit(post, f"{PUNCH}\n[HRP]9 au dé[/HRP]") == ""
    assert (game.flags, game.state) == (["edited_after_roll"], (1, "Guillaume", "Voyou"))


@pytest.mark.parametrize("asked", ["!jet", "[HRP]je lance[/HRP]"])
def test_a_request_that_is_taken_back_before_the_dice_draws_none(asked):
    game = Game(f"!combat\n{GUILLAUME}{THUG}")
    game.post("Guillaume", f"{PUNCH}\n{asked}")
    game.edit(game.last, PUNCH)
    game.post("Guillaume", asked)
    game.delete(game.last)
    game.post("MJ", "!action Voyou : passe")
    assert (game.state, game.rolls, game.flags) == ((3, "Guillaume"), [], [])


def test_the_gm_changes_an_npcs_intention_in_a_plain_sentence():
    game = brawl()
    game.post("MJ", "Le Voyou 1 frappe Guillaume.")
    game.edit(game.last, "Le Voyou 1 frappe Marc.")
    assert game.fight.scene.intentions["Voyou 1"].target == "Marc"
    game.post("MJ", "Le Voyou 1 frappe Guillaume.")
    assert game.fight.scene.intentions["Voyou 1"].target == "Guillaume"


@pytest.mark.parametrize(
    "form",
    ["!action Voyou 1 : attaque Guillaume\n!action Voyou 2 : {}", "Le Voyou 1 frappe Guillaume.\n\nLe Voyou 2 {}."],
)
def test_the_gm_can_edit_an_intention_that_has_no_dice_yet_beside_one_that_has(form):
    game = brawl(dice={"Guillaume": [9], "Voyou 1": [5]})
    game.post("MJ", form.format("attaque Marc"))
    post = game.last
    game.post("Marc", "!action passe")
    game.post("Guillaume", "!action attaque Voyou 1\n!jet")
    game.edit(post, form.format("attaque Guillaume"))
    assert (game.fight.scene.intentions["Voyou 2"].target, game.flags) == ("Guillaume", [])


@pytest.mark.parametrize(("rewritten", "flag"), [(None, "deleted_after_roll"), ("!action passe", "edited_after_roll")])
def test_a_forum_die_stands_against_a_change_made_in_the_same_poll(rewritten, flag):
    game = duel(", dés forum", {"Voyou": [5]})
    game.post("Guillaume", "!action attaque Voyou")
    declared, thread = game.last, game.thread
    die = "Le membre '[b]Guillaume[/b]' a effectué l'action suivante : [b]Lancer de dés[/b][hr]'Dé' : [b]1[/b]"
    thrown = [thread.write(ACCOUNTS["Guillaume"], "[HRP]Mon dé.[/HRP]"), thread.write(ACCOUNTS["Le Destin"], die)]
    edited = [Post(declared, ACCOUNTS["Guillaume"], bbcode.parse(rewritten))] if rewritten else []
    thread.poll([*edited, *thrown], [] if rewritten else [declared])
    assert (game.rolls, len(game.exchanges), game.flags) == ([("Guillaume", 1), ("Voyou", 5)], 1, [flag])


@pytest.mark.parametrize(
    ("before", "after", "is_flagged"),
    [
        ("!jet 1d20, crocheter la serrure", "!jet 1d20, écouter à la porte", True),
        ("!jet 1d20, viser le roi", "!jet 1d20, viser le rat", True),
        ("!jet 1d20", "!jet 1d20, crocheter la serrure", True),
        ("!jet Force, soulever la herse", "!jet Force, soulever la chope", True),
        ("!jet 1d20, crocheter la serure", "!jet 1d20, Crocheter la serrure", False),
    ],
)
def test_a_free_roll_that_is_given_another_purpose_is_flagged(before, after, is_flagged):
    game = duel()
    game.post("Guillaume", before)
    game.edit(game.last, after)
    assert game.flags == ["edited_after_roll"] * is_flagged
