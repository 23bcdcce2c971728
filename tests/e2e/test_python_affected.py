"""`run --affected` on pytest, and all of it that is the same for every framework."""

import shutil
import sqlite3
from contextlib import closing

import pytest

from choices import affected, chosen, edit, why
from harness import output_of, rows_of, testtape
from python_projects import lay_out
from python_projects import plain_environment  # noqa: F401

SHOP = {
    "pytest.ini": "[pytest]\npythonpath = .\n",
    "rates.txt": "7",
    "shop.py": """
        import functools
        LIMIT = 10

        def add(a, b):
            return a + b

        def tax(price):
            return price // 5

        def table():
            return [1, 2]

        TABLE = table()

        def square(n):
            return n * n

        cached_square = functools.lru_cache(None)(square)

        def stock():
            return 3

        def count():
            return 4

        class Store:
            size = None
            def items(self):
                if self.size is None:
                    self.size = count()
                return self.size

        def rate():
            with open("rates.txt") as file:
                return int(file.read())

        def greet():
            return "hello"
        """,
    "test_cart.py": """
        import subprocess, sys, pytest, shop

        def test_adds(): assert shop.add(1, 2) == 3
        @pytest.mark.parametrize("price", [10, 14])
        def test_taxes(price): assert shop.tax(price) == 2
        def test_rate(): assert shop.rate() == 7
        @pytest.mark.skipif(len("ab") == 2, reason="later")
        def test_later(): assert False
        """,
    "test_stock.py": """
        import pytest, shop

        @pytest.fixture(scope="module")
        def shelf(): yield shop.stock()
        @pytest.fixture(scope="session")
        def store(): return shop.Store()

        def test_first(shelf): assert shelf == 3
        def test_second(shelf): assert shelf == 3
        def test_fills(store): assert store.items() == 4
        def test_uses(store): assert store.items() == 4
        def test_squares(): assert shop.cached_square(3) == shop.square(3)
        def test_cached(): assert shop.cached_square(3) == 9
        """,
}
ALL = 11
TAXES = {"test_cart.py::test_taxes[10]", "test_cart.py::test_taxes[14]"}


@pytest.fixture(scope="module")
def mapped(tmp_path_factory, plain_environment):  # noqa: F811
    folder = lay_out(tmp_path_factory.mktemp("mapped"), SHOP)
    done = affected(folder, "-o", "map.tape")
    assert (done.returncode, len(done.outcomes)) == (0, ALL)
    assert "there is no map yet, so all 11 tests run. Mapping runs each test twice" in done.stderr
    return folder


@pytest.fixture
def shop(mapped, tmp_path):
    """In another folder, as on another machine."""
    return shutil.copytree(mapped, tmp_path / "elsewhere", ignore=shutil.ignore_patterns("__pycache__"))


def test_a_comment_runs_nothing(shop):
    edit(shop / "shop.py", ("def add", "# Sums.\n\n\ndef add"))
    done = affected(shop)
    assert (done.returncode, done.outcomes) == (0, {})
    assert "no change affects any of its 11 tests" in done.stderr
    assert "no change since it last ran affects it" in why(shop, "test_adds")
    assert testtape("run", "--affected", "--filter", "nothing", cwd=shop).returncode == 1


def test_the_map_puts_first_what_reaches_a_change_and_leaves_nothing_out(shop):
    edit(shop / "shop.py", ("int(file.read())", "int(file.read()) + 0"))
    output_of("run", "--failures-first", "-o", "first.tape", cwd=shop)
    started = rows_of("SELECT name FROM events WHERE kind = 'TestStarted' ORDER BY id", shop / "first.tape")
    assert started[0]["name"] == "test_cart.py::test_rate" and len({row["name"] for row in started}) == ALL


def test_each_change_chooses_the_tests_that_reach_it(shop):
    edit(shop / "shop.py", ("// 5", "// 4"), ("return 3", "return 30"))
    edit(shop / "test_cart.py", ('"ab"', '"abc"'), ("def test_rate", "def test_new(): pass\ndef test_rate"))
    (shop / "rates.txt").write_text("8")
    assert chosen(shop) == {
        **dict.fromkeys(TAXES, "it reaches shop.py::tax, which has changed"),
        **dict.fromkeys(["test_stock.py::test_first", "test_stock.py::test_second"],
                        "it reaches shop.py::stock, which has changed"),
        "test_cart.py::test_rate": "it reaches the file rates.txt, which has changed",
        "test_cart.py::test_later": "it reaches test_cart.py::test_later, which has changed",
        "test_cart.py::test_new": "it is new, or not in the map"}


