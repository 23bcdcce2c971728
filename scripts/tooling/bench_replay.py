"""Measures the prediction of a filtered run on 20,000 tests against the real run."""

import json
import subprocess
from pathlib import Path
from statistics import median

from . import ToolingError, dotnet, large_suite, measure, outcomes

MIN_RATIO = 100
REAL_ROUNDS = 3
FILTERS = ("TestCategory=Smoke", "FullyQualifiedName~Reef&Name~Lake")


def require_agreement(real: measure.Command, predicted: measure.Command, scratch: Path) -> int:
    """Returns how many tests the two run."""
    trx = scratch / "real.trx"
    measure.run([*real, f"--logger:trx;LogFileName={trx}", f"--ResultsDirectory:{scratch}"])
    ran = sorted(name for name, _ in outcomes.trx_results(trx, mtp=False))
    report = json.loads(subprocess.run([*predicted, "--json"], capture_output=True, check=True).stdout)
    if ran != sorted(test["name"] for test in report["runs"][0]["tests"] if test["executed"]):
        raise ToolingError(f"the prediction differs from the real run of {real[-1]}")
    return len(ran)


def compare(testtape: str, workspace: Path, rounds: int, scratch: Path) -> bool:
    """Prints the measurements, and returns whether the target is met for each filter."""
    dotnet.require_sdk()
    assembly = large_suite.build(workspace)
    tape = scratch / "tests.tape"
    measure.run([testtape, "discover", assembly, "-o", tape])
    print()
    met = True
    for text in FILTERS:
        real: measure.Command = ["dotnet", "vstest", assembly, f"--TestCaseFilter:{text}"]
        predicted: measure.Command = [testtape, "replay", tape, "--filter", text]
        count = require_agreement(real, predicted, scratch)
        real_times, predicted_times = [], []
        for _ in range(REAL_ROUNDS):
            real_times.append(measure.run(real))
            predicted_times += [measure.run(predicted) for _ in range(rounds)]
        ratio = median(real_times) / median(predicted_times)
        met &= ratio >= MIN_RATIO
        print(
            f"{'met' if ratio >= MIN_RATIO else 'MISSED':<8}replay  {ratio:.0f}x the real run's speed "
            f"(target: at least {MIN_RATIO}x): {median(predicted_times):.3f} s and "
            f"{median(real_times):.1f} s for {text}, {count:,} tests"
        )
    return met
