"""Runs real tests with and without `record`, and compares all that a user can see of the two runs."""

import json
import os
import re
import shutil
import signal
import subprocess
import time
from collections import Counter
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

import pytest

import workshop
from harness import BINARY, errors_of, finding_of, output_of, rows_of, run_of, runs_of
from workshop import FRAMEWORKS, assembly_of, names_of

full = pytest.mark.full

SETTINGS = """<RunSettings>
  <RunConfiguration>{}</RunConfiguration>
  <TestRunParameters><Parameter name="Wood" value="oak; ash" /></TestRunParameters>
  <NUnit><DefaultTimeout>60000</DefaultTimeout></NUnit>
</RunSettings>"""
WITHOUT_FILE = "<TestCaseFilter>FullyQualifiedName!~Tools.File</TestCaseFilter>"
VARIABLE = "<EnvironmentVariables><FROM_SETTINGS>+hush</FROM_SETTINGS></EnvironmentVariables>"
# What the platforms say about a log that they write.
LOG_NOTICE = re.compile(r"\s*(Logging (Vstest|TestHost) Diagnostics in file|Diagnostic file \(level).*")


@pytest.fixture(scope="module")
def solutions(tmp_path_factory):
    """Gives a platform's built solution, in a folder whose name would trip a shell."""
    root = tmp_path_factory.mktemp("solutions") / "the shop's work"

    def solution(platform):
        folder = root / platform
        if not folder.exists():
            workshop.build(workshop.write_solution(folder, platform == "mtp"))
            (folder / "own.runsettings").write_text(SETTINGS.format(WITHOUT_FILE + VARIABLE))
            (folder / "plain.runsettings").write_text(SETTINGS.format(""))
        return folder

    return solution


@dataclass
class Seen:
    exit_code: int
    bodies: list[str]
    output: Counter
    files: Counter


def in_general(text):
    """Without times, process ids, random names, and the build number that VSTest prints if it logs."""
    varying = r"(?<=VSTest version )\S+|(< )?(\d+ ?(ms|s|m)\b ?)+|[0-9a-f]{8}-[0-9a-f-]{27}|\d+"
    return re.sub(varying, "#", text)


def snapshot(folder):
    return {path: path.is_file() and path.stat().st_mtime_ns for path in folder.rglob("*")}


class Bench:
    def __init__(self, scratch):
        self.scratch, self.tape = scratch, scratch / "run.tape"

    def bodies(self):
        return sorted(line for file in self.scratch.glob("bodies/*") for line in file.read_text().split())

    def run(self, folder, command, record=None, stop_by=None, **variables):
        """Runs a command, under `record` with those options, and deletes the files that it made."""
        for name in "bodies", "tmp":
            shutil.rmtree(self.scratch / name, ignore_errors=True)
            (self.scratch / name).mkdir()
        variables |= {"BODY_LOG": str(self.scratch / "bodies"), "TMPDIR": str(self.scratch / "tmp"),
                      "DOTNET_CLI_TELEMETRY_OPTOUT": "1", "MSBUILDDISABLENODEREUSE": "1"}
        prefix = [] if record is None else [BINARY, "record", "-o", self.tape, "--force", *record, "--"]
        before = snapshot(folder)
        with subprocess.Popen([*prefix, *command], cwd=folder, env=os.environ | variables, text=True,
                              stdin=subprocess.DEVNULL, stdout=subprocess.PIPE, stderr=subprocess.STDOUT,
                              start_new_session=True) as process:
            try:
                if stop_by:
                    self.await_third_start(process)
                    os.killpg(process.pid, stop_by)
                lines = process.communicate(timeout=600)[0].splitlines()
            finally:
                with suppress(ProcessLookupError):
                    os.killpg(process.pid, signal.SIGKILL)
        print(*(line for line in lines if not line.lstrip().startswith("at ")), sep="\n")
        after = snapshot(folder)
        for path in sorted(after.keys() - before.keys(), reverse=True):
            path.rmdir() if path.is_dir() else path.unlink()
        assert list(self.scratch.glob("tmp/testtape*")) == []
        assert not any(line.startswith("testtape: warning: ") for line in lines)
        return Seen(process.returncode, self.bodies(),
                    Counter(in_general(line) for line in lines
                            if not line.startswith("testtape: ") and not LOG_NOTICE.fullmatch(line)),
                    Counter(in_general(str(path)) for path, _ in after.items() ^ before.items()))

    def await_third_start(self, process):
        query = "SELECT DISTINCT name FROM events WHERE kind = 'TestStarted'"
        deadline = time.monotonic() + 300
        while len(self.bodies()) < 3 or len(rows_of(query, self.tape)) < 3:
            assert process.poll() is None and time.monotonic() < deadline
            time.sleep(0.1)

    def compare(self, folder, command, record=(), **variables):
        """What both runs showed. The tape must name the tests whose bodies ran."""
        bare = self.run(folder, command, **variables)
        assert self.run(folder, command, record, **variables) == bare
        executed = [test["name"] for run in runs_of(self.tape) for test in run["tests"] if test["executed"]]
        assert sorted(executed) == [body.partition("+")[0] for body in bare.bodies]
        return bare

    def facts(self):
        return json.dumps(rows_of("SELECT * FROM events", self.tape))

    def replays(self):
        runs = json.loads(output_of("replay", "--json", self.tape))["runs"]
        return [run["replay"] for run in runs if run["provider"] == "nunit"]


