CREATE TABLE fights (
    key TEXT PRIMARY KEY, topic INTEGER NOT NULL, number INTEGER NOT NULL, status TEXT NOT NULL,
    opened_at REAL NOT NULL, waiting_since REAL NOT NULL, prompt INTEGER NOT NULL, alarm_at REAL, snapshot BLOB NOT NULL
);
CREATE UNIQUE INDEX fights_by_topic ON fights (topic, number);
CREATE INDEX fights_by_alarm ON fights (alarm_at) WHERE alarm_at IS NOT NULL;
CREATE TABLE steps (
    fight TEXT NOT NULL, position INTEGER NOT NULL, exchange INTEGER, fighters TEXT NOT NULL, played BLOB NOT NULL,
    PRIMARY KEY (fight, position)
);
CREATE TABLE sheets (
    system TEXT NOT NULL, name TEXT NOT NULL, sheet TEXT NOT NULL, PRIMARY KEY (system, name)
);
CREATE TABLE posts (
    id INTEGER PRIMARY KEY, topic INTEGER NOT NULL, fight TEXT NOT NULL, author TEXT NOT NULL, author_id INTEGER,
    url TEXT NOT NULL, read_at REAL NOT NULL, body BLOB, first_body BLOB, memo TEXT NOT NULL,
    led_to_roll INTEGER NOT NULL DEFAULT 0, is_deleted INTEGER NOT NULL DEFAULT 0
);
CREATE INDEX posts_by_author ON posts (topic, author_id, id);
CREATE TABLE answers (account INTEGER NOT NULL, at REAL NOT NULL);
