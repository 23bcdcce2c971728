"""A real Reqnroll project: its targets, its runs and its failed steps."""

import json
import os
import re
import subprocess

import pytest

from bakery import FAILED_STEPS, ROW_METHODS, STATUSES, TILL, edit, failed_steps_in, scenarios_of, stage
from harness import output_of, runs_of, testtape
from rpc import Client

os.environ["REQNROLL_TELEMETRY_ENABLED"] = "0"


def built(folder):
    subprocess.run(["dotnet", "build", "--disable-build-servers", "-m:1"], cwd=folder, check=True,
                   env=os.environ | {"DOTNET_CLI_TELEMETRY_OPTOUT": "1"})
    return folder


@pytest.fixture(scope="module")
def rows(tmp_path_factory):
    return built(stage(tmp_path_factory.mktemp("rows")))


@pytest.fixture(scope="module")
def methods(tmp_path_factory):
    """It also keeps its generated code below obj."""
    folder = stage(tmp_path_factory.mktemp("methods"))
    (folder / "reqnroll.json").write_text('{"generator": {"allowRowTests": false}}')
    name = "ReqnrollUseIntermediateOutputPathForCodeBehind"
    edit(folder / "Bakery.csproj", "<NuGetAudit>", f"<{name}>true</{name}><NuGetAudit>")
    return built(folder)


def run(folder, *targets):
    done = testtape("run", "--no-build", "--json", "-j1", *targets, cwd=folder, timeout=300)
    assert done.returncode in (0, 1), done.stderr
    summary = json.loads(done.stdout)
    return summary, sorted(test["name"].removeprefix(f"{TILL}.") for test in summary["tests"])


def test_a_whole_run_keeps_its_features_and_gives_the_outcomes(rows):
    summary, _ = run(rows)
    assert failed_steps_in(runs_of(summary["tape"], cwd=rows)) == FAILED_STEPS
    till = scenarios_of("Features/Till.feature", cwd=rows)
    assert {line: scenario["status"] for line, scenario in till.items()} == STATUSES
    both = [*till.values(), *scenarios_of("Features/Bell.feature", cwd=rows).values()]
    steps = [step for each in both for result in each["results"] for step in result["steps"]]
    assert len({step["status"] for step in steps}) == 7


def recorded_steps(folder):
    done = testtape("record", "--force", "-o", "r.tape", "--", "dotnet", "test",
                    "bin/Debug/net10.0/Bakery.dll", cwd=folder, timeout=300)
    assert done.returncode == 1, done.stderr
    return failed_steps_in(runs_of(folder / "r.tape"))


def test_record_keeps_the_features(rows):
    assert recorded_steps(rows) == FAILED_STEPS
    assert failed_steps_in(runs_of("r.tape", "Features", cwd=rows)) == FAILED_STEPS


# NUnit leaves a scenario with a pending or an undefined step inconclusive.
@pytest.mark.full
@pytest.mark.parametrize("packages, statuses", [
    ({"Reqnroll.xunit.v3": "3.3.4", "xunit.v3": "3.2.2", "xunit.runner.visualstudio": "3.1.5"}, STATUSES),
    ({"Reqnroll.NUnit": "3.0.0", "Reqnroll": "3.3.4", "Reqnroll.Tools.MsBuild.Generation": "3.3.4",
      "NUnit": "4.4.0", "NUnit3TestAdapter": "5.2.0"}, STATUSES | {61: "skipped", 66: "skipped"}),
], ids=["xunit3", "nunit"])
def test_another_framework(tmp_path, packages, statuses):
    project = stage(tmp_path) / "Bakery.csproj"
    project.write_text(re.sub(r'.*Include="(Reqnroll|xunit).*\n', "", project.read_text()))
    edit(project, "<NuGetAudit>", "<OutputType>Exe</OutputType><NuGetAudit>")
    edit(project, "</ItemGroup>", "".join(f'<PackageReference Include="{name}" Version="{version}" />'
                                          for name, version in packages.items()) + "</ItemGroup>")
    summary, _ = run(built(tmp_path))
    assert failed_steps_in(runs_of(summary["tape"], cwd=tmp_path)) == FAILED_STEPS
    till = scenarios_of("Features/Till.feature", cwd=tmp_path)
    assert {line: scenario["status"] for line, scenario in till.items()} == statuses
    summary, _ = run(tmp_path, "Features/Till.feature:10", "Features/Till.feature:27")
    assert (summary["total"], summary["passed"], summary["failed"]) == (2, 1, 1)
    assert recorded_steps(tmp_path) == FAILED_STEPS


def test_run_and_why_take_a_scenario_and_a_row(rows):
    summary, names = run(rows, "Features/Till.feature:10", "Features/Till.feature:27")
    assert names == ["Sell", "SellSeveral"] and (summary["passed"], summary["failed"]) == (1, 1)
    ((_, _, text, _),) = failed_steps_in(runs_of(summary["tape"], cwd=rows))
    assert text == "Then the total is 5"
    assert "ran and failed" in output_of("why", "Features/Till.feature:27", summary["tape"], cwd=rows)
    told = output_of("why", "Features/Till.feature:26", summary["tape"], cwd=rows)
    assert "did not run" in told and "not among the scenarios" in told and "ran and" not in told


def test_an_outline_runs_its_own_methods_and_no_namesake(methods):
    with Client(methods) as client:
        till = methods / "Features/Till.feature"
        assert {line: client.methods(till, line) for line in ROW_METHODS} == ROW_METHODS
    summary, names = run(methods, "Features/Till.feature:20")
    assert [name.split(" ")[0] for name in names] == sorted(ROW_METHODS[20])
    assert failed_steps_in(runs_of(summary["tape"], cwd=methods)) == [s for s in FAILED_STEPS if s[1] == 22]


def test_rows_of_a_real_build_and_rows_that_the_file_does_not_show(rows, tmp_path):
    with Client(rows) as client:
        targets = client.targets(rows / "Features/Till.feature", 20)
        assert [target["rowIndex"] for target in targets] == [0, 1, 2, 3]
        # A plugin such as ExternalData generates an outline's code for a plain scenario.
        (tmp_path / "Till.feature.cs").write_bytes((rows / "Features/Till.feature.cs").read_bytes())
        (tmp_path / "Till.feature").write_text("Feature: T\n@DataSource:a.csv\nScenario: Sell several\n")
        assert client.methods(tmp_path / "Till.feature", 3) == ["SellSeveral"]