@pytest.fixture
def bench(tmp_path):
    return Bench(tmp_path)


def without(names, *tools):
    return [name for name in names if not name.endswith(tools)]


def dotnet_test(platform, framework):
    project = f"With{framework}/With{framework}.csproj"
    return ["dotnet", "test", "--no-build", "-f", "net10.0", *["--project"] * (platform == "mtp"), project]


def assert_no_divergence(bench, count):
    assert [(replay["obstacle"], replay["divergence"], replay["whole_tree"])
            for replay in bench.replays()] == [(None, None, True)] * count


def test_a_solution_on_vstest_with_the_users_own_options(solutions, bench):
    seen = bench.compare(solutions("vstest"), [
        "dotnet", "test", "--no-build", "-m:1", "--settings", "own.runsettings", "--diag", "logs/log.txt",
        "--logger", "trx", "--logger", "console;verbosity=normal", "--filter", "FullyQualifiedName!~Plane",
        "--", "NUnit.DefaultTimeout=50000", 'TestRunParameters.Parameter(name="Glue", value="hide")'])
    expected = without(names_of("NUnit", *FRAMEWORKS), "File", "Plane")
    assert (seen.exit_code, seen.bodies) == (1, [f"{name}+hush" for name in expected])
    runs = runs_of(bench.tape)
    assert [(len(run["tests"]), run["complete"], errors_of(run)) for run in runs] == [(5, True, [])] * 4
    assert_no_divergence(bench, 2)
    facts = bench.facts()
    sdk = subprocess.run(["dotnet", "--version"], capture_output=True, text=True).stdout.strip()
    assert all(text in facts for text in [f'"{sdk}"', "50000", "Glue", "It is blunt."])
    assert "hush" not in facts


@full
def test_a_solution_on_the_testing_platform_with_the_users_own_options(solutions, bench):
    seen = bench.compare(solutions("mtp"), ["dotnet", "test", "--no-build", "--diagnostic",
                                            "--diagnostic-output-directory", "logs"])
    assert (seen.exit_code, seen.bodies) == (2, names_of(*FRAMEWORKS))
    assert [(run["complete"], errors_of(run)) for run in runs_of(bench.tape)] == [(True, [])] * 3
    assert_no_divergence(bench, 1)


@pytest.mark.parametrize("framework", ["NUnit", pytest.param("MSTest", marks=full)])
def test_an_application_with_settings_and_a_filter(solutions, bench, framework):
    seen = bench.compare(solutions("mtp"), [*dotnet_test("mtp", framework), "--settings", "plain.runsettings",
                                            "--filter", "FullyQualifiedName!~Saw"])
    assert (seen.exit_code, seen.bodies) == (0, without(names_of(framework), "Saw"))
    assert len(run_of(bench.tape)["tests"]) == 5
    if framework == "NUnit":
        assert_no_divergence(bench, 1)


