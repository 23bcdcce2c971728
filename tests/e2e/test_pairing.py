"""Which D_ dump and which runsettings belong to a run."""

from pathlib import Path

import pytest

from edits import replaced, runsettings
from harness import (dump_of, errors_of, finding_of, findings_of, inputs_of, output_of, run_of, runs_of,
                     settings_of, testtape, text_of)

IGNORES_NONE = "4.6.0/B-explicit-none"


def names_of(run):
    return [Path(file).name for file in run["files"]]


@pytest.mark.parametrize("case, scenario", [("6.3.1/C", "C"), ("6.3.1/D", "D"), ("3.17.0/D", "D")])
def test_a_listing_tells_c_from_d(case, scenario):
    assert run_of(dump_of(case))["scenario"] == "C/D"
    files = [dump_of(case), dump_of(case, "D")]
    for order in (files, files[::-1]):
        run = run_of(*order)
        assert (run["scenario"], len(run["tests"])) == (scenario, 14)


def test_a_listing_alone_is_a_run_with_no_scenario():
    run = run_of(dump_of("6.3.1/list", "D"))
    assert (run["scenario"], run["complete"], len(run["tests"])) == (None, True, 14)


def test_the_listing_of_another_assembly_stays_apart():
    runs = runs_of(dump_of("6.3.1/D"), dump_of("6.3.1/C-plain", "D"))
    assert [(run["assembly"], run["scenario"]) for run in runs] == [("Greenhouse.Tests.dll", "C/D"),
                                                                    ("Seeds.Tests.dll", None)]


def test_a_stale_listing_adds_no_tests(write):
    stale = write("D.dump", replaced(text_of("6.3.1/D", "D"), "WaitsAfterRain", "OldName"))
    run = run_of(dump_of("6.3.1/D"), stale)
    assert finding_of(run, "pair-consistent")["severity"] == "warning"
    assert (run["scenario"], len(run["tests"])) == ("C/D", 5)


def test_each_run_of_a_folder_gets_the_files_beside_it(write, tmp_path):
    for folder, case in [("net8.0", "5.2.0/D"), ("net9.0", "6.3.1/D-limit")]:
        for path in inputs_of(case):
            write(f"{folder}/{path.name}", path.read_bytes())
    assert [[Path(file).parent.name for file in run["files"]] for run in runs_of(tmp_path)] == [
        ["net8.0"] * 3, ["net9.0"] * 3]


def test_the_nearest_settings_above_a_dump_are_its_own(write, tmp_path):
    write("root.runsettings", runsettings())
    write("a/own.runsettings", runsettings(ExplicitMode="None"))
    write("b/other.runsettings", runsettings())
    write("a/bin/Dump/E.dump", text_of(IGNORES_NONE))
    assert names_of(run_of(tmp_path)) == ["E.dump", "own.runsettings"]


def test_the_settings_of_a_sibling_project_are_not_used(write, tmp_path):
    write("b/other.runsettings", runsettings(ExplicitMode="None"))
    write("a/bin/Dump/E.dump", text_of(IGNORES_NONE))
    assert names_of(run_of(tmp_path)) == ["E.dump"]


def test_named_settings_win_over_those_in_the_folder(write, tmp_path):
    write("a/found.runsettings", runsettings())
    write("a/E.dump", text_of(IGNORES_NONE))
    named = write("b/named.runsettings", runsettings())
    assert names_of(run_of(tmp_path / "a", named)) == ["E.dump", "named.runsettings"]


def test_of_two_equally_near_settings_neither_is_used(write, tmp_path):
    write("ci.runsettings", runsettings(ExplicitMode="None"))
    write("local.runsettings", runsettings())
    write("E.dump", text_of(IGNORES_NONE))
    assert names_of(run_of(tmp_path)) == ["E.dump"]
    notice = testtape("explain", tmp_path).stderr
    assert "ci.runsettings" in notice and "local.runsettings" in notice


def test_a_miscased_setting_has_no_effect_and_is_pointed_out(write):
    files = [dump_of(IGNORES_NONE), write("x.runsettings", runsettings(explicitMode="None"))]
    assert findings_of(run_of(*files), "none-means-none") == []
    assert "x.runsettings:3" in testtape("explain", *files).stderr


def test_settings_tell_design_mode_from_a():
    assert run_of(dump_of("5.2.0/S-filter"), settings_of("5.2.0/S-filter"))["scenario"] == "S"


@pytest.mark.parametrize("case", ["5.2.0/B-name", "6.3.1/B-name"])
def test_copies_of_a_run_are_one_run_and_the_fullest_counts(case, write):
    cut = write("cut.dump", text_of(case)[:-6000])
    assert run_of(cut, dump_of(case), write("copy.dump", text_of(case)))["complete"]


def test_two_runs_of_one_assembly_stay_two():
    assert len(runs_of(dump_of("6.2.0/A"), dump_of("6.3.1/A"))) == 2


def test_the_settings_in_one_run_folder_do_not_reach_into_another(write, tmp_path):
    write("monday/E.dump", text_of("4.0.0/B-explicit-mixed"))
    for path in inputs_of(IGNORES_NONE):
        write(f"friday/{path.name}", path.read_bytes())
    monday, friday = runs_of(tmp_path / "monday", tmp_path / "friday")
    assert (errors_of(monday), errors_of(friday)) == ([], ["none-means-none"])


@pytest.mark.parametrize("order", [1, -1])
def test_each_tape_keeps_its_own_settings(order, tmp_path):
    tapes = []
    for case in ["4.0.0/B-explicit-mixed", IGNORES_NONE][::order]:
        tapes.append(tmp_path / f"{len(tapes)}.tape")
        dump = dump_of(case)
        output_of("import", dump.name, "test.runsettings", "-o", tapes[-1], cwd=dump.parent)
    assert [errors_of(run) for run in runs_of(*tapes)] == [errors_of(run_of(tape)) for tape in tapes]
