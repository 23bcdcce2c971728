"""When a result of `run` counts: after a spread run, and after a retry. The suites are pytest's."""

import json
import os

import pytest

from harness import testtape
from python_projects import events_in, findings_in, lay_out, outcomes_in, run
from python_projects import plain_environment  # noqa: F401

SPREAD = ["-j2", "--strategy", "smart"]


def pair(first, second):
    """Two files, whose tests have these bodies and can leave things in `os.environ`."""
    return {"pytest.ini": "", "test_a.py": f"import os, time\ndef test(): {first}\n",
            "test_b.py": f"import os, time\ndef test(): {second}\n"}


def verdicts_in(folder):
    return {each["code"]: (each["severity"], each["tests"]) for each in findings_in(folder)}


def attempts_of_b(folder):
    return [json.loads(row["data"])["outcome"] for row in events_in(folder, "TestFinished")
            if row["name"] == "test_b.py::test"]


def test_a_failure_that_only_spreading_causes_does_not_count(tmp_path):
    done = run(lay_out(tmp_path, pair("os.environ['TILL'] = 'open'", "assert os.environ['TILL']")), *SPREAD)
    assert done.returncode == 0 and "in their own order, to confirm 1 failure" in done.stderr
    assert attempts_of_b(tmp_path) == ["failed", "passed"]
    assert verdicts_in(tmp_path) == {"spreads-safely": ("warning", ["test_b.py::test"])}


def test_a_failure_that_the_suites_own_order_confirms_counts(tmp_path):
    assert run(lay_out(tmp_path, pair("pass", "assert 0")), *SPREAD).returncode == 1
    assert attempts_of_b(tmp_path) == ["failed", "failed"]
    assert verdicts_in(tmp_path) == {}


def test_a_test_that_passes_only_in_a_fresh_host_depends_on_order(tmp_path):
    lay_out(tmp_path, pair("os.environ['TILL'] = 'open'", "assert 'TILL' not in os.environ"))
    done = run(tmp_path, "--retries", "1", "--json")
    summary = json.loads(done.stdout)
    assert (done.returncode, summary["failed"], summary["flaky"]) == (1, 1, 0)
    assert attempts_of_b(tmp_path) == ["failed", "passed", "failed"]
    assert verdicts_in(tmp_path) == {"order-independent": ("error", ["test_b.py::test"])}


def test_a_test_that_also_passes_where_it_stood_is_flaky(tmp_path):
    lay_out(tmp_path, pair("pass", "assert os.path.exists('warm') or open('warm', 'w').close()"))
    done = run(tmp_path, "--retries", "1", "--json")
    summary = json.loads(done.stdout)
    assert (done.returncode, summary["failed"], summary["flaky"]) == (0, 0, 1)
    assert attempts_of_b(tmp_path) == ["failed", "passed", "passed"]
    assert set(outcomes_in(tmp_path).values()) == {"passed"}


@pytest.mark.full
@pytest.mark.skipif(os.cpu_count() == 1, reason="one core gives nothing to suggest")
def test_spreading_is_suggested_once_and_only_from_history(tmp_path):
    lay_out(tmp_path, pair("time.sleep(5)", "time.sleep(5)"))
    assert ["add -j" in run(tmp_path).stderr for _ in range(3)] == [False, True, False]


@pytest.mark.parametrize("before", ["import nope\ndef test_a(): assert 0", "def test_old(): assert 0"])
def test_failed_runs_the_suite_if_what_failed_is_no_test_of_it(before, tmp_path):
    lay_out(tmp_path, {"pytest.ini": "", "test_a.py": before})
    assert testtape("run", cwd=tmp_path).returncode == 1
    (tmp_path / "test_a.py").write_text("def test_a(): assert False")
    done = testtape("run", "--failed", cwd=tmp_path)
    assert done.returncode == 1 and "1 failed" in done.stdout
