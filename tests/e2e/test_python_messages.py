"""The reader of TEST_RUN_PIPE, on payloads in the shapes that the VS Code extension's scripts send."""

import json
import os
import re
import shutil
import subprocess

import pytest

from harness import ROOT, testtape
from python_projects import (BANK, BANK_OUTCOMES, PYTHON, SHOP, SHOP_OUTCOMES, coverage_in, events_in,
                             fields_of, findings_in, lay_out, outcomes_in, record, results_in, runs_in)
from python_projects import plain_environment  # noqa: F401


def frame(payload):
    body = json.dumps({"jsonrpc": "2.0", "params": payload})
    return f"content-length: {len(body)}\r\ncontent-type: application/json\r\n\r\n{body}"


def result(key, outcome, test=None):
    entry = {"test": test or key, "outcome": outcome, "message": None, "traceback": None,
             "subtest": key if test else None}
    return frame({"cwd": "/w/shop", "status": "success", "result": {key: entry}, "not_found": None,
                  "error": None})


def tree(file, identity, **members):
    leaf = {"name": "test_a[x::y]", "path": file, "type_": "test", "id_": identity, "runID": identity,
            "lineno": "7"}
    root = {"name": "shop", "path": "/w/shop", "type_": "folder", "id_": "/w/shop", "children": [
        {"name": "t.py", "path": file, "type_": "file", "id_": file, "children": [leaf]}]}
    return frame({"cwd": "/w/shop", "status": "success", "tests": root, **members})


@pytest.fixture
def saved(write, tmp_path):
    return lambda *frames: write("p.tape", "".join(frames)).parent


@pytest.mark.parametrize("payload", [
    tree("/w/shop/t.py", "/w/shop/t.py::test_a[x::y]"),
    tree("t.py", "t.py::test_a[x::y]", payloadVersion=2, pathBase="/w/shop", idBase="/w/shop"),
], ids=["whole", "compact"])
def test_a_discovery_gives_ids_and_places(saved, payload):
    (found,) = events_in(saved(payload), "TestFound")
    assert found["name"] == "t.py::test_a[x::y]"
    assert fields_of(json.loads(found["data"])) == {"file": "/w/shop/t.py", "line": "7"}


def test_the_two_parts_of_a_discovery_with_an_error_are_one_run(saved):
    error = frame({"cwd": "/w/shop", "status": "error", "error": ["ImportError: bank"],
                   "tests": {"name": "", "path": "/w/shop", "type_": "error", "id_": "", "children": []}})
    (run,) = runs_in(saved(error, tree("/w/shop/t.py", "/w/shop/t.py::test_a", error=["ImportError: bank"])))
    assert (len(run["tests"]), [finding["code"] for finding in run["findings"]]) == (1, ["suite-loads"])


def test_every_outcome_has_its_meaning(saved):
    meanings = {"success": "passed", "failure": "failed", "error": "failed", "skipped": "skipped",
                "expected-failure": "passed", "unexpected-success": "failed", "passed-unexpected": "failed",
                "from-the-future": "other"}
    folder = saved(*(result(f"m.C.{word}", word) for word in meanings),
                   result("m.C.rows (i=0)", "subtest-success", "m.C.rows"),
                   result("m.C.rows (i=1)", "subtest-failure", "m.C.rows"),
                   result("setUpClass (m.D)", "error"))
    assert outcomes_in(folder) == {**{f"m.C.{word}": meaning for word, meaning in meanings.items()},
                                   "m.C.rows (i=0)": "passed", "m.C.rows (i=1)": "failed",
                                   "setUpClass (m.D)": "failed"}


def test_the_echo_of_an_xdist_controller_is_dropped(saved):
    folder = saved(result("/w/shop/t.py::test_a", "success"), result("/w/shop::test_a", "success"))
    assert outcomes_in(folder) == {"t.py::test_a": "passed"}


@pytest.mark.parametrize("error", ["no such id", ["no such id"]])
def test_a_failure_of_the_whole_run_is_a_finding(saved, error):
    (finding,
     *_) = findings_in(saved(frame({"cwd": "/w/shop", "status": "error", "result": None, "error": error})))
    assert (finding["code"], finding["cause"]) == ("suite-loads", "no such id")


def test_coverage_is_kept(saved):
    lines = {"lines_covered": [1, 2, 3, 9], "lines_missed": [5], "executed_branches": 0, "total_branches": -1}
    folder = saved(result("m.C.a", "success"),
                   frame({"coverage": True, "result": {"/w/m.py": lines}, "error": None}))
    assert coverage_in(folder) == {"/w/m.py": {"file": "/w/m.py", "lines-covered": "1-3,9",
                                               "lines-missed": "5",
                                               "covered": "4", "statements": "5"}}


