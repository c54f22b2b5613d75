import pytest
from playwright.sync_api import expect

from adapters.forum import Account
from forumbot.site import serve_site
from forumbot.site.characters import page_of
from forumbot.site.report import write_report
from tests.browser import open_page
from tests.site.forum import PRIVATE, PUBLIC, TOKEN

PHONE = {"width": 340, "height": 700}


@pytest.fixture
def played(forum):
    forum.add_topic(PUBLIC, "Rixe à l’auberge " + "o" * 120)
    forum.edit(forum.duel(), "!action passe")
    forum.post(Account("W" * 40, 7), "!jet 100d1000\n!jet 100d20", PRIVATE)
    return forum


def test_a_moderator_finds_an_edit_on_a_phone_with_no_javascript(played):
    with serve_site(played.config, TOKEN) as url, open_page(viewport=PHONE, java_script_enabled=False) as page:
        addresses = []
        page.on("request", lambda request: addresses.append(request.url))
        page.goto(url)
        expect(page.get_by_text("Complot")).to_have_count(0)
        page.get_by_role("link", name="Modération").click()
        page.get_by_label("Jeton de modération").fill(TOKEN)
        page.get_by_role("button", name="Entrer").click()
        page.get_by_role("link", name="Jets", exact=True).click()
        page.get_by_label("Origine").select_option(label="Résultat annoncé")
        page.get_by_role("button", name="Filtrer").click()
        page.get_by_role("link", name="English").click()
        expect(page.locator("#count")).to_have_text("1 roll")
        page.get_by_role("link", name="Edited after the roll").click()
        expect(page.locator("ins")).to_have_text("!action passe")
        page.get_by_role("button", name="Log out").click()
        expect(page.get_by_role("link", name="Flags")).to_have_count(0)
        assert all(address.startswith(url) and "jeton" not in address for address in addresses)


def test_every_page_fits_a_phone_in_both_themes_within_its_policy(played):
    with serve_site(played.config, TOKEN) as url, open_page(viewport=PHONE) as page:
        complaints, backgrounds = [], set()
        page.on("console", lambda message: message.type == "error" and complaints.append(message.text))
        page.request.post(f"{url}/fr/login.html", form={"token": TOKEN})
        for name in ("index", "fight-1-1", "fight-2-0", "roll-1-1-2", page_of("Aude"), "rolls", "flags", "fairness"):
            assert page.goto(f"{url}/fr/{name}.html").ok
            page.evaluate("document.querySelectorAll('details').forEach(one => one.open = true)")
            assert page.evaluate("document.documentElement.scrollWidth") == PHONE["width"], name
        for theme in ("light", "dark"):
            page.emulate_media(color_scheme=theme)
            backgrounds.add(page.evaluate("getComputedStyle(document.body).backgroundColor"))
        assert (complaints, len(backgrounds)) == ([], 2)


def test_a_report_opens_from_the_disk(played, tmp_path):
    write_report(played.config, tmp_path / "www", played.now, for_moderators=False)
    with open_page() as page:
        page.goto((tmp_path / "www/index.html").as_uri())
        page.get_by_role("link", name="Rixe à l’auberge").click()
        expect(page.get_by_role("img", name="Santé de Voyou")).to_be_visible()
        expect(page.locator("aside")).to_have_css("border-top-style", "solid")
        page.get_by_role("link", name="Jets de ce combat").click()
        expect(page.locator("#count")).to_have_text("2 jets")
