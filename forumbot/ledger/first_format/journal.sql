CREATE TABLE entries (
    id INTEGER PRIMARY KEY, fight TEXT NOT NULL, position INTEGER NOT NULL, at REAL NOT NULL, kind TEXT NOT NULL,
    post INTEGER, event TEXT NOT NULL
);
CREATE UNIQUE INDEX entries_by_fight ON entries (fight, position);
CREATE TABLE rolls (
    fight TEXT NOT NULL, number INTEGER NOT NULL, entry INTEGER NOT NULL, state TEXT NOT NULL,
    PRIMARY KEY (fight, number)
);
