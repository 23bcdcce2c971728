"""The protocol of `serve`. tests/e2e/live has discovery and runs."""

import pytest

from harness import ROOT, dump_of, runs_of
from rpc import Client, framed, request
from test_boundaries import FRAMEWORKS


@pytest.fixture
def client(tmp_path):
    with Client(tmp_path) as started:
        yield started


def test_initialize_lists_generic_methods_and_those_of_modules(client):
    methods = client.ask("initialize", {"processId": None})["result"]["capabilities"]["methods"]
    assert sorted(methods) == ["reqnroll/refresh", "reqnroll/resolveTestTargets", "testing/cancel",
                               "testing/discover", "testing/explain", "testing/run"]


BAD = {
    "not JSON": (framed(b"{nope"), -32700),
    "not UTF-8": (framed(b'"\xff"'), -32700),
    "empty": (framed(b""), -32700),
    "no object": (framed(b"7"), -32600),
    "empty batch": (framed([]), -32600),
    "no version": (framed({"id": 1, "method": "initialize"}), -32600),
    "bad id": (framed(request("initialize", id=[1])), -32600),
    "deep": (framed(b"[" * 200_000 + b"]" * 200_000), -32600),
    "wide": (framed(request("initialize", dict.fromkeys(map(str, range(100_000))))), -32600),
    "no header": (b'{"jsonrpc": "2.0"}\nmore\n\n', -32600),
    "no length": (b"Content-Type: text\r\n\r\n{}", -32600),
    "bad length": (b"Content-Length: -3\r\n\r\n{}", -32600),
    "huge length": (b"Content-Length: 99999999999999999999999\r\n\r\n{}", -32600),
    "oversized": (framed(request("initialize", {"padding": "Content-Length: x" * 2**20})), -32600),
    "oversized and short": (b"Content-Length: 9000000000\r\n\r\n{}", -32600),
    "short length": (b'Content-Length: 4\r\n\r\n{"a": 1}', -32700),
    "no method": (framed(request("nunit/run")), -32601),
    "params by position": (framed(request("testing/run", ["a"])), -32602),
    "wrong type": (framed(request("testing/run", {"targets": "a"})), -32602),
    "no tests": (framed(request("testing/run", {"tests": []})), -32602),
    "no jobs": (framed(request("testing/run", {"jobs": 0})), -32602),
    "misspelt": (framed(request("testing/run", {"fliter": "a"})), -32602),
    "no inputs": (framed(request("testing/explain")), -32602),
    "no range": (framed(request("reqnroll/resolveTestTargets", {"textDocument": {"uri": "a"}})), -32602),
    "no target": (framed(request("testing/discover", {"targets": ["missing.csproj"]})), -32803),
    "our own input": (framed(request("testing/explain", {"inputs": ["-"]})), -32803),
}


@pytest.mark.parametrize("data, code", BAD.values(), ids=BAD)
def test_a_bad_message_gets_one_error_and_the_server_goes_on(client, data, code):
    client.write(data)
    assert client.read()["error"]["code"] == code
    client.write(framed(request("initialize", id="é")))
    assert client.read()["id"] == "é"


def test_other_headers_and_single_bytes(client):
    for byte in b"Content-Type: application/json\n" + framed(request("initialize")).replace(b"L", b"l", 1):
        client.write(bytes([byte]))
    assert "result" in client.read()


def test_notifications_get_no_answer_and_a_batch_gets_one(client):
    notification = {"jsonrpc": "2.0", "method": "initialized"}
    client.write(framed(notification) + framed([notification]))
    client.write(framed([request("reqnroll/refresh", id=1), notification, request("nothing", id=2), 5]))
    assert {each["id"]: "error" in each for each in client.read()} == {1: False, 2: True, None: True}


def test_explain_answers_as_the_command_does(client):
    dump = dump_of("6.3.1/B-limit")
    assert client.ask("testing/explain", {"inputs": [str(dump)]})["result"]["runs"] == runs_of(dump)


def test_shutdown_and_exit(client):
    assert client.ask("testing/cancel")["result"] == {"cancelled": 0}
    assert client.ask("shutdown")["result"] is None
    assert client.ask("initialize")["error"]["code"] == -32600
    client.write(framed({"jsonrpc": "2.0", "method": "exit"}))
    assert (client.process.stdout.read(), client.process.wait()) == (b"", 0)


@pytest.mark.parametrize("rest", [b"", b"Content-Len", b"Content-Length: 50\r\n\r\n{"])
def test_the_end_of_input_ends_it_after_the_answers(client, rest):
    output, _ = client.process.communicate(framed(request("reqnroll/refresh")) + rest)
    assert (output, client.process.returncode) == (framed(b'{"jsonrpc":"2.0","id":1,"result":null}'), 0)


def test_the_generic_handler_names_no_framework():
    files = [*(ROOT / "live/serve").iterdir(), ROOT / "cli/commands/serve.cpp"]
    assert len(files) > 1
    assert [path.name for path in files if FRAMEWORKS.search(path.read_text(encoding="utf-8"))] == []
