"""Measures `testtape run` beside `dotnet test` on the same assembly, start-up and discovery included."""

import json
import os
import shutil
import subprocess
import time
from dataclasses import dataclass
from pathlib import Path
from statistics import median

from . import ToolingError, dotnet, measure

MOST_ROUNDS = 3  # One takes over two minutes, nearly all of it waiting.
PLAIN, PLAIN_LIMIT = "run, with no flag", 1.1

WORK = """
static class Work {
    public static long Sum;
    public static void Wait(int ms) { if (ms > 0) System.Threading.Thread.Sleep(ms); }
    public static void Spin(int millions) { long x = 1; for (long i = 0; i < millions * 1000000L; i++)
        x = x * 6364136223846793005 + 1; Sum += x; }
}
"""


@dataclass(frozen=True)
class Suite:
    name: str
    shows: str
    fixtures: list[list[str]]  # The call in each test.
    jobs: int | None  # None for as many as there are cores.
    limit: float | None  # Of its time with -j to that of `dotnet test`.

    def source(self, parallel: bool) -> str:
        mark = "[assembly: Parallelizable(ParallelScope.Fixtures)]" if parallel else ""
        classes = "\n".join(
            f"public class F{number} {{\n"
            + "".join(f"[Test] public void T{index}() => Work.{call};\n" for index, call in enumerate(calls))
            + "}" for number, calls in enumerate(self.fixtures))
        return f"using NUnit.Framework;\n{mark}\n{WORK}\n{classes}\n"

    def build(self, workspace: Path, parallel: bool = False) -> Path:
        project = dotnet.Project(f"{self.name}.Tests", "6.3.1", "4.6.1")
        folder = workspace / (self.name + ("-parallel" if parallel else ""))
        return dotnet.build(project, {"Tests.cs": self.source(parallel)}, folder)


SUITES = [
    Suite("P27", "100 tests that wait 100 ms", [["Wait(100)"] * 10] * 10, 5, 0.5),
    Suite("P28", "50 tests that wait 1 s", [["Wait(1000)"] * 5] * 10, 5, 0.3),
    Suite("P29", "500 tests that wait 60 s in all",
          [["Wait(1000)"] * 4] * 10 + [["Wait(43)"] * 20] * 23, 8, 0.35),
    Suite("Busy", "100 tests that compute", [["Spin(60)"] * 10] * 10, None, None),
    Suite("Instant", "2,500 instant tests", [["Wait(0)"] * 50] * 50, None, 1.2),
]


def timed_run(command: measure.Command, tests: int) -> float:
    start = time.perf_counter()
    finished = subprocess.run(command, capture_output=True, text=True, check=False)
    seconds = time.perf_counter() - start
    if finished.returncode != 0 or json.loads(finished.stdout)["passed"] != tests:
        raise ToolingError(f"not all of {tests} tests passed:\n{finished.stderr}")
    return seconds


def one_round(testtape: str, suite: Suite, workspace: Path, state: Path) -> dict[str, float]:
    assembly = suite.build(workspace)
    workers = ["--", f"NUnit.NumberOfTestWorkers={suite.jobs}"] if suite.jobs else []
    plain: measure.Command = [testtape, "run", assembly, "--json", "--state", state]
    spread: measure.Command = [*plain, "-j", str(suite.jobs or os.cpu_count())]
    tests = sum(map(len, suite.fixtures))
    shutil.rmtree(state, ignore_errors=True)
    return {
        "dotnet test": measure.run(["dotnet", "test", assembly]),
        "run -j, the first": timed_run(spread, tests),
        "run -j, with history": timed_run(spread, tests),
        PLAIN: timed_run(plain, tests),
        "NUnit's own parallel mode": measure.run(["dotnet", "test", suite.build(workspace, True), *workers]),
    }


def compare(testtape: str, workspace: Path, rounds: int, scratch: Path) -> bool:
    """Prints the measurements, and returns whether the targets are met."""
    dotnet.require_sdk()
    print(f"\nhardware  {measure.hardware()}")
    met = True
    for suite in SUITES:
        taken = [one_round(testtape, suite, workspace, scratch / "state")
                 for _ in range(min(rounds, MOST_ROUNDS))]
        seconds = {name: median(each[name] for each in taken) for name in taken[0]}
        print(f"\n{suite.name}: {suite.shows}, -j {suite.jobs or os.cpu_count()}, median of {len(taken)}")
        for name, value in seconds.items():
            ratio, verdict, remark = value / seconds["dotnet test"], "", ""
            limit = PLAIN_LIMIT if name == PLAIN else suite.limit
            if limit and name.startswith("run"):
                met &= ratio <= limit
                verdict = "met" if ratio <= limit else "MISSED"
                remark = f" (target: at most {limit:.2f}x)"
            print(f"{verdict:<8}{name:<27}{value:>6.2f} s  {ratio:.2f}x{remark}", flush=True)
    return met
