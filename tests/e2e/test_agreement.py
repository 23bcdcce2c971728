"""Every command says the same about each test as `explain`, on every case of corpora/."""

import json
import re
from collections import Counter
from functools import lru_cache

import pytest

from exports import READERS, annotations_of, as_three, exported
from harness import ROOT, RUNS, output_of, rows_of, runs_of, testtape

CORPORA = ROOT / "corpora"
RESULTS = ("passed", "failed", "skipped", "other")


def cases():
    """Each recorded run as a whole, and each kind of evidence in it alone."""
    folders = [path.parent for path in CORPORA.rglob("case.toml") if "predicted" not in path.parts]
    folders += [*RUNS.glob("*/*"), *CORPORA.glob("reqnroll/runs/*")]
    parts = [path for top in ("platform", "mtp", "reqnroll/runs")
             for name in ("console.txt", "results.trx", "diag", "messages.ndjson.gz")
             for path in CORPORA.glob(f"{top}/*/{name}")]
    # As a server, a test application prints no results.
    parts = [path for path in parts
             if path.name != "console.txt" or "--mtp" not in path.with_name("command.txt").read_text()]
    return sorted({*folders, *parts, *CORPORA.glob("consoles/*"), *ROOT.glob("tests/tapes/*.tape")})


def is_in_the_sample(path):
    """Between them, these have each kind of input, a crash, lost results and tests with equal names."""
    return any(name in path.parts for name in ("limit-hidden-failure", "crash-nunit", "rows", "B-twins"))


@pytest.fixture(scope="module", params=[
    pytest.param(path, id=path.relative_to(ROOT).as_posix().removeprefix("corpora/"),
                 marks=[] if is_in_the_sample(path) else pytest.mark.slow)
    for path in cases()])
def case(request):
    return request.param


@lru_cache(maxsize=1)
def explained(case):
    return runs_of(case)


def every_test(runs):
    return [test for run in runs for test in run["tests"]]


def state_of(test):
    return test["outcome"], test["executed"], test["reported"]


def states_of(tests):
    return Counter((test["name"], *state_of(test)) for test in tests)


def results_of(runs):
    return [test for test in every_test(runs) if test["outcome"] in RESULTS]


def findings_in(runs):
    return Counter((finding["code"], finding["severity"], *finding["tests"])
                   for run in runs for finding in run["findings"])


def assert_alike(runs, case):
    assert states_of(every_test(runs)) == states_of(every_test(explained(case)))
    assert findings_in(runs) == findings_in(explained(case))


def test_check(case):
    done = testtape("check", "--json", case)
    assert_alike(json.loads(done.stdout)["runs"], case)
    assert done.returncode == any(severity == "error" for _, severity, *_ in findings_in(explained(case)))


def test_sql(case):
    assert states_of(rows_of("SELECT * FROM tests", case)) == states_of(every_test(explained(case)))


def export_of(case, form):
    """None for a list of tests, which has no results and must be refused."""
    if case.name != "list":
        return exported(form, case)
    done = testtape("export", "--format", form, case)
    assert done.returncode == 2 and "no results to export" in done.stderr and not results_of(explained(case))


@pytest.mark.parametrize("form", READERS)
def test_export(case, form):
    text = export_of(case, form)
    tests = READERS[form](text) if text else []
    written = Counter(test for test in tests if not test[0].startswith("testtape."))
    known = Counter((test["name"], as_three(test["outcome"])) for test in every_test(explained(case)))
    results = Counter((test["name"], as_three(test["outcome"])) for test in results_of(explained(case)))
    # A test without a result is written only if it should have had one.
    assert (results - written, written - known) == ({}, {})


def test_export_to_github(case, tmp_path, monkeypatch):
    monkeypatch.setenv("GITHUB_STEP_SUMMARY", str(tmp_path / "summary.md"))
    text = export_of(case, "github") or ""
    errors = [properties["title"] for level, properties, _ in annotations_of(text)
              if level == "error"]
    written = Counter(title for title in errors if title.startswith("Failed"))
    failed = Counter(f"Failed{', and never reported' * (test['reported'] is False)}: {test['name']}"
                     for test in every_test(explained(case)) if test["outcome"] == "failed")
    # GitHub shows ten errors.
    assert written == failed if len(errors) < 10 else written <= failed


