"""The failed step of a scenario, in `explain` and `report`."""

import json
import re
from xml.sax.saxutils import escape

import jsonschema
import pytest

from bakery import FAILED_STEPS, MODES, edit, failed_steps_in, messages_of, stage, trx_of
from harness import ROOT, output_of, runs_of, testtape


@pytest.mark.parametrize("built", [False, True])
@pytest.mark.parametrize("mode", MODES)
def test_a_trx_file_with_its_features(tmp_path, mode, built):
    features = stage(tmp_path, mode if built else None) / "Features"
    assert failed_steps_in(runs_of(trx_of(mode), features)) == FAILED_STEPS


def test_the_stack_trace_names_another_line_and_is_never_used():
    assert {"Till.feature:line 6", "Bell.feature:line 10"} <= set(
        re.findall(r"\w+\.feature:line \d+", trx_of("rows").read_text(encoding="utf-8")))
    assert failed_steps_in(runs_of(trx_of("rows"))) == []


@pytest.mark.parametrize("mode", MODES)
def test_messages_serve_without_a_trace_and_alone(write, mode):
    text = trx_of(mode).read_text(encoding="utf-8")
    silent = write("a.trx", re.sub(r"<StdOut>.*?</StdOut>", "", text, flags=re.S))
    assert failed_steps_in(runs_of(silent, messages_of(mode))) == FAILED_STEPS
    assert failed_steps_in(runs_of(messages_of(mode))) == FAILED_STEPS
    other = write("b.trx", silent.read_text(encoding="utf-8").replace("It is stuck.", "It is gone."))
    assert failed_steps_in(runs_of(other, messages_of(mode))) == [
        step for step in FAILED_STEPS if "jams" not in step[2]]


def test_a_tape_keeps_the_features_and_each_view_shows_the_step(tmp_path):
    stage(tmp_path)
    output_of("import", trx_of("rows"), "Features", "-o", "a.tape", cwd=tmp_path)
    (tmp_path / "Features/Till.feature").unlink()
    report = json.loads(output_of("explain", "--json", "a.tape", cwd=tmp_path))
    jsonschema.validate(report, json.loads((ROOT / "schemas/report.schema.json").read_text()))
    assert failed_steps_in(report["runs"]) == FAILED_STEPS
    step = "Features/Till.feature:5: When the drawer jams"
    assert f"  {step}\n    error: It is stuck.\n" in output_of("explain", "--all", "a.tape", cwd=tmp_path)
    output_of("report", "a.tape", "-o", "a.html", cwd=tmp_path)
    assert "Till.feature:5: When the drawer jams" in (tmp_path / "a.html").read_text(encoding="utf-8")
    output_of("redact", "a.tape", "-o", "b.tape", cwd=tmp_path)
    assert "loaves" not in output_of("sql", "select * from events", "b.tape", cwd=tmp_path)


def test_an_edited_scenario_gets_no_line(tmp_path):
    till = stage(tmp_path) / "Features/Till.feature"
    edit(till, "Given 2 loaves\n    When the drawer jams", "When the drawer jams\n    Given 2 loaves")
    done = testtape("explain", "--all", trx_of("rows"), till)
    assert "drawer jams" not in done.stdout and "not those that ran" in done.stderr


FEATURE = "Feature: F\n  Scenario: S\n    Given a\n    And a\n    Then b\n"
SKIPPED = "-> skipped because of previous errors\n"
DONE = "-> done: X.A() (0,0s)\n"
TRACES = {
    "colours": (f"\x1b[36mGiven \x1b[0ma\n{DONE}And a\n-> \x1b[31merror\x1b[0m: no (0,1s)\n", 4),
    "silent steps": (f"Given a\nAnd a\n-> error: no (0.0s)\nThen b\n{SKIPPED}", 4),
    "an echo": (f"Given a\nAnd a\n-> error: no (0.0s)\nAnd a\n{SKIPPED}Then b\n{SKIPPED}", 3),
    "stop at the first": (f"Given a\n{DONE}And a\n-> error: no (0.0s)\n", 4),
    "two errors": (f"Given a\n{DONE}And a\n{DONE}Then b\n-> error: a (0.0s)\n-> error: b (0.0s)\n", 5),
    "remarks": (f"Given a\n-> warning: w\n{DONE}-> duration: 1s\nAnd a\n{DONE}Then b\n-> pending: B\n", 5),
    "version 2": (f"Given a\n{DONE}And a\n-> No matching step definition found for the step.\n"
                  "Then b\n-> No matching step definition found for the step.\n", 4),
    "a hook": (f"Given a\n{SKIPPED}And a\n{SKIPPED}Then b\n{SKIPPED}", None),
    "an unknown outcome": (f"Given a\n{DONE}And a\n-> puzzled: x\nThen b\n{SKIPPED}", None),
    "another step": (f"Given a\n{DONE}And c\n-> error: no (0.0s)\n", None),
    "another silent step": ("Given a\nAnd c\n-> error: no (0.0s)\n", None),
}


@pytest.mark.parametrize("trace, line", TRACES.values(), ids=TRACES)
def test_forms_of_the_trace(write, trace, line):
    results = write("a.xml", '<testsuite name="A" tests="1" failures="1"><testcase classname="N.FFeature" '
                    f'name="S"><failure message="no"/><system-out>{escape(trace)}</system-out></testcase>'
                    "</testsuite>")
    steps = failed_steps_in(runs_of(results, write("F.feature", FEATURE)))
    assert [step[1] for step in steps] == ([line] if line else [])
