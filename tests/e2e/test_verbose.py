"""--verbose says what is read, started and decided, and changes nothing else."""

import re
import sys

from harness import output_of, testtape
from result_files import FILES

LOGGED = re.compile(r"^testtape: \[\d\d:\d\d:\d\d\.\d{3}\] (.*)\n", re.MULTILINE)
TEST = "import unittest\nclass T(unittest.TestCase):\n    def test(self): pass\n"


def log_of(done):
    return "\n".join(LOGGED.findall(done.stderr))


def test_every_command_has_it():
    commands = re.findall(r"^  (\w+) ", output_of("--help").split("Subcommands:")[1], re.MULTILINE)
    assert len(commands) > 20
    assert [name for name in commands if "--verbose" not in output_of(name, "--help")] == []


def test_it_only_adds_lines_to_standard_error(write, tmp_path):
    write("results.trx", FILES["trx"])
    write("notes.txt", "Nothing about tests.\n")
    plain, logged = testtape("explain", tmp_path), testtape("explain", "--verbose", tmp_path)
    assert (logged.returncode, logged.stdout) == (0, plain.stdout)
    assert LOGGED.sub("", logged.stderr) == plain.stderr
    assert log_of(plain) == ""
    assert "results.trx as trx" in log_of(logged)
    assert "notes.txt: it is of no kind" in log_of(logged)


def test_it_tells_the_plan_and_the_processes_of_a_run(write, tmp_path):
    write("test_one.py", TEST)
    done = testtape("run", "--verbose", ".", "--python", sys.executable, "--python-framework", "unittest",
                    cwd=tmp_path)
    assert done.returncode == 0, done.stderr
    log = log_of(done)
    assert "the strategy is native" in log and "to run: 1 of 1 test" in log and "host 1 gets 1 test" in log
    started = re.findall(r"started process (\d+): ", log)
    assert started and all(re.search(rf"process {pid} (exited|and its group)", log) for pid in started)


def test_it_shows_no_secret_and_no_value_of_an_argument(tmp_path, monkeypatch):
    monkeypatch.setenv("DEPLOY_TOKEN", "Zq7-walnut-4412-Kp9")
    done = testtape("record", "--verbose", "-o", "Zq7-walnut-4412-Kp9.tape", "--", "true", "login", "hazel",
                    "--pin=almond", "-p:Key=pecan", cwd=tmp_path)
    assert done.returncode == 0, done.stderr
    assert "true login ... --pin=... -p:..." in log_of(done) and "wrote ‹DEPLOY_TOKEN›.tape" in log_of(done)
    assert not re.search("walnut|hazel|almond|pecan", done.stderr)


def test_a_file_name_gives_no_order_to_a_build_server_or_a_terminal(write):
    done = testtape("explain", "--verbose", write("##[error]\n::stop\x1b[2J.trx", FILES["trx"]))
    assert "error]\\n::stop\\u001b" in log_of(done)
    assert not re.search(r"##\[|^::|\x1b", done.stderr, re.MULTILINE)
