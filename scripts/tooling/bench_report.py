"""Measures how soon the report of 20,000 tests can be used, against a plain table of the same tests."""

import html
import json
import subprocess
from pathlib import Path
from statistics import median

from . import browser, measure

MAX_SECONDS = 2.0

# The report sets the same mark, after its first frame.
MARK = '<script>requestAnimationFrame(() => setTimeout(() => performance.mark("usable")))</script>'
WAIT_FOR_MARK = """
const done = arguments[0];
new PerformanceObserver(marks => done(marks.getEntries()[0].startTime))
  .observe({type: "mark", buffered: true});
"""


def write_table(testtape: str, dump: Path, page: Path) -> int:
    """Returns the number of tests."""
    explained = subprocess.run([testtape, "explain", "--json", dump], capture_output=True, check=True)
    tests = [test for run in json.loads(explained.stdout)["runs"] for test in run["tests"]]
    rows = "".join(f"<tr><td>{html.escape(test['name'])}<td>{test['outcome']}" for test in tests)
    page.write_text(f'<!DOCTYPE html><meta charset="utf-8"><table>{rows}</table>{MARK}', encoding="utf-8")
    return len(tests)


def compare(testtape: str, dump: Path, rounds: int, scratch: Path) -> bool:
    """Prints the measurements, and returns whether the target is met."""
    report, table = scratch / "report.html", scratch / "table.html"
    writing = median(measure.run([testtape, "report", dump, "-o", report]) for _ in range(3))
    count = write_table(testtape, dump, table)
    seconds: dict[Path, list[float]] = {report: [], table: []}
    with browser.start(scratch / "profile") as chromium:
        for _ in range(rounds):
            for page, times in seconds.items():
                chromium.get("about:blank")
                chromium.get(page.as_uri())
                times.append(chromium.execute_async_script(WAIT_FOR_MARK) / 1000)
    usable, plain = median(seconds[report]), median(seconds[table])
    met = usable <= MAX_SECONDS
    print(
        f"\n{'met' if met else 'MISSED':<8}report  usable in {usable:.2f} s "
        f"(target: at most {MAX_SECONDS:g} s), {usable / plain:.2f} of a plain table's {plain:.2f} s: "
        f"{count:,} tests, {report.stat().st_size / 1e6:.1f} MB written in {writing:.2f} s"
    )
    return met
