"""The replies that are to be sent, and those that were."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Literal

from sqlite_utils import Database

from forumbot.ledger.codec import Codec
from forumbot.messages.message import Message

MESSAGE: Codec[Message] = Codec(Message, omits_defaults=True)
NO_PROMPT = -1

State = Literal[
    "waiting",  # unsent, and later replies merge into it
    "ready",  # unsent, and its text is final
    "doubtful",  # a request may have reached the forum
    "accepted",  # the forum took it, and the topic does not show it yet
    "queued",  # the forum holds it for approval
    "seen",
    "dropped",  # on the operator's word
]
_UNFINISHED = "state NOT IN ('seen', 'dropped')"


@dataclass(frozen=True, slots=True)
class Reply:
    id: int
    topic: int
    fight: str
    reference: str
    state: State
    message: Message
    prompt: int  # the fight's count of waits when it was written
    not_before: float
    attempts: int
    sent_at: float
    sent_after: int  # the topic's last post at that time
    looks: int  # the readings since then that did not show it
    resends: int
    is_carried: bool  # the relay gave it to a person to paste

    @property
    def is_unsent(self) -> bool:
        return self.state in ("waiting", "ready")


class Outbox:
    def __init__(self, db: Database) -> None:
        self._db = db

    def queue(
        self,
        topic: int,
        fight: str,
        message: Message,
        prompt: int,
        now: float,
        not_before: float,
        new_reference: Callable[[], str],
    ) -> None:
        """A reply that has not left yet takes the new one in: every result, and only the latest prompt."""
        if waiting := self.waiting(topic):
            self._db.execute(
                "UPDATE outbox SET fight = ?, message = ?, prompt = ?, not_before = min(not_before, ?) WHERE id = ?",
                [fight, MESSAGE.pack(waiting.message.followed_by(message)), prompt, not_before, waiting.id],
            )
            return
        self._db.execute(
            """INSERT INTO outbox (topic, fight, reference, state, message, prompt, queued_at, not_before)
            VALUES (?, ?, ?, 'waiting', ?, ?, ?, ?)""",
            [topic, fight, new_reference(), MESSAGE.pack(message), prompt, now, not_before],
        )

    def waiting(self, topic: int) -> Reply | None:
        return self._one(f"{_UNFINISHED} AND state = 'waiting' AND topic = ? ORDER BY id DESC", topic)

    def first_unfinished(self, topic: int) -> Reply | None:
        """Replies leave in order, each once the one before it has been seen."""
        return self._one(f"{_UNFINISHED} AND topic = ? ORDER BY place, id", topic)

    def unfinished(self, topic: int) -> list[Reply]:
        return self._all(f"{_UNFINISHED} AND topic = ? ORDER BY place, id", topic)

    def by_reference(self, reference: str) -> Reply | None:
        return self._one("reference = ?", reference)

    def topics_due(self, now: float) -> list[int]:
        """Those with a reply to send or to look for, the longest waiting first."""
        query = f"SELECT topic FROM outbox WHERE {_UNFINISHED} AND not_before <= ? GROUP BY topic ORDER BY min(id)"
        return [row[0] for row in self._db.execute(query, [now])]

    def has_any_of(self, topic: int, posts: list[int]) -> bool:
        shown = self._db.execute("SELECT post FROM outbox WHERE topic = ? AND post >= ?", [topic, min(posts)])
        return not {row[0] for row in shown}.isdisjoint(posts)

    def count_unfinished(self) -> int:
        return int(self._db.execute(f"SELECT count(*) FROM outbox WHERE {_UNFINISHED}").fetchone()[0])

    def split(self, reply: Reply, head: Message, rest: Message, reference: str) -> None:
        """`head` becomes a reply of its own, which leaves first."""
        self._db.execute("UPDATE outbox SET message = ? WHERE id = ?", [MESSAGE.pack(rest), reply.id])
        self._db.execute(
            """INSERT INTO outbox (topic, fight, reference, state, message, prompt, queued_at, not_before, place)
            SELECT topic, fight, ?, 'ready', ?, ?, queued_at, not_before, place - 1 FROM outbox WHERE id = ?""",
            [reference, MESSAGE.pack(head), NO_PROMPT, reply.id],
        )

    def mark_attempt(self, reply: Reply, now: float, after: int) -> None:
        self._db.execute(
            """UPDATE outbox SET state = 'doubtful', attempts = attempts + 1, sent_at = ?, sent_after = ?, looks = 0
            WHERE id = ?""",
            [now, after, reply.id],
        )

    def mark_carried(self, reply: Reply, now: float, after: int) -> None:
        if reply.is_unsent:
            self.mark_attempt(reply, now, after)
        self._db.execute("UPDATE outbox SET is_carried = 1 WHERE id = ?", [reply.id])

    def mark(self, reply: Reply, state: State) -> None:
        self._db.execute("UPDATE outbox SET state = ? WHERE id = ?", [state, reply.id])

    def count_look(self, reply: Reply) -> None:
        self._db.execute("UPDATE outbox SET looks = looks + 1 WHERE id = ?", [reply.id])

    def send_again(self, reply: Reply) -> None:
        """Nothing merges into it any more: should the first copy show after all, it must stand for the whole reply."""
        self._db.execute("UPDATE outbox SET state = 'ready', resends = resends + 1 WHERE id = ?", [reply.id])

    def drop_all(self, topic: int) -> None:
        self._db.execute(f"UPDATE outbox SET state = 'dropped' WHERE {_UNFINISHED} AND topic = ?", [topic])

    def mark_seen(self, reply: Reply, post: int) -> None:
        self._db.execute("UPDATE outbox SET state = 'seen', post = ? WHERE id = ?", [post, reply.id])

    def _one(self, where: str, value: int | str) -> Reply | None:
        return next(iter(self._all(f"{where} LIMIT 1", value)), None)

    def _all(self, where: str, value: int | str) -> list[Reply]:
        rows = self._db.execute(
            f"""SELECT id, topic, fight, reference, state, message, prompt, not_before, attempts,
            coalesce(sent_at, 0), sent_after, looks, resends, is_carried FROM outbox WHERE {where}""",
            [value],
        )
        return [
            Reply(id_, topic, fight, reference, state, MESSAGE.unpack(message), *rest)
            for id_, topic, fight, reference, state, message, *rest in rows
        ]
