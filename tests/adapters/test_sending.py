"""The outcomes that only some engines have, and the doubtful ones."""

import pytest

from adapters.answers import read_answer
from adapters.forum import Sent, Unavailable
from adapters.tree import Kind, own_text
from forumbot.practice import Throw
from tests.adapters.pages import LOGGED_IN, page_of
from tests.adapters.sites import running
from tests.practice.faults import Fault

BBCODE_ENGINES = ["forumactif", "phpbb", "mybb"]


@pytest.fixture
def practice():
    with running("forumactif") as site, site.connect() as forum:
        forum.log_in()
        yield site, forum


@pytest.mark.parametrize("engine", BBCODE_ENGINES)
def test_too_soon_and_too_long_post_nothing(engine):
    with running(engine) as site, site.connect() as forum:
        topic, _ = site.fill(1)
        assert not forum.fits("é" * 70_000)
        assert forum.fits("é" * 40_000) == (engine == "phpbb")  # the others count bytes
        assert forum.reply(topic, "é" * 70_000).outcome is Sent.TOO_LONG
        site.board.flood_seconds = 40
        assert forum.reply(topic, "Premier").outcome is Sent.POSTED
        site.reply("MJ", topic, "Entre deux")
        receipt = forum.reply(topic, "Second")
        assert receipt.outcome is Sent.TOO_SOON
        assert receipt.retry_after == pytest.approx(15 if engine == "phpbb" else 40, abs=5)
        assert len(site.board.posts(topic)) == 3


def test_mybb_merges_and_refuses_duplicates_even_after_a_restart():
    with running("mybb") as site:
        topic, _ = site.fill(1)
        with site.connect() as forum:
            first = forum.reply(topic, "Premier")
            assert forum.reply(topic, "Premier").outcome is Sent.DUPLICATE
        with site.connect() as forum:
            second = forum.reply(topic, "Second")
        assert (first.outcome, second.outcome, second.post) == (Sent.POSTED, Sent.MERGED, first.post)


@pytest.mark.parametrize("fault", [Fault.TIMEOUT, Fault.CUT, Fault.ERROR_AFTER_POST])
def test_a_lost_answer_is_unknown_and_nothing_is_sent_again(practice, fault):
    site, forum = practice
    topic, _ = site.fill(1)
    site.faults.script(fault)
    assert forum.reply(topic, "Bonjour").outcome is Sent.UNKNOWN
    assert len(site.board.posts(topic)) == 2


@pytest.mark.parametrize(("fault", "outcome"), [(Fault.TOO_MANY, Sent.TOO_SOON), (Fault.MAINTENANCE, Sent.UNKNOWN)])
def test_trouble_raises_before_the_send_and_is_a_receipt_during_it(practice, fault, outcome):
    site, forum = practice
    topic, _ = site.fill(1)
    site.faults.script(fault)
    with pytest.raises(Unavailable):
        forum.reply(topic, "Bonjour")
    site.clock.now += 5  # so the first wait is the one between the form and the send
    site.clock.on_sleep[:] = [lambda: site.faults.script(fault)]
    assert forum.reply(topic, "Bonjour").outcome is outcome


def test_maintenance_while_logging_in_is_not_a_refused_password():
    with running("forumactif") as site, site.connect() as forum:
        for _ in range(4):
            site.clock.now += 10
            site.clock.on_sleep[:] = [lambda: site.faults.script(Fault.MAINTENANCE)]
            with pytest.raises(Unavailable):
                forum.log_in()
        assert forum.log_in().id


def test_the_boards_dice_keep_their_shape(practice):
    site, forum = practice
    topic, _ = site.fill(1)
    site.board.roll_dice(topic, site.board.member_named("Maëlys"), Throw("D10", 1, [7]))
    body = forum.read_last_page(topic).sightings[-1].post.body
    marked = [(node.kind, own_text(node)) for node in body.children if node.kind is not Kind.TEXT]
    assert marked == [(Kind.BOLD, "Maëlys"), (Kind.BOLD, "Lancer de dés"), (Kind.RULE, ""), (Kind.BOLD, "7")]


def notice(words):
    return f'<div class="panel"><h1 class="page-title">Informations</h1><p>{words}</p></div>'


FORM = '<form><textarea name="message">{}</textarea><input name="lt" value="5"></form>'
POST = '<div class="post post--6"><div class="content"><div>{}</div></div></div>'


@pytest.mark.parametrize(
    ("content", "outcome"),
    [
        (notice('Enregistré. <a href="/viewtopic?t=1&amp;topic_name#6">Voir</a>'), Sent.POSTED),
        (notice('Enregistré. <a href="/viewtopic?t=1">Voir</a>'), Sent.POSTED),
        (notice('Patientez. <a href="/viewtopic?t=1#6">Voir</a>'), Sent.POSTED),
        (notice('Patientez. <a href="/viewtopic?t=1">Retour</a>'), Sent.UNKNOWN),
        (notice('Il doit être approuvé. <a href="/viewtopic?t=1">Retour</a>'), Sent.QUEUED),
        (notice("Ce sujet est verrouillé."), Sent.LOCKED),
        (notice("Jotain tapahtui."), Sent.UNKNOWN),
        (POST.format("Bonjour") + FORM.format(""), Sent.UNKNOWN),
        (POST.format(notice("Ce sujet est verrouillé.")), Sent.UNKNOWN),
        ('<div class="block-error">Pas deux fois de suite.</div>' + FORM.format("Bonjour"), Sent.REFUSED),
        (FORM.format("Bonjour"), Sent.UNKNOWN),
    ],
)
def test_an_answer_says_not_posted_only_when_it_shows_it(content, outcome):
    sent = page_of(FORM.format("")).form_with("message")
    assert read_answer(page_of(LOGGED_IN + content), sent, "Bonjour").outcome is outcome
