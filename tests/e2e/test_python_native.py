"""`run` against pytest, unittest and Django themselves: the same tests, outcomes, reports and verdict."""

import json
import re
import runpy
import subprocess
import sys
from types import SimpleNamespace
from xml.etree import ElementTree

import pytest

from harness import ROOT, output_of, rows_of, testtape
from python_projects import (PYTEST, PYTHON, SITE, events_in, fields_of, findings_in, lay_out, outcomes_in,
                             record, results_in, run, why)
from python_projects import plain_environment  # noqa: F401

SPREAD = ["-j2", "--strategy", "smart"]
COV = "-p pytest_cov.plugin"
XDIST = "-p xdist.plugin"
UNITTEST = {"pyproject.toml": '[tool.testtape]\nframework = "unittest"\n'}
PRICES = {
    "prices.py": "def total(prices):\n    return sum(prices)\ndef halve(price):\n    return price / 2\n",
    "test_total.py": "import prices\ndef test_total(): assert prices.total([1, 2]) == 3\n",
    "test_halve.py": "import prices\ndef test_halve(): assert prices.halve(4) == 2\n",
}
ONCE = "import os\ndef test_once(): assert os.path.exists('warm') or open('warm', 'w').close()\n"
THREE = "def test_first(): pass\ndef test_second(): {}\ndef test_third(): pass\n"


def options(words):
    return {"pytest.ini": f"[pytest]\naddopts = {words}\n"}


def bare(folder, *command):
    return subprocess.run(command, cwd=folder, capture_output=True, text=True)


def errors_in(folder):
    return [each.get("cause", "") for each in findings_in(folder) if each["severity"] == "error"]


def junit_cases(file):
    return sorted(case.get("name") for case in ElementTree.parse(file).iter("testcase"))


def worker_of(folder):
    return {name: fields_of(result)["worker"] for name, result in results_in(folder).items()}


def test_tests_are_imported_once_and_see_what_pytest_shows_them(tmp_path):
    lay_out(tmp_path, {**options("-v"), "tests/conftest.py": "import os\nEARLY = dict(os.environ)\n",
                       "tests/test_a.py": """
        import json, os, sys, pytest
        from conftest import EARLY
        notes = open(os.path.join(os.path.dirname(__file__), "notes"), "a", buffering=1)
        print("imported", file=notes)

        @pytest.mark.parametrize("varying", [os.getpid()])
        def test(pytestconfig, varying):
            names = [sorted(set(each) - {"PROJECT_ROOT_PATH", "PWD"}) for each in (EARLY, os.environ)]
            print(json.dumps([os.getcwd(), sys.path, names, pytestconfig.option.verbose]), file=notes)
        """})
    notes = tmp_path / "tests/notes"
    for folder in tmp_path, tmp_path / "tests":
        assert bare(folder, *PYTEST).returncode == 0
        expected = notes.read_text()
        notes.unlink()
        assert run(folder).returncode == 0
        assert notes.read_text() == expected
        notes.unlink()


@pytest.mark.parametrize("files, command, arguments", [
    (options(""), ["-m", "pytest"], []), (options(""), ["-m", "pytest"], ["test_a.py", "-v"]),
    (UNITTEST, ["-m", "unittest"], []), ({**SITE, "books/tests.py": ""}, ["manage.py", "test"], []),
], ids=["pytest", "arguments", "unittest", "django"])
def test_tests_see_the_native_arguments(tmp_path, files, command, arguments):
    lay_out(tmp_path, {**files, "test_a.py": """
        import sys, unittest
        EARLY = list(sys.argv)
        class T(unittest.TestCase):
            def test(self): print(EARLY, sys.argv, file=open("notes", "a", buffering=1))
        """})
    assert bare(tmp_path, "python3", *command, *arguments).returncode == 0
    for flags in [], SPREAD:
        assert run(tmp_path, *flags, *arguments[:1], "--", *arguments[1:]).returncode == 0
    native, *ours = (tmp_path / "notes").read_text().splitlines()
    assert ours == [native, native]


@pytest.mark.parametrize("option, flags", [("--collect-only", []), ("--collect-only", SPREAD),
                                           ("--fixtures", [])])
