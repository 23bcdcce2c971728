"""`report`: the page, as a user meets it in headless Chromium."""

import itertools
import json
import re
import sys
from xml.sax.saxutils import escape

import pytest
from selenium.webdriver import ActionChains, Keys
from selenium.webdriver.common.by import By
from selenium.webdriver.support.ui import Select

from edits import replaced, with_more_tests
from harness import ROOT, RUNS, dump_of, output_of, run_of, testtape, text_of
from result_files import trx, trx_result
from test_verdicts import BROKEN, WHOLE, opening, short_summary

sys.path.insert(0, str(ROOT / "scripts"))
from tooling import browser  # noqa: E402

FAULTY = RUNS / "6.3.1/B-limit"
FAILING = "Greenhouse.Climate.HeaterTests.StartsBeforeFrost"


class Page:
    def __init__(self, chromium, path):
        self.chromium, self.path = chromium, path

    def open(self, *inputs, stdin=None):
        output_of("report", *inputs, "-o", self.path, stdin=stdin)
        self.chromium.get("about:blank")
        self.chromium.get_log("performance")
        self.chromium.get(self.path.as_uri())

    def one(self, selector):
        return self.chromium.find_element(By.CSS_SELECTOR, selector)

    def texts(self, selector):
        script = "return [...document.querySelectorAll(arguments[0])].map(node => node.textContent)"
        return self.chromium.execute_script(script, selector)

    def text(self, selector):
        (text,) = self.texts(selector)
        return text

    def press(self, *keys):
        ActionChains(self.chromium).send_keys(*keys).perform()

    def search(self, text):
        self.press("/", text, Keys.ENTER)

    def focused(self, attribute):
        return self.chromium.switch_to.active_element.get_attribute(attribute)

    def current_row(self):
        return self.text(f"#{self.one('[role=tree]').get_attribute('aria-activedescendant')} .name")

    def requests(self):
        events = (json.loads(entry["message"])["message"] for entry in self.chromium.get_log("performance"))
        return {event["params"]["request"]["url"] for event in events
                if event["method"] == "Network.requestWillBeSent"}


@pytest.fixture(scope="module")
def chromium(tmp_path_factory):
    with browser.start(tmp_path_factory.mktemp("profile")) as started:
        yield started


@pytest.fixture
def page(chromium, tmp_path):
    """No test may leave an error, or a breach of the page's policy, in the console."""
    yield Page(chromium, tmp_path / "report.html")
    assert chromium.get_log("browser") == []


def test_it_has_the_story_the_findings_and_the_graph(page):
    page.open(FAULTY)
    assert "dropped the filter" in page.text("#story")
    findings = run_of(FAULTY)["findings"]
    assert len(page.texts(".finding.error")) == len(findings) > 0
    for finding, shown in zip(findings, page.texts(".finding")):
        parts = [finding["message"], *(fix["text"] for fix in finding["fixes"]),
                 *(f"{place['file']}:{place['line']}" for place in finding["evidence"])]
        assert [part for part in parts if part not in shown] == []
    assert page.one("#graph img").get_property("naturalWidth") > 100


def test_it_says_what_is_undetermined(page):
    page.open(FAULTY / "console.txt")
    assert "no-widening" in page.text(".undetermined")


def test_it_makes_no_request(page):
    page.open(FAULTY)
    page.search("Frost")
    assert {url for url in page.requests() if not url.startswith("data:")} == {page.path.as_uri()}
    assert page.one("meta[http-equiv]").get_attribute("content").startswith("default-src 'none';")


@pytest.mark.parametrize("case", ["B-limit", "D-explicit-mixed", "B-vstest-filter"])
def test_each_test_has_the_stages_of_why(page, case):
    inputs = RUNS / "6.3.1" / case
    page.open(inputs)
    for test in run_of(inputs)["tests"][::3]:
        (story,) = json.loads(output_of("why", "--json", test["name"], inputs))["tests"]
        page.search(test["name"])
        assert page.text("#test-name") == test["name"]
        assert page.texts("#detail td:last-child") == [stage["text"] for stage in story["stages"]]


def test_a_test_has_its_message_stack_trace_output_and_findings(page):
    page.open(FAULTY)
    assert page.text("#test-name") == FAILING
    assert "It ran and failed, and was never reported." in page.text("#detail")
    (failure,) = (test for test in run_of(FAULTY)["tests"] if test["name"] == FAILING)
    assert page.text("[aria-label=Message]") == failure["message"]
    assert FAILING in page.text("[aria-label='Stack trace']")
    assert page.texts("#detail li button") == ["no-widening", "result-reportable"]
    page.search("LogsControllerReply")
    assert page.text("[aria-label=Output]").count("controller said") == 1


def test_a_result_file_alone_has_stories_and_stack_traces(page):
    page.open(ROOT / "corpora/platform/xunit3/results.trx")
    assert "its result reached the platform" in page.text("#detail")
    assert "Brakes" in page.text("[aria-label='Stack trace']")


def test_the_tree_works_by_keyboard(page):
    page.open(FAULTY)
    for _ in range(40):
        if page.focused("role") != "tree":
            page.press(Keys.TAB)
    for key, row in [(Keys.HOME, "Greenhouse"), (Keys.RIGHT, "Climate"), (Keys.LEFT, "Climate"),
                     (Keys.DOWN, "Irrigation"), (Keys.UP, "Climate"), (Keys.RIGHT, "Climate"),
                     (Keys.RIGHT, "HeaterTests"), (Keys.DOWN, "ReadsThermostat"), (Keys.LEFT, "HeaterTests")]:
        page.press(key)
        assert page.current_row() == row
    page.press(Keys.ENTER)
    assert page.one("[aria-selected=true]").get_attribute("aria-expanded") == "false"
    assert "ReadsThermostat" not in page.texts(".name")


