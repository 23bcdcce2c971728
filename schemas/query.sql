-- The tables that `testtape sql` shows. They are made from events at each query, and are in no tape.
-- A flag is 1 or 0, and null always means that the evidence does not say.

CREATE TABLE runs (
    id INTEGER PRIMARY KEY, provider TEXT, assembly TEXT, scenario TEXT, complete INTEGER,
    adapter TEXT, framework TEXT, file TEXT
);

CREATE TABLE steps (
    id INTEGER PRIMARY KEY, run INTEGER, parent INTEGER, name TEXT, known TEXT, finished INTEGER,
    filter_in TEXT, filter_out TEXT, counts TEXT, time TEXT, clock TEXT, seconds REAL, line INTEGER
);

CREATE TABLE tests (
    run INTEGER, id TEXT, name TEXT, outcome TEXT, asked INTEGER, executed INTEGER, reported INTEGER,
    explicit INTEGER, seconds REAL, message TEXT
);

CREATE TABLE findings (
    id INTEGER PRIMARY KEY, run INTEGER, code TEXT, severity TEXT, message TEXT, cause TEXT, step TEXT,
    tests INTEGER
);

CREATE TABLE finding_tests (finding INTEGER, name TEXT);

CREATE TABLE undetermined (run INTEGER, code TEXT, needs TEXT);

CREATE TABLE events (
    id INTEGER PRIMARY KEY, run INTEGER, file TEXT, line INTEGER, time TEXT, clock TEXT, kind TEXT,
    test_id TEXT, name TEXT, text TEXT, data TEXT
);
