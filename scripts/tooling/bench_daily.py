"""Measures the steps of a developer's day beside `dotnet test`: one test, with the build included."""

import itertools
import subprocess
import threading
import time
from dataclasses import dataclass
from pathlib import Path
from statistics import median
from typing import IO, Callable

from . import ToolingError, dotnet, measure

MOST_ROUNDS = 5
LIMITS = {"nothing changed": 0.5, "after an edit": 0.9, "from a save, under --watch": 0.5}


@dataclass(frozen=True)
class Subject:
    project: Path
    test: str  # A filter for one test that passes.
    source: Path  # A C# file that the project is built from. It is edited, and put back.


def generated(workspace: Path) -> Subject:
    tests = "".join(f"[NUnit.Framework.Test] public void T{number}() {{ }}\n" for number in range(500))
    dotnet.build(dotnet.Project("Daily.Tests", "6.3.1", "4.6.1"),
                 {"Tests.cs": f"public class Daily {{\n{tests}}}\n"}, workspace)
    return Subject(next(workspace.glob("*.csproj")), "FullyQualifiedName=Daily.T7", workspace / "Tests.cs")


def await_line(lines: IO[str], words: str) -> None:
    seen = []
    for line in lines:
        if words in line:
            return
        seen.append(line)
        if "watching" in line:
            break
    raise ToolingError(f"--watch did not say '{words}':\n{''.join(seen)}")


def watched(command: measure.Command, folder: Path, edit: Callable[[], object], rounds: int) -> list[float]:
    """The seconds from each save to the summary. The first two rounds warm the servers up."""
    seconds = []
    with subprocess.Popen([*command, "--watch"], cwd=folder, stdin=subprocess.PIPE, stdout=subprocess.PIPE,
                          stderr=subprocess.STDOUT, text=True) as process:
        assert process.stdout is not None
        watchdog = threading.Timer(60 * (2 + rounds), process.terminate)
        watchdog.start()
        try:
            for _ in range(2 + rounds):
                await_line(process.stdout, "watching")
                edit()
                start = time.perf_counter()
                await_line(process.stdout, " passed")
                seconds.append(time.perf_counter() - start)
        finally:
            watchdog.cancel()
            process.terminate()
    return seconds[2:]


def measured(testtape: str, subject: Subject, rounds: int, state: Path) -> dict[str, tuple[float, float]]:
    """The medians of `dotnet test` and of `run`, for each step."""
    folder, original, edits = subject.project.parent, subject.source.read_bytes(), itertools.count()
    arguments: measure.Command = [subject.project, "--filter", subject.test]
    commands: list[measure.Command] = [["dotnet", "test", *arguments],
                                       [testtape, "run", *arguments, "--state", state]]

    def edit() -> None:
        line = f"\nstatic class Edited {{ internal static int Number() => {next(edits)}; }}\n"
        subject.source.write_bytes(original + line.encode())

    def pair(before: Callable[[], object]) -> tuple[float, float]:
        seconds: tuple[list[float], list[float]] = ([], [])
        for _ in range(1 + rounds):
            for command, own in zip(commands, seconds):
                before()
                own.append(measure.run(command, folder))
        return median(seconds[0][1:]), median(seconds[1][1:])

    try:
        unchanged, edited = pair(lambda: None), pair(edit)
        saved = median(watched(commands[1], folder, edit, rounds))
    finally:
        subject.source.write_bytes(original)
    return dict(zip(LIMITS, [unchanged, edited, (edited[0], saved)]))


def compare(testtape: str, subjects: list[Subject], rounds: int, scratch: Path) -> bool:
    """Prints the measurements, and returns whether the targets are met."""
    dotnet.require_sdk()
    rounds = min(rounds, MOST_ROUNDS)
    print(f"\nhardware  {measure.hardware()}")
    met = True
    for subject in subjects or [generated(scratch / "daily")]:
        print(f"\n{subject.project.name}, median of {rounds}: dotnet test, run")
        for step, (theirs, ours) in measured(testtape, subject, rounds, scratch / "daily-state").items():
            holds = ours / theirs <= LIMITS[step]
            met &= holds
            print(f"{'met' if holds else 'MISSED':<8}{step:<28}{theirs:>6.2f} s{ours:>6.2f} s  "
                  f"{ours / theirs:.2f}x (target: at most {LIMITS[step]}x)", flush=True)
    return met