def test_an_option_that_only_lists_fails_no_test(tmp_path, option, flags):
    assert run(lay_out(tmp_path, {**PRICES, **options(option)}), *flags).returncode == 0
    assert set(outcomes_in(tmp_path).values()) == {"not-run"} and findings_in(tmp_path) == []
    assert option in why(tmp_path, "test_total")


def test_a_hook_that_runs_no_test_fails_the_run_and_no_test(tmp_path):
    lay_out(tmp_path, {**PRICES, **options(""), "conftest.py": "def pytest_runtestloop(): return True\n"})
    assert run(tmp_path).returncode == 1
    assert set(outcomes_in(tmp_path).values()) == {"not-run"}
    assert errors_in(tmp_path) == ["no test ran: a plugin or a conftest.py kept pytest from running any"]


def test_a_hook_cannot_make_a_failed_test_green(tmp_path):
    lay_out(tmp_path, {**options(""), "test_a.py": "def test(): assert 0\n",
                       "conftest.py": "def pytest_sessionfinish(session): session.exitstatus = 0\n"})
    assert (bare(tmp_path, *PYTEST).returncode, run(tmp_path).returncode) == (0, 1)


def test_the_projects_xdist_coverage_and_junit_work(tmp_path, monkeypatch):
    monkeypatch.delenv("PYTEST_DISABLE_PLUGIN_AUTOLOAD")
    grouped = """
        import os, pytest
        @pytest.mark.xdist_group("till")
        def test_grouped(): assert os.environ["PYTEST_XDIST_WORKER"] and "TESTTAPE_REQUEST" not in os.environ
        def test_unasked(): assert False
        """
    lay_out(tmp_path, {**PRICES, "test_more.py": grouped, **options(
        "-n2 --dist loadgroup --cov --cov-report=xml --cov-report=term --junitxml=out/j.xml")})
    chosen = "test_more.py::test_grouped", "test_total.py::test_total", "test_halve.py::test_halve"
    done = run(tmp_path, *(f"--test={name}" for name in chosen))
    assert done.returncode == 0, done.stdout + done.stderr
    assert junit_cases(tmp_path / "out/j.xml") == ["test_grouped@till", "test_halve", "test_total"]
    assert outcomes_in(tmp_path)["test_more.py::test_grouped"] == "passed"
    assert re.search(r"prices.py +4 +0 +100%", done.stdout)
    assert "testtape_" not in (tmp_path / "coverage.xml").read_text()


def test_a_worker_of_xdist_that_dies_while_it_collects_does_not_hang_the_run(tmp_path):
    lay_out(tmp_path, {**options(f"{XDIST} -n2"), "test_a.py": """
        import os
        if os.environ["PYTEST_XDIST_WORKER"] == "gw0": os._exit(3)
        def test(): pass
        """})
    done = run(tmp_path)
    assert done.returncode == 2 and "a worker of xdist ended while it collected" in done.stderr


def test_a_secret_among_the_projects_own_arguments_is_masked(tmp_path):
    lay_out(tmp_path, {**options("--api-token=k8Jq2LmX0pZt"), "test_a.py": """
        def test(pytestconfig): assert not pytestconfig.option.api_token
        """, "conftest.py": "def pytest_addoption(parser): parser.addoption('--api-token')\n"})
    for start in lambda: record(tmp_path, *PYTEST), lambda: run(tmp_path):
        assert start().returncode == 1
        assert "k8Jq2LmX0pZt" not in json.dumps(results_in(tmp_path))


@pytest.mark.parametrize("flags", [[], SPREAD], ids=["native", "spread"])
def test_a_coverage_threshold_holds_for_all_hosts_together(tmp_path, flags):
    lay_out(tmp_path, {**PRICES, **options(f"{COV} --cov=prices --cov-fail-under=100 --junitxml=j.xml")})
    done = run(tmp_path, *flags)
    assert done.returncode == 0, done.stdout + done.stderr
    assert len(set(worker_of(tmp_path).values())) == (2 if flags else 1)
    assert junit_cases(tmp_path / "j.xml") == ["test_halve", "test_total"]
    assert [file.name for file in tmp_path.glob(".coverage*")] == [".coverage"]
    lay_out(tmp_path, {"prices.py": PRICES["prices.py"] + "def refund(price):\n    return -price\n"})
    assert run(tmp_path, *flags).returncode == 1
    (error,) = set(errors_in(tmp_path))
    assert error.endswith("the tests cover 83.33% of the code, and the project requires 100%")