def test_report(case, tmp_path, monkeypatch):
    monkeypatch.setenv("LSAN_OPTIONS", "detect_leaks=0")  # Graphviz and fontconfig leak.
    output_of("report", case, "-o", tmp_path / "report.html")
    page = (tmp_path / "report.html").read_text(encoding="utf-8")
    results, reasons = (json.loads(re.search(f'id="{part}-data">(.*?)</script>', page, re.S)[1])
                        for part in ("results", "reasons"))
    shown = [(test["name"], (ended := test["state"] in RESULTS) and test["state"], ended and "lost" in test,
              why["stories"][story]["executed"])
             for run, why in zip(results["runs"], reasons)
             for test, story in zip(run["tests"], why["storyOf"])]
    assert shown == [(test["name"], (ended := test["outcome"] in RESULTS) and test["outcome"],
                      ended and test["reported"] is False, test["executed"])
                     for test in every_test(explained(case))]
    # A host's log can show the end of a test without its outcome.
    tests = [test for run in results["runs"] for test in run["tests"]]
    assert all(own["reported"] is False for test, own in zip(tests, every_test(explained(case)))
               if "lost" in test)


def test_history(case):
    listed = json.loads(output_of("history", case, "--json", "--test", "", "--limit", 10**6))["results"]
    expected = Counter()
    for run in explained(case):
        # Tests with equal names count together, and fail if one does.
        passed, failed = ({test["name"] for test in run["tests"] if test["outcome"] == outcome}
                          for outcome in ("passed", "failed"))
        expected.update((name, "failed" if name in failed else "passed") for name in passed | failed)
    assert Counter((row["test"], row["outcome"]) for row in listed) == expected


def assert_no_difference(a, b):
    pairs = json.loads(output_of("diff", "--json", a, b))["runs"]
    assert [(pair["alike"], pair["tests"]) for pair in pairs] == [(True, [])] * len(explained(a))
    compared = sum(pair["tests_alike"] for pair in pairs)
    assert len(results_of(explained(a))) <= compared <= len(every_test(explained(a)))


def test_diff(case):
    assert_no_difference(case, case)


def test_import(case, tmp_path):
    output_of("import", case, "-o", tmp_path / "run.tape")
    assert_alike(runs_of(tmp_path / "run.tape"), case)
    assert_no_difference(case, tmp_path / "run.tape")


def test_redact(case, tmp_path):
    output_of("redact", case, "-o", tmp_path / "run.tape")
    redacted = every_test(runs_of(tmp_path / "run.tape"))
    assert Counter(map(state_of, redacted)) == Counter(map(state_of, every_test(explained(case))))


def test_redact_with_names_kept(case, tmp_path):
    output_of("redact", "--keep-names", case, "-o", tmp_path / "run.tape")
    # The root namespace is still replaced where it is also the name of a folder.
    redacted, original = (
        states_of(test | {"name": test["name"].split(".", 1)[-1]} for test in every_test(runs))
        for runs in (runs_of(tmp_path / "run.tape"), explained(case)))
    assert redacted == original


def assert_why_agrees(case, names):
    for name in names:
        tests = json.loads(output_of("why", "--json", "--", name, case))["tests"]
        # From a list of tests it predicts a run, where `explain` states nothing.
        unknown = dict.fromkeys(["outcome", "executed", "reported"])
        told = states_of(test | unknown if test["known"] == "predicted" else test for test in tests)
        known = states_of(test for test in every_test(explained(case)) if test["name"] == name)
        assert known - told == {}, told
        # It also answers for a run that does not list the test.
        assert [state for state in told - known if state[1] in RESULTS or True in state[2:]] == []


def test_why_of_one_test_in_each_state(case):
    assert_why_agrees(case, {state_of(test): test["name"] for test in every_test(explained(case))}.values())


@pytest.mark.full
def test_why_of_every_test(case):
    assert_why_agrees(case, sorted({test["name"] for test in every_test(explained(case))}))
