"""What someone who holds the ledger's file could do to it."""

import json

from forumbot.ledger.chain import compact, hashed


def unlock(db):
    for (name,) in db.execute("SELECT name FROM sqlite_master WHERE type = 'trigger'").fetchall():
        db.execute(f"DROP TRIGGER {name}")


def change_die(db, fight, number):
    """In the log and in the entry, with a total to match."""
    query = "SELECT position, faces, total FROM rolls WHERE fight = ? AND number = ?"
    position, faces, total = db.execute(query, [fight, number]).fetchone()
    (old,) = json.loads(faces)
    new = old % 10 + 1
    db.execute(
        "UPDATE rolls SET faces = ?, total = ? WHERE fight = ? AND number = ?",
        [f"[{new}]", total + new - old, fight, number],
    )
    db.execute(
        """UPDATE entries SET figures = json_set(figures, '$.roll.faces[0]', ?, '$.roll.total', ?)
        WHERE fight = ? AND position = ?""",
        [new, total + new - old, fight, position],
    )


def rebuild(db, fight):
    """Hashes the whole chain again, so that it is consistent with itself."""
    query = (
        "SELECT id, record, figures, words, secret_figures, secret_words FROM entries WHERE fight = ? ORDER BY position"
    )
    head = fight
    for id_, text, *parts in db.execute(query, [fight]).fetchall():
        named = zip(("figures", "words", "secret_figures", "secret_words"), parts, strict=True)
        record = json.loads(text)
        record["parts"] |= {name: hashed(part) for name, part in named if part}
        head = hashed(head + compact(record))
        db.execute("UPDATE entries SET record = ?, hash = ? WHERE id = ?", [compact(record), head, id_])
    db.execute("UPDATE chains SET head = ? WHERE fight = ?", [head, fight])
