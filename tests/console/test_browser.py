"""A GM who never touches a file or a terminal, in a real browser."""

import re

import httpx
from playwright.sync_api import expect

from forumbot.ledger import Ledger
from forumbot.site.console.launch import serve_console
from tests.browser import open_page
from tests.console.driver import until
from tests.daemon.arena import arena_with
from tests.daemon.players import OPENING, next_move
from tests.machina.board import machina_board

PHONE = {"width": 340, "height": 700}
expect.set_options(timeout=30_000)


def press(page, name):
    """Each page on the way must fit the phone."""
    assert page.evaluate("document.documentElement.scrollWidth") == PHONE["width"], page.url
    with page.expect_navigation():
        page.locator("a, button").filter(has_text=re.compile(f"^{name}$")).first.click()


def fill(page, fields):
    for label, value in fields.items():
        page.get_by_label(re.compile(rf"^\s*{label}")).fill(str(value))


def test_from_an_empty_folder_to_a_finished_fight_on_machina(tmp_path):
    with (
        machina_board(["MJ", "Marc", "Conteur"]) as board,
        serve_console(tmp_path / "config.toml", port=0) as address,
        open_page(viewport=PHONE, locale="fr-FR") as page,
    ):
        complaints = []
        page.on("console", lambda message: "Content Security" in message.text and complaints.append(message.text))
        board.member("MJ").open_topic("Coulisses", "Bienvenue à tous.")
        page.goto(address)
        press(page, "Commencer")
        fill(page, {"Adresse du forum": board.url})
        press(page, "Continuer")
        fill(page, {"Nom du compte": "Conteur", "Mot de passe": board.password})
        press(page, "Se connecter et continuer")
        page.get_by_label("Arène").check()
        fill(page, {"Ajouter des MJ": "MJ", "Sujet du staff": "Coulisses"})
        press(page, "Continuer")
        page.get_by_label("Ethificat").check()
        press(page, "Continuer")
        expect(page.get_by_text("Tout est en ordre")).to_be_visible()
        expect(page.get_by_text("Bienvenue à tous.")).to_be_visible()
        press(page, "Envoyer un message d’essai")
        expect(page.get_by_text("Envoyé et relu")).to_be_visible()

        press(page, "Préparer")
        press(page, "Nouvelle fiche")
        fill(page, {"Nom": "Marc", "Force": 3, "Bagarre": 3, "Initiative": 6, "Santé": 2})
        press(page, "Enregistrer")
        press(page, "Bestiaire")
        press(page, "Nouveau PNJ")
        fill(page, {"Nom": "Voyou", "Force": 2, "Bagarre": 1, "Initiative": 3, "Santé": 2})
        press(page, "Enregistrer")
        press(page, "Combat")
        page.get_by_label("Marc").check()
        fill(page, {"Voyou": 1})
        page.get_by_label("Rythme").select_option("rapide")
        press(page, "Voir les chances et le message")
        opening = page.get_by_label("Message d’ouverture").input_value()

        press(page, "Accueil")
        topic = board.member("MJ").open_topic("Rixe au port", f"La nuit tombe.\n\n{opening}")
        with Ledger.read(tmp_path / "forumbot.db") as ledger:
            post = None
            while True:
                press(page, "Lire le forum maintenant")
                until(lambda post=post: ledger.posts.get(post) if post else ledger.fights.latest(topic))
                until(lambda: not ledger.outbox.count_unfinished())
                if not (fight := ledger.fights.latest(topic)).is_running:
                    break
                author, words = next_move(fight)
                post = board.member(author).reply(topic, words)
        page.reload()
        expect(page.locator(".fights")).to_contain_text(re.compile("Rixe au port.*Terminé", re.DOTALL))
        press(page, "Messages lus")
        expect(page.get_by_text(re.compile("Intention de Marc.:.attaque → Voyou")).first).to_be_visible()
        press(page, "Jets")
        expect(page.locator(".log")).to_contain_text("Voyou")
        assert complaints == []


def test_a_fight_by_the_relay_alone(tmp_path):
    with (
        arena_with(page_size=50) as forum,
        serve_console(tmp_path / "config.toml", port=0) as address,
        open_page(viewport=PHONE, locale="fr-FR", color_scheme="dark") as page,
    ):
        topic, visits = forum.open(OPENING.format(pace="rapide", health=1), "Rixe au port"), []

        def drop_page():
            visits.append(httpx.get(f"{forum.url}/t{topic}-", trust_env=False, follow_redirects=True))
            saved = {"name": "sujet.html", "mimeType": "text/html", "buffer": visits[-1].content}
            with page.expect_navigation():
                page.get_by_label("Déposez ici").set_input_files(saved)

        page.goto(address)
        press(page, "Commencer")
        press(page, "Installer avec le relais")
        fill(page, {"Adresse du forum": forum.url})
        drop_page()
        page.get_by_role("checkbox", name="MJ").check()
        press(page, "Continuer")
        press(page, "Continuer")
        with Ledger.read(tmp_path / "forumbot.db") as ledger:
            while True:
                drop_page()
                for reply in page.get_by_label("Réponse à coller").all():
                    forum.say(topic, "MJ", reply.input_value())
                if not (fight := ledger.fights.latest(topic)).is_running:
                    break
                forum.say(topic, *next_move(fight))
        page.get_by_role("button", name="Copier").click()
        expect(page.get_by_role("button", name="Copié")).to_be_visible()
        drop_page()
        expect(page.get_by_text("rien à coller")).to_be_visible()
        press(page, "Accueil")
        expect(page.locator(".fights")).to_contain_text(re.compile("Rixe au port.*Terminé", re.DOTALL))
        assert len(forum.faults.log) == sum(1 + len(visit.history) for visit in visits)
