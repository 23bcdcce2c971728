"""`diff`: where two runs part, why, and what is no difference."""

import json
import re

import pytest

from edits import replaced
from harness import ROOT, RUNS, dump_of, output_of, testtape, text_of
from result_files import trx, trx_result

PLATFORM = ROOT / "corpora" / "platform"
FAILING = "Greenhouse.Climate.HeaterTests.StartsBeforeFrost"


def diff_of(a, b, code):
    done = testtape("diff", "--json", a, b)
    assert done.returncode == code, done.stdout + done.stderr
    report = json.loads(done.stdout)
    assert report["alike"] == (code == 0)
    return report["runs"]


def parted(a, b):
    (run,) = diff_of(a, b, 1)
    return run


def alike(a, b):
    (run,) = diff_of(a, b, 0)
    assert (run["parting"], run["causes"], run["tests"]) == (None, [], [])
    return run


def changes_of(run):
    return [(test["change"], test["name"]) for test in run["tests"]]


@pytest.mark.parametrize("a, b, step, kind, name", [
    ("4.6.0/B-explicit-none", "6.3.1/B-explicit-none", "RunTests", "version", "adapter"),
    ("4.0.0/B-name", "6.3.1/B-name", "CheckFilter", "version", "adapter"),
    ("3.17.0/B-name", "6.3.1/B-name", "Explore", "version", "adapter"),
    ("6.3.1/B-name", "6.3.1/B-limit", "CheckFilter", "setting", "NUnit.AssemblySelectLimit"),
    ("6.3.1/D", "6.3.1/D-limit", "RunTests", "setting", "NUnit.AssemblySelectLimit"),
    ("6.3.1/B-explicit-mixed", "6.3.1/B-explicit-relaxed", "CheckFilter", "setting", "NUnit.ExplicitMode"),
    ("6.3.1/B-limit", "6.3.1/B-limit-legacy", "RunTests", "setting", "NUnit.DiscoveryMethod"),
    ("6.3.1/A", "6.3.1/A-stop-on-error", "EngineRun", "setting", "NUnit.StopOnError"),
    ("6.3.1/B-name", "6.3.1/B-category", "RunTests", "filter", "filter"),
    ("6.3.1/C", "6.3.1/D", "RunTests", "filter", "selection"),
    ("6.3.1/A", "6.3.1/A-kinds", "Explore", "tree", "the tests in the assembly"),
])
def test_it_names_the_step_and_the_cause_in_either_direction(a, b, step, kind, name):
    there, back = parted(RUNS / a, RUNS / b), parted(RUNS / b, RUNS / a)
    for run in there, back:
        assert run["parting"]["step"] == step
        assert [(c["kind"], c["name"], c["assumed"]) for c in run["causes"]] == [(kind, name, False)]
    assert there["causes"][0]["a"] == back["causes"][0]["b"]
    assert len(there["tests"]) == len(back["tests"])


def test_from_dumps_alone_a_known_difference_comes_before_an_assumed_one():
    run = parted(dump_of("4.6.0/B-explicit-none"), dump_of("6.3.1/B-explicit-none"))
    assert [(cause["name"], cause["assumed"]) for cause in run["causes"]] == [
        ("adapter", False), ("NUnit.ExplicitMode", True)]


def test_a_setting_that_no_file_states_is_marked_as_assumed():
    (cause,) = parted(dump_of("6.3.1/B-name"), dump_of("6.3.1/B-limit"))["causes"]
    assert (cause["name"], cause["b"], cause["assumed"]) == ("NUnit.AssemblySelectLimit", "4 or less", True)


def test_the_text_has_the_cause_then_the_step_then_the_tests():
    runs = RUNS / "4.6.0/B-explicit-none", RUNS / "6.3.1/B-explicit-none"
    text = testtape("diff", *runs).stdout
    assert re.search(r"likely cause: the adapter version\n  A  4.6.0\n  B  6.3.1\n.*first differ in "
                     r".*1 test changed.*13 tests appeared.*and 3 more", text, re.DOTALL)
    everything = testtape("diff", "--all", *runs).stdout
    assert all(test["name"] in everything for test in parted(*runs)["tests"])


