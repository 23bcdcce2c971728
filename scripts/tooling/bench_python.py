"""Measures what `testtape record` adds to pytest, on 5,000 tests that do next to nothing."""

import resource
import sys
from collections import defaultdict
from pathlib import Path
from statistics import median

from . import ToolingError, measure
from .bench_record import REPORTED, value_of

FILES = 50
TESTS_IN_A_FILE = 100
MAX_RATIO = 1.10


def write_suite(folder: Path) -> None:
    folder.mkdir()
    (folder / "pytest.ini").write_text("[pytest]\n", encoding="ascii")
    tests = (f"def test_{number}():\n    assert {number} >= 0\n" for number in range(TESTS_IN_A_FILE))
    text = "\n\n".join(tests)
    for number in range(FILES):
        (folder / f"test_part_{number}.py").write_text(text, encoding="ascii")


def processor_seconds() -> float:
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime


def compare(testtape: str, rounds: int, scratch: Path) -> bool:
    """Prints the measurements, and returns whether the target is met."""
    suite, tape = scratch / "pytest-suite", scratch / "pytest.tape"
    write_suite(suite)
    bare: measure.Command = [sys.executable, "-m", "pytest", suite]
    recorded: measure.Command = [testtape, "record", "-o", tape, "--force", "--", *bare]
    commands = {"bare": bare, "recorded": recorded}
    measure.run(bare)  # It compiles the tests.
    wall: defaultdict[str, list[float]] = defaultdict(list)
    processor: defaultdict[str, list[float]] = defaultdict(list)
    for _ in range(rounds):
        for name, command in commands.items():
            before = processor_seconds()
            wall[name].append(measure.run(command))
            processor[name].append(processor_seconds() - before)
    tests = FILES * TESTS_IN_A_FILE
    if (count := value_of(testtape, REPORTED, tape)) != str(tests):
        raise ToolingError(f"the tape has {count} of {tests} results")

    print(f"\nhardware  {measure.hardware()}")
    print(f"\nrecord -- python3 -m pytest, {tests:,} tests, median of {rounds}")
    print(f"{'':<18}{'wall':>8}{'processor':>12}")
    for name in commands:
        print(f"{'':<8}{name:<10}{median(wall[name]):>6.2f} s{median(processor[name]):>10.2f} s")
    ratio, work = (median(times["recorded"]) / median(times["bare"]) for times in (wall, processor))
    print(f"{'met' if ratio <= MAX_RATIO else 'MISSED':<8}{ratio:.2f}x the bare command "
          f"(target: at most {MAX_RATIO:.2f}x), and {work:.2f}x its processor time")
    return ratio <= MAX_RATIO
