"""`run` removes the old tapes that history no longer needs."""

import json

import pytest

from harness import output_of
from histories import HOUR, NEW_YEAR, Run, write_state
from python_projects import lay_out, plain_environment  # noqa: F401


def name_of(number):
    return f"run-20260101-{number:06}-7.tape"


def figures(folder):
    report = json.loads(output_of("history", "--json", "--slowest", "--flaky", "--newly-failing",
                                  "--test", "Old", "--limit", 100, cwd=folder))
    report["results"] = [row["time"] for row in report["results"]]
    return {key: rows for key, rows in report.items() if key != "runs"}


@pytest.fixture
def project(tmp_path):
    return lay_out(tmp_path, {"pytest.ini": "", "test_a.py": "def test_new(): pass"})


def tapes_of(project):
    return {path.name for path in (project / ".testtape/tapes").iterdir()}


def test_only_tapes_that_no_figure_rests_on_are_removed(project):
    runs = [Run(name_of(i), [(b"Old.Often", "f" if i % 7 == 0 else "p", i * 10**5)], NEW_YEAR + i * HOUR)
            for i in range(129)]
    runs[3].tests.append((b"Old.Rare", "p", 10**8))
    mine = [Run(name, [(b"Old.Often", "p", 1)], NEW_YEAR - i - 1)
            for i, name in enumerate(["nightly.tape", "run-20260101-120000.tape"])]
    write_state(project / ".testtape", runs + mine)
    before = figures(project)
    output_of("run", cwd=project)
    gone = {run.file for run in runs + mine} - tapes_of(project)
    assert gone == {name_of(i) for i in range(29) if i != 3}
    assert figures(project) == before
    output_of("history", "--rebuild", cwd=project)
    assert figures(project) == before


def test_at_most_a_thousand_stay(project):
    write_state(project / ".testtape", [Run(name_of(i), [(b"Old.%d" % i, "p", 1)], NEW_YEAR + i)
                                        for i in range(1009)])
    output_of("run", cwd=project)
    assert len(tapes_of(project)) == 1000
    assert min(tapes_of(project)) == name_of(10)
