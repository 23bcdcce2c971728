"""Each invariant fires with the right tests, severity and evidence, and stays silent in a like run."""

import pytest

from edits import event, replaced, runsettings, substituted
from greenhouse import EXPLICIT, FAILING, IGNORED, ORDINARY, OTHERS, WATERING
from harness import (all_inputs, cited_lines, cites, dump_of, finding_of, findings_of, inputs_of, run_of,
                     runs_of, settings_of, text_of, undetermined_of)

TWIN = "Twins.LabelTests.PrintsLabel"
HOT = "Renamed.CompostTests.HeapIsHot"
FINAL = "<TestFilter>"

# The code, the case, the severity, the tests, and the words of one line that the evidence cites.
FIRING = [
    ("no-widening", "4.2.1/B-limit", "error", OTHERS, ["<AssemblySelectLimit>3"]),
    ("no-widening", "6.3.1/B-limit", "error", OTHERS, ["test-case", "ReadsThermostat", "Passed"]),
    ("no-widening", "5.2.0/B-explicit-none", "error", ORDINARY, [FINAL]),
    ("no-widening", "6.3.1/B-twins", "error", [TWIN], ["test-case", TWIN]),
    ("input-respected", "5.2.0/D-limit", "error", OTHERS, ["<AssemblySelectLimit>3"]),
    ("input-respected", "6.3.1/D-limit", "error", OTHERS, ["test-case", "ReadsThermostat"]),
    ("input-respected", "6.3.1/D-parent-name", "error", WATERING[:2], ["test-case", "DoseFollowsPotSize"]),
    ("input-found", "6.3.1/D-prefilter", "warning", [HOT], [f"HeapIsHot : {HOT} : "]),
    ("found-finishes", "4.2.1/B-control-character", "error", ["Bell.AlarmTests.Rings\\u0007Loudly"],
     ["<test-case", "Loudly"]),
    ("result-reportable", "6.3.1/B-limit", "error", [*OTHERS, IGNORED, EXPLICIT], [FAILING, "Failed"]),
    ("result-reportable", "6.3.1/B-twins", "error", [TWIN], [TWIN, "Passed"]),
    ("no-match-no-run", "4.0.0/W-no-match", "error", ORDINARY, ["<test-case", "ReadsThermostat"]),
    ("never-blank", "4.0.0/W-no-match", "error", [], [FINAL]),
    ("never-blank", "6.3.1/B-explicit-none", "error", [], [FINAL]),
    ("filter-survives", "6.3.1/B-limit", "error", [], ["<AssemblySelectLimit>3"]),
    ("filter-survives", "5.2.0/D-limit", "error", [], [FINAL]),
    ("filter-survives", "6.3.1/B-limit-legacy", "error", [], ["<AssemblySelectLimit>3"]),
    ("filter-string-used", "5.2.0/B-vstest-filter", "error", OTHERS, [FINAL]),
    ("filter-string-used", "6.3.1/B-vstest-filter", "error", OTHERS, ["test-case", "ReadsThermostat"]),
    ("explicit-not-incidental", "3.17.0/C", "warning", [EXPLICIT], [EXPLICIT, "Passed"]),
    ("explicit-not-incidental", "4.0.0/B-explicit-mixed", "warning", [EXPLICIT], [EXPLICIT, "Passed"]),
    ("explicit-not-incidental", "6.3.1/W-partition", "warning", [EXPLICIT], [EXPLICIT, "Passed"]),
    ("explicit-on-request", "6.3.1/B-explicit-assembly", "warning", ["Manual.PruningTests.CutsDeadWood"],
     ["<test-case", "CutsDeadWood"]),
    ("none-means-none", "4.6.0/B-explicit-none", "error", [EXPLICIT], ["<ExplicitMode>None"]),
    ("selected-not-dropped", "6.3.1/D-explicit-mixed", "warning", [EXPLICIT], ["<test-case", EXPLICIT]),
    ("selected-not-dropped", "6.3.1/D-prefilter", "warning", [HOT], [f"HeapIsHot : {HOT} : "]),
    ("filter-well-rooted", "5.2.0/D-limit-none", "error", [], [FINAL]),
    ("names-unique", "6.3.1/B-twins", "warning", [TWIN, TWIN], ["test-case", TWIN]),
    ("run-complete", "6.3.1/A-timeout", "error",
     [f"Slow.OakTests.{name}" for name in ("Step1Sprouts", "Step2Grows", "Step3DropsAcorns")],
     ["<NUnitExecution>"]),
    ("run-complete", "6.3.1/B-unparsable", "error", [], ["</NUnitXml>"]),
    ("dump-intact", "6.2.0/D", "error", [], ["</NUnitXml>"]),
    ("path-consistent", "6.3.1/A-two-assemblies", "note", [], ["<NUnitExecution>", "Seeds.Tests.dll"]),
]