def test_versions_alone_are_a_remark():
    run = alike(RUNS / "4.2.1/A", RUNS / "6.3.1/A")
    assert {"kind": "version", "name": "adapter", "a": "4.2.1", "b": "6.3.1"} in run["differences"]
    assert run["tests_alike"] == 14


def test_another_outcome_is_not_blamed_on_the_version(write):
    mended = replaced(text_of("4.2.1/A"), "result='Failed'", "result='Passed'")
    run = parted(RUNS / "6.3.1/A", write("E.dump", mended))
    assert (run["parting"]["step"], run["causes"]) == ("EngineRun", [])
    assert "other outcomes" in run["undetermined"]
    assert changes_of(run) == [("changed", FAILING)]


def test_a_renamed_test_vanishes_and_appears(write):
    run = parted(dump_of("4.2.1/A"), write("E.dump", replaced(text_of("4.2.1/A"), "BeforeFrost", "Late")))
    late = FAILING.replace("BeforeFrost", "Late")
    assert changes_of(run) == [("vanished", FAILING), ("appeared", late)]
    assert (run["parting"]["only_a"], run["parting"]["only_b"]) == ([FAILING], [late])
    assert [cause["kind"] for cause in run["causes"]] == ["tree"]


@pytest.mark.parametrize("case", [
    PLATFORM / "limit-hidden-failure", PLATFORM / "old-host", PLATFORM / "no-match", PLATFORM / "xunit3",
    PLATFORM / "mstest-rows", PLATFORM / "crash-nunit", ROOT / "corpora/mtp/limit-hidden-failure",
    RUNS / "6.3.1/A-kinds", RUNS / "6.3.1/B-twins", RUNS / "6.3.1/A-stop-on-error",
    RUNS / "6.3.1/B-numeric-property", ROOT / "corpora/mtp/crash",
], ids=lambda case: case.name)
def test_the_files_of_one_run_are_alike(case):
    files = [case, *case.glob("E_*.dump"), *case.glob("*.trx"), case / "console.txt"]
    for a in files:
        for b in files:
            alike(a, b)


def test_a_tape_is_like_its_files(tmp_path):
    output_of("import", RUNS / "6.3.1/B-limit", "-o", tmp_path / "run.tape")
    assert alike(tmp_path / "run.tape", RUNS / "6.3.1/B-limit")["tests_alike"] == 14


def test_a_console_of_another_run_differs_from_a_dump():
    run = parted(dump_of("6.3.1/B-name"), RUNS / "6.3.1/B-category/console.txt")
    assert {change for change, _ in changes_of(run)} == {"vanished", "appeared"}
    assert run["causes"] == []


def quiet(passed, failed):
    verdict = "Failed!" if failed else "Passed!"
    return (f"{verdict}  - Failed:     {failed}, Passed:    {passed}, Skipped:     1, Total:    "
            f"{passed + failed + 1}, Duration: 85 ms - Greenhouse.Tests.dll (net10.0)\n")


def test_a_console_with_no_names_is_compared_by_its_counts(write):
    assert "by count" in alike(dump_of("6.3.1/A"), write("same.txt", quiet(11, 1)))["remarks"][0]
    parting = parted(write("same.txt", quiet(11, 1)), write("other.txt", quiet(10, 2)))["parting"]
    assert (parting["what"], parting["a"], parting["b"]) == ("the number of tests that failed", "1", "2")


def test_result_files_are_compared_in_any_order(write):
    def results(name, **outcomes):
        return write(name, trx(*(trx_result(test, outcome) for test, outcome in outcomes.items())))

    a = results("a.trx", One="Passed", Two="Passed", Three="Passed")
    assert alike(a, results("b.trx", Three="Passed", One="Passed", Two="Passed"))["tests_alike"] == 3
    run = parted(a, results("c.trx", Four="Passed", Two="Failed", One="Passed"))
    assert changes_of(run) == [("changed", "Two"), ("vanished", "Three"), ("appeared", "Four")]
    assert run["causes"] == [] and run["undetermined"]


