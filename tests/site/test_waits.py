"""The list of fights blames nobody for time that was not theirs."""

from dataclasses import replace

import pytest

from forumbot.daemon.problems import Problems
from tests.site.forum import DUEL, PUBLIC, words_of

HOUR = 3600


def listing(forum):
    return words_of(forum.moderator().get("/fr/index.html"))


def test_a_wait_counts_from_when_the_thread_showed_it(forum):
    forum.post("MJ", DUEL, is_answered=False)
    forum.ledger.topics.save(replace(forum.ledger.topics.get(PUBLIC), is_locked=True))
    forum.now += 50 * HOUR
    assert "attendue" not in listing(forum)
    assert "personne ne peut y répondre" in listing(forum)
    assert "La réponse du bot n’est pas encore visible" in listing(forum)
    forum.add_topic(PUBLIC, "Rixe")
    forum.answer()
    forum.now += 3 * HOUR
    assert "Intention attendue : Aude Depuis 3 heures (17/01/2027 10:10)" in listing(forum)


def test_a_pause_shows_who_and_since_when_and_is_not_counted(forum):
    forum.post("MJ", DUEL)
    forum.post("MJ", "!pause")
    forum.now += 100 * HOUR
    assert "En pause. Demandée par MJ le 15/01/2027 08:20." in listing(forum)
    assert "attendue" not in listing(forum)
    forum.post("MJ", "!reprise")
    forum.now += 5 * HOUR
    assert "5 heures hors pauses" in listing(forum)
    assert "En pause" not in listing(forum)


def test_a_leave_shows_until_it_ends(forum):
    forum.post("MJ", DUEL)
    forum.post("Aude", "!absent 3 jours")
    forum.now += 48 * HOUR
    for client in (forum.visitor(), forum.moderator()):
        said = words_of(client.get("/fr/fight-1-1.html"))
        assert "Absence d’Aude jusqu’au 18/01/2027 08:20. Demandée par Aude le 15/01/2027 08:20." in said
        assert "10 minutes hors pauses" in said
    forum.now += 48 * HOUR
    assert "Absence" not in listing(forum)


def test_a_fight_whose_topic_is_gone_is_not_listed_as_finished(forum):
    forum.duel()
    forum.ledger.topics.save(replace(forum.ledger.topics.get(PUBLIC), whereabouts="gone", left_at=forum.now))
    Problems(forum.ledger, lambda: forum.now).report("unreadable", PUBLIC, "HTTP 404")
    said = words_of(forum.moderator().get("/fr/index.html"))
    assert ("Interrompus" in said, "Terminés" in said, "a été supprimé" in said) == (True, False, True)


@pytest.mark.parametrize(("whereabouts", "badge"), [("moved", "Sujet déplacé"), ("gone", "Sujet disparu")])
def test_a_fight_whose_topic_has_left_is_not_running_nor_public(forum, whereabouts, badge):
    forum.duel()
    topic = forum.ledger.topics.get(PUBLIC)
    forum.ledger.topics.save(replace(topic, whereabouts=whereabouts, left_at=forum.now))
    for page in ("index", "fight-1-1"):
        said = words_of(forum.moderator().get(f"/fr/{page}.html"))
        assert (said.count(badge), "En cours" in said, "attendue" in said) == (1, False, False)
    visitor = forum.visitor()
    assert [visitor.get(f"/fr/{page}.html").status_code for page in ("fight-1-1", "roll-1-1-1")] == [404, 404]
    assert "Aude" not in visitor.get("/fr/index.html").text + visitor.get("/fr/rolls.html").text
    forum.ledger.topics.save(topic)
    assert "En cours" in words_of(visitor.get("/fr/fight-1-1.html"))
