from pathlib import Path

import pytest

from forumbot.errors import UserError
from forumbot.settings import config

ROOT = Path(__file__).parents[2]
EXAMPLE = (ROOT / "config.example.toml").read_text("utf-8")


def written(folder, text, encoding="utf-8"):
    path = folder / "réglages" / "config.toml"
    path.parent.mkdir()
    path.write_bytes(text.encode(encoding))
    return path


def test_every_key_of_the_example_works_and_is_documented(tmp_path):
    lines = [line.removeprefix("# ") if " = " in line or "[forum." in line else line for line in EXAMPLE.splitlines()]
    path = written(tmp_path, "\n".join(lines))
    for name in ("house-rules", "bestiary"):
        path.with_name(f"{name}.toml").write_bytes((ROOT / f"{name}.example.toml").read_bytes())
    path.with_name("texts.toml").write_text('[colours]\ntitle = "#123456"')
    settings = config.load(path)
    house = settings.house()
    assert (len(house.texts.colours), str(settings.zone)) == (1, "Europe/Paris")
    assert (house.gms, house.dice_account, house.markers, house.staff_topics) == ({2}, 3, ("NDJ",), {13})
    assert house.rules
    assert settings.npcs(house)
    assert (settings.database.parent, settings.site.token_file.parent) == (path.parent, path.parent)
    assert [settings.watch.is_public(*place) for place in ((5, 1), (13, 1), (12, None))] == [True, False, False]
    manual = (ROOT / "docs/configuration.md").read_text("utf-8")
    for table in (settings, settings.forum, settings.watch, settings.site):
        assert table.model_fields_set == set(type(table).model_fields)
        assert all(f"`{key}`" in manual or f"`[{key}]`" in manual for key in table.model_fields_set)


@pytest.mark.parametrize("encoding", ["utf-8-sig", "cp1252", "utf-16"])
def test_it_reads_as_windows_saves_it(tmp_path, encoding):
    text = EXAMPLE.replace("Le Conteur", "Maître\u00a0d’armes ").replace('"fr"', '"FR"').replace("\n", "\r\n")
    assert config.load(written(tmp_path, text, encoding)).forum.account == "Maître d’armes"


@pytest.mark.parametrize(
    ("old", "new", "complaint"),
    [
        ("poll_interval", "pol_intervall", "watch: unknown key `pol_intervall`; did you mean `poll_interval`?"),
        ("gms = [2]", 'gms = ["MJ"]', "gms[1]: should be the number in its address"),
        ("gms = [2]", "gms = []", "gms: nobody could open a fight"),
        ("gms = [2]", "gms = [2]\ndice_account = 2", "dice_account: this account is also in `gms`"),
        ('"forumactif"', '"phpbb3"', "forum.engine: unknown engine `phpbb3`; did you mean `phpbb`?"),
        ("https://example.org/", "example.org", "forum.url: should be the forum's home page"),
        ("https://example.org/", "https://bot:hunter2@example.org/", "forum.url: should be the forum's home page"),
        ("# spacing = 1", 'password = "hunter2"', "forum: the password does not go in this file"),
        ("# spacing = 1", "spacing = 0", "forum.spacing: this would hammer the forum"),
        ("# spacing = 1", 'user_agent = "dé"', "forum.user_agent: should be one line"),
        ("# spacing = 1", 'profile.topic.boddy = "p"', "did you mean `topic.body`?"),
        ("poll_interval = 60", "poll_interval = 1", "watch.poll_interval: it is in seconds"),
        ("poll_interval = 60", "poll_interval = nan", "watch.poll_interval"),
        ("\nsections = [1]", "\n", "watch: nothing is watched"),
        ("# public_sections = [1]", "public_sections = [4] #", "section 4 is in `public_sections`"),
        ('"forumbot.db"', '"C:\\new\\forumbot.db"', "database: should be a file's path"),
    ],
)
def test_a_mistake_is_named_with_its_fix(tmp_path, old, new, complaint):
    with pytest.raises(UserError) as error:
        config.load(written(tmp_path, EXAMPLE.replace(old, new)))
    assert complaint in str(error.value)
    assert "hunter2" not in str(error.value)


def test_the_password_comes_from_the_environment_then_from_a_file(tmp_path, monkeypatch):
    path = written(tmp_path, EXAMPLE.replace("# password_file", "password_file"))
    settings = config.load(path)
    path.with_name("forumbot.password").write_bytes("\ufeff mot de passé\r\n".encode())
    assert settings.forum.password() == " mot de passé"
    monkeypatch.setenv(config.PASSWORD_VARIABLE, "hunter2")
    assert settings.forum.password() == "hunter2"
    assert "hunter2" not in repr(settings)


def test_a_missing_password_and_a_short_token_are_refused(tmp_path, monkeypatch):
    settings = config.load(written(tmp_path, EXAMPLE))
    with pytest.raises(UserError, match=config.PASSWORD_VARIABLE):
        settings.forum.password()
    assert settings.site.token() is None
    monkeypatch.setenv(config.TOKEN_VARIABLE, "1234")
    with pytest.raises(UserError, match="easy to guess"):
        settings.site.token()
