"""`export`. tests/e2e/live/test_export_consumers.py has the consumers that come from npm."""

import json
from collections import Counter, defaultdict
from xml.etree import ElementTree
from xml.sax.saxutils import escape, quoteattr

import pytest

import hostile
from exports import READERS, TRX, Summary, annotations_of, as_three, exported, spans_of
from harness import ROOT, RUNS, dump_of, run_of, runs_of, testtape
from python_projects import lay_out, plain_environment  # noqa: F401
from result_files import element

HIDDEN = ROOT / "corpora/platform/limit-hidden-failure"
FROST = "Greenhouse.Climate.HeaterTests.StartsBeforeFrost"
CASES = sorted([*(ROOT / "corpora/platform").iterdir(), *(ROOT / "corpora/mtp").iterdir(),
                *(RUNS / "6.3.1").glob("A*"), *(RUNS / "3.17.0").glob("B*")])
ODD = [*hostile.TEXTS, "a\n::error::b", "%0A, x: y", "**b** [l](http://a.example) @me #1 :tada:", "é\t😀"]


@pytest.fixture(autouse=True)
def summary(tmp_path, monkeypatch):
    monkeypatch.setenv("GITHUB_STEP_SUMMARY", str(tmp_path / "summary.md"))
    monkeypatch.delenv("GITHUB_WORKSPACE", raising=False)
    return tmp_path / "summary.md"


def failures(texts):
    cases = "".join(f"<testcase classname='C' name={quoteattr(f'T{i} {text}.')} time='1'>"
                    f"<failure message={quoteattr(f'M {text}.')}>{escape(text)}</failure></testcase>"
                    for i, text in enumerate(texts))
    return f"<testsuite name='odd'>{cases}</testsuite>"


@pytest.mark.parametrize("case", CASES, ids=lambda path: f"{path.parent.name}/{path.name}")
def test_each_format_has_every_result_of_a_real_run(case):
    known = Counter((test["name"], as_three(test["outcome"])) for run in runs_of(case)
                    for test in run["tests"]
                    if test["outcome"] in ("passed", "failed", "skipped", "other"))
    for name, read in READERS.items():
        written = Counter(test for test in read(exported(name, case)) if not test[0].startswith("testtape."))
        assert not known - written, name
        assert {outcome for _, outcome in written - known} <= {"skipped"}, name  # Those without a result.


@pytest.mark.parametrize("name", READERS)
def test_a_failure_that_the_adapter_hid_is_exported_and_marked(name):
    assert FROST not in (HIDDEN / "results.trx").read_text()
    text = exported(name, HIDDEN)
    assert (FROST, "failed") in READERS[name](text)
    assert "unreported" in text and "unreported" not in exported(name, RUNS / "6.3.1/B-name").replace(
        '"unreported":0', "")


@pytest.mark.parametrize("name", [*READERS, "github"])
def test_a_tape_gives_the_bytes_that_its_files_give(name, tmp_path):
    testtape("import", HIDDEN, "-o", tmp_path / "a.tape")
    exported(name, tmp_path / "a.tape", "-o", tmp_path / "out")
    assert (tmp_path / "out").read_text() == exported(name, HIDDEN)


@pytest.mark.parametrize("name", ["trx", "junit"])
def test_testtape_finds_no_fault_in_its_own_result_files(name):
    run = run_of("-", stdin=exported(name, HIDDEN))
    assert [test["name"] for test in run["tests"] if test["outcome"] == "failed"] == [FROST]
    assert [finding for finding in run["findings"] if finding["severity"] == "error"] == []


def test_the_lists_of_a_trx_are_tied_together():
    root = ElementTree.fromstring(exported("trx", ROOT / "corpora/platform/mstest-rows", HIDDEN))
    results, entries = ([(each.get("testId"), each.get("executionId")) for each in root.iterfind(path, TRX)]
                        for path in ("t:Results/*", "t:TestEntries/*"))
    tests = [(test.get("id"), test.find("t:Execution", TRX).get("id"))
             for test in root.iterfind("t:TestDefinitions/*", TRX)]
    assert results == entries == tests
    assert len({test for test, _ in tests}) == int(root.find("*/t:Counters", TRX).get("total")) == len(tests)


