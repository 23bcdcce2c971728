"""`run` on real suites of the three frameworks, on both platforms."""

import json
import shutil
import signal
import time
from collections import Counter
from pathlib import Path
from xml.etree import ElementTree

import pytest

import workshop
from foundry import NOTES, TARGET, Shift, assembly_in, write_foundry
from harness import errors_of, output_of, run_of, runs_of, testtape

full = pytest.mark.full
MTP = "--testing-platform"
EVERY_HOST = [("NUnit",), ("Xunit",), ("Xunit3",), ("MSTest",),
              ("NUnit", MTP), ("Xunit3", MTP), ("MSTest", MTP)]
PASSING = {"NUnit": 15, "Xunit": 10, "Xunit3": 10, "MSTest": 9}


def hosts(*quick):
    """All are tried in a full run."""
    return pytest.mark.parametrize("host", [
        pytest.param(host, id=" ".join(host), marks=[] if host in quick or not quick else full)
        for host in EVERY_HOST])


@pytest.fixture(scope="module")
def foundry(tmp_path_factory):
    return workshop.build(write_foundry(tmp_path_factory.mktemp("foundry")))


@pytest.fixture
def shift(tmp_path):
    return Shift(tmp_path)


@pytest.fixture
def nunit(foundry):
    return assembly_in(foundry, "NUnit")


def target_of(foundry, host):
    return assembly_in(foundry, host[0]), *host[1:]


def failures_of(summary):
    return {group["type"]: group["tests"] for group in summary["failures"]}


def verdicts_of(tests):
    """A name with the time in it is another in each run."""
    return Counter((test["name"].split("Clocks")[0], test["outcome"]) for test in tests
                   if test["outcome"] in ("passed", "failed"))


def wait_for(path):
    for _ in range(6000):
        if path.exists() and path.read_text():
            return path.read_text()
        time.sleep(0.02)
    raise AssertionError(f"{path} never came")


@hosts()
def test_bodies_and_outcomes_are_those_of_dotnet_test(host, foundry, shift):
    shift.finish(shift.start("dotnet", "test", assembly_in(foundry, host[0]),
                             "--logger", "trx;LogFileName=real.trx"))
    bodies = shift.bodies()
    real = run_of(shift.folder / "TestResults/real.trx")["tests"]
    assert set(bodies.values()) == {1} and len(bodies) >= 10
    plain = shift.run(*target_of(foundry, host))
    assert shift.bodies() == bodies and len(list(shift.notes.glob("*.txt"))) == 1
    assert Counter(outcome for _, outcome in verdicts_of(plain["tests"]).elements()) == Counter(
        outcome for _, outcome in verdicts_of(real).elements())
    assert failures_of(plain) == {"System.InvalidOperationException": ["Foundry.Forge.Cracks"]}
    assert (shift.code, plain["findings"], plain["not_run"]) == (1, [], 0)

    # The failure is confirmed by a second run of all, in one host.
    spread = shift.run(*target_of(foundry, host), "-j", "3", "--strategy", "full")
    assert shift.bodies() == bodies + bodies and len(list(shift.notes.glob("*.txt"))) >= 4
    assert verdicts_of(spread["tests"]) == verdicts_of(plain["tests"])
    assert (shift.code, spread["findings"]) == (1, [])


@hosts(("Xunit",), ("MSTest", MTP))
def test_selection_by_filter_category_and_trait(host, foundry, shift):
    target = target_of(foundry, host)
    shift.run(*target, "--filter", "FullyQualifiedName~Press&Shift!=night")
    assert set(shift.bodies()) == {"Press.Stamps1", "Press.Stamps2", "Press.Stamps3"} and shift.code == 0
    shift.run(*target, "--category", "hot")
    assert set(shift.bodies()) == {"Forge.Heats", "Forge.Cracks"}
    shift.run(*target, "--trait", "Shift=night")
    assert set(shift.bodies()) == {"Press.Tests"}


