"""`record` around pytest, unittest and Django, and `why` on its tapes."""

import re
import signal
import subprocess

import pytest

from harness import BINARY, output_of, testtape
from python_projects import (BANK, BANK_OUTCOMES, PYTEST, PYTHON, SHOP, SHOP_OUTCOMES, SITE, SITE_OUTCOMES,
                             events_in, fields_of, findings_in, lay_out, outcomes_in, record, results_in,
                             runs_in, why)
from python_projects import plain_environment  # noqa: F401


def as_if_bare(folder, *command):
    """Records the command, and holds its output and exit code against those that it has by itself."""
    bare = subprocess.run(command, cwd=folder, capture_output=True, text=True)
    done = record(folder, *command)
    errors = "".join(line for line in done.stderr.splitlines(True) if not line.startswith("testtape: "))
    timeless = [re.sub(r"\d+\.\d+s|0x\w+", "", text) for text in (bare.stdout, bare.stderr, done.stdout,
                                                                  errors)]
    assert (done.returncode, timeless[2:]) == (bare.returncode, timeless[:2])
    return done


@pytest.fixture(scope="module")
def shop(tmp_path_factory):
    folder = lay_out(tmp_path_factory.mktemp("shop"), SHOP)
    assert as_if_bare(folder, *PYTEST).returncode == 1
    return folder


def test_pytest_is_recorded_with_its_own_ids(shop):
    assert outcomes_in(shop) == SHOP_OUTCOMES
    (run,) = runs_in(shop)
    assert (run["provider"], run["complete"], run["findings"]) == ("pytest", True, [])


def test_a_result_has_its_start_times_trace_output_and_attachments(shop):
    assert [row["name"] for row in events_in(shop, "TestStarted")] == list(SHOP_OUTCOMES)
    result = results_in(shop)["tests/test_cart.py::TestTotal::test_wrong"]
    assert result["start"] < result["end"] and result["seconds"] > 0
    assert result["message"].startswith("assert 1 == 2")
    assert result["stack_trace"].endswith("\ntests/test_cart.py:24: AssertionError")
    assert result["output"] == "counting\n"
    log, receipt = result["attachments"]
    assert "low on coins" in log["content"] and receipt["location"] == str(shop / "receipt.txt")


def test_an_error_in_a_teardown_fails_a_test_that_had_passed(shop):
    result = results_in(shop)["tests/test_cart.py::test_teardown"]
    assert (result["label"], result["message"]) == ("teardown", "OSError: the drawer is stuck")


def test_why_quotes_the_mark_that_skips(shop):
    assert 'skipif(sys.platform != "plan9"): needs its file system' in why(shop, "test_plan9")
    assert "the mark skip: not written" in why(shop, "test_later")
    assert "it is expected to fail: rounding" in why(shop, "test_known")


def test_the_neutral_commands_take_the_tape(shop, tmp_path):
    lay_out(tmp_path, SHOP)
    record(tmp_path, *PYTEST, "-k", "not night")
    assert "test_night" in testtape("diff", shop / "p.tape", tmp_path / "p.tape").stdout
    for command, file, word in ("graph", "g.dot", "EngineRun"), ("report", "r.html", "test_teardown"):
        output_of(command, shop / "p.tape", "-o", tmp_path / file)
        assert word in (tmp_path / file).read_text()
    assert testtape("check", shop / "p.tape").returncode == 0


def test_why_names_each_thing_that_removes_a_test(tmp_path):
    lay_out(tmp_path, {
        **SHOP,
        "pytest.ini": '[pytest]\nmarkers = slow\naddopts = -m "not slow"\n',
        "conftest.py": """
            collect_ignore = ["tests/test_draft.py"]

            def pytest_collection_modifyitems(config, items):
                config.hook.pytest_deselected(items=[item for item in items if "known" in item.name])
                items[:] = [item for item in items if item.name not in ("test_known", "test_later")]
            """,
        "tests/test_gpu.py": "import pytest\npytest.importorskip('no_such_driver')\n",
        **dict.fromkeys(["tests/old/test_a.py", "tests/test_b_win.py", "tests/test_draft.py"],
                        "def test_it(): pass\n")})
    done = record(tmp_path, *PYTEST, "-k", "not night", "--deselect", "tests/test_cart.py::TestTotal",
                  "--ignore", "tests/old", "--ignore-glob=*_win.py")
    assert done.returncode == 1
    for test, cause in {
        "test_night": '-k "not night" does not match it',
        "test_stocktake": '-m "not slow", from addopts in pytest.ini, does not match its marks',
        "test_wrong": '--deselect "tests/test_cart.py::TestTotal" removes it',
        "tests/old/test_a.py::test_it": '--ignore "tests/old" keeps it from being collected',
        "test_a.py::test_it": '--ignore "tests/old"',
        "test_b_win": '--ignore-glob "*_win.py"',
        "tests/test_draft.py::test_it": "collect_ignore",
        "test_known": "conftest.py:4 deselects it",
        "test_later": "a plugin or a conftest.py removed it",
        "tests/test_gpu.py::test_any": "could not import 'no_such_driver'",
    }.items():
        assert cause in why(tmp_path, test)
    assert testtape("why", "tests/older/test_a.py::test_it", "p.tape", cwd=tmp_path).returncode == 2


