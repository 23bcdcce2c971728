"""What `run` says of bad input, before it builds anything. live/test_run.py runs real suites."""

from pathlib import Path

import pytest

from harness import testtape


@pytest.mark.parametrize("arguments, says", [
    ([], "there is no project in this folder"),
    (["missing.csproj"], "missing.csproj: there is no such file"),
    (["notes.txt"], "notes.txt: it is no test project"),
    (["a.dll", "-j", "0"], "--jobs takes a whole number from 1"),
    (["a.dll", "--timeout", "soon"], "--timeout takes seconds"),
    (["a.dll", "--strategy", "fast"], "smart, full or assembly"),
    (["a.dll", "--shard", "3/2"], "K from 1 to N"),
    (["a.dll", "--shard", "1/2", "--failed"], "needs --history"),
    (["a.dll", "--trait", "night"], "Name=Value"),
    (["a.dll", "--filter", "(Name=a"], "the filter (Name=a cannot be read"),
    (["a.dll", "-o", "notes.txt"], "add --force"),
    (["a.dll", "-o", "a.dll", "--force"], "it is an input"),
    (["a.dll", "--step", "deploy"], "deploy"),
])
def test_wrong_usage_is_named_and_leaves_no_tape(arguments, says, tmp_path, write):
    files = [write("notes.txt", "mine"), write("a.dll", "mine")]
    done = testtape("run", *arguments, cwd=tmp_path)
    assert (done.returncode, done.stdout) == (2, "") and says in done.stderr
    assert [file.read_text() for file in files] == ["mine", "mine"]
    assert list(tmp_path.rglob("*.tape")) == []


def test_a_step_that_fails_skips_those_that_need_it_but_not_the_clean_up(tmp_path, write):
    write("testtape.toml", """
        [step.start]
        command = ["sh", "-c", "echo no $THING; exit 3"]
        env = { THING = "database" }
        [step.tests]
        tests = true
        needs = ["start"]
        [step.slow]
        command = ["sleep", "600"]
        timeout = 0.2
        [step.stop]
        command = ["touch", "$(stopped)"]
        needs = ["tests"]
        always = true""")
    done = testtape("run", "-o", "run.tape", cwd=tmp_path)
    assert done.returncode == 1 and "error[steps-pass]: the step start failed" in done.stdout
    for said in ("no database", "step start exited with 3", "step tests is skipped",
                 "did not end within 0.2 s"):
        assert said in done.stderr
    assert (tmp_path / "$(stopped)").exists()
    assert testtape("check", "run.tape", cwd=tmp_path).returncode == 1


def test_a_server_lives_until_the_workflow_ends(tmp_path, write):
    write("testtape.toml", """
        [step.start]
        command = ["sh", "-c", "sleep 600 & echo $! > server"]
        [step.use]
        command = ["sh", "-c", "sleep 0.2; grep -q '^State:.[RSD]' /proc/$(cat server)/status"]
        needs = ["start"]""")
    assert testtape("run", cwd=tmp_path).returncode == 0
    status = Path("/proc", (tmp_path / "server").read_text().strip(), "status")
    assert not status.exists() or "sleeping" not in status.read_text()
