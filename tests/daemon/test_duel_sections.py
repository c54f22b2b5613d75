"""A duel through the daemon, in the sections that the configuration names."""

import pytest
from pydantic import ValidationError

from forumbot.audit.verification import Verification
from forumbot.settings.config import WatchSettings


def test_a_duel_is_played_only_where_it_is_allowed(idle):
    tavern = idle.board.add_section("Taverne").id
    idle.start(sections=[idle.section, tavern], duels=[idle.section])
    marc = idle.board.member_named("Marc")
    allowed, barred = (idle.board.open_topic(one, marc, "Gant", "!défi Badaud").id for one in (idle.section, tavern))
    idle.poll()
    for topic in (allowed, barred):
        idle.say(topic, "Badaud", "!accepte")
    idle.poll(after=60, times=2)
    assert idle.ledger.fights.latest(barred) is None
    idle.say(allowed, "Marc", "!action attaque Badaud")
    idle.poll(after=60, times=2)
    assert (len(idle.rolls(allowed)), idle.ledger.fights.latest(allowed).awaited) == (1, ("Badaud",))
    idle.say(allowed, "Badaud", "!action se rend")
    idle.poll(after=60, times=2)
    assert idle.ledger.fights.latest(allowed).status == "closed"
    Verification().check_ledger(idle.ledger)


def test_a_configuration_that_says_nothing_has_no_duels():
    assert WatchSettings(sections=[1]).duels is False


@pytest.mark.parametrize(("given", "complaint"), [("oui", "should be true, false"), ([4], "section 4 is in `duels`")])
def test_a_mistake_in_the_key_is_named(given, complaint):
    with pytest.raises(ValidationError, match=complaint):
        WatchSettings(sections=[1], duels=given)
