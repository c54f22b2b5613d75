import codecs
import json
import sqlite3
from pathlib import Path

import pytest

from forumbot.ledger import Ledger
from forumbot.ledger.chain import compact
from tests.audit import forgery
from tests.audit.sealed_game import SealedGame


@pytest.fixture(scope="module")
def played():
    return SealedGame().play_everything()


@pytest.fixture
def path(played, tmp_path):
    with Ledger.open(tmp_path / "copy.db") as copy:
        played.ledger.db.conn.backup(copy.db.conn)
    return tmp_path / "copy.db"


@pytest.fixture
def db(path):
    with Ledger.open(path) as ledger:
        forgery.unlock(ledger.db)
        yield ledger.db


@pytest.fixture
def export(run, path):
    return lambda *options: json.loads(run("log", "--database", path, "--format", "json", *options).stdout)


@pytest.fixture
def verify(run, tmp_path):
    def check(content):
        file = tmp_path / "export.json"
        file.write_bytes(content if isinstance(content, bytes) else json.dumps(content, sort_keys=True).encode())
        return run("verify", file)

    return check


def counts(result):
    assert result.exit_code == 0, result.output
    lines = [line.split() for line in result.stdout.splitlines() if line.startswith(" ")]
    return {words[1].strip(",:"): int(words[0]) for words in lines}


def fails(result, words):
    assert result.exit_code == 1
    assert words in result.stderr
    assert len(result.stderr.splitlines()) == 1


def test_a_sound_ledger_and_its_exports_verify(run, path, export, verify):
    whole = {"sealed": 10, "still": 1, "unsealed": 2, "recorded": 1}
    assert counts(run("verify", "--database", path)) == whole
    assert counts(verify(export("--moderator"))) == whole
    assert counts(verify(export())) == {"sealed": 9, "still": 0, "unsealed": 1, "recorded": 1, "withheld": 2}
    assert verify(codecs.BOM_UTF8 + json.dumps(export(), indent=2).encode()).exit_code == 0


@pytest.mark.parametrize(
    "statement",
    [
        "DELETE FROM entries",
        "UPDATE entries SET figures = '{}'",
        "UPDATE entries SET words = '{}'",
        "DELETE FROM rolls",
        "UPDATE rolls SET faces = '[1]'",
    ],
)
def test_the_ledger_refuses_to_change(path, statement):
    with Ledger.open(path) as ledger, pytest.raises(sqlite3.IntegrityError, match="append-only"):
        ledger.db.execute(statement)


ONE = "fight = '1-1'"
LAST = f"{ONE} AND position = (SELECT max(position) FROM entries WHERE {ONE})"


@pytest.mark.parametrize(
    ("script", "words"),
    [
        (f"UPDATE rolls SET faces = '[11]' WHERE {ONE} AND number = 2", "1-1, roll 2: for its faces"),
        (f"UPDATE rolls SET state = 'void' WHERE {ONE} AND number = 1", "1-1, roll 1: for its state"),
        ("UPDATE rolls SET is_sealed = 1 WHERE fight = '1-0'", "1-0, roll 1: for its proof"),
        ("UPDATE rolls SET total = 99 WHERE fight = '1-2' AND number = 1", "1-2, roll 1: for its total"),
        (f"UPDATE rolls SET faces = 'x' WHERE {ONE}", "damaged"),
        (f"DELETE FROM rolls WHERE {ONE} AND number = 3", "1-1, roll 3: it is missing"),
        (f"DELETE FROM entries WHERE {ONE} AND position = 5", "1-1, entry 5: it is missing"),
        (f"DELETE FROM entries WHERE {LAST}", "it is missing; the chain should have"),
        (f"DELETE FROM chains WHERE {ONE}", "1-1: its chain is missing"),
        (f"DELETE FROM entries WHERE {ONE}; DELETE FROM chains WHERE {ONE}", "1-1: its chain is missing"),
        (
            f"""UPDATE entries SET position = -position WHERE {ONE} AND position IN (4, 5);
            UPDATE entries SET position = 9 + position WHERE position < 0""",
            "1-1, entry 4: its hash",
        ),
        ("UPDATE entries SET words = replace(words, 'Marc', 'Luc')", "no erasure accounts for it"),
        ("UPDATE entries SET secret_words = replace(secret_words, '+', '-')", "no erasure accounts for it"),
        ("UPDATE entries SET kind = 'notice' WHERE kind = 'overridden'", "kind, post or flag was changed"),
        ("UPDATE seals SET seed = 'better' WHERE state = 'current'", "not the one that was sealed"),
    ],
)
def test_a_changed_ledger_is_caught(run, path, db, script, words):
    db.conn.executescript(script)
    fails(run("verify", "--database", path), words)


def test_a_changed_die_is_caught_even_if_the_chain_is_rebuilt(run, path, db):
    forgery.change_die(db, "1-1", 2)
    fails(run("verify", "--database", path), "(roll 2): its figures were changed")
    forgery.rebuild(db, "1-1")
    fails(run("verify", "--database", path), "1-1, roll 2: it shows")