@pytest.mark.parametrize("platform", [(), pytest.param((MTP,), marks=full)])
@pytest.mark.parametrize("choice, bodies", [
    (["--filter", "Name=Melts|Name=Opens"], ["Forge.Melts", "Vault.Opens"]),
    (["--filter", "Name=Melts|Name=Heats"], ["Forge.Heats"]),
    (["--test", "Foundry.Forge.Melts", "--test", "Foundry.Forge.Heats"], ["Forge.Heats", "Forge.Melts"]),
    (["--filter", "Name=Melts", "--set", "NUnit.ExplicitMode=None"], []),
    (["--category", "Left"], ["Yard.Twin1"]),
    (["--filter", "Name~Stamps", "--set", "NUnit.AssemblySelectLimit=1"],
     [f"Press.Stamps{n}" for n in "123"]),
])
def test_the_adapter_s_faults_are_planned_around(choice, bodies, platform, nunit, shift):
    summary = shift.run(nunit, *platform, *choice, "--strategy", "full")
    assert shift.bodies() == Counter(bodies) and summary["findings"] == []


@hosts(("NUnit",), ("Xunit",), ("MSTest", MTP))
def test_a_crash_is_named_and_loses_no_result(host, foundry, shift):
    summary = shift.run(*target_of(foundry, host), trouble="crash:Press.Stamps2")
    (culprit,) = failures_of(summary)["crash"]
    assert "Stamps" in culprit and "2" in culprit
    assert (summary["failed"], summary["not_run"]) == (2, 0) and shift.living_hosts() == []
    (finding,) = summary["findings"]
    assert finding["code"] == "host-survives" and finding["tests"] == [culprit]
    if host in (("NUnit",), ("Xunit",), ("MSTest",)):
        assert "The furnace gave way" in finding["cause"]
    assert summary["passed"] == PASSING[host[0]] - 1


def test_a_crash_in_a_spread_run_repeats_no_other_test(nunit, shift):
    shift.run(nunit, "-j", "1", trouble="crash:Press.Stamps2")
    assert {name for name, runs in shift.bodies().items() if runs > 1} == {"Press.Stamps2"}


@full
def test_a_crash_of_xunit_s_own_process_is_no_timeout(foundry, shift):
    summary = shift.run(assembly_in(foundry, "Xunit3"), "--test", "Foundry.Press.Tests", "--timeout", "3",
                        trouble="crash:Press.Tests")
    assert failures_of(summary) == {"crash": ["Foundry.Press.Tests"]}


@pytest.mark.parametrize("host", [("NUnit",), ("NUnit", MTP), ("Xunit",)], ids=" ".join)
def test_a_tear_down_that_fails_fails_the_run(host, foundry, shift):
    summary = shift.run(*target_of(foundry, host), "--test", "Foundry.Forge.Heats", trouble="tear-down:")
    assert (shift.code, summary["passed"]) == (1, 1)
    assert {finding["code"] for finding in summary["findings"]} == {"suite-loads"}


def test_a_row_that_hangs_once_passes_on_a_retry(foundry, shift):
    summary = shift.run(assembly_in(foundry, "Xunit"), "--test", "Foundry.Yard.Stacks", "--timeout", "2",
                        "--retries", "1", trouble="hang-once:Yard.Stacks2")
    assert (shift.code, summary["total"], summary["passed"], summary["flaky"]) == (0, 2, 2, 1)


def test_failed_finds_a_test_whose_name_has_changed(nunit, shift):
    shift.run(nunit, "--test", "Foundry.Yard", trouble="fail-once:Yard.Clocks")
    shift.run(nunit, "--failed")
    assert shift.bodies() == {"Yard.Clocks": 1}


