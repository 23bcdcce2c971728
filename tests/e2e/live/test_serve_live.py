"""`serve` on real tests of each provider, driven by the client library of VS Code."""

import json
import os
import subprocess
import time
from pathlib import Path

import pytest

import npm
from harness import BINARY
from rpc import Client, framed, request
from workshop import PACKAGES, build, write_project

LIBRARY = "vscode-jsonrpc@8.2.1"

NUNIT = """public class Kiln {
    [NUnit.Framework.Test] public void Passes() => Console.WriteLine("noise");
    [NUnit.Framework.Test] public void Fails() => NUnit.Framework.Assert.Fail("too cold");
    [NUnit.Framework.Test] public void Hangs() {
        File.WriteAllText(Environment.GetEnvironmentVariable("PID_FILE") + "~", $"{Environment.ProcessId}");
        File.Move(Environment.GetEnvironmentVariable("PID_FILE") + "~",
                  Environment.GetEnvironmentVariable("PID_FILE"));
        Thread.Sleep(300_000);
    }
}"""
PYTEST = """import os, pathlib, time
def test_passes(): print("noise")
def test_fails(): assert False, "too cold"
def test_hangs():
    draft = pathlib.Path(os.environ["PID_FILE"] + "~")
    draft.write_text(str(os.getpid()))
    draft.rename(os.environ["PID_FILE"])
    time.sleep(300)
"""


@pytest.fixture(scope="module", params=["nunit", "pytest"])
def project(request, tmp_path_factory):
    """Its folder, and the target in it."""
    folder = tmp_path_factory.mktemp(request.param) / "Kiln"
    if request.param == "nunit":
        write_project(folder, PACKAGES["NUnit"], NUNIT, "<TargetFramework>net10.0</TargetFramework>")
        return build(folder), "bin/Debug/net10.0/Kiln.dll"
    folder.mkdir()
    (folder / "pytest.ini").write_text("[pytest]\n")
    (folder / "test_kiln.py").write_text(PYTEST)
    return folder, "test_kiln.py"


@pytest.fixture(scope="module")
def node_modules():
    return npm.installed(LIBRARY)


@pytest.fixture
def env(tmp_path):
    """Debian's pytest belongs to Debian's interpreter."""
    return os.environ | {"PID_FILE": str(tmp_path / "pid"), "PATH": f"/usr/bin:{os.environ['PATH']}"}


def host_is_gone(env):
    status = Path("/proc", Path(env["PID_FILE"]).read_text(), "status")
    return not status.exists() or "zombie" in status.read_text()


def test_vscode_jsonrpc_discovers_runs_and_cancels(project, node_modules, env):
    folder, target = project
    done = subprocess.run(["node", Path(__file__).with_name("editor.js"), BINARY, target], cwd=folder,
                          env=env | {"NODE_PATH": str(node_modules)}, stdout=subprocess.PIPE, timeout=400,
                          check=True)
    seen = json.loads(done.stdout)
    assert (seen["faults"], seen["exit"]) == ([], 0)
    (suite,) = seen["discovery"]["suites"]
    fails, hangs, passes = sorted(test["name"] for test in suite["tests"])
    assert (seen["run"]["passed"], seen["run"]["failed"], seen["run"]["cancelled"]) == (1, 1, False)
    updates = [update for update in seen["updates"] if update["runId"] == "whole" and "name" in update]
    for name, outcome in (fails, "failed"), (passes, "passed"):
        own = [update for update in updates if update["name"] == name]
        assert [update["kind"] for update in own] == ["queued", "started", "finished"]
        assert own[-1]["outcome"] == outcome
    assert any("too cold" in (update.get("message") or "") for update in updates)
    outcomes = {test["name"]: test["outcome"] for test in seen["explained"]["runs"][0]["tests"]}
    assert (outcomes[fails], outcomes[passes]) == ("failed", "passed")
    assert seen["cancelled"]["cancelled"] and seen["cancelled"]["passed"] == 0 and host_is_gone(env)
    assert hangs in [update["name"] for update in seen["updates"] if update["kind"] == "started"]


def test_cancelling_early_and_the_end_of_input_leave_no_process(project, env):
    folder, target = project
    with Client(folder, env=env) as client:
        client.write(framed(request("testing/discover", {"targets": [target]})))
        client.write(framed(request("testing/cancel", id=2)))
        answers = {answer["id"]: answer for answer in (client.response(), client.response())}
        assert (answers[1]["error"]["code"], answers[2]["result"]) == (-32800, {"cancelled": 1})

        client.write(framed(request("testing/run", {"targets": [target], "jobs": 1}, id=3)))
        while not Path(env["PID_FILE"]).exists() and client.process.poll() is None:
            time.sleep(0.05)
        client.write(framed(request("testing/run", {"targets": [target], "runId": "next"}, id=4)))
        client.write(framed({"jsonrpc": "2.0", "method": "testing/cancel", "params": {"runId": "next"}}))
        answer = client.response()
        assert (answer["id"], answer["error"]["code"]) == (4, -32800) and not host_is_gone(env)
    assert client.process.returncode == 0 and host_is_gone(env)


def test_a_request_that_fails_leaves_nothing_to_the_next(tmp_path, env):
    """Its temporary folder would also keep a cancellation pending."""
    (tmp_path / "Junk.dll").write_text("junk")
    (tmp_path / "tmp").mkdir()
    with Client(tmp_path, env=env | {"TMPDIR": str(tmp_path / "tmp")}) as client:
        client.write(framed(request("testing/discover", {"targets": ["Junk.dll"]})))
        assert client.response()["error"]["code"] == -32803
        assert list(tmp_path.glob("tmp/testtape-*")) == []
