"""A tape that an earlier build wrote opens for ever. tests/tapes/README.md says how each was made."""

import hashlib
import json
from collections import Counter

import pytest

from harness import ROOT, output_of, rows_of, runs_of, testtape

TAPES = sorted((ROOT / "tests/tapes").glob("*.tape"))


@pytest.fixture(scope="module", params=TAPES, ids=lambda tape: tape.stem)
def tape(request):
    return request.param


@pytest.fixture(scope="module")
def facts(tape):
    return json.loads(tape.with_suffix(".json").read_text())


@pytest.fixture(scope="module")
def events(tape):
    return rows_of("SELECT * FROM events ORDER BY id", tape)


def values_in(data, members):
    """The values of the members that it was stored with, so that a later build is free to show more."""
    return {member: data.get(member) for member in members}


def digest_of(events, members):
    rows = [[row["file"], row["line"], row["time"], row["clock"], values_in(json.loads(row["data"]), members)]
            for row in events]
    return hashlib.sha256(json.dumps(rows, sort_keys=True).encode()).hexdigest()


def test_there_is_a_tape_of_each_format():
    versions = [int.from_bytes(tape.read_bytes()[60:64], "big") for tape in TAPES]
    assert versions == [1, 2]


def test_the_tape_is_the_one_that_was_stored(tape, facts):
    assert hashlib.sha256(tape.read_bytes()).hexdigest() == facts["sha256"]


def test_it_opens_whole(tape, facts, events):
    assert testtape("explain", tape).stderr == ""
    counts = {kind: stored["count"] for kind, stored in facts["events"].items()}
    assert Counter(row["kind"] for row in events) == counts


def test_its_events_are_unchanged(facts, events):
    for kind, stored in facts["events"].items():
        of_kind = [row for row in events if row["kind"] == kind]
        assert digest_of(of_kind, stored["members"]) == stored["sha256"], kind


def test_its_runs_have_their_results(tape, facts):
    outcomes = [[run["assembly"], Counter(test["outcome"] for test in run["tests"]
                                          if test["outcome"] in ("passed", "failed", "skipped", "other"))]
                for run in runs_of(tape)]
    assert outcomes == facts["runs"]


def test_it_can_be_imported_again(tape, events, tmp_path):
    output_of("import", tape, "-o", tmp_path / "new.tape")
    assert rows_of("SELECT * FROM events ORDER BY id", tmp_path / "new.tape") == events