@hosts(("NUnit", MTP))
def test_a_hang_is_ended_and_loses_no_result(host, foundry, shift):
    summary = shift.run(*target_of(foundry, host), "--timeout", "4", trouble="wait:Press.Tests")
    assert failures_of(summary)["timeout"] == ["Foundry.Press.Tests"]
    assert (summary["failed"], summary["not_run"]) == (2, 0)
    assert set(shift.bodies().values()) == {1} and shift.living_hosts() == []


@hosts(("NUnit",), ("MSTest", MTP))
def test_ctrl_c_keeps_what_finished(host, foundry, shift):
    process = shift.start_run(*target_of(foundry, host), "-j", "1", trouble="wait:Press.Tests")
    wait_for(shift.notes / "mark")
    process.send_signal(signal.SIGINT)
    summary = shift.summary_of(process)
    assert shift.code == -signal.SIGINT and shift.living_hosts() == []
    assert summary["passed"] + summary["failed"] == shift.bodies().total() - 1
    assert errors_of(run_of(shift.folder / summary["tape"])) == ["run-complete", "found-finishes"]


def test_a_rebuild_in_mid_run_changes_nothing_and_leaves_no_copy(nunit, shift):
    build = shutil.copytree(nunit.parent, shift.folder / "bin")
    process = shift.start_run(build / nunit.name, "--retries", "1", trouble="wait:Forge.Heats")
    staged = wait_for(shift.notes / "mark")
    (build / nunit.name).write_bytes(b"half of a new build")
    (shift.notes / "mark").unlink()
    summary = shift.summary_of(process)
    assert (summary["passed"], summary["failed"], shift.bodies()["Forge.Cracks"]) == (15, 1, 2)
    assert Path(staged).parent == build.parent and not Path(staged).exists()

    shutil.copy(nunit, build)
    shift.run(build / nunit.name, "--in-place", "--category", "Hot", trouble="none:Forge.Heats")
    assert (shift.notes / "mark").read_text().rstrip("/") == str(build) and not (build / "Dump").exists()


def test_retries_history_and_failed(nunit, shift):
    first = shift.run(nunit, "--retries", "1", "--junit", "out.xml", "-o", "first.tape",
                      trouble="fail-once:Press.Tests")
    assert (first["flaky"], first["failed"]) == (1, 1)
    junit = run_of(shift.folder / "out.xml")
    assert verdicts_of(junit["tests"]) == verdicts_of(first["tests"])
    assert len(list(ElementTree.parse(shift.folder / "out.xml").iter("flakyFailure"))) == 1
    assert "so it is flaky" in output_of("why", "Press.Tests", shift.folder / "first.tape")

    shift.run(nunit, "--failed")
    assert shift.bodies() == {"Forge.Cracks": 1}
    assert "Foundry.Press.Tests" in output_of("history", "--flaky", cwd=shift.folder)
    plan = output_of("run", nunit, "--dry-run", "-j", "2", cwd=shift.folder)
    assert "failed lately" in plan and "history has times" not in plan


def test_shards_are_proven_disjoint_and_complete(nunit, shift):
    whole = shift.run(nunit, "-o", "whole.tape")
    expected, bodies = shift.bodies(), Counter()
    tapes = [shift.folder / f"{number}.tape" for number in (1, 2, 3)]
    for number, tape in enumerate(tapes, 1):
        shift.run(nunit, "--shard", f"{number}/3", "--history", "whole.tape", "-o", tape)
        bodies += shift.bodies()
    assert bodies == expected
    assert f"each of {whole['total']} tests ran in exactly one" in output_of("explain", *tapes)
    output_of("check", "--fail-on", "undetermined", *tapes)
    assert testtape("check", "--fail-on", "undetermined", tapes[0]).returncode == 1
    assert "shards-complete" in errors_of(runs_of(*tapes[:2])[0])
    shift.run(nunit, "--shard", "1/3", "--history", "whole.tape", "-o", "again.tape")
    assert "shards-disjoint" in errors_of(runs_of(*tapes, shift.folder / "again.tape")[0])


