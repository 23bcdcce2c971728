"""Measures coverage for `run --coverage`."""

from __future__ import annotations

import json
import os
from typing import Any

from testtape_pipe import START, Pipe, project_root

WANTED = bool(os.environ.get("COVERAGE_ENABLED"))

running: Any = None


def start(coverage: Any) -> None:
    """`coverage` is that package."""
    global running
    running = coverage.Coverage(data_file=None, branch=True)
    if not any(running.get_option(f"run:{name}") for name in ("source", "include")):
        running.set_option("run:source", [project_root(os.getcwd())])
    running.start()


def stop() -> Any:
    """Gives the meter, if one was running."""
    global running
    meter, running = running, None
    if meter:
        meter.stop()
    return meter


def send(meter: Any, pipe: Pipe) -> None:
    import tempfile

    os.chdir(START)
    with tempfile.NamedTemporaryFile(suffix=".json") as report:
        try:
            meter.json_report(outfile=report.name, ignore_errors=True)
            files = json.load(report)["files"]
        except __import__("coverage").CoverageException:  # Nothing was measured.
            files = {}
    pipe.send({"coverage": True, "cwd": os.getcwd(), "result": {
        os.path.abspath(name): {
            "lines_covered": file["executed_lines"], "lines_missed": file["missing_lines"],
            "executed_branches": file["summary"].get("covered_branches", 0),
            "total_branches": file["summary"].get("num_branches", -1),
            "branches_covered": file.get("executed_branches", [])}
        for name, file in files.items()}})
