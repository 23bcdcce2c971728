"""Files about one run become one run, and the findings that take more than one of them."""

import json
import re
import shutil

import pytest

from harness import RUNS, cites, finding_of, findings_of, output_of, run_of, runs_of, testtape, without_places
from platform_runs import CASES, PLATFORM, host_logs, runner_log, unpacked
from truth import lines_of

CROSS_CODES = {"abort-shown", "results-arrive", "tests-ran", "assembly-once", "names-stable", "sources-agree",
               "dump-fresh", "file-intact", "verdict-explained"}


def codes_of(*runs):
    return {finding["code"] for run in runs for finding in run["findings"]}


def trx_of(case):
    return (PLATFORM / case / "results.trx").read_text(encoding="utf-8-sig")


def copy_of(case, folder, *patterns):
    for pattern in patterns:
        for path in (PLATFORM / case).glob(pattern):
            shutil.copy(path, folder)


@pytest.mark.parametrize("case, expected", {
    "crash-nunit": set(),
    "crash-xunit": {"abort-shown", "results-arrive"},
    "hang-blame": {"abort-shown"},
    "limit-hidden-failure": set(),
    "mstest-rows": set(),
    "no-match": {"tests-ran"},
    "old-host": set(),
    "report-13-changing-name": {"names-stable"},
    "report-18-crash-green-trx": {"abort-shown"},
    "report-19-assembly-twice": {"assembly-once"},
    "stale-dump": {"dump-fresh"},
    "xunit3": set(),
}.items())
def test_a_whole_folder_has_these_findings_and_no_others(case, expected):
    assert codes_of(*runs_of(PLATFORM / case)) & CROSS_CODES == expected


@pytest.mark.parametrize("case", CASES)
def test_a_tape_says_what_its_folder_does(case, tmp_path):
    output_of("import", PLATFORM / case, "-o", tmp_path / "run.tape")
    assert runs_of(tmp_path / "run.tape") == runs_of(PLATFORM / case)


def test_the_files_of_a_run_are_one_run_in_any_order():
    folder = PLATFORM / "limit-hidden-failure"
    files = [*folder.glob("*.dump"), folder / "results.trx", folder / "console.txt",
             *(folder / "diag").iterdir()]
    run = run_of(*files)
    assert sorted(run["files"]) == sorted(map(str, files))
    assert without_places(run_of(*reversed(files))) == without_places(run)
    executed = sorted(test["name"] for test in run["tests"] if test["executed"])
    assert executed == sorted(lines_of(folder / "executed.txt"))
    assert sum(test["reported"] for test in run["tests"]) == 5


def test_a_dump_gets_its_version_and_settings_from_a_log():
    case = "limit-hidden-failure"
    run = run_of(*(PLATFORM / case).glob("*.dump"), runner_log(case))
    assert run["details"]["adapter"]["value"] == "6.3.1"
    assert "AssemblySelectLimit (3)" in finding_of(run, "no-widening")["cause"]


def test_files_of_two_runs_stay_two_runs_even_in_one_folder(tmp_path):
    copy_of("limit-hidden-failure", tmp_path, "*.dump")
    copy_of("no-match", tmp_path, "results.trx")
    later, dumped = runs_of(tmp_path)
    assert later["tests"] == []
    assert codes_of(dumped) >= {"dump-fresh", "no-widening"}


def test_a_stale_dump_lends_nothing_to_the_run_that_followed():
    failed, stale = runs_of(PLATFORM / "stale-dump")
    assert not any(test["executed"] for test in failed["tests"])
    assert "never closed" in finding_of(failed, "run-complete")["cause"]
    assert stale["complete"] and "earlier run" in finding_of(stale, "dump-fresh")["message"]


def test_a_result_that_is_missing_from_the_trx_is_named(tmp_path):
    copy_of("limit-hidden-failure", tmp_path, "*.dump")
    trx = trx_of("limit-hidden-failure")
    result = re.search(r'<UnitTestResult [^>]*testName="(\w+)"[^>]*/>', trx)
    (tmp_path / "results.trx").write_text(trx.replace(result[0], ""), encoding="utf-8")
    run = run_of(tmp_path)
    assert [name.rsplit(".", 1)[1] for name in finding_of(run, "results-arrive")["tests"]] == [result[1]]
    assert cites(finding_of(run, "totals-agree"), "<Counters")


