from forumbot.offline.replay import TOPIC
from tests.thread import ACCOUNTS, PUNCH, brawl, duel


def test_with_no_deadline_there_is_one_reminder_after_72_hours():
    game = duel()
    assert game.wait(71) == ""
    assert "Petit rappel" in game.wait(2)
    assert game.wait(1000) == ""


def test_with_no_standing_order_the_gm_is_told_and_then_reminded_rarely():
    game = duel(", délai 48h")
    assert "12 heures" in game.wait(36)
    assert "MJ : le délai est écoulé" in game.wait(12)
    reminded = [day for day in range(1, 200) if "MJ : ce combat attend depuis" in game.wait(24)]
    assert (reminded, game.state) == ([7, 21, 60], (1, "Guillaume"))


def test_the_deadline_rolls_what_is_due_then_skips_the_narration():
    game = duel(", délai 48h", {"Guillaume": [4], "Voyou": [5]})
    game.post("Guillaume", PUNCH)
    assert "le bot lance les dés pour Guillaume" in game.wait(49)
    assert game.state == (5, "Guillaume")
    assert game.wait(35) == ""
    assert "sans la narration de Guillaume" in game.wait(14)
    assert game.fight.scene.round == 2


def test_a_post_made_during_downtime_is_read_before_the_deadline_fires():
    game = duel(", délai 48h")
    game.post("Guillaume", "!ordre passe")
    game.thread.now += 100 * 3600
    assert "délai est écoulé" not in game.backlog(("Guillaume", PUNCH))
    assert game.state == (3, "Guillaume")


def test_a_deadline_starts_when_its_prompt_is_visible():
    game = duel(", délai 48h")
    thread = game.thread
    thread.clerk.take(TOPIC, [thread.write(ACCOUNTS["Guillaume"], PUNCH)], thread.now)
    game.wait(100)
    assert (game.state, game.rolls) == ((3, "Guillaume"), [])
    assert game.wait(35) == ""


def test_a_leave_stops_the_clock():
    game = duel(", délai 48h")
    game.wait(30)
    game.post("Guillaume", "!absent 5j")
    assert game.wait(125) == ""
    assert "Petit rappel" in game.wait(2)


def test_a_pause_stops_the_clock_and_the_reading_of_prose():
    game = duel(", délai 48h")
    game.wait(30)
    game.post("MJ", "!pause")
    assert game.post("Guillaume", PUNCH) == game.wait(500) == ""
    game.post("MJ", "!reprise")
    assert (game.wait(5), game.state) == ("", (1, "Guillaume"))
    assert "Petit rappel" in game.wait(2)


def test_a_standing_order_whose_target_is_out_turns_to_the_one_left():
    game = brawl(", rythme rapide, délai 1h")
    game.post("Guillaume", "!ordre attaque Voyou 1")
    game.post("MJ", "!hors Voyou 1\n!action Voyou 2 : passe\n!action Marc : passe")
    game.wait(2)
    assert game.exchanges[0]["fighters"] == ("Guillaume", "Voyou 2")


def test_suite_applies_orders_or_passes_then_rolls_then_skips_the_narration():
    game = brawl(dice={"Guillaume": [9], "Voyou 1": [1]})
    game.post("Guillaume", "!ordre attaque Voyou 1")
    states = []
    for _ in range(3):
        game.post("MJ", "!suite")
        states.append(game.state[:2])
    assert states == [(3, "Guillaume"), (5, "Guillaume"), (1, "Guillaume")]


def test_suite_with_a_narration_does_not_skip_the_next_round():
    game = duel(dice={"Guillaume": [1], "Voyou": [9]})
    game.post("Guillaume", f"{PUNCH}\n!jet")
    game.post("MJ", "Le voyou le cueille au menton.\n!suite")
    assert (game.state, game.fight.scene.round) == ((1, "Guillaume", "Voyou"), 2)


def test_suite_does_not_skip_a_prompt_that_nobody_has_seen():
    game = duel(dice={"Guillaume": [9], "Voyou": [1]})
    game.post("Guillaume", PUNCH)
    game.backlog(("Guillaume", "!jet"), ("MJ", "!suite"))
    assert game.state == (5, "Guillaume")
