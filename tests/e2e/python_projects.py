"""Small Python projects, and what the tests of the Python provider share."""

import json
import os
import sys
from pathlib import Path
from textwrap import dedent

import pytest

from harness import output_of, rows_of, testtape

PYTHON = sys.executable
PYTEST = [PYTHON, "-m", "pytest", "-p", "no:cacheprovider"]

SHOP = {
    "pytest.ini": "[pytest]\nmarkers = slow\n",
    "shop.py": """
        def total(prices):
            if not prices:
                return 0
            return sum(prices)


        def refund(price):
            return -price
        """,
    "tests/test_cart.py": """
        import logging
        import sys

        import pytest

        import shop


        @pytest.fixture
        def leaky():
            yield
            raise OSError("the drawer is stuck")


        class TestTotal:
            @pytest.mark.parametrize("prices", [[1], [1, 2]], ids=["one", "a::b"])
            def test_sum(self, prices):
                assert shop.total(prices) == sum(prices)

            def test_wrong(self, record_property):
                print("counting")
                logging.warning("low on coins")
                record_property("attachment", "receipt.txt")
                assert shop.total([1]) == 2


        def test_teardown(leaky):
            pass


        @pytest.mark.skipif(sys.platform != "plan9", reason="needs its file system")
        def test_plan9():
            pass


        @pytest.mark.skipif("sys.platform == 'plan9'")
        def test_elsewhere():
            pass


        @pytest.mark.xfail(reason="rounding")
        def test_known():
            assert 0.1 + 0.2 == 0.3
        """,
    "tests/test_jobs.py": """
        import pytest

        import shop


        def test_night():
            assert shop.total([]) == 0


        @pytest.mark.slow
        def test_stocktake():
            pass


        @pytest.mark.skip(reason="not written")
        def test_later():
            pass
        """,
}
SHOP_OUTCOMES = {
    "tests/test_cart.py::TestTotal::test_sum[one]": "passed",
    "tests/test_cart.py::TestTotal::test_sum[a::b]": "passed",
    "tests/test_cart.py::TestTotal::test_wrong": "failed",
    "tests/test_cart.py::test_teardown": "failed",
    "tests/test_cart.py::test_plan9": "skipped",
    "tests/test_cart.py::test_elsewhere": "passed",
    "tests/test_cart.py::test_known": "skipped",
    "tests/test_jobs.py::test_night": "passed",
    "tests/test_jobs.py::test_stocktake": "passed",
    "tests/test_jobs.py::test_later": "skipped",
}

BANK = {
    "pyproject.toml": '[tool.testtape]\nframework = "unittest"\n',
    "bank.py": "def fee(amount):\n    return 1\n\n\ndef interest(amount):\n    return 0\n",
    "checks/__init__.py": "",
    "checks/test_bank.py": """
        import os
        import unittest

        import bank


        class Fees(unittest.TestCase):
            def test_flat(self):
                os.write(1, b"by descriptor\\n")
                self.assertEqual(bank.fee(5), 1)

            def test_rows(self):
                for amount in range(3):
                    with self.subTest(amount=amount):
                        self.assertNotEqual(amount, 1)

            @unittest.skipIf(os.sep == "/", "for drive letters")
            def test_drives(self):
                pass

            @unittest.expectedFailure
            def test_known(self):
                self.fail()

            @unittest.expectedFailure
            def test_mended(self):
                pass


        class Vault(unittest.TestCase):
            @classmethod
            def setUpClass(cls):
                raise OSError("it is locked")

            def test_open(self):
                pass
        """,
}
BANK_OUTCOMES = {
    "checks.test_bank.Fees.test_drives": "skipped",
    "checks.test_bank.Fees.test_flat": "passed",
    "checks.test_bank.Fees.test_known": "passed",
    "checks.test_bank.Fees.test_mended": "failed",
    "checks.test_bank.Fees.test_rows": "failed",
    "checks.test_bank.Vault.test_open": "not-run",
}

