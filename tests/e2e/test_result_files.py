"""TRX, NUnit, xUnit and JUnit result files: what is read from them, and when they contradict themselves."""

import codecs
import html
import json
import subprocess
import sys
from collections import Counter
from xml.etree import ElementTree

import pytest

from edits import event, replaced, substituted
from harness import (ROOT, cites, finding_of, findings_of, output_of, rows_of, run_of, runs_of, testtape,
                     text_of, without_places)
from result_files import (FILES, JUNIT, NAMES, NUNIT3, OUTCOMES, RESULT_TAGS, XUNIT, case, element, nunit2,
                          nunit3, nunit3_assembly, suite, trx, trx_result, xunit)

each_format = pytest.mark.parametrize("kind", FILES)
REAL_TRX = sorted((ROOT / "corpora" / "platform").glob("*/*.trx"))


def results_in(*runs):
    return [(test["name"], test["outcome"]) for run in runs for test in run["tests"]]


def outcomes_in(text):
    return [outcome for _, outcome in results_in(*runs_of("-", stdin=text))]


def alarms_in(*runs):
    return [finding for run in runs for finding in findings_of(run, "totals-agree")]


def without_first_result(kind):
    tag = RESULT_TAGS[kind]
    return substituted(FILES[kind], f"<{tag} .*?</{tag}>", "")


def events_of(*args, **options):
    rows = rows_of("SELECT kind, line, data FROM events", *args, **options)
    return [{"kind": row["kind"], "line": row["line"], **json.loads(row["data"])} for row in rows]


def finished_in(text):
    return [one for one in events_of("-", stdin=text) if one["kind"] == "TestFinished" and not one["suite"]]


@each_format
def test_each_format_gives_the_same_run(kind):
    run = run_of("-", stdin=FILES[kind])
    assert results_in(run) == list(zip(NAMES, OUTCOMES))
    assert (run["assembly"], run["complete"], run["findings"]) == ("Tax.Tests.dll", True, [])


@each_format
def test_a_result_has_its_details_and_its_line(kind):
    passed, failed, skipped = results = finished_in(FILES[kind])
    assert (passed["seconds"], passed["properties"]) == (0.25, [{"name": "Area", "value": "vat"}])
    assert passed.get("output") == (None if kind == "nunit2" else "first\nsecond")
    assert (failed["message"], failed["stack_trace"]) == ("1 < 2", "at Rates.cs:7")
    assert skipped["reason"] == "next year"
    lines = enumerate(FILES[kind].split("\n"), 1)
    assert [one["line"] for one in results] == [n for n, line in lines if f"<{RESULT_TAGS[kind]} " in line]


@pytest.mark.parametrize("path", REAL_TRX, ids=lambda path: path.parent.name)
def test_a_real_trx_file_reads_as_another_parser_reads_it(path):
    words = {"Passed": "passed", "Failed": "failed", "NotExecuted": "skipped"}
    nodes = ElementTree.parse(path).findall(".//{*}UnitTestResult")
    runs = runs_of(path)
    assert Counter(outcome for _, outcome in results_in(*runs)) == Counter(
        words[node.get("outcome")] for node in nodes)
    assert alarms_in(*runs) == []


@pytest.mark.parametrize("recorded", ["3.17.0/A-kinds", "5.2.0/A-kinds", "5.2.0/B-name"])
def test_the_real_engines_closing_event_is_an_nunit_3_file(recorded):
    text = event(text_of(recorded), "(<|&lt;)test-run").split("\n", 1)[1].removesuffix("</NUnitTestEvent>\n")
    text = html.unescape(text) if text.startswith("&") else text
    words = {"Passed": "passed", "Failed": "failed", "Skipped": "skipped"}
    run = run_of("-", stdin=text)
    assert results_in(run) == [(node.get("fullname"), words.get(node.get("result"), "other"))
                               for node in ElementTree.fromstring(text).iter("test-case")] != []
    assert alarms_in(run) == []


