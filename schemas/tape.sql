-- The tables of a tape. docs/tape-format.md is the specification.
PRAGMA application_id = 0x54415045;  -- "TAPE"

CREATE TABLE tape (
    format        INTEGER NOT NULL,  -- the format that the writer used
    oldest_reader INTEGER NOT NULL,  -- a reader of an older format must refuse the file
    writer        TEXT NOT NULL,
    blocks        INTEGER,           -- the number of blocks; null until a clean close
    checksum      INTEGER            -- of sources, sessions and runs; null until a clean close
);

CREATE TABLE sources (
    id       INTEGER PRIMARY KEY,
    name     TEXT NOT NULL,
    kind     TEXT NOT NULL,
    found_in TEXT NOT NULL,          -- the folder or archive that the user named; empty for a named file
    batch    INTEGER NOT NULL        -- equal for sources that were given together
);

CREATE TABLE sessions (
    id       INTEGER PRIMARY KEY,
    source   INTEGER NOT NULL REFERENCES sources,
    provider TEXT NOT NULL
);

CREATE TABLE runs (
    id      INTEGER PRIMARY KEY,
    session INTEGER NOT NULL REFERENCES sessions,
    subject TEXT                     -- a copy of the run's first Subject event, for browsing
);

CREATE TABLE blocks (
    id       INTEGER PRIMARY KEY,
    events   INTEGER NOT NULL,
    size     INTEGER NOT NULL,       -- bytes after decompression
    checksum INTEGER NOT NULL,       -- XXH3-64 of data
    data     BLOB NOT NULL           -- one zstd frame that holds a Block of events.fbs
);
