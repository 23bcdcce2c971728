"""The design-mode client against a mock runner on loopback. These tests need no SDK."""

import json
import os
import pty
import signal
import subprocess
import sys
import time
from pathlib import Path
from xml.etree import ElementTree

import pytest

from harness import BINARY, output_of, testtape


@pytest.fixture
def mock(tmp_path, write, monkeypatch):
    """Takes the mock's script, and gives an assembly. No temporary file may outlast the test."""
    runner = Path(__file__).with_name("mock_runner.py").read_text()
    write("sdk/dotnet", f"#!{sys.executable}\n{runner}").chmod(0o755)
    write("bin/Mock.TestAdapter.dll", "")
    (tmp_path / "tmp").mkdir()
    monkeypatch.setenv("PATH", f"{tmp_path / 'sdk'}{os.pathsep}{os.environ['PATH']}")
    monkeypatch.setenv("TMPDIR", str(tmp_path / "tmp"))

    def prepare(answer="", **script):
        monkeypatch.setenv("MOCK_SCRIPT", str(write("script.json", json.dumps({"answer": answer, **script}))))
        return write("bin/Mock.dll", "")

    yield prepare
    assert list((tmp_path / "tmp").iterdir()) == []


def failure_of(*args):
    done = testtape("discover", *args)
    assert (done.returncode, done.stdout) == (2, "")
    return done.stderr


def assert_ended(pids):
    for pid in pids.read_text().split():
        try:
            assert Path(f"/proc/{pid}/stat").read_text().rpartition(")")[2].split()[0] in "ZX"
        except (FileNotFoundError, ProcessLookupError):
            pass


def test_tests_come_from_every_batch_however_the_bytes_arrive(mock):
    answer = """
send('TestPlatform.TelemetryEvent', {})
for byte in message('TestDiscovery.TestFound', [case('größer' * 40)]):
    link.sendall(bytes([byte]))
print('noise' * 100_000, flush=True)
complete(case('last'))
"""
    assert output_of("discover", mock(answer)).splitlines() == ["größer" * 40, "last"]


def test_an_old_protocol_has_its_own_shape(mock, tmp_path):
    answer = """
values = {'TestCase.FullyQualifiedName': 'Old', 'TestObject.Traits': [{'Key': 'Owner', 'Value': 'me'}]}
bag = [{'Key': {'Id': key}, 'Value': value} for key, value in values.items()]
send('TestDiscovery.TestFound', [{'Properties': bag}], version=None)
complete()
"""
    assembly = mock(answer, handshake="send('ProtocolVersion', 1, version=None)")
    (test,) = json.loads(output_of("discover", "--json", assembly))["tests"]
    assert (test["name"], test["traits"]) == ("Old", [{"name": "Owner", "value": "me"}])
    assert "Version" not in json.loads((tmp_path / "bin/request.json").read_text())


@pytest.mark.parametrize(
    "script, complaint",
    [
        ({"answer": r"link.sendall(b'\xff\xff\xff\xff\x07')"}, "2,147,483,647 bytes, and the limit is"),
        ({"answer": r"link.sendall(b'\x80' * 6)"}, "length is not well-formed"),
        ({"answer": "link.sendall(frame(b'{oops'))"}, "not JSON"),
        ({"answer": "link.sendall(frame(b''))"}, "not JSON"),
        ({"answer": "link.sendall(frame(b'[1]'))"}, "no type"),
        ({"answer": "link.sendall(frame(b'[' * 100_000 + b']' * 100_000))"}, "nested too deeply"),
        ({"answer": "send('TestDiscovery.TestFound', 5)"}, "wrong type"),
        ({"answer": "send('TestDiscovery.TestFound', [{}])"}, "has no name"),
        ({"answer": "link.sendall(frame(b'12345')[:3]); sys.exit(4)"}, "exited with code 4"),
        ({"answer": "link.close(); time.sleep(60)"}, "hung up"),
        ({"start": "sys.exit('no runtime')"}, "exited with code 1 before it was done: no runtime"),
        ({"handshake": "send('ProtocolError')"}, "no protocol version up to 7"),
        ({"handshake": "send('ProtocolVersion', 8)"}, "no protocol version up to 7"),
    ],
)
def test_a_broken_runner_is_an_error(mock, script, complaint):
    assert complaint in failure_of(mock(**script))


