"""A tape that an earlier build wrote opens for ever. tests/tapes/README.md says how each was made."""

import hashlib
import json
from collections import Counter

import pytest

from harness import ROOT, output_of, rows_of, runs_of, testtape

TAPE = ROOT / "tests/tapes/format-1.tape"
FACTS = json.loads(TAPE.with_suffix(".json").read_text())


@pytest.fixture(scope="module")
def events():
    return rows_of("SELECT * FROM events ORDER BY id", TAPE)


def values_in(data, members):
    """The values of the members that format 1 has, so that a later build is free to show more."""
    return {member: data.get(member) for member in members}


def digest_of(events, members):
    rows = [[row["file"], row["line"], row["time"], row["clock"], values_in(json.loads(row["data"]), members)]
            for row in events]
    return hashlib.sha256(json.dumps(rows, sort_keys=True).encode()).hexdigest()


def test_the_tape_is_the_one_that_was_stored():
    assert hashlib.sha256(TAPE.read_bytes()).hexdigest() == FACTS["sha256"]


def test_it_opens_whole(events):
    assert testtape("explain", TAPE).stderr == ""
    counts = {kind: facts["count"] for kind, facts in FACTS["events"].items()}
    assert Counter(row["kind"] for row in events) == counts


@pytest.mark.parametrize("kind", FACTS["events"])
def test_its_events_are_unchanged(kind, events):
    facts = FACTS["events"][kind]
    assert digest_of([row for row in events if row["kind"] == kind], facts["members"]) == facts["sha256"]


def test_its_runs_have_their_results():
    outcomes = [[run["assembly"], Counter(test["outcome"] for test in run["tests"]
                                          if test["outcome"] in ("passed", "failed", "skipped", "other"))]
                for run in runs_of(TAPE)]
    assert outcomes == FACTS["runs"]


def test_it_can_be_imported_again(events, tmp_path):
    output_of("import", TAPE, "-o", tmp_path / "new.tape")
    assert rows_of("SELECT * FROM events ORDER BY id", tmp_path / "new.tape") == events
