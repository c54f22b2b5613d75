CREATE TABLE advice (fight TEXT NOT NULL, subject TEXT NOT NULL, PRIMARY KEY (fight, subject)) WITHOUT ROWID;