def test_a_file_of_the_real_pytest(write, tmp_path):
    write("test_tax.py", """
import pytest
@pytest.fixture
def ledger():
    yield
    raise OSError
def test_passes(): pass
def test_fails(): assert False
def test_skips(): pytest.skip()
def test_passes_before_its_teardown_fails(ledger): pass
def test_fails_twice(ledger): assert False
""")
    subprocess.run([sys.executable, "-m", "pytest", "--junitxml=out.xml"], cwd=tmp_path, capture_output=True)
    run = run_of(tmp_path / "out.xml")
    assert {(name.removeprefix("test_tax.test_"), outcome) for name, outcome in results_in(run)} == {
        ("passes", "passed"), ("fails", "failed"), ("skips", "skipped"),
        ("passes_before_its_teardown_fails", "failed"), ("fails_twice", "failed")}
    assert run["findings"] == []


def rows(*outcomes):
    return [trx_result(f"T{n}", outcome) for n, outcome in enumerate(outcomes)]


@pytest.mark.parametrize("text, outcomes", [
    (trx(*rows("Timeout", "Aborted", "Error", "NotRunnable", "Inconclusive")),
     "failed failed failed not-run other"),
    (trx(element("UnitTestResult", testName="T")), "failed"),
    (trx(trx_result("Parent", "Failed", *rows("Passed", "Failed"))), "passed failed"),
    (nunit2("Error", "Cancelled", "NotRunnable", "Skipped", "Inconclusive"),
     "failed failed not-run skipped other"),
    (element("test-results", element("test-case", name="A", executed="True", success="True"),
             element("test-case", name="B", executed="True", success="False"),
             element("test-case", name="C", executed="False"), not_run=1), "passed failed skipped"),
    (nunit3("Warning", "Inconclusive", "Failed:Error", result="Failed"), "other other failed"),
    (xunit("NotRun", "Pass"), "not-run passed"),
    (suite(case("A", "skipped", "error"), case("B", "flakyFailure"), suite(case("C", "failure"))),
     "failed passed failed"),
    (suite(element("testcase", name="A", status="notrun"), element("testcase", name="B", status="run")),
     "skipped passed"),
], ids=["trx", "trx-default", "trx-rows", "nunit2", "nunit2.4", "nunit3", "xunit", "junit", "googletest"])
def test_rarer_outcomes(text, outcomes):
    assert outcomes_in(text) == outcomes.split()


@pytest.mark.parametrize("text", [
    element("test-run", nunit3_assembly("A.dll", "Passed"), nunit3_assembly("B.dll", "Passed", "Failed"),
            total=3),
    element("assemblies", xunit("Pass"), xunit("Pass", "Fail").replace("A.dll", "B.dll")),
    element("testsuites", suite(case("T"), name="A.dll"), suite(case("T"), case("U"), name="B.dll"), tests=3),
    suite(case("T"), name="A.dll") + suite(case("T"), case("U"), name="B.dll"),
], ids=["nunit3", "xunit", "junit", "two-documents"])
def test_each_assembly_is_a_run(text):
    assert [(run["assembly"], len(run["tests"]), run["findings"]) for run in runs_of("-", stdin=text)] == [
        ("A.dll", 1, []), ("B.dll", 2, [])]


def test_a_writers_escapes_in_a_name_are_undone():
    text = replaced(XUNIT, 'name="Tax.Rates.Rounds"', r'name="Tax.Rates.Rounds(unit: \&quot;\\\&quot;)"')
    assert results_in(run_of("-", stdin=text))[0][0] == r'Tax.Rates.Rounds(unit: "\")'
    text = trx(trx_result(r"T(\ud83d\ude00)", "Passed"))
    assert results_in(run_of("-", stdin=text)) == [("T(😀)", "passed")]


def test_a_time_that_was_never_set_is_none():
    times = 'start-time="0001-01-01 00:00:00Z" end-time="2026-03-01 09:15:04Z" duration'
    result = finished_in(replaced(NUNIT3, "duration", times))[0]
    assert "start" not in result and result["end"].startswith("2026-03-01T09:15:04")


