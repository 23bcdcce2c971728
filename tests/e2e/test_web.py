"""The page in WebAssembly, in headless Chromium. `scripts/package --only web` makes it."""

import gzip
import json
import shutil
import tarfile
import threading
from functools import partial
from http.server import HTTPServer, SimpleHTTPRequestHandler

import pytest
from selenium.webdriver import ActionChains, Keys

from harness import ROOT, RUNS, dump_of, output_of, runs_of, testtape
from pages import CORPORA, FAILING, FAULTY, NARROW, SOLUTION, WIDE, Page, started, watched
from result_files import TRX
from test_agreement import cases

PAGE = ROOT / "build/packages/web/index.html"
# Between them, these have each kind of input, each platform, a crash, a partition and scenarios.
SAMPLE = ("platform/limit-hidden-failure", "mtp/crash", "reqnroll/runs/rows", "consoles/solution-mixed.txt",
          "runs/6.3.1/W-partition", "runs/3.17.0/B-name")
WORKING = ".zone [role=status]:not([hidden])"
SETTLED = "nav:not([hidden]), [role=alert]"


class DropPage(Page):
    def __init__(self, chromium, downloads):
        super().__init__(chromium)
        self.downloads = downloads
        chromium.execute_cdp_cmd("Browser.setDownloadBehavior",
                                 {"behavior": "allow", "downloadPath": str(downloads)})
        self.load(PAGE.as_uri())

    def drop(self, *paths):
        """Files and folders, as the system gives them to the browser."""
        before = self.address().get("input")
        data = {"items": [], "files": [str(path) for path in paths], "dragOperationsMask": 1}
        for kind in "dragEnter", "dragOver", "drop":
            event = {"type": kind, "x": 9, "y": 99, "data": data}
            self.chromium.execute_cdp_cmd("Input.dispatchDragEvent", event)
        self.until(lambda: self.address().get("input") != before and not self.texts(WORKING))
        self.wait_for(SETTLED)

    def saved(self, what, name):
        if not self.texts("dialog"):
            self.click("#save")
        self.click(f"#save-{what}")
        path = self.downloads / name
        self.until(lambda: path.exists() and path.stat().st_size > 0)
        return path

    def assert_it_equals_explain(self, *paths):
        """The paths are in one folder."""
        self.drop(*paths)
        native = testtape("explain", "--json", *(path.name for path in paths), cwd=paths[0].parent)
        if native.returncode != 0:
            assert f"testtape: {self.text('[role=alert] .message')}\n" in native.stderr
            return
        notes = self.texts(".notice")
        saved = self.saved("json", "explain.json")
        text = saved.read_text(encoding="utf-8")
        saved.unlink()
        self.press(Keys.ESCAPE)
        assert json.loads(text) == json.loads(native.stdout) and text == native.stdout
        assert "".join(f"testtape: {note}\n" for note in notes) == native.stderr


@pytest.fixture(scope="module")
def chromium(tmp_path_factory):
    assert PAGE.exists(), "make the page with: scripts/package --only web"
    with started(tmp_path_factory.mktemp("profile")) as browser:
        yield browser


@pytest.fixture
def page(chromium, tmp_path):
    with watched(DropPage(chromium, tmp_path / "downloads")) as dropped:
        yield dropped


def test_it_is_one_file_of_at_most_3_mb_compressed():
    assert list(PAGE.parent.iterdir()) == [PAGE]
    assert len(gzip.compress(PAGE.read_bytes(), 6)) <= 3_000_000


def test_it_has_the_notices_of_its_libraries(page):
    page.click("#notices summary")
    text = page.until(lambda: page.text("#notices pre"))
    assert [name for name in ["pugixml", "Emscripten", "Graphviz"] if name not in text] == []


def test_the_sample_is_of_real_cases():
    assert {CORPORA / name for name in SAMPLE} <= set(cases())


@pytest.mark.parametrize("case", [
    pytest.param(path, id=(name := path.relative_to(ROOT).as_posix().removeprefix("corpora/")),
                 marks=[] if name in SAMPLE or path.suffix == ".tape" else pytest.mark.full)
    for path in cases()])
def test_its_json_is_that_of_explain(page, case):
    page.assert_it_equals_explain(case)


def test_it_reads_archives_and_code_pages(page, tmp_path, write):
    folder = shutil.copytree(FAULTY, tmp_path / "läufe")
    with tarfile.open(tmp_path / "b.tar.gz", "w:gz") as tar:
        tar.add(CORPORA / "platform/xunit3", "xunit3")
    shutil.make_archive(tmp_path / "a", "zip", tmp_path, folder.name)
    japanese = TRX.replace("utf-8", "shift_jis").replace("Größe", "表示テスト").encode("cp932")
    page.assert_it_equals_explain(tmp_path / "a.zip", tmp_path / "b.tar.gz", write("c.trx", japanese),
                                  write("d.txt", SOLUTION.read_text(encoding="utf-8").encode("utf-16")))


