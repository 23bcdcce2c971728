"""A client of `serve` that can also break the protocol."""

import json
import subprocess
import threading

from harness import BINARY


def framed(message):
    body = message if isinstance(message, bytes) else json.dumps(message, ensure_ascii=False).encode()
    return b"Content-Length: %d\r\n\r\n%b" % (len(body), body)


def request(method, params=None, id=1):
    return {"jsonrpc": "2.0", "id": id, "method": method, "params": params}


class Client:
    def __init__(self, folder, *flags, env=None):
        self.process = subprocess.Popen([BINARY, "serve", *flags], stdin=subprocess.PIPE,
                                        stdout=subprocess.PIPE, cwd=folder, env=env)
        self.watchdog = threading.Timer(300, self.process.terminate)
        self.watchdog.start()
        self.updates = []

    def __enter__(self):
        return self

    def __exit__(self, *_):
        if self.process.returncode is None:
            self.process.communicate()
        self.watchdog.cancel()

    def write(self, data):
        self.process.stdin.write(data)
        self.process.stdin.flush()

    def read(self):
        """The next message. Any byte outside a frame fails the test."""
        name, size = self.process.stdout.readline().split(b": ")
        assert (name, self.process.stdout.readline()) == (b"Content-Length", b"\r\n")
        return json.loads(self.process.stdout.read(int(size)))

    def response(self):
        while "method" in (message := self.read()):
            self.updates.append(message["params"])
        return message

    def ask(self, method, params=None):
        self.write(framed(request(method, params)))
        return self.response()

    def targets(self, path, line, end=None):
        """Lines count from 1 here, as in the file. `end` is a position of the protocol."""
        start = {"line": line - 1, "character": 0}
        uri = path if isinstance(path, str) else path.as_uri()
        parameters = {"textDocument": {"uri": uri}, "range": {"start": start, "end": end or start}}
        return self.ask("reqnroll/resolveTestTargets", parameters)["result"]["targets"]

    def methods(self, *where):
        return [target["methodName"] for target in self.targets(*where)]
