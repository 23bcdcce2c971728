"""Green means that the tests ran and passed: whatever else went wrong shows alike in every command."""

import json
import re
from xml.etree import ElementTree

import pytest

from exports import READERS, TRX, annotations_of, exported, spans_of
from harness import ROOT, errors_of, finding_of, findings_of, output_of, run_of, runs_of, testtape
from platform_runs import PLATFORM, host_logs, runner_log, unpacked
from result_files import FILES, RESULT_TAGS, case, suite, trx, trx_result

MTP = ROOT / "corpora" / "mtp"


def opening(name="Kiln"):
    return (f"Test run for /src/{name}/bin/{name}.dll (.NETCoreApp,Version=v10.0)\n"
            "A total of 1 test files matched the specified pattern.\n")


def short_summary(passed, failed, name="Kiln"):
    return (f"\n{'Failed' if failed else 'Passed'}!  - Failed: {failed:5}, Passed: {passed:5}, "
            f"Skipped:     0, Total: {passed + failed:5}, Duration: 9 ms - {name}.dll (net10.0)\n")


def long_summary(verdict, passed, failed=0):
    return (f"\nTest Run {verdict}.\nTotal tests: {passed + failed}\n     Passed: {passed}\n" +
            f"     Failed: {failed}\n" * bool(failed) + " Total time: 0.9120 Seconds\n")


def application(code, failed=0):
    """`dotnet test` on Microsoft.Testing.Platform."""
    module = "/src/Kiln/bin/Kiln.dll (net10.0|x64)"
    return (f"Running tests from {module}\n{module} {'failed' if code else 'passed'} (412ms)\n" +
            f"Exit code: {code}\n" * bool(code) +
            f"\nTest run summary: {'Failed' if code else 'Passed'}!\n  total: {2 + failed}\n"
            f"  failed: {failed}\n  succeeded: 2\n  skipped: 0\n  duration: 903ms\n")


def trx_ending(outcome, **counters):
    return trx(trx_result("Fires", "Passed"), total=1, passed=1, **counters).replace(
        "<ResultSummary", f'<ResultSummary outcome="{outcome}"')


PASSES = "  Passed Fires [3 ms]\n  Passed Cools [1 ms]\n"
COMPILER = "/src/Glaze/Mix.cs(4,9): error CS0103: Der Name ist nicht vorhanden. [/src/Glaze/Glaze.csproj]\n"
RESTORE = "/src/Kiln/Kiln.csproj : error NU1101: Unable to find package Clay. [/src/Pottery.sln]\n"
TEAR_DOWN = "TearDown failed for test fixture Kiln.DoorTests\nTearDown : System.IO.IOException : Jammed.\n"

BROKEN = {
    "compiler": (COMPILER, "build-succeeds"),
    "restore": (RESTORE, "build-succeeds"),
    "one-project-of-two": (COMPILER + opening() + short_summary(2, 0), "build-succeeds"),
    "cancelled-job": (opening() + PASSES + "##[error]Der Vorgang wurde abgebrochen.\n", "run-complete"),
    "tear-down": (opening() + TEAR_DOWN + short_summary(2, 0), "verdict-explained"),
    "failed-without-a-failure": (opening() + PASSES + long_summary("Failed", 2), "verdict-explained"),
    "too-few-tests": (application(9), "verdict-explained"),
    "session-aborted": (application(3), "run-complete"),
    "application-died": (application(134), "run-complete"),
    "no-match": ((PLATFORM / "no-match/console.txt").read_text(), "tests-ran"),
    "trx-error": (trx_ending("Error"), "run-complete"),
    "trx-aborted-test": (trx_ending("Failed", aborted=1), "run-complete"),
    "trx-failed": (trx_ending("Failed"), "verdict-explained"),
    "junit-counts-an-error": (suite(case("Fires"), name="kiln", tests=1, errors=1), "verdict-explained"),
    **{f"cut-{name}": (text[:text.index(f"<{RESULT_TAGS[name]} ", text.index("Rounds"))], "run-complete")
       for name, text in FILES.items()},
}
WHOLE = {
    "short": opening() + short_summary(2, 0),
    "long": opening() + PASSES + long_summary("Successful", 2),
    "application": application(0),
    "trx": trx_ending("Completed"),
    "test-prints-an-error": opening() + PASSES + COMPILER + long_summary("Successful", 2),
    "mended-build": COMPILER + "Build FAILED.\n  Glaze -> /src/Glaze/bin/Glaze.dll\n" + opening() +
    short_summary(2, 0),
}


