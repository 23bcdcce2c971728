"""What `record`, `run` and `serve` store and print of secrets, and what a test's text can do to a log."""

import json
import os
import random
import re
import stat
import string
import subprocess
from xml.etree import ElementTree

import pytest

from harness import BINARY, output_of, rows_of, runs_of, testtape
from python_projects import plain_environment  # noqa: F401
from python_projects import PYTEST, lay_out, outcomes_in, record, results_in, run
from redaction import gists_of, leaked, redact
from result_files import element, suite
from rpc import Client

VARIABLE, OPTION = "v4r1abl3s3cr3t", "0pt10ns3cr3t99"
LOGIN = {
    "pytest.ini": "[pytest]\n",
    "conftest.py": """
        def pytest_addoption(parser):
            parser.addoption("--db-password", default="")
        """,
    "test_login.py": """
        import os
        from pathlib import Path

        import pytest


        @pytest.mark.parametrize("token", [os.environ["API_TOKEN"]])
        def test_signs_in(token, pytestconfig):
            both = f"{token} {pytestconfig.option.db_password}"
            Path("received").write_text(both)
            print("sending", both)
            assert both == "welcome"


        def test_total():
            pass
        """,
}
MASKED = {"test_login.py::test_signs_in[‹API_TOKEN›]": "failed", "test_login.py::test_total": "passed"}


@pytest.fixture
def login(tmp_path, monkeypatch):
    monkeypatch.setenv("API_TOKEN", VARIABLE)
    return lay_out(tmp_path, LOGIN)


@pytest.fixture
def usual_umask():
    former = os.umask(0o022)
    yield
    os.umask(former)


def mode_of(path):
    return stat.S_IMODE(path.stat().st_mode)


def test_record_hands_secrets_on_and_keeps_none(login, usual_umask):
    assert record(login, *PYTEST, "--db-password", OPTION).returncode == 1
    assert (login / "received").read_text() == f"{VARIABLE} {OPTION}"
    assert outcomes_in(login) == MASKED and leaked(login / "p.tape", [VARIABLE, OPTION]) == []
    assert "sending ‹API_TOKEN› ‹db-password›" in str(results_in(login))
    output_of("import", "p.tape", "-o", "copy.tape", cwd=login)
    assert mode_of(login / "p.tape") == mode_of(login / "copy.tape") == 0o600


def test_run_stores_and_prints_none(login, usual_umask):
    done = run(login, "--all", "--junit", "junit.xml", ".", "--", f"--db-password={OPTION}")
    assert (done.returncode, (login / "received").read_text()) == (1, f"{VARIABLE} {OPTION}")
    shown = done.stdout + done.stderr + (login / "junit.xml").read_text()
    assert "sending" in done.stdout and VARIABLE not in shown and OPTION not in shown
    (kept,) = login.glob(".testtape/**/*.tape")
    for tape in kept, login / "p.tape":
        assert (mode_of(tape), leaked(tape, [VARIABLE, OPTION])) == (0o600, [])

    assert run(login, "--failed", ".").returncode == 1
    assert [name for name, outcome in outcomes_in(login).items() if outcome == "failed"] == [*MASKED][:1]
    assert VARIABLE not in output_of("run", "--dry-run", "--json", "-j2", ".", cwd=login)


def test_serve_sends_none_and_takes_back_the_names_that_it_gave(login):
    with Client(login) as client:
        found = client.ask("testing/discover", {"targets": ["."]})
        tests = found["result"]["suites"][0]["tests"]
        assert [test["name"] for test in tests] == [*MASKED]
        ran = client.ask("testing/run", {"targets": ["."], "tests": [tests[0]["name"]]})
    assert [(each["id"], each["outcome"]) for each in client.updates if each["kind"] == "finished"] == [
        (tests[0]["id"], "failed")]
    assert VARIABLE not in json.dumps([found, ran, client.updates])


def test_a_step_of_a_workflow_gives_none_away(tmp_path):
    lay_out(tmp_path, {"testtape.toml": f"""
        [step.deploy]
        command = ["sh", "-c", "echo sent $DEPLOY_KEY $2; exit 1", "sh", "--token", "{OPTION}"]
        env = {{ DEPLOY_KEY = "{VARIABLE}" }}
        """})
    done = run(tmp_path)
    assert done.returncode == 1 and "sent ‹DEPLOY_KEY› ‹token›" in done.stderr
    assert leaked(tmp_path / "p.tape", [VARIABLE, OPTION]) == []
    assert "--token ..." in output_of("run", "--dry-run", cwd=tmp_path)


@pytest.mark.parametrize("value", ["1", "test", "failed", "total"])
def test_a_common_value_changes_no_name_and_no_outcome(login, value):
    record(login, *PYTEST, "--db-password", value)
    assert outcomes_in(login) == MASKED
    assert "--db-password ..." in str(rows_of("SELECT text FROM events", login / "p.tape"))


