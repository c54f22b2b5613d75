"""Tries each thing that the daemon needs from a forum, and says how to mend what fails."""

import secrets
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial
from typing import Literal

from adapters.client import HtmlForum
from adapters.forum import Account, Bookmark, ForumError, NeedsPerson, Receipt, Sent, TopicSummary
from adapters.tree import own_text, text
from forumbot.errors import UserError
from forumbot.languages import load
from forumbot.ledger import Ledger
from forumbot.messages.styles import bold, lines
from forumbot.settings.config import Config

LOOKS = 3
SECONDS_BETWEEN_LOOKS = 2
LONGEST_FLOOD_WAIT = 90

_QUEUE = (
    "The post waits for a moderator, as each of the bot's would. Ask the administrator to exempt its account "
    "(on phpBB, to take it out of the Newly Registered group)."
)
_ADVICE = {
    Sent.QUEUED: _QUEUE,
    Sent.LOCKED: "The topic is locked. Unlock it, or try another.",
    Sent.TOO_SOON: "Flood control refused it. Try again in a minute.",
    Sent.OVERTAKEN: "Someone posted at the same moment. Try again.",
    Sent.LOGGED_OUT: "The forum dropped the login. Check that `url` is the address that its own links use.",
    Sent.TOO_LONG: "The forum finds even this too long. Ask the administrator to raise the limit.",
}
_RIGHTS = "Ask the administrator to let the bot's account reply there; else fit [forum.profile.reply]."


@dataclass(frozen=True, slots=True)
class Finding:
    verdict: Literal["ok", "warning", "failed"]
    subject: str
    detail: str


