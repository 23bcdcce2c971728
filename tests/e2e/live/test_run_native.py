"""A plain `run` of a project gives its tests what `dotnet test` gives them, and has its verdict."""

import pytest

from foundry import NOTES, TARGET, Shift
from workshop import APPLICATION, PACKAGES, TWO_TARGETS, write_project

full = pytest.mark.full
PICKS_MTP = '{"test": {"runner": "Microsoft.Testing.Platform"}}'

MSTEST = """
namespace Mill { using Microsoft.VisualStudio.TestTools.UnitTesting;
[TestClass] public class Stone {
    [TestMethod] public void Grinds() {
        Note.Ran("data " + File.ReadAllText("../../../data.txt"));
        Note.Ran("grain " + Environment.GetEnvironmentVariable("GRAIN"));
        Note.Ran("temporary " + Path.GetTempPath());
        File.WriteAllText("flour.txt", "fine");
        Assert.AreEqual(3, Sieve.Add(1, 2));
        if (Environment.GetEnvironmentVariable("TROUBLE") == "loud:")
            Console.Write(new string('x', 70 << 20));
    }
    [TestMethod, TestCategory("Live")] public void Floods() => Note.Ran("Floods");
} }"""

TUNIT = """
public class Gate { public static bool IsOpen;
    [Test] public void Opens() { Note.Ran("Opens"); IsOpen = true; } }
public class Wheel {
    [Test, DependsOn(typeof(Gate), nameof(Gate.Opens))]
    public void Turns() { Note.Ran("Turns"); if (!Gate.IsOpen) throw new IOException("Dry."); } }
public class Pond {
    [Test] public void Fills() => Note.Ran("Fills");
    [Test, Explicit] public void Drains() => Note.Ran("Drains"); }"""


@pytest.fixture(scope="module")
def plain_mill(tmp_path_factory):
    folder = tmp_path_factory.mktemp("mill")
    packages = PACKAGES["MSTest"] | {"coverlet.collector": "6.0.4", "coverlet.msbuild": "6.0.2"}
    write_project(folder / "Mill", packages, NOTES + MSTEST, TARGET)
    project = folder / "Mill/Mill.csproj"
    project.write_text(project.read_text().replace(
        "</ItemGroup>", '<ProjectReference Include="../Sieve/Sieve.csproj" /></ItemGroup>'))
    (folder / "Sieve").mkdir()
    (folder / "Sieve/Sieve.csproj").write_text(f"""<Project Sdk="Microsoft.NET.Sdk">
        <PropertyGroup>{TARGET}<NuGetAudit>false</NuGetAudit></PropertyGroup></Project>""")
    (folder / "Sieve/Sieve.cs").write_text("""public static class Sieve {
        public static int Add(int a, int b) => a + b;
        public static int Unused() => 0; }""")
    (folder / "Mill/data.txt").write_text("wheat")
    return folder / "Mill"


@pytest.fixture
def mill(plain_mill):
    """Gives the project, with these properties for one test."""
    project = plain_mill / "Mill.csproj"
    plain = project.read_text()

    def with_properties(properties):
        project.write_text(plain.replace(TARGET, TARGET + properties))
        return project
    yield with_properties
    project.write_text(plain)


@pytest.fixture
def shift(tmp_path):
    return Shift(tmp_path)


def causes_of(summary):
    return " ".join(finding["cause"] for finding in summary["findings"])


def test_under_vstest_the_project_s_settings_hold_and_nothing_is_compiled_again(mill, shift, write):
    settings = write("ci/mill.runsettings", """<RunSettings><RunConfiguration>
        <ResultsDirectory>./Sacks</ResultsDirectory><EnvironmentVariables><GRAIN>rye</GRAIN>
        </EnvironmentVariables></RunConfiguration><DataCollectionRunSettings><DataCollectors>
        <DataCollector friendlyName="XPlat Code Coverage" /></DataCollectors></DataCollectionRunSettings>
        </RunSettings>""")
    project = mill(f"""<RunSettingsFilePath>{settings}</RunSettingsFilePath>
        <VSTestTestCaseFilter>TestCategory!=Live</VSTestTestCaseFilter>
        <VSTestLogger>trx%3BLogFileName=mill.trx</VSTestLogger>""")
    shift.finish(shift.start("dotnet", "test", project))
    native, sacks, output = shift.bodies(), shift.folder / "ci/Sacks", project.parent / "bin/Debug/net10.0"
    assert shift.code == 0 and {"data wheat", "grain rye"} < set(native)
    sacks.rename(shift.folder / "native")
    (output / "flour.txt").unlink()
    compiled = (project.parent / "obj/Debug/net10.0/Mill.dll").stat().st_mtime_ns

    summary = shift.run(project)
    assert (shift.code, shift.bodies(), summary["total"], summary["findings"]) == (0, native, 1, [])
    assert (project.parent / "obj/Debug/net10.0/Mill.dll").stat().st_mtime_ns == compiled
    assert "Grinds" in (sacks / "mill.trx").read_text() and (output / "flour.txt").exists()
    assert 'hits="1"' in next(sacks.glob("*/coverage.cobertura.xml")).read_text()


