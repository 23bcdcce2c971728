"""Stands in for `dotnet vstest ASSEMBLY ...`. It opens the logs, and runs the code in MOCK_SCRIPT."""

import json
import os
import resource
import sys
import time
from datetime import datetime
from pathlib import Path

arguments = sys.argv[1:]
if arguments[0] != "vstest":
    sys.exit("This mock only runs tests.")
assembly = Path(arguments[-1 if "--" not in arguments else arguments.index("--") - 1]).resolve()
dump = assembly.parent / "Dump" / f"E_{assembly.name}.dump"
diag = next((word.removeprefix("--diag:") for word in arguments if word.startswith("--diag:")), None)


class Log:
    def __init__(self, program, pid, infix):
        self.program, self.pid = program, pid
        self.path = diag and Path(f"{diag}runner_{os.getpid()}.diag" if diag.endswith("/") else diag)
        self.path = diag and self.path.with_suffix(infix + self.path.suffix)
        self.write("Version: 18.7.0 Current process architecture: X64")

    def write(self, text):
        if self.path:
            stamp = f"{datetime.now():%Y/%m/%d, %H:%M:%S.%f}"[:-3]
            with self.path.open("a") as file:
                file.write(f"TpTrace Verbose: 0 : {self.pid}, 1, {stamp}, {time.monotonic_ns()}, "
                           f"{self.program}, {text}\n")

    def message(self, opening, kind, payload):
        self.write(opening + json.dumps({"Version": 7, "MessageType": kind, "Payload": payload}))

    def rotate(self):
        self.path.replace(self.path.with_suffix(".bak" + self.path.suffix))


def start(name):
    host.write(f"TestExecutionRecorder.RecordStart: Starting test: {name}.")


def complete(**outcomes):
    results = [{"TestCase": {"Id": name, "FullyQualifiedName": name, "Source": str(assembly),
                             "ExecutorUri": "executor://mock"},
                "Outcome": {"passed": 1, "failed": 2}[outcome]} for name, outcome in outcomes.items()]
    runner.message("TestRequestSender.OnExecutionMessageReceived: Received message: ",
                   "TestExecution.Completed",
                   {"TestRunCompleteArgs": {"IsCanceled": False, "IsAborted": False},
                    "LastRunTests": {"NewTestResults": results}})


def write_dump(text):
    dump.parent.mkdir(exist_ok=True)
    dump.write_text(text)


def wait_for(name):
    while not Path(name).exists():
        time.sleep(0.01)


resource.setrlimit(resource.RLIMIT_FSIZE, (resource.RLIM_INFINITY, resource.RLIM_INFINITY))
runner = Log("vstest.console.dll", os.getpid(), "")
host = Log("testhost.dll", os.getpid() + 1, f".host.{os.getpid()}_5")
host.write(f"Invoke: Testhost process started with args :[--parentprocessid, {runner.pid}]")
request = {"AdapterSourceMap": {"_none_": [str(assembly)]}, "RunSettings": "<RunSettings />"}
for log, opening in [(runner, "TestRequestSender.StartTestRun: Sending test run with message: "),
                     (host, "TestRequestHandler.OnMessageReceived: received message: ")]:
    log.message(opening, "TestExecution.StartWithSources", request)
exec(os.environ["MOCK_SCRIPT"])