def test_a_run_that_crashed_is_not_green():
    crashed = ROOT / "corpora/platform/report-18-crash-green-trx"
    for name in "junit", "ctrf":
        assert "failed" in dict(READERS[name](exported(name, crashed))).values()
    summary = ElementTree.fromstring(exported("trx", crashed)).find("t:ResultSummary", TRX)
    assert summary.get("outcome") == "Failed"
    assert spans_of(exported("otlp", crashed))[0]["status"]["code"] == 2


def test_a_test_without_a_result_does_not_count_as_executed():
    root = ElementTree.fromstring(exported("trx", ROOT / "corpora/platform/crash-nunit"))
    assert root.find("*/t:Counters", TRX).get("executed") == "0"
    assert {bool(info.get("timestamp")) for info in root.iterfind(".//t:RunInfo", TRX)} == {True}


def test_a_failed_test_does_not_hide_a_module_that_did_not_load(tmp_path):
    lay_out(tmp_path, {"pytest.ini": "", "test_a.py": "def test(): assert 0\n", "test_z.py": "import nope\n"})
    testtape("run", "-o", "a.tape", cwd=tmp_path)
    assert "testtape.suite-loads" in dict(READERS["junit"](exported("junit", tmp_path / "a.tape")))


def test_spans_form_one_tree_and_lie_within_their_run():
    root, *spans = spans_of(exported("otlp", HIDDEN))
    ids = {root["spanId"]}
    for span in spans:
        assert span["parentSpanId"] in ids and span["spanId"] not in ids
        assert span["traceId"] == root["traceId"]
        ids.add(span["spanId"])
        times = [root["startTimeUnixNano"], span["startTimeUnixNano"], span["endTimeUnixNano"],
                 root["endTimeUnixNano"]]
        assert times == sorted(times, key=int)
    assert len(spans) >= 14


def test_a_trx_of_a_run_without_times_has_none():
    """The schema requires the time of creation in that element."""
    assert ElementTree.fromstring(exported("trx", "-", stdin=failures(["a"]))).find("t:Times", TRX) is None
    assert ElementTree.fromstring(exported("trx", HIDDEN)).find("t:Times", TRX).get("creation")


def test_parallel_tests_never_overlap_on_a_thread_of_a_trace(write):
    spans = [(0, 5), (1, 2), (1, 3), (2, 6), (5, 7), (8, 9)]
    cases = [element("test-case", name=f"T{i}", fullname=f"C.T{i}", result="Passed", duration=end - start,
                     start_time=f"2026-03-01T09:00:0{start}Z", end_time=f"2026-03-01T09:00:0{end}Z")
             for i, (start, end) in enumerate(spans)]
    suite = element("test-suite", *cases, type="Assembly")
    results = write("results.xml", element("test-run", suite, total=len(cases)))
    threads = defaultdict(list)
    for event in json.loads(exported("perfetto", results))["traceEvents"]:
        if event.get("cat") == "test" and event["ph"] == "X":
            threads[event["tid"]].append((event["ts"], event["ts"] + event["dur"]))
    assert len(threads) == 3 and sum(map(len, threads.values())) == len(spans)
    for slices in map(sorted, threads.values()):
        assert all(end <= start for (_, end), (start, _) in zip(slices, slices[1:]))


@pytest.mark.parametrize("name", READERS)
def test_text_stays_text(name):
    names = [test for test, _ in READERS[name](exported(name, "-", stdin=failures(ODD)))]
    assert len(names) == len(ODD)
    for i, text in enumerate(ODD):
        # XML cannot hold every character, so those that steer a display are written as escapes.
        assert f"C.T{i} {text}." in names or (name in ("trx", "junit") and "\u202e" in text)