@full
def test_a_solution_is_built_and_run_inside_a_workflow(foundry, shift, write):
    write("testtape.toml", f"""
        [run]
        targets = [{json.dumps(str(foundry / "All.slnx"))}]
        [group.furnace]
        categories = ["Hot"]
        [step.light]
        command = ["touch", "lit"]
        [step.tests]
        tests = true
        needs = ["light"]
        [step.ship]
        command = ["touch", "shipped"]
        needs = ["tests"]
        [step.douse]
        command = ["mv", "lit", "doused"]
        needs = ["tests"]
        always = true""")
    summary = shift.run()
    assert (shift.code, summary["failed"], shift.bodies()["Press.Tests"]) == (1, 4, 4)
    assert (shift.folder / "doused").exists() and not (shift.folder / "shipped").exists()
    tape = shift.folder / summary["tape"]
    assert {run["provider"] for run in runs_of(tape)} == {"nunit", "xunit", "mstest"}
    for command in (["graph", tape, "-o", "g.svg"], ["report", tape, "-o", "r.html"], ["diff", tape, tape]):
        output_of(*command, cwd=shift.folder)
    output_of("redact", tape, "-o", "safe.tape", cwd=shift.folder)
    assert "Foundry" not in output_of("sql", "SELECT data FROM events", shift.folder / "safe.tape")


def test_clean_up_runs_after_ctrl_c(nunit, shift, write):
    write("testtape.toml", '[step.tests]\ntests = true\n[step.douse]\ncommand = ["touch", "doused"]\n'
                           'needs = ["tests"]\nalways = true')
    process = shift.start_run(nunit, trouble="wait:Press.Tests")
    wait_for(shift.notes / "mark")
    process.send_signal(signal.SIGINT)
    shift.finish(process)
    assert (shift.folder / "doused").exists() and shift.code == -signal.SIGINT


def test_a_collector_makes_it_go_through_the_runner(nunit, shift, write):
    write("x.runsettings", """<RunSettings>
        <RunConfiguration><EnvironmentVariables><TROUBLE>crash:Press.Tests</TROUBLE></EnvironmentVariables>
        </RunConfiguration><DataCollectionRunSettings><DataCollectors>
        <DataCollector friendlyName="blame" enabled="true" /></DataCollectors>
        </DataCollectionRunSettings></RunSettings>""")
    summary = shift.run(nunit, "--settings", "x.runsettings", "--test", "Foundry.Press")
    assert (summary["passed"], failures_of(summary)) == (3, {"crash": ["Foundry.Press.Tests"]})
    assert list((shift.folder / "TestResults").rglob("Sequence*.xml"))


@pytest.mark.parametrize("adapter, framework", [
    ("4.6.0", "4.2.2"), *(pytest.param(*pair, marks=full) for pair in [
        ("3.17.0", "3.12.0"), ("4.0.0", "3.13.2"), ("4.2.1", "3.13.3"), ("5.2.0", "4.4.0"),
        ("6.2.0", "5.0.0")])])
def test_2450_of_2500_run_each_once(adapter, framework, shift):
    source = "".join(f"""public class F{n} {{ [NUnit.Framework.Test]
        public void T([NUnit.Framework.Range(1, 50)] int i)
                         => Note.Ran($"F{n}.{{i}}"); }}""" for n in range(50))
    workshop.write_project(shift.folder / "Big", {"NUnit": framework, "NUnit3TestAdapter": adapter},
                           NOTES + source, TARGET)
    for strategy in ("assembly", "full"):
        summary = shift.run("Big", "--filter", "FullyQualifiedName!~F7.", "--strategy", strategy)
        assert shift.bodies() == Counter(f"F{n}.{i}" for n in range(50) for i in range(1, 51) if n != 7)
        assert (summary["passed"], summary["total"], shift.code) == (2450, 2450, 0)
