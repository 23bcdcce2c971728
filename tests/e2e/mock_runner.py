"""Stands in for `dotnet vstest` in design mode. The file that MOCK_SCRIPT names is run after the request."""

import json
import os
import socket
import subprocess
import sys
import time
from pathlib import Path


def frame(data):
    size, length = len(data), b""
    while size >= 128:
        length += bytes([size & 127 | 128])
        size >>= 7
    return length + bytes([size]) + data


def message(kind, payload=None, version=7):
    envelope = {"MessageType": kind, "Payload": payload} | ({"Version": version} if version else {})
    return frame(json.dumps(envelope, ensure_ascii=False).encode())


def send(*args, **options):
    link.sendall(message(*args, **options))


def receive():
    size = shift = 0
    while True:
        (byte,) = link.recv(1)
        size |= (byte & 127) << shift
        shift += 7
        if byte < 128:
            return json.loads(link.recv(size, socket.MSG_WAITALL))


def case(name):
    return {"Id": name, "FullyQualifiedName": name, "ExecutorUri": "executor://mock", "Properties": []}


def complete(*tests):
    send("TestDiscovery.Completed", {"TotalTests": 1, "LastDiscoveredTests": tests, "IsAborted": False})


def hang():
    """Starts a host, as a runner does, says which processes there are, and never answers."""
    host = subprocess.Popen(["sleep", "60"])
    Path("draft").write_text(f"{os.getpid()} {host.pid}")
    Path("draft").rename("pids")
    time.sleep(60)


if __name__ == "__main__":
    if sys.argv[1] == "--list-sdks":
        sys.exit(print("10.0.100 [mock]"))
    script = json.loads(Path(os.environ["MOCK_SCRIPT"]).read_text())
    exec(script.get("start", ""))
    link = socket.create_connection(("127.0.0.1", int(sys.argv[-1].removeprefix("--port:"))))
    send("TestSession.Connected", version=None)
    assert receive() == {"MessageType": "ProtocolVersion", "Payload": 7}
    exec(script.get("handshake", "send('ProtocolVersion', 7, version=None)"))
    Path("request.json").write_text(json.dumps(receive()))
    exec(script["answer"])
    receive()
