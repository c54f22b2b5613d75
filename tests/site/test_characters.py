"""A character's page."""

import lxml.html

from forumbot.site.characters import page_of
from tests.site.forum import AUDE, DUEL, PRIVATE, STAFF, words_of

PAGE = f"/fr/{page_of('Aude')}.html"


def section(page, title):
    (listed,) = lxml.html.fromstring(page.text).xpath(f"//h2[.='{title}']/following-sibling::*[1]")
    return [" ".join(item.text_content().split()) for item in listed]


def test_it_has_the_sheet_the_fights_the_rolls_and_who_changed_what(forum):
    forum.duel()
    forum.post("MJ", "!fiche Aude : Force 4\n!effet Aude : aveuglée\n!effet Voyou : ivre")
    visitor = forum.visitor()
    assert PAGE[4:] in visitor.get("/fr/fight-1-1.html").text
    page = visitor.get(PAGE)
    assert lxml.html.fromstring(page.text).xpath("//aside//tr[th='Force']/td/text()") == ["4"]
    assert section(page, "Combats")[0].startswith("Rixe à l’auberge")
    assert "[10] = 14" in section(page, "Derniers jets")[0]
    changed, joined = section(page, "Qui a changé quoi")
    assert all(words in changed for words in ("MJ", "Force 3 → 4", "aveuglée"))
    assert "Aude" in joined
    assert "Voyou" not in words_of(page)


def test_it_follows_a_sheet_between_fights(forum):
    forum.duel()
    forum.post("MJ", "!fin")
    forum.add_topic(4, "Au marché")
    forum.post("MJ", "!fiche Aude : XP +10", 4)
    forum.post("MJ", "!fiche Aude : XP +5, Secret 9", STAFF)
    for client, experience, count in ((forum.visitor(), "10", 2), (forum.moderator(), "15", 3)):
        page = client.get(PAGE)
        assert lxml.html.fromstring(page.text).xpath("//aside//tr[th='XP']/td/text()") == [experience]
        assert len(section(page, "Qui a changé quoi")) == count


def test_a_sheet_saved_where_nobody_has_fought_is_on_its_page(forum):
    forum.post("MJ", AUDE)
    forum.post("Marc", "!aide", PRIVATE)
    for client in (forum.visitor(), forum.moderator()):
        page = client.get(PAGE)
        assert lxml.html.fromstring(page.text).xpath("//aside//tr[th='Force']/td/text()") == ["3"]
        [change] = section(page, "Qui a changé quoi")
        assert "MJ" in change
        assert [client.get(f"/fr/fight-{topic}-0.html").status_code for topic in (1, PRIVATE)] == [200, 404]


def test_the_public_sees_nothing_of_other_sections_nor_of_saved_npcs(forum):
    forum.duel()
    forum.post("MJ", "!pnj Roche : Force 431, Bagarre 1, Santé 80", STAFF)
    forum.post("MJ", DUEL.replace(AUDE, AUDE.replace("Force 3", "Force 77") + "!pj Marc : Force 1, Santé 9\n"), PRIVATE)
    visitor, moderator = forum.visitor(), forum.moderator()
    assert [word in words_of(visitor.get(PAGE)) for word in ("Rixe", "Complot", "77")] == [True, False, False]
    assert all(word in words_of(moderator.get(PAGE)) for word in ("Rixe", "Complot", "77"))
    for name in ("Marc", "Roche"):
        assert visitor.get(f"/fr/{page_of(name)}.html").status_code == 404
        assert name not in visitor.get("/fr/characters.html").text
        assert name in moderator.get("/fr/characters.html").text
    assert "431" in moderator.get(f"/fr/{page_of('Roche')}.html").text


def test_any_name_has_an_address_of_its_own():
    assert page_of("Éloïse") == page_of("eloise")
    assert len({page_of(name) for name in ("李", "王", "A-B", "A B", "../..")}) >= 4
    assert all(page_of(name).replace("-", "").isalnum() and page_of(name).isascii() for name in ("李", "../..", "a?b"))
