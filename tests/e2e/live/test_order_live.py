"""bisect and run --shuffle on real hosts, among 1,000 tests."""

import json
import shlex

import pytest

import workshop
from harness import output_of, testtape
from tangle import FRAMEWORKS, VICTIM, name_of, write_tangle


@pytest.fixture(scope="module", params=[
    pytest.param(name, marks=[] if name == "MSTest" else pytest.mark.full) for name in FRAMEWORKS])
def tangle(request, tmp_path_factory):
    folder = tmp_path_factory.mktemp("order") / f"Tangled{request.param}"
    return workshop.build(write_tangle(folder, request.param))


def exit_of(folder, *words):
    return testtape(*words, cwd=folder, timeout=600).returncode


def bisected(folder):
    return json.loads(output_of("bisect", VICTIM, "--no-build", "--json", cwd=folder, timeout=1200))


@pytest.mark.parametrize("culprits, most", [([617], 15), pytest.param([17, 803], 40, marks=pytest.mark.full)])
def test_planted_culprits_are_found_in_few_trials(tangle, monkeypatch, culprits, most):
    monkeypatch.setenv("PLOT", " ".join(["after", *map(str, culprits)]))
    assert exit_of(tangle, "run", "--no-build") == 1
    found = bisected(tangle)
    assert sorted(found["culprits"]) == list(map(name_of, culprits)) and found["trials"] <= most
    assert exit_of(tangle, *shlex.split(found["command"])[1:]) == 1


@pytest.mark.full
def test_a_random_failure_names_no_test(tangle, monkeypatch):
    monkeypatch.setenv("PLOT", "random")
    found = bisected(tangle)
    assert (found["verdict"], found["culprits"]) == ("random", [])


@pytest.mark.full
def test_a_shuffle_shows_a_needed_test(tangle, monkeypatch):
    monkeypatch.setenv("PLOT", "needs 300")
    assert any(exit_of(tangle, "run", "--no-build", "--shuffle", str(seed)) == 1 for seed in range(20))
    found = bisected(tangle)
    assert (found["verdict"], found["culprits"]) == ("needs", [name_of(300)])
