"""Turns what a page shows into the procedure's inputs, in the order that they are to count."""

from collections.abc import Iterator, Sequence

from adapters.forum import Account, Post
from forumbot.audit.signing import Signer
from forumbot.clerk.replying import answers_left
from forumbot.clerk.visit import Visit
from forumbot.ledger import Ledger
from forumbot.messages import references
from forumbot.procedure.inputs import DeletedPost, EditedPost, Input, NewPost, ReplySeen
from forumbot.procedure.ports import House
from forumbot.reading import board


class Arrivals:
    def __init__(self, ledger: Ledger, house: House, bot: Account, signer: Signer | None) -> None:
        self._ledger, self._house, self._bot, self._signer = ledger, house, bot, signer

    def inputs(self, visit: Visit, posts: Sequence[Post], deleted: Sequence[int]) -> Iterator[Input]:
        """Each is made once the one before it is stored.

        Nothing says whether a member changed a post before throwing the forum's dice or on seeing them. So that the
        dice stand, that member's edits and deletions come last.
        """
        known = {post.id: was for post in posts if (was := self._ledger.posts.get(post.id))}
        thrown = [post for post in posts if self._is_dice(post) and post.id not in known]
        rollers = {one.roller for post in thrown for one in board.read_rolls(post.body, self._house.dice_images)}
        renamed = {post.author.id for post in posts if post.author.name in rollers}
        gone = [was for was in map(self._ledger.posts.get, deleted) if was]
        late = {was.id for was in (*gone, *known.values()) if was.author.name in rollers or was.author.id in renamed}
        yield from self._changes(visit, [(was.id, None) for was in gone if was.id not in late])
        for post, following in zip(posts, [*posts[1:], None], strict=False):
            if post.author.id == self._bot.id:
                yield from self._replies_in(visit, post)
            elif post.id not in known:
                yield NewPost(
                    post, self._is_dice(following), answers_left(self._ledger, self._house, post.author, visit.now) <= 0
                )
            elif post.id not in late:
                yield from self._changes(visit, [(post.id, post)])
        yield from self._changes(visit, [(post.id, post) for post in posts if post.id in late])
        yield from self._changes(visit, [(was.id, None) for was in gone if was.id in late])

    def _changes(self, visit: Visit, changed: Sequence[tuple[int, Post | None]]) -> Iterator[Input]:
        """Each known post with what it has become; None if it is gone."""
        for number, post in changed:
            was = self._ledger.posts.get(number)
            if was and post is None and not was.is_deleted:
                yield DeletedPost(was)
            elif was and post and was.fight and (post.body != was.body or was.is_deleted):
                is_throttled = answers_left(self._ledger, self._house, was.author, visit.now) <= 0
                yield EditedPost(was, post.body, self._ledger.posts.is_latest(was), is_throttled)

    def _replies_in(self, visit: Visit, post: Post) -> Iterator[Input]:
        outbox = self._ledger.outbox
        for reference in () if post.is_queued else references.found_in(post.body):
            if (reply := outbox.by_reference(reference)) is None:
                continue
            if self._signer and reply.state != "seen":
                self._signer.witness(reply, post, visit.now)
            outbox.mark_seen(reply, post.id)
            if reply.fight == visit.fight.key:
                is_last = reply.state != "seen" and not visit.has_news and not outbox.first_unfinished(reply.topic)
                yield ReplySeen(post.id, reply.prompt, is_last)

    def _is_dice(self, post: Post | None) -> bool:
        return post is not None and post.author.id is not None and post.author.id == self._house.dice_account
