"""The adapter's version is inferred as a range that holds the real one."""

import re
from pathlib import Path

import pytest

from edits import replaced
from harness import all_inputs, cites, dump_of, run_of, runs_of, text_of


def holds(text, version):
    """Whether a range such as `4.6 to 5.2` holds a version. `5.2` stands for all of 5.2."""
    edges = [tuple(map(int, edge.split("."))) for edge in re.findall(r"\d[\d.]*", text)]
    real = tuple(map(int, version.split(".")))
    return ((text.endswith("older") or real >= edges[0])
            and (text.endswith("later") or real[:len(edges[-1])] <= edges[-1]))


def test_the_range_holds_the_real_version_in_every_run():
    runs = [run for run in runs_of(*all_inputs()) if Path(run["files"][0]).name.startswith("E_")]
    assert len(runs) > 100
    for run in runs:
        adapter = run["details"]["adapter"]
        assert holds(adapter["value"], Path(run["files"][0]).parents[1].name), run["files"]
        assert adapter["known"] == "inferred" and adapter["evidence"]


@pytest.mark.parametrize("case, versions, clue", [
    ("3.17.0/A", "3.17 or older", "</NUnitExecution>"),
    ("4.0.0/A", "4.0.0", "<VSTest input/>"),
    ("4.1.0/A", "4.1.0", "engine-version='3.12"),
    ("4.2.1/A", "4.2.1", "engine-version='3.13.2"),
    ("5.2.0/A", "4.6 to 5.2", "engine-version='3.18.1"),
    ("6.0.0/A", "6.0.0", "engine-version='3.21"),
    ("6.1.0/A", "6.1.0", "engine-version='3.22"),
    ("6.2.0/D", "6.2.0", "</NUnitXml>"),
    ("6.3.1/A-crash", "6.2 or later", "<SetupPhase>"),
    ("6.3.1/D", "6.3 or later", "<ExecutionResult>"),
    ("6.3.1/B-verbose", "6.3 or later", "starting"),
])
def test_it_says_from_what(case, versions, clue):
    adapter = run_of(dump_of(case))["details"]["adapter"]
    assert adapter["value"] == versions
    assert cites(adapter, clue)


def test_a_listing_does_not_show_the_version():
    assert run_of(dump_of("6.3.1/list", "D"))["details"]["adapter"] is None


def test_an_unknown_engine_narrows_nothing():
    text = replaced(text_of("6.3.1/A"), "3.22.0.0", "4.0.0.0")
    assert holds(run_of("-", stdin=text)["details"]["adapter"]["value"], "7.0.0")


@pytest.mark.parametrize("version", ["3.17.0", "4.0.0", "5.2.0", "6.1.0", "6.3.1"])
def test_a_part_of_a_dump_never_excludes_the_real_version(version):
    lines = text_of(f"{version}/B-name").split("\n")
    for at in range(4, 100, 6):
        for part in (lines[:at], lines[at:]):
            adapter = run_of("-", stdin="\n".join(part))["details"]["adapter"]
            assert adapter is None or holds(adapter["value"], version), at