def test_text_stays_text_on_github(summary):
    for text in ODD:
        ((level, properties, message),) = annotations_of(exported("github", "-", stdin=failures([text])))
        assert "\u202e" in text or (level, properties) == ("error", {"title": f"Failed: C.T0 {text}."})
        assert "\u202e" in text or message.startswith(f"M {text}.")
    page = Summary(summary)
    assert page.tags == {"h2", "h3", "table", "tr", "th", "td", "code", "details", "summary", "pre"}
    assert "C.T0 </script><b>." in page.texts


def test_github_shows_the_findings_and_the_hidden_failure(summary):
    summary.write_text("# From an earlier command\n")
    titles = [properties["title"] for level, properties, _ in annotations_of(exported("github", HIDDEN))
              if level == "error"]
    assert titles == ["no-widening: Greenhouse.Tests.dll", "result-reportable: Greenhouse.Tests.dll",
                      f"Failed, and never reported: {FROST}"]
    texts = Summary(summary).texts
    assert texts[0] == "From an earlier command" and FROST in texts
    assert any(text.startswith("Tests: 1 failed") and "9 never reported" in text for text in texts)


def test_an_annotation_points_at_the_line_that_failed(tmp_path, monkeypatch):
    folder = lay_out(tmp_path / "shop",
                     {"pytest.ini": "", "tests/test_a.py": "def test():\n\n    assert 1 == 2\n"})
    testtape("run", ".", "-o", "a.tape", cwd=folder)
    monkeypatch.setenv("GITHUB_WORKSPACE", str(folder))
    ((_, properties, _),) = annotations_of(exported("github", folder / "a.tape"))
    assert (properties["file"], properties["line"]) == ("tests/test_a.py", "3")


def test_github_gets_no_more_than_it_shows(summary):
    notes = list(annotations_of(exported("github", "-", stdin=failures(["x" * 9000] * 600))))
    assert len(notes) == 10 and notes[-1][2].startswith("and 591 more")
    assert max(len(message) for *_, message in notes) <= 4096
    assert summary.stat().st_size <= 2**20 and "more." in summary.read_text()


def test_a_flaky_test_keeps_its_first_failure(tmp_path):
    source = "import os\ndef test():\n    assert os.path.exists('ran') or open('ran', 'w').close(), 'cold'\n"
    folder = lay_out(tmp_path, {"pytest.ini": "", "test_a.py": source})
    assert testtape("run", ".", "--retries", 1, "-o", "a.tape", cwd=folder).returncode == 0
    (test,) = json.loads(exported("ctrf", folder / "a.tape"))["results"]["tests"]
    assert (test["status"], test["flaky"], test["retries"]) == ("passed", True, 1)
    junit = ElementTree.fromstring(exported("junit", folder / "a.tape"))
    assert "cold" in junit.find(".//flakyFailure").get("message")


@pytest.mark.parametrize("args, message", [
    ([HIDDEN], "name one --format"),
    ([HIDDEN, "--format", "pdf"], "pdf"),
    ([HIDDEN, "--format", "trx", "-o", "x.TAPE"], "an export is no tape"),
    ([dump_of("6.2.0/report-01-escaped-operator", "D"), "--format", "trx"], "only list tests"),
])
def test_wrong_usage(args, message, tmp_path):
    done = testtape("export", *args, cwd=tmp_path)
    assert (done.returncode, done.stdout) == (2, "") and message in done.stderr


def test_an_export_never_replaces_a_file_that_it_read(write):
    trx = write("ci/results.trx", (HIDDEN / "results.trx").read_bytes())
    assert testtape("export", trx.parent, "--format", "trx", "-o", trx).returncode == 2
    assert trx.read_bytes() == (HIDDEN / "results.trx").read_bytes()
