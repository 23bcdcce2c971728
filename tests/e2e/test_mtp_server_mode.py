"""The client for the server mode of Microsoft.Testing.Platform, against a mock on loopback."""

import json
import os
import subprocess
import sys
from pathlib import Path

import pytest

from harness import BINARY, output_of
from test_design_mode import assert_ended, failure_of


@pytest.fixture
def mock(tmp_path, write, monkeypatch):
    """Takes the mock's script, and gives an assembly. No temporary file may outlast the test."""
    application = Path(__file__).with_name("mock_application.py").read_text()
    write("sdk/dotnet", f"#!{sys.executable}\n{application}").chmod(0o755)
    write("bin/Mock.runtimeconfig.json", "{}")
    (tmp_path / "tmp").mkdir()
    monkeypatch.setenv("PATH", f"{tmp_path / 'sdk'}{os.pathsep}{os.environ['PATH']}")
    monkeypatch.setenv("TMPDIR", str(tmp_path / "tmp"))

    def prepare(answer="", **script):
        monkeypatch.setenv("MOCK_SCRIPT", str(write("script.json", json.dumps({"answer": answer, **script}))))
        return write("bin/Mock.dll", "\0ITestApplicationBuilder\0")

    yield prepare
    assert list((tmp_path / "tmp").iterdir()) == []


def request_in(folder):
    return json.loads((folder / "request.json").read_text())


def test_tests_come_from_every_batch_however_the_bytes_arrive(mock):
    answer = """
send(method='telemetry/update', params={})
for byte in update(node('größer'), node('group', **{'node-type': 'group'})):
    link.sendall(bytes([byte]))
print('noise' * 100_000, flush=True)
complete(node('last'), {'uid': '1', 'display-name': 'no place', 'execution-state': 'discovered'})
"""
    assert output_of("discover", mock(answer)).splitlines() == ["Mock.größer", "Mock.last", "no place"]


def test_a_trait_without_a_value_is_a_category(mock):
    assembly = mock("complete(node('a', traits=[{'Quick': ''}, {'Category': 'Sea'}, {'Owner': 'me'}]))")
    (test,) = json.loads(output_of("discover", "--json", assembly))["tests"]
    assert (test["id"], test["display_name"], test["provider"]) == ("id of a", "a", "platform")
    assert (test["categories"], test["traits"]) == (["Quick", "Sea"], [{"name": "Owner", "value": "me"}])


def test_discovery_sends_the_settings_without_what_selects(mock, write, tmp_path):
    settings = write("my.runsettings", """<RunSettings><MSTest><Kept>a &amp; b</Kept></MSTest>
        <RunConfiguration><TestCaseFilter>Name=a</TestCaseFilter></RunConfiguration></RunSettings>""")
    output_of("discover", mock("complete(node('a'))"), "--settings", settings)
    request = request_in(tmp_path)
    assert request["method"] == "testing/discoverTests"
    assert "<Kept>a &amp; b</Kept>" in request["settings"]
    assert "TestCaseFilter" not in request["settings"] and "NUnit" not in request["settings"]


@pytest.mark.parametrize("script, words", [
    ({"start": "sys.exit('Unknown option')"}, "exited with code 1 before it was done: Unknown option"),
    ({"answer": "link.sendall(update(node('a'))); sys.exit(0)"}, "exited with code 0 before it was done"),
    ({"answer": "link.sendall(update(node('a'))[:-5]); sys.exit(3)"}, "exited with code 3"),
    ({"answer": "send(id=2, error={'code': -32602, 'message': 'no luck'})"}, "broke off: no luck"),
    ({"answer": "complete()"}, "it has no tests"),
    ({"answer": "link.sendall(b'Content-Length: 2\\r\\n\\r\\n{]')"}, "cannot be read"),
    ({"answer": "link.sendall(b'Content-Length: 99999999999\\r\\n\\r\\n')"}, "must be a number from 0"),
    ({"answer": "complete({'uid': 1})"}, "cannot be read"),
])
def test_a_failure_is_named(mock, script, words):
    assert words in failure_of(mock(**script))


def test_an_application_that_hangs_is_ended(mock, tmp_path):
    assert "did not end in 2 s" in failure_of(mock("hang()"), "--timeout", "2")
    assert_ended(tmp_path / "pids")


def test_a_program_that_is_no_test_application_is_not_started(mock, write, tmp_path):
    mock("complete(node('a'))")
    assert "no test adapter" in failure_of(write("bin/Mock.dll", "Main"), "--testing-platform")
    assert not (tmp_path / "request.json").exists()


@pytest.mark.parametrize("names, selection", [
    ("-", None), ("names", [{"uid": "id of é", "display-name": "é"}])])
def test_a_run_keeps_the_results_from_before_the_application_left(mock, write, tmp_path, names, selection):
    assembly = mock("""
if 'discover' in request['method']:
    complete(node('é'), node('other'))
else:
    link.sendall(update(node('é', 'in-progress'), node('é', 'passed', **{'time.duration-ms': 1.5})))
    sys.exit(0)
""")
    write("names", "Mock.é\n")
    command = [BINARY.with_name("run_selected"), "--mtp", "vs", assembly, write("s", "<RunSettings/>")]
    assert subprocess.run([*command, names, "results"], cwd=tmp_path).returncode == 1
    assert json.loads((tmp_path / "results").read_text()) == ["Mock.é", "passed"]
    request = request_in(tmp_path)
    assert request["client"] == "Microsoft Visual Studio Testing Platform Client"
    assert request["params"].get("tests") == selection
