"""Two real runs of one command, built in different folders."""

import json
import subprocess

from edits import runsettings
from harness import runs_of, testtape
from workshop import PACKAGES, build, write_project

SOURCE = """
namespace Dice { using NUnit.Framework;
[Parallelizable(ParallelScope.All)] public class Cup {
    static string[] Files => new[] { Path.Combine(AppContext.BaseDirectory, "faces.txt") };
    [TestCaseSource(nameof(Files))] public void Reads(string file) {}
    [Test] public void Rolls([Random(1000000, int.MaxValue, 3)] int number) {}
    [Test] public void Waits([Range(1, 6)] int face) => Thread.Sleep(System.Random.Shared.Next(40));
    [Test] public void Breaks() => Assert.Fail(DateTime.Now.ToString("O"));
}}
"""


def run_in(folder):
    """Gives the dump and the result file."""
    project = folder / "Dice"
    write_project(project, PACKAGES["NUnit"], SOURCE, "<TargetFramework>net10.0</TargetFramework>")
    build(project)
    settings = runsettings(DumpXmlTestResults="true", DumpXmlTestDiscovery="true")
    (project / "test.runsettings").write_text(settings)
    subprocess.run(["dotnet", "vstest", "bin/Debug/net10.0/Dice.dll", "--Settings:test.runsettings",
                    "--logger:trx;LogFileName=results.trx"], cwd=project, check=False)
    return project / "bin/Debug/net10.0/Dump/E_Dice.dll.dump", project / "TestResults/results.trx"


def test_two_runs_of_one_command_are_alike(tmp_path):
    first, second = run_in(tmp_path / "first"), run_in(tmp_path / "another" / "place")
    names = [{test["name"] for test in runs_of(dump)[0]["tests"]} for dump, _ in (first, second)]
    assert len(names[0] - names[1]) == 4
    for a in first:
        for b in second:
            done = testtape("diff", "--json", a, b)
            assert done.returncode == 0, done.stdout + done.stderr
            assert json.loads(done.stdout)["runs"][0]["tests_alike"] == 11
