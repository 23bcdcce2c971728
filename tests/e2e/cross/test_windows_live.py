"""`record`, `run`, `why` and `doctor` under Wine, with the .NET SDK and Python for Windows."""

import json
import subprocess
import sys
import uuid

import pytest

from harness import ROOT, output_of, testtape
from on_wine import processes_with
from tooling import wine

sys.path.insert(0, str(ROOT / "tests/e2e/live"))
from workshop import FRAMEWORKS, assembly_of, names_of, write_solution  # noqa: E402

pytestmark = pytest.mark.full
OUTCOMES = {name: "failed" if name.endswith("Saw") else "passed" for name in names_of(*FRAMEWORKS)}
# They are all in the folder of packages by now.
NO_FEEDS = "<configuration><packageSources><clear /></packageSources></configuration>"


class Workshop:
    """Runs testtape in a solution, and holds it to leave no process and no temporary file."""

    def __init__(self, windows, folder, mtp):
        self.windows, self.folder, self.mtp = windows, write_solution(folder / "Werk stätte", mtp), mtp
        (self.scratch,) = wine.prefix().glob("drive_c/users/*/Temp")
        self.log = folder / "log"
        self.log.mkdir()
        for project in self.folder.glob("*/*.csproj"):
            project.write_text(project.read_text().replace(";net10.0-windows", ""))
            code = project.with_name("Code.cs")  # The order of xUnit's tests depends on the assembly's path.
            code.write_text(code.read_text().replace("++count == 3", '++count > 0 && name.EndsWith("Plane")'))
        subprocess.run(["dotnet", "restore", "--disable-build-servers"], cwd=self.folder, check=True)
        (self.folder / "nuget.config").write_text(NO_FEEDS)

    def __call__(self, *words, **variables):
        mark = uuid.uuid4().hex
        done = self.windows.testtape(*words, cwd=self.folder, BODY_LOG=wine.as_windows(self.log), MARK=mark,
                                     **variables)
        assert processes_with(f"MARK={mark}") == []
        assert list(self.scratch.glob("testtape*")) == list(self.folder.glob("*/bin/*/.testtape*")) == []
        return done

    def run(self, *words, **variables):
        done = self("run", "--json", *words, **variables)
        assert done.stdout, done.stderr
        return done.returncode, json.loads(done.stdout)


@pytest.fixture(scope="module", params=["vstest", "mtp"])
def workshop(request, windows, tmp_path_factory):
    made = Workshop(windows, tmp_path_factory.mktemp("Prüf stand"), request.param == "mtp")
    built = windows.start("dotnet", "build", "-m:1", cwd=made.folder)
    assert built.returncode == 0, built.stdout + built.stderr
    return made


def outcomes_in(tests):
    return {test["name"]: test["outcome"] for test in tests}


def recorded(workshop, *command, **variables):
    done = workshop("record", "--force", "-o", "ü.tape", "--", *command, **variables)
    assert "warning" not in done.stderr, done.stderr
    text = workshop("explain", "--json", "ü.tape").stdout
    assert text == output_of("explain", "--json", "ü.tape", cwd=workshop.folder)
    return done.returncode, json.loads(text)["runs"]


def test_record_has_each_outcome_and_why_tells_it(workshop):
    code, runs = recorded(workshop, "dotnet", "test", "--no-build")
    assert code == (2 if workshop.mtp else 1)
    assert outcomes_in(test for run in runs for test in run["tests"]) == OUTCOMES
    assert [(run["complete"], run["findings"]) for run in runs] == [(True, [])] * 3
    for framework in FRAMEWORKS:
        assert "It is blunt." in workshop("why", f"With{framework}.Tools.Saw", "ü.tape").stdout


def test_record_follows_a_batch_file_and_why_knows_what_the_filter_left_out(workshop):
    assembly = str(assembly_of("NUnit")).replace("/", "\\")
    (workshop.folder / "test.cmd").write_text(f"@dotnet {'' if workshop.mtp else 'test'} {assembly} %*\r\n")
    code, (run,) = recorded(workshop, "test.cmd", "--filter", "Name=Drill|(Name~Vi&Name!=Saw)")
    assert code == 0 and [test["name"] for test in run["tests"] if test["executed"]] == [
        "WithNUnit.Tools.Drill", "WithNUnit.Tools.Vice"]
    assert "filter" in workshop("why", "Plane", "ü.tape").stdout


