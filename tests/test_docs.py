import re
from pathlib import Path

import click
import pytest

from forumbot.cli import main

ROOT = Path(__file__).parent.parent
PAGES = sorted([*ROOT.glob("*.md"), *ROOT.glob("docs/**/*.md")])
CONTEXT = click.Context(main)


@pytest.mark.parametrize("name", main.list_commands(CONTEXT))
def test_the_manual_has_every_command_and_option(name):
    pages = [text for page in PAGES if f"forumbot {name}" in (text := page.read_text("utf-8"))]
    options = {
        max(one.opts, key=len) for one in main.get_command(CONTEXT, name).params if isinstance(one, click.Option)
    }
    assert pages
    assert {option for option in options - {"--config"} if not any(option in page for page in pages)} == set()


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    for target, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", page.read_text("utf-8")):
        linked = page.parent / target if target else page
        assert linked.exists(), target
        titles = re.findall(r"^#+ (.+)", linked.read_text("utf-8"), re.MULTILINE) if anchor else [""]
        assert anchor in [re.sub(r"[^\w -]", "", title).lower().replace(" ", "-") for title in titles]


@pytest.mark.parametrize("readme", ["README.md", "README.fr.md"])
def test_the_readme_lists_every_page(readme):
    text = (ROOT / readme).read_text("utf-8")
    assert [page.name for page in ROOT.glob("docs/**/*.md") if page.relative_to(ROOT).as_posix() not in text] == []
