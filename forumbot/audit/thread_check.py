"""Compares sound chains with what the forum shows, which whoever holds the ledger cannot quietly rewrite."""

import json
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field
from itertools import filterfalse

from adapters.forum import Forum, Post, Unavailable, Unreadable
from adapters.tree import Kind, Node, own_text
from forumbot.audit import bot_posts, formula
from forumbot.audit.bot_posts import SEAL_DIGITS
from forumbot.audit.chain_check import Trace
from forumbot.clerk import NO_TOPIC
from forumbot.ledger import Ledger
from forumbot.ledger.chain import Fields, Head, topic_of
from forumbot.ledger.outbox import Reply
from forumbot.messages import references
from forumbot.messages.message import Message


@dataclass(slots=True)
class Findings:
    topics: int = 0
    posts: int = 0  # of the bot
    faults: dict[str, None] = field(default_factory=dict)  # in order, each once
    notes: list[str] = field(default_factory=list)


def compare(
    forum: Forum, traces: Iterable[Trace], ledger: Ledger | None, progress: Callable[[list[int]], Iterable[int]] = iter
) -> Findings:
    """`ledger` is None for an export."""
    by_topic: dict[int, dict[str, Trace]] = defaultdict(dict)
    for trace in traces:
        by_topic[topic_of(trace.fight)][trace.fight] = trace
    seen: dict[int, list[tuple[str, int]]] = defaultdict(list)
    query = "SELECT topic, reference, post FROM outbox WHERE state = 'seen'"
    for topic, reference, post in ledger.db.execute(query) if ledger else ():
        seen[topic].append((reference, post))
    findings, bot = Findings(), forum.log_in()
    for topic in progress(sorted({*by_topic, *seen} - {NO_TOPIC})):
        try:
            view = forum.read_topic(topic, None, {})
        except (Unreadable, Unavailable) as error:
            known = ledger.topics.get(topic) if ledger else None
            if known and known.whereabouts:
                findings.notes.append(f"Topic {topic} was deleted or moved out of sight, so it is not compared.")
            else:
                findings.faults[f"topic {topic}: it cannot be read. {error}"] = None
            continue
        posts = {one.post.id: one.post for one in view.sightings if one.post and not one.post.is_queued}
        check = _TopicCheck(topic, posts, bot.id, by_topic[topic], seen[topic], ledger)
        findings.topics += 1
        findings.posts += len(check.replies)
        findings.faults |= dict.fromkeys(f"topic {topic}, post {post}: {fault}." for post, fault in check.faults())
        findings.notes += check.notes()
    return findings


