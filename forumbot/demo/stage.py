"""Sets up the practice forum, the daemon and the site, on loopback."""

import os
import secrets
from collections.abc import Iterator
from contextlib import ExitStack, closing, contextmanager
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory

from forumbot import languages
from forumbot.daemon import Daemon, Pace
from forumbot.demo.script import APOTHECARY, FENCER
from forumbot.errors import UserError
from forumbot.languages import Language, load
from forumbot.ledger import Ledger
from forumbot.practice import Board, HeaderLink, create_app
from forumbot.settings.config import Config, ForumSettings, SiteSettings, WatchSettings
from forumbot.settings.starter import own_zone
from forumbot.site import serve_site
from forumbot.web.serving import serve

BOT = "forumbot"
POLL_SECONDS = 0.5
POSTS_PER_PAGE = 50  # the scripted fight fits on one
_PACE = Pace(POLL_SECONDS, short_cycle=3, short_cycle_spacing=1)  # a visitor who edits a post sees the effect at once


@dataclass(frozen=True, slots=True)
class Stage:
    board: Board
    section: int
    daemon: Daemon
    ledger: Ledger
    forum_url: str
    site_url: str
    token: str


@contextmanager
def set_up(language: Language, database: Path | None, port: int) -> Iterator[Stage]:
    """The site takes the port after the forum's; with port 0, both take any that is free."""
    words = load(language, "demo")["board"]
    password, token = secrets.token_urlsafe(), secrets.token_hex(10)
    board = Board(language=language, page_size=POSTS_PER_PAGE)
    section = board.add_section(words["section"], words["description"]).id
    gm = board.add_member(words["gm"], rank=words["gm_rank"], is_staff=True)
    for player in (FENCER, APOTHECARY):
        board.add_member(player, rank=words["player_rank"])
    board.add_member(BOT, password, rank=words["bot_rank"], is_bot=True)
    with ExitStack() as stack:
        forum_url = stack.enter_context(serve(create_app(board), port=port))
        config = Config(
            language=language,
            database=database or Path(stack.enter_context(TemporaryDirectory()), "demo.db"),
            gms=(gm.id,),
            timezone=own_zone(),
            texts=Path(languages.__file__).with_name(language) / "practice-texts.toml",
            dice_account=board.dice_account.id,
            forum=ForumSettings(url=forum_url, engine="forumactif", account=BOT, spacing=0),
            watch=WatchSettings(
                sections=(section,), public_sections=(section,), duels=True, poll_interval=POLL_SECONDS
            ),
            site=SiteSettings(port=port and port + 1),
        )
        site_url = stack.enter_context(serve_site(config, token))
        board.link = HeaderLink(words["site"], site_url)
        # Last, so that a busy port leaves no empty ledger behind.
        _claim(config.database)
        ledger = stack.enter_context(Ledger.open(config.database))
        daemon = stack.enter_context(closing(Daemon(config, ledger, config.forum.connect(password), pace=_PACE)))
        daemon.poll()  # what a first poll finds is history, so it comes before the first post
        yield Stage(board, section, daemon, ledger, forum_url, site_url, token)


def _claim(path: Path) -> None:
    try:
        os.close(os.open(path, os.O_CREAT | os.O_EXCL, 0o600))
    except FileExistsError:
        raise UserError(f"{path}: this file exists, and the demo needs a new ledger. Choose another name.") from None
    except OSError as error:
        raise UserError(f"{path}: cannot be created ({error.strerror}). Check the folder and its rights.") from error
