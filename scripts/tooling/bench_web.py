"""Measures the page in WebAssembly: its size, its speed beside the command line, and its list at scale."""

import gzip
from pathlib import Path
from statistics import median, quantiles

from selenium.webdriver import Chrome
from selenium.webdriver.common.by import By

from . import REPOSITORY, bench_growth, browser, measure, web_page

PAGE = REPOSITORY / "build/packages/web/index.html"
MAX_COMPRESSED_MB = 3
MAX_RATIO = 4
LARGE_SUITE = 200_000
MAX_FRAME_MS = 34  # Two frames at 60 a second.

MARK_THE_CHOICE = 'addEventListener("change", () => performance.mark("chosen"), true)'
WAIT_FOR_VERDICT = """
const done = arguments[0];
new PerformanceObserver(() => {
  const [usable] = performance.getEntriesByName("usable");
  if (usable) done(performance.measure("", "chosen", "usable").duration);
}).observe({type: "mark", buffered: true});
"""
TIME_OF_CLICK = """
const [control, done] = arguments, start = performance.now();
control.click();
requestAnimationFrame(() => setTimeout(() => done(performance.now() - start)));
"""
# Each frame leaps further than the list is high, so that it makes all of its rows anew.
FRAME_TIMES = """
const done = arguments[0], tree = document.querySelector("[role=tree]"), times = [];
const frame = now => {
  tree.scrollTop += tree.scrollHeight / 250;
  if (times.push(now) < 200) requestAnimationFrame(frame);
  else done(times.slice(1).map((time, at) => time - times[at]));
};
requestAnimationFrame(frame);
"""


def seconds_to_verdict(chromium: Chrome, page: Path, evidence: Path) -> float:
    """From the choice of the file to the first frame of the overview, in a page that is newly loaded."""
    chromium.get("about:blank")
    chromium.get(page.as_uri())
    chromium.execute_async_script("setTimeout(arguments[0], 2000)")  # A reader looks for the file meanwhile.
    chromium.execute_script(MARK_THE_CHOICE)  # type: ignore[no-untyped-call]
    chromium.find_element(By.ID, "files").send_keys(str(evidence))
    return float(chromium.execute_async_script(WAIT_FOR_VERDICT)) / 1000


def compare(testtape: str, dump: Path, rounds: int, scratch: Path) -> bool:
    """Prints the measurements, and returns whether every target is met."""
    return compare_page(web_page.make(PAGE), testtape, dump, rounds, scratch)


def compare_page(page: Path, testtape: str, dump: Path, rounds: int, scratch: Path) -> bool:
    megabytes = len(gzip.compress(page.read_bytes())) / 1e6
    tape = scratch / "large.tape"
    measure.run([testtape, "import", bench_growth.write_dump(scratch, LARGE_SUITE), "-o", tape, "--force"])
    with browser.start(scratch / "web-profile") as chromium:
        chromium.set_script_timeout(300)
        pairs = [(measure.run([testtape, "explain", dump]), seconds_to_verdict(chromium, page, dump))
                 for _ in range(rounds)]
        opening = seconds_to_verdict(chromium, page, tape)
        tab = chromium.find_element(By.ID, "tab-tests")
        listing = chromium.execute_async_script(TIME_OF_CLICK, tab) / 1000
        chromium.find_element(By.XPATH, "//button[.='Expand all']").click()
        frames = chromium.execute_async_script(FRAME_TIMES)
    native, in_page = (median(times) for times in zip(*pairs))
    slow_frame = quantiles(frames, n=20)[-1]
    targets = {
        f"size    {megabytes:.2f} MB in gzip (target: at most {MAX_COMPRESSED_MB} MB), "
        f"{page.stat().st_size / 1e6:.2f} MB as it is": megabytes <= MAX_COMPRESSED_MB,
        f"speed   {in_page:.2f} s, {in_page / native:.1f}x the {native:.2f} s of explain "
        f"(target: at most {MAX_RATIO}x)": in_page <= MAX_RATIO * native,
        f"scale   {LARGE_SUITE:,} tests open in {opening:.1f} s, and their list in {listing:.1f} s. 95% of "
        f"its frames take up to {slow_frame:.0f} ms (target: {MAX_FRAME_MS} ms)": slow_frame <= MAX_FRAME_MS,
    }
    print()
    for text, met in targets.items():
        print(f"{'met' if met else 'MISSED':<8}{text}")
    return all(targets.values())
