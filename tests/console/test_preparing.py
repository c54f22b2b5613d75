import re

import pytest
from click.testing import CliRunner

from forumbot.clerk import NO_TOPIC
from forumbot.cli import main
from forumbot.languages import LANGUAGES, system_words
from forumbot.model.sheet import SavedSheet
from forumbot.reading.commands import read_sheet, read_weapon
from forumbot.reading.context import Context
from forumbot.site.console.sheet_form import SheetForm
from forumbot.systems import BUILT_IN
from tests.console.driver import Shown

MARC = {"name": "Marc", "trait-Force": "3", "trait-Bagarre": "2", "trait-Initiative": "6", "trait-Santé": "10"}
VOYOU = MARC | {"name": "Voyou", "trait-Bagarre": "0", "trait-Santé": "4"}
SAVE = "Enregistrer"


def journal(console):
    with console.ledger() as ledger:
        return [entry.event for entry in ledger.journal.entries(f"{NO_TOPIC}-0")]


@pytest.mark.parametrize("language", LANGUAGES)
@pytest.mark.parametrize("system", list(BUILT_IN), ids=lambda system: system.name)
def test_a_sheet_that_is_opened_and_saved_is_the_same(system, language):
    context, examples = Context(language, system, ""), system_words(language, system).help
    weapons = tuple(read_weapon(line.partition(":")[2], context) for line in examples.weapons)
    for line in examples.sheets:
        sheet = read_sheet(line.partition(":")[2], context)
        form = SheetForm.of(SavedSheet(system.name, "A", True, sheet, weapons), system, language)
        again = read_sheet(form.text, context)
        assert (again.traits, again.features) == (sheet.traits, sheet.features)
        assert tuple(read_weapon(text, context) for text in form.weapons) == weapons


def test_a_sheet_is_saved_for_its_own_system_and_each_change_is_journalled(console):
    fields = MARC | {"account": "Badaud", "other": "Esquive 2", "weapons": "épée, bonus 2\r\n\r\ndague"}
    console.press(console.open("sheet"), SAVE, fields)
    entries = len(journal(console))
    console.press(console.open("sheet", name="marc"), SAVE, {"trait-Force": "4", "weapons": "épée, bonus 2"})
    with console.ledger() as ledger:
        [saved] = [one for system in BUILT_IN for one in ledger.sheets.all(system.name)]
    assert (saved.sheet.traits["Force"], saved.sheet.traits["Esquive"], saved.sheet.account) == (4, 2, "Badaud")
    assert [weapon.name for weapon in saved.weapons] == ["épée"]
    assert 0 < entries < len(journal(console))
    history = console.open("sheets").soup.find("a", string="Historique")["href"]
    assert "Console" in Shown(console.client.get(f"/fr/{history}")).text
    assert "déjà une fiche" in console.press(console.open("sheet"), SAVE, MARC).text


def test_a_sheet_is_removed_once_its_fight_is_over(console, arena):
    console.press(console.open("sheet"), SAVE, MARC)
    topic = arena.open("!combat\n!pj Marc")
    console.poll()
    assert "combat en cours. Sa fiche" in console.press(console.open("sheet", name="marc"), "Retirer").text
    arena.say(topic, "MJ", "!fin")
    console.poll()
    assert "Aucune fiche" in console.press(console.open("sheet", name="marc"), "Retirer").text
    assert "Fiche retirée depuis la console : Marc" in Shown(console.client.get("/fr/fight-0-0.html")).text
    assert CliRunner().invoke(main, ["verify", "--config", str(console.path)]).exit_code == 0


def test_a_form_does_not_undo_what_a_thread_did_to_the_sheet(console, arena):
    console.press(console.open("sheet"), SAVE, MARC | {"other": "XP 5"})
    old = console.open("sheet", name="Marc")
    arena.open("!fiche Marc : XP +10\n!dégâts Marc : 3\n!alias Marc : le borgne")
    console.poll()
    assert "a changé" in console.press(old, SAVE).text
    console.press(console.open("sheet", name="Marc"), SAVE, {"trait-Force": "4"})
    with console.ledger() as ledger:
        saved = ledger.sheets.find("ethificat", "Marc")
    assert (saved.sheet.traits["Force"], saved.sheet.traits["XP"]) == (4, 15)
    assert (saved.aliases, list(saved.condition.left.values())) == (("le borgne",), [7])


