import json

import pytest
from click.testing import CliRunner

from forumbot.cli import main
from tests.adapters.pages import LOGGED_IN, post_in

CUSTOM = '<div class="post--3"><i class="qui">Jo</i><p class="quoi">Salut</p></div>'


@pytest.fixture
def inspect(tmp_path):
    def inspect(content, *options, engine="forumactif", config=None):
        page = tmp_path / "épée.html"
        if content is not None:
            page.write_text(content, "cp1252")
        if config is not None:
            (tmp_path / "config.toml").write_text(config, "utf-8")
            options = (*options, "--config", str(tmp_path / "config.toml"))
        return CliRunner().invoke(main, ["inspect", str(page), "--engine", engine, *options])

    return inspect


def test_posts_are_printed_for_programs_and_for_people(inspect):
    page = post_in("phpbb3", 12, "Maëlys<br>frappe") + "</body>"
    post = {"id": 12, "author": "Marc", "author_id": 7, "text": "Maëlys\nfrappe"}
    assert json.loads(inspect(page, "--json").output) == {"posts": [post]}
    assert "Post 12 by Marc (account 7)\n  Maëlys\n  frappe\n" in inspect(page).output


def test_a_page_that_is_cut_short_says_so(inspect):
    assert "cut short" in inspect(post_in("phpbb3", 12, "Un")).stderr


def test_the_selectors_that_it_prints_make_a_configuration_that_needs_no_more(inspect):
    page = '<section id="p4"><h3><a href="/u2">Jo</a></h3><div class="récit rp-corps">Salut</div></section></body>'
    shown = inspect(page).output
    assert "Post 4 by Jo (account 2)\n  Salut" in shown
    again = json.loads(inspect(page, "--json", config=shown[shown.index("[forum.profile") :]).output)
    assert again == {"posts": [{"id": 4, "author": "Jo", "author_id": 2, "text": "Salut"}]}


def test_selectors_come_from_the_configuration(inspect):
    config = '[forum]\nurl = "x"\n[forum.profile.topic]\nauthor = ".qui"\nbody = ".quoi"'
    assert "Post 3 by Jo (no account id)\n  Salut" in inspect(CUSTOM, config=config).output


@pytest.mark.parametrize(
    ("content", "options", "advice"),
    [
        (None, {}, "cannot be read"),
        ("", {}, "no post was found"),
        ('<div class="post--3">Salut</div>', {}, "works out `topic.body`"),
        (LOGGED_IN + CUSTOM, {"engine": "mybb"}, "try --engine forumactif"),
        (CUSTOM, {"config": '[forum.profile]\nbody = ".quoi"'}, "did you mean `topic.body`"),
        (CUSTOM, {"config": "forum = 3"}, "must be a table"),
    ],
)
def test_bad_input_gets_one_clear_message(inspect, content, options, advice):
    result = inspect(content, **options)
    assert result.exit_code == 1
    assert advice in result.output
