"""Measures what `testtape record` adds to a run of 2,500 tests."""

import json
import subprocess
import tempfile
from collections import defaultdict
from pathlib import Path
from statistics import median

from . import ToolingError, dotnet, large_suite, measure

FIXTURES = 50
TESTS = FIXTURES * len(large_suite.VERBS) * len(large_suite.FEATURES)
MAX_RATIOS = {"--light": 1.2, "full": 1.5}

LOG_ALONE = "bare, with --diag"

REPORTED = "SELECT count(*) AS value FROM tests WHERE reported"


def value_of(testtape: str, query: str, tape: Path) -> str:
    rows = subprocess.run([testtape, "sql", "--json", query, tape], capture_output=True, check=True).stdout
    return str(json.loads(rows)[0]["value"])


def require_all_results(testtape: str, tape: Path) -> None:
    if (count := value_of(testtape, REPORTED, tape)) != str(TESTS):
        raise ToolingError(f"the tape has {count} of {TESTS} results")


def one_round(testtape: str, command: measure.Command, tape: Path) -> dict[str, float]:
    record: measure.Command = [testtape, "record", "-o", tape, "--force"]
    seconds = {"bare": measure.run(command)}
    with tempfile.TemporaryDirectory() as logs:
        seconds[LOG_ALONE] = measure.run([*command, "--diag", f"{logs}/"])
    seconds["--light"] = measure.run([*record, "--light", "--", *command])
    require_all_results(testtape, tape)

    seconds["full"] = measure.run([*record, "--", *command])
    require_all_results(testtape, tape)
    return seconds


def compare(testtape: str, workspace: Path, rounds: int, scratch: Path) -> bool:
    """Prints the measurements, and returns whether the targets are met for each command."""
    dotnet.require_sdk()
    assembly = large_suite.build(workspace, FIXTURES)
    commands: dict[str, measure.Command] = {
        "dotnet test PROJECT --no-build": ["dotnet", "test", workspace, "--no-build", "-o", assembly.parent],
        "dotnet test ASSEMBLY": ["dotnet", "test", assembly],
    }
    print(f"\nhardware  {measure.hardware()}")
    met = True
    for title, command in commands.items():
        measure.run(command)
        seconds: defaultdict[str, list[float]] = defaultdict(list)
        for _ in range(rounds):
            for name, value in one_round(testtape, command, scratch / "run.tape").items():
                seconds[name].append(value)
        print(f"\nrecord -- {title}, {TESTS:,} tests, median of {rounds}")
        for name, times in seconds.items():
            ratio = median(times) / median(seconds["bare"])
            verdict, remark = "", f"  {ratio:.2f}x the bare command" if name == LOG_ALONE else ""
            if limit := MAX_RATIOS.get(name):
                met &= ratio <= limit
                verdict = "met" if ratio <= limit else "MISSED"
                remark = f"  {ratio:.2f}x the bare command (target: at most {limit:.2f}x)"
            print(f"{verdict:<8}{name:<20}{median(times):>6.2f} s{remark}")
    return met