# Runs to which the invariant applies, and that come as close to breaking it as the corpus allows.
SILENT = {
    "no-widening": ["6.3.1/B-name", "6.3.1/B-limit-category", "6.3.1/D", "6.3.1/W-not-category"],
    "input-respected": ["4.0.0/D", "6.3.1/D", "6.3.1/C"],
    "input-found": ["4.0.0/D", "6.3.1/C", "6.3.1/D-parent-name"],
    "found-finishes": ["6.3.1/A-kinds", "6.3.1/B-kinds", "6.3.1/B-explicit-mixed", "6.3.1/A-stop-on-error"],
    "result-reportable": ["6.3.1/A-kinds", "6.3.1/B-name", "6.3.1/D-limit"],
    "no-match-no-run": ["4.2.1/W-no-match", "6.3.1/B-no-match", "6.3.1/B-no-match-skip"],
    "never-blank": ["4.2.1/W-no-match", "6.3.1/B-no-match", "6.3.1/B-limit"],
    "filter-survives": ["6.3.1/A", "6.3.1/B-name", "6.3.1/B-limit-category", "6.3.1/D"],
    "filter-string-used": ["3.17.0/B-name", "4.0.0/B-vstest-filter"],
    "explicit-not-incidental": ["6.3.1/B-explicit-mixed", "6.3.1/B-explicit-relaxed", "6.3.1/B-explicit"],
    "explicit-on-request": ["6.3.1/B-explicit", "6.3.1/B-explicit-none", "6.3.1/A-explicit-assembly"],
    "none-means-none": ["5.2.0/B-explicit-none", "6.3.1/B-explicit-none", "6.3.1/B-explicit"],
    "selected-not-dropped": ["4.0.0/C", "6.3.1/C-plain", "6.3.1/D"],
    "filter-well-rooted": ["6.3.1/D-limit", "6.3.1/B-explicit-none", "6.3.1/B-no-match-legacy"],
    "names-unique": ["6.3.1/B-name", "6.3.1/D-parent-name", "6.3.1/A-kinds"],
    "events-paired": ["3.17.0/A-kinds", "6.3.1/A-kinds", "6.3.1/A-stop-on-error"],
    "totals-agree": ["3.17.0/A-kinds", "4.0.0/A-kinds", "6.3.1/A-kinds", "6.3.1/A-stop-on-error"],
    "run-complete": ["6.3.1/A", "6.3.1/A-empty-skip", "6.3.1/A-explicit-assembly", "3.17.0/B-name"],
    "dump-intact": ["3.17.0/A", "6.3.1/A-crash", "6.3.1/B-verbose", "6.3.1/B-mtp", "6.3.1/list"],
    "path-consistent": ["3.17.0/A", "6.3.1/A", "6.3.1/D"],
    "pair-consistent": ["3.17.0/D", "6.3.1/C", "6.3.1/D-prefilter"],
}


@pytest.mark.parametrize("code, case, severity, tests, words", FIRING,
                         ids=[f"{row[0]}-{row[1]}" for row in FIRING])
def test_fires(code, case, severity, tests, words):
    finding = finding_of(runs_of(*inputs_of(case))[-1], code)
    assert finding["severity"] == severity
    assert sorted(finding["tests"]) == sorted(tests)
    assert cites(finding, *words), cited_lines(finding)


@pytest.mark.parametrize("code, case", [(code, case) for code, cases in SILENT.items() for case in cases])
def test_holds(code, case):
    run = run_of(*inputs_of(case))
    assert findings_of(run, code) == []
    assert code not in undetermined_of(run)


@pytest.mark.parametrize("code, case, needs", [
    ("filter-string-used", "6.3.1/S-filter", "design mode"),
    ("input-found", "3.17.0/D", "4.0"),
    ("result-reportable", "6.3.1/A-crash", "end"),
    ("no-widening", "6.2.0/D", "6.3"),
])
def test_missing_evidence_is_undetermined_and_says_what_would_supply_it(code, case, needs):
    run = run_of(*inputs_of(case))
    assert findings_of(run, code) == []
    assert [needs in entry["needs"] for entry in run["undetermined"] if entry["code"] == code] == [True]


def test_a_filter_that_was_dropped_before_it_was_logged_is_evaluated():
    assert len(finding_of(run_of(*inputs_of("6.3.1/B-limit-legacy")), "filter-string-used")["tests"]) == 7


def test_none_means_none_needs_the_settings():
    run = run_of(dump_of("4.6.0/B-explicit-none"))
    assert findings_of(run, "none-means-none") == []
    assert "none-means-none" in undetermined_of(run)


