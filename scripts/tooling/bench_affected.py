"""Measures what `run --affected` spends by itself, and what its probes and its map cost the hosts."""

import re
import shutil
import subprocess
from datetime import datetime
from pathlib import Path
from statistics import median

from . import ToolingError, dotnet

MOST_ROUNDS = 5
CLASSES, METHODS, CALLS = 250, 20, 2000
OWN = "seconds of its own after an edit of one method"
PROBES, MAP = "a host with probes", "a host that makes the map"
LIMITS = {OWN: 1.0, PROBES: 1.15, MAP: 2.3}
MARKS = "EDITED-00", "SHARED-00"


def source() -> str:
    def part(number: int) -> str:
        methods = "".join(f'public static int M{index}(int n) => $"{{n}} of {index}".Split().Length;\n'
                          for index in range(METHODS))
        calls = " + ".join(f"C{number}.M{index}(n)" for index in range(METHODS))
        return (f"public static class C{number} {{\n{methods}}}\n"
                f"public class T{number} {{ [Test] public void Sums() {{\n"
                f"for (int n = Start.Value; n < {CALLS}; n++)\n"
                f"if ({calls} != {3 * METHODS}) Assert.Fail(); }} }}\n")

    return ('using NUnit.Framework;\n'
            f'public static class Start {{ public static int Value = "{MARKS[1]}".Length; }}\n'
            f'public class One {{ [Test] public void Edited() => "{MARKS[0]}".Trim(); }}\n'
            + "".join(map(part, range(CLASSES))))


def timed(testtape: str, assembly: Path, *flags: str) -> tuple[float, float]:
    """The seconds outside the hosts, of which discovery is one, and those of the host of the tests."""
    began = datetime.now()
    done = subprocess.run([testtape, "run", "--verbose", assembly, *flags], cwd=assembly.parents[1],
                          capture_output=True, text=True)
    whole = (datetime.now() - began).total_seconds()
    if done.returncode != 0:
        raise ToolingError(f"run {' '.join(flags)} failed:\n{done.stdout}{done.stderr}")

    def between(first: str, last: str) -> float:
        found = [re.search(rf"\[([\d:.]+)\] {words}", done.stderr) for words in (first, last)]
        times = [datetime.strptime(each[1], "%H:%M:%S.%f") for each in found if each]
        return (times[1] - times[0]).total_seconds() if len(times) == 2 else 0

    host = between("host 1 gets", "host 1 has ended")
    return whole - host - between("opening /", "opened /"), host


def compare(testtape: str, workspace: Path, rounds: int, scratch: Path) -> bool:
    built = dotnet.build(dotnet.Project("Wide.Tests", "6.3.1", "4.6.1"), {"Tests.cs": source()}, workspace)
    assembly = shutil.copytree(built.parent, scratch / "affected/bin") / built.name
    figures: dict[str, list[float]] = {name: [] for name in LIMITS}
    for number in range(min(rounds, MOST_ROUNDS)):
        shutil.rmtree(assembly.parents[1] / ".testtape", ignore_errors=True)
        plain = timed(testtape, assembly)[1]
        figures[MAP].append(timed(testtape, assembly, "--affected")[1] / plain)
        for mark in MARKS:  # An edit of the assembly itself stands for a build.
            old, new = (f"{mark[:-2]}{each:02}".encode("utf-16-le") for each in (number, number + 1))
            assembly.write_bytes(assembly.read_bytes().replace(old, new))
            own, host = timed(testtape, assembly, "--affected")
            figures[OWN if mark == MARKS[0] else PROBES].append(own if mark == MARKS[0] else host / plain)
    print(f"\nrun --affected, on {CLASSES * METHODS:,} methods")
    for name, values in figures.items():
        print(f"{'met' if median(values) <= LIMITS[name] else 'MISSED':<8}{median(values):.2f}  {name} "
              f"(target: at most {LIMITS[name]:g}{'' if name == OWN else 'x the host of a plain run'})")
    return all(median(values) <= LIMITS[name] for name, values in figures.items())
