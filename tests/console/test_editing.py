import tomllib
from pathlib import Path

import pytest

from forumbot.errors import UserError
from forumbot.settings import config, editing
from forumbot.settings.editing import Named

EXAMPLE = (Path(__file__).parents[2] / "config.example.toml").read_text("utf-8")


def comments(text):
    return [line.partition("#")[2] for line in text.splitlines() if "#" in line]


def test_a_change_keeps_every_comment_and_every_other_key():
    changes = {"gms": Named({2: "MJ", 7: "Éloïse"}), "system": "dk", "forum.account": 'Le "Scribe"', "site.port": None}
    text = editing.edited(EXAMPLE, changes | {"forum.profile.topic.body": ".a > b", "watch.absent.key": None})
    assert set(comments(EXAMPLE)) <= set(comments(text))
    expected = tomllib.loads(EXAMPLE) | {"gms": [2, 7], "system": "dk"}
    expected["forum"] |= {"account": 'Le "Scribe"', "profile": {"topic": {"body": ".a > b"}}}
    del expected["site"]["port"]
    assert tomllib.loads(text) == expected
    assert editing.names_at(text, "gms") == {2: "MJ", 7: "Éloïse"}


def test_what_does_not_change_is_not_rewritten():
    assert editing.edited(EXAMPLE, {"gms": Named({2: "MJ"}), "language": "fr", "watch.topics": Named({})}) == EXAMPLE


def test_comments_inside_a_list_stay_and_a_name_stays_a_comment():
    text = "gms = [  # l’équipe\n  # les anciens\n  2,  # la fondatrice\n  3, 4, # en congé\n]\n"
    text = editing.edited(text, {"gms": Named({2: "Aude", 4: "Bran", 5: "x\n]\nrelay = true"})})
    assert tomllib.loads(text) == {"gms": [2, 4, 5]}
    assert comments(text)[:4] == [" l’équipe", " les anciens", " la fondatrice", " en congé"]


def test_a_file_that_fails_its_check_is_left_as_it_was(tmp_path):
    path = tmp_path / "config.toml"
    path.write_text(EXAMPLE, "utf-8")
    with pytest.raises(UserError, match=r"^config\.toml: gms"):
        editing.write(path, editing.edited(EXAMPLE, {"gms": []}), config.load)
    assert (list(tmp_path.iterdir()), path.read_text("utf-8")) == ([path], EXAMPLE)