def test_a_file_that_cannot_be_collected_explains_itself_and_the_rest(tmp_path):
    lay_out(tmp_path, {**SHOP, "tests/test_pay.py": "import no_such_bank\ndef test_cash(): pass\n"})
    assert record(tmp_path, *PYTEST).returncode == 2
    assert "No module named 'no_such_bank'" in why(tmp_path, "tests/test_pay.py::test_card")
    assert "cannot be collected" in why(tmp_path, "test_cash")
    assert "1 error during collection" in why(tmp_path, "test_night")
    (finding,) = findings_in(tmp_path)
    assert finding["code"] == "suite-loads" and finding["cause"].endswith("bank', at tests/test_pay.py:1")


@pytest.mark.parametrize("source, words", [
    ("import sys\ntry: import no_such_bank\nexcept ImportError: sys.exit(0)", "SystemExit: 0"),
    ("import os\ndef test_quits(): os._exit(0)", "os._exit")])
def test_a_call_that_ends_python_is_the_cause(tmp_path, source, words):
    record(lay_out(tmp_path, {"test_pay.py": source}), *PYTEST)
    assert words in findings_in(tmp_path)[0]["cause"]


def test_the_tests_after_the_first_failure_say_why_they_did_not_run(tmp_path):
    record(lay_out(tmp_path, SHOP), "sh", "-c", "cd . && python3 -m pytest -x")
    assert "stopping after 1 failures" in why(tmp_path, "test_night")


def test_under_xdist_each_result_comes_once_with_its_worker(tmp_path):
    crash = "import os\ndef test_crash(): os._exit(3)\n"
    lay_out(tmp_path, {**SHOP, "tests/test_crash.py": crash})
    done = record(tmp_path, "env", "PYTEST_DISABLE_PLUGIN_AUTOLOAD=", *PYTEST, "-n2",
                  "--max-worker-restart=1",
                  "-k", "not night")
    assert done.returncode == 1
    assert outcomes_in(tmp_path) == {**SHOP_OUTCOMES, "tests/test_jobs.py::test_night": "not-run",
                                     "tests/test_crash.py::test_crash": "failed"}
    assert len(events_in(tmp_path, "TestFinished")) == len(SHOP_OUTCOMES)
    assert {"1", "2"} <= {fields_of(result)["worker"] for result in results_in(tmp_path).values()}
    assert [finding["code"] for finding in findings_in(tmp_path)] == ["host-survives"]
    assert '-k "not night"' in why(tmp_path, "test_night")


def test_tests_meet_none_of_our_variables_and_their_own_runs_are_left_out(tmp_path, monkeypatch):
    monkeypatch.setenv("TEST_RUN_PIPE", "the editor's")
    lay_out(tmp_path, {
        "lib/sitecustomize.py": "MINE = True\n",
        "inner/test_inner.py": "import unittest\nclass T(unittest.TestCase):\n def test(self): pass\n",
        "test_outer.py": """
            import os, sitecustomize, subprocess, sys, unittest

            def test_outer(monkeypatch):
                assert sitecustomize.MINE and os.environ["PYTHONPATH"] == "lib"
                assert os.environ["TEST_RUN_PIPE"] == "the editor's"
                assert not {"TESTTAPE_REQUEST", "PYTEST_PLUGINS"} & set(os.environ)
                subprocess.run([sys.executable, "-m", "unittest"], cwd="inner", check=True)
                assert unittest.TextTestRunner().run(unittest.TestLoader().discover("inner")).testsRun == 1
            """})
    done = record(tmp_path, "env", "PYTHONPATH=lib", *PYTEST, "test_outer.py")
    assert done.returncode == 0, done.stdout
    assert outcomes_in(tmp_path) == {"test_outer.py::test_outer": "passed"}


def test_a_script_with_two_runs_gives_both(tmp_path):
    script = "python3 -m unittest -k flat; python3 -m pytest tests/test_jobs.py; exit 7"
    lay_out(tmp_path, {**BANK, **SHOP, "check.sh": script})
    assert record(tmp_path, "sh", "check.sh", flags=["--python"]).returncode == 7
    assert [(run["provider"], len(run["tests"])) for run in runs_in(tmp_path)] == [("unittest", 6),
                                                                                   ("pytest", 3)]


def test_the_users_coverage_does_not_meet_our_code(tmp_path):
    record(lay_out(tmp_path, SHOP), PYTHON, "-m", "coverage", "run", "-m", "pytest", "tests/test_jobs.py")
    assert len(outcomes_in(tmp_path)) == 3
    measured = (tmp_path / ".coverage").read_bytes()
    assert b"shop.py" in measured and b"testtape_" not in measured