def test_bad_input_gets_the_message_of_the_command_line_and_the_page_goes_on(page, write):
    page.drop(FAULTY)
    tape = sorted(ROOT.glob("tests/tapes/*.tape"))[-1].read_bytes()
    for name, content in [("empty.txt", ""), ("<b>notes.txt", "Buy milk.\n"),
                          ("cut.zip", "PK\x03\x04 and no more"), ("cut.tape", tape[:len(tape) // 2])]:
        page.assert_it_equals_explain(write(name, content))
        assert page.texts("[role=alert]")
    page.click("a", "Back to the diagnosis")
    assert "filter excludes" in page.text("h1")


def test_it_takes_pasted_text_chosen_files_and_more_files(page):
    page.chromium.execute_async_script("navigator.clipboard.writeText(arguments[0]).then(arguments[1])",
                                       SOLUTION.read_text(encoding="utf-8"))
    ActionChains(page.chromium).key_down(Keys.CONTROL).send_keys("v").key_up(Keys.CONTROL).perform()
    page.wait_for(".verdict")
    assert page.texts(".run h2") == [run["assembly"] for run in runs_of(SOLUTION)]
    page.click(".brand")
    page.one("#files").send_keys(str(FAULTY / "console.txt"))
    page.wait_for(".verdict:not(.failed)")
    page.one("#more").send_keys(str(dump_of("6.3.1/B-limit")))
    page.wait_for(".verdict.failed")
    assert len(page.texts(".run")) == 1


def test_a_reload_and_back_find_the_files_until_they_are_deleted(page):
    page.drop(FAULTY)
    page.click(".failure a")
    link = page.chromium.current_url
    page.until(lambda: page.chromium.execute_async_script("""
        const [key, done] = arguments;
        indexedDB.open("testtape").onsuccess = ({target}) => target.result.transaction("inputs")
          .objectStore("inputs").count(key).onsuccess = event => done(event.target.result)
        """, page.address()["input"]))
    page.chromium.refresh()
    page.wait_for("#test-name")
    page.chromium.back()
    page.wait_for(".verdict")
    page.click(".brand")
    page.click("#forget")
    page.until(lambda: "deleted" in page.text("#forget"))
    page.load(link)
    page.wait_for(".landing p[role=status]")
    page.drop(FAULTY)
    assert page.text("#test-name") == FAILING


def test_from_a_static_host_each_sample_works_with_no_further_request(page):
    with HTTPServer(("127.0.0.1", 0), partial(SimpleHTTPRequestHandler, directory=PAGE.parent)) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        address = f"http://127.0.0.1:{server.server_port}/"
        page.load(address)
        server.shutdown()
    page.wait_for(".sample")
    for title in page.texts(".sample b"):
        page.click(".sample", title)
        page.wait_for(".verdict.failed")
        page.click(".brand")
    page.chromium.back()
    page.view("graph")
    assert page.one(".graph img").get_property("naturalWidth") > 100
    assert page.requests() == {address}


def test_the_filter_box_shows_what_would_run_and_why(page):
    page.drop(RUNS / "6.3.1/A")
    page.view("filter")
    for typed in "FullyQualifiedName~Heater", "&Name!~Frost":
        page.press(typed)
        page.wait_for("#would-run")
        (run,) = json.loads(output_of("filter", "--json", page.address()["filter"], RUNS / "6.3.1/A"))["runs"]
        running = [test["name"].rpartition(".")[2] for test in run["tests"] if test["executed"]]
        assert sorted(page.texts("[role=treeitem]:not([aria-expanded]) .label")) == sorted(running) != []
        assert "It would run." in page.text("#detail")
    page.press("&(")
    page.wait_for(".remark.error mark")


def test_it_saves_a_redacted_tape_a_report_and_a_text_for_an_issue(page):
    page.drop(FAULTY)
    tape = page.saved("tape", "redacted.tape")
    shown = output_of("explain", tape)
    assert "no-widening" in shown and "Greenhouse" not in output_of("sql", "SELECT * FROM events", tape)
    text = page.saved("issue", "issue.md").read_text(encoding="utf-8")
    assert output_of("explain", FAULTY) in text and f"at {FAILING}" in text
    page.click("#redact-text")
    redacted = page.until(lambda: page.one("#issue-text").get_property("value"))
    assert "no-widening" in redacted and "Greenhouse" not in redacted
    page.load(page.saved("report", "report.html").as_uri())
    page.click(".failure a")
    assert "It ran and failed, and was never reported." in page.text("#detail")
    page.view("graph")
    assert page.one(".graph img").get_property("naturalWidth") > 100


def test_it_compares_with_an_earlier_run(page):
    page.drop(FAULTY)
    page.view("compare")
    page.drop(RUNS / "6.3.1/B-name")
    page.wait_for(".comparison")
    assert "AssemblySelectLimit" in page.texts(".comparison h3")[0]


@pytest.mark.parametrize("scheme, width", [("light", NARROW), ("dark", WIDE)])
def test_its_own_views_have_no_serious_fault_of_accessibility(page, write, scheme, width):
    page.emulate(scheme, width)
    page.drop(write("notes.txt", "Buy milk.\n"))
    assert page.faults() == []
    page.drop(FAULTY)
    page.view("filter")
    page.press("Name~Water|Category=none")
    page.wait_for("#would-run")
    assert page.faults() == []
    page.click("#save")
    assert page.faults() == []
