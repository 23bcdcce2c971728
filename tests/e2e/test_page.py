"""`report`: the interface, as a user meets it in headless Chromium."""

import itertools
import json
import re
from xml.sax.saxutils import escape

import pytest
from selenium.webdriver import Keys
from selenium.webdriver.support.ui import Select

from edits import replaced, with_more_tests
from harness import ROOT, RUNS, dump_of, output_of, run_of, runs_of, testtape, text_of
from pages import CORPORA, FAILING, FAULTY, NARROW, SOLUTION, WIDE, Page, started, watched
from result_files import TRX, trx, trx_result
from test_verdicts import BROKEN, WHOLE, opening, short_summary

GREEN = CORPORA / "platform/mstest-rows"
HANG = CORPORA / "platform/hang-blame"
VIEWS = ("overview", "tests", "diagnosis", "timeline", "graph", "compare")


class Report(Page):
    def __init__(self, chromium, path):
        super().__init__(chromium)
        self.path = path

    def open(self, *inputs, stdin=None, at=""):
        output_of("report", *inputs, "-o", self.path, stdin=stdin)
        self.load(self.path.as_uri() + at)
        self.wait_for("main")


@pytest.fixture(scope="module")
def chromium(tmp_path_factory):
    with started(tmp_path_factory.mktemp("profile")) as browser:
        yield browser


@pytest.fixture
def page(chromium, tmp_path):
    with watched(Report(chromium, tmp_path / "report.html")) as report:
        yield report


def test_it_opens_on_the_verdict_and_each_failure_with_failing_assemblies_first(page):
    page.open(GREEN, SOLUTION)
    runs = runs_of(SOLUTION)
    failed = [test for run in runs for test in run["tests"] if test["outcome"] == "failed"]
    assert page.text("h1") == f"{len(failed)} tests failed"
    assert page.texts(".run h2") == [*(run["assembly"] for run in runs), "Bakery.Tests.dll"]
    assert page.texts(".failure pre") == [test["message"] for test in failed]
    assert "Body.cs:14" in page.texts(".failure .place")[0]


@pytest.mark.parametrize("console, verdict, standing", [
    (WHOLE["short"], "passed", "passed"),
    (WHOLE["short"] + opening("Glaze") + short_summary(1, 3, "Glaze"), "3 tests failed", "failed"),
    (BROKEN["compiler"][0], "The build failed", "failed"),
    (opening() + "  Passed Fires [3 ms]\n", "", ":not(.passed)"),
], ids=["whole", "unnamed failures", "build", "cut"])
def test_only_a_run_that_passed_to_its_end_is_green(page, console, verdict, standing):
    page.open("-", stdin=console)
    assert verdict in page.text(f".verdict{'.' * standing.isalpha()}{standing} h1")


def test_the_search_goes_across_runs(page):
    page.open(GREEN, SOLUTION)
    page.search("saw BLUNT")
    assert (page.text("#matches"), page.focused("role")) == ("2 tests", "tree")
    assert page.texts("[aria-level='1'] .label") == [run["assembly"] for run in runs_of(SOLUTION)]
    Select(page.one("#run")).select_by_index(1)
    assert page.text("#matches") == "1 test, and 1 in other runs"
    page.search("no such test")
    assert page.texts("[role=treeitem]") == []


def test_a_link_a_reload_and_back_all_work(page):
    def state():
        return (page.text("[aria-current]"), page.one("#search").get_property("value"),
                page.texts("#test-name"), page.texts("#run :checked"))

    page.open(GREEN, FAULTY)
    states = [state()]
    for step in (lambda: page.search("Heater"), lambda: page.click("[role=treeitem]", "ReadsThermostat"),
                 lambda: page.view("diagnosis"), lambda: Select(page.one("#run")).select_by_value("1")):
        step()
        states.append(state())
        page.chromium.refresh()
        assert state() == states[-1] != states[-2]
        if page.address().get("test"):
            link = page.chromium.current_url
    for earlier in reversed(states[:-1]):
        page.chromium.back()
        assert state() == earlier
    page.load(link)
    assert state() == states[2]


def test_an_address_that_fits_nothing_shows_the_overview_or_the_list(page):
    page.open(FAULTY, at="#view=constructor&run=9")
    assert page.text("[aria-current]") == "overview"
    page.load(f"{page.path.as_uri()}#view=tests&run=x&test=Gone&nth=-1&only=__proto__&finding=7")
    assert page.text("#matches") == "14 tests"