class _TopicCheck:
    def __init__(
        self,
        topic: int,
        posts: dict[int, Post],
        bot: int | None,
        traces: dict[str, Trace],
        seen: list[tuple[str, int]],
        ledger: Ledger | None,
    ) -> None:
        """`seen` is the reference and the post of each reply that the outbox says the thread has shown."""
        self._seen = seen
        self._topic, self._posts, self._traces, self._ledger = topic, posts, traces, ledger
        own = [post for post in posts.values() if post.author.id == bot]
        self.replies = {post.id: bot_posts.replies_in(post.body) for post in own}
        for _, record in self._sightings():
            if record["kind"] == "posted" and (post := posts.get(record["post"])) and post.author.id != bot:
                pasted = _pasted(post, record["reference"], record["fingerprint"])
                self.replies.setdefault(post.id, {}).update(pasted)
        texts = [(post.id, bot_posts.whole_text(post.body)) for post in posts.values() if post.id in self.replies]
        self._heads = [(post, head) for post, text in texts for head in bot_posts.heads_in(text)]
        self._seals = [(post, seal) for post, text in texts for seal in bot_posts.seals_in(text)]
        # By reference alone, since staff may merge two posts, and a forum may merge two replies.
        self._texts = {reference: text for found in self.replies.values() for reference, text in found.items()}

    def faults(self) -> list[tuple[int, str]]:
        found = [*self._head_faults(), *self._seal_faults(), *self._sighting_faults(), *self._text_faults()]
        return sorted(found, key=lambda one: one[0])

    def notes(self) -> Iterator[str]:
        if self._ledger is None:
            known = {seal[:SEAL_DIGITS] for trace in self._traces.values() for seal in trace.seals.values()}
            is_ahead = any(seal not in known for _, seal in self._seals)
            if is_ahead or not all(self._hash_for(head) for _, head in self._heads):
                yield f"Play in topic {self._topic} goes on in the thread past what this export holds."
        changed = dict.fromkeys(
            str(record["post"])
            for _, record in self._sightings()
            if record["kind"] == "digested" and self._fingerprint(record["post"]) != record["fingerprint"]
        )
        if changed:
            yield (
                f"Topic {self._topic}: these players' posts were edited or deleted since they were read, "
                f"so the thread no longer gives their fingerprints: {', '.join(changed)}."
            )

    def _head_faults(self) -> Iterator[tuple[int, str]]:
        for post, head in self._heads:
            found = self._hash_for(head)
            if found and not found.startswith(head.hash):
                yield post, f"it shows another hash for entry {head.length} of fight {head.fight}: one was rewritten"
            elif not found and self._ledger:
                yield post, f"it tells of entry {head.length} of fight {head.fight}, which the ledger does not hold"

    def _seal_faults(self) -> Iterator[tuple[int, str]]:
        query = "SELECT hash FROM seals WHERE topic = ?"
        known = (
            {row[0][:SEAL_DIGITS] for row in self._ledger.db.execute(query, [self._topic])} if self._ledger else None
        )
        for post, seal in self._seals:
            if known is not None and seal not in known:
                yield post, "it shows a seal which the ledger does not hold"

    def _hash_for(self, head: Head) -> str:
        trace = self._traces.get(head.fight)
        if (found := trace.hash_at(head.length) if trace else "") or self._ledger is None:
            return found
        # The daemon may have gone on since the chain was checked.
        query = "SELECT hash FROM entries WHERE fight = ? AND position = ?"
        row = self._ledger.db.execute(query, [head.fight, head.length]).fetchone()
        return str(row[0])[: bot_posts.HEAD_DIGITS] if row else ""

    def _sighting_faults(self) -> Iterator[tuple[int, str]]:
        for trace, record in self._sightings():
            post = record["post"]
            if record["kind"] == "posted":
                text = self._texts.get(record["reference"])
                if text is None or formula.fingerprint(text) != record["fingerprint"]:
                    yield post, self._changed(post)
            elif record["kind"] == "published" and post in self.replies:
                is_shown = any(trace.seals[record["seal"]][:SEAL_DIGITS] in one for one in self.replies[post].values())
                if not is_shown and not any(at == post and head.fight == trace.fight for at, head in self._heads):
                    yield post, f"it does not show seal {record['seal']} of fight {trace.fight}"
            elif record["kind"] == "published":
                yield post, self._changed(post)

    def _text_faults(self) -> Iterator[tuple[int, str]]:
        """The outbox also tells of an edit that was made before the bot read its post back."""
        if self._ledger is None:
            return
        yield from ((post, self._changed(post)) for reference, post in self._seen if reference not in self._texts)
        if any(trace.erasures for trace in self._traces.values()):
            return
        for post, found in self.replies.items():
            for reference, text in found.items():
                reply = self._ledger.outbox.by_reference(reference)
                if reply and reply.message != Message() and not _says(text, reply):
                    yield post, self._changed(post)

    def _changed(self, post: int) -> str:
        return "this post of the bot was " + ("edited" if post in self._posts else "deleted")

    def _sightings(self) -> Iterator[tuple[Trace, Fields]]:
        return ((trace, json.loads(record)) for trace in self._traces.values() for record in trace.sightings)

    def _fingerprint(self, post: int) -> str | None:
        return formula.fingerprint(own_text(self._posts[post].body)) if post in self._posts else None


def _pasted(post: Post, reference: str, fingerprint: str) -> dict[str, str]:
    """A GM who carried a reply may have words of his own before it or after it."""
    lines = bot_posts.replies_in(post.body).get(reference, "").splitlines()
    lines = lines[: next((at for at, line in enumerate(lines, 1) if references.opening(line) == reference), 0)]
    ends = ("\n".join(lines[start:]) for start in range(len(lines)))
    found = next((end for end in ends if formula.fingerprint(end) == fingerprint), None)
    return {reference: found} if found else {}


def _says(text: str, reply: Reply) -> bool:
    """A prompt that was out of date is not sent. A spoiler's title is part of the text on some forums only."""
    unstamped = "".join(filterfalse(bot_posts.is_stamped, text.splitlines()))
    for message in (reply.message, reply.message.without_prompt()):
        body = message.body()
        sent, shown = formula.letters(bot_posts.whole_text(body)), formula.letters(unstamped)
        for title in _titles(body):
            sent, shown = sent.replace(title, ""), shown.replace(title, "")
        if sent == shown:
            return True
    return False


def _titles(node: Node) -> Iterator[str]:
    if node.kind is Kind.SPOILER:
        yield formula.letters(node.label)
    for child in node.children:
        yield from _titles(child)
