"""Pages and dice."""

import d20
from bs4 import BeautifulSoup

from adapters.document import parse_document
from adapters.page import Page
from adapters.posts import find_posts
from adapters.profile import load_profile
from forumbot.audit.sealing import SealedDealer
from forumbot.ledger import Ledger
from forumbot.practice import Board, create_app
from forumbot.procedure.ports import Draw
from rules.dice import parse
from tests.bench.measuring import Figure, ms, side_by_side

PARAGRAPH = (
    "[color=#2e8b57][b]« Par ici ! »[/b][/color] Guillaume saute la rambarde, [i]glisse[/i] sur les pavés mouillés et "
    "se rattrape à un anneau d'amarrage. Derrière lui, les lanternes du guet se rapprochent du quai.\n\n"
)
PAGE_BYTES = 150_000
ROLLS = 200


def page():
    board = Board(page_size=25)
    section, member = board.add_section("Arène").id, board.add_member("Guillaume", "x", signature="[i]Fidèle.[/i]")
    topic = board.open_topic(section, member, "Duel", PARAGRAPH).id
    for _ in range(24):
        board.reply(topic, member, f"[quote=MJ]{PARAGRAPH}[/quote]{PARAGRAPH * 21}[spoiler]je lance[/spoiler]")
    html = create_app(board).test_client().get(f"/t{topic}-duel").data
    profile = load_profile("forumactif")

    def read_the_new_post():
        posts = find_posts(Page(parse_document(html, f"http://localhost/t{topic}-duel", charset="utf-8"), profile))
        assert len({post.fingerprint for post in posts}) == 2
        return posts[-1].read()

    assert len(html) >= PAGE_BYTES
    ours, soup = side_by_side(read_the_new_post, lambda: BeautifulSoup(html, "lxml"), 50)
    what = f"A new post on a {len(html) // 1000} kB page of 25"
    yield Figure(what, f"{ms(ours)}, {ours / soup:.2f} of the baseline", f"{ms(soup)} for the soup", ours < 0.15 * soup)


def dice():
    dealer, roller = SealedDealer(Ledger.in_memory()), d20.Roller()
    for formula in ("1d20+5", "4d6kh3"):

        def sealed(formula=formula):
            for number in range(ROLLS):
                dealer.roll(parse(formula), Draw("1-1", number, 1, "Marc", "round", 1))

        def uncached(formula=formula):
            for _ in range(ROLLS):
                roller._parse_cache.clear()
                roller.roll(formula)

        ours, theirs = (cost / ROLLS * 1e6 for cost in side_by_side(sealed, uncached, 25))
        yield Figure(
            f"Parsing and rolling {formula}, sealed", f"{ours:.0f} µs", f"{theirs:.0f} µs in d20", ours <= theirs
        )
