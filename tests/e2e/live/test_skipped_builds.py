"""`run` skips a build only if no input has changed. One test reports what it was built from."""

import json
import os
import shutil
import subprocess
import threading
import zipfile
from itertools import takewhile

import pytest

from harness import BINARY
from workshop import PACKAGES, write_project

TEST = """
public class Seen {
    [NUnit.Framework.Test] public void Reports() => throw new Exception(string.Join(" ",
        System.Linq.Enumerable.Select(typeof(Seen).Assembly.GetTypes(), type => type.Name)));
    [NUnit.Framework.TestCaseSource(nameof(Rows))] public void Row(string row) { }
    static string[] Rows() => File.ReadAllLines(Environment.GetEnvironmentVariable("ROWS"));
}
#if FROM_PROPS
class FromProps { }
#endif
#if FROM_VARIABLE
class FromVariable { }
#endif
"""
ITEMS = """
  <PropertyGroup><DefineConstants>$(DefineConstants);$(MORE_SYMBOLS)</DefineConstants></PropertyGroup>
  <ItemGroup>
    <Compile Include="../../shared/**/*.cs" />
    <PackageReference Include="Gift" Version="1.0.0" />
    <Model Include="{model}" />
  </ItemGroup>
  <Target Name="Generate" BeforeTargets="CoreCompile">
    <ReadLinesFromFile File="@(Model)"><Output TaskParameter="Lines" ItemName="Name" /></ReadLinesFromFile>
    <WriteLinesToFile File="obj/Model.cs" Lines="@(Name->'class %(Identity) {{ }}')" Overwrite="true"
                      WriteOnlyWhenDifferent="true" />
    <ItemGroup><Compile Include="obj/Model.cs" /></ItemGroup>
  </Target>
</Project>"""


def write_package(feed, version, type_name):
    with zipfile.ZipFile(feed / f"Gift.{version}.nupkg", "w") as package:
        package.writestr("Gift.nuspec", f"""<package><metadata><id>Gift</id><version>{version}</version>
            <authors>testtape</authors><description>A class.</description></metadata></package>""")
        package.writestr("build/Gift.cs", f"class {type_name} {{ }}")
        package.writestr("build/Gift.targets", """<Project><ItemGroup>
            <Compile Include="$(MSBuildThisFileDirectory)Gift.cs" /></ItemGroup></Project>""")


class Bench:
    def __init__(self, top):
        self.top, self.folder = top, top / "repository/Tests"
        self.project, self.model, self.rows = self.folder / "Tests.csproj", top / "model.txt", top / "rows"
        usual = subprocess.run(["dotnet", "nuget", "locals", "global-packages", "--list"], text=True,
                               capture_output=True, check=True).stdout.split(": ", 1)[1].strip()
        write_project(self.folder, PACKAGES["NUnit"], TEST, f"""<TargetFramework>net10.0</TargetFramework>
            <RestoreAdditionalProjectSources>{top}/feed</RestoreAdditionalProjectSources>
            <RestorePackagesPath>{top}/packages</RestorePackagesPath>
            <RestoreAdditionalProjectFallbackFolders>{usual}</RestoreAdditionalProjectFallbackFolders>""")
        self.replace(self.project, "</Project>", ITEMS.format(model=self.model))
        for name in "feed", "shared":
            (top / name).mkdir()
        write_package(top / "feed", "1.0.0", "FirstGift")
        write_package(top / "feed", "2.0.0", "SecondGift")
        self.model.write_text("FirstModel")
        self.rows.write_text("a\n")

    @staticmethod
    def replace(file, old, new):
        file.write_text(file.read_text().replace(old, new))

    def run(self, *arguments, **variables):
        variables |= {"ROWS": str(self.rows), "PYTEST_CURRENT_TEST": "the same in each"}
        done = subprocess.run([BINARY, "run", "--json", "--verbose", *arguments], cwd=self.folder, text=True,
                              capture_output=True, env=os.environ | variables)
        self.built = "is up to date" not in done.stderr
        self.log = done.stderr
        assert done.stdout, done.stderr
        return json.loads(done.stdout)

    def types(self, **variables):
        (failed,) = [test for test in self.run(**variables)["tests"] if test["outcome"] == "failed"]
        return failed["message"].split()

    def settle(self):
        """A package that is new to the machine counts as written during the build."""
        for _ in range(3):
            self.run()
            if not self.built:
                return
        pytest.fail(self.log)