def test_neither_a_retry_nor_a_listing_touches_the_reports(tmp_path):
    lay_out(tmp_path, {**PRICES, "test_once.py": ONCE,
                       **options(f"{COV} --cov=prices --cov-fail-under=100 --junitxml=j.xml")})
    done = run(tmp_path, "--retries", "1")
    assert done.returncode == 0, done.stdout
    output_of("discover", ".", cwd=tmp_path)
    output_of("run", "--dry-run", cwd=tmp_path)
    assert junit_cases(tmp_path / "j.xml") == ["test_halve", "test_once", "test_total"]
    assert bare(tmp_path, PYTHON, "-m", "coverage", "report", "--fail-under=100").returncode == 0


@pytest.mark.parametrize("flags", [[], SPREAD], ids=["native", "spread"])
def test_an_exit_status_that_a_hook_sets_fails_the_run(tmp_path, flags):
    hook = "def pytest_sessionfinish(session):\n    print('\\na till is open')\n    session.exitstatus = 7\n"
    assert run(lay_out(tmp_path, {**PRICES, **options(""), "conftest.py": hook}), *flags).returncode == 1
    assert set(outcomes_in(tmp_path).values()) == {"passed"}
    (error,) = set(errors_in(tmp_path))
    assert error.endswith("no test failed, but pytest exited with code 7: a till is open")


def test_a_flaky_test_does_not_hide_the_exit_status_of_a_hook(tmp_path):
    hook = "def pytest_sessionfinish(session): session.exitstatus = 1\n"
    lay_out(tmp_path, {**PRICES, **options(""), "conftest.py": hook, "test_once.py": ONCE})
    assert run(tmp_path, "--retries", "1").returncode == 1
    assert "no test failed, but pytest exited with code 1" in errors_in(tmp_path)[0]


def test_the_last_words_of_a_long_output_are_the_reason(tmp_path):
    hook = "def pytest_sessionfinish(session):\n    print('\\nstill open')\n    session.exitstatus = 7\n"
    noisy = "def test(): print('noise\\n' * 2**19)\n"
    lay_out(tmp_path, {**options("-s"), "test_a.py": noisy, "conftest.py": hook})
    assert run(tmp_path).returncode == 1
    assert errors_in(tmp_path)[0].endswith("still open")


def test_a_hook_that_objects_only_to_a_part_of_the_tests_does_not_fail_a_spread_run(tmp_path):
    hook = "def pytest_sessionfinish(session):\n    session.exitstatus = int(session.testscollected < 2)\n"
    done = run(lay_out(tmp_path, {**PRICES, **options(""), "conftest.py": hook}), *SPREAD)
    assert done.returncode == 0 and "to confirm that" in done.stderr


@pytest.mark.parametrize("files, outcomes, cause", [
    ({**options("-x"), "test_a.py": THREE.format("assert 0")}, ["passed", "failed", "not-run"],
     "stopping after 1 failures"),
    ({**options(""), "test_a.py": "import pytest\n" + THREE.format("pytest.exit('bye')")},
     ["passed", None, "not-run"], "pytest.exit stopped the run: bye"),
    ({**options("-W error"), "test_a.py": THREE.format("pass"),
      "test_b.py": "import warnings\nwarnings.warn('old')\n"}, ["not-run"] * 4, "1 error during collection"),
], ids=["maxfail", "exit", "collection"])
def test_where_pytest_stops_the_run_stops(tmp_path, files, outcomes, cause):
    native = bare(lay_out(tmp_path, files), *PYTEST, "-rA")
    assert native.returncode != 0 and native.stdout.count("PASSED") == outcomes.count("passed")
    assert run(tmp_path).returncode == 1
    assert list(outcomes_in(tmp_path).values()) == outcomes
    assert cause in why(tmp_path, "test_third")