def test_findings_have_plain_titles_and_fixes_that_can_be_copied(page):
    page.open(FAULTY)
    assert page.text("h1") == "Tests ran that the filter excludes, and 1 test failed"
    page.click(".fix button")
    page.until(lambda: "Copied" in page.texts(".fix button"))
    assert page.clipboard() == "-- NUnit.AssemblySelectLimit=5"
    page.click(".finding h3 a", "Results were never reported")
    page.until(lambda: "linked" in page.focused("class"))
    findings = run_of(FAULTY)["findings"]
    assert len(page.texts(".finding.error")) == len(findings)
    for finding, shown in zip(findings, page.texts(".finding")):
        parts = [finding["message"], *(" ".join(fix["text"].split()) for fix in finding["fixes"]),
                 *(f"{place['file']}:{place['line']}" for place in finding["evidence"])]
        assert [part for part in parts if part.lower() not in shown.lower()] == []
    assert "dropped the filter" in page.text(".story")


def test_each_rule_has_a_title():
    codes = re.findall(r'Rule \w+\{"(.+?)"', (ROOT / "analyzers/catalogue.hpp").read_text(encoding="utf-8"))
    table = (ROOT / "web/interface/titles.ts").read_text(encoding="utf-8")
    titles = re.findall(r'^  "(.+?)": "', table, re.M)
    assert sorted(titles) == sorted(codes)


def test_a_finding_links_to_the_tests_that_it_names(page):
    page.open(FAULTY)
    named = run_of(FAULTY)["findings"][0]["tests"]
    page.click(".finding .tests a", named[1].rpartition(".")[2])
    assert page.text("#test-name") == named[1]
    page.chromium.back()
    page.click(".finding .tests a", "Show all")
    assert page.text("#matches") == f"{len(named)} tests"


def test_it_says_what_is_undetermined(page):
    page.open(FAULTY / "console.txt", at="#view=diagnosis")
    assert "no-widening" in page.text(".undetermined")


@pytest.mark.parametrize("evidence, message, frame", [
    ("runs/6.3.1/B-limit", "Expected", FAILING),
    ("platform/xunit3/results.trx", "The brake is worn.", "at Mill.WheelTests.Brakes()"),
    ("platform/xunit3/console.txt", "The brake is worn.", "at Mill.WheelTests.Brakes()"),
    ("consoles/mtp-solution.txt", "It is blunt.", "at Body.Ran(String name)"),
])
def test_the_message_and_the_stack_of_a_failure_come_first(page, evidence, message, frame):
    page.open(CORPORA / evidence, at="#view=tests")
    assert page.texts("#detail h3")[:2] == ["Message", "Stack trace"]
    assert message in page.text("[data-part=Message] pre")
    assert frame in page.text("[data-part='Stack trace'] pre").split("\n")[0]


def test_a_test_has_its_output_its_findings_and_the_stages_of_why(page):
    page.open(FAULTY, at="#view=tests")
    assert "It ran and failed, and was never reported." in page.text("#detail")
    assert page.texts("[data-part=Findings] a") == ["Tests ran that the filter excludes",
                                                    "Results were never reported"]
    for test in run_of(FAULTY)["tests"][::4]:
        (story,) = json.loads(output_of("why", "--json", test["name"], FAULTY))["tests"]
        page.search(test["name"])
        assert page.texts(".stages span") == [stage["text"] for stage in story["stages"]]
    page.search("LogsControllerReply")
    assert page.text("[data-part=Output] pre").count("controller said") == 1


def test_a_display_name_is_kept(page, write):
    page.open(write("a.trx", TRX.replace('testName="Größe"', 'testName="Rates are in v1.2 of the law"')))
    assert "Rates are in v1.2 of the law" in page.text(".failure a")
    page.search("law")
    assert page.current_row() == page.text("#test-title") == "Rates are in v1.2 of the law"


def test_after_a_crash_it_shows_what_was_running_and_what_never_started(page):
    page.open(HANG)
    assert page.texts("[data-state=running] a") == ["Slow.OakTests › Step2Grows"]
    assert page.texts("[data-state=waiting] a") == ["Slow.OakTests › Step3DropsAcorns"]
    assert page.texts(".verdict .count") == ["1 was running", "1 never started", "1 passed"]


