"""The one way in, and orders that come from outside the thread."""

import json
from copy import deepcopy

import pytest

from adapters import bbcode
from adapters.forum import Post
from forumbot.clerk import NO_TOPIC
from forumbot.errors import UserError
from forumbot.languages import LANGUAGES, load
from forumbot.ledger.fights import FIGHT
from forumbot.model.events import Overridden
from forumbot.model.question import Doubt
from forumbot.offline.replay import TOPIC, ScriptedDealer
from forumbot.procedure.commands.table import COMMANDS
from forumbot.procedure.entry import apply
from forumbot.procedure.inputs import NewPost
from forumbot.procedure.ports import Services
from tests.thread import ACCOUNTS, GUILLAUME, Game, duel

RELEASED = """combat pj pnj arme fiche action jet demande modif effet surprise corrige annule choix suite hors pause
reprise fin alias ordre délègue absent état chances journal aide"""


def test_an_input_changes_neither_the_fight_that_it_is_given_nor_the_ledger():
    game = duel(", rythme rapide")
    ledger, fight = game.thread.ledger, game.fight
    before = deepcopy(fight), ledger.db.conn.total_changes
    services = Services(game.thread.clerk.house, ScriptedDealer({}), (), ledger.steps, ledger.sheets)
    post = Post(9, ACCOUNTS["MJ"], bbcode.parse("!fiche Guillaume : Force 4\n!action Guillaume : attaque Voyou"))
    result = apply(fight, NewPost(post), services, 0)
    assert (fight, ledger.db.conn.total_changes) == before
    assert (result.fight.scene.round, [sheet.name for sheet in result.sheets]) == (2, ["Guillaume"])
    assert list(result.steps[0].kept) == [0, 1, 2]


@pytest.mark.parametrize("language", LANGUAGES)
def test_each_command_has_its_words_and_keeps_its_name_in_json(language):
    assert load(language, "commands")["commands"].keys() == COMMANDS.keys()
    assert set(RELEASED.split()) <= {command.name for command in COMMANDS.values()}


def test_an_order_from_outside_is_journalled_and_told_in_the_thread():
    game = duel()
    game.thread.clerk.order(TOPIC, ACCOUNTS["MJ"], "!hors Voyou", game.thread.now)
    assert "Le combat est terminé" in game.wait(0)
    logged = [entry.event for entry in game.thread.ledger.journal.entries(game.fight.key)]
    assert Overridden(None, ACCOUNTS["MJ"], "hors", "!hors Voyou") in logged


def test_orders_count_together_or_not_at_all():
    game = Game()
    ledger, clerk = game.thread.ledger, game.thread.clerk
    with pytest.raises(UserError, match="Personne"):
        clerk.order(NO_TOPIC, ACCOUNTS["MJ"], f"{GUILLAUME}!arme Personne : épée", 0)
    assert ledger.sheets.find("ethificat", "Guillaume") is None
    clerk.order(NO_TOPIC, ACCOUNTS["MJ"], GUILLAUME, 0)
    assert ledger.sheets.find("ethificat", "Guillaume").sheet.traits["Force"] == 3
    assert ledger.outbox.count_unfinished() == 0


def test_a_question_stored_by_the_first_format_still_opens():
    stored = json.loads(FIGHT.to_json(duel().fight))
    stored["questions"] = {"2": {"reason": "die_or_total", "fighter": "Guillaume", "number": 7}}
    assert FIGHT.from_json(json.dumps(stored)).questions == {2: (Doubt("die_or_total", "Guillaume", number=7),)}