def test_a_failure_that_stopped_pytest_and_then_passes_does_not_hide_the_rest(tmp_path):
    lay_out(tmp_path, {**options("-x"), "test_a.py": """
        import pathlib
        def test_once(): assert pathlib.Path("warm").exists() or pathlib.Path("warm").touch()
        def test_broken(): assert False
        """})
    assert run(tmp_path, "--retries", "1").returncode == 1


@pytest.mark.parametrize("source", ["def check(): pass\n", "import pytest\npytest.importorskip('no_such')\n"],
                         ids=["no-test", "all-skipped"])
def test_a_run_that_collects_nothing_fails(tmp_path, source):
    assert bare(lay_out(tmp_path, {**options(""), "test_a.py": source}), *PYTEST).returncode == 5
    assert run(tmp_path).returncode == 1


@pytest.mark.parametrize("files", [
    {"pytest.ini": "[pytest]\ntestpaths = tests\n"}, {"tox.ini": "[pytest]\nnorecursedirs = example\n"},
    options("--ignore=example"), {**options(""), "conftest.py": "collect_ignore = ['example']\n"},
], ids=["testpaths", "norecursedirs", "ignore", "conftest"])
def test_a_project_that_pytest_keeps_out_is_not_run(tmp_path, files):
    lay_out(tmp_path, {**files, "tests/test_a.py": "def test(): pass\n",
                       "example/pytest.ini": "", "example/test_b.py": "import not_installed\n"})
    assert run(tmp_path).returncode == 0
    assert list(results_in(tmp_path)) == ["tests/test_a.py::test"]


def test_a_package_without_test_settings_belongs_to_the_pytest_around_it(tmp_path):
    lay_out(tmp_path, {**options(""), "prices.py": PRICES["prices.py"], "mail/setup.py": "",
                       "mail/test_total.py": PRICES["test_total.py"]})
    assert run(tmp_path).returncode == 0
    assert outcomes_in(tmp_path) == {"mail/test_total.py::test_total": "passed"}


def test_an_example_without_tests_does_not_cost_a_second_import(tmp_path):
    lay_out(tmp_path, {"setup.py": "", "example/setup.py": "",
                       "test_a.py": "open('imports', 'a').write('+')\ndef test(): pass\n"})
    assert run(tmp_path).returncode == 0
    assert (tmp_path / "imports").read_text() == "+"


def test_the_order_that_a_hook_gives_is_kept_and_a_test_that_it_drops_late_is_no_fault(tmp_path):
    lay_out(tmp_path, {**options(""), "test_a.py": THREE.format("assert 0"), "conftest.py": """
        def pytest_collection_modifyitems(items): items.reverse()
        def pytest_collection_finish(session): del session.items[1]
        """})
    for start in lambda: record(tmp_path, *PYTEST), lambda: run(tmp_path):
        assert start().returncode == 0 and findings_in(tmp_path) == []
        assert [row["name"] for row in events_in(tmp_path, "TestStarted")] == [
            "test_a.py::test_third", "test_a.py::test_first"]
        assert "kept pytest from running it" in why(tmp_path, "test_second")


def test_each_deselected_case_keeps_its_name_its_marks_and_its_reason(tmp_path):
    lay_out(tmp_path, {**options("-m 'not slow' --deselect test_a.py::test[1]"), "test_a.py": """
        import pytest
        @pytest.mark.slow
        @pytest.mark.parametrize("n", [1, 2, 3, pytest.param(4, marks=pytest.mark.night), "a::b"])
        def test(n): pass
        def test_kept(): pass
        """})
    assert record(tmp_path, *PYTEST).returncode == 0
    assert list(outcomes_in(tmp_path)) == [
        "test_a.py::test_kept", *(f"test_a.py::test[{n}]" for n in (1, 2, 3, 4, "a::b"))]
    assert "--deselect" in why(tmp_path, "test[1]") and '-m "not slow"' in why(tmp_path, "test[3]")
    listed = rows_of("SELECT name FROM events WHERE name LIKE '%::test[%' AND data LIKE '%\"night\"%'",
                     "p.tape", cwd=tmp_path)
    assert [row["name"] for row in listed] == ["test_a.py::test[4]"]