class Checkup:
    def __init__(self, config: Config, forum: HtmlForum, sleep: Callable[[float], None]) -> None:
        self._config, self._forum, self._sleep = config, forum, sleep
        self._bot = Account("")
        self._listed: list[TopicSummary] = []

    def run(self, post_in: int | None) -> Iterator[Finding]:
        """It ends at the first thing that needs a person, since trying again could lock the account."""
        try:
            yield (login := _tried("Login", self._log_in))
            if login.verdict == "failed":
                return
            watch = self._config.watch
            for section in watch.sections:
                yield _tried(f"Section {section}", partial(self._list, section))
            unlocked = [one.id for one in sorted(self._listed, key=lambda one: one.is_pinned) if not one.is_locked]
            topics = dict.fromkeys([*([post_in] if post_in else unlocked[:1]), *watch.named_topics])
            if not topics:
                yield Finding("warning", "Topics", "There is no open topic to try. Open one, and run this again.")
            for topic in topics:
                yield from self._try_topic(topic, posts=topic == post_in)
        except NeedsPerson as error:
            yield Finding("failed", "Access", str(error).replace("start the bot again", "run this again"))

    def _try_topic(self, topic: int, *, posts: bool) -> Iterator[Finding]:
        steps = [(f"Topic {topic}", self._read), (f"Reply form of topic {topic}", self._open_form)]
        for subject, step in [*steps, (f"Test post in topic {topic}", self._post)] if posts else steps:
            yield (finding := _tried(subject, partial(step, topic)))
            if finding.verdict == "failed":
                return

    def _log_in(self) -> str:
        self._bot = bot = self._forum.log_in()
        if bot.id is None:
            raise UserError("The account's number was not found. Fit `account` under [forum.profile.board].")
        if bot.id in (*self._config.gms, self._config.dice_account):
            raise UserError(
                f"Account {bot.id} is also in `gms` or `dice_account`, but the bot never answers itself. "
                "Give it an account of its own."
            )
        return f"{bot.name}, account {bot.id}"

    def _list(self, section: int) -> str:
        topics = self._forum.list_topics(section).topics
        self._listed += topics
        return f"{len(topics)} topic(s) on its first page"

    def _read(self, topic: int) -> str:
        view = self._forum.read_last_page(topic)
        authors = dict.fromkeys(one.post.author for one in view.sightings if one.post)
        if all(author.id is None for author in authors):
            raise UserError(
                "No post shows its author's number, so no GM would be known. If they are members, save the page "
                "and fit `topic.author_link` under [forum.profile] with the help of `forumbot inspect`."
            )
        names = ", ".join(
            f"{author.name} ({author.id or 'guest'}{', GM' if author.id in self._config.gms else ''})"
            for author in authors
        )
        return f"“{view.title}”, {len(view.sightings)} post(s) on its last page, by {names}"

    def _open_form(self, topic: int) -> str:
        refusal = self._forum.check_reply_form(topic)
        if refusal and refusal.outcome is not Sent.TOO_SOON:
            raise _refused(refusal)
        return "the bot may reply"

    def _post(self, topic: int) -> str:
        """It carries no reference, which the daemon would take for the sign of a restored backup."""
        words, code = load(self._config.language, "daemon")["doctor"], secrets.token_hex(4)
        markup = self._forum.render(lines([text(words["test_post"].format(code=code)), bold(words["sample"])]))
        since = self._forum.read_last_page(topic).sightings[-1].bookmark
        receipt = self._forum.reply(topic, markup)
        if receipt.outcome is Sent.TOO_SOON and (receipt.retry_after or 0) <= LONGEST_FLOOD_WAIT:
            self._sleep((receipt.retry_after or SECONDS_BETWEEN_LOOKS) + 1)
            receipt = self._forum.reply(topic, markup)
        if receipt.outcome not in (Sent.POSTED, Sent.MERGED, Sent.UNKNOWN):
            raise _refused(receipt)
        return self._read_back(topic, since, code, words["sample"])

    def _read_back(self, topic: int, since: Bookmark, code: str, sample: str) -> str:
        for look in range(LOOKS):
            self._sleep(SECONDS_BETWEEN_LOOKS if look else 0)
            posts = [one.post for one in self._forum.read_topic(topic, since, {}).sightings if one.post]
            post = next((post for post in posts if code in own_text(post.body)), None)
            if post is None:
                continue
            if post.is_queued:
                raise UserError(_QUEUE)
            if post.author.id != self._bot.id:
                raise UserError("It is there, but not seen as the bot's. Fit `topic.author_link` in [forum.profile].")
            if sample not in own_text(post.body) or "[b]" in own_text(post.body):
                raise UserError(f"It came out garbled: see {post.url}, and check that the section allows BBCode.")
            return f"sent and read back, at {post.url}"
        raise UserError(
            "It was sent, but does not show. Look in the topic before trying again: if it is there, fit `topic.post` "
            "with `forumbot inspect`; if not, look in the approval queue."
        )


def check_files(config: Config) -> Iterator[Finding]:
    yield _tried("House rules and bestiary", partial(_check_rules, config))
    yield _tried("Ledger", partial(_check_ledger, config))
    if config.site.enabled:
        yield _tried("Site", lambda: "with a moderator's token" if config.site.token() else "public pages only")
    if config.forum.url.startswith("http:") and not config.forum.is_local:
        yield Finding("warning", "Address", "The password would travel in the clear. Use https if the forum has it.")


def _check_rules(config: Config) -> str:
    house = config.house()
    npcs = {npc.name for npc in config.npcs(house)}
    return f"rules for {len(house.rules)} system(s), {len(npcs)} NPC(s)"


def _check_ledger(config: Config) -> str:
    if not config.database.parent.is_dir():
        raise UserError(f"{config.database}: there is no such folder. Create it, or change `database`.")
    if not config.database.exists():
        return f"{config.database} will be created"
    with Ledger.read(config.database) as ledger:
        count = len(ledger.health.problems())
    return f"{config.database}; {count} thing(s) to see in `forumbot status`" if count else str(config.database)


def _tried(subject: str, check: Callable[[], str]) -> Finding:
    try:
        return Finding("ok", subject, check())
    except NeedsPerson:
        raise
    except (ForumError, UserError) as error:
        return Finding("failed", subject, str(error))


def _refused(receipt: Receipt) -> UserError:
    said = f" The forum says: “{receipt.detail}”" if receipt.detail else ""
    return UserError(_ADVICE.get(receipt.outcome, _RIGHTS) + said)