def test_ids_and_the_order_of_a_list_are_no_difference(write):
    def backwards(names):
        return "".join(reversed(re.findall("<test>.*?</test>", names[0])))

    text = re.sub("(<test>[^<]*</test>){2,}", backwards, text_of("4.2.1/D"))
    assert text != text_of("4.2.1/D")
    assert alike(dump_of("4.2.1/D"), write("E.dump", replaced(text, "='0-1", "='7-5")))["tests_alike"] == 5


def built_in(folder, argument, seed=1):
    text = replaced(text_of("4.2.1/A"), "/builds/greenhouse", folder)
    text = replaced(text, "StartsBeforeFrost'", f"Reads({argument})'")
    setting = f"<settings><setting name='RandomSeed' value='{seed}' />"
    return replaced(re.sub(r"<setting name='RandomSeed'[^>]*>", "", text), "<settings>", setting)


@pytest.mark.parametrize("a, b, code", [
    (("/ci/one", "/ci/one/bin/a.txt"), ("/home/two", "/home/two/bin/a.txt"), 0),
    (("/ci/one", "/ci/one/data/a.txt"), ("/home/two", "/home/two/data/a.txt"), 0),
    (("/ci/one", "/ci/one/data/a.txt"), ("/home/two", "/home/two/data/b.txt"), 1),
    (("/ci/one", "/ci/ones"), ("/ci/two", "/ci/twos"), 1),
    (("/ci", "1540047054,2", 1), ("/ci", "-32137996,2", 2), 0),
    (("/ci", "1540047054,2", 1), ("/ci", "-32137996,3", 2), 1),
    (("/ci", "1540047054", 1), ("/ci", "32137996", 1), 1),
    (("/ci", "4", 1), ("/ci", "5", 2), 1),
])
def test_folders_and_random_numbers_in_names(write, a, b, code):
    (run,) = diff_of(write("a.dump", built_in(*a)), write("b.dump", built_in(*b)), code)
    assert len(run["tests"]) == 2 * code


def test_runs_are_paired_by_assembly():
    runs = diff_of(RUNS / "6.2.0/A-two-assemblies", RUNS / "6.3.1/A-two-assemblies", 0)
    assert len(runs) == 2 and all(run["a"]["assembly"] == run["b"]["assembly"] for run in runs)
    runs = diff_of(RUNS / "6.3.1/A-kinds", RUNS / "6.3.1/A-two-assemblies", 1)
    assert any(run["a"] is None for run in runs)


def test_an_assembly_with_no_results_may_be_missing_from_result_files(tmp_path):
    kinds = RUNS / "6.3.1/A-kinds"
    output_of("import", kinds, RUNS / "6.3.1/B-no-match", "-o", tmp_path / "two.tape")
    runs = diff_of(tmp_path / "two.tape", kinds / "console.txt", 0)
    assert [run["b"] is None for run in runs] == [True, False]
    assert [run["alike"] for run in diff_of(tmp_path / "two.tape", kinds, 1)] == [False, True]


def test_a_name_cannot_steer_the_terminal(write):
    dump = replaced(text_of("4.2.1/A"), "StartsBeforeFrost", "\x1b[2J&#10;cause: none")
    text = testtape("diff", dump_of("4.2.1/A"), write("E.dump", dump)).stdout
    assert "\\u001b[2J\\ncause: none" in text and "\x1b" not in text


@pytest.mark.parametrize("arguments, words", [
    ([dump_of("6.3.1/A"), "--state", "docs"], "there is no tape"),
    ([dump_of("6.3.1/A"), "no-such-file"], "no-such-file"),
    (["README.md", dump_of("6.3.1/A")], "README.md"),
    (["-", "-"], "only one"),
])
def test_bad_input_exits_with_2(arguments, words):
    done = testtape("diff", *arguments)
    assert (done.returncode, done.stdout) == (2, "")
    assert words in done.stderr
