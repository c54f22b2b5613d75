from playwright.sync_api import expect

from forumbot.practice import create_app
from forumbot.web.serving import serve
from tests.browser import open_page
from tests.practice.visitor import small_board


def test_one_person_plays_two_parts_on_a_phone_while_posts_arrive():
    board = small_board(page_size=2)
    phone = {"viewport": {"width": 360, "height": 700}, "color_scheme": "dark"}
    with serve(create_app(board)) as url, open_page(**phone) as page:
        page.goto(f"{url}/t1-")
        composer, message = page.locator("#quickreply"), page.get_by_label("Message", exact=True)
        composer.get_by_role("button", name="Marc").click()
        message.fill("Léa dégaine.")
        composer.get_by_label("Autre nom").fill("Léa")
        composer.get_by_label("Ajouter ce nom").click()
        expect(composer.get_by_role("button", name="Léa", pressed=True)).to_be_visible()
        expect(message).to_have_value("Léa dégaine.")
        message.press("Control+Enter")
        expect(page.locator("#p2 .postprofile")).to_contain_text("Léa")
        expect(message).to_have_value("")

        message.fill("Elle attend")
        board.reply(1, board.dice_account, "[spoiler=HRP]Sur la page suivante.[/spoiler]")
        page.get_by_role("button", name="HRP").click()
        expect(page.get_by_text("Sur la page suivante.")).to_be_visible()
        expect(message).to_have_value("Elle attend")

        board.max_bytes = 5
        page.get_by_role("button", name="Envoyer").click()
        expect(composer.get_by_role("alert")).to_contain_text("trop long")
        board.max_bytes = 100
        page.get_by_role("button", name="Envoyer").click()
        expect(page.locator("#p4 .content")).to_have_text("Elle attend")
        composer.get_by_role("button", name="MJ").click()
        expect(page).to_have_url(f"{url}/t1p2-rixe-a-l-auberge#quickreply")
        assert page.evaluate("document.documentElement.scrollWidth") == 360

        expect(page.locator("html")).to_have_css("color-scheme", "dark")
        page.get_by_label("Thème clair ou sombre").click()
        page.reload()
        expect(page.locator("html")).to_have_css("color-scheme", "light")


def test_a_new_topics_draft_outlives_a_change_of_name_and_not_its_posting():
    board = small_board()
    with serve(create_app(board)) as url, open_page() as page:

        def become(name):
            page.locator(".account summary").click()
            page.locator(".account").get_by_role("button", name=name).click()
            expect(page.locator(".account summary")).to_contain_text(name)

        page.goto(f"{url}/t1-")
        become("Marc")
        page.goto(f"{url}/post?f=1&mode=newtopic")
        title, message = page.get_by_label("Titre du sujet"), page.get_by_label("Message", exact=True)
        title.fill("Duel")
        message.fill("!combat")
        become("MJ")
        page.get_by_role("button", name="Prévisualiser").click()
        expect(page.locator("#preview")).to_contain_text("!combat")
        become("Marc")
        expect(title).to_have_value("Duel")
        page.get_by_role("button", name="Envoyer").click()
        expect(page.locator("#p2 .content")).to_have_text("!combat")

        page.locator("select").select_option("D6")
        page.get_by_role("button", name="Envoyer").click()
        expect(page.locator("#p3 .content")).to_contain_text("D6")
        page.goto(f"{url}/post?f=1&mode=newtopic")
        expect(message).to_have_value("")