def test_a_script_that_runs_assemblies(solutions, bench):
    script = f"""dotnet vstest {assembly_of("NUnit")} /Tests:Drill,Vice &&
        dotnet test {assembly_of("Xunit")} --filter Plane"""
    seen = bench.compare(solutions("vstest"), ["sh", "-c", script])
    assert (seen.exit_code, len(seen.bodies)) == (0, 3)
    assert sorted(str(run["scenario"]) for run in runs_of(bench.tape)) == ["D", "None"]


@full
@pytest.mark.parametrize("record", [[], ["--light"]])
@pytest.mark.parametrize("platform", ["vstest", "mtp"])
def test_a_solution_that_the_command_builds(solutions, bench, platform, record):
    bench.run(solutions(platform), ["dotnet", "build", "--disable-build-servers"])
    seen = bench.compare(solutions(platform), ["dotnet", "test", "-p:UseSharedCompilation=false"], record)
    assert set(seen.bodies) == set(names_of(*FRAMEWORKS))
    assert ("E_WithNUnit.dll.dump" in bench.facts()) == (not record)


@full
@pytest.mark.parametrize("framework", FRAMEWORKS)
@pytest.mark.parametrize("options", [[], ["--diagnostic"], ["--diagnostic", "--results-directory", "out"]])
def test_an_application_that_is_started_directly(solutions, bench, framework, options):
    seen = bench.compare(solutions("mtp"), [f"./{assembly_of(framework).with_suffix('')}", *options])
    assert seen.bodies == names_of(framework)


@full
@pytest.mark.parametrize("options, variables", [
    (["--", "NUnit.DumpXmlTestResults=true"], {}),
    (["--", "NUnit.DumpXmlTestResults=false", "NUnit.Where=method == Drill"], {}),
    (["--diag", "logs/", "--blame"], {}),
    (["--diag", "log.txt;tracelevel=verbose"], {}),
    (["-p:RunSettingsFilePath=../own.runsettings"], {}),
    (["--filter", "Name=Nothing"], {}),
    (["--settings", "missing.runsettings"], {}),
    (["--list-tests"], {}),
    (["--tl:on"], {}),
    ([], {"VSTEST_DIAG": "log.txt"}),
])
def test_other_options_of_vstest(solutions, bench, options, variables):
    folder, command = solutions("vstest"), [*dotnet_test("vstest", "NUnit"), *options]
    if "--tl:on" in options:  # Its output depends on the clock.
        assert bench.run(folder, command, []).bodies == names_of("NUnit")
        assert_no_divergence(bench, 1)
    else:
        bench.compare(folder, command, **variables)


def troubles(*for_ci):
    return [pytest.param(platform, framework, marks=[] if (platform, framework) in for_ci else full)
            for platform in ("vstest", "mtp") for framework in FRAMEWORKS]


def assert_third_test_was_running(bench, framework):
    (log,) = bench.scratch.glob("bodies/*")
    ran = log.read_text().split()
    run = run_of(bench.tape)
    assert (len(ran), run["complete"]) == (3, False)
    assert finding_of(run, "events-paired")["tests"] == ran[2:]
    assert sorted(finding_of(run, "found-finishes")["tests"]) == without(names_of(framework), *ran)


@pytest.mark.parametrize("platform, framework", troubles(("vstest", "NUnit"), ("mtp", "MSTest")))
def test_a_crash_names_the_running_test_and_those_that_never_started(solutions, bench, platform, framework):
    folder, command = solutions(platform), dotnet_test(platform, framework)
    bare = bench.run(folder, command, TROUBLE="crash")
    recorded = bench.run(folder, command, [], TROUBLE="crash")
    assert (recorded.exit_code, recorded.bodies, recorded.files) == (bare.exit_code, bare.bodies, bare.files)
    assert_third_test_was_running(bench, framework)


