"""Measures how the time and memory of `check` grow from 40 MB of console text to 400 MB."""

from pathlib import Path

from . import measure

SIZES_MB = (40, 400)
MAX_PEAK_MB = 150
MAX_GROWTH = 12
MOST_ROUNDS = 3

OPENING = ("Test run for /src/Atlas/bin/Atlas.dll (.NETCoreApp,Version=v10.0)\n"
           "A total of 1 test files matched the specified pattern.\n")
END = "  Passed Draws [3 ms]\n\nTest Run Successful.\nTotal tests: 1\n     Passed: 1\n"

# What comes first, the line that is repeated, and what comes last.
TEXTS = {
    "a build's output before the run": ("", '  Copying "obj/Sheet{}.dll" to "bin/Debug".\n', OPENING + END),
    "the output of tests": (OPENING, "info: Atlas.Tiles[0] Drew tile {} of the northern coast\n", END),
    "the same through xUnit": (OPENING, "[xUnit.net 00:00:01.87]         Drew tile {} of the coast\n", END),
}


def write_text(path: Path, parts: tuple[str, str, str], megabytes: int) -> None:
    first, line, last = parts
    block = "".join(line.format(number) for number in range(1000))
    with path.open("w", encoding="ascii") as file:
        file.write(first)
        for _ in range(megabytes * 10**6 // len(block)):
            file.write(block)
        file.write(last)


def compare(testtape: str, rounds: int, scratch: Path) -> bool:
    """Prints the measurements, and returns whether each text meets both targets."""
    print(f"\nhardware  {measure.hardware()}")
    print(f"{SIZES_MB[0]} and {SIZES_MB[1]} MB of console text (targets: at most {MAX_GROWTH}x and "
          f"{MAX_PEAK_MB} MB)")
    log = scratch / "build.log"
    all_met = True
    for name, parts in TEXTS.items():
        usages = []
        for size in SIZES_MB:
            write_text(log, parts, size)
            usages.append(measure.usage([testtape, "check", log], scratch, min(rounds, MOST_ROUNDS)))
        all_met &= measure.report_growth(name, usages, MAX_GROWTH, MAX_PEAK_MB)
    log.unlink()
    return all_met