def red_exports(text):
    """The formats in which a build server would show the run as failed."""
    def export(name):
        return exported(name, "-", stdin=text)

    red = {name: any(outcome == "failed" for _, outcome in READERS[name](export(name)))
           for name in ("junit", "ctrf")}
    red["trx"] = ElementTree.fromstring(export("trx")).find("t:ResultSummary", TRX).get("outcome") == "Failed"
    red["otlp"] = any(span.get("status", {}).get("code") == 2 for span in spans_of(export("otlp")))
    red["github"] = any(level == "error" for level, _, _ in annotations_of(export("github")))
    red["perfetto"] = any(event["args"].get("severity") == "error" or event["args"].get("outcome") == "failed"
                          for event in json.loads(export("perfetto"))["traceEvents"])
    return {name for name in red if red[name]}


def errors_in(*inputs, **options):
    return [code for run in runs_of(*inputs, **options) for code in errors_of(run)]


def errors_in_history(*inputs, **options):
    return [row["code"] for row in json.loads(output_of("history", "--json", *inputs, **options))["errors"]]


@pytest.fixture(autouse=True)
def no_job_summary(monkeypatch):
    monkeypatch.delenv("GITHUB_STEP_SUMMARY", raising=False)


@pytest.mark.parametrize("name", BROKEN)
def test_a_broken_run_is_red_everywhere(name, tmp_path):
    text, code = BROKEN[name]
    errors = errors_in("-", stdin=text)
    assert code in errors
    assert testtape("check", "-", stdin=text).returncode == 1
    assert red_exports(text) == {*READERS, "github"}
    output_of("import", "-", "-o", tmp_path / "a.tape", stdin=text)
    assert errors_in_history(tmp_path / "a.tape") == sorted(set(errors))
    output_of("redact", tmp_path / "a.tape", "-o", tmp_path / "b.tape")
    assert errors_in(tmp_path / "b.tape") == errors


@pytest.mark.parametrize("name", WHOLE)
def test_a_run_that_passed_is_green_everywhere(name):
    assert testtape("check", "--fail-on", "warning", "-", stdin=WHOLE[name]).returncode == 0
    assert red_exports(WHOLE[name]) == set()
    assert errors_in_history("-", stdin=WHOLE[name]) == []


def test_history_forgets_an_error_with_its_file(tmp_path, write):
    write("tapes/1.log", BROKEN["compiler"][0])
    assert errors_in_history("--state", tmp_path) == ["build-succeeds"]
    write("tapes/1.log", WHOLE["long"])
    assert errors_in_history("--state", tmp_path) == []


def test_the_cause_is_the_platforms_own():
    for name, words in [("compiler", "CS0103"), ("tear-down", "DoorTests"), ("too-few-tests", "minimum")]:
        text, code = BROKEN[name]
        assert words in finding_of(run_of("-", stdin=text), code)["cause"]


def test_a_stop_at_the_most_failures_is_a_warning():
    assert run_of("-", stdin=application(2, failed=1))["findings"] == []
    assert finding_of(run_of("-", stdin=application(13, failed=1)), "run-complete")["severity"] == "warning"


MIXED = (opening() + opening("Glaze") + "  Failed Cracks [4 ms]\n  Error Message:\n   Too hot.\n\n" + PASSES +
         long_summary("Failed", 1, 1) + long_summary("Failed", 1, 2))


@pytest.mark.parametrize("text, named, unnamed", [(opening() + short_summary(5, 3), 0, 3),
                                                  (application(2, failed=2), 0, 2), (MIXED, 1, 2)],
                         ids=["vstest", "mtp", "mixed"])
def test_failures_that_only_a_summary_counts_are_counted(text, named, unnamed):
    runs = runs_of("-", stdin=text)
    assert sum(test["outcome"] == "failed" for run in runs for test in run["tests"]) == named
    assert sum(run["unnamed_failures"] for run in runs) == unnamed
    assert [finding for run in runs for finding in run["findings"]] == []
    for name, read in READERS.items():
        outcomes = [outcome for _, outcome in read(exported(name, "-", stdin=text))]
        assert outcomes.count("failed") == named + unnamed, name


