"""Stands in for a test application in server mode. The script in MOCK_SCRIPT is run after the request."""

import json
import os
import socket
import sys
import time
from pathlib import Path


def message(**members):
    body = json.dumps({"jsonrpc": "2.0", **members}, ensure_ascii=False).encode()
    return b"content-length: %d\r\nContent-Type: application/testingplatform\r\n\r\n%b" % (len(body), body)


def send(**members):
    link.sendall(message(**members))


def receive():
    size = int(incoming.readline().removeprefix(b"Content-Length:"))
    while incoming.readline().strip():
        pass
    # Older servers count characters, so a request must be ASCII.
    return json.loads(incoming.read(size).decode("ascii"))


def node(name, state="discovered", **more):
    return {"uid": f"id of {name}", "display-name": name, "node-type": "action", "execution-state": state,
            "location.type": "Mock", "location.method": f"{name}(System.Int32)", **more}


def update(*nodes):
    return message(method="testing/testUpdates/tests", params={"changes": [{"node": each} for each in nodes]})


def complete(*nodes):
    link.sendall(update(*nodes))
    send(method="testing/testUpdates/tests", params={"changes": None})
    send(id=request["id"], result={})


def hang():
    Path(os.environ["MOCK_SCRIPT"]).with_name("pids").write_text(str(os.getpid()))
    time.sleep(60)


if __name__ == "__main__":
    if sys.argv[1] == "--list-sdks":
        sys.exit(print("10.0.100 [mock]"))
    script_file = Path(os.environ["MOCK_SCRIPT"])
    script = json.loads(script_file.read_text())
    exec(script.get("start", ""))
    link = socket.create_connection(("127.0.0.1", int(sys.argv[sys.argv.index("--client-port") + 1])))
    incoming = link.makefile("rb")
    greeting = receive()
    send(id=greeting["id"], result={})
    request = receive()
    settings = os.environ["TESTINGPLATFORM_EXPERIMENTAL_VSTEST_RUNSETTINGS"]
    seen = {"client": greeting["params"]["clientInfo"]["name"], "settings": settings, **request}
    script_file.with_name("request.json").write_text(json.dumps(seen))
    exec(script["answer"])
    assert receive()["method"] == "exit"
