"""`run` takes the command lines of `dotnet test`, and leaves the files that they ask for."""

import re

import pytest

from foundry import NOTES, TARGET, Shift
from harness import BINARY
from workshop import APPLICATION, PACKAGES, build, write_project

LOOM = """
namespace Loom { using NUnit.Framework;
public class Warp {
    [Test] public void Holds() {
        Note.Ran($"{Environment.GetEnvironmentVariable("YARN")} {TestContext.Parameters["Dye"]}");
        if (Environment.GetEnvironmentVariable("YARN") == "knot") System.Threading.Thread.Sleep(-1);
        Console.WriteLine(Fibre.Twist(1)); }
    [Test, Category("Slow")] public void Stretches() => Note.Ran("Stretches"); }
public class Weft { [Test] public void Crosses() => Note.Ran("Crosses " + Fibre.Spin(1)); } }"""


@pytest.fixture(scope="module")
def loom(tmp_path_factory):
    folder = tmp_path_factory.mktemp("loom")
    packages = PACKAGES["NUnit"] | {"coverlet.collector": "6.0.4", "coverlet.msbuild": "6.0.2"}
    write_project(folder / "Loom", packages, NOTES + LOOM, TARGET + APPLICATION)
    project = folder / "Loom/Loom.csproj"
    project.write_text(project.read_text().replace(
        "</ItemGroup>", '<ProjectReference Include="../Fibre/Fibre.csproj" /></ItemGroup>'))
    (folder / "Fibre").mkdir()
    (folder / "Fibre/Fibre.csproj").write_text(f"""<Project Sdk="Microsoft.NET.Sdk">
        <PropertyGroup>{TARGET}<NuGetAudit>false</NuGetAudit></PropertyGroup></Project>""")
    (folder / "Fibre/Fibre.cs").write_text("""public static class Fibre {
        public static int Twist(int a) => a + 1;
        public static int Spin(int a) => a + 2;
        public static int Cut(int a) => a - 1; }""")
    return build(project.parent) / project.name


@pytest.fixture
def shift(tmp_path):
    return Shift(tmp_path)


def run(shift, *words):
    return shift.finish(shift.start(BINARY, "run", "--no-build", *words))


def results_in(trx):
    return sorted(re.findall(r'<UnitTestResult [^>]*testName="(?:[\w.]*\.)?(\w+)"', trx.read_text()))


def test_a_line_for_vstest_leaves_its_files_and_not_the_build_changed(loom, shift, write):
    def output():
        return {file: file.stat().st_mtime_ns for file in loom.parent.glob("bin/Debug/net10.0/Fibre.*")}
    before = output()
    write("more.rsp", '# for the build server\n--results-directory out -l:"trx;LogFileName=a b.trx"\n')
    printed = run(shift, loom, "@more.rsp", "--collect:XPlat Code Coverage", "-e", "YARN=silk", "/nologo",
                  "-f", "net10.0", "-v:n", "--blame-hang-timeout", "5min", "--filter:Category!=Slow", "--",
                  'TestRunParameters.Parameter(name="Dye",', 'value="red, hot")')
    assert (shift.code, set(shift.bodies())) == (0, {"silk red, hot", "Crosses 3"}), shift.errors
    assert results_in(shift.folder / "out/a b.trx") == ["Crosses", "Holds"]
    assert re.search(r"passed +Loom.Warp.Holds", printed) and re.search(r"2 of 3  Fibre", printed)
    assert output() == before


def test_a_spread_run_has_one_trx_file_and_its_coverage(loom, shift):
    printed = run(shift, loom, "-j2", "--coverage", "--logger", "trx;logfilename=all.trx",
                  "--results-directory=out")
    assert results_in(shift.folder / "out/all.trx") == ["Crosses", "Holds", "Stretches"]
    assert shift.code == 0 and "2 of 3  Fibre" in printed


def test_coverlet_s_properties_go_with_a_filter_and_a_trx_file(loom, shift):
    run(shift, loom, "/p:CollectCoverage=true", f"--property:CoverletOutput={shift.folder}/lines.json",
        "-p", "EnableNUnitRunner=false",
        "--filter", "Name=Crosses", "--logger", "trx;LogFileName=one.trx", "--results-directory", "out")
    assert (shift.code, set(shift.bodies())) == (0, {"Crosses 3"}), shift.errors
    assert results_in(shift.folder / "out/one.trx") == ["Crosses"]
    assert "Fibre" in (shift.folder / "lines.json").read_text()


