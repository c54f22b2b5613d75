import shutil

import lxml.html
import pytest
from click.testing import CliRunner

from forumbot.cli import main
from forumbot.site import pages
from tests.site.forum import PRIVATE

CONFIG = """gms = [1]
[forum]
url = "http://localhost/"
engine = "forumactif"
account = "forumbot"
[watch]
sections = [10, 20]
public_sections = {}
"""


@pytest.fixture
def report(forum, tmp_path):
    forum.duel()
    forum.duel(PRIVATE)

    def run(*options, public=(10,)):
        (tmp_path / "config.toml").write_text(CONFIG.format(list(public)))
        return CliRunner().invoke(main, ["report", str(tmp_path / "www"), f"--config={tmp_path}/config.toml", *options])

    return run


def contents(folder):
    return {path.relative_to(folder).as_posix(): path.read_bytes() for path in folder.rglob("*.*")}


def test_every_link_is_relative_and_leads_to_a_file(report, tmp_path):
    assert report().exit_code == 0
    written = list((tmp_path / "www").rglob("*.html"))
    assert {"fight-1-1.html", "rolls.fight-1-1.html", "rolls.source-bot.html"} <= {path.name for path in written}
    for path in written:
        page = lxml.html.parse(path).getroot()
        assert not page.forms
        for link in page.xpath("//@href | //@src"):
            assert link.startswith("http://localhost/t1-") or (
                link[0] != "/" and (path.parent / link.split("#")[0]).is_file()
            )


def test_it_removes_its_stale_pages_and_nothing_else(report, tmp_path):
    folder = tmp_path / "www"
    report(public=(10, 20))
    shutil.copy(folder / "fr/fight-2-1.html", folder / "fr/fight-2-2.html")
    (folder / "fr/notes.html").write_text("à moi")
    (folder / "fr/photos").mkdir()
    unchanged = (folder / "fr/fight-1-1.html").stat().st_mtime_ns
    assert report().exit_code == 0
    assert [name for name, text in contents(folder).items() if b"Complot" in text] == ["fr/fight-2-2.html"]
    assert (folder / "fr/notes.html").exists() and (folder / "fr/photos").exists()
    assert (folder / "fr/fight-1-1.html").stat().st_mtime_ns == unchanged


@pytest.mark.parametrize("name", ["index.html", "en/fairness.html"])
def test_it_changes_nothing_if_a_file_is_in_its_way(report, tmp_path, name):
    (tmp_path / "www/en").mkdir(parents=True)
    (tmp_path / "www" / name).write_text("mine")
    result = report()
    assert result.exit_code == 1 and "did not write this" in result.stderr
    assert contents(tmp_path / "www") == {name: b"mine"}


def test_the_moderators_report_warns_and_a_public_one_wipes_it(report, tmp_path):
    assert "Do not publish" in report("--moderator").stderr
    assert b"Complot" in contents(tmp_path / "www")["fr/index.html"]
    assert report("--moderator").exit_code == report().exit_code == 0
    assert not [name for name, text in contents(tmp_path / "www").items() if b"Complot" in text or "flags" in name]


def test_the_moderators_report_never_replaces_a_public_one(report, tmp_path):
    report()
    before = contents(tmp_path / "www")
    assert "may be online" in report("--moderator").stderr
    assert contents(tmp_path / "www") == before


def test_it_says_why_it_is_empty(report):
    assert "public_sections" in report(public=()).stderr


def test_the_log_across_fights_is_cut_short_but_a_fights_own_is_whole(forum, report, tmp_path, monkeypatch):
    monkeypatch.setattr(pages, "STATIC_PAGES_ACROSS_FIGHTS", 1)
    for _ in range(11):
        forum.post("Marc", "\n".join(f"!jet 1d6+{bonus}" for bonus in range(5)))
    report()
    files = contents(tmp_path / "www")
    assert "fr/rolls.fight-1-1.page-2.html" in files and "fr/rolls.page-2.html" not in files
    assert b"les 50 derniers" in files["fr/rolls.html"]
