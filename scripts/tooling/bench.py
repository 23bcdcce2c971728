"""Measures the commands beside their peers, and at two sizes."""

import argparse
import shutil
import sys
import tempfile
from pathlib import Path
from statistics import median

from . import REPOSITORY, ToolingError, find_testtape, large_suite, measure
from . import bench_console, bench_history, bench_python, bench_record, bench_replay, bench_run, bench_scale
from . import bench_affected, bench_daily, bench_doctor, bench_growth, bench_scenarios

MIN_SPEED_RATIO = 3.0
MAX_PEAK_MB = 150
MAX_SIZE_RATIO = 0.5

CACHED_DUMP = REPOSITORY / "build" / "bench" / f"E_{large_suite.PROJECT.assembly}.dll.dump"
BENCHMARKS = ("import", "replay", "record", "report", "history", "run", "python", "scenarios", "scale",
              "growth", "console", "affected", "doctor", "daily", "web")
DEBIAN_PACKAGES = {"xmllint": "libxml2-utils", "zstd": "zstd", "time": "time"}
NOT_XML = (b"<VSTest input/>", b"</VSTest input/>")


def require_peers() -> None:
    missing = [package for program, package in DEBIAN_PACKAGES.items() if shutil.which(program) is None]
    if missing:
        raise ToolingError(f"install these Debian packages or their equivalents: {' '.join(missing)}")


def generated_dump() -> Path:
    if not CACHED_DUMP.exists():
        print(f"recording {CACHED_DUMP}, once", file=sys.stderr)
        large_suite.record(CACHED_DUMP)
    return CACHED_DUMP


def write_well_formed(dump: Path, destination: Path) -> None:
    with dump.open("rb") as lines, destination.open("wb") as output:
        output.writelines(line for line in lines if line.strip() not in NOT_XML)


def compare(testtape: str, dump: Path, rounds: int, scratch: Path) -> bool:
    """Prints the measurements, and returns whether every target is met."""
    xml, tape, packed = scratch / "dump.xml", scratch / "dump.tape", scratch / "dump.zst"
    write_well_formed(dump, xml)
    commands: dict[str, measure.Command] = {
        "import": [testtape, "import", dump, "-o", tape, "--force"],
        "xmllint": ["xmllint", "--stream", "--noout", "--huge", xml],
        "zstd -3": ["zstd", "-3", "--quiet", "--force", dump, "-o", packed],
    }
    seconds = measure.interleaved(commands, rounds)
    peak_mb = measure.peak_bytes(commands["import"], scratch) / 1e6
    measure.run(["zstd", "-19", "--quiet", "--force", dump, "-o", packed])
    tape_size, packed_size = tape.stat().st_size, packed.stat().st_size

    print(f"dump      {dump.name}, {dump.stat().st_size:,} bytes")
    print(f"hardware  {measure.hardware()}")
    print(f"\n{f'{rounds} rounds':<10}{'median':>10}{'min':>10}  median / import's")
    relative = {name: median(times) / median(seconds["import"]) for name, times in seconds.items()}
    for name, times in seconds.items():
        print(f"{name:<10}{median(times):>8.3f} s{min(times):>8.3f} s  {relative[name]:.2f}")

    speed, size = relative["xmllint"], tape_size / packed_size
    targets = {
        f"speed   {speed:.2f}x xmllint's (target: at least {MIN_SPEED_RATIO:g}x)": speed >= MIN_SPEED_RATIO,
        f"memory  {peak_mb:.1f} MB at its peak (target: under {MAX_PEAK_MB} MB)": peak_mb < MAX_PEAK_MB,
        f"size    {tape_size:,} bytes, {size:.2f} of zstd -19's {packed_size:,} "
        f"(target: at most {MAX_SIZE_RATIO:g})": size <= MAX_SIZE_RATIO,
    }
    print()
    for text, met in targets.items():
        print(f"{'met' if met else 'MISSED':<8}{text}")
    return all(targets.values())


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    which = parser.add_mutually_exclusive_group()
    which.add_argument("--only", choices=BENCHMARKS, help="run one benchmark")
    which.add_argument("--dump", type=Path, metavar="FILE", help="measure only the import of this dump")
    parser.add_argument("--rounds", type=int, default=11, metavar="N", help="default: %(default)s")
    parser.add_argument("--daily", nargs=3, action="append", default=[],
                        metavar=("PROJECT", "TEST", "SOURCE"),
                        help="for daily, a project of your own, a filter for one of its tests, and a C# file "
                        "to edit; may be repeated")
    options = parser.parse_args()
    if options.rounds < 1:
        parser.error("--rounds must be at least 1")
    chosen = ["import"] if options.dump else [options.only] if options.only else BENCHMARKS
    try:
        testtape = find_testtape()
        cache = CACHED_DUMP.parent
        met = True
        with tempfile.TemporaryDirectory() as folder:
            scratch = Path(folder)
            if "import" in chosen:
                require_peers()
                dump = (options.dump or generated_dump()).resolve()
                met &= compare(testtape, dump, options.rounds, scratch)
            if "replay" in chosen:
                met &= bench_replay.compare(testtape, cache / "atlas", options.rounds, scratch)
            if "record" in chosen:
                met &= bench_record.compare(testtape, cache / "small-atlas", options.rounds, scratch)
            if "python" in chosen:
                met &= bench_python.compare(testtape, options.rounds, scratch)
            if "history" in chosen:
                met &= bench_history.compare(testtape, cache / "history", options.rounds, scratch)
            if "scenarios" in chosen:
                met &= bench_scenarios.compare(testtape, options.rounds, scratch)
            if "run" in chosen:
                met &= bench_run.compare(testtape, cache / "run", options.rounds, scratch)
            if "scale" in chosen:
                met &= bench_scale.compare(testtape, cache / "scale", options.rounds)
            if "growth" in chosen:
                met &= bench_growth.compare(testtape, options.rounds, scratch)
            if "console" in chosen:
                met &= bench_console.compare(testtape, options.rounds, scratch)
            if "doctor" in chosen:
                met &= bench_doctor.compare(testtape, cache / "doctor", options.rounds)
            if "affected" in chosen:
                met &= bench_affected.compare(testtape, cache / "affected", options.rounds, scratch)
            if "daily" in chosen:
                subjects = [bench_daily.Subject(Path(project).resolve(), test, Path(source).resolve())
                            for project, test, source in options.daily]
                met &= bench_daily.compare(testtape, subjects, options.rounds, scratch)
            if "report" in chosen:
                from . import bench_report  # Only these two need Selenium.
                met &= bench_report.compare(testtape, generated_dump(), options.rounds, scratch)
            if "web" in chosen:
                from . import bench_web
                met &= bench_web.compare(testtape, generated_dump(), options.rounds, scratch)
        return 0 if met else 1
    except (ToolingError, OSError) as error:
        print(f"{parser.prog}: {error}", file=sys.stderr)
        return 2