def test_a_test_that_a_plugin_reruns_has_its_last_outcome(tmp_path):
    lay_out(tmp_path, {**options(""), "test_once.py": ONCE, "conftest.py": """
        from _pytest.runner import runtestprotocol
        def pytest_runtest_protocol(item, nextitem):
            for last in False, True:
                item.ihook.pytest_runtest_logstart(nodeid=item.nodeid, location=item.location)
                for report in runtestprotocol(item, nextitem=nextitem, log=False):
                    if report.failed and not last:
                        report.outcome = "rerun"
                    item.ihook.pytest_runtest_logreport(report=report)
            return True
        """})
    for start in lambda: record(tmp_path, *PYTEST), lambda: run(tmp_path):
        assert start().returncode == 0 and errors_in(tmp_path) == []
        assert outcomes_in(tmp_path) == {"test_once.py::test_once": "passed"}
        (tmp_path / "warm").unlink()


def test_the_report_of_a_plugin_has_the_tests_of_all_hosts(tmp_path):
    lay_out(tmp_path, {**PRICES, **options("-p pages --html=page"), "pages.py": """
        import pathlib
        passed = []
        def pytest_addoption(parser): parser.addoption("--html", dest="htmlpath")
        def pytest_runtest_logreport(report):
            if report.when == "call" and report.passed: passed.append(report.head_line)
        def pytest_sessionfinish(session):
            if path := session.config.option.htmlpath: pathlib.Path(path).write_text(" ".join(sorted(passed)))
        """, "conftest.py": "def pytest_sessionstart(): open('sessions', 'a').write('+')\n"})
    assert run(tmp_path, *SPREAD).returncode == 0
    assert (tmp_path / "page").read_text() == "test_halve test_total"
    assert (tmp_path / "sessions").read_text() == "+++"  # The listing, and two hosts.


@pytest.mark.parametrize("plugins", ["", f"{XDIST} -n1"], ids=["alone", "xdist"])
def test_a_crash_under_pytest_forked_is_one_failure(tmp_path, plugins):
    lay_out(tmp_path, {**options(f"-p pytest_forked --forked {plugins}"),
                       "test_a.py": "import os\n" + THREE.format("os.kill(os.getpid(), 9)")})
    for start in lambda: record(tmp_path, *PYTEST), lambda: run(tmp_path):
        assert start().returncode == 1
        assert list(outcomes_in(tmp_path).values()) == ["passed", "failed", "passed"]


def test_a_broken_conftest_is_named_by_record_and_by_run(tmp_path):
    lay_out(tmp_path, {**options(""), "conftest.py": "import gone\n"})
    cause = "conftest.py cannot be loaded: ModuleNotFoundError: No module named 'gone', at conftest.py:1"
    assert record(tmp_path, *PYTEST).returncode == 4
    assert errors_in(tmp_path)[0] == cause
    assert testtape("check", "p.tape", cwd=tmp_path).returncode == 1
    done = run(tmp_path)
    assert done.returncode == 2 and cause in done.stderr


def test_ties_keep_tests_in_one_host(tmp_path):
    plain = "import pytest\n{}\ndef test_one(): pass\nclass TestTwo:\n    def test(self): pass\n"
    lay_out(tmp_path, {
        **options(""),
        "test_a.py": plain.format("@pytest.fixture(scope='module', autouse=True)\ndef shared(): pass"),
        "test_b.py": plain.format("@pytest.mark.order(2)"),
        "test_c.py": plain.format("@pytest.mark.order(1)\n@pytest.mark.xdist_group('till')"),
        "test_d.py": plain.format("@pytest.mark.xdist_group('till')"),
        "test_e.py": plain.format("@pytest.mark.dependency()"),
        "test_f.py": plain.format(
            "@pytest.mark.dependency(depends=['test_e.py::test_one'], scope='session')")})
    plan = json.loads(output_of("run", "-j12", "--strategy", "smart", "--dry-run", "--json", cwd=tmp_path))
    hosts = ["".join(sorted(name[5] for name in batch["tests"])) for batch in plan["batches"]]
    assert sorted(hosts) == ["aa", "bbccd", "d", "eeff"]


