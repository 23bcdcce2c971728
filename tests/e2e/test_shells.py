"""Which shell a fix is quoted for. cross/test_quoting.py types the fixes into the real shells."""

import json
import shlex
import subprocess

import pytest

from harness import BINARY, dump_of, output_of, testtape, text_of

FILTER = "FullyQualifiedName~Watering&TestCategory!=Unused"
FOR_CMD, FOR_OTHERS = f'--filter "{FILTER}"', f"--filter '{FILTER}'"


@pytest.fixture
def from_cmd(write):
    """The dump, with the console text of a Windows prompt."""
    console = dump_of("6.3.1/B-limit").with_name("console.txt").read_text(encoding="utf-8")
    prompt = "C:\\src\\shop>dotnet test --filter FullyQualifiedName~Watering\n"
    return [dump_of("6.3.1/B-limit"), write("console.txt", prompt + console)]


def in_bash(*words):
    line = shlex.join(map(str, [BINARY, *words]))
    return subprocess.run(["bash", "-c", f"{line}; true"], capture_output=True, text=True).stdout


def fixes_in(text):
    return " ".join(fix["text"] for run in json.loads(text)["runs"] for finding in run["findings"]
                    for fix in finding["fixes"])


def test_without_a_shell_the_evidence_decides(from_cmd):
    assert FOR_CMD in output_of("explain", *from_cmd)
    assert FOR_OTHERS in output_of("explain", from_cmd[0])


def test_text_is_for_the_shell_that_asks_and_json_is_the_same_for_all(from_cmd):
    assert FOR_OTHERS in in_bash("explain", *from_cmd)
    assert FOR_CMD in fixes_in(in_bash("explain", "--json", *from_cmd))


def test_a_tape_keeps_the_shell(from_cmd, tmp_path):
    for command in "import", "redact":
        output_of(command, *from_cmd, "-o", tmp_path / f"{command}.tape")
        assert '--filter "' in output_of("explain", tmp_path / f"{command}.tape")


def test_paths_of_windows_mean_powershell(write):
    text = text_of("6.3.1/B-limit").replace("Watering", "Wat’ering")
    assert "~Wat’ering&" in output_of("explain", write("linux/E.dump", text))
    of_windows = write("windows/E.dump", text.replace("/builds/", "C:\\builds\\"))
    assert "~Wat’’ering&" in output_of("explain", of_windows)


def test_evidence_that_names_cmd_cannot_make_bash_run_a_command(write, tmp_path):
    write("log.txt", 'C:\\shop>dotnet test Shop.sln --filter-class "$(touch ran)" "`touch ran`"\n'
                     "Specifying a solution for 'dotnet test' should be via '--solution'.\n")
    fixes = fixes_in(output_of("explain", "--json", "log.txt", cwd=tmp_path))
    assert fixes.count("touch ran") == 2
    subprocess.run(["bash", "-c", f"echo {fixes}"], cwd=tmp_path, check=True)
    assert not (tmp_path / "ran").exists()


def test_a_variable_overrules_all(from_cmd, monkeypatch):
    monkeypatch.setenv("TESTTAPE_SHELL", "cmd")
    assert FOR_CMD in in_bash("explain", from_cmd[0])
    monkeypatch.setenv("TESTTAPE_SHELL", "PowerShell")
    assert FOR_OTHERS in fixes_in(output_of("explain", "--json", *from_cmd))
    monkeypatch.setenv("TESTTAPE_SHELL", "teletype")
    done = testtape("explain", *from_cmd)
    assert done.returncode == 2 and "bash, pwsh, powershell or cmd" in done.stderr