@pytest.mark.parametrize("end", ["os._exit(9)", "send('TestDiscovery.Completed', {'IsAborted': True})"])
def test_a_failure_shows_the_platforms_messages_and_no_partial_list(mock, end):
    answer = f"""
send('TestDiscovery.TestFound', [case('first')])
send('TestSession.Message', {{'MessageLevel': 2, 'Message': 'The host crashed\\n   at Frame()'}})
{end}
"""
    assert failure_of(mock(answer)).endswith(": The host crashed\n")


def test_a_time_out_ends_the_runner_and_its_host_and_no_other(mock, tmp_path):
    with subprocess.Popen(["sleep", "60"]) as bystander:
        try:
            assert "did not end in 2 s" in failure_of(mock("hang()"), "--timeout", 2)
            assert bystander.poll() is None
        finally:
            bystander.kill()
    assert_ended(tmp_path / "bin/pids")


@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM])
def test_an_interrupt_cleans_up_and_then_takes_its_course(mock, tmp_path, number):
    pids = tmp_path / "bin/pids"
    command = [BINARY, "discover", mock("hang()")]
    with subprocess.Popen(command, preexec_fn=lambda: signal.signal(number, signal.SIG_DFL)) as process:
        while not pids.exists() and process.poll() is None:
            time.sleep(0.02)
        process.send_signal(number)
        assert process.wait(10) == -number
    assert_ended(pids)


def test_settings_stay_text_and_lose_what_selects(mock, write, tmp_path):
    settings = write("my.runsettings", """<RunSettings>
      <RunConfiguration><TestCaseFilter>A</TestCaseFilter></RunConfiguration>
      <NUnit><Where>cat == A</Where><DefaultTestNamePattern>&lt;{m}&amp;</DefaultTestNamePattern></NUnit>
    </RunSettings>""".encode("utf-16"))
    output_of("discover", mock("complete(case('A'))"), "--settings", settings)
    request = json.loads((tmp_path / "bin/request.json").read_text())
    sent = ElementTree.fromstring(request["Payload"]["RunSettings"])
    assert sent.findtext("NUnit/DefaultTestNamePattern") == "<{m}&"
    assert sent.find(".//Where") is None and sent.find(".//TestCaseFilter") is None


def test_names_are_exact_in_a_file_and_harmless_on_a_terminal(mock):
    assembly = mock(r"complete(case('red\x1b[31m'), case('two\nlines'))")
    exact, broken = output_of("discover", assembly).splitlines()
    assert exact == "red\x1b[31m" and broken.endswith("lines")
    ours, theirs = pty.openpty()
    subprocess.run([BINARY, "discover", assembly], stdout=theirs, check=True)
    shown = os.read(ours, 1000)
    os.close(ours)
    os.close(theirs)
    assert shown.startswith(b"red") and b"\x1b" not in shown


def test_a_tape_replaces_a_file_only_by_force_and_never_an_input(mock, write):
    assembly, tape = mock("complete(case('A'))"), write("old.tape", "old")
    assert "add --force" in failure_of(assembly, "-o", tape)
    assert "it is an input" in failure_of(assembly, "-o", assembly, "--force")
    output_of("discover", assembly, "-o", tape, "--force")
    assert tape.read_bytes().startswith(b"SQLite")


def test_what_is_missing_is_named(mock, write, tmp_path, monkeypatch):
    assembly = mock()
    assert "no such file" in failure_of(tmp_path / "Missing.csproj")
    assert "name a project" in failure_of(tmp_path)
    assert "no such runsettings file" in failure_of(assembly, "--settings", tmp_path / "missing")
    assert "Add the package NUnit3TestAdapter" in failure_of(write("bare/Bare.dll", ""))
    write("bin/Mock.deps.json", '{"libraries": {"Microsoft.Testing.Platform/2.0.0": {}}}')
    assert "no test assembly" in failure_of(assembly)
    write("sdk/dotnet", "#!/bin/sh\n")
    assert "has no SDK" in failure_of(assembly)
    monkeypatch.setenv("PATH", str(tmp_path / "bare"))
    assert "dotnet is not on PATH" in failure_of(assembly)
