import re
import subprocess
import sys
from collections import Counter
from hashlib import sha256
from itertools import count
from pathlib import Path

import pytest

from adapters import markup
from adapters.forum import Account
from adapters.tree import own_text
from forumbot.audit import bot_posts, formula, sealing
from forumbot.offline.replay import BOT, STAFF_TOPIC, TOPIC, Thread
from tests.audit.sealed_game import DUEL, GM, LISE, MARC, ROSTER, SealedGame

DOC = (Path(__file__).parents[2] / "docs/sealed-dice.md").read_text("utf-8")
SCRIPT = re.search(r"```python\n(.*?)```", DOC, re.DOTALL)[1]
NO_TIE = ROSTER.replace("Force 3", "Force 30")  # so that the round always waits for a narration


def stranger(*arguments):
    return subprocess.run([sys.executable, "-I", "-c", SCRIPT, *arguments], capture_output=True, text=True)


def proofs(game):
    return [row.proof for row in game.rolls()]


def test_the_documented_example_holds_in_ten_lines():
    arguments, face = re.search(r"\$ python check.py (.*)\n(\d+)", DOC).groups()
    assert len(SCRIPT.splitlines()) <= 10
    assert stranger(*arguments.split()).stdout.split() == [face]
    seal, seed, *rest = arguments.split()
    assert stranger(seal, seed[::-1], *rest).returncode == 1


def test_a_stranger_checks_the_rolls_from_the_thread_alone(game):
    opening = game.open(", rythme rapide")
    results = game.fast_round() + "\n" + game.say(MARC, "!jet 4d6")
    seals, seeds = re.findall(r"sceau (\w{32})", opening), re.findall(r"graine (\w{32})", results)
    checked = 0
    for seal, seed, number in zip(seals[:1] + seals, seeds[:1] + seeds, (1, 2, 3), strict=True):
        proof = game.say(LISE, f"!preuve n° {number}")
        assert f"Sceau : {seal}\nGraine : {seed}" in proof
        for sides, faces, ticket in re.findall(r"d(\d+) \[(.*)\] · ticket (\S+)", proof):
            assert f"d{sides} [{faces}]" in results
            faces = faces.split(", ")
            assert stranger(seal, seed, ticket, *[sides] * len(faces)).stdout.split() == faces
            checked += 1
    assert checked == 3


def test_the_proof_is_of_what_the_thread_has_shown(game):
    assert "aucun dé scellé" in game.say(MARC, "!preuve")
    game.play_everything()
    (hidden,) = [row for row in game.rolls() if row.state == "hidden"]
    for text, answer in [
        (f"!preuve {hidden.number}", "pas de jet"),
        ("!preuve 2", "ne vient pas du bot"),
        ("!preuve Marc", "n’est pas un numéro"),
        ("!preuve", "Jet n° 1 · Marc"),
    ]:
        said = game.say(LISE, text)
        assert answer in said
        assert hidden.ticket not in said
    assert [seed for seed in game.seeds("current") if seed in game.bot_text()] == []


def test_all_that_is_machine_made_is_one_short_line_at_the_foot(game):
    game.play_everything()
    game.say(GM, "!fin")
    game.open(", rythme rapide")
    game.poll([game.write(MARC, "!action attaque Voyou\n!jet 1d6"), game.write(GM, "!action Voyou : attaque Marc")])
    for text in (f"!fin\n!combat ethificat\n{ROSTER}\n!pnj Roche", "!jet 1d6", "!jet 1d6"):
        game.clerk.take(TOPIC, [game.write(GM, text)], game.now)  # three replies that leave as one
    game.poll()
    for post in game.bot_posts():
        *story, foot = own_text(post.body).splitlines()
        assert not re.search(r"[0-9a-f]{16}|FB-", "\n".join(story))
        assert foot.startswith("réf. FB-")
        assert len(foot) <= 130
    current = game.ledger.db.execute("SELECT seen_after FROM seals WHERE state = 'current' AND topic = 1").fetchall()
    assert len(current) == 3
    assert None not in [seen for (seen,) in current]


def test_a_head_is_shown_every_few_rounds_and_at_the_end(game):
    game.open(", rythme rapide")
    for _ in range(12):
        game.fast_round()
    assert len(bot_posts.heads_in(game.bot_text())) == 1
    assert bot_posts.heads_in(game.say(GM, "!fin"))