@pytest.mark.parametrize("text", [
    suite(element("error", message="no such class"), name="Tax.Rates", tests=1, errors=1, failures=0),
    element("assembly", element("errors", element("error", element("failure", element("message", "boom")))),
            total=0, passed=0, errors=1),
    element("test-results", element("test-suite", name="A.dll", result="Error"), total=0),
], ids=["junit", "xunit", "nunit2"])
def test_a_run_that_fails_before_any_test_is_not_taken_for_green(text):
    run = run_of("-", stdin=text)
    assert (run["tests"], alarms_in(run)) == ([], [])
    assert "nothing marks the run as failed" not in json.dumps(run)


@pytest.mark.parametrize("text", [
    '<assembly xmlns="urn:schemas-microsoft-com:asm.v1"><assemblyIdentity name="Tax" /></assembly>',
    '<testsuites><testsuite name="unit"><directory>tests</directory></testsuite></testsuites>',
    '<testsuites><suite><test result="failure"><id>rounds</id></test></suite></testsuites>',
    '<TestRun><FailedTests><FailedTest id="1" /></FailedTests></TestRun>',
], ids=["manifest", "phpunit-settings", "check", "cppunit"])
def test_other_xml_with_the_same_root_is_refused(text):
    done = testtape("explain", "-", stdin=text)
    assert done.returncode == 2 and "no kind that testtape reads" in done.stderr


@each_format
def test_totals_agree_fires_when_a_result_is_taken_out(kind, write):
    run = run_of(write("results.xml", without_first_result(kind)))
    finding = finding_of(run, "totals-agree")
    assert finding["severity"] == "warning"
    assert cites(finding, 'tests="3"' if kind == "junit" else 'total="3"')
    assert "lists 2" in finding["cause"]


CONTRADICTIONS = {
    "trx-passed": (trx(*rows("Passed", "Failed"), total=2, passed=2), "2 passed tests, and lists 1"),
    "trx-failed": (trx(*rows("Failed"), total=1, passed=0, failed=0), "0 failed tests, and lists 1"),
    "trx-skipped": (trx(*rows("NotExecuted"), total=1, notExecuted=2), "2 skipped tests, and lists 1"),
    "nunit2-failed": (nunit2("Success", total=1, failures=1), "1 failed test, and lists 0"),
    "nunit2-not-run": (nunit2("Success", total=1, failures=0, not_run=2), "2 skipped tests, and lists 0"),
    "nunit3-passed": (nunit3("Failed", total=1, passed=1), "1 passed test, and lists 0"),
    "nunit3-assembly": (element("test-run", nunit3_assembly("A.dll", "Passed", total=2), total=1),
                        "2 tests, and lists 1"),
    "xunit-failed": (xunit("Pass", "Fail", total=2, passed=1, failed=0), "0 failed tests, and lists 1"),
    "junit-no-cases": (suite(tests=6, failures=1), "6 tests, and lists 0"),
    "junit-green": (suite(case("A", "failure"), tests=1, failures=0), "0 failed tests, and lists 1"),
    "junit-root": (element("testsuites", suite(case("A"), tests=1), tests=5), "5 tests, and lists 1"),
    "junit-one-suite": (element("testsuites", suite(case("A"), name="vat", tests=1),
                                suite(case("B"), name="duty", tests=2)), "suite duty counts 2 tests"),
}

