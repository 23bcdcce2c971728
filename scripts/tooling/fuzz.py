"""Runs each target of tests/fuzz for a time on the processor, and counts its executions and faults."""

import argparse
import os
import re
import subprocess
import sys
from dataclasses import dataclass
from pathlib import Path

from . import REPOSITORY, ToolingError
from .fuzz_seeds import TARGETS

BUILD = REPOSITORY / "build" / "fuzz"
FUZZER = os.environ.get("FUZZER", str(BUILD / "bin" / "fuzzer"))
# libFuzzer counts time on the clock, which a busy machine stretches. So it runs in rounds.
SHORTEST_ROUND = 60
MOST_FAULTS = 5
LIMITS = ["-timeout=25", "-rss_limit_mb=1500", "-malloc_limit_mb=300"]


@dataclass
class Tally:
    seconds: float = 0
    executions: int = 0
    faults: int = 0


def write_dictionary(sources: list[str], file: Path) -> None:
    """A parser's words are the string literals of its source."""
    words = set()
    for path in (path for pattern in sources for path in REPOSITORY.glob(pattern)):
        code = re.sub(r"^#include.*|'\"'", "", path.read_text(encoding="utf-8"), flags=re.MULTILINE)
        for raw, plain in re.findall(r'R"\((.*?)\)"|"((?:[^"\\\n]|\\.)*)"', code):
            words.add(raw.encode() or plain.replace("\\n", "\n").replace('\\"', '"').encode())
    escaped = ("".join(f"\\x{byte:02x}" for byte in word) for word in sorted(words) if 0 < len(word) <= 64)
    file.write_text("".join(f'"{word}"\n' for word in escaped), encoding="ascii")


def prepare(name: str) -> list[str]:
    """Gives the fuzzer's arguments. What it finds stays in `corpus`, so a later run goes on from there."""
    target, folder = TARGETS[name], BUILD / "targets" / name
    for part in ("corpus", "seeds", "faults"):
        (folder / part).mkdir(parents=True, exist_ok=True)
    for number, seed in enumerate(target.seeds()):
        (folder / "seeds" / str(number)).write_bytes(seed)
    write_dictionary(target.sources, folder / "words")
    return [*LIMITS, f"-max_len={target.longest}", f"-dict={folder}/words", "-print_final_stats=1",
            f"-artifact_prefix={folder}/faults/", f"{folder}/corpus", f"{folder}/seeds"]


def fuzz(name: str, seconds: float) -> Tally:
    arguments, tally = prepare(name), Tally()
    log = BUILD / "targets" / name / "log"
    # Some targets write each input to a file, and would spend their time waiting for a disk.
    environment = {**os.environ, "FUZZ_TARGET": name, "UBSAN_OPTIONS": "print_stacktrace=1",
                   "TMPDIR": "/dev/shm"}
    while tally.seconds < seconds and tally.faults < MOST_FAULTS:
        limit = max(SHORTEST_ROUND, int(seconds - tally.seconds))
        with log.open("wb") as output:
            process = subprocess.Popen([FUZZER, f"-max_total_time={limit}", *arguments], cwd=REPOSITORY,
                                       env=environment, stdout=output, stderr=output)
            _, status, usage = os.wait4(process.pid, 0)
        text = log.read_text(encoding="utf-8", errors="replace")
        executions = re.search(r"number_of_executed_units: (\d+)", text)
        if executions is None:
            raise ToolingError(f"the fuzzer did not run:\n{text[-2000:]}")
        tally.seconds += usage.ru_utime + usage.ru_stime
        tally.executions += int(executions[1])
        if status != 0:
            tally.faults += 1
            print(re.sub(r"^#\d.*\n|^Base64.*\n", "", text, flags=re.MULTILINE)[-8000:], file=sys.stderr)
    return tally


def main() -> int:
    parser = argparse.ArgumentParser(prog="scripts/fuzz", description=__doc__)
    parser.add_argument("targets", nargs="*", metavar="TARGET", help=f"{', '.join(TARGETS)}; all by default")
    parser.add_argument("--minutes", type=float, default=10, help="of processor time for each; 10 by default")
    arguments = parser.parse_args()
    if unknown := set(arguments.targets) - set(TARGETS):
        parser.error(f"there is no target {unknown.pop()}")
    if not Path(FUZZER).is_file():
        parser.error("build it first: cmake --preset fuzz && cmake --build build/fuzz --target fuzzer")
    faults = 0
    print("| Target | Processor seconds | Executions | Faults |\n|---|---|---|---|", flush=True)
    try:
        for name in arguments.targets or TARGETS:
            tally = fuzz(name, arguments.minutes * 60)
            print(f"| `{name}` | {tally.seconds:.0f} | {tally.executions:,} | {tally.faults} |", flush=True)
            faults += tally.faults
    except ToolingError as error:
        print(error, file=sys.stderr)
        return 2
    return 1 if faults else 0
