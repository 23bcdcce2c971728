"""`discover` and `run` on Python projects."""

import json
import re
import signal
import socket
import subprocess
import sys
import venv

import pytest

from harness import BINARY, output_of, testtape
from python_projects import (BANK, BANK_OUTCOMES, SHOP, SHOP_OUTCOMES, SITE, SITE_OUTCOMES, coverage_in,
                             events_in,
                             fields_of, findings_in, lay_out, outcomes_in, results_in, run, runs_in, why)
from python_projects import plain_environment  # noqa: F401
from rpc import Client


def case(body):
    """A module with one test, which pytest and unittest both find."""
    return f"import os, sys, unittest\nclass T(unittest.TestCase):\n    def test(self):\n        {body}\n"


def settings(*lines):
    return "\n".join(["[tool.testtape]", *lines, ""])


UNITTEST = settings('framework = "unittest"')


def discovered(folder, *arguments):
    return output_of("discover", *arguments, cwd=folder).splitlines()


def test_discover_gives_pytests_ids_with_marks_and_places(tmp_path):
    listed = json.loads(output_of("discover", ".", "--json", "-o", "p.tape",
                                  cwd=lay_out(tmp_path, SHOP)))["tests"]
    assert [test["name"] for test in listed] == list(SHOP_OUTCOMES)
    slow = listed[-2]
    assert (slow["provider"], slow["display_name"], slow["categories"]) == ("pytest", "test_stocktake",
                                                                            ["slow"])
    assert (slow["file"], slow["line"], listed[-1]["ignored"]) == ("tests/test_jobs.py", 10, True)
    assert events_in(tmp_path, "TestFinished") == [] and findings_in(tmp_path) == []


def test_discover_tells_of_a_file_that_cannot_be_collected_and_lists_the_rest(tmp_path):
    done = testtape("discover", ".",
                    cwd=lay_out(tmp_path, {**SHOP, "tests/test_pay.py": "import no_such_bank\n"}))
    assert done.stdout.splitlines() == list(SHOP_OUTCOMES)
    assert done.returncode == 1 and "tests/test_pay.py cannot be collected" in done.stderr


def test_pytest_runs_in_two_hosts_and_coverage_is_merged_over_them(tmp_path):
    done = run(lay_out(tmp_path, SHOP), ".", "-j2", "--strategy", "full", "--coverage")
    assert done.returncode == 1
    assert outcomes_in(tmp_path) == SHOP_OUTCOMES
    results = [json.loads(row["data"]) for row in events_in(tmp_path, "TestFinished")]
    assert {fields_of(result)["worker"] for result in results} == {"1", "2"}
    assert coverage_in(tmp_path)["shop.py"] == {
        "file": "shop.py", "lines-covered": "1-4,7", "lines-missed": "8", "covered": "5", "statements": "6",
        "branches-covered": "2", "branches": "2"}
    assert re.search(r"shop.py +5/6 +83% +2/2  8\n", done.stdout)


def test_the_filter_and_the_frameworks_own_arguments_both_choose(tmp_path):
    done = run(lay_out(tmp_path, SHOP), "tests/test_jobs.py", "--filter", "not night", "--", "-m", "not slow")
    assert done.returncode == 0, done.stderr
    assert [row["name"] for row in events_in(tmp_path, "TestStarted")] == ["tests/test_jobs.py::test_later"]
    assert '-k "not night" does not match it' in why(tmp_path, "test_night")
    assert '-m "not slow"' in why(tmp_path, "test_stocktake")


def test_one_id_is_a_target_and_coverage_comes_from_the_projects_own_tool(tmp_path, monkeypatch):
    monkeypatch.delenv("PYTEST_DISABLE_PLUGIN_AUTOLOAD")
    lay_out(tmp_path, {"pytest.ini": "[pytest]\naddopts = -n1 --cov\n", "test_b.py": case("self.fail()"),
                       "test_a.py": case("assert 'PYTEST_XDIST_WORKER' in os.environ")})
    assert run(tmp_path, "test_a.py::T::test", "--coverage").returncode == 0
    assert outcomes_in(tmp_path) == {"test_a.py::T::test": "passed"}
    assert coverage_in(tmp_path)["test_a.py"]["lines-covered"] == "1-4"


