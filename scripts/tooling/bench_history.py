"""Measures `history` on a large state folder, against reading all its tapes."""

import random
from datetime import datetime, timedelta
from pathlib import Path
from statistics import median

from . import measure

TAPES = 1000
TESTS = 2500
MAX_RATIO = 0.1


def trx(number: int) -> str:
    chance = random.Random(number)
    start = (datetime(2026, 1, 1) + timedelta(hours=number)).isoformat()
    results = "".join(
        f'<UnitTestResult testId="{i}" testName="Case{i}" duration="00:00:00.{chance.randrange(10**7):07}" '
        f'outcome="{"Failed" if chance.random() < 0.001 else "Passed"}"/>\n'
        for i in range(TESTS)
    )
    definitions = "".join(
        f'<UnitTest id="{i}" name="Case{i}"><TestMethod codeBase="/bin/Shop.Tests.dll" '
        f'className="Shop.Checkout.Tests.Fixture{i // 25}" name="Case{i}"/></UnitTest>\n'
        for i in range(TESTS)
    )
    return (
        '<TestRun xmlns="http://microsoft.com/schemas/VisualStudio/TeamTest/2010">'
        f'<Times start="{start}Z" finish="{start}Z"/><Results>{results}</Results>'
        f"<TestDefinitions>{definitions}</TestDefinitions></TestRun>"
    )


def compare(testtape: str, state: Path, rounds: int, scratch: Path) -> bool:
    """Prints the measurements, and returns whether the target is met. The tapes stay in `state`."""
    (state / "tapes").mkdir(parents=True, exist_ok=True)
    tapes = [state / "tapes" / f"{number:04}.tape" for number in range(TAPES)]
    for number, tape in enumerate(tapes):
        if not tape.exists():
            (scratch / "run.trx").write_text(trx(number), encoding="utf-8")
            measure.run([testtape, "import", scratch / "run.trx", "-o", tape])

    history: measure.Command = [testtape, "history", "--state", state]
    slowest: measure.Command = [*history, "--slowest"]
    rebuild = measure.run([*slowest, "--rebuild"])
    seconds = measure.interleaved({"all three lists": history, "--slowest": slowest}, rounds)
    for _ in range(rounds):
        aside = tapes[-1].rename(state / "aside")
        seconds.setdefault("a tape removed", []).append(measure.run(slowest))
        aside.rename(tapes[-1])
        seconds.setdefault("a tape added", []).append(measure.run(slowest))

    print(f"history   {TAPES:,} tapes of {TESTS:,} tests")
    print(f"hardware  {measure.hardware()}")
    print(f"index     {(state / 'history.sqlite').stat().st_size / 1e6:.0f} MB")
    print(f"\n{'--rebuild':<18}{rebuild:>8.3f} s")
    for name, times in seconds.items():
        print(f"{name:<18}{median(times):>8.3f} s  {median(times) / rebuild:.3f}")
    met = max(median(times) for times in seconds.values()) / rebuild <= MAX_RATIO
    print(f"\n{'met' if met else 'MISSED':<8}each takes at most {MAX_RATIO:g} of reading every tape")
    return met
