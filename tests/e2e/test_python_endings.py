"""What `why` and `explain` say where a Python test neither simply passes nor fails."""

import json
import re

import pytest

from harness import output_of, testtape
from python_projects import (BANK, PYTEST, PYTHON, SHOP, SITE, findings_in, lay_out, outcomes_in, record,
                             results_in, run, runs_in, why)
from python_projects import plain_environment  # noqa: F401

UNITTEST = [PYTHON, "-m", "unittest"]
SKIPS = {"test_skips.py": """
    import unittest

    class Rows(unittest.TestCase):
        def rows(self, *fates):
            for fate in fates:
                with self.subTest(fate=fate):
                    if fate == "skip":
                        self.skipTest("closed")
                    self.assertEqual(fate, "pass")

        def test_only(self): self.rows("skip")
        def test_some(self): self.rows("pass", "skip", "pass")
        def test_then_fails(self): self.rows("skip", "fail")
        def test_none(self): self.rows("pass")
        def test_body(self): self.skipTest("late")

    class Shut(unittest.TestCase):
        def setUp(self): self.skipTest("early")
        def test_shut(self): pass

    class Jammed(unittest.TestCase):
        def setUp(self): raise OSError("no key")
        def test_jammed(self): pass
    """}


def middle(body, above=""):
    """Three tests, of which the second has this body."""
    return {"pytest.ini": "", "test_a.py": f"import os, pytest\n{above}\ndef test_first(): pass\n"
                                           f"def test_middle(request):\n    {body}\ndef test_last(): pass\n"}


def broken_off(folder):
    (finding,) = [each for each in findings_in(folder) if each["code"] == "run-complete"]
    return finding


def test_only_what_unittest_calls_a_success_has_passed(tmp_path):
    done = record(lay_out(tmp_path, SKIPS), *UNITTEST, "-v")
    passed = re.findall(r"\((\S+)\) \.\.\. ok$", done.stderr, re.MULTILINE)
    outcomes = outcomes_in(tmp_path)
    assert [name for name in outcomes if outcomes[name] == "passed"] == passed and len(passed) == 1
    assert [outcomes[f"test_skips.Rows.test_{name}"] for name in ("only", "some", "then_fails")] == [
        "skipped", "skipped", "failed"]
    assert "it was skipped: (fate='skip') closed (2 of its subtests passed)" in why(tmp_path, "test_some")
    for test, answer in ("body", "ran"), ("shut", "did not run"), ("jammed", "did not run"):
        assert f"test_{test} {answer} " in why(tmp_path, f"test_{test}")


def test_pytest_has_run_a_test_that_skips_itself_and_may_not_have_one_that_a_plugin_skips(tmp_path):
    plugin = "import pytest\ndef pytest_runtest_call(item):\n    if 'last' in item.name: pytest.skip('no')\n"
    record(lay_out(tmp_path, {**middle("pytest.skip('late')"), "conftest.py": plugin}), *PYTEST)
    assert "test_middle ran note: it was skipped: late" in why(tmp_path, "test_middle")
    assert "test_last may or may not have run" in why(tmp_path, "test_last")


def test_an_exit_inside_a_test_is_no_skip_and_is_a_finding(tmp_path):
    assert record(lay_out(tmp_path, middle("pytest.exit('bye', 0)")), *PYTEST).returncode == 0
    text = output_of("explain", "p.tape", cwd=tmp_path)
    assert "1 passed, 0 failed, 0 skipped, 1 not run" in text and "pytest.exit stopped the run: bye" in text
    assert broken_off(tmp_path)["tests"] == ["test_a.py::test_middle"]
    assert "while it was running: pytest.exit" in why(tmp_path, "test_middle")
    assert "did not run because: pytest.exit" in why(tmp_path, "test_last")
    assert testtape("check", "p.tape", cwd=tmp_path).returncode == 1
    output_of("redact", "p.tape", "-o", "safe.tape", cwd=tmp_path)
    assert testtape("check", "safe.tape", cwd=tmp_path).returncode == 1


def test_run_and_record_agree_on_an_exit_inside_a_test(tmp_path):
    def account():
        (only,) = runs_in(tmp_path)
        return ([(test["outcome"], test["executed"], test["reported"]) for test in only["tests"]],
                [(each["code"], each["severity"], each["tests"]) for each in only["findings"]])

    record(lay_out(tmp_path, middle("pytest.exit('bye', returncode=0)")), *PYTEST)
    recorded = account()
    done = run(tmp_path)
    assert done.returncode == 1 and "pytest.exit stopped the run: bye" in done.stdout
    assert "1 passed, 0 failed, 0 skipped, 1 not run" in done.stdout
    assert account() == recorded and recorded[0][1] == (None, True, False)
    summary = json.loads(run(tmp_path, "--json").stdout)
    assert [test["outcome"] for test in summary["tests"]] == ["passed", None, "not-run"]


