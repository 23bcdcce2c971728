"""Every run of corpora/runs, against what really happened in it."""

import json

import pytest

from harness import RUNS, runs_of
from truth import assert_true_to

FOLDERS = sorted({dump.parent for dump in RUNS.glob("*/*/*.dump")})
each_run = pytest.mark.parametrize("folder", FOLDERS, ids=lambda folder: f"{folder.parent.name}/{folder.name}")


@each_run
def test_the_dumps_alone_give_what_ran_and_what_was_reported(folder):
    assert_true_to(folder, runs_of("explain", *sorted(folder.glob("*.dump"))))


@each_run
def test_the_findings_are_the_expected_ones(folder):
    expected = json.loads((folder / "expected.json").read_text(encoding="utf-8"))
    assert expected == [
        {
            "scenario": run["scenario"],
            "complete": run["complete"],
            "findings": sorted(finding["code"] for finding in run["findings"]),
        }
        for run in runs_of("explain", folder)
    ]


@pytest.mark.parametrize("adapter", ["3.17.0", "4.0.0", "4.2.1", "5.2.0", "6.2.0", "6.3.1"])
def test_the_corpus_has_all_four_scenarios(adapter):
    recorded = [json.loads(path.read_text(encoding="utf-8")) for path in RUNS.glob(f"{adapter}/*/run.json")]
    assert {run["scenario"] for run in recorded} >= set("ABCD")