def test_a_python_that_ignores_its_environment_runs_unrecorded(tmp_path):
    done = record(lay_out(tmp_path, SHOP), PYTHON, "-E", "-m", "pytest", "tests/test_jobs.py")
    assert done.returncode == 0 and "nothing was captured" in done.stderr


WAITING = {"test_wait.py": """
    import sys

    def test_first():
        pass

    def test_waits():
        import select
        print("ready", flush=True)
        # Python misses a signal that comes just before a read, until the read ends.
        while not select.select([sys.stdin], [], [], 0.05)[0]:
            pass

    def test_last():
        pass
    """}


def start_waiting(folder):
    process = subprocess.Popen([BINARY, "record", "-o", "p.tape", "--", *PYTEST, "-sq"],
                               cwd=lay_out(folder, WAITING),
                               stdin=subprocess.PIPE, stdout=subprocess.PIPE, stderr=subprocess.PIPE,
                               text=True)
    assert "ready" in process.stdout.readline()
    return process


def test_an_interrupt_reaches_pytest_and_the_tape_names_the_running_test(tmp_path):
    with start_waiting(tmp_path) as process:
        process.send_signal(signal.SIGINT)
        assert process.wait(30) == pytest.ExitCode.INTERRUPTED
    assert "while it was running" in why(tmp_path, "test_waits")
    assert "ended before it" in why(tmp_path, "test_last")


def test_the_tests_outlive_a_recorder_that_is_killed_and_the_tape_has_its_commits(tmp_path, monkeypatch):
    monkeypatch.setenv("TMPDIR", str(tmp_path))
    with start_waiting(tmp_path) as process:
        assert any(len(events_in(tmp_path, "TestStarted")) == 2 for _ in range(2000))
        process.kill()
        process.wait()
        assert "3 passed" in process.communicate("\n", 30)[0]
    assert outcomes_in(tmp_path)["test_wait.py::test_first"] == "passed"
    assert not runs_in(tmp_path)[0]["complete"]


def test_a_python_that_dies_leaves_an_incomplete_run(tmp_path):
    lay_out(tmp_path, {"test_a.py": "import os\ndef test_dies(): os.kill(os.getpid(), 9)\n"})
    assert record(tmp_path, *PYTEST).returncode == -9
    assert "while it was running" in why(tmp_path, "test_dies")


def test_unittest_is_recorded(tmp_path):
    assert as_if_bare(lay_out(tmp_path, BANK), PYTHON, "-m", "unittest", "-v").returncode == 1
    assert outcomes_in(tmp_path) == BANK_OUTCOMES
    rows = results_in(tmp_path)["checks.test_bank.Fees.test_rows"]
    assert rows["message"] == "(amount=1) AssertionError: 1 == 1"
    assert 'skipIf(os.sep == "/"): for drive letters' in why(tmp_path, "test_drives")
    assert "setUpClass (checks.test_bank.Vault) failed: OSError: it is locked" in why(tmp_path, "test_open")


def test_why_names_the_pattern_and_the_import_error_of_unittest(tmp_path):
    lay_out(tmp_path, {**BANK, "checks/test_loans.py": "import no_such_rate\n"})
    as_if_bare(tmp_path, PYTHON, "-m", "unittest", "-k", "flat")
    assert '-k "flat" does not match it' in why(tmp_path, "test_rows")
    assert "No module named 'no_such_rate'" in why(tmp_path, "checks.test_loans.Loans.test_rate")


def test_a_repeated_option_is_quoted_as_it_was_given(tmp_path):
    lay_out(tmp_path, BANK)
    record(tmp_path, PYTHON, "-m", "unittest", "-k", "flat", "-k", "open")
    assert '-k "flat" -k "open"' in why(tmp_path, "test_rows")


def test_an_exception_that_ends_a_unittest_run_is_a_finding(tmp_path):
    lay_out(tmp_path, {"test_till.py": "import unittest\nclass Till(unittest.TestCase):\n"
                                       "    def test_opens(self): pass\n"
                                       "    def run(self, result): raise TypeError('jammed')\n"})
    assert record(tmp_path, PYTHON, "-m", "unittest").returncode == 1
    (finding,) = [found for found in runs_in(tmp_path)[0]["findings"] if found["severity"] == "error"]
    assert finding["cause"] == "the run was ended by TypeError: jammed"


def test_django_is_recorded_also_in_parallel(tmp_path):
    assert record(lay_out(tmp_path, SITE), PYTHON, "manage.py", "test").returncode == 1
    assert (runs_in(tmp_path)[0]["provider"], outcomes_in(tmp_path)) == ("django", SITE_OUTCOMES)
    assert record(tmp_path, PYTHON, "manage.py", "test", "--parallel=2", "--exclude-tag=slow").returncode == 0
    assert outcomes_in(tmp_path) == {**SITE_OUTCOMES, "books.tests.Shelf.test_miscounts": "not-run"}
    assert '--exclude-tag "slow" removes it' in why(tmp_path, "test_miscounts")