def test_an_application_gets_its_arguments_and_launch_settings_and_has_the_last_word(mill, shift, write):
    write("global.json", PICKS_MTP)
    project = mill(APPLICATION + """<TestingPlatformCommandLineArguments>--filter "TestCategory != Live"
        </TestingPlatformCommandLineArguments>""")
    (project.parent / "Properties").mkdir(exist_ok=True)
    (project.parent / "Properties/launchSettings.json").write_text("""\ufeff{"profiles": { // "a comment",
        "Web": {"commandName": "IISExpress", "environmentVariables": {"GRAIN": "oats"}},
        "Mill": {"commandName": "Project", "commandLineArgs": "--minimum-expected-tests 2",
                 "environmentVariables": {"GRAIN": "spelt,]%TROUBLE%",},}}}""")
    for flags in [], ["--no-build", "-j", "2"]:
        summary = shift.run(project, *flags)
        assert "grain spelt,]:" in shift.bodies() and "Floods" not in shift.bodies()
        assert [(test["name"], test["outcome"]) for test in summary["tests"]] == [
            ("Mill.Stone.Grinds", "passed")]
        assert shift.code == 1 and "--minimum-expected-tests" in causes_of(summary)


def test_a_coverage_threshold_fails_the_run(mill, shift):
    summary = shift.run(mill("<CollectCoverage>true</CollectCoverage><Threshold>90</Threshold>"))
    assert (shift.code, summary["passed"], summary["failed"]) == (1, 2, 0)
    assert "coverage is below" in causes_of(summary)


@full
def test_a_test_may_write_70_mib(mill, shift):
    summary = shift.run(mill(""), "--no-capture", trouble="loud:")
    assert (shift.code, summary["passed"]) == (0, 2)


def test_tunit_s_explicit_tests_and_dependencies(shift, write):
    write("global.json", PICKS_MTP)
    write_project(shift.folder / "Race", {"TUnit": "1.56.0"}, NOTES + TUNIT,
                  TARGET + "<OutputType>Exe</OutputType><GenerateProgramFile>false</GenerateProgramFile>")
    for flags, bodies in [([], "Opens Turns Fills"), (["--no-build", "-j", "3"], "Opens Turns Fills"),
                          (["--no-build", "--test", "Wheel.Turns"], "Opens Turns")]:
        summary = shift.run("Race", *flags)
        assert sorted(shift.bodies().elements()) == sorted(bodies.split())
        assert (shift.code, summary["findings"]) == (0, [])


@full
@pytest.mark.parametrize("in_parallel", ["true", "false"])
def test_target_frameworks_wait_for_each_other_if_the_project_says_so(in_parallel, shift):
    source = """public class Gate { [Xunit.Fact] public void Holds() {
        Note.Ran($"{DateTime.UtcNow.Ticks} in"); Thread.Sleep(4000);
        Note.Ran($"{DateTime.UtcNow.Ticks} out"); } }"""
    write_project(shift.folder / "Weir", PACKAGES["Xunit"], NOTES + source,
                  f"{TWO_TARGETS}<TestTfmsInParallel>{in_parallel}</TestTfmsInParallel>")
    shift.run("Weir")
    moves = " ".join(line.split()[1] for line in sorted(shift.bodies()))
    assert moves == ("in in out out" if in_parallel == "true" else "in out in out")


@full
def test_a_filter_for_thousands_of_tests_reaches_an_application(shift):
    source = "".join(f"""public class {"Long" * 20}{n} {{
        [NUnit.Framework.Test, NUnit.Framework.Category("C{n % 2}")] public void T() {{ }} }}"""
                     for n in range(3000))
    write_project(shift.folder / "Big", PACKAGES["NUnit"], source, TARGET + APPLICATION)
    summary = shift.run("Big", "--testing-platform", "--category", "C1")
    assert (shift.code, summary["passed"]) == (0, 1500)