@pytest.mark.parametrize("arguments, words", [
    (["--filter", "and and"], "Wrong expression passed to '-k'"),
    (["--", "--no-such-flag"], "unrecognized arguments: --no-such-flag"),
    (["--python", "no/python"], "there is no such interpreter"),
    (["--python-framework", "nose"], "pytest, unittest or django"),
    (["--python-framework", "django"], "MANAGE_PY_PATH"),
    (["--debug-port", "70000"], "from 0 to 65535"),
    (["test_none.py"], "test_none.py"),
])
def test_what_cannot_be_run_is_refused(tmp_path, arguments, words):
    done = run(lay_out(tmp_path, SHOP), ".", *arguments)
    assert done.returncode == 2 and words in done.stderr


def test_a_collection_error_fails_a_spread_run_and_the_other_tests_run(tmp_path):
    lay_out(tmp_path, {"pytest.ini": "", "test_a.py": case("pass"), "test_b.py": "def test(:\n"})
    assert run(tmp_path, "-j2").returncode == 1
    assert outcomes_in(tmp_path)["test_a.py::T::test"] == "passed"
    assert "SyntaxError" in why(tmp_path, "test_b.py::test")


@pytest.mark.parametrize("framework, source", [("pytest", """
    import pytest, uuid
    @pytest.mark.parametrize("n, name", [(0, uuid.uuid4().hex), (1, "fixed"), (2, uuid.uuid4().hex)])
    def test(n, name): assert n != int(open("failing").read())
    """), ("unittest", """
    import unittest, uuid
    class T(unittest.TestCase): pass
    for n, name in enumerate([uuid.uuid4().hex, "fixed", uuid.uuid4().hex]):
        setattr(T, f"test_{n}_{name}", lambda self, n=n: self.assertNotEqual(n, int(open("failing").read())))
    """)], ids=["pytest", "unittest"])
def test_an_id_that_changes_between_processes_is_matched_by_its_position(tmp_path, framework, source):
    for failing, code, last in ("9", 0, "passed"), ("2", 1, "failed"):
        lay_out(tmp_path, {"test_a.py": source, "failing": failing})
        assert run(tmp_path, "-j2", "--strategy", "full", "--python-framework", framework).returncode == code
        assert [outcome for _, outcome in sorted(outcomes_in(tmp_path).items())] == ["passed", "passed", last]
        assert findings_in(tmp_path) == []


def test_unittest_runs_with_its_own_ids_and_its_output_is_kept(tmp_path):
    assert discovered(lay_out(tmp_path, BANK), ".") == list(BANK_OUTCOMES)
    assert run(tmp_path, "-j2", "--coverage").returncode == 1
    assert outcomes_in(tmp_path) == BANK_OUTCOMES
    assert results_in(tmp_path)["checks.test_bank.Fees.test_flat"]["output"] == "by descriptor\n"
    assert coverage_in(tmp_path)["bank.py"]["lines-missed"] == "6"
    assert run(tmp_path, "checks/test_bank.py", "--filter", "flat").returncode == 0
    assert '-k "flat"' in why(tmp_path, "test_rows")
    assert "test_flat" in output_of("history", cwd=tmp_path) + output_of("history", "--json", cwd=tmp_path)


def test_a_dotted_name_is_a_target(tmp_path):
    assert run(lay_out(tmp_path / "bank", BANK), "checks.test_bank.Fees.test_flat").returncode == 0
    assert outcomes_in(tmp_path / "bank") == {"checks.test_bank.Fees.test_flat": "passed"}
    assert discovered(tmp_path / "bank", "checks.test_bank") == list(BANK_OUTCOMES)
    assert discovered(lay_out(tmp_path / "site", SITE), "books.tests.Runner") == [
        "books.tests.Runner.test_is_the_projects"]
    lay_out(tmp_path / "flat", {"pyproject.toml": UNITTEST, "tests/test_a.py": case("pass")})
    assert discovered(tmp_path / "flat", "test_a.T.test") == ["test_a.T.test"]
    done = run(tmp_path / "flat", "test_b.T.test")
    assert done.returncode == 2 and "--test" in done.stderr


def test_a_test_that_is_only_ever_skipped_has_a_time_in_the_plan(tmp_path):
    run(lay_out(tmp_path, {"pyproject.toml": UNITTEST, "test_a.py": case("pass"),
                           "test_b.py": case("self.skipTest('no')")}))
    assert "history has times" not in output_of("run", "-j2", "--dry-run", cwd=tmp_path)
    assert "test_b" not in output_of("history", cwd=tmp_path)
    lay_out(tmp_path, {"test_c.py": case("pass")})
    assert "history has times for 2 of 3 tests" in output_of("run", "-j2", "--dry-run", cwd=tmp_path)