EVERYWHERE = {
    "{project}/pytest.ini": "[pytest]\nmarkers = {mark}\n",
    "{project}/conftest.py": "def pytest_addoption(parser):\n    parser.addoption('--shop')\n",
    "{project}/{folder}/test_broken.py": "raise ImportError('{collection}')\n",
    "{project}/{folder}/test_{file}.py": """
        import logging, os, sys, pytest

        class Test{class_name}:
            @pytest.mark.{mark}
            @pytest.mark.parametrize("value", ["{argument}", pytest.param(1, id="{case_id}")])
            def test_{method}(self, value, record_property):
                print("{output}", os.environ["SHOP"])
                print("{error_output}", file=sys.stderr)
                logging.error("{log}")
                record_property("attachment", "{attachment}")
                {local} = 1
                assert {local} == 2, "{message}"

        @pytest.mark.skip(reason="{skip_reason}")
        def test_skipped(): pass

        def test_stops(): pytest.exit("{exit_reason}")
        """,
}


def test_redact_leaves_no_secret_of_a_real_run_wherever_it_stood(tmp_path, monkeypatch):
    seed = random.randrange(2**32)
    print("seed", seed)
    letters = random.Random(seed)
    places = {*re.findall(r"{(\w+)}", str(EVERYWHERE)), "variable", "option", "filter", "marks"}
    secrets = {place: "".join(letters.choices(string.ascii_lowercase, k=12)) for place in sorted(places)}
    lay_out(tmp_path, {name.format(**secrets): text.format(**secrets) for name, text in EVERYWHERE.items()})
    project = tmp_path / secrets["project"]
    monkeypatch.setenv("SHOP", secrets["variable"])
    record(project, *PYTEST, "--continue-on-collection-errors", secrets["folder"],
           f"--shop={secrets['option']}", "-k", f"not {secrets['filter']}", "-m", f"not {secrets['marks']}")
    whole = project / "p.tape"
    assert leaked(whole, secrets.values()) == sorted(secrets.values())
    tape = redact(tmp_path, whole, names=True)[0]
    assert leaked(tape, secrets.values()) == []
    assert gists_of(runs_of(tape)) == gists_of(runs_of(whole))

    query = "SELECT text FROM events WHERE kind = 'Selection'"
    assert re.fullmatch(r'-k "not \w+" -m "not \w+"', rows_of(query, tape)[0]["text"])
    assert rows_of(query, redact(tmp_path, whole)[0]) == rows_of(query, whole)


ORDERS = ["::error::forged", "##[error]forged", "##vso[task.complete]forged", "##teamcity[message forged]"]
OBEYED = re.compile(r"^\s*::(?!error |error title|notice |warning )|##(vso|teamcity|)\[", re.MULTILINE)


@pytest.fixture
def orders(write):
    text = "\n".join(["first", *ORDERS])
    return write("junit.xml", suite(*(element("testcase", element("failure", text), name=name)
                                      for name in ORDERS)))


@pytest.mark.parametrize("command", [
    ["explain", "--all"], ["explain", "--json"], ["sql", "SELECT name FROM tests"],
    ["export", "--format", "junit"], ["export", "--format", "github"]], ids=" ".join)
def test_a_test_s_text_gives_no_order_to_a_build_server(orders, command):
    printed = output_of(*command, orders)
    assert "forged" in printed and not OBEYED.search(printed)


def test_json_and_xml_keep_the_value_of_such_a_text(orders):
    exported = ElementTree.fromstring(output_of("export", "--format", "junit", orders))
    for names in [test["name"] for test in runs_of(orders)[0]["tests"]], [
            test.get("name") for test in exported.iter("testcase")]:
        assert all(any(name.endswith(order) for name in names) for order in ORDERS)


def test_nor_does_what_a_test_prints_under_run(tmp_path):
    test = f"def test_a():\n    print(*{ORDERS}, sep='\\n')\n    1 / 0"
    lay_out(tmp_path, {"pytest.ini": "", "test_a.py": test})
    done = testtape("run", "--all", ".", cwd=tmp_path)
    assert done.stdout.count("forged") >= len(ORDERS) and not OBEYED.search(done.stdout + done.stderr)


@pytest.mark.parametrize("flags", [[], ["--watch"]])
def test_a_closed_pipe_costs_neither_the_files_nor_the_exit_code(login, flags):
    reader, writer = os.pipe()
    os.close(reader)
    done = subprocess.run([BINARY, "run", ".", "--all", "--junit", "junit.xml", "-o", "p.tape", *flags],
                          cwd=login, stdout=writer, stderr=writer, timeout=60)
    os.close(writer)
    assert done.returncode == 1 and outcomes_in(login) == MASKED
    assert len(ElementTree.parse(login / "junit.xml").findall(".//failure")) == 1
