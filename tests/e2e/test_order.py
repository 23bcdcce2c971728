"""bisect, run --shuffle, --in-order, --failures-first and --budget, on pytest and unittest."""

import json
import shlex
import signal
import subprocess

import pytest

from harness import BINARY, output_of, testtape
from python_projects import lay_out, plain_environment, record  # noqa: F401

SHOP = """
    import os
    import random
    import time

    ran = set()

    def step(name):
        ran.add(name)
        with open(os.path.join(os.path.dirname(__file__), "ran.txt"), "a") as log:
            print(name, file=log)
        time.sleep(float(os.environ.get("PAUSE", 0)))

    def judge(name):
        step(name)
        kind, *others = os.environ.get("PLOT", "none").split()
        fails = {"after": ran.issuperset(others), "needs": not ran.issuperset(others), "always": True,
                 "random": random.random() < 0.5}
        if fails.get(kind):
            raise ValueError("the till is wrong")
"""
VICTIM = "test_z.py::test_victim"


def shop_of(folder, count):
    steps = "".join(f"def test_{n}(): shop.step('{n}')\n" for n in range(count))
    return lay_out(folder, {"pytest.ini": "[pytest]\n", "shop.py": SHOP, "test_a.py": "import shop\n" + steps,
                            "test_z.py": "import shop\ndef test_victim(): shop.judge('victim')\n"})


@pytest.fixture
def shop(tmp_path):
    return shop_of(tmp_path, 6)


def bisected(folder, *arguments):
    return json.loads(output_of("bisect", *arguments, "--json", cwd=folder, timeout=600))


def exit_of(command, folder):
    return testtape(*shlex.split(command)[1:], cwd=folder).returncode


def ran_in(folder, *arguments):
    (folder / "ran.txt").unlink(missing_ok=True)
    done = testtape("run", *arguments, cwd=folder)
    return done, (folder / "ran.txt").read_text().split()


def test_a_recorded_failure_leads_to_its_culprit_and_to_no_other_test(shop, monkeypatch):
    monkeypatch.setenv("PLOT", "after 2")
    record(shop, "python3", "-m", "pytest")
    said = output_of("bisect", "victim", "p.tape", cwd=shop)
    assert f"{VICTIM} passes alone, and fails after this test:\n  test_a.py::test_2\n" in said
    assert "the till is wrong" in said and not any(f"test_{n}" in said for n in (0, 1, 3, 4, 5))
    assert exit_of(said.partition("To see it fail:\n")[2].splitlines()[0], shop) == 1


def test_a_needed_test_is_found_without_any_tape(shop, monkeypatch):
    monkeypatch.setenv("PLOT", "needs 4")
    found = bisected(shop, "victim", "-j", "2")
    assert (found["verdict"], found["culprits"]) == ("needs", ["test_a.py::test_4"])
    assert (exit_of(found["command"], shop), exit_of(found["passing_command"], shop)) == (1, 0)


@pytest.mark.parametrize("plot, verdict", [("always", "fails-alone"), ("none", "passes")])
def test_a_result_that_no_order_changes_has_no_culprit(shop, monkeypatch, plot, verdict):
    monkeypatch.setenv("PLOT", plot)
    assert "bisect" not in testtape("run", cwd=shop).stdout
    found = bisected(shop, "victim")
    assert (found["verdict"], found["culprits"]) == (verdict, [])


@pytest.mark.full
@pytest.mark.parametrize("plot, most", [("after 617", 15), ("after 17 803", 40)])
def test_culprits_among_a_thousand(tmp_path, monkeypatch, plot, most):
    monkeypatch.setenv("PLOT", plot)
    testtape("run", cwd=shop_of(tmp_path, 1000))
    found = bisected(tmp_path, "victim")
    assert found["culprits"] == [f"test_a.py::test_{n}" for n in plot.split()[1:]] and found["trials"] <= most


def test_a_skipped_test_cannot_be_judged(tmp_path):
    lay_out(tmp_path, {"test_s.py": "import pytest\ndef test_later(): pytest.skip('not yet')\n"})
    done = testtape("bisect", "later", cwd=tmp_path)
    assert done.returncode == 2 and "could not be judged" in done.stdout and "not yet" in done.stdout


def test_ctrl_c_gives_the_smallest_set_so_far(shop, monkeypatch):
    monkeypatch.setenv("PLOT", "after 5")
    monkeypatch.setenv("PAUSE", "0.05")
    process = subprocess.Popen([BINARY, "bisect", "victim", "--json"], cwd=shop, text=True,
                               stdout=subprocess.PIPE, stderr=subprocess.PIPE)
    assert any("trial 3:" in line for line in process.stderr)
    process.send_signal(signal.SIGINT)
    found = json.loads(process.communicate(timeout=60)[0])
    assert process.returncode == -signal.SIGINT and found["interrupted"] and not found["confirmed"]
    assert found["culprits"][-1] == "test_a.py::test_5" and len(found["culprits"]) <= 3


@pytest.mark.parametrize("framework", ["pytest", "unittest"])
def test_a_shuffle_repeats_by_its_seed_and_its_tape_serves_bisect(tmp_path, monkeypatch, framework):
    cases = "".join(f"    def test_{n}(self): shop.step('{n}')\n" for n in range(4))
    cases += "    def test_0_victim(self): shop.judge('victim')\n"
    lay_out(tmp_path, {"shop.py": SHOP,
                       "test_till.py": f"import shop, unittest\nclass Till(unittest.TestCase):\n{cases}"})
    monkeypatch.setenv("PLOT", "after 3")
    flags = "--python-framework", framework
    seed, done, order = next((seed, *run) for seed in map(str, range(20))
                             if (run := ran_in(tmp_path, "--shuffle", seed, *flags))[0].returncode)
    assert sorted(order) == ["0", "1", "2", "3", "victim"] and "testtape bisect" in done.stdout
    assert ran_in(tmp_path, "--shuffle", seed, *flags)[1] == order
    found = bisected(tmp_path, "victim")
    assert [name[-6:] for name in found["culprits"]] == ["test_3"]
    assert exit_of(found["command"], tmp_path) == 1


def test_run_explain_and_why_point_to_bisect_once_the_test_has_passed_alone(shop, monkeypatch):
    monkeypatch.setenv("PLOT", "after 2")
    assert testtape("run", "--test", VICTIM, cwd=shop).returncode == 0
    for words in ["run"], ["explain"], ["why", "victim"]:
        assert f"testtape bisect {VICTIM}" in testtape(*words, cwd=shop).stdout.replace("'", "")


def test_the_likeliest_failures_run_first_and_a_budget_lists_the_rest(shop, monkeypatch):
    monkeypatch.setenv("PLOT", "always")
    ran_in(shop)
    monkeypatch.setenv("PLOT", "none")
    done, order = ran_in(shop, "--failures-first")
    assert done.returncode == 0 and order == ["victim", *"012345"]

    monkeypatch.setenv("PAUSE", "600")
    done = testtape("run", "--budget", "0.5s", "--json", cwd=shop)
    summary = json.loads(done.stdout)
    assert done.returncode == 1 and summary["passed"] == 0 and summary["not_run"] >= 6


@pytest.mark.parametrize("words", [
    ["--budget", "soon"], ["--budget", "0"], ["--shuffle", "x"], ["--in-order"]])
def test_wrong_flags_are_named(shop, words):
    done = testtape("run", *words, cwd=shop)
    assert done.returncode == 2 and words[0] in done.stderr
