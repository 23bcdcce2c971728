"""`scenarios`, on real runs of corpora/reqnroll."""

import gzip

import pytest

from bakery import MODES, STATUSES, TILL, edit, messages_of, scenarios_of, stage, trx_of
from harness import output_of, testtape


@pytest.fixture
def till(tmp_path):
    return stage(tmp_path, "rows") / "Features/Till.feature"


def statuses_in(scenarios):
    return {line: scenario["status"] for line, scenario in scenarios.items()}


def row_statuses(scenario):
    return [row["result"] and row["result"]["status"] for row in scenario["rows"]]


def shape_of(scenarios):
    return [(line, each["title"], each["rule"], [row["line"] for row in each["rows"]])
            for line, each in scenarios.items()]


@pytest.mark.parametrize("source", [trx_of, messages_of])
@pytest.mark.parametrize("mode", MODES)
def test_outcomes_of_scenarios_and_rows(tmp_path, mode, source):
    scenarios = scenarios_of(stage(tmp_path, mode) / "Features/Till.feature", source(mode))
    # xUnit skips an ignored scenario before Reqnroll hears of it.
    assert statuses_in(scenarios) == STATUSES | ({87: None} if source is messages_of else {})
    ignored = "skipped" if (mode, source) == ("methods", trx_of) else None
    assert row_statuses(scenarios[20]) == ["passed", "failed", ignored, "passed", "failed"]
    assert scenarios[3]["tests"] == [f"{TILL}.TheSecondStepFails"]
    assert scenarios[3]["results"][0]["failed_step"]["line"] == 5


@pytest.mark.parametrize("form", ["The messages of the night:\n\n{}", "```json\n{}\n```\n"])
def test_messages_as_they_are_pasted(till, write, form):
    pasted = write("pasted.txt", form.format(gzip.decompress(messages_of("rows").read_bytes()).decode()))
    assert statuses_in(scenarios_of(till, pasted)) == statuses_in(scenarios_of(till, messages_of("rows")))
    assert testtape("scenarios", till, pasted).stderr == ""


def test_a_result_has_its_particulars_and_each_step_s_outcome(till):
    scenarios = scenarios_of(till, trx_of("rows"))
    result = scenarios[20]["rows"][1]["result"]
    assert result["display_name"].startswith('Sell several(count: "2"') and result["seconds"] > 0
    assert "Expected 5" in result["message"] and "Steps.Total" in result["stack_trace"]
    assert "counted" in result["output"] and result["failed_step"]["message"] == "Expected 5\nbut found 2"
    both = [*scenarios.values(), *scenarios_of(till.with_name("Bell.feature"), trx_of("rows")).values()]
    assert {step["status"] for each in both for result in each["results"] for step in result["steps"]} == {
        "done", "error", "skipped", "skipped because of previous errors", "pending", "binding error",
        "undefined"}


def test_one_line_as_text(till):
    assert output_of("scenarios", "Features/Till.feature:27", trx_of("rows"), cwd=till.parents[1]) == (
        f"Features/Till.feature: Till - Daily Takings  [{TILL}]\n"
        "✗   20  Sell several  [SellSeveral]\n"
        "✗   27    | 2 | 5 |\n"
        "            Features/Till.feature:22: Then the total is 5\n"
        "            error: Expected 5\\nbut found 2\n")


def test_an_unbuilt_project_has_no_tests_but_can_have_outcomes(tmp_path):
    scenarios = scenarios_of(stage(tmp_path) / "Features/Till.feature", trx_of("rows"))
    assert statuses_in(scenarios) == STATUSES and not any(each["tests"] for each in scenarios.values())


@pytest.mark.parametrize("source", [trx_of, messages_of])
@pytest.mark.parametrize("old, new", [("Given 3 loaves", "Given 4 loaves"), ("| rye  | 2 ", "| rye  | 3 "),
                                      ("Not one", "Not two"), ("    Then the total is 3\n", "\n"),
                                      ("total is 3\n\n", "total is 3\n    And more\n")])
def test_an_edit_makes_only_its_own_mark_stale(till, source, old, new):
    edit(till, old, new)
    statuses = statuses_in(scenarios_of(till, source("rows")))
    assert statuses == STATUSES | {8: "stale", 87: statuses[87]}