def test_a_failed_teardown_of_a_class_fails_the_run(tmp_path):
    module = case("pass") + "    @classmethod\n    def tearDownClass(cls): raise OSError('left open')\n"
    done = run(lay_out(tmp_path, {"pyproject.toml": UNITTEST, "tests/test_a.py": module}))
    assert done.returncode == 1 and "left open" in done.stdout
    assert outcomes_in(tmp_path) == {"test_a.T.test": "passed"}


def test_a_suite_of_the_projects_own_still_runs_its_tests(tmp_path):
    module = case("assert os.environ['SERVED']") + """
class Serving(unittest.TestSuite):
    def run(self, result):
        os.environ["SERVED"] = "yes"
        return super().run(result)
def load_tests(loader, tests, pattern):
    return Serving([T("test"), T("test")])
"""
    assert run(lay_out(tmp_path, {"pyproject.toml": UNITTEST, "test_a.py": module}), "-j2").returncode == 0
    assert [test["outcome"] for test in runs_in(tmp_path)[0]["tests"]] == ["passed", "passed"]


def test_a_crash_a_hang_and_a_question_cost_only_their_own_tests(tmp_path):
    lay_out(tmp_path,
            {"pyproject.toml": UNITTEST, "test_a.py": case("os.abort()"), "test_b.py": case("input()"),
             "test_c.py": case("import time; time.sleep(600)"), "test_d.py": case("pass")})
    assert run(tmp_path, "-j1", "--timeout", "2").returncode == 1
    results = results_in(tmp_path)
    assert [results[f"test_{name}.T.test"].get("label") for name in "acd"] == ["crash", "timeout", None]
    assert "Fatal Python error: Aborted" in results["test_a.T.test"]["message"]
    assert "EOFError" in results["test_b.T.test"]["message"]
    assert results["test_d.T.test"]["outcome"] == "passed"


def test_django_lists_without_running_and_runs_by_the_projects_runner(tmp_path):
    assert sorted(discovered(lay_out(tmp_path, SITE), ".")) == sorted(SITE_OUTCOMES)
    assert not (tmp_path / "ran").exists()
    assert run(tmp_path, "-j2", "--strategy", "full").returncode == 1
    assert (runs_in(tmp_path)[0]["provider"], outcomes_in(tmp_path)) == ("django", SITE_OUTCOMES)


def test_django_is_found_by_its_variable_and_takes_its_own_arguments(tmp_path, monkeypatch):
    lay_out(tmp_path / "site", SITE)
    lay_out(tmp_path, {"pyproject.toml": settings("projects = []")})
    monkeypatch.setenv("MANAGE_PY_PATH", "site/manage.py")
    monkeypatch.setenv("BOOKS_DATABASE", "books.db")
    assert run(tmp_path, "-j2", "--strategy", "full", "--", "books", "--exclude-tag", "slow").returncode == 0
    assert [result["outcome"] for result in results_in(tmp_path).values()] == ["passed", "passed"]
    assert '--exclude-tag "slow"' in why(tmp_path, "test_miscounts")


def test_django_that_cannot_start_says_why(tmp_path):
    done = testtape("discover", ".", cwd=lay_out(tmp_path, {**SITE, "settings.py": "import no_such_cache\n"}))
    assert done.returncode == 2 and "no_such_cache" in done.stderr


def test_each_project_of_a_workspace_is_a_suite_with_its_own_root(tmp_path, monkeypatch):
    monkeypatch.setenv("COVERAGE_ENABLED", "True")
    rooted = case("assert os.environ['PROJECT_ROOT_PATH'] == os.getcwd() == os.path.dirname(__file__)"
                  " and 'COVERAGE_ENABLED' not in os.environ")
    lay_out(tmp_path / "real", {
        "a/pytest.ini": "", "a/test_x.py": rooted, "a/inner/pytest.ini": "", "a/inner/test_x.py": rooted,
        "b/pyproject.toml": UNITTEST, "b/test_x.py": rooted,
        "b/inner/pyproject.toml": UNITTEST, "b/inner/__init__.py": "", "b/inner/test_y.py": case("pass"),
        "empty/pyproject.toml": UNITTEST, "example/setup.py": "",
        "off/pyproject.toml": settings("enabled = false"), "off/test_x.py": case("self.fail()")})
    (tmp_path / "link").symlink_to("real")
    done = run(tmp_path, "link")
    assert done.returncode == 0, done.stdout + done.stderr
    assert [[test["id"] for test in each["tests"]] for each in runs_in(tmp_path)] == [
        ["real/a@@vsc@@test_x.py::T::test"], ["real/a/inner@@vsc@@test_x.py::T::test"],
        ["real/b@@vsc@@inner.test_y.T.test", "real/b@@vsc@@test_x.T.test"],
        ["real/b/inner@@vsc@@test_y.T.test"], [], []]
    assert "[test-by-project] real/a/inner: 1 test for pytest" in done.stderr