SITE = {
    "manage.py": """
        import os
        import sys

        from django.core.management import execute_from_command_line

        if __name__ == "__main__":
            os.environ.setdefault("DJANGO_SETTINGS_MODULE", "settings")
            execute_from_command_line(sys.argv)
        """,
    "settings.py": """
        import os

        SECRET_KEY = "for tests"
        INSTALLED_APPS = ["books"]
        DEFAULT_AUTO_FIELD = "django.db.models.AutoField"
        TEST_RUNNER = "books.runner.Own"
        DATABASES = {"default": {"ENGINE": "django.db.backends.sqlite3", "NAME": ":memory:",
                                 "TEST": {"NAME": os.environ.get("BOOKS_DATABASE")}}}
        """,
    "books/__init__.py": "",
    "books/runner.py": """
        import os

        from django.test.runner import DiscoverRunner


        class Own(DiscoverRunner):
            def setup_test_environment(self):
                os.environ["OWN_RUNNER"] = "yes"
                super().setup_test_environment()
        """,
    "books/models.py": """
        from django.db import models


        class Book(models.Model):
            title = models.TextField()
        """,
    "books/tests.py": """
        import os
        import pathlib

        from django.test import SimpleTestCase, TestCase, tag

        from books.models import Book


        class Shelf(TestCase):
            def test_stores(self):
                pathlib.Path("ran").touch()
                Book.objects.create(title="Emma")
                self.assertEqual(Book.objects.count(), 1)

            @tag("slow")
            def test_miscounts(self):
                self.assertEqual(Book.objects.count(), 7)


        class Runner(SimpleTestCase):
            def test_is_the_projects(self):
                self.assertEqual(os.environ["OWN_RUNNER"], "yes")
        """,
}
SITE_OUTCOMES = {
    "books.tests.Shelf.test_stores": "passed",
    "books.tests.Shelf.test_miscounts": "failed",
    "books.tests.Runner.test_is_the_projects": "passed",
}


def lay_out(folder, files):
    for name, text in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(dedent(text).lstrip("\n"), encoding="utf-8")
    return folder


@pytest.fixture(autouse=True, scope="module")
def plain_environment():
    """This interpreter is the python3 on PATH, and pytest starts without plugins, which is quicker."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("PYTEST_DISABLE_PLUGIN_AUTOLOAD", "1")
        patch.setenv("PATH", str(Path(PYTHON).parent), prepend=os.pathsep)
        for name in "VIRTUAL_ENV", "CONDA_PREFIX", "PYTHONPATH", "PYTEST_ADDOPTS":
            patch.delenv(name, raising=False)
        yield


def record(folder, *command, flags=()):
    return testtape("record", "--force", "-o", "p.tape", *flags, "--", *command, cwd=folder)


def run(folder, *arguments):
    return testtape("run", "--force", "-o", "p.tape", *arguments, cwd=folder)


def runs_in(folder, tape="p.tape"):
    return json.loads(output_of("explain", "--json", tape, cwd=folder))["runs"]


def outcomes_in(folder, tape="p.tape"):
    tests = [test for each in runs_in(folder, tape) for test in each["tests"]]
    outcomes = {test["name"]: test["outcome"] for test in tests}
    assert len(outcomes) == len(tests)
    return outcomes


def findings_in(folder, tape="p.tape"):
    return [finding for each in runs_in(folder, tape) for finding in each["findings"]]


def why(folder, test):
    """On one line."""
    return " ".join(output_of("why", test, "p.tape", cwd=folder).split())


def events_in(folder, kind, tape="p.tape"):
    return rows_of(f"SELECT * FROM events WHERE kind = '{kind}'", tape, cwd=folder)


def results_in(folder, tape="p.tape"):
    return {row["name"]: json.loads(row["data"]) for row in events_in(folder, "TestFinished", tape)}


def fields_of(data):
    return {field["name"]: field["value"] for field in data["payload"]["fields"]}


def coverage_in(folder, tape="p.tape"):
    files = [fields_of(json.loads(row["data"])) for row in events_in(folder, "Opaque", tape)]
    return {file["file"]: file for file in files}