def test_search_and_filters_narrow_the_tree(page):
    page.open(FAULTY)
    page.search("heater FROST")
    assert (page.text("#matches"), page.focused("role")) == ("1 of 14 tests", "tree")
    page.search("no such test")
    assert page.texts("[role=treeitem]") == []
    page.one("#finding-0 button").send_keys(Keys.ENTER)
    assert page.text("#matches") == "7 of 14 tests"
    page.one("[data-filter=failed]").send_keys(Keys.SPACE)
    assert page.texts(".name") == FAILING.split(".")


@pytest.mark.parametrize("name", [
    "</script><script>document.title='run'</script>", "<!--<script>", "--> */ ]]>", "\"'`${x}\\",
    "two\nlines", "$(touch x)", "../../x", "<img src=x.png onerror=a()>", "__proto__.constructor", "{0}%s",
], ids=ascii)
def test_a_name_stays_text(page, name):
    def shape():
        return page.chromium.execute_script("return document.querySelectorAll('script, img, a').length")

    page.open(dump_of("4.2.1/B-limit"))
    plain = shape()
    xml = escape(name, {"\n": "&#10;", "'": "&apos;"})
    page.open("-", stdin=replaced(text_of("4.2.1/B-limit"), FAILING, xml))
    shown = name.replace("\n", "\\n")
    assert page.text("#test-name") == shown
    assert shown in page.text("#findings")
    assert (shape(), page.chromium.title) == (plain, "Greenhouse.Tests.dll · testtape")
    assert page.one("#graph img").get_property("naturalWidth") > 100


def with_times(text, times, workers=("",)):
    """Gives the results these starts and ends, in seconds, and these workers, each in turn."""
    turns = zip(itertools.cycle(times), itertools.cycle(workers))

    def timed(_):
        (start, end), worker = next(turns)
        return f"start-time='2026-01-01T00:00:{start}Z' end-time='2026-01-01T00:00:{end}Z' {worker}"

    return re.sub(r"start-time='[^']*' end-time='[^']*'", timed, text)


def test_the_timeline_says_how_it_knows(page, write):
    def note(*inputs, stdin=None):
        page.open(*inputs, stdin=stdin)
        return page.text("#timeline-note")

    dump = text_of("4.2.1/A")
    assert "12 lanes, inferred from overlap" in note("-", stdin=with_times(dump, [("01.1", "02.5")]))
    workers = ("worker='a'", "worker='b'")
    assert "2 workers, as recorded" in note("-", stdin=with_times(dump, [("01.1", "02.5")], workers))
    assert "only whole seconds" in note("-", stdin=with_times(dump, [("01", "02")]))
    assert "no start and end times" in note(write("a.trx", trx(trx_result("One", "Passed"))))


def test_a_click_on_the_timeline_shows_the_test(page):
    page.open("-", stdin=with_times(text_of("4.2.1/B-name"), [("01.1", "02.5")]))
    assert page.texts("#test-name") == []
    page.one("canvas").click()
    assert "Watering" in page.text("#test-name")


def test_it_holds_several_runs(page):
    page.open(RUNS / "6.3.1/A", RUNS / "6.3.1/A-kinds")
    assert page.text("#matches") == "14 of 14 tests"
    Select(page.one("#run")).select_by_index(1)
    assert (page.text("h1"), page.text("#matches")) == ("Orchestra.Tests.dll", "65 of 65 tests")


@pytest.mark.parametrize("scheme", ["light", "dark"])
def test_it_follows_the_system_and_the_button(page, scheme):
    def is_dark():
        return int(re.findall(r"\d+", page.one("body").value_of_css_property("background-color"))[0]) < 128

    features = [{"name": "prefers-color-scheme", "value": scheme}]
    page.chromium.execute_cdp_cmd("Emulation.setEmulatedMedia", {"features": features})
    page.open(FAULTY)
    assert is_dark() == (scheme == "dark")
    page.one("#theme").send_keys(Keys.ENTER)
    assert is_dark() != (scheme == "dark")


def test_20000_tests_keep_the_document_small(page):
    page.open("-", stdin=with_more_tests(text_of("4.2.1/B-limit"), 19_986))
    assert page.text("#matches") == "20,000 of 20,000 tests"
    page.search("T19985")
    assert page.text("#test-name") == f"More.F{19985 % 97}.T19985"
    page.search("More")
    page.press(Keys.END, Keys.RIGHT, Keys.END)
    assert page.current_row().startswith("T19")
    assert len(page.texts("*")) < 2000


def test_it_replaces_no_input_and_no_tape(write):
    dump, tape = write("run.html", text_of("4.2.1/A")), write("run.tape", "precious")
    for output in dump, tape:
        before = output.read_bytes()
        assert testtape("report", dump, "-o", output).returncode == 2
        assert output.read_bytes() == before


def test_it_opens_on_a_run_that_is_red(page):
    page.open("-", stdin=WHOLE["short"] + opening("Glaze") + short_summary(1, 3, "Glaze"))
    assert "Glaze.dll" in Select(page.one("#run")).first_selected_option.text
    assert "3failed" in page.texts(".tile")
    page.open("-", stdin=BROKEN["compiler"][0])
    assert "CS0103" in page.text(".finding.error")
