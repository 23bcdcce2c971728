"""Run parameters reach real tests, and neither a tape nor our output."""

import pytest

from examples import NO_SERVERS
from harness import errors_of, rows_of, run_of, runs_of, testtape
from redaction import leaked
from workshop import PACKAGES, build, write_project

SOURCE = """
public class Login {
    [NUnit.Framework.Test] public void Connects() {
        var given = NUnit.Framework.TestContext.Parameters;
        var all = $"{given["Voucher"]} {given["Area"]} {Environment.GetEnvironmentVariable("SHOP")}";
        File.WriteAllText(Environment.GetEnvironmentVariable("RECEIVED"), all);
        Console.WriteLine(all);
        throw new Exception("refused " + all);
    }
}
"""
SETTINGS = """<RunSettings>
  <RunConfiguration><EnvironmentVariables><SHOP>marmalade-jar</SHOP></EnvironmentVariables></RunConfiguration>
  <TestRunParameters>
    <Parameter name="Voucher" value="open&amp;sesame" /><Parameter name="Area" value="Login" />
  </TestRunParameters>
</RunSettings>"""
SECRETS = ["sesame", "marmalade"]


@pytest.fixture(scope="module")
def login(tmp_path_factory):
    folder = tmp_path_factory.mktemp("secrets") / "Shop"
    write_project(folder, PACKAGES["NUnit"], SOURCE, """<TargetFramework>net10.0</TargetFramework>
        <RunSettingsFilePath>$(MSBuildProjectDirectory)/ci.runsettings</RunSettingsFilePath>""")
    (folder / "ci.runsettings").write_text(SETTINGS)
    return build(folder)


@pytest.mark.parametrize("command, rest", [("record", ["--", "dotnet", "test", "--no-build"]),
                                           ("run", ["--no-build", "--all"])], ids=["record", "run"])
def test_the_parameters_of_a_project_are_masked(login, tmp_path, monkeypatch, command, rest):
    monkeypatch.setenv("RECEIVED", str(tmp_path / "received"))
    tape = tmp_path / "run.tape"
    done = testtape(command, "-o", tape, *rest, cwd=login, timeout=600)
    assert (done.returncode, (tmp_path / "received").read_text()) == (1, "open&sesame Login marmalade-jar")
    assert leaked(tape, SECRETS) == []
    assert command == "record" or not any(secret in done.stdout + done.stderr for secret in SECRETS)
    run = run_of(tape)
    assert [(test["name"], test["outcome"]) for test in run["tests"]] == [("Login.Connects", "failed")]
    assert errors_of(run) == []
    assert "refused ‹Voucher› Login ‹SHOP›" in str(rows_of("SELECT data FROM events", tape))


def test_a_build_that_fails_is_recorded_with_its_first_error(login, tmp_path, monkeypatch):
    for name, value in NO_SERVERS.items():
        monkeypatch.setenv(name, value)
    (login / "Broken.cs").write_text('class Broken { int count = "two"; }')
    done = testtape("record", "-o", tmp_path / "run.tape", "--", "dotnet", "test", "--no-restore", cwd=login,
                    timeout=600)
    (login / "Broken.cs").unlink()
    assert done.returncode == testtape("check", tmp_path / "run.tape").returncode == 1
    assert "CS0029" in runs_of(tmp_path / "run.tape")[0]["findings"][0]["cause"]
