import csv
import io
import json
import re

import pytest

from adapters.forum import Account
from forumbot.audit.roll_log import Filter, RollLog
from forumbot.languages import load
from forumbot.offline.replay import STAFF_TOPIC
from tests.audit.sealed_game import GM, MARC


@pytest.fixture
def log(run, game):
    def printed(*options):
        result = run("log", "--database", game.path, *options)
        assert result.exit_code == 0, result.output
        return result.stdout_bytes.decode()

    return printed


def listed(log, *options):
    return [f"{row['fight']}.{row['number']}" for row in json.loads(log("--format", "json", *options))["rolls"]]


def test_the_table_has_each_field_and_both_links(game, log):
    game.say(MARC, "!jet 2d6+1, crocheter")
    (row,) = game.rolls()
    cells = ["1-0", "1", "2027-01-15 08:10:00", "-", "-", "Marcassin", "crocheter", "2d6+1"]
    cells += ["{} {}".format(*row.faces), str(row.total), "bot", "unsealed", "-"]
    assert re.split("  +", log().splitlines()[1]) == [
        *cells,
        "https://forum.example/t1#1",
        "https://forum.example/t1#2",
    ]


def test_the_csv_opens_in_a_french_spreadsheet_with_no_formula(game, log):
    names = ["=1+1", "+33", "-x", "@SOMME(A1)", " =x", "\t=x", 'É;"\r\n=x']
    for number, name in enumerate(names):
        game.say(Account(name, 50 + number), "!jet 2d6-20")
    text = log("--format", "csv")
    assert text.startswith("\ufefftopic;fight;")
    assert text.count("\r\n") == text.count("\n") == len(names) + 1
    rows = list(csv.DictReader(io.StringIO(text[1:]), delimiter=";"))
    assert [row["account"] for row in rows] == ["'=1+1", "'+33", "'-x", "'@SOMME(A1)", "' =x", "' =x", 'É;"  =x']
    assert [int(row["total"]) for row in rows] == [row.total for row in game.rolls()]


def test_filters(game, log):
    game.play_everything()
    assert listed(log, "--fight", "1-2") == ["1-2.1"]
    assert listed(log, "--fight", "1-2", "--moderator") == ["1-2.1", "1-2.2"]
    assert (listed(log, "--fight", "2"), listed(log, "--fight", "2", "--moderator")) == ([], ["2-0.1"])
    assert listed(log, "--source", "declared") == listed(log, "--account", "elise") == ["1-3.2"]
    assert listed(log, "--account", "3") == ["1-3.2"]
    assert listed(log, "--since", "2027-01-15", "--until", "15/01/2027") == listed(log)
    assert listed(log, "--since", "2027-01-16") == listed(log, "--until", "0001-01-01") == []
    game.delete(game.rolls()[0].request)
    assert listed(log, "--flag", "deleted_after_roll") == listed(log, "--flag", "any") == ["1-0.1"]
    assert listed(log, "--flag", "forged_dice") == []
    assert "deleted_after_roll" in log("--moderator")
    assert "flagged" not in log("--format", "json")


@pytest.mark.parametrize("options", [["--fight", "duel"], ["--since", "2027-02-01", "--until", "2027-01-01"]])
def test_a_bad_filter_gets_one_line(run, game, options):
    result = run("log", "--database", game.path, *options)
    assert (result.exit_code, result.stdout, len(result.stderr.splitlines())) == (1, "", 1)


@pytest.mark.parametrize("format_", ["table", "csv", "json"])
def test_no_output_holds_a_secret(game, log, format_):
    game.play_everything()
    shown, whole = log("--format", format_) + game.bot_text(), log("--format", format_, "--moderator")
    withheld = [row for row in game.rolls() if row.is_secret or row.state == "hidden" or row.fight == "2-0"]
    assert len(withheld) == 3
    assert [text for row in withheld for text in (row.ticket, row.seed) if text and text in shown] == []
    assert "embuscade" in whole
    assert "embuscade" not in shown
    bonus = re.escape(withheld[1].formula.partition("+")[2])
    assert re.findall(rf"(?<![\w/.#-])(?:431|587|719|{bonus})(?![\w/])", shown) == []
    assert [row.formula for row in game.rolls("public") if row.fight == "1-2"] == ["1d10"]
    assert [seed for seed in game.seeds("current") if seed in shown + whole] == []


def test_queries_keep_to_their_view(game):
    game.play_everything()
    game.delete(game.rolls()[0].request)
    public, moderator = RollLog(game.ledger, "public"), RollLog(game.ledger, "moderator")
    assert (public.flags().total, public.count(Filter(flag="any"))) == (0, 0)
    assert [(entry.event.flag, entry.url) for entry in moderator.flags().items] == [
        ("deleted_after_roll", "https://forum.example/t1#1")
    ]
    assert list(public.entries(f"{STAFF_TOPIC}-0")) == list(public.links(f"{STAFF_TOPIC}-0")) == []
    assert [entry.event.number for entry in public.entries("1-3") if entry.event.kind == "die_cast"] == [1, 2]
    assert RollLog(game.ledger, "public", topics=[]).rolls().items == []
    for log in (public, moderator):
        assert sum(sum(one.counts) for one in log.face_counts()) == sum(len(row.faces) for row in log.each())
    assert [one.counts for one in public.face_counts(Filter(source="declared"))] == [[0] * 6 + [1] + [0] * 3]


def test_pages_run_from_the_newest(game):
    game.say(GM, "!jet 1d6\n!jet 1d8\n!jet 1d10\n!jet 1d12\n!jet 1d20")
    pages = [RollLog(game.ledger, "public").rolls(page=page, size=2) for page in (0, 2, 9)]
    assert [[row.number for row in page.items] for page in pages] == [[5, 4], [3, 2], [1]]
    assert (pages[2].number, pages[2].pages, pages[2].total) == (3, 3, 5)


def test_both_languages_have_every_sentence():
    french, english = (
        {(table, key): sorted(re.findall("{.*?}", text)) for table, part in words.items() for key, text in part.items()}
        for words in (load("fr", "audit"), load("en", "audit"))
    )
    assert french == english