NOTING = """
    import pathlib
    from django.db import connection
    from django.test import TransactionTestCase

    class {0}(TransactionTestCase):
        def test(self):
            pathlib.Path("{0}.name").write_text(connection.settings_dict["NAME"])
            {0}.wait()

        @staticmethod
        def wait():
            import time
            for _ in range(3000):
                if len(list(pathlib.Path().glob("*.name"))) == 2:
                    return
                time.sleep(0.01)
    """


@pytest.mark.parametrize("files", [
    {}, {"pytest.ini": "[pytest]\naddopts = -p pytest_django.plugin --ds settings\n"}
], ids=["manage.py", "pytest-django"])
def test_each_host_has_its_own_django_database(tmp_path, monkeypatch, files):
    monkeypatch.setenv("BOOKS_DATABASE", "books.db")
    lay_out(tmp_path, {**SITE, **files, "books/tests.py": "", "books/test_a.py": NOTING.format("A"),
                       "books/test_b.py": NOTING.format("B")})
    done = run(tmp_path, *SPREAD)
    assert done.returncode == 0, done.stdout
    assert sorted(file.read_text() for file in tmp_path.glob("*.name")) == ["books.db", "books_host2.db"]
    assert list(tmp_path.glob("*.db")) == []


@pytest.mark.parametrize("vendor, test, names", [
    ("postgresql", {}, {"NAME": "test_shop_host2"}), ("mysql", {"NAME": "t"}, {"NAME": "t_host2"}),
    ("mysql", {"MIRROR": "default"}, {}), ("sqlite", {"NAME": ":memory:"}, {}),
    ("oracle", {"DATAFILE": "a.dbf"}, {"USER": "test_ann_host2", "TBLSPACE": "test_ann_host2",
                                       "TBLSPACE_TMP": "test_ann_temp_host2", "DATAFILE": "a_host2.dbf"}),
])
def test_the_names_of_a_second_hosts_databases(monkeypatch, vendor, test, names):
    monkeypatch.setitem(sys.modules, "testtape_pipe", SimpleNamespace(HOST=2))
    own_names = runpy.run_path(str(ROOT / "live/python/shipped/testtape_databases.py"))["own_names"]
    settings = {"ENGINE": vendor, "NAME": "shop", "USER": "ann", "TEST": test}
    assert own_names(SimpleNamespace(vendor=vendor, settings_dict=settings)) == names


def test_a_failed_system_check_of_django_runs_no_test(tmp_path):
    model = SITE["books/models.py"].replace("TextField()", "DecimalField()")
    assert run(lay_out(tmp_path, {**SITE, "books/models.py": model})).returncode == 1
    assert set(outcomes_in(tmp_path).values()) == {"not-run"}
    (error,) = errors_in(tmp_path)
    assert "fields.E130" in error


def test_djangos_own_parallel_mode_runs_the_chosen_tests(tmp_path):
    lay_out(tmp_path, {**SITE, "books/tests.py": """
        import multiprocessing, unittest
        class A(unittest.TestCase):
            def test_in_worker(self): assert multiprocessing.parent_process()
        class B(unittest.TestCase):
            def test_unasked(self): self.fail()
        """})
    assert run(tmp_path, "--test", "books.tests.A", "--", "--parallel=2").returncode == 0
    assert list(outcomes_in(tmp_path).values()) == ["passed", "not-run"]


@pytest.mark.parametrize("files, command", [(UNITTEST, ["-m", "unittest"]), (SITE, ["manage.py", "test"])],
                         ids=["unittest", "django"])
def test_an_unexpected_success_counts_as_it_does_for_the_runner(tmp_path, files, command):
    lay_out(tmp_path, {**files, "books/tests.py": "", "test_a.py": """
        import unittest
        class T(unittest.TestCase):
            @unittest.expectedFailure
            def test(self): pass
        """})
    assert run(tmp_path).returncode == bare(tmp_path, PYTHON, *command).returncode


def test_a_module_with_a_set_up_stays_whole_in_unittest(tmp_path):
    lay_out(tmp_path, {**UNITTEST, "test_a.py": """
        import unittest
        def setUpModule(): pass
        class A(unittest.TestCase):
            def test(self): pass
        class B(A): pass
        """})
    assert run(tmp_path, *SPREAD).returncode == 0
    assert set(worker_of(tmp_path).values()) == {"1"}