@pytest.mark.parametrize(
    ("change", "words"),
    [
        ("json_set(figures, '$.roll.total', 99)", "does not come to 99"),
        ("json_set(figures, '$.roll.ticket', '1-1/1/1/1/0')", "digest is not that of the players' posts"),
        ("replace(figures, '1-1/1/1/1/', '1-1/1/1/2/')", "was skipped or used twice"),
        ("replace(figures, '1-1/1/', '1-1/7/')", "another fight or round"),
        ("json_set(figures, '$.roll.request', 1)", "its seal came after the request"),
    ],
)
def test_a_rebuilt_chain_must_still_follow_the_method(run, path, db, change, words):
    db.execute(f"UPDATE entries SET figures = {change} WHERE {ONE} AND kind = 'die_cast'")
    forgery.rebuild(db, "1-1")
    fails(run("verify", "--database", path), words)


def test_an_erasure_cannot_hide_a_changed_die(run, path):
    with Ledger.open(path) as ledger:
        chains = ledger.journal.chains
        link = next(link for link in chains.links("1-1") if '"lines":[{"check"' in link.parts.get("secret_words", ""))
        words = json.loads(link.parts["secret_words"])
        words["event"]["lines"][0]["roll"]["faces"][0] += 1
        chains.erase("1-1", {(link.position, "secret_words"): compact(words)}, 0)
    fails(run("verify", "--database", path), f"entry {link.position}: its secret_words were changed")


def swap(items, at):
    items[at], items[at + 1] = items[at + 1], items[at]


def withhold(export):
    entry = next(entry for entry in export["entries"] if entry["fight"] == "1-1" and "figures" in entry)
    del entry["figures"], entry["words"], export["rolls"][1]


@pytest.mark.parametrize(
    ("change", "words"),
    [
        (lambda export: export["rolls"][1].update(faces=[11]), "1-1, roll 1: for its faces, the log says [11]"),
        (lambda export: export["rolls"][1].update(source="forum"), "1-1, roll 1: for its source"),
        (lambda export: export["rolls"][1].pop("total"), "for its total, the log says nothing"),
        (lambda export: export["rolls"].pop(2), "1-1, roll 2: it is missing"),
        (lambda export: export["rolls"].pop(), "1-3, roll 2: it is missing"),
        (lambda export: export["rolls"].clear(), "1-0, roll 1: it is missing"),
        (lambda export: export["rolls"].append(export["rolls"][0]), "1-0, roll 1: it is in the log"),
        (lambda export: swap(export["rolls"], 1), "1-1, roll 1: it is missing from the log, or out of place"),
        (lambda export: export["entries"].pop(2), "1-0, entry 3: it is missing"),
        (lambda export: export["entries"].pop(), "it is missing; the chain should have"),
        (lambda export: swap(export["entries"], 2), "1-0, entry 3: it is missing or out of place"),
        (lambda export: export["fights"].pop(), "1-3, entry 1: it lies past"),
        (lambda export: export["fights"][0].update(head="0"), "does not end on its head"),
        (lambda export: export["fights"][0].update(length=10**18), "it is missing"),
        (lambda export: export["fights"].append(export["fights"][0]), "listed twice"),
        (lambda export: export.update(view="moderator"), "are missing"),
        (withhold, "1-1, roll 1: its seed is revealed, yet its figures are missing"),
        (lambda export: export.pop("entries"), 'no list of "entries"'),
        (lambda export: export["entries"][3].update(record=None), 'item 4 of "entries" has no proper "record"'),
        (lambda export: export["rolls"].insert(0, 5), 'item 1 of "rolls" is not an object'),
        (lambda export: export.update(format="forumbot-log/2"), "newer forumbot"),
    ],
)
def test_a_changed_export_is_caught(export, verify, change, words):
    content = export()
    change(content)
    fails(verify(content), words)


@pytest.mark.parametrize(
    "content", [b"", b"[]", b"7", b"{}", b'{"format": "forumbot-log/1", "ro', b"\xff\xfe{", b"[" * 99]
)
def test_what_is_no_export_is_refused(verify, content):
    fails(verify(content), "this is not a forumbot export")


def test_other_mistakes_get_one_line(run, path, export, verify):
    fails(verify(json.dumps(export()).encode()[:-1] + b', "rolls": []}'), "'rolls' twice")
    fails(run("verify", path), "Give it with --database")
    fails(run("verify", Path(path).with_name("none.json")), "cannot be read")
    fails(run("verify", path, "--database", path), "not both")


def test_a_filtered_export_verifies_and_says_what_it_cannot_prove(export, verify):
    assert "filtered" not in verify(export("--fight", "1-1")).stdout
    content = export("--account", "Marcassin", "--source", "bot")
    assert "This export is filtered" in verify(content).stdout
    content["rolls"][2]["faces"] = [0]
    fails(verify(content), "for its faces")