def test_an_edited_row_loses_its_mark(till):
    edit(till, "| 5     |\n\n  Scenario: Sell_", "| 6     |\n\n  Scenario: Sell_")
    outline = scenarios_of(till, trx_of("rows"))[47]
    assert (outline["status"], row_statuses(outline)) == ("partial", ["passed", None])


def test_the_latest_result_counts_and_an_unknown_outcome_says_so(till, write):
    text = trx_of("rows").read_text(encoding="utf-8")
    later = write("later.trx", text.replace('Time="20', 'Time="21')
                  .replace('outcome="Passed"', 'outcome="Puzzled"'))
    for inputs in (later, trx_of("rows")), (trx_of("rows"), later):
        assert scenarios_of(till, *inputs)[8]["status"] == "unrecognized"


def test_an_inconclusive_scenario_is_skipped_and_shows_its_step(till, write):
    text = trx_of("rows").read_text(encoding="utf-8").replace('outcome="Failed"', 'outcome="Inconclusive"')
    pending = scenarios_of(till, write("other.trx", text))[61]
    assert (pending["status"], pending["results"][0]["failed_step"]["line"]) == ("skipped", 63)


def test_tapes_are_the_default_and_a_broken_one_costs_only_its_outcomes(till, write, tmp_path):
    write(".testtape/tapes/a.tape", b"SQLite format 3\0" + b"x" * 4000)
    output_of("import", trx_of("rows"), "-o", tmp_path / ".testtape/tapes/b.tape")
    assert statuses_in(scenarios_of(till, cwd=tmp_path)) == STATUSES
    assert testtape("scenarios", ".", cwd=tmp_path).stderr.count("a.tape") == 1
    done = testtape("scenarios", till, "missing.trx")
    assert done.returncode == 2 and "Sell several" in done.stdout


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_files_from_windows(till, encoding):
    before = scenarios_of(till, trx_of("rows"))
    for path in till, till.with_suffix(".feature.cs"):
        path.write_bytes(path.read_text(encoding="utf-8-sig").replace("\n", "\r\n").encode(encoding))
    assert scenarios_of(till, trx_of("rows")) == before


@pytest.mark.parametrize("flat", [False, True])
@pytest.mark.parametrize("mode", [None, "rows"])
def test_another_language_with_and_without_its_code(tmp_path, mode, flat):
    oven = stage(tmp_path, mode) / "Features/Ofen.feature"
    if flat:
        oven.write_bytes(b"\n".join(line.strip() for line in oven.read_bytes().split(b"\n")))
    scenarios = scenarios_of(oven, trx_of("rows"))
    assert shape_of(scenarios) == [(9, "Früh am Morgen", None, []), (17, "Zu wenig", "Sonntags mehr", []),
                                   (21, "Menge <n>", "Sonntags mehr", [27, 28]),
                                   (34, "Nie erreicht", "Kaputt", [])]
    assert scenarios[34]["results"][0]["failed_step"]["line"] == 32


def test_a_language_that_no_table_has(write):
    feature = write("A.feature", "# language: xx\nZork: Z\n\n  Blip blop: One\n    Gah price: 5\n"
                    "    Gah these:\n      | a |\n      | 1 |\n\n  Frob: Two\n    Gah <n>\n    Gah those:\n"
                    "      | b |\n      | 1 |\n    Quux:\n      | n |\n      | 1 |\n      | 2 |\n")
    assert shape_of(scenarios_of(feature)) == [(4, "One", None, []), (10, "Two", None, [17, 18])]


@pytest.mark.parametrize("text, place, complaint", [
    ("Feature: F\nScenario: S\nGiven a\n```\n", "", "A.feature: line 4: this doc string"),
    ("Feature: F\nScenario: S\nExamples:\n|a|\n|1|2|\n", "", "A.feature: line 5: this row has 2 cells"),
    ("\nhello\n", "", "A.feature: line 2: a feature begins"),
    ("Feature: F\nScenario: S\n", ":1", "A.feature:1: there is no scenario"),
    ("Feature: F\n", ":0", "must be a line"),
])
def test_bad_input_is_named_with_its_place(write, text, place, complaint):
    done = testtape("scenarios", f"{write('A.feature', text)}{place}")
    assert done.returncode == 2 and complaint in done.stderr


def test_a_title_cannot_steer_the_terminal(write):
    assert "\x1b" not in output_of("scenarios", write("A.feature", "Feature: \x1b[2J\nScenario: \x1b[2J\n"))
