CREATE TABLE chains (
    fight TEXT PRIMARY KEY, topic INTEGER NOT NULL, length INTEGER NOT NULL, head TEXT NOT NULL,
    has_news INTEGER NOT NULL, is_staff INTEGER NOT NULL DEFAULT 0
);
CREATE INDEX chains_with_news ON chains (topic) WHERE has_news;
CREATE TABLE entries (
    id INTEGER PRIMARY KEY, fight TEXT NOT NULL, position INTEGER NOT NULL, at REAL NOT NULL, kind TEXT NOT NULL,
    post INTEGER, flag TEXT, record TEXT NOT NULL, hash TEXT NOT NULL,
    figures TEXT, words TEXT, secret_figures TEXT, secret_words TEXT
);
CREATE UNIQUE INDEX entries_by_fight ON entries (fight, position);
CREATE INDEX flags_by_post ON entries (post, fight) WHERE flag IS NOT NULL;
CREATE TABLE rolls (
    id INTEGER PRIMARY KEY, fight TEXT NOT NULL, number INTEGER NOT NULL, position INTEGER NOT NULL, at REAL NOT NULL,
    round INTEGER, fighter TEXT NOT NULL, account TEXT, account_id INTEGER, purpose TEXT NOT NULL, reason TEXT NOT NULL,
    formula TEXT NOT NULL, faces TEXT NOT NULL, sides TEXT NOT NULL, total INTEGER NOT NULL, source TEXT NOT NULL,
    request INTEGER, request_url TEXT NOT NULL, posts TEXT NOT NULL, seal INTEGER, ticket TEXT,
    is_sealed INTEGER NOT NULL, is_secret INTEGER NOT NULL, secrets TEXT NOT NULL, state TEXT NOT NULL,
    shown_at INTEGER, answer INTEGER, answer_url TEXT NOT NULL DEFAULT ''
);
CREATE UNIQUE INDEX rolls_by_fight ON rolls (fight, number);
CREATE INDEX rolls_by_seal ON rolls (fight, seal, number);
CREATE INDEX rolls_unanswered ON rolls (fight, shown_at) WHERE answer IS NULL;
CREATE TABLE seals (
    fight TEXT NOT NULL, number INTEGER NOT NULL, topic INTEGER NOT NULL, scope TEXT NOT NULL, seed TEXT NOT NULL,
    hash TEXT NOT NULL, state TEXT NOT NULL, posts TEXT NOT NULL, draws TEXT NOT NULL, seen_after INTEGER,
    is_told INTEGER NOT NULL, PRIMARY KEY (fight, number)
);
CREATE INDEX seals_unopened ON seals (topic) WHERE state != 'opened';
CREATE INDEX seals_untold ON seals (topic) WHERE NOT is_told;
CREATE TRIGGER entries_stay BEFORE DELETE ON entries
BEGIN SELECT RAISE(ABORT, 'the ledger is append-only'); END;
CREATE TRIGGER entries_are_final
BEFORE UPDATE OF id, fight, position, at, kind, post, flag, record, hash, figures, secret_figures ON entries
BEGIN SELECT RAISE(ABORT, 'the ledger is append-only'); END;
CREATE TRIGGER words_change_by_erasure BEFORE UPDATE OF words, secret_words ON entries
WHEN (SELECT kind FROM entries WHERE fight = old.fight ORDER BY position DESC LIMIT 1) != 'erased'
BEGIN SELECT RAISE(ABORT, 'the ledger is append-only'); END;
CREATE TRIGGER rolls_stay BEFORE DELETE ON rolls
BEGIN SELECT RAISE(ABORT, 'the ledger is append-only'); END;
CREATE TRIGGER rolls_are_final BEFORE UPDATE OF fight, number, formula, faces, sides, total, source ON rolls
BEGIN SELECT RAISE(ABORT, 'the ledger is append-only'); END;
