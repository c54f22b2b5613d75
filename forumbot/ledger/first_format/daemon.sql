CREATE TABLE outbox (
    id INTEGER PRIMARY KEY, topic INTEGER NOT NULL, fight TEXT NOT NULL, reference TEXT NOT NULL UNIQUE,
    state TEXT NOT NULL, message BLOB NOT NULL, prompt INTEGER NOT NULL, queued_at REAL NOT NULL,
    not_before REAL NOT NULL, post INTEGER
);
CREATE INDEX outbox_by_state ON outbox (state, topic);
