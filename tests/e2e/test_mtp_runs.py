"""Real runs on Microsoft.Testing.Platform: their logs alone, and with all else that they left."""

import json
from collections import Counter

import pytest

from harness import ROOT, finding_of, output_of, run_of, runs_of, testtape, without_places
from platform_runs import unpacked
from truth import lines_of, names

MTP = ROOT / "corpora" / "mtp"
CASES = sorted(path.name for path in MTP.iterdir())
ENDED = [case for case in CASES if case not in ("crash", "report-05-name-with-blanks")]
OUTCOMES = {"notexecuted": "skipped", "error": "failed"}


def only_log(case):
    (log,) = (MTP / case / "diag").iterdir()
    return unpacked(log)


@pytest.mark.parametrize("case", ENDED)
def test_the_logs_give_the_results_that_the_platform_got(case):
    run = run_of(MTP / case / "diag")
    real = Counter(said.lower() for _, said in lines_of(MTP / case / "reported.txt"))
    assert Counter(test["outcome"] for test in run["tests"] if test["reported"]) == Counter(
        OUTCOMES.get(said, said) for said in real.elements())
    assert run["complete"] and run["details"]["platform"]["value"] == "mtp"


@pytest.mark.parametrize("case", [case for case in ENDED if list((MTP / case).glob("E_*.dump"))])
def test_a_run_of_nunit_replays_and_names_what_was_executed(case):
    (run,) = json.loads(output_of("replay", "--json", MTP / case))["runs"]
    assert (run["replay"]["obstacle"], run["replay"]["divergence"]) == (None, None)
    assert names([run], "executed") == Counter(lines_of(MTP / case / "executed.txt"))


@pytest.mark.parametrize("case", CASES)
def test_a_tape_says_what_its_folder_does(case, tmp_path):
    output_of("import", MTP / case, "-o", tmp_path / "run.tape")
    assert runs_of(tmp_path / "run.tape") == runs_of(MTP / case)


def test_a_crash_is_told_with_the_method_that_it_came_in():
    run = run_of(MTP / "crash")
    assert not run["complete"] and "Bridge.LoadTests.Bears" in finding_of(run, "run-complete")["cause"]


@pytest.mark.parametrize("save", [
    lambda text: text.replace("\n", "\r\n").encode(), lambda text: text.encode("utf-16"),
    lambda text: f"My log\n\n{text}".encode("utf-8-sig")], ids=["crlf", "utf-16", "title"])
def test_a_log_reads_alike_however_it_is_saved(save):
    text = only_log("mstest-rows")
    assert without_places(run_of("-", stdin=save(text))) == without_places(run_of("-", stdin=text))


def test_a_log_that_is_cut_is_not_complete_without_all_its_results():
    text = only_log("mstest-rows")
    whole = names([run_of("-", stdin=text)], "reported")
    for length in range(0, len(text), len(text) // 60):
        done = testtape("explain", "--json", "-", stdin=text[:length])
        assert done.returncode in (0, 2), length
        for run in json.loads(done.stdout)["runs"] if done.returncode == 0 else []:
            assert names([run], "reported") == whole or not run["complete"], length


@pytest.mark.parametrize("alter", [lambda line: f"\x1b[32m{line}", lambda line: line.replace(" ", "\u00a0")],
                         ids=["colour", "no-break-spaces"])
def test_a_failure_whose_line_is_altered_is_not_lost_in_silence(alter):
    lines = only_log("xunit3").split("\n")
    text = "\n".join(alter(line) if "FailedTestNodeStateProperty" in line else line for line in lines)
    run = run_of("-", stdin=text)
    assert "failed" in {test["outcome"] for test in run["tests"]} or finding_of(run, "file-intact")