def test_an_exit_in_a_teardown_keeps_the_result_and_under_run_costs_no_other_test(tmp_path):
    done = record(lay_out(tmp_path, middle("request.addfinalizer(lambda: pytest.exit('bye', 0))")), *PYTEST)
    assert "2 passed" in done.stdout
    assert list(outcomes_in(tmp_path).values()) == ["passed", "passed", "not-run"]
    assert broken_off(tmp_path)["severity"] == "error"
    done = run(tmp_path, "-j1")
    assert done.returncode == 1 and "pytest.exit stopped the run: bye" in done.stdout
    assert outcomes_in(tmp_path)["test_a.py::test_last"] == "passed"


def test_a_stop_at_the_first_failure_is_a_warning(tmp_path):
    record(lay_out(tmp_path, middle("assert 0")), *PYTEST, "-x")
    assert [(each["code"], each["severity"]) for each in findings_in(tmp_path)] == [("run-complete",
                                                                                     "warning")]


def test_a_crash_names_its_test_and_leaves_another_run_of_the_command_whole(tmp_path):
    lay_out(tmp_path, {**middle("os._exit(3)"), **BANK})
    record(tmp_path, "sh", "-c", "python3 -m unittest -k flat; python3 -m pytest test_a.py")
    assert [each["complete"] for each in runs_in(tmp_path)] == [True, False]
    assert broken_off(tmp_path)["tests"] == ["test_a.py::test_middle"]
    assert "test_a.py::test_middle" in output_of("explain", "p.tape", cwd=tmp_path)
    assert "did not run because: the run ended before it: Python ended" in why(tmp_path, "test_last")


@pytest.mark.parametrize("flag, cause", [("--co", "only listed"), ("--fixtures", "only listed"),
                                         ("--setup-plan", "--setup-plan"), ("--setup-only", "--setup-only")])
def test_a_flag_that_runs_no_test(tmp_path, flag, cause):
    assert record(lay_out(tmp_path, middle("pass")), *PYTEST, flag).returncode == 0
    told = why(tmp_path, "test_middle")
    assert "test_middle did not run because" in told and cause in told
    assert findings_in(tmp_path) == []


@pytest.mark.parametrize("flags", [[], ["--failfast"]])
def test_django_in_parallel_does_not_show_which_unreported_tests_ran(tmp_path, flags):
    body = "self.fail()" if flags else "os.kill(os.getppid(), 9)"
    lay_out(tmp_path, {**SITE, "books/tests.py": f"""
        import os, pathlib, time, unittest

        class First(unittest.TestCase):
            def test_ends_it(self):
                while not pathlib.Path("ran").exists():
                    time.sleep(0.01)
                {body}

        class Second(unittest.TestCase):
            def test_ran(self):
                parent = os.getppid()
                pathlib.Path("ran").touch()
                while os.getppid() == parent:
                    time.sleep(0.01)
        """})
    record(tmp_path, PYTHON, "manage.py", "test", "--parallel=2", *flags)
    told = why(tmp_path, "test_ran")
    assert "may or may not have run" in told and "a run in one process would settle it" in told
    assert broken_off(tmp_path)["tests"] == []


def test_last_failed_is_named_for_a_test_of_the_same_file_and_of_another(tmp_path):
    lay_out(tmp_path, SHOP)
    record(tmp_path, PYTHON, "-m", "pytest")
    record(tmp_path, PYTHON, "-m", "pytest", "--lf")
    assert len(results_in(tmp_path)) == 2
    for test in "test_plan9", "test_sum", "test_night", "tests/test_jobs.py::test_later":
        assert "did not run because: --last-failed keeps only" in why(tmp_path, test)


def test_an_id_among_the_arguments_is_named(tmp_path):
    lay_out(tmp_path, SHOP)
    for given, others in {"TestTotal::test_sum[one]": ["test_sum[a::b]", "test_wrong", "test_plan9"],
                          "test_teardown": ["TestTotal::test_wrong"]}.items():
        record(tmp_path, *PYTEST, f"tests/test_cart.py::{given}")
        assert len(results_in(tmp_path)) == 1 and findings_in(tmp_path) == []
        for test in others:
            assert f'pytest was given "tests/test_cart.py::{given}", and not it' in why(tmp_path, test)


@pytest.mark.parametrize("files, command, name", [
    (SHOP, ["record", "--", *PYTEST], "tests/test_jobs.py"),
    (SHOP, ["run"], "tests/test_jobs.py"),
    (BANK, ["record", "--", *UNITTEST], "checks.test_bank.Fees.test_flat"),
    (SITE, ["record", "--", PYTHON, "manage.py", "test"], "books.tests.Runner"),
], ids=["pytest", "run", "unittest", "django"])
def test_a_name_that_was_never_loaded_gets_the_limits_of_the_run(tmp_path, files, command, name):
    output_of(command[0], "-o", "p.tape", *command[1:], name, cwd=lay_out(tmp_path, files))
    done = testtape("why", "test_unheard_of", "p.tape", cwd=tmp_path)
    assert done.returncode == 2 and f'looked for tests only in "{name}"' in done.stderr


def test_a_run_of_everything_has_no_such_limits(tmp_path):
    record(lay_out(tmp_path, BANK), *UNITTEST)
    assert "looked for" not in testtape("why", "test_unheard_of", "p.tape", cwd=tmp_path).stderr
