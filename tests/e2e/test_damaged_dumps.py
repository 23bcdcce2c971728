"""A cut or shortened dump gives what can be read, is never complete, and makes no false accusation."""

import json

import pytest

from edits import event, replaced, substituted
from greenhouse import FAILING, OTHERS, WATERING
from harness import (dump_of, errors_of, finding_of, findings_of, run_of, runs_of, testtape, text_of,
                     undetermined_of)

SOUND = ["3.17.0/B-name", "4.0.0/D", "5.2.0/B-name", "6.3.1/B-name", "6.3.1/D"]
TREE = r"<test-run .*?</test-run>"
EVENTS = r"<NUnitTestEvent>.*</NUnitTestEvent>\n"


def faults_of(run):
    """The errors that blame the run, and not its dump."""
    return [code for code in errors_of(run) if code != "dump-intact"]


def assert_only_damaged(run):
    assert not run["complete"]
    assert {finding["code"] for finding in run["findings"]} == {"dump-intact"}
    assert errors_of(run) == ["dump-intact"]


@pytest.mark.parametrize("case", SOUND)
def test_cut_at_any_byte(case):
    data = dump_of(case).read_bytes()
    for size in [*range(0, len(data), len(data) // 90), *range(len(data) - 12, len(data))]:
        done = testtape("explain", "--json", "-", stdin=data[:size])
        if done.returncode == 2 and size < 100:
            assert "(standard input)" in done.stderr
            continue
        assert done.returncode == 0, size
        (run,) = json.loads(done.stdout)["runs"]
        assert (run["complete"], faults_of(run)) == (False, []), size
        assert findings_of(run, "dump-intact"), size


@pytest.mark.parametrize("case", SOUND)
def test_beginning_left_out(case):
    lines = text_of(case).split("\n")
    last = max(number for number, line in enumerate(lines) if line == "<NUnitTestEvent>")
    for first in range(2, last, 5):
        for run in runs_of("-", stdin="\n".join(lines[first:])):
            assert (run["complete"], faults_of(run)) == (False, []), first


@pytest.mark.parametrize("case", SOUND)
def test_lines_replaced_by_an_ellipsis(case):
    lines = text_of(case).split("\n")
    for first in range(5, len(lines) - 25, 7):
        run = run_of("-", stdin="\n".join([*lines[:first], "...", *lines[first + 20:]]))
        assert faults_of(run) == [], first


def test_a_cut_dump_gives_the_results_and_the_faults_before_the_cut():
    text = text_of("6.3.1/B-limit")
    cut = text[:text.index("start-test", text.index("result=&apos;Failed"))]
    run = run_of("-", stdin=cut)
    assert {test["name"]: test["outcome"] for test in run["tests"]}[FAILING] == "failed"
    assert sorted(finding_of(run, "no-widening")["tests"]) == OTHERS[:2]
    assert [test["executed"] for test in run["tests"] if test["name"] in WATERING] == [None] * 5
    assert "found-finishes" in undetermined_of(run)
    assert [place["line"] for place in finding_of(run, "dump-intact")["evidence"]] == [cut.count("\n") + 1]


@pytest.mark.parametrize("case", SOUND[1:])
@pytest.mark.parametrize("part", [
    TREE,
    r" *<test-case id='0-1002'[^\n]*\n",
    r"<NUnitTestEvent>\n(<|&lt;)test-case .*?</NUnitTestEvent>\n",
    r"<TestFilter>\n \(At Execution\).*?</TestFilter>",
    r"<RunningBy>.*?</RunningBy>",
], ids=["tree", "found-test", "result", "final-filter", "entry-point"])
def test_a_whole_part_left_out(case, part):
    assert_only_damaged(run_of("-", stdin=substituted(text_of(case), part, "")))


def test_a_selected_test_left_out():
    text = substituted(text_of("6.3.1/D"), r"   WaitsAfterRain : [^\n]*\n", "")
    assert_only_damaged(run_of("-", stdin=text))


@pytest.mark.parametrize("case, part, mark", [
    ("5.2.0/B-name", EVENTS, "...\n"),
    ("5.2.0/B-name", EVENTS, "<!-- snip -->\n"),
    ("5.2.0/B-name", r"<TestFilter>\n \(At Execution.*(?=</NUnitXml>)", "...\n"),
    ("6.3.1/B-name", EVENTS, "...\n"),
    # The entries that are left show that the engine's Run returned.
    ("6.3.1/B-name", EVENTS, ""),
    # From 6.2, events reach the file only together with the entries after them.
    ("6.3.1/B-name", r"<NUnitTestEvent>\n&lt;test-run.*(?=</NUnitXml>)", ""),
], ids=["ellipsis", "comment", "ellipsis-after-filter-line", "escaped-ellipsis", "no-events", "no-ending"])
def test_events_left_out_are_no_crash(case, part, mark):
    run = run_of("-", stdin=substituted(text_of(case), part, mark))
    assert (run["complete"], faults_of(run)) == (False, [])


@pytest.mark.parametrize("mark", ["", "...\n"], ids=["unmarked", "ellipsis"])
def test_a_gap_that_joins_two_assemblies_is_no_widening(mark):
    gap = r"<NUnitTestEvent>\n&lt;start-suite.*<NUnitTestEvent>\n&lt;start-run.*?</NUnitTestEvent>\n"
    for run in runs_of("-", stdin=substituted(text_of("6.3.1/C-two-assemblies"), gap, mark)):
        assert (run["complete"], faults_of(run)) == (False, [])


def test_a_shortened_list_in_the_closing_event_is_no_widening():
    text = substituted(text_of("3.17.0/B-name"), r" *<test>[^\n]*WaitsAfterRain</test>\n", "")
    assert faults_of(run_of("-", stdin=text)) == []


def test_a_lost_filter_line_does_not_turn_a_filter_into_where():
    text = substituted(text_of("5.2.0/B-name"), r"</test-suite>.*?(?=<TestFilter>\n \(At Execution \()", "")
    assert run_of("-", stdin=text)["scenario"] in ("B", None)


def test_a_closing_event_without_its_opening_tag_is_no_second_tree():
    text = text_of("4.0.0/D")
    closing = event(text, "<test-run")
    assert_only_damaged(run_of("-", stdin=replaced(text, closing, closing.split("\n", 1)[1])))


def test_the_last_line_of_a_paste_is_not_the_wipe_of_6_2():
    assert run_of("-", stdin="...\n</NUnitXml>\n")["details"]["adapter"] is None


@pytest.mark.parametrize("place", ["<settings>", "<properties>", "<filter>"])
def test_deep_nesting_does_not_crash(place):
    text = replaced(text_of("5.2.0/B-name"), place, place + "<a>" * 200_000 + "</a>" * 200_000, 1)
    assert testtape("explain", "-", stdin=text).returncode in (0, 2)