@pytest.mark.parametrize("page", ["sheet", "npc"])
def test_a_bad_sheet_saves_nothing_and_loses_nothing(console, page):
    form = console.open(page)
    for slip in ({"trait-Force": "beaucoup"}, {"weapons": "épée, bonnus 2"}, {"name": "Marc : Force 9"}, {"name": " "}):
        shown = console.press(form, SAVE, MARC | slip)
        assert (shown.status, shown.fields().items() >= (MARC | slip).items()) == (422, True), slip
    assert ("Aucun" in console.open("sheets").text, "Aucun" in console.open("bestiary").text) == (True, True)
    assert journal(console) == []


def test_a_refusal_names_a_trait_as_its_field_does(console):
    console.path.write_text('language = "en"\n' + console.path.read_text("utf-8"), "utf-8")
    shown = console.press(console.open("sheet", "en"), "Save", {"name": "Marc", "trait-Strength": "lots"})
    assert "“Strength” needs" in shown.text


def test_the_bestiary_is_its_ordinary_file_with_its_comments(console):
    path = console.path.with_name("bêtes.toml")
    rat = '# Les égouts\n[[npc]]\nname = "Rat"  # petit\nsystem = "ethificat"\nsheet = "Force 1, Santé 2"\n'
    path.write_text(rat, "utf-8")
    console.path.write_text('bestiary = "bêtes.toml"\n' + console.path.read_text("utf-8"), "utf-8")
    console.press(console.open("npc"), SAVE, VOYOU | {"duel": "1"})
    form = console.open("npc", name="Rat")
    console.press(form, SAVE, {"trait-Force": "2"})
    assert "a changé" in console.press(form, SAVE).text
    npcs = console.services.workspace.current().npcs
    assert [(one.name, one.takes_challenges) for one in npcs] == [("Rat", False), ("Voyou", True)]
    console.press(console.open("npc", name="Voyou"), "Retirer")
    assert path.read_text("utf-8").strip() == rat.replace("Force 1", "Force 2").strip()
    assert "Voyou a été retirée" in Shown(console.client.get("/fr/fight-0-0.html")).text
    assert CliRunner().invoke(main, ["verify", "--forum", "--config", str(console.path)]).exit_code == 0


def test_the_builder_gives_the_odds_and_a_post_that_opens_that_fight(console, arena):
    console.press(console.open("sheet"), SAVE, MARC)
    console.press(console.open("npc"), SAVE, VOYOU)
    weigh = "Voir les chances et le message"
    assert "deux camps" in console.press(console.open("builder"), weigh, {"count-Marc": "1"}).text
    fields = {"count-Marc": "1", "count-Voyou": "2", "pace": "fast", "dice": "bot", "deadline": "48"}
    shown = console.press(console.open("builder"), weigh, fields)
    marc, thugs = (int(re.match(r"\d+", one.text)[0]) for one in shown.soup.select(".big"))
    assert (marc > thugs, 99 <= marc + thugs <= 101) == (True, True)
    post = shown.soup.select_one("#opening").text
    topic = arena.open(post)
    console.poll()
    with console.ledger() as ledger:
        fight = ledger.fights.latest(topic)
    assert (list(fight.scene.fighters), fight.settings.pace) == (["Marc", "Voyou 1", "Voyou 2"], "fast")
    assert (fight.seats["Voyou 1"].is_secret, "Force" in post) == (True, False)


def test_a_system_is_tried_mended_saved_and_renamed(console, arena):
    page = console.open("system")
    text = page.fields()["text"]
    assert "Ce que le bot a compris" in page.text and page.soup.select(".thread .told")
    wrong = console.press(page, SAVE, {"text": f"nomm = 3\n{text}"})
    assert (wrong.status, "Ligne 1" in wrong.text, wrong.fields()["text"]) == (422, True, f"nomm = 3\n{text}")
    unclosed = console.press(page, SAVE, {"text": 'nom = "Brume'}).soup.select("[role=alert]")[-1]
    assert (unclosed.code.text, "`" in unclosed.text) == ('"', False)
    saved = console.press(wrong, SAVE, {"text": text})
    console.press(saved, SAVE, {"text": text.replace("Mon système", "Brume")})
    topic = arena.open("!combat")
    console.poll()
    with console.ledger() as ledger:
        assert ledger.fights.latest(topic).settings.system == "brume"
