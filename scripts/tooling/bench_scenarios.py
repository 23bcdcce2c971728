"""Measures the resolver's cache on a feature of 2,000 scenarios, and how a listing grows."""

import json
import subprocess
import time
from pathlib import Path
from statistics import median

from . import REPOSITORY, ToolingError, measure

SCENARIOS = 2000
MAX_CACHED_SHARE = 0.05
GROWTH = 4
MAX_GROWTH_RATIO = 1.25 * GROWTH
TITLE, METHOD = "The second step fails", "TheSecondStepFails"


def write_feature(folder: Path, count: int) -> Path:
    """Repeats one scenario of the corpus, and the code that Reqnroll generated for it."""
    code = (REPOSITORY / "corpora/reqnroll/runs/rows/Till.feature.cs").read_text(encoding="utf-8-sig")
    start = code.index("[global::Xunit.SkippableFactAttribute")
    method = code[start:code.index("[global::Xunit.SkippableFactAttribute", start + 1)]
    methods = (method.replace(TITLE, f"Case {i}").replace(METHOD, f"Case{i}") for i in range(count))
    steps = "    Given 2 loaves\n    When the drawer jams\n    Then the total is 2\n\n"
    feature = folder / f"Large{count}.feature"
    feature.write_text("Feature: Large\n" + "".join(f"  Scenario: Case {i}\n{steps}" for i in range(count)))
    feature.with_suffix(".feature.cs").write_text(code[:start] + "".join(methods) + "}}", encoding="utf-8")
    return feature


def ask(server: "subprocess.Popen[bytes]", method: str, parameters: object) -> bytes:
    assert server.stdin and server.stdout
    body = json.dumps({"jsonrpc": "2.0", "id": 1, "method": method, "params": parameters}).encode()
    server.stdin.write(b"Content-Length: %d\r\n\r\n%b" % (len(body), body))
    server.stdin.flush()
    size = int(server.stdout.readline().split()[1])
    server.stdout.readline()
    return server.stdout.read(size)


def resolve(server: "subprocess.Popen[bytes]", feature: Path, scenario: int) -> float:
    """The seconds of a round trip."""
    place = {"line": 1 + 5 * scenario, "character": 0}
    parameters = {"textDocument": {"uri": feature.as_uri()}, "range": {"start": place, "end": place}}
    start = time.perf_counter()
    answer = ask(server, "reqnroll/resolveTestTargets", parameters)
    seconds = time.perf_counter() - start
    if f'"Case{scenario}"'.encode() not in answer:
        raise ToolingError(f"scenario {scenario} resolves to {answer!r}")
    return seconds


def compare(testtape: str, rounds: int, scratch: Path) -> bool:
    """Prints the measurements, and returns whether the targets are met."""
    feature, larger = write_feature(scratch, SCENARIOS), write_feature(scratch, GROWTH * SCENARIOS)
    first, cached = [], []
    with subprocess.Popen([testtape, "serve"], stdin=subprocess.PIPE, stdout=subprocess.PIPE) as server:
        for _ in range(rounds):
            ask(server, "reqnroll/refresh", {})
            first.append(resolve(server, feature, 0))
            cached += [resolve(server, feature, scenario) for scenario in range(1, SCENARIOS, 97)]
    state = f"--state={scratch / 'state'}"
    listings = measure.interleaved({path.name: [testtape, "scenarios", path, state]
                                    for path in (feature, larger)}, rounds)
    small, large = median(listings[feature.name]), median(listings[larger.name])
    share = median(cached) / median(first)
    targets = {
        f"resolve {share:.2%} of the first parse once cached (target: under {MAX_CACHED_SHARE:.0%}): "
        f"{median(cached) * 1000:.2f} ms and {median(first) * 1000:.0f} ms": share < MAX_CACHED_SHARE,
        f"list    {large / small:.1f}x the time for {GROWTH}x the scenarios (target: at most "
        f"{MAX_GROWTH_RATIO:g}x): {small:.3f} s and {large:.3f} s": large / small <= MAX_GROWTH_RATIO,
    }
    print()
    for text, met in targets.items():
        print(f"{'met' if met else 'MISSED':<8}{text}")
    return all(targets.values())