def test_a_broken_project_does_not_keep_the_others_from_running(tmp_path):
    lay_out(tmp_path, {"a/pyproject.toml": UNITTEST, "a/test_x.py": case("pass"),
                       "b/pytest.ini": "", "b/conftest.py": "import no_such_plugin\n"})
    done = run(tmp_path)
    assert done.returncode == 1 and "no_such_plugin" in done.stdout
    assert outcomes_in(tmp_path) == {"test_x.T.test": "passed"}


def test_a_project_runs_in_its_own_environment_and_gets_a_hint_until_it_says_no(tmp_path):
    venv.create(tmp_path / ".venv", symlinks=True)
    lay_out(tmp_path, {"tests/test_a.py": case(
        "assert sys.prefix == os.environ['VIRTUAL_ENV'] and os.environ['PATH'].startswith(sys.prefix)")})
    done = run(tmp_path)
    assert done.returncode == 0 and "names no test framework, so unittest is used" in done.stderr
    assert "which " + str(tmp_path / ".venv/bin/python") + " lacks" in run(tmp_path, "--coverage").stderr
    lay_out(tmp_path, {"pyproject.toml": settings("hint = false")})
    done = testtape("discover", ".", "--python", "python3", cwd=tmp_path)
    assert done.stdout == "tests/test_a.py::T::test\n" and "hint" not in done.stderr


def test_the_order_in_which_interpreters_are_chosen(tmp_path, monkeypatch):
    """Each environment is laid out as conda's are, and its interpreter notes that it was started."""
    def environment(name):
        home = lay_out(tmp_path / name, {
            "conda-meta/history": "",
            "bin/python": f'#!/bin/sh\necho "$CONDA_PREFIX" > {tmp_path}/used\nexec {sys.executable} "$@"\n'})
        (home / "bin/python").chmod(0o755)
        return str(home)

    def used(*flags):
        assert discovered(tmp_path / "work", "member", *flags) == ["test_a.T.test"]
        return (tmp_path / "used").read_text().strip()

    lay_out(tmp_path / "work/member", {"pyproject.toml": UNITTEST, "test_a.py": case("pass")})
    for variable in "CONDA_PREFIX", "VIRTUAL_ENV":
        monkeypatch.setenv(variable, home := environment(variable))
        assert used() == home
    for name in "work/.conda", "work/member/.venv":
        assert environment(name) == used()
    lay_out(tmp_path, {"work/member/pyproject.toml": UNITTEST + 'python = "../../set"\n'})
    assert environment("set") == used()
    assert environment("flag") == used("--python", "../flag")


def test_the_command_line_and_serve_give_one_tree_and_python_opens_no_connection(tmp_path, monkeypatch):
    monkeypatch.setenv("PYTHONPATH", str(lay_out(tmp_path / "audit", {"sitecustomize.py": f"""
        import sys
        notes = open({str(tmp_path / "events")!r}, "a", buffering=1)
        print("started", file=notes)
        sys.addaudithook(lambda event, _: event in ("socket.connect", "socket.bind", "socket.sendto")
                         and print(event, file=notes))
        """})))
    folder = lay_out(tmp_path / "bank", BANK)
    printed = json.loads(output_of("discover", ".", "--json", cwd=folder))["tests"]
    with Client(folder) as client:
        (suite,) = client.ask("testing/discover")["result"]["suites"]
        summary = client.ask("testing/run")["result"]
    served, listed = ([(test["name"], test["file"], test["line"]) for test in tests]
                      for tests in (suite["tests"], printed))
    assert served == listed
    assert {test["name"]: test["outcome"] for test in summary["tests"]} == BANK_OUTCOMES
    assert set((tmp_path / "events").read_text().split()) == {"started"}


def test_settings_choose_the_arguments_the_folder_and_the_script(tmp_path):
    lay_out(tmp_path, {"src/check_a.py": case("pass"), "src/test_b.py": case("pass"),
                       "own.py": "import sys, pytest\nsys.exit(pytest.main([*sys.argv[1:], 'check_a.py']))\n",
                       "pyproject.toml": "\ufeff" + settings('unittest-args = ["-s", "src", "-pcheck*"]\r')})
    assert discovered(tmp_path, ".") == ["check_a.T.test"]
    lay_out(tmp_path, {"pyproject.toml": settings('cwd = "src"', 'pytest-path = "own.py"',
                                                  'pytest-args = ["--rootdir=."]')})
    assert discovered(tmp_path, ".") == ["check_a.py::T::test"]


