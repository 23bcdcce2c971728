"""A damaged tape, or one that this build cannot read, is refused by name and never read in part."""

import random
import sqlite3
from contextlib import closing

import pytest

from harness import RUNS, inputs_of, output_of, runs_of, testtape


@pytest.fixture
def tape(tmp_path):
    path = tmp_path / "given.tape"
    output_of("import", *inputs_of("6.3.1/D-limit"), "-o", path)
    return path


def alter(tape, script):
    with closing(sqlite3.connect(tape)) as database:
        database.executescript(script)


def refusal_of(tape):
    done = testtape("explain", tape, timeout=20)
    assert (done.returncode, done.stdout) == (2, "")
    assert tape.name in done.stderr
    return done.stderr


@pytest.mark.parametrize("script", [
    "UPDATE blocks SET checksum = checksum + 1",
    "UPDATE blocks SET data = substr(data, 1, 100)",
    "UPDATE blocks SET data = ''",
    "UPDATE blocks SET size = size - 1",
    "UPDATE blocks SET size = -1",
    "UPDATE blocks SET size = 1 << 40",
    "UPDATE blocks SET id = id + 100",
    "DELETE FROM blocks",
    "DELETE FROM runs",
    "DELETE FROM sessions",
    "DELETE FROM sources",
    "DELETE FROM tape",
    "DROP TABLE blocks",
    "UPDATE runs SET session = 99",
    "DROP TABLE tape; CREATE VIEW tape AS WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n) "
    "SELECT 1 AS format, max(i) AS oldest_reader, '' AS writer, 1 AS blocks FROM n",
], ids=lambda script: script[:40])
def test_altered_tables(script, tape):
    alter(tape, script)
    assert "damaged" in refusal_of(tape)


@pytest.mark.parametrize("size", [10, 72, 100, 4096, 10_000, -4096, -1])
def test_cut_tape(size, tape):
    tape.write_bytes(tape.read_bytes()[:size])
    assert refusal_of(tape)


def test_a_changed_byte_in_a_block_is_noticed(tape):
    with closing(sqlite3.connect(tape)) as database:
        ((block,),) = database.execute("SELECT data FROM blocks WHERE id = 1")
    image = bytearray(tape.read_bytes())
    image[image.index(block[-40:]) + 20] ^= 1
    tape.write_bytes(image)
    assert "checksum" in refusal_of(tape)


def test_no_changed_byte_crashes_the_reader(tape):
    image = tape.read_bytes()
    places = random.Random(1).sample([at for at, byte in enumerate(image) if byte], 100)
    for at in [*range(16, 108, 3), *places]:
        changed = image[:at] + bytes([image[at] ^ 0xFF]) + image[at + 1:]
        assert testtape("explain", "-", stdin=changed).returncode in (0, 2), at


def test_another_database_is_no_tape(tape):
    alter(tape, "PRAGMA application_id = 7")
    assert "damaged" not in refusal_of(tape)


def test_a_tape_that_needs_a_newer_reader_says_to_upgrade(tape):
    alter(tape, "UPDATE tape SET format = 9000, oldest_reader = 9000, writer = 'testtape 77.0'")
    message = refusal_of(tape)
    assert "upgrade" in message.lower() and "77.0" in message and "damaged" not in message


def test_a_newer_tape_that_allows_this_reader_opens(tape):
    before = runs_of(tape)
    alter(tape, "UPDATE tape SET format = 9000; ALTER TABLE blocks ADD COLUMN x; CREATE TABLE future (y)")
    assert runs_of(tape) == before


def test_a_tape_that_was_never_closed_gives_its_blocks(tape):
    before = runs_of(tape)
    alter(tape, "UPDATE tape SET blocks = NULL")
    assert runs_of(tape) == before


@pytest.mark.parametrize("step", [997, pytest.param(131, marks=pytest.mark.full)])
def test_a_tape_of_many_pages_is_refused_or_gives_the_same(step, tmp_path, record_property):
    """Its tables have inner pages. The unit tests try every byte of a small tape."""
    tape, copy = tmp_path / "many.tape", tmp_path / "copy.tape"
    settings = sorted(RUNS.glob("6.3.1/*/*.runsettings"))
    output_of("import", *settings * 2, *inputs_of("6.3.1/D-limit"), "-o", tape)
    image = tape.read_bytes()

    def imported(given):
        done = testtape("import", "-", "--force", "-o", copy, stdin=given)
        assert done.returncode == 0 or (done.returncode == 2 and "(standard input)" in done.stderr)
        return None if done.returncode else copy.read_bytes()

    whole = imported(image)
    cuts = [page + within for page in range(0, len(image), 4096) for within in (0, 1, 2048, 4095)]
    assert whole and not any(imported(image[:size]) for size in cuts)
    flips = range(0, len(image), step)
    for at in flips:
        assert imported(image[:at] + bytes([image[at] ^ 0xFF]) + image[at + 1:]) in (None, whole), at
    record_property("cuts and flips", (len(cuts), len(flips)))


def test_a_changed_name_of_a_source_is_noticed(tape):
    tape.write_bytes(tape.read_bytes().replace(b"D-limit/test.runsettings", b"D-limit/best.runsettings"))
    assert "checksum" in refusal_of(tape)


def test_an_edit_with_sql_is_no_damage(tape):
    alter(tape, "UPDATE sources SET name = 'renamed/' || id")
    assert "renamed/" in output_of("explain", "--json", tape)