@pytest.fixture(scope="module")
def built(tmp_path_factory):
    return Bench(tmp_path_factory.mktemp("skipped"))


@pytest.fixture
def bench(built):
    built.settle()
    return built


def test_a_new_file_is_seen_and_so_is_its_end(bench):
    (bench.folder / "New.cs").write_text("class NewFile { }")
    assert "NewFile" in bench.types() and "-restore" not in bench.log
    assert "NewFile" in bench.types() and not bench.built
    (bench.folder / "New.cs").unlink()
    assert "NewFile" not in bench.types()


def test_a_run_of_dotnet_test_changes_no_input(bench):
    subprocess.run(["dotnet", "test", "--list-tests"], cwd=bench.folder, check=True,
                   env=os.environ | {"ROWS": str(bench.rows)})
    assert "Seen" in bench.types() and not bench.built, bench.log


def test_watch_sees_a_linked_file_outside_its_folder(bench):
    linked = bench.top / "shared/Watched.cs"
    linked.write_text("class Before { }")
    variables = os.environ | {"ROWS": str(bench.rows), "DOTNET_CLI_USE_MSBUILD_SERVER": "0"}
    with subprocess.Popen([BINARY, "run", "--watch", "--all"], cwd=bench.folder, text=True, env=variables,
                          stdin=subprocess.PIPE, stdout=subprocess.PIPE, stderr=subprocess.STDOUT) as process:
        watchdog = threading.Timer(240, process.kill)
        watchdog.start()
        first = "".join(takewhile(lambda line: "q to quit" not in line, process.stdout))
        linked.write_text("class AfterTheSave { }")
        second = "".join(takewhile(lambda line: "q to quit" not in line, process.stdout))
        process.communicate("q")
        watchdog.cancel()
    assert "Before" in first and "AfterTheSave" in second and process.returncode == 1


def test_a_first_match_of_a_wildcard_outside_the_repository_is_seen(bench):
    (bench.top / "shared/deep").mkdir()
    (bench.top / "shared/deep/Linked.cs").write_text("class Linked { }")
    assert "Linked" in bench.types()


def test_a_new_props_file_above_the_project_is_seen(bench):
    (bench.top / "Directory.Build.props").write_text(
        "<Project><PropertyGroup><DefineConstants>FROM_PROPS</DefineConstants></PropertyGroup></Project>")
    assert "FromProps" in bench.types()


def test_another_version_of_a_package_is_seen_and_a_lost_one_restored(bench):
    bench.replace(bench.project, '"Gift" Version="1.0.0"', '"Gift" Version="2.0.0"')
    assert "SecondGift" in bench.types()
    bench.settle()
    shutil.rmtree(bench.top / "packages/gift")
    assert "SecondGift" in bench.types() and bench.built


def test_a_generator_s_input_is_seen_wherever_it_lies(bench):
    bench.model.write_text("SecondModel")
    assert "SecondModel" in bench.types()


def test_a_row_from_outside_the_build_is_never_passed_over_in_silence(bench):
    assert bench.run("--filter", "Row")["passed"] == 1
    bench.rows.write_text("a\nb\n")
    stale = bench.run("--filter", "Row")
    assert stale["passed"] == 2 or "its tests are no longer those" in json.dumps(stale["findings"])
    assert bench.run("--filter", "Row")["passed"] == 2


@pytest.mark.full
def test_a_variable_a_lost_output_and_a_damaged_ledger_each_cause_a_build(bench):
    assert "FromVariable" in bench.types(MORE_SYMBOLS="FROM_VARIABLE")
    assert "FromVariable" not in bench.types()
    bench.settle()
    (bench.folder / "bin/Debug/net10.0/nunit.framework.dll").unlink()
    assert "Seen" in bench.types() and bench.built
    (ledger,) = (bench.folder / ".testtape/builds").iterdir()
    ledger.write_bytes(ledger.read_bytes()[:-9])
    assert "Seen" in bench.types() and bench.built


def test_a_build_that_runs_a_command_is_never_skipped(bench):
    bench.replace(bench.project, "<ReadLinesFromFile", '<Exec Command="echo" /><ReadLinesFromFile')
    for _ in range(3):
        assert "Seen" in bench.types() and bench.built
    assert "each build runs a command" in bench.log