@pytest.mark.parametrize("line",
                         ["framework = 'nose'", "pytest_args = []", "debug-port = -1", "cwd = 3", "= ="])
def test_a_wrong_setting_is_refused_with_its_line(tmp_path, line):
    done = testtape("discover", ".", cwd=lay_out(tmp_path, {"pyproject.toml": settings(line)}))
    assert done.returncode == 2 and "pyproject.toml:2: " in done.stderr


@pytest.fixture
def start(tmp_path):
    """Starts testtape in the test's folder, with its two streams merged."""
    processes = []

    def started(*arguments):
        processes.append(subprocess.Popen([BINARY, *arguments], cwd=tmp_path, stdout=subprocess.PIPE,
                                          stderr=subprocess.STDOUT, text=True))
        return processes[-1]

    yield started
    for process in processes:
        process.terminate()
        process.communicate()


def read_until(process, words):
    text = ""
    for line in process.stdout:
        text += line
        if words in line:
            return text
    pytest.fail(text)


@pytest.mark.parametrize("command, sign", [("run", "1 failed"), ("discover", "test_b.T.test")])
def test_watch_finds_a_new_test_and_outlives_a_broken_setting(tmp_path, start, command, sign):
    lay_out(tmp_path, {"pyproject.toml": UNITTEST, "test_a.py": case("pass")})
    process = start(command, ".", "--watch")
    assert sign not in read_until(process, "watching 2 files")
    lay_out(tmp_path, {"pyproject.toml": settings("framework = 3")})
    assert "pyproject.toml:2" in read_until(process, "watching")
    lay_out(tmp_path, {"test_b.py": case("self.fail()"), "pyproject.toml": UNITTEST, "notes.txt": ""})
    assert sign in read_until(process, "watching 3 files")
    process.send_signal(signal.SIGINT)
    assert process.wait(30) == -signal.SIGINT


class Debugger:
    """Enough of a client of the Debug Adapter Protocol."""

    def __init__(self, connection):
        self.stream = connection.makefile("rwb")
        self.sent = 0

    def ask(self, command, **arguments):
        self.sent += 1
        body = json.dumps({"seq": self.sent, "type": "request", "command": command, "arguments": arguments})
        self.stream.write(f"Content-Length: {len(body)}\r\n\r\n{body}".encode())
        self.stream.flush()

    def wait_for(self, name):
        while True:
            length = int(self.stream.readline().split(b":")[1])
            message = json.loads(self.stream.read(length + 2))
            if name in (message.get("event"), message.get("command")):
                return message.get("body")


def test_a_debug_port_that_is_taken_is_named_and_the_flag_wins_over_the_setting(tmp_path):
    lay_out(tmp_path, {"pyproject.toml": UNITTEST + "debug-port = 0\n", "test_a.py": case("pass")})
    with socket.create_server(("127.0.0.1", 0)) as taken:
        port = taken.getsockname()[1]
        done = run(tmp_path, "--debug-port", port)
    assert done.returncode == 1 and f"no debugger can attach on port {port}" in done.stdout


@pytest.mark.parametrize("framework", ["unittest", pytest.param("pytest", marks=pytest.mark.full)])
def test_debug_waits_for_a_debugger_which_stops_in_the_test(tmp_path, start, framework):
    lay_out(tmp_path, {"pyproject.toml": settings(f'framework = "{framework}"', "debug-port = 0"),
                       "test_a.py": case("self.assertTrue(1)"), "test_b.py": case("pass")})
    process = start("run", "-o", "p.tape", "-j2", "--timeout", "0.01", "--debug")
    port = int(read_until(process, "Attach debugpy to 127.0.0.1:").rsplit(":", 1)[1])
    with socket.create_connection(("127.0.0.1", port), 60) as connection:
        debugger = Debugger(connection)
        debugger.ask("initialize", adapterID="test", pathFormat="path", linesStartAt1=True)
        debugger.ask("attach", justMyCode=True)
        debugger.wait_for("initialized")
        debugger.ask("setBreakpoints", source={"path": str(tmp_path / "test_a.py")},
                     breakpoints=[{"line": 4}])
        debugger.ask("configurationDone")
        thread = debugger.wait_for("stopped")["threadId"]
        debugger.ask("stackTrace", threadId=thread)
        assert debugger.wait_for("stackTrace")["stackFrames"][0]["name"] == "test"
        debugger.ask("continue", threadId=thread)
        assert process.wait(60) == 0
    assert list(outcomes_in(tmp_path).values()) == ["passed", "passed"]
    assert [f":{port}" in log["text"] for log in events_in(tmp_path, "Log")] == [True]
