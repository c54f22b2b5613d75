"""The members' posts as they were read. A text is kept only if it bears on play."""

from functools import lru_cache

from sqlite_utils import Database

from adapters.forum import Account, Post
from adapters.tree import Kind, Node
from forumbot.ledger.codec import Codec
from forumbot.model.memo import KnownPost, Memo

TREE: Codec[Node] = Codec(Node, omits_defaults=True)
MEMO: Codec[Memo] = Codec(Memo)
HOUR = 3600


# An edited post is looked up twice, and unpacking a large one is much of its cost.
_tree = lru_cache(maxsize=1)(TREE.unpack)


class Posts:
    def __init__(self, db: Database) -> None:
        self._db = db

    def get(self, post: int) -> KnownPost | None:
        query = "SELECT topic, fight, author, author_id, body, memo, led_to_roll, is_deleted FROM posts WHERE id = ?"
        row = self._db.execute(query, [post]).fetchone()
        if row is None:
            return None
        topic, fight, author, author_id, body, memo, led_to_roll, is_deleted = row
        tree = _tree(body) if body else Node(Kind.SPAN)
        account = Account(author, author_id)
        return KnownPost(post, topic, fight, account, tree, MEMO.from_json(memo), bool(led_to_roll), bool(is_deleted))

    def save(self, topic: int, fight: str, post: Post, memo: Memo, now: float, *, keeps_text: bool) -> None:
        """Once a post has led to a roll, the text that did so stays in `first_body`, whatever the edits."""
        body = TREE.pack(post.body) if keeps_text else None
        self._db.execute(
            """INSERT INTO posts (id, topic, fight, author, author_id, url, read_at, body, memo)
            VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?)
            ON CONFLICT (id) DO UPDATE SET
                first_body = CASE WHEN led_to_roll THEN coalesce(first_body, body) END,
                body = excluded.body, memo = excluded.memo, fight = excluded.fight, is_deleted = 0""",
            [post.id, topic, fight, post.author.name, post.author.id, post.url, now, body, MEMO.to_json(memo)],
        )

    def mark_led_to_roll(self, posts: tuple[int, ...]) -> None:
        for post in posts:
            self._db.execute("UPDATE posts SET led_to_roll = 1 WHERE id = ?", [post])

    def mark_deleted(self, post: int) -> None:
        self._db.execute("UPDATE posts SET is_deleted = 1 WHERE id = ?", [post])

    def is_latest(self, post: KnownPost) -> bool:
        query = "SELECT 1 FROM posts WHERE topic = ? AND author_id = ? AND id > ? AND NOT is_deleted LIMIT 1"
        return self._db.execute(query, [post.topic, post.author.id, post.id]).fetchone() is None

    def first_of(self, topic: int, fight: str) -> int:
        query = "SELECT coalesce(min(id), 0) FROM posts WHERE topic = ? AND fight = ?"
        return int(self._db.execute(query, [topic, fight]).fetchone()[0])

    def was_any_passed_over(self, topic: int, after: int) -> bool:
        query = "SELECT 1 FROM posts WHERE topic = ? AND fight = '' AND id > ? LIMIT 1"
        return self._db.execute(query, [topic, after]).fetchone() is not None

    def authors(self, topic: int) -> list[Account]:
        """Each under the name that they last wrote with."""
        query = "SELECT author, author_id, max(id) FROM posts WHERE topic = ? AND author_id NOT NULL GROUP BY author_id"
        return [Account(name, number) for name, number, _ in self._db.execute(query, [topic])]

    def last_from(self, topic: int, post: int) -> int:
        """The newest post that is known in the topic, or `post` if none came after it."""
        query = "SELECT coalesce(max(id), ?1) FROM posts NOT INDEXED WHERE id > ?1 AND topic = ?2"
        return int(self._db.execute(query, [post, topic]).fetchone()[0])

    def answers_in_last_hour(self, account: int, now: float) -> int:
        query = "SELECT count(*) FROM answers WHERE account = ? AND at > ?"
        return int(self._db.execute(query, [account, now - HOUR]).fetchone()[0])

    def count_answers(self, account: int, now: float, count: int) -> None:
        self._db.execute("DELETE FROM answers WHERE at <= ?", [now - HOUR])
        self._db.conn.executemany("INSERT INTO answers (account, at) VALUES (?, ?)", [(account, now)] * count)