def test_a_log_that_may_lag_calls_no_test_never_started(page):
    page.open(CORPORA / "platform/crash-nunit")
    assert page.texts(".unfinished h3") == ["Last seen to start"]
    assert "19 outcome unknown" in page.texts(".verdict .count")


def test_rows_of_one_name_are_kept_apart(page):
    page.open(CORPORA / "platform/crash-xunit", at="#view=diagnosis")
    seen = {}
    for code in "events-paired", "results-arrive":
        (card,) = (at for at, text in enumerate(page.texts(".finding h3")) if text.endswith(code))
        page.click(f".finding:nth-child({card + 1}) .tests a")
        page.chromium.refresh()
        seen[page.text("#detail .pill")] = page.text("#test-name"), page.address()["nth"]
        assert re.fullmatch(r"row \d of 5", page.texts("[aria-selected=true] .tag")[0])
        page.chromium.back()
    assert seen["was running"][0] == seen["outcome unknown"][0]
    assert seen["was running"][1] != seen["outcome unknown"][1]


def test_a_count_without_names_is_not_shown_as_0(page):
    page.open("-", stdin=opening() + "Failed!  - Failed: 2, Passed: 40, Skipped: 3, Total: 45, "
                                     "Duration: 9 ms - Kiln.dll (net10.0)\n")
    assert page.texts(".verdict .count") == ["2 failed", "40 passed", "3 skipped"]
    page.click(".count", "passed")
    assert page.texts(".chip") == ["all 45", "failed 2", "passed 40", "skipped 3"]
    assert page.text("#matches") == "40 tests without names"
    page.open(SOLUTION)
    assert page.texts(".verdict .count") == ["2 failed", "12 passed", "6 skipped"]


def test_it_works_by_keyboard_alone(page):
    page.open(FAULTY)
    page.tab_to("#tab-tests")
    page.press(Keys.ENTER)
    assert (page.focused("role"), page.current_row()) == ("tree", "StartsBeforeFrost")
    group = FAILING.rpartition(".")[0]
    for key, row in [(Keys.DOWN, "ReadsThermostat"), (Keys.LEFT, group), (Keys.LEFT, group),
                     (Keys.RIGHT, group), (Keys.RIGHT, "StartsBeforeFrost"), (Keys.DOWN, "ReadsThermostat"),
                     (Keys.HOME, group)]:
        page.press(key)
        assert page.current_row() == row
    assert page.text("#test-title") == "ReadsThermostat"
    page.press(Keys.ENTER)
    assert "ReadsThermostat" not in page.texts(".label")
    page.tab_to("#only-failed")
    page.press(Keys.SPACE)
    assert (page.texts(".label"), page.focused("id")) == ([group, "StartsBeforeFrost"], "only-failed")
    page.tab_to("#detail .copier")
    page.press(Keys.ENTER)
    page.until(lambda: page.clipboard() == FAILING)


@pytest.mark.parametrize("scheme", ["light", "dark"])
def test_it_follows_the_system_and_the_button(page, scheme):
    def is_dark():
        return int(re.findall(r"\d+", page.one("body").value_of_css_property("background-color"))[0]) < 128

    page.emulate(scheme)
    page.open(FAULTY)
    assert is_dark() == (scheme == "dark")
    page.one("#theme").send_keys(Keys.ENTER)
    page.chromium.refresh()
    assert is_dark() != (scheme == "dark")
    page.click("#theme")


def test_at_the_width_of_a_phone_nothing_is_covered(page):
    page.emulate(width=NARROW, height=600)
    page.open(FAULTY)
    page.script("scrollTo(0, 300)")
    assert page.script("return document.querySelector('header').getBoundingClientRect().bottom") < 0
    page.view("tests")
    assert not page.one("#detail").is_displayed()
    page.click("[role=treeitem]", "StartsBeforeFrost")
    assert page.one("[data-part=Message]").is_displayed() and not page.one("[role=tree]").is_displayed()
    page.click(".back")
    assert page.one("[role=tree]").is_displayed()


@pytest.mark.parametrize("scheme, width", [
    ("light", WIDE), ("dark", NARROW),
    pytest.param("dark", WIDE, marks=pytest.mark.full),
    pytest.param("light", NARROW, marks=pytest.mark.full)])
def test_no_view_has_a_serious_fault_of_accessibility(page, scheme, width):
    page.emulate(scheme, width)
    page.open(FAULTY, HANG, "--against", RUNS / "6.3.1/B-name")
    for view in VIEWS:
        page.view(view)
        assert (view, page.faults()) == (view, [])