def test_an_application_gets_its_options_and_a_trx_file_without_the_package(loom, shift, write):
    write("global.json", '{"test": {"runner": "Microsoft.Testing.Platform"}}')
    run(shift, "--project", loom, "--report-trx", "--report-trx-filename", "{tfm}.trx", "--results-directory",
        "out", "--minimum-expected-tests", "3", "--", "--filter", "Category!=Slow")
    assert results_in(shift.folder / "out/net10.0.trx") == ["Crosses", "Holds"]
    assert shift.code == 1 and "asks for 3 tests, and the run has 2" in shift.errors


@pytest.mark.full
def test_a_hang_is_told_as_one_and_its_rerun_has_only_what_one_test_needs(loom, shift):
    printed = run(shift, "--project", loom, "-e", "YARN=knot", "--blame-hang-timeout", "5s",
                  "--blame-hang-dump-type=none", "-l", "trx;LogFileName=a.trx", "--results-directory", "out")
    assert shift.code == 1 and "--blame-hang-timeout ended the host" in printed
    assert results_in(shift.folder / "out/a.trx") == ["Crosses", "Holds", "Stretches"]
    assert "Loom.csproj --test" in printed and not re.search("testtape run .*--blame", printed)


@pytest.mark.full
def test_an_application_measures_the_coverage_of_a_part_of_its_tests(shift):
    source = """public class Comb { [Xunit.Fact] public void Beats() => Note.Ran("Beats");
        [Xunit.Fact] public void Rests() => Note.Ran("Rests"); }"""
    packages = {"xunit.v3": "3.2.2", "Microsoft.Testing.Extensions.CodeCoverage": "18.0.4"}
    write_project(shift.folder / "Reed", packages, NOTES + source, TARGET + APPLICATION)
    project = build(shift.folder / "Reed") / "Reed.csproj"
    run(shift, project, "--coverage", "--test", "Comb.Beats", "--results-directory", "out")
    assert (shift.code, set(shift.bodies())) == (0, {"Beats"}) and list(shift.folder.glob("out/*.coverage"))
    assert shift.finish(shift.start(BINARY, "discover", "--no-build", project, "--filter", "Rests")) == (
        "Comb.Rests\n")


def test_a_filter_s_tests_are_listed(loom, shift):
    assembly = loom.parent / "bin/Debug/net10.0/Loom.dll"
    for command in ["run", "-t"], ["discover"]:
        listed = shift.finish(shift.start(BINARY, *command, assembly, "--filter", "Category=Slow"))
        assert (listed, shift.bodies()) == ("Loom.Warp.Stretches\n", {})


@pytest.mark.parametrize("words, said", [
    (["--interactive"], "--interactive cannot be honoured"),
    (["--ignore-exit-code", "8;2"], "--ignore-exit-code 2 cannot be honoured"),
    (["--retires", "2"], "--retires cannot be honoured for Loom.dll"),
    (["-graph"], "-graph cannot be honoured"),
    (["-j", "2", "-l", "junit;LogFilePath=a.xml"], "--logger junit cannot be honoured with -j"),
    (["--testing-platform", "--coverage"], "needs the package Microsoft.Testing.Extensions.CodeCoverage"),
    (["--testing-platform", "-l", "html"], "--logger html cannot be honoured"),
    (["--testing-platform", "-j", "2", "--timeout", "5m"], "--timeout acts only on a run in one host"),
    (["-l", "junit"], "--logger junit cannot be honoured for Loom.dll: it needs the package JunitXml"),
    (["--collect", "Lint"], "--collect Lint cannot be honoured"),
    (["--debug"], "--debug is no option for these tests"),
    (["--logger"], "--logger needs a value"),
    (["--", "Timeout"], "Timeout is no setting"),
])
def test_what_cannot_be_honoured_is_refused_by_name(words, said, loom, shift):
    run(shift, loom.parent / "bin/Debug/net10.0/Loom.dll", *words)
    assert (shift.code, shift.bodies()) == (2, {}) and said in shift.errors


def test_an_option_for_dotnet_is_refused_for_python(shift, write):
    write("test_one.py", "def test_it(): pass\n")
    shift.finish(shift.start(BINARY, "run", "--logger", "trx"))
    assert shift.code == 2 and "--logger is no option for these tests" in shift.errors
