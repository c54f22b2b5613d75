"""Whole fights with fixed dice, through `forumbot replay`. Each file's `expect` keys hold the worked-out results."""

import json
import tomllib
from pathlib import Path

import pytest
from click.testing import CliRunner

from forumbot.cli import main

ROOT = Path(__file__).parent.parent
FILES = sorted([*ROOT.glob("tests/scenarios/*.toml"), *ROOT.glob("docs/systemes/*.toml")])


def replay(*arguments):
    return CliRunner().invoke(main, ["replay", *map(str, arguments)], catch_exceptions=False)


def seen_through(wanted, got, key=""):
    """`got`, cut down to the keys of `wanted`. Names may come in any order; damage must match exactly."""
    if isinstance(wanted, dict) and isinstance(got, dict) and key != "damage":
        return {name: seen_through(value, got.get(name), name) for name, value in wanted.items()}
    if isinstance(wanted, list) and isinstance(got, list) and len(wanted) == len(got):
        if key in ("fighters", "waiting_for"):
            return wanted if sorted(wanted) == sorted(got) else got
        return [seen_through(one, other) for one, other in zip(wanted, got, strict=True)]
    return "none" if got is None else got


@pytest.mark.parametrize("path", FILES, ids=lambda path: f"{path.parent.name}/{path.stem}")
def test_scenario(path):
    scenario = tomllib.loads(path.read_text("utf-8"))
    result = json.loads(replay(path, "--json").output)
    for number, (entry, post) in enumerate(zip(scenario["post"], result["posts"], strict=True), 1):
        wanted, said = dict(entry.get("expect", {})), "".join(post["replies"])
        for text in wanted.pop("says", []):
            assert "".join(text.split()) in "".join(said.split()), f"post {number}"
        for text in wanted.pop("never_says", []):
            assert text not in said, f"post {number}"
        assert seen_through(wanted, post | {"replies": len(post["replies"])}) == wanted, f"post {number}"
    wanted = scenario.get("expect", {})
    assert seen_through(wanted, result | {"void_rolls": sum(roll["void"] for roll in result["rolls"])}) == wanted
    assert result["exchanges"] or "expect" in scenario


def test_the_transcript_shows_both_sides():
    output = replay(ROOT / "tests/scenarios/ethificat_five_steps.toml").output
    assert "Guillaume cogne le voyou" in output
    assert "1d10 [2] + 3 Force + 1 écart de Bagarre = 6" in output.replace("\u00a0", " ")


OPENING = '[[post]]\nauthor = "MJ"\ntext = "!jet 1d6"\n'


@pytest.mark.parametrize(
    ("text", "advice"),
    [
        ('gm = ["MJ"]\n[[post]]\nauthr = "MJ"\ntext = "x"', "did you mean `author`?"),
        ('gm = ["MJ"]\n[[post]]\nauthor = "MJ"', "post[1]: `text` is missing"),
        ('gm = ["MJ"]\n[[post]]\ntext = "x"', "post[1]: `author` is missing"),
        (f'gm = ["MJ"]\n{OPENING}[[post]]\nedit = 5\ntext = "x"', "post[2]: entry 5 is not an earlier post"),
        (f'gm = ["MJ"]\n{OPENING}[[post]]\ndelete = 1\n[[post]]\ndelete = 1', "post[3]: entry 1"),
        (f'gm = ["MJ"]\ndice = {{ MJ = [9] }}\n{OPENING}', "MJ is to roll a d6, which cannot show 9"),
        (f'gm = ["MJ"]\n{OPENING}[[post]]\nhours = -1', "post[2].hours"),
        (OPENING, "gm: is missing"),
        ("gm = [", "not valid TOML"),
        ('gm\u00a0= ["MJ"]', "no-break space"),
        ('```toml\ngm = ["MJ"]\n```', "backticks"),
    ],
)
def test_a_bad_file_names_the_place_and_the_fix(tmp_path, text, advice):
    path = tmp_path / "scène.toml"
    path.write_text(text, "utf-8")
    result = replay(path, "--json")
    assert result.exit_code == 1
    assert advice in result.output
    assert "scène.toml" in result.output
