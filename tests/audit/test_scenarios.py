"""Every scripted fight, in every system, with sealed dice in place of its own."""

import re
from pathlib import Path

import pytest

from forumbot.audit import forgetting
from forumbot.audit.roll_log import RollLog
from forumbot.audit.sealing import SealedDealer
from forumbot.audit.verification import Verification
from forumbot.ledger import Ledger
from forumbot.offline import replay, scenario

SCENARIOS = sorted(Path(__file__).parents[1].glob("scenarios/*.toml"))


@pytest.mark.parametrize("path", SCENARIOS, ids=lambda path: path.stem)
def test_it_verifies_before_and_after_its_members_are_forgotten(path, monkeypatch):
    ledger = Ledger.in_memory()
    monkeypatch.setattr(replay, "ScriptedDealer", lambda faces: SealedDealer(ledger))
    monkeypatch.setattr(scenario, "Thread", lambda *settings: replay.Thread(*settings, ledger=ledger))
    script, thread = scenario.stage(path)
    list(scenario.play(path, script, thread))
    dice = [(row.faces, row.total, row.proof) for row in RollLog(ledger, "moderator").each()]
    authors = {post.author for _, post in thread.posts.values()} - {replay.BOT}
    for author in [None, *authors]:
        if author:
            forgetting.forget(ledger, forgetting.find(ledger, f"#{author.id}"), "fr", thread.now)
        verification = Verification()
        verification.check_ledger(ledger)
        assert verification.tally.listed == len(dice)
    assert [(row.faces, row.total, row.proof) for row in RollLog(ledger, "moderator").each()] == dice
    keys = [head.fight for head in RollLog(ledger, "moderator").heads()]
    left = repr(
        [(ledger.fights.get(key), ledger.steps.since(key, 0), list(ledger.journal.entries(key))) for key in keys]
    )
    assert [author.name for author in authors if re.search(rf"\b{re.escape(author.name)}\b", left)] == []