@pytest.mark.parametrize("number", [signal.SIGTERM, pytest.param(signal.SIGINT, marks=full)])
@pytest.mark.parametrize("platform, framework", troubles(("vstest", "Xunit"), ("mtp", "NUnit")))
def test_so_does_a_hang_that_is_stopped(solutions, bench, platform, framework, number):
    bench.run(solutions(platform), dotnet_test(platform, framework), [], number, TROUBLE="hang")
    assert_third_test_was_running(bench, framework)


@pytest.mark.parametrize("options, words", [
    (["--blame-hang-timeout", "5s", "--blame-hang-dump-type", "none"], "inactivity time of 5 seconds"),
    pytest.param(["--", "RunConfiguration.TestSessionTimeout=8000"], "testSessionTimeout 8000", marks=full)])
def test_a_time_limit_is_named_as_the_cause(solutions, bench, options, words):
    bench.run(solutions("vstest"), [*dotnet_test("vstest", "NUnit"), *options], [], TROUBLE="hang")
    assert_third_test_was_running(bench, "NUnit")
    assert words in finding_of(run_of(bench.tape), "run-complete")["cause"]


@full
def test_a_runner_that_refuses_to_start_gives_its_reason(solutions, bench):
    bench.run(solutions("vstest"), ["dotnet", "test", assembly_of("Xunit"), "--framework", "net8.0", "--",
                                    "RunConfiguration.TestAdapterLoadingStrategy=Explicit"], [])
    assert "No suitable test runtime provider" in finding_of(run_of(bench.tape), "run-complete")["cause"]


@full
@pytest.mark.parametrize("options", [["--list-tests"], ["--collect", "Code Coverage"]])
def test_one_assembly_is_one_run(solutions, bench, options):
    bench.run(solutions("vstest"), [*dotnet_test("vstest", "NUnit"), *options], [])
    assert run_of(bench.tape)["undetermined"] == []


@pytest.fixture(scope="module")
def dice(tmp_path_factory):
    """On adapter 6.2.0: three tests with random names, and enough others to fill a log twice."""
    folder = tmp_path_factory.mktemp("dice") / "Dice"
    workshop.write_project(folder, {"NUnit": "4.6.1", "NUnit3TestAdapter": "6.2.0"}, """
        public class Dice {
            [NUnit.Framework.Test]
            public void Roll([NUnit.Framework.Random(3)] int n) => Body.Ran($"Dice.Roll({n})");
            [NUnit.Framework.Test] public void Side([NUnit.Framework.Range(1, 9000)] int n) {}
        }""", "<TargetFramework>net10.0</TargetFramework>")
    return workshop.build(folder)


DICE = ["dotnet", "vstest", str(Path("bin/Debug/net10.0/Dice.dll"))]


@full
def test_the_discovery_has_the_random_names_of_the_run(dice, bench):
    seen = bench.run(dice, [*DICE, "--TestCaseFilter:Name~Roll"], [])
    run = run_of(bench.tape)
    assert sorted(test["name"] for test in run["tests"] if "Roll" in test["name"]) == seen.bodies
    assert (len(seen.bodies), len(run["tests"]), run["findings"], seen.files) == (3, 9003, [], Counter())


@full
def test_the_dump_that_the_adapter_wipes_is_kept(dice, bench):
    seen = bench.run(dice, [*DICE, "--Tests:Roll"], [])
    run = run_of(bench.tape)
    assert (run["provider"], run["scenario"], run["complete"]) == ("nunit", "D", True)
    assert sorted(test["name"] for test in run["tests"] if test["executed"]) == seen.bodies


@full
def test_a_run_whose_logs_are_rotated(dice, bench):
    log = bench.scratch / "log.txt"
    log.write_text("\n" * 11_000_000)  # VSTest rotates only a file that is large when it is opened.
    bench.run(dice, [*DICE, f"--diag:{log}"], ["--light"])
    assert log.with_suffix(".bak.txt").exists()
    run = run_of(bench.tape)
    assert (Counter(test["outcome"] for test in run["tests"]), run["findings"]) == ({"passed": 9003}, [])
