from tests.audit.sealed_game import DUEL, GM, LISE, MARC, SealedGame

FORMULAS = [
    "4d6dl1",
    "1d1000r<1000",
    "9d20r<18",
    "4dF",
    "(2d6+Force)*5/2",
    "2d{0,5,-20}",
    "3#1d6",
    "1d{pile, face}",
]


def test_every_kind_of_die_verifies_and_a_named_face_can_be_forgotten(run, tmp_path):
    path = tmp_path / "ledger.db"
    game = SealedGame(path)
    game.open()
    for formula in FORMULAS:
        game.say(MARC, f"!jet {formula}")
    game.say(MARC, "!jet 1d{Marcassin, Marcassin} pour choisir")
    rolls = game.rolls()
    game.ledger.db.close()
    assert [roll.proof for roll in rolls] == ["sealed"] * 11
    assert (rolls[-1].formula, rolls[-1].reason) == ("1d2", "pour choisir → Marcassin")
    assert run("forget", "Marcassin", "--yes", "--database", path).exit_code == 0
    assert run("verify", "--database", path).exit_code == 0
    assert "Marcassin" not in run("log", "--database", path, "--format", "json", "--moderator").stdout


def test_a_group_test_between_fights_is_sealed_for_everyone(run, tmp_path):
    game = SealedGame(tmp_path / "ledger.db")
    game.say(GM, DUEL)
    game.say(GM, "!demande tous : Force")
    game.say(MARC, "[HRP]je lance[/HRP]")
    game.say(LISE, "[HRP]je lance[/HRP]")
    assert [(roll.account, roll.proof) for roll in game.rolls()] == [("Marcassin", "sealed"), ("Élise", "sealed")]
    assert run("verify", "--database", game.path).exit_code == 0


def test_in_a_fight_a_groups_test_and_a_bystanders_roll_are_sealed(run, tmp_path):
    game = SealedGame(tmp_path / "ledger.db")
    game.say(GM, "!pj Passant : Force 2, Santé 9")
    game.open(roster=DUEL)
    game.say(GM, "!demande tous : Force")
    game.say(MARC, "[HRP]je lance[/HRP]")
    game.say(GM, "!jet Passant : 1d20+Force")
    game.say(LISE, "[HRP]je lance[/HRP]")
    assert [roll.proof for roll in game.rolls()] == ["sealed"] * 3
    assert run("verify", "--database", game.path).exit_code == 0
