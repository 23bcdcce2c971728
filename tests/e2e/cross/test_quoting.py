"""Each command that testtape offers, typed into the real shells; and completion in PowerShell."""

import json
import os
import subprocess
import sys

import pytest

from harness import BINARY, RUNS, output_of, testtape
from hostile_words import WORDS
from on_wine import echoed
from tooling import toolchains

pytestmark = pytest.mark.full
CASES = [*RUNS.glob("*/*"), *RUNS.parent.glob("platform/*"), *RUNS.parent.glob("misses/*")]
SUITE = f"""
import pytest
@pytest.mark.parametrize("word", {WORDS!r}, ids=str)
def test_it(word):
    assert not word
"""


def in_powershell(script, folder, programs):
    variables = {"PATH": f"{programs}:{os.environ['PATH']}", "HOME": str(folder),
                 "POWERSHELL_UPDATECHECK": "Off", "POWERSHELL_TELEMETRY_OPTOUT": "1"}
    return subprocess.run([toolchains.powershell(), "-NoProfile", "-Command", script], cwd=folder, text=True,
                          capture_output=True, stdin=subprocess.DEVNULL, env=os.environ | variables)


@pytest.fixture(params=["cmd", "pwsh", "powershell"])
def shell(request, write, tmp_path, monkeypatch):
    """Gives the arguments that testtape gets from each of some lines, one after the other."""
    monkeypatch.setenv("TESTTAPE_SHELL", request.param)
    if request.param == "cmd":
        windows = request.getfixturevalue("windows")
        return lambda lines: [word for line in lines for word in echoed(windows.typed_in_cmd(line))]
    write("bin/testtape", f"#!{sys.executable}\nimport sys\n"
                          "for word in sys.argv[1:]: print(word.encode('utf-16-be').hex())").chmod(0o755)
    # The old way is that of Windows PowerShell 5.1.
    way = "Legacy" if request.param == "powershell" else "Standard"
    return lambda lines: echoed(in_powershell(
        "\n".join([f"$PSNativeCommandArgumentPassing = '{way}'", *lines]), tmp_path, tmp_path / "bin"))


def test_the_rerun_of_each_test_reaches_the_program_unchanged(shell, write, folder):
    (folder / "test_words.py").write_text(SUITE, encoding="utf-8")
    (folder / "pytest.ini").write_text(
        "[pytest]\ndisable_test_id_escaping_and_forfeit_all_rights_to_community_support = true\n")
    expression = ["--filter", "not (this and that)"]
    tests = json.loads(testtape("run", "--json", *expression, cwd=folder).stdout)["tests"]
    assert len(tests) == len(WORDS)
    assert shell([test["rerun"] for test in tests]) == [
        word for test in tests for word in ["run", "--test", test["name"], *expression]]


def test_each_filter_that_mends_a_run_of_the_corpus_reaches_the_program_unchanged(shell):
    fixes = {(fix["text"], fix["changes"]["filter"])
             for case in CASES for run in json.loads(output_of("explain", "--json", case))["runs"]
             for finding in run["findings"] for fix in finding["fixes"]
             if fix["text"].startswith("use  --filter")}
    assert len(fixes) > 3
    assert shell([text.replace("use ", "testtape") for text, _ in fixes]) == [
        word for _, meant in fixes for word in ("--filter", meant)]


def test_started_by_powershell_it_quotes_for_powershell(tmp_path):
    shown = in_powershell("testtape record -o 'it''s.out' -- true; 0", tmp_path, BINARY.parent)
    assert "testtape explain 'it''s.out'" in shown.stderr


@pytest.mark.parametrize("begun, offered", [
    ("testtape expl", "explain"), ("testtape explain --evi", "--evidence"),
    ("testtape check x --fail-on ", "error warning undetermined"),
    ("testtape check --fail-on=w", "--fail-on=warning"),
    ("testtape run --filter 'a b' --strategy ass", "assembly"), ("testtape explain nig", "./nightly.tape")])
def test_a_tab_in_powershell_completes_the_word(begun, offered, write, tmp_path):
    write("nightly.tape", "")
    quoted = begun.replace("'", "''")
    done = in_powershell("testtape completion powershell | Out-String | Invoke-Expression\n"
                         f"(TabExpansion2 '{quoted}' {len(begun)}).CompletionMatches.CompletionText",
                         tmp_path, BINARY.parent)
    assert (done.stdout.split(), done.stderr) == (offered.split(), "")
