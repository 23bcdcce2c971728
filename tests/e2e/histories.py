"""Histories of many runs, as tapes."""

import random
import subprocess
from dataclasses import dataclass

from harness import BINARY

HOUR = 36_000_000_000  # In ticks.
NEW_YEAR = 490_896 * HOUR

ODD_TEXTS = [b"tab\there", b"line\nbreak\r", b"back\\slash\\", b"\\N", b"it's \"so\"", b"nul\0a", b"nul\0b",
             b"nul", b"\xff\xfe\xc3", b"'); DROP TABLE runs; --", b"`$db`.{runs}%_", b"\x08\x0c\x07\x1b[0m",
             "Größe ☃".encode(), b" ", b"long" * 5000]


@dataclass
class Run:
    file: str
    tests: list  # Of a name, its attempts as in "ffp", and its ticks or -1.
    started: int = NEW_YEAR
    suite: bytes = b"bin/Shop.dll"
    variant: bytes = b""
    generation: bytes = b"g1"
    ended: bool = True


def quoted(text):
    return b'"%b"' % text.replace(b"\\", b"\\\\").replace(b'"', b'\\"')


def write_state(state, runs):
    """Puts the runs into a state folder."""
    (state / "tapes").mkdir(parents=True, exist_ok=True)
    with subprocess.Popen([BINARY.with_name("write_runs")], stdin=subprocess.PIPE,
                          cwd=state / "tapes") as tool:
        for run in runs:
            texts = b" ".join(map(quoted, [run.file.encode(), run.suite, run.variant, run.generation]))
            tool.stdin.write(b"%b %d %d %d\n" % (texts, run.started, run.ended, len(run.tests)))
            for name, attempts, ticks in run.tests:
                tool.stdin.write(b"%b %b %d\n" % (quoted(name), attempts.encode(), ticks))
    assert tool.returncode == 0
    return state


def random_runs(seed, count):
    """With equal and missing times, twins, retries, partial runs, and ties in every ranking."""
    chance = random.Random(seed)
    names = [b"Shop.T%d" % i for i in range(12)] + [b"Odd." + text for text in chance.sample(ODD_TEXTS, 4)]
    frailty = {name: chance.choice([0, 0, 0.01, 0.2, 0.5]) for name in names}
    times = {name: chance.choice([[-1], [10_000], [-1, 500, 1500, 12_345_678], range(10**6, 4 * 10**6, 10**6),
                                  range(10**8)]) for name in names}
    suites = [(b"bin/Shop.dll", b"")] * 6 + [(b"bin/Shop.dll", b"net8.0"), (b"C:\\b\\Tax.dll", b"")]
    for number in chance.sample(range(count), count):
        listed = chance.sample(names, chance.choice([2, 15, 16, 16])) + chance.choice([[], [], names[:2]])
        tests = [(name, chance.choice(["f", "f", "fp", "ff", "s"])
                  if chance.random() < frailty[name] else "p",
                  chance.choice(times[name])) for name in listed]
        started = chance.choice([NEW_YEAR + chance.randrange(count) * HOUR] * 8 + [0, -number * HOUR])
        yield Run(f"{number:04}.tape", tests, started, *chance.choice(suites),
                  chance.choice([b"", b"g1", b"g1", b"g2", b"g3"]), chance.random() < 0.9)


def large_runs(count, tests):
    """Runs of one suite, an hour apart, with a result for each test."""
    chance = random.Random(count)
    names = [b"Shop.Checkout.Tests.Fixture%d.ComputesTheTotalOfCase%d" % (i // 25, i) for i in range(tests)]
    for number in range(count):
        results = [(name, chance.choice(["f", "fp"]) if chance.random() < 0.004 else "p",
                    chance.randrange(10**7)) for name in names]
        yield Run(f"{number:04}.tape", results, NEW_YEAR + number * HOUR, generation=b"g%d" % (number // 7))
