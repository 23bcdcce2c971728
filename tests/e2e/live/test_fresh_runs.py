"""Records runs with the real adapter now, and diagnoses them."""

import subprocess
import sys

import pytest

from harness import ROOT, runs_of
from truth import assert_true_to


@pytest.mark.parametrize("case, finding", [
    ("6.3.1/B-limit", "no-widening"),
    ("5.2.0/D-limit", "input-respected"),
    ("6.3.1/C-design", "selected-not-dropped"),
    ("6.3.1/A-crash", "run-complete"),
])
def test_a_fresh_run_shows_its_fault(tmp_path, case, finding):
    record = [sys.executable, ROOT / "scripts/record-corpus", "--only", case, "--into", tmp_path]
    subprocess.run(record, check=True)
    runs = runs_of(tmp_path / case)
    assert_true_to(tmp_path / case, runs)
    assert finding in [found["code"] for found in runs[0]["findings"]]
