"""The operator's word that the bot may go on. The next poll acts on it."""

from forumbot.errors import UserError
from forumbot.ledger import Ledger
from forumbot.ledger.health import FORUM, STOPPING


def release(ledger: Ledger, topic: int | None, *, skips: bool = False) -> str:
    """With no topic, the whole forum. It gives what the bot will do."""
    with ledger.transaction():
        return _release_forum(ledger) if topic is None else _release_topic(ledger, topic, skips=skips)


def _release_forum(ledger: Ledger) -> str:
    problems = [problem for kind in STOPPING if (problem := ledger.health.problem(kind, FORUM))]
    if not problems:
        raise UserError(
            "The forum has not refused the bot. To release a topic, give its number: see `forumbot status`."
        )
    ledger.health.remove(problems[0])
    plan = "start afresh with this ledger" if problems[0].kind == "forgotten" else "try the forum again"
    return f"The bot will {plan} at its next poll."


def _release_topic(ledger: Ledger, topic: int, *, skips: bool) -> str:
    kinds = {problem.kind for problem in ledger.health.problems() if problem.topic == topic}
    if not kinds:
        raise UserError(f"Topic {topic} is not stuck. `forumbot status` lists those that are.")
    ledger.topics.release(topic, skips=skips)
    if "frozen" in kinds:
        plan = "go on from the fight as this ledger knows it, and tell the GM"
    elif skips:
        plan = "give up what is stuck"
    else:
        plan = "read it again, and send its reply if that is still missing"
    return f"Topic {topic} is released. At its next poll, the bot will {plan}."
