"""The replies that are to be sent, and those that were."""

from collections.abc import Callable
from dataclasses import dataclass

from sqlite_utils import Database

from forumbot.ledger.codec import Codec
from forumbot.messages.message import Message

MESSAGE: Codec[Message] = Codec(Message, omits_defaults=True)


@dataclass(frozen=True, slots=True)
class Reply:
    id: int
    topic: int
    fight: str
    reference: str
    state: str
    message: Message
    prompt: int  # the fight's count of waits when it was written
    not_before: float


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
        return self._one("state = 'waiting' AND topic = ? ORDER BY id DESC", topic)

    def by_reference(self, reference: str) -> Reply | None:
        return self._one("reference = ?", reference)

    def mark_seen(self, reply: Reply, post: int) -> None:
        self._db.execute("UPDATE outbox SET state = 'seen', post = ? WHERE id = ?", [post, reply.id])

    def _one(self, where: str, value: int | str) -> Reply | None:
        query = f"SELECT id, topic, fight, reference, state, message, prompt, not_before FROM outbox WHERE {where}"
        row = self._db.execute(query, [value]).fetchone()
        if row is None:
            return None
        id_, topic, fight, reference, state, message, prompt, not_before = row
        return Reply(id_, topic, fight, reference, state, MESSAGE.unpack(message), prompt, not_before)