def test_a_conflict_cites_both_files(tmp_path):
    (tmp_path / "log.txt").write_text(unpacked(runner_log("xunit3")), encoding="utf-8")
    edited = trx_of("xunit3").replace('outcome="Failed" testListId', 'outcome="Passed" testListId')
    (tmp_path / "results.trx").write_text(edited, encoding="utf-8")
    finding = finding_of(run_of(tmp_path), "sources-agree")
    assert {place["file"] for place in finding["evidence"]} == {str(path) for path in tmp_path.iterdir()}


def test_no_test_with_exit_code_0_fails_the_check():
    assert "exit code is 0" in finding_of(run_of(PLATFORM / "no-match"), "tests-ran")["message"]
    assert testtape("check", PLATFORM / "no-match").returncode == 1


def test_a_green_trx_of_a_crash_fails_the_check_by_itself():
    done = testtape("check", "--json", PLATFORM / "report-18-crash-green-trx" / "results.trx")
    assert done.returncode == 1
    assert "abort-shown" in codes_of(*json.loads(done.stdout)["runs"])


def test_two_copies_of_an_assembly_show_in_the_trx_alone():
    run = run_of(PLATFORM / "report-19-assembly-twice" / "results.trx")
    assert len(finding_of(run, "assembly-once")["tests"]) == 3


def test_two_target_frameworks_are_not_two_copies(write):
    log = unpacked(runner_log("report-19-assembly-twice"))
    log = log.replace("copies/Debug", "bin/net10.0").replace("copies/Release", "bin/net10.0-windows")
    runs = runs_of(write("log.txt", log))
    assert len(runs) == 2 and codes_of(*runs) == set()


def test_a_failed_run_with_no_failed_test_is_pointed_out(write):
    trx = trx_of("mstest-rows").replace('Summary outcome="Completed"', 'Summary outcome="Failed"')
    assert cites(finding_of(run_of(write("results.trx", trx)), "verdict-explained"), "ResultSummary")
    assert not findings_of(run_of(PLATFORM / "xunit3" / "results.trx"), "verdict-explained")


def test_after_a_hang_the_running_and_the_waiting_are_named():
    run = run_of(PLATFORM / "hang-blame")
    assert "hung" in finding_of(run, "run-complete")["message"]
    last_started = lines_of(PLATFORM / "hang-blame" / "executed.txt")[-1]
    assert finding_of(run, "events-paired")["tests"] == [last_started]
    waiting = finding_of(run, "found-finishes")
    assert waiting["message"] == "1 test never started"
    assert waiting["tests"] == ["Slow.OakTests.Step3DropsAcorns"]


@pytest.mark.parametrize("case", ["crash-nunit", "parallel", "report-18-crash-green-trx"])
@pytest.mark.parametrize("part", [".", "diag"])
def test_a_log_that_lags_behind_a_crash_blames_no_test(case, part):
    (run,) = [run for run in runs_of(PLATFORM / case / part) if not run["complete"]]
    ran = lines_of(PLATFORM / case / "executed.txt")
    assert not findings_of(run, "events-paired")
    assert "events-paired" in [entry["code"] for entry in run["undetermined"]]
    assert all("as far as the log goes" in found["message"] for found in findings_of(run, "found-finishes"))
    assert not any(test["executed"] is False for test in run["tests"] if test["name"] in ran)


def test_the_stack_of_a_crash_names_the_test():
    running = finding_of(run_of(PLATFORM / "crash-xunit"), "events-paired")
    assert running["tests"] == ["Dam.GateTests.Opens"] and "when the run broke off" in running["message"]


def test_a_log_that_is_only_cut_loses_no_result(write):
    log = unpacked(host_logs("mstest-rows")[0])
    run = run_of(write("log.host.txt", log[:log.index("\n", log.rindex("RecordResult")) + 1]))
    assert not run["complete"] and not findings_of(run, "results-arrive")


@pytest.mark.parametrize("folder", sorted(path.parent for path in RUNS.glob("*/*/console.txt")),
                         ids=lambda folder: str(folder.relative_to(RUNS)))
def test_the_files_of_a_real_run_never_conflict(folder):
    assert not codes_of(*runs_of(folder)) & {"sources-agree", "dump-fresh", "file-intact", "results-arrive"}


def test_an_error_message_that_fails_a_run_is_pointed_out(write):
    log = unpacked(runner_log("limit-hidden-failure")).replace("exit code of 0", "exit code of 1")
    assert finding_of(run_of(write("log.txt", log)), "verdict-explained")["cause"] is None
    log = log.replace('"MessageLevel":0', '"MessageLevel":2', 1)
    assert "Logging" in finding_of(run_of(write("log.txt", log)), "verdict-explained")["cause"]
