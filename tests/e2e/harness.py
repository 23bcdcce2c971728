"""Drives the testtape binary, and finds the recorded runs that the tests give it."""

import json
import os
import subprocess
from functools import cache
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
RUNS = ROOT / "corpora" / "runs"
BINARY = Path(os.environ.get("TESTTAPE") or ROOT / "build/release/bin/testtape").resolve()


def testtape(*args, stdin=None, cwd=ROOT, timeout=60):
    """The finished process. Its output is decoded strictly, so a byte that is not UTF-8 fails the test."""
    data = stdin.encode() if isinstance(stdin, str) else stdin
    done = subprocess.run([BINARY, *map(str, args)], input=data or b"", capture_output=True, cwd=cwd,
                          timeout=timeout)
    done.stdout, done.stderr = done.stdout.decode(), done.stderr.decode()
    return done


testtape.__test__ = False  # pytest would collect it by its name.


def output_of(*args, **options):
    """The standard output of a command that must succeed."""
    done = testtape(*args, **options)
    assert done.returncode == 0, done.stderr
    return done.stdout


def runs_of(*args, **options):
    """The runs of `explain --json`."""
    return json.loads(output_of("explain", "--json", *args, **options))["runs"]


def run_of(*args, **options):
    """The only run of `explain --json`."""
    runs = runs_of(*args, **options)
    assert len(runs) == 1
    return runs[0]


def rows_of(query, *args, **options):
    return json.loads(output_of("sql", "--json", query, *args, **options))


def dump_of(case, kind="E"):
    """The path of a dump of a case such as `6.3.1/B-limit`."""
    (path,) = (RUNS / case).glob(f"{kind}_*.dump")
    return path


def settings_of(case):
    return RUNS / case / "test.runsettings"


def text_of(case, kind="E"):
    return dump_of(case, kind).read_bytes().decode()


def findings_of(run, code):
    return [finding for finding in run["findings"] if finding["code"] == code]


def finding_of(run, code):
    found = findings_of(run, code)
    assert len(found) == 1, run["findings"]
    return found[0]


def errors_of(run):
    return [finding["code"] for finding in run["findings"] if finding["severity"] == "error"]


def undetermined_of(run):
    return [entry["code"] for entry in run["undetermined"]]


def inputs_of(case):
    """A case's dumps and settings, without the files that say what really happened."""
    return [*sorted((RUNS / case).glob("*.dump")), settings_of(case)]


@cache
def all_inputs():
    return [path for case in sorted(RUNS.glob("*/*")) for path in inputs_of(case)]


def cited_lines(statement):
    """The lines that the evidence of a finding or a detail points at, read from the files themselves."""
    return [(ROOT / place["file"]).read_bytes().decode().split("\n")[place["line"] - 1]
            for place in statement["evidence"]]


def cites(statement, *words):
    return any(all(word in line for word in words) for line in cited_lines(statement))


def without_places(value):
    """A report without its file names and line numbers, to compare two forms of one input."""
    if isinstance(value, dict):
        places = ("file", "files", "line")
        return {key: without_places(item) for key, item in value.items() if key not in places}
    return [without_places(item) for item in value] if isinstance(value, list) else value