@pytest.mark.parametrize("damage", [
    result("m.C.cut", "success")[:-30], "content-length: -4\r\n\r\n", "content-length: 999999\r\n\r\n{",
    "noise",
    "content-length: 200000\r\n\r\n" + "[" * 100000 + "]" * 100000,
], ids=["cut", "negative", "endless", "noise", "deep"])
def test_the_reader_goes_on_after_damage_and_names_its_place(saved, damage):
    first = result("m.C.a", "success")
    folder = saved(first, damage, result("m.C.b", "failure"))
    assert outcomes_in(folder) == {"m.C.a": "passed", "m.C.b": "failed"}
    (log,) = events_in(folder, "Log")
    assert log["text"].startswith("byte ")


def test_members_of_the_wrong_type_count_as_absent(saved):
    odd = {"outcome": "success", "duration": 1e300, "start": "now", "worker": -3, "attachments": [7],
           "message": {}}
    folder = saved(frame({"result": {"m.C.a": odd, "m.C.b": 4}}), frame({"tests": [[]], "filters": 3}))
    assert list(results_in(folder)) == ["m.C.a"]


def test_a_file_without_a_whole_message_is_refused(saved):
    done = testtape("explain", saved(result("m.C.a", "success")[:-9]) / "p.tape")
    assert done.returncode == 2 and "no whole message" in done.stderr


def test_record_gives_the_extensions_scripts_a_pipe_and_takes_frames_in_pieces(tmp_path):
    lay_out(tmp_path, {"unittestadapter/execution.py": """
        import os, sys, time

        with open(os.environ["TEST_RUN_PIPE"], "wb", buffering=0) as pipe:
            for start in range(0, len(sys.argv[1]), 11):
                pipe.write(sys.argv[1][start:start + 11].encode())
                time.sleep(0.005)
        """})
    frames = result("m.C.a", "success") + result("m.C.b", "skipped")
    assert record(tmp_path, PYTHON, "unittestadapter/execution.py", frames).returncode == 0
    assert outcomes_in(tmp_path) == {"m.C.a": "passed", "m.C.b": "skipped"}
    assert events_in(tmp_path, "Log") == []


def members_of(value, keyed_by_data=False):
    if isinstance(value, list):
        return {name for item in value for name in members_of(item)}
    if not isinstance(value, dict):
        return set()
    by_data = "result", "filters", "packages"
    inner = {name for key, item in value.items() for name in members_of(item, key in by_data)}
    return inner if keyed_by_data else inner | set(value)


@pytest.fixture
def scripts(tmp_path_factory):
    """As `run` has them: without the hook of a recording."""
    return shutil.copytree(ROOT / "live/python/shipped", tmp_path_factory.mktemp("ours") / "scripts",
                           ignore=shutil.ignore_patterns("sitecustomize.py"))


@pytest.mark.parametrize("framework, files, outcomes",
                         [("pytest", SHOP, SHOP_OUTCOMES), ("unittest", BANK, BANK_OUTCOMES)],
                         ids=["pytest", "unittest"])
def test_our_scripts_send_only_what_the_protocol_has_and_the_reader_takes_it(tmp_path, framework, files,
                                                                             outcomes, scripts):
    lay_out(tmp_path, {**files, "p.tape": ""})
    subprocess.run([PYTHON, "-B", "-m", "testtape_host", framework, "0"], cwd=tmp_path, capture_output=True,
                   env=os.environ | {"TEST_RUN_PIPE": "p.tape", "COVERAGE_ENABLED": "True",
                                     "PYTHONPATH": str(scripts)})
    bodies = re.split(r"content-length: \d+\n.*\n\n", (tmp_path / "p.tape").read_text())[1:]
    sent = members_of([json.loads(body)["params"] for body in bodies])
    _, protocol = (ROOT / "docs/protocols.md").read_text().split("## The messages from Python")
    documented = set(re.findall(r"`([\w-]+)`", protocol))
    assert {"started", "tests", "outcome", "ended", "lines_covered"} <= sent
    assert sent - documented == set()
    assert outcomes_in(tmp_path) == outcomes


def test_our_scripts_say_so_if_they_have_no_pipe():
    environment = {name: value for name, value in os.environ.items() if name != "TEST_RUN_PIPE"}
    done = subprocess.run([PYTHON, "-B", "-m", "testtape_host", "django", "0"],
                          cwd=ROOT / "live/python/shipped",
                          env=environment, capture_output=True, text=True)
    assert done.returncode == 1 and "TEST_RUN_PIPE is not set" in done.stderr
