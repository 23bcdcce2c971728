"""Every recorded run of corpora/, against what really happened in it."""

import json
import tomllib

import pytest

from harness import ROOT, RUNS, output_of, runs_of
from truth import as_dumped, assert_true_to, lines_of, without_stopped_by_setup

CORPORA = ROOT / "corpora"
# The dumps of these are damaged or stop early, so their cases cannot say which tests ran.
EXECUTION_UNKNOWN = [RUNS / case for case in (
    "4.5.0/report-15-nested-exception", "6.2.0/B-unparsable", "6.2.0/C", "6.2.0/C-design", "6.2.0/D",
    "6.2.0/D-design", "6.3.1/A-crash", "6.3.1/A-timeout", "6.3.1/B-unparsable")]


def each_folder_with(pattern):
    folders = sorted({path.parent for top in (RUNS, CORPORA / "misses") for path in top.rglob(pattern)})
    return pytest.mark.parametrize("folder", folders, ids=lambda folder: str(folder.relative_to(CORPORA)))


@each_folder_with("*.dump")
def test_the_dumps_alone_give_what_ran_and_what_was_reported(folder):
    assert_true_to(folder, runs_of(*sorted(folder.glob("*.dump"))))


@each_folder_with("*.dump")
def test_a_case_expects_what_the_bodies_logged(folder):
    expect = tomllib.loads((folder / "case.toml").read_text(encoding="utf-8"))["expect"]
    assert "findings" in expect
    assert ("executed" not in expect) == (folder in EXECUTION_UNKNOWN)
    if folder not in EXECUTION_UNKNOWN and folder.name != "list":
        logged = lines_of(folder / "executed.txt")
        assert without_stopped_by_setup(expect["executed"]) == sorted(map(as_dumped, logged))


def test_every_case_agrees():
    count = len(list(CORPORA.rglob("case.toml")))
    assert output_of("regress", CORPORA) == f"{count} of {count} cases agree\n"


@pytest.mark.parametrize("adapter", ["3.17.0", "4.0.0", "4.2.1", "5.2.0", "6.2.0", "6.3.1"])
def test_the_corpus_has_all_four_scenarios(adapter):
    recorded = [json.loads(path.read_text(encoding="utf-8")) for path in RUNS.glob(f"{adapter}/*/run.json")]
    assert {run["scenario"] for run in recorded} >= set("ABCD")
    assert {run["scenario"] for run in recorded if run["mode"] == "design"} == set("CD")