@pytest.mark.parametrize("flags", [[], ["-j", "2", "--no-build"]], ids=["plain", "spread"])
def test_run_has_each_outcome(workshop, flags):
    code, result = workshop.run(*flags)
    assert (code, outcomes_in(result["tests"])) == (1, OUTCOMES)
    assert "It is blunt." in workshop("why", "WithXunit.Tools.Saw").stdout


@pytest.mark.parametrize("framework", FRAMEWORKS)
@pytest.mark.parametrize("trouble, flags", [("crash", []), ("hang", ["--timeout", "5"])])
def test_a_crash_and_a_timeout_end_as_on_linux_and_leave_no_process(workshop, framework, trouble, flags,
                                                                    monkeypatch):
    words = [assembly_of(framework), *flags]
    code, result = workshop.run(*words, TROUBLE=trouble)
    monkeypatch.setenv("TROUBLE", trouble)
    monkeypatch.setenv("BODY_LOG", str(workshop.log))
    native = testtape("run", "--json", "--state", workshop.log / "native", *words, cwd=workshop.folder)
    assert code == native.returncode == 1
    assert outcomes_in(result["tests"]) == outcomes_in(json.loads(native.stdout)["tests"])
    assert [finding["code"] for finding in result["findings"]] == [
        finding["code"] for finding in json.loads(native.stdout)["findings"]]


def test_a_recorded_crash_is_an_error(workshop):
    code, runs = recorded(workshop, "dotnet", "test", "--no-build", TROUBLE="crash")
    assert code != 0 and [run["complete"] for run in runs] == [False] * 3
    assert workshop("check", "ü.tape").returncode == 1


def test_doctor_finds_nothing_and_then_the_fault_as_on_linux(workshop):
    assert workshop("doctor").returncode == 0
    project = workshop.folder / "WithNUnit/WithNUnit.csproj"
    sound = project.read_text()
    project.write_text(sound.replace("<EnableNUnitRunner>true", "<EnableNUnitRunner>false") if workshop.mtp
                       else sound.replace('Include="NUnit3TestAdapter"', 'Update="NUnit3TestAdapter"'))
    try:
        on_wine, native = workshop("doctor"), testtape("doctor", cwd=workshop.folder, timeout=300)
    finally:
        project.write_text(sound)
    assert on_wine.returncode == native.returncode == 1
    assert [line for line in on_wine.stdout.splitlines() if "cause:" in line] == [
        line for line in native.stdout.splitlines() if "cause:" in line] != []


def test_affected_runs_nothing_after_the_map_but_what_failed(workshop):
    workshop.run("WithMSTest", "--affected")
    _, result = workshop.run("WithMSTest", "--affected")
    assert outcomes_in(result["tests"]) == {"WithMSTest.Tools.Saw": "failed"}


@pytest.mark.parametrize("command", [["run"], ["run", "-j", "2"], ["run", "--affected"],
                                     ["record", "--", "cmd", "/c", "python -m pytest <NUL >NUL 2>&1"]],
                         ids=" ".join)
def test_pytest_has_each_outcome(windows, folder, command):
    (folder / "pytest.ini").write_text("[pytest]\n")
    (folder / "tests").mkdir()
    for name, body in ("ä", "pass"), ("b", "assert 0"):
        (folder / f"tests/test_{name}.py").write_text(f"def test_it():\n    {body}\n", encoding="utf-8")
    (folder / "temporär").mkdir()
    (folder / "a.cmd").write_text("@set TMP=%TO%\r\n@set TEMP=%TO%\r\n@%*\r\n")  # Wine sets both by itself.
    done = windows.start("cmd", "/c", "a.cmd", wine.as_windows(windows.program), command[0], "-o", "a.tape",
                         *command[1:], cwd=folder, TO=wine.as_windows(folder / "temporär"))
    assert done.returncode == 1, done.stdout + done.stderr
    (run,) = windows.runs_of("a.tape", cwd=folder)
    assert outcomes_in(run["tests"]) == {"tests/test_ä.py::test_it": "passed",
                                         "tests/test_b.py::test_it": "failed"}