def test_a_listing_is_no_empty_run():
    text = opening() + "The following Tests are available:\n    Fires\n    Cools\n"
    assert testtape("check", "-", stdin=text).returncode == 0


def test_a_host_whose_process_id_is_lost_is_no_second_run(write):
    (host,) = host_logs("xunit3")
    text, count = re.subn(r"(Testhost processId:) \d+", r"\1 -1", unpacked(runner_log("xunit3")))
    assert count > 0
    assert run_of(write("log.txt", text), write(host.stem, unpacked(host)))["findings"] == []


def in_process_log(*names, code=0, ended=True):
    """vstest.console.exe runs the tests of .NET Framework itself, and starts no host."""
    records = ["Version: 17.11.1 Current process architecture: X64",
               "TestRequestManager.RunTests: run tests started.",
               "AssemblyMetadataProvider.GetFrameworkName: Determined framework:'.NETFramework,Version=v4.8' "
               "for source: 'C:\\src\\Kiln.dll'",
               "TestEngine.ShouldRunInNoIsolation: running test in process"
               "(inside vstest.console.exe process)."]
    for name in names:
        records += [f"TestExecutionRecorder.RecordStart: Starting test: {name}.",
                    f"TestExecutionRecorder.RecordEnd: test: {name} execution completed.",
                    f"TestExecutionRecorder.RecordResult: Received result for test: {name}."]
    if ended:
        records += ["TestRunRequest:TestRunComplete: Starting. IsAborted:False IsCanceled:False.",
                    "TestRequestManager.RunTests: run tests completed.",
                    f"Executor.Execute: Exiting with exit code of {code}"]
    return "".join(f"TpTrace Verbose: 0 : 4120, 1, 2026/03/01, 09:15:02.{i:03}, {9000 + i}, "
                   f"vstest.console.exe, {record}\r\n" for i, record in enumerate(records))


def test_a_runner_that_is_its_own_host():
    run = run_of("-", stdin=in_process_log("Kiln.Fires", "Kiln.Cools"))
    assert (run["complete"], run["findings"]) == (True, [])
    assert [(test["name"], test["outcome"]) for test in run["tests"]] == [("Kiln.Fires", None),
                                                                          ("Kiln.Cools", None)]
    assert errors_in("-", stdin=in_process_log()) == ["tests-ran"]
    assert errors_in("-", stdin=in_process_log("Kiln.Fires", ended=False)) == ["run-complete"]
    assert "junit" in red_exports(in_process_log("Kiln.Fires", code=1))


@pytest.mark.parametrize("mode, named", [("synchronous", 1), ("asynchronous", 0)])
def test_only_a_log_that_cannot_lag_names_the_running_test(mode, named, write, tmp_path):
    (log,) = (MTP / "mstest-rows/diag").iterdir()
    text = unpacked(log).replace("Logging mode: asynchronous", f"Logging mode: {mode}")
    write("log.diag", text[:text.index("\n", text.index("InProgressTestNodeStateProperty")) + 1])
    console = application(137).replace("/src/Kiln/bin/Kiln.dll", "/builds/bakery/bin/Bakery.Tests.dll")
    write("console.txt", console.replace(": 2", ": 0"))
    assert [len(found["tests"]) for found in findings_of(run_of(tmp_path), "events-paired")] == [1] * named


@pytest.mark.parametrize("name", ["Glaze.trx", "TEST-glaze.xml"])
def test_an_empty_result_file_in_a_folder_is_not_passed_over(name, write, tmp_path):
    write("Kiln.trx", WHOLE["trx"])
    write("notes.txt", "")
    assert testtape("check", "--fail-on", "warning", tmp_path).returncode == 0
    write(name, "")
    done = testtape("check", "--fail-on", "warning", tmp_path)
    assert done.returncode == 1 and name in done.stdout


@pytest.mark.parametrize("name, code", [("B.trx", 1), ("B.tape", 2)])
def test_a_passing_run_does_not_stand_in_for_an_empty_file(name, code, write, tmp_path):
    write("ok.xml", '<testsuite name="s" tests="1"><testcase classname="c" name="t"/></testsuite>')
    assert testtape("check", tmp_path).returncode == 0
    write(name, "")
    assert testtape("check", tmp_path).returncode == code