def test_settings_that_the_run_cannot_have_used_give_no_finding(write):
    run = run_of(dump_of("6.3.1/B-explicit"), write("x.runsettings", runsettings(ExplicitMode="None")))
    assert findings_of(run, "none-means-none") == []


def test_a_limit_that_was_not_exceeded_is_not_blamed(write):
    run = run_of(dump_of("6.3.1/B-limit"), write("x.runsettings", runsettings(AssemblySelectLimit=777)))
    assert "777" not in finding_of(run, "no-widening")["cause"]


def test_an_unreported_failure_is_named_first():
    assert finding_of(run_of(dump_of("6.3.1/B-limit")), "result-reportable")["tests"][0] == FAILING


def test_an_unreported_failure_in_set_up_is_an_error():
    text = text_of("6.3.1/B-twins")
    lost = next(test["id"] for test in run_of("-", stdin=text)["tests"] if test["reported"] is False)
    for line in set(text.split("\n")):
        if f"test-case id=&apos;{lost}&apos;" in line:
            failed = "result=&apos;Failed&apos; label=&apos;Error&apos; site=&apos;SetUp&apos;"
            text = replaced(text, line, replaced(line, "result=&apos;Passed&apos;", failed))
    assert finding_of(run_of("-", stdin=text), "result-reportable")["severity"] == "error"


def test_a_stop_on_error_is_by_design():
    finding = finding_of(run_of(*inputs_of("6.3.1/A-stop-on-error")), "run-complete")
    assert finding["severity"] == "warning"
    assert cites(finding, "<StopOnError>true")
    assert set(WATERING) <= set(finding["tests"])


def test_a_cancelled_run_is_not_complete(write):
    note = "<CancelledAt>19:32:51.000 - cancelled\n</CancelledAt>\n"
    text = replaced(text_of("6.3.1/A-timeout"), "</NUnitXml>", note + "</NUnitXml>")
    run = run_of(write("E.dump", text))
    assert not run["complete"]
    assert cites(finding_of(run, "run-complete"), "<CancelledAt>")


def test_a_name_that_changes_is_not_found():
    run = run_of(*inputs_of("6.3.1/C-changing-name"))
    (name,) = finding_of(run, "input-found")["tests"]
    assert name.startswith("Clock.TimerTests.FiresAt(")
    assert cites(finding_of(run, "input-found"), f" : {name} : ")


def test_a_stale_listing_breaks_pair_consistent():
    finding = finding_of(run_of(*inputs_of("6.3.1/A-stale-discovery")), "pair-consistent")
    (name,) = finding["tests"]
    assert finding["severity"] == "warning"
    assert name not in text_of("6.3.1/A-stale-discovery", "D")
    assert cites(finding, "<test-case", name)


def test_a_start_without_a_result_breaks_events_paired(write):
    text = substituted(text_of("5.2.0/B-name"), r"<NUnitTestEvent>\n<test-case id='0-1002'.*?Event>\n", "")
    text = substituted(text, r" *<test-case id='0-1002'[^\n]* result='Passed'[^\n]*\n", "")
    text = replaced(text, "total='5' passed='5'", "total='4' passed='4'")
    finding = finding_of(run_of(write("E.dump", text)), "events-paired")
    assert (finding["severity"], finding["tests"]) == ("error", [WATERING[-1]])
    assert cites(finding, "<start-test", "WaitsAfterRain")


def test_a_second_result_breaks_events_paired(write):
    text = text_of("5.2.0/B-name")
    result = event(text, "<test-case id='0-1002'")
    text = replaced(text, result, result + replaced(result, "asserts='1'", "asserts='77'"))
    finding = finding_of(run_of(write("E.dump", text)), "events-paired")
    assert (finding["severity"], finding["tests"]) == ("warning", [WATERING[-1]])
    assert cites(finding, "asserts='77'")


def test_other_totals_break_totals_agree(write):
    text = replaced(text_of("5.2.0/B-name"), "passed='5' failed='0'", "passed='4' failed='1'")
    finding = finding_of(run_of(write("E.dump", text)), "totals-agree")
    assert (finding["severity"], finding["tests"]) == ("warning", [])
    assert cites(finding, "<test-run", "passed='4'")


def test_a_quote_in_a_property_name_breaks_filter_well_rooted(write):
    text = replaced(text_of("5.2.0/B-numeric-property"), "name='Watts'", "name='Wat'ts'")
    run = run_of(write("E.dump", text), settings_of("5.2.0/B-numeric-property"))
    assert finding_of(run, "filter-well-rooted")["severity"] == "error"


def test_every_finding_of_the_corpus_cites_lines_that_exist():
    findings = [finding for run in runs_of(*all_inputs()) for finding in run["findings"]]
    assert findings
    for finding in findings:
        lines = cited_lines(finding)
        assert lines and all(line.strip() for line in lines), finding
