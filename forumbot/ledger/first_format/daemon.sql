CREATE TABLE outbox (
    id INTEGER PRIMARY KEY, topic INTEGER NOT NULL, fight TEXT NOT NULL, reference TEXT NOT NULL UNIQUE,
    state TEXT NOT NULL, message BLOB NOT NULL, prompt INTEGER NOT NULL, queued_at REAL NOT NULL,
    not_before REAL NOT NULL, post INTEGER, place INTEGER NOT NULL DEFAULT 0, attempts INTEGER NOT NULL DEFAULT 0,
    sent_at REAL, sent_after INTEGER NOT NULL DEFAULT 0, looks INTEGER NOT NULL DEFAULT 0,
    resends INTEGER NOT NULL DEFAULT 0
);
CREATE INDEX outbox_unfinished ON outbox (topic) WHERE state NOT IN ('seen', 'dropped');
CREATE TABLE sections (id INTEGER PRIMARY KEY, horizon INTEGER, failures INTEGER NOT NULL, not_before REAL NOT NULL);
CREATE TABLE topics (
    id INTEGER PRIMARY KEY, horizon INTEGER, section INTEGER, title TEXT NOT NULL, url TEXT NOT NULL,
    marker TEXT NOT NULL, listed_post INTEGER, has_news INTEGER NOT NULL, is_locked INTEGER NOT NULL,
    doubt TEXT NOT NULL, read_at REAL NOT NULL, swept_at REAL NOT NULL, active_at REAL NOT NULL,
    failures INTEGER NOT NULL, not_before REAL NOT NULL
);
CREATE INDEX topics_with_news ON topics (id) WHERE has_news;
CREATE INDEX topics_by_activity ON topics (active_at);
CREATE TABLE sightings (
    topic INTEGER NOT NULL, post INTEGER NOT NULL, position INTEGER NOT NULL, fingerprint TEXT NOT NULL,
    PRIMARY KEY (topic, post)
) WITHOUT ROWID;
CREATE TABLE releases (topic INTEGER PRIMARY KEY, skips INTEGER NOT NULL);
CREATE TABLE pulse (
    id INTEGER PRIMARY KEY CHECK (id = 1), last_poll REAL, last_success REAL, last_news REAL, next_poll REAL,
    failures INTEGER NOT NULL, poll_not_before REAL NOT NULL, send_not_before REAL NOT NULL,
    short_cycle_at REAL NOT NULL, sweep_at REAL NOT NULL, posts_show_at_once INTEGER NOT NULL
);
CREATE TABLE problems (
    kind TEXT NOT NULL, subject INTEGER NOT NULL, message TEXT NOT NULL, since REAL NOT NULL,
    PRIMARY KEY (kind, subject)
);