def test_the_digest_is_as_documented(game):
    game.open(", rythme rapide")
    game.fast_round("[quote]Ailleurs.[/quote]Il s’élance.\n!action attaque Voyou")
    fingerprint = sha256("IlsélanceactionattaqueVoyou".encode()).hexdigest()[:16]
    assert {row.ticket.split("/")[-1] for row in game.rolls()} == {sha256(fingerprint.encode()).hexdigest()[:16]}


@pytest.mark.parametrize("sides", [2, 3, 6, 10, 20, 100])
def test_every_face_has_as_many_values(sides):
    faces = Counter(formula.face_of(value, sides, 256) for value in range(256))
    assert faces.pop(None, 0) == 256 % sides
    assert faces == dict.fromkeys(range(1, sides + 1), 256 // sides)


def test_a_biased_value_is_skipped_for_the_next_draw(monkeypatch):
    values = iter([b"\xff" * 32, (13).to_bytes(32)])
    monkeypatch.setattr(formula.hmac, "digest", lambda *_: next(values))
    ticket = formula.Ticket("1-1", 1, 1, 1, "")
    assert (ticket.next_face("seed", 10), ticket.draw) == (4, 3)


@pytest.fixture
def drawn(monkeypatch):
    """The tickets and faces that a script gives, always from the same seeds."""

    def play(script, options="", roster=ROSTER):
        seeds = count()
        monkeypatch.setattr(sealing, "new_seed", lambda: f"{next(seeds):032x}")
        game = SealedGame()
        game.open(options, roster)
        script(game)
        assert game.rolls()
        return [(row.ticket, row.faces) for row in game.rolls()]

    return play


def declare(game, marc="!action attaque Voyou", gm="!action Voyou : attaque Marc"):
    game.say(MARC, marc)
    game.say(GM, gm)


def test_only_what_players_declare_steers_a_die(drawn):
    def with_an_edit(game):
        game.say(MARC, "!action attaque Voyou")
        game.edit(max(game.posts), "Il crie.\n!action attaque Voyou")
        game.say(GM, "!action Voyou : attaque Marc")

    def with_chatter(game):
        game.say(LISE, "Quel beau combat.")
        declare(game)

    def in_one_poll(game):
        texts = [(MARC, "!action attaque Voyou"), (GM, "!action Voyou : attaque Marc"), (MARC, "HRP : bien joué")]
        game.poll([game.write(*one) for one in texts])

    fast = ", rythme rapide"
    plain = drawn(declare, fast)
    assert drawn(lambda game: declare(game, gm="Il pleut.\n!action Voyou : attaque Marc"), fast) == plain
    assert [drawn(script, fast) for script in (with_an_edit, with_chatter, in_one_poll)] == [plain] * 3
    assert drawn(lambda game: declare(game, marc="Il crie.\n!action attaque Voyou"), fast) != plain
    renamed = ROSTER.replace("Voyou", "Brute")
    assert drawn(lambda game: declare(game, "!action attaque", "!action Brute : attaque Marc"), fast, renamed) == drawn(
        lambda game: declare(game, "!action attaque"), fast
    )


def test_a_roll_is_the_same_whoever_sets_it_off(drawn):
    def asked_by(author, text):
        return lambda game: (declare(game), game.say(author, text))

    def at_the_deadline(game):
        declare(game)
        game.now += 49 * 3600
        game.poll()

    scripts = [asked_by(MARC, "!jet"), asked_by(MARC, "HRP : je lance"), asked_by(GM, "!suite"), at_the_deadline]
    first, *others = [drawn(script, ", délai 48h") for script in scripts]
    assert others == [first] * 3


def test_one_post_shows_the_results_the_seed_and_the_next_seal(game):
    game.open(", rythme rapide")
    said = game.fast_round()
    assert re.search(r"^Passe d’arme.*➜.*graine \w{32} · sceau \w{32}$", said.strip(), re.DOTALL)
    assert len(game.bot_posts()) == 2
    assert markup.render(game.bot_posts()[-1].body).count("[spoiler") == 1
    assert proofs(game) == ["sealed"] * 2
    assert {row.answer_url for row in game.rolls()} == {game.bot_posts()[-1].url}


def test_a_first_free_roll_is_unsealed_and_seals_the_next(game):
    assert "non scellé" in game.say(MARC, "!jet 1d20\n!preuve")
    assert "non scellé" not in game.say(MARC, "!jet 1d20\n!preuve")
    assert proofs(game) == ["unsealed", "sealed"]


def test_a_free_roll_opens_nothing_of_the_round(game):
    game.open(roster=NO_TIE)
    declare(game)
    game.say(MARC, "!jet")
    said = game.say(LISE, "!jet 1d6")
    assert proofs(game) == ["still_sealed", "still_sealed", "sealed"]
    assert [seed for seed in game.seeds("current") if seed in said] == []


def test_a_backlog_is_unsealed(game):
    game.open(", rythme rapide")
    texts = [(MARC, "!action attaque Voyou"), (GM, "!action Voyou : attaque Marc")] * 2
    game.poll([game.write(*one) for one in texts])
    assert proofs(game) == ["sealed"] * 2 + ["unsealed"] * 2


def test_a_seal_counts_only_from_when_it_was_visible(game):
    """The bot's post awaits approval while a player asks for his roll."""
    game.clerk.take(TOPIC, [game.write(GM, f"!combat ethificat\n{NO_TIE}")], game.now)
    reply = game.ledger.outbox.waiting(TOPIC)
    held = game.write(BOT, markup.render(reply.message.as_post(reply.reference, "fr")))
    game.clerk.take(TOPIC, [game.write(MARC, "!action attaque Voyou\n!jet")], game.now)
    game.clerk.take(TOPIC, [held], game.now)
    game.say(GM, "!action Voyou : attaque Marc")
    assert [(row.fighter, row.proof) for row in game.rolls()] == [("Marc", "unsealed"), ("Voyou", "still_sealed")]


def test_no_revealed_seed_is_drawn_from_again(game):
    game.open(", rythme rapide")
    steps = ["!annule", "!suite", "!corrige Marc : +1", "!annule 1", "!suite", "!fin", "!annule", "!suite", "!fin"]
    game.fast_round()
    game.fast_round()
    for text in [*steps, "!reprise\n!action Marc : attaque Voyou\n!action Voyou : attaque Marc"]:
        revealed, before = game.bot_text(), len(game.rolls())
        game.say(GM, text)
        assert [row.number for row in game.rolls()[before:] if row.seed and row.seed in revealed] == []
        assert [seed for seed in game.seeds("current") if seed in game.bot_text()] == []
    assert len({(row.seal, row.ticket) for row in game.rolls()}) == len(game.rolls()) == 12


def test_a_seed_waits_for_a_die_that_is_still_hidden(game):
    """The post that ends round 1 also starts round 2, where only one of two players has rolled."""
    game.open(roster=DUEL.replace("Force 3", "Force 30"))
    game.say(MARC, "!action attaque Lise\n!jet auto")
    game.say(LISE, "!action attaque Marc\n!jet")
    game.say(LISE, "!action attaque Marc")
    game.say(MARC, "Marc la regarde tomber dans la poussière.\n!action attaque Lise")
    assert [row.state for row in game.rolls()] == ["shown", "shown", "hidden"]
    (seed,) = game.seeds("retired")
    assert seed not in game.bot_text()
    assert seed in game.say(LISE, "!jet")
    assert proofs(game)[:3] == ["sealed"] * 3


def test_secret_dice_share_no_seed_with_the_thread(game):
    game.play_everything()
    secret = [row for row in game.rolls() if row.is_secret or row.fight.startswith(f"{STAFF_TOPIC}-")]
    assert [(row.fighter, row.proof) for row in secret] == [("", "unsealed"), ("Roche", "sealed")]
    assert [row for row in secret if row.seed in game.bot_text() or row.ticket in game.bot_text()] == []
    assert secret[0].seed in game.say(GM, "!preuve", STAFF_TOPIC)
    assert [seed for seed in game.seeds("current") if seed in game.bot_text()] == []


def test_a_members_words_do_not_pass_for_a_head(game):
    said = game.say(Account(f"Registre 1-0/1/{'0' * 32}", 9), "!jet 1d6")
    assert "0" * 32 in said
    assert bot_posts.heads_in(said) == []


def test_scripted_dice_have_no_seal_and_no_head():
    thread = Thread([GM])
    (reply,) = thread.poll([thread.write(GM, f"!combat ethificat\n{ROSTER}\n!jet 1d6")]).replies
    assert not re.search("[0-9a-f]{16}", markup.render(reply))


def test_a_duels_initiative_is_drawn_under_the_seal_that_its_challenge_showed(game, run):
    assert "sceau" in game.say(MARC, "!défi Élise : d20")
    game.say(LISE, "!refuse")
    game.say(MARC, "!défi Élise : d20")
    game.say(LISE, "!accepte")
    for _ in range(2):
        for author in (MARC, LISE):
            game.say(author, "!action passe")
    assert proofs(game) == ["sealed", "sealed"]
    assert run("verify", "--database", game.path).exit_code == 0
