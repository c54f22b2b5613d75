"""All that can happen to a fight."""

from dataclasses import dataclass

from adapters.forum import Account, Post
from adapters.tree import Node
from forumbot.model.memo import CommandText, KnownPost


@dataclass(frozen=True, slots=True)
class NewPost:
    post: Post
    dice_follow: bool = False  # the forum's own dice are in the very next post, so the bot must not roll in their place
    is_throttled: bool = False  # the author has had all their answers for the hour


@dataclass(frozen=True, slots=True)
class EditedPost:
    was: KnownPost
    body: Node
    is_latest: bool  # of its author's posts in the topic
    is_throttled: bool = False


@dataclass(frozen=True, slots=True)
class DeletedPost:
    was: KnownPost
    is_split_off: bool = False  # a moderator took it to another topic


@dataclass(frozen=True, slots=True)
class ReplySeen:
    """One of the bot's posts is in the thread."""

    post: int
    prompt: int  # the wait that it tells of
    is_last: bool  # the bot has nothing more to say, so all that it has said is in the thread


@dataclass(frozen=True, slots=True)
class Tick:
    """A look at the clock. Give it only once the topic has been read to its end."""


@dataclass(frozen=True, slots=True)
class Interrupted:
    """The bot has lost track of the thread for a while, so the present wait starts afresh."""


@dataclass(frozen=True, slots=True)
class TimeSkipped:
    """No time counts between that moment and now: the clock has jumped, either way, or the topic was out of reach."""

    since: float


@dataclass(frozen=True, slots=True)
class Orders:
    """A GM's commands that come from outside the thread: the console, or a roster file."""

    author: Account
    commands: tuple[CommandText, ...]
    is_private: bool = False  # as in a staff topic: the sheets of NPCs are secret
    plays_on: bool = True  # False to set a scene up, and play none of it


@dataclass(frozen=True, slots=True)
class Fault:
    """The bot itself failed on this input, which is skipped."""

    failed: "Input"


Input = NewPost | EditedPost | DeletedPost | ReplySeen | Tick | Interrupted | TimeSkipped | Orders | Fault