CONVENTIONS = {
    "trx-never-fills-not-executed": trx(*rows("Passed", "NotExecuted"), total=2, passed=1, notExecuted=0),
    "trx-counts-parents": trx(trx_result("P", "Failed", *rows("Passed", "Failed")), total=3, failed=2),
    "trx-counts-only-rows": trx(trx_result("P", "Failed", *rows("Passed", "Failed")), total=2, failed=1),
    "trx-counts-no-timeout": trx(*rows("Timeout"), total=1, failed=0, timeout=0),
    "nunit2-leaves-out-not-run": nunit2("Success", "Ignored", "NotRunnable", total=1, failures=0, not_run=2),
    "nunit2-errors-apart": nunit2("Error", "Failure", total=2, failures=1, errors=1),
    "nunit3-leaves-out-warnings": nunit3("Passed", "Warning", total=1, passed=1),
    "nunit3-counts-unselected-cases": nunit3("Passed", testcasecount=9, total=1),
    "xunit-leaves-out-not-run": xunit("Pass", "NotRun", total=1, passed=1, not_run=1),
    "junit-has-no-totals": suite(case("A"), case("B", "failure")),
    "junit-unknown-number": suite(case("A"), tests=-1),
    "junit-counts-attempts": suite(case("A", "failure", "rerunFailure", "rerunFailure"), tests=3, failures=3),
    "junit-lists-attempts": suite(case("A", "failure"), case("A"), tests=1, failures=0),
    "junit-counts-each-mark": suite(case("A", "failure", "failure"), tests=1, failures=2),
    "junit-leaves-out-skipped": suite(case("A"), case("B", "skipped"), tests=1, skipped=0),
    "junit-error-as-failure": suite(case("A", "error"), tests=1, failures=1, errors=0),
    "junit-counts-inner-tests": suite(case("A"), suite(case("B"), case("C"), tests=2), tests=3),
    "junit-counts-own-tests": suite(case("A"), suite(case("B"), case("C"), tests=2), tests=1),
    "junit-unlisted-disabled": suite(case("A"), tests=3, disabled=2),
    "catch2-counts-assertions": suite(case("A"), hostname="tbd", tests=40),
    "mocha-counts-declared": element("testsuites", suite(case("A"), tests=2), name="Mocha Tests", tests=2),
    "newman-counts-requests": element("testsuites", suite(case("A"), case("B"), tests=2), tests=1),
}


@pytest.mark.parametrize("name", CONTRADICTIONS)
def test_totals_agree_fires_for_a_contradiction(name):
    text, words = CONTRADICTIONS[name]
    (finding,) = alarms_in(*runs_of("-", stdin=text))
    assert words in finding["cause"]


@pytest.mark.parametrize("name", CONVENTIONS)
def test_totals_agree_is_silent_for_a_convention(name):
    run = run_of("-", stdin=CONVENTIONS[name])
    assert run["tests"] and run["complete"] and alarms_in(run) == []


def test_a_contradiction_fails_check_only_on_request():
    text = CONTRADICTIONS["junit-green"][0]
    assert testtape("check", "-", stdin=text).returncode == 0
    assert testtape("check", "--fail-on", "warning", "-", stdin=text).returncode == 1


@each_format
def test_a_cut_file_gives_what_it_has_and_says_that_it_is_cut(kind):
    data = FILES[kind].rstrip().encode()
    seen = 0
    for size in [*range(60, len(data), 29), len(data) - 1]:
        done = testtape("explain", "--json", "-", stdin=data[:size])
        if done.returncode == 2 and seen == 0:
            continue
        (run,) = json.loads(done.stdout)["runs"]
        assert "the file ends here" in finding_of(run, "file-intact")["cause"], size
        assert not run["complete"] and alarms_in(run) == [], size
        assert len(run["tests"]) >= seen, size
        for test, outcome in zip(run["tests"], OUTCOMES):
            assert test["outcome"] in (outcome, "other"), size
        seen = len(run["tests"])
    assert [test["outcome"] for test in run["tests"]] == OUTCOMES


@each_format
def test_damage_costs_only_the_result_that_it_is_in(kind, write):
    text = replaced(FILES[kind], "at Rates.cs:7", "at <Rates>.cs:7")
    path = write("results.xml", text)
    run = run_of(path)
    assert [results_in(run)[n] for n in (0, 2)] == [(NAMES[n], OUTCOMES[n]) for n in (0, 2)]
    assert cites(finding_of(run, "file-intact"), "<Rates>")
    assert "at <Rates>.cs:7" in json.dumps(events_of(path))


@each_format
@pytest.mark.parametrize("illegal", ["&#x0;", "\x1b[31m", "a & b"])
def test_a_character_that_xml_forbids_costs_no_result(kind, illegal):
    text = replaced(FILES[kind], "at Rates.cs:7", "at " + illegal)
    run = run_of("-", stdin=text)
    assert run["complete"] and results_in(run) == list(zip(NAMES, OUTCOMES))
    (blemish,) = [one for one in events_of("-", stdin=text) if one["kind"] == "Diagnostic"]
    assert illegal in text.split("\n")[blemish["line"] - 1]


def test_suites_nested_without_end_are_refused():
    done = testtape("explain", "-", stdin='<testsuite tests="1">\n' * 5000)
    assert done.returncode == 2 and "line 201" in done.stderr