@pytest.mark.parametrize("in_one_report", [False, True])
def test_two_runs_are_compared_as_by_diff(page, in_one_report):
    earlier = RUNS / "6.3.1/B-name"
    (told,) = json.loads(testtape("diff", "--json", earlier, FAULTY).stdout)["runs"]
    page.open(*((earlier, FAULTY) if in_one_report else (FAULTY, "--against", earlier)), at="#view=compare")
    shown = page.text(".comparison")
    assert told["parting"]["what"] in shown and told["causes"][0]["name"] in shown
    assert sorted(page.texts("tbody a")) == sorted(test["name"] for test in told["tests"])
    page.click("tbody a")
    assert page.text("#test-name") == FAILING


def test_it_makes_no_request(page):
    page.open(FAULTY)
    page.view("graph")
    assert page.one(".graph img").get_property("naturalWidth") > 100
    assert page.requests() == {page.path.as_uri()}
    assert page.one("meta[http-equiv]").get_attribute("content").startswith("default-src 'none';")


def test_names_and_messages_stay_text(page):
    hostile = ["</script><script>document.title='run'</script>", "<!--<script>", "--> */ ]]>",
               "\"'`${x}\\", "two\nlines", "#a&view=b%zz", "<img src=x.png onerror=a()>",
               "__proto__.constructor", "a\u202eb"]
    quoted = [escape(text, {"\n": "&#10;", '"': "&quot;"}) for text in hostile]
    results = (f'<testcase name="{text}"><failure message="{text}">{text}</failure></testcase>'
               for text in quoted)
    page.open("-", stdin=f'<testsuite name="{quoted[6]}">{"".join(results)}</testsuite>')
    for at, text in enumerate(hostile):
        page.click(f".failure:nth-child({at + 1}) a")
        page.chromium.refresh()
        assert page.text("#test-name").endswith(text.replace("\n", "\\n").replace("\u202e", "\\u202e"))
        assert page.text("[data-part=Message] pre") == text.replace("\u202e", "\\u202e")
        page.chromium.back()
    dump = replaced(text_of("4.2.1/B-limit"), FAILING, escape(hostile[6]))
    page.open("-", "--against", dump_of("4.2.1/B-name"), stdin=dump)
    for view in VIEWS:
        page.view(view)
        assert page.texts("main script, main img:not(.graph img)") == []
    assert hostile[6] in page.text(".comparison")


def with_times(text, times, workers=("",)):
    """Gives the results these starts and ends, in seconds, and these workers, each in turn."""
    turns = zip(itertools.cycle(times), itertools.cycle(workers))

    def timed(_):
        (start, end), worker = next(turns)
        return f"start-time='2026-01-01T00:00:{start}Z' end-time='2026-01-01T00:00:{end}Z' {worker}"

    return re.sub(r"start-time='[^']*' end-time='[^']*'", timed, text)


def test_the_timeline_says_how_it_knows(page, write):
    def note(*inputs, stdin=None):
        page.open(*inputs, stdin=stdin, at="#view=timeline")
        return page.text("#timeline")

    dump = text_of("4.2.1/A")
    assert "12 lanes, inferred from overlap" in note("-", stdin=with_times(dump, [("01.1", "02.5")]))
    workers = ("worker='a'", "worker='b'")
    assert "2 workers, as recorded" in note("-", stdin=with_times(dump, [("01.1", "02.5")], workers))
    page.one("canvas").click()
    assert "Greenhouse" in page.text("#test-name")
    assert "only whole seconds" in note("-", stdin=with_times(dump, [("01", "02")]))
    assert "no start and end times" in note(write("a.trx", trx(trx_result("One", "Passed"))))


def test_20000_tests_keep_the_document_small(page):
    page.open("-", stdin=with_more_tests(text_of("4.2.1/B-limit"), 19_986), at="#view=tests")
    assert page.text("#matches") == "20,000 tests"
    page.click(".list button", "Expand all")
    page.one("[role=tree]").send_keys(Keys.END)
    assert page.current_row().startswith("T19")
    assert len(page.texts("*")) < 2000


def test_it_replaces_no_input_and_no_tape(write):
    dump, tape = write("run.html", text_of("4.2.1/A")), write("run.tape", "precious")
    for output in dump, tape:
        before = output.read_bytes()
        assert testtape("report", dump, "-o", output).returncode == 2
        assert output.read_bytes() == before