@pytest.mark.parametrize("file, old, new, cause", [
    ("shop.py", "LIMIT = 10", "LIMIT = 11", "the top level of shop.py"),
    ("shop.py", "[1, 2]", "[1, 3]", "shop.py::table"),
    ("shop.py", "n * n", "n + n", "shop.py::square"),
    ("shop.py", "return 4", "return 5", "shop.py::count"),
    ("pytest.ini", "pythonpath", "xfail_strict = true\npythonpath", "pytest.ini"),
])
def test_work_that_is_done_once_chooses_all(shop, file, old, new, cause):
    edit(shop / file, (old, new))
    reasons = chosen(shop)
    assert len(reasons) == ALL and cause in reasons["test_cart.py::test_adds"]


def test_a_failure_stays_until_it_passes_and_why_names_its_changes(shop):
    edit(shop / "shop.py", ("a + b", "a - b"))
    assert testtape("run", cwd=shop).returncode == 1
    assert "since it last passed: shop.py::add" in why(shop, "test_adds")
    for _ in range(2):
        assert affected(shop).outcomes == {"test_cart.py::test_adds": "failed"}
    assert "since it last passed: shop.py::add" in why(shop, "test_adds")
    edit(shop / "shop.py", ("a - b", "len(greet()) - 2"))
    assert affected(shop).outcomes == {"test_cart.py::test_adds": "passed"}
    edit(shop / "shop.py", ("hello", "hullo"))
    assert list(chosen(shop)) == ["test_cart.py::test_adds"]


def test_a_test_that_starts_a_process_runs_after_any_change(shop):
    edit(shop / "test_cart.py", ("def test_rate", "def test_child(): subprocess.run('true')\ndef test_rate"))
    assert list(affected(shop).outcomes) == ["test_cart.py::test_child"]
    edit(shop / "shop.py", ("hello", "hullo"))
    assert chosen(shop) == {"test_cart.py::test_child": "it starts a process, and shop.py::greet has changed"}


def test_a_filtered_run_still_owes_the_other_tests(shop):
    edit(shop / "shop.py", ("a + b", "b + a"), ("// 5", "// 5 + 0"))
    assert list(affected(shop, "--filter", "adds").outcomes) == ["test_cart.py::test_adds"]
    assert chosen(shop) == dict.fromkeys(TAXES, "it reaches shop.py::tax, which has changed")


def test_the_maps_of_shards_add_up(shop):
    edit(shop / "shop.py", ("a + b", "b + a"), ("return 3", "return int(3)"))
    (shop / "build").mkdir()
    ran = [affected(shop, f"--shard={k}/2", "--history=map.tape", f"--state=.{k}",
                    "-o", f"build/{k}.tape").outcomes for k in (1, 2)]
    assert sorted(map(len, ran)) == [1, 2]
    output_of("check", "--fail-on", "undetermined", "build", cwd=shop)
    assert chosen(shop, "--history=build") == {}
    assert set(chosen(shop, "--history=build/1.tape")) == set(ran[1])


def test_a_damaged_or_redacted_map_gives_a_message_and_a_full_run(shop):
    output_of("redact", "map.tape", "-o", "redacted.tape", cwd=shop)
    assert "impact/map" in str(rows_of("SELECT * FROM events", "map.tape", cwd=shop))
    events = str(rows_of("SELECT * FROM events", "redacted.tape", cwd=shop))
    assert "impact/map" not in events and "no map yet" not in events
    assert len(chosen(shop, "--history=redacted.tape")) == ALL
    for tape in [shop / "map.tape", *shop.glob(".testtape/tapes/*.tape")]:
        with closing(sqlite3.connect(tape)) as database, database:
            database.execute("UPDATE blocks SET data = substr(data, 1, length(data) - 9)")
    for arguments in ["--history=map.tape", "--state=.other"], []:
        done = affected(shop, *arguments)
        assert (done.returncode, len(done.outcomes)) == (0, ALL)
        assert "a tape that may hold the map cannot be read" in done.stderr
    assert chosen(shop) == {}


def test_the_map_of_another_suite_leaves_nothing_out(mapped, tmp_path):
    other = lay_out(tmp_path, {"pytest.ini": "[pytest]\n", "test_cart.py": "def test_adds(): assert 0"})
    done = testtape("run", "--affected", "--history", mapped / "map.tape", cwd=other)
    assert done.returncode == 1 and "1 failed" in done.stdout and " to run" in done.stderr
    assert (done.stdout + done.stderr).count("def test_adds") == 1


def test_the_configuration_names_what_no_probe_sees(shop):
    (shop / "testtape.toml").write_text('[affected]\nalways = ["test_adds"]\nfiles = ["schema.sql"]\n')
    assert len(affected(shop).outcomes) == ALL
    assert list(chosen(shop)) == ["test_cart.py::test_adds"]
    (shop / "schema.sql").write_text("CREATE TABLE a(b)")
    assert len(chosen(shop)) == ALL
