"""`forumbot odds` and `forumbot simulate`."""

import json
import re
from pathlib import Path

import pytest
from click.testing import CliRunner

from forumbot.cli import main
from forumbot.languages import system_words
from rules.registry import SYSTEMS

ROOT = Path(__file__).parent.parent
DUEL = "!pj Marc : Force 4, Santé 1\n!pnj Voyou : Force 2, Santé 1\n"


@pytest.fixture
def run(tmp_path):
    def invoke(command, roster, *options, name="équipe.txt"):
        (tmp_path / name).write_text(roster, "utf-8")
        return CliRunner().invoke(main, [command, str(tmp_path / name), *map(str, options)])

    return invoke


def report(result):
    assert result.exit_code == 0, result.output
    return json.loads(result.stdout)


def test_odds_of_a_duel(run):
    marc, thug = report(run("odds", DUEL, "--json"))["exchanges"]
    # Marc leads by 2: he wins unless the other die is 2 or more above his, which is 36 ways of 100, 8 of them ties.
    assert (marc["fighter"], marc["opponent"], marc["win"], marc["exact"]["tie"]) == ("Marc", "Voyou", 0.64, "2/25")
    assert (thug["win"], thug["dealt"]) == (marc["lose"], marc["taken"])
    assert re.search(r"Marc.*attaque.*Voyou.*64\.0%.*8\.0%.*28\.0%", run("odds", DUEL).stdout)


def test_a_group_takes_one_row_until_its_members_differ(run):
    roster = "!pj Marc : Force 4, Santé 9\n!pnj Voyou x3 : Force 2, Santé 5\n"
    assert len(report(run("odds", roster, "--json"))["exchanges"]) == 2
    assert len(report(run("odds", roster + "!fiche Voyou 3 : Force 5", "--json"))["exchanges"]) == 4


def test_a_replay_file_gives_its_gms_first_post(run):
    posts = [("Marc", "!pj Intrus : Santé 1"), ("MJ", f"[b]Duel[/b]\n{DUEL}"), ("MJ", "!hors Marc")]
    text = 'gm = ["MJ"]\n' + "".join(f'[[post]]\nauthor = "{who}"\ntext = """{said}"""\n' for who, said in posts)
    assert report(run("odds", text, "--json", name="duel.toml")) == report(run("odds", DUEL, "--json"))


def test_house_rules_and_bestiary_count(run):
    files = ("--house-rules", ROOT / "house-rules.example.toml", "--bestiary", ROOT / "bestiary.example.toml")
    roster = "!pj Marc : Force 2, Armes blanches 2, Santé 9\n!arme Marc : rapière\n!pnj Contrebandier"
    assert report(run("odds", roster, "--json", *files))["exchanges"][0]["win"] == 0.64  # bonus 2 and reach against 1


def test_a_simulation_agrees_with_the_exact_odds(run):
    found = report(run("simulate", DUEL, "--json", "--runs", 2000, "--seed", 1))
    assert found["sides"][0] == {"fighters": ["Marc"], "wins": pytest.approx(2000 * 64 / 92, abs=70)}
    assert found["sides"][0]["wins"] + found["sides"][1]["wins"] == 2000
    assert found["standing"]["Marc"] == found["sides"][0]["wins"]
    assert found["rounds"]["mean"] == pytest.approx(100 / 92, abs=0.03)


def test_a_seed_repeats_a_simulation(run):
    outputs = [run("simulate", DUEL, "--runs", 200, "--seed", seed).stdout.partition("Fights")[0] for seed in (1, 1, 2)]
    assert outputs[0] == outputs[1] != outputs[2]


def test_orders_are_followed_and_an_endless_fight_is_cut_short(run):
    roster = f"{DUEL}!ordre Marc : passe\n!action Voyou : manœuvre Marc"
    found = report(run("simulate", roster, "--json", "--runs", 5, "--max-rounds", 4))
    assert (found["unfinished"], found["rounds"]) == (5, None)


def test_an_order_turns_to_the_next_enemy_when_its_target_is_out(run):
    roster = (
        "!pj Marc : Dextérité 30, Santé 1\n!pnj Cible x3 : Santé 1\n!ordre Marc : tire Cible 2\n!ordre Cible : passe"
    )
    found = report(run("simulate", roster, "--json", "--runs", 3))
    assert (found["sides"][0]["wins"], found["rounds"]["min"], found["rounds"]["max"]) == (3, 3, 3)


@pytest.mark.parametrize("system", SYSTEMS)
def test_each_system_is_weighed_and_played_out(run, system):
    examples = system_words("fr", SYSTEMS[system]).help
    roster = "\n".join((f"!combat {system}", *examples.sheets, *examples.weapons))
    rows = report(run("odds", roster, "--json"))["exchanges"]
    assert rows
    assert all(0 < row["win"] < 1 for row in rows)
    found = report(run("simulate", roster, "--json", "--runs", 10, "--seed", 1))
    assert sum(side["wins"] for side in found["sides"]) + found["draws"] == 10


@pytest.mark.parametrize("command", ["odds", "simulate"])
@pytest.mark.parametrize(
    ("roster", "name", "message"),
    [
        ("", "a.txt", "needs two sides"),
        (f"{DUEL}!arme Mark : épée", "a.txt", "`!arme Mark : épée`: .*Marc"),
        ("!pj Marc : Force 1, Santé 1\n!pnj Voyou : Santé 1", "a.txt", "Voyou.*Force"),
        ("post = 3", "a.toml", r"no \[\[post\]\]"),
    ],
)
def test_a_mistake_in_a_roster_is_named(run, command, roster, name, message):
    result = run(command, roster, name=name)
    assert result.exit_code == 1
    assert re.search(f"{name}: .*{message}", result.output)


def test_the_guides_examples_give_the_figures_that_it_shows(run, tmp_path):
    guide = (ROOT / "docs/regles-maison.md").read_text("utf-8")
    rules, table, npcs = re.findall(r"```toml\n(.*?)```", guide, re.DOTALL)
    (tmp_path / "rules.toml").write_text(rules + table, "utf-8")
    (tmp_path / "npcs.toml").write_text(npcs, "utf-8")
    roster = re.search(r"```\n(!combat.*?)```", guide, re.DOTALL)[1]
    files = ("--house-rules", tmp_path / "rules.toml", "--bestiary", tmp_path / "npcs.toml")
    for result in (run("odds", roster, *files), run("simulate", roster, "--seed", 1, *files)):
        assert result.exit_code == 0
        assert all(line.strip() in guide for line in result.stdout.splitlines())
