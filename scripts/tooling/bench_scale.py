"""Measures how the time and memory of each command grow from 20,000 tests to 200,000."""

import json
import shlex
from dataclasses import asdict
from pathlib import Path

from . import dotnet, large_suite, measure

SIZES = (20_000, 200_000)
MAX_PEAK_MB = 120
MAX_LIVE_PEAK_MB = 200  # Of record and run.
MAX_GROWTH = 12
MOST_ROUNDS = 3

ASSEMBLY = f"bin/{large_suite.PROJECT.assembly}.dll"
DUMP = f"bin/Dump/E_{large_suite.PROJECT.assembly}.dll.dump"
RECORD = (f"record --force -o recorded.tape -- dotnet vstest {ASSEMBLY} --logger:trx;LogFileName=run.trx "
          "-- NUnit.DumpXmlTestResults=true")
EXPORTS = ("trx", "junit", "ctrf", "otlp", "perfetto", "github")

# The first writes dump.tape.
ON_FILES = [
    f"import {DUMP} --force -o dump.tape",
    "explain dump.tape",
    "explain recorded.tape",
    "explain TestResults/run.trx",
    "explain --json recorded.tape",
    "check recorded.tape",
    "why Sheet007Tests.DrawsLake recorded.tape",
    "filter TestCategory=Smoke recorded.tape",
    "replay --filter TestCategory=Smoke recorded.tape",
    "diff dump.tape dump.tape",
    "report recorded.tape -o out.html",
    "graph recorded.tape -o out.svg",
    "redact recorded.tape --force -o out.tape",
    "repro recorded.tape --offline --force -o ../repro",
    "sql 'SELECT count(*) FROM tests WHERE executed' recorded.tape",
    "history recorded.tape",
    *(f"export --format {name} recorded.tape -o out.export" for name in EXPORTS),
]
WITH_HOSTS = [f"discover {ASSEMBLY} --json", f"run {ASSEMBLY} --force -o ran.tape --state state"]
AFTER_HOSTS = ["explain ran.tape", "why Sheet007Tests.DrawsLake ran.tape"]


def prepare(testtape: str, folder: Path, tests: int) -> measure.Usage:
    """Records a real run and gives its cost. It does so once: the larger takes a quarter of an hour."""
    large_suite.build_inherited(folder, tests // (len(large_suite.VERBS) * len(large_suite.FEATURES)))
    noted = folder / "record.json"
    if not noted.exists():
        usage = measure.own_usage([testtape, *shlex.split(RECORD)], folder)
        noted.write_text(json.dumps(asdict(usage)), encoding="ascii")
    return measure.Usage(**json.loads(noted.read_text(encoding="ascii")))


def compare(testtape: str, workspace: Path, rounds: int) -> bool:
    """Prints the measurements, and returns whether each command meets both targets."""
    dotnet.require_sdk()
    folders = [workspace / str(tests) for tests in SIZES]
    recorded = [prepare(testtape, folder, tests) for folder, tests in zip(folders, SIZES)]
    print(f"\nhardware  {measure.hardware()}")
    print(f"{SIZES[0]:,} and {SIZES[1]:,} tests (targets: at most {MAX_GROWTH}x and {MAX_PEAK_MB} MB, "
          f"or {MAX_LIVE_PEAK_MB} MB with test hosts)")
    met = measure.report_growth("record", recorded, MAX_GROWTH, MAX_LIVE_PEAK_MB)
    for command in [*ON_FILES, *WITH_HOSTS, *AFTER_HOSTS]:
        words: measure.Command = [testtape, *shlex.split(command)]
        if command in WITH_HOSTS:
            usages = [measure.own_usage(words, folder) for folder in folders]
        else:
            usages = [measure.usage(words, folder, min(rounds, MOST_ROUNDS)) for folder in folders]
        most_mb = MAX_LIVE_PEAK_MB if command in WITH_HOSTS else MAX_PEAK_MB
        met &= measure.report_growth(command, usages, MAX_GROWTH, most_mb)
    return met