def crlf(text):
    return text.replace("\n", "\r\n")


FORMS = {
    "crlf": crlf,
    "bom": lambda text: codecs.BOM_UTF8 + text.encode(),
    "utf-16-le": lambda text: codecs.BOM_UTF16_LE + crlf(text).encode("utf-16-le"),
    "utf-16-be": lambda text: codecs.BOM_UTF16_BE + text.replace("utf-8", "utf-16").encode("utf-16-be"),
    "declared-code-page": lambda text: text.replace("utf-8", "windows-1252").encode("cp1252"),
    "saved-again-as-utf-8": lambda text: text.replace("utf-8", "utf-16"),
    "no-declaration": lambda text: text.split("\n", 1)[1],
    "title": lambda text: "Results of Tuesday\n\n" + text,
    "fence": lambda text: f"It goes wrong.\n\n```xml\n{text}```\n\nThank you!\n",
    "one-line": lambda text: text.replace(">\n", ">"),
}


@each_format
@pytest.mark.parametrize("form", FORMS)
def test_a_file_reads_as_the_clean_one(kind, form):
    clean, text = FILES[kind], FORMS[form](FILES[kind])
    assert without_places(runs_of("-", stdin=text)) == without_places(runs_of("-", stdin=clean))
    assert without_places(finished_in(text)) == without_places(finished_in(clean))


@pytest.mark.parametrize("declared, saved, text", [
    ("windows-1252", "cp1252", "5 € für Œuvres"), ("windows-1251", "cp1251", "Проверка"),
    ("shift_jis", "cp932", "表示テスト"), ("gb2312", "gbk", "测试"), ("ibm850", "cp850", "Größe"),
    ("windows-1252", "utf-8", "5 € für Œuvres"),
])
def test_a_declared_code_page_holds_for_the_whole_file(declared, saved, text):
    # In some code pages, the bytes of the second text are also UTF-8.
    also_utf8 = "é".encode().decode(saved)
    trx = (f'<?xml version="1.0" encoding="{declared}"?>\n'
           '<TestRun xmlns="http://microsoft.com/schemas/VisualStudio/TeamTest/2010"><Results>\n'
           + " " * 300_000
           + "".join(f'<UnitTestResult testName="{name}" outcome="Passed" />\n' for name in (text, also_utf8))
           + "</Results></TestRun>\n")
    assert [test["name"] for test in runs_of("-", stdin=trx.encode(saved))[0]["tests"]] == [text, also_utf8]


def test_an_entity_of_the_files_own_stays_text():
    text = replaced(JUNIT, "<testsuites>", '<!DOCTYPE testsuites [<!ENTITY who "expanded">]>\n<testsuites>')
    assert finished_in(replaced(text, "next year", "&who;"))[2]["reason"] == "&who;"


@each_format
def test_a_tape_gives_what_the_file_does(kind, write, tmp_path):
    path, tape = write("results.xml", without_first_result(kind)), tmp_path / "x.tape"
    output_of("import", path, "-o", tape)
    assert events_of(tape) == events_of(path)
    assert without_places(run_of(tape)) == without_places(run_of(path))
    assert len(alarms_in(run_of(tape))) == 1


@each_format
def test_what_a_later_writer_adds_is_kept_and_harms_nothing(kind, write, tmp_path):
    root = ElementTree.fromstring(FILES[kind].replace(" xmlns=", " schema="))
    novelties = ["above", "below"]
    for n, node in enumerate(list(root.iter())):
        node.set("future", f"attribute-{n}-")
        ElementTree.SubElement(node, "future").text = f"element-{n}-"
        novelties += [f"attribute-{n}-", f"element-{n}-"]
    text = f"above\n{ElementTree.tostring(root, encoding='unicode')}\nbelow\n"
    output_of("import", write("results.xml", text), "-o", tmp_path / "x.tape")
    stored = json.dumps(events_of(tmp_path / "x.tape"))
    assert [novelty for novelty in novelties if novelty not in stored] == []
    run = run_of(tmp_path / "x.tape")
    assert (results_in(run), run["findings"]) == (list(zip(NAMES, OUTCOMES)), [])
