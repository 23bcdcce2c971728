"""Speaks to testtape over TEST_RUN_PIPE. docs/protocols.md has the messages."""

from __future__ import annotations

import json
import os
import re
import sys
import time
from typing import Any, Dict, Iterable

import testtape_system

Payload = Dict[str, Any]

FOLDER = os.path.dirname(os.path.abspath(__file__))
START = os.path.join(os.getcwd(), "")
PATH = os.environ.get("TEST_RUN_PIPE")
REQUEST = os.environ.get("TESTTAPE_REQUEST", "run")  # discover, discover-and-run, run, merge or record
LISTS_FIRST = REQUEST.startswith("discover")
FILTER = os.environ.get("TESTTAPE_FILTER", "")
IDS_FILE = os.environ.get("RUN_TEST_IDS_PIPE") if REQUEST.endswith("run") else None
NATIVE = bool(os.environ.get("TESTTAPE_NATIVE"))
IN_ORDER = bool(os.environ.get("TESTTAPE_IN_ORDER"))  # That of the ids, in which a test may occur twice.
REPEAT = bool(os.environ.get("TESTTAPE_REPEAT"))
REPORTS = os.environ.get("TESTTAPE_REPORTS", "")
LISTED_FILE = os.environ.get("TESTTAPE_LISTED", "")
HOST = int(os.environ.get("TESTTAPE_HOST") or 1)
DEBUG_PORT = os.environ.get("TESTTAPE_DEBUG_PORT")
TRACES = os.environ.get("TESTTAPE_TRACES", "") if REQUEST == "run" else ""
VARIABLES = ("TESTTAPE_REQUEST", "TEST_RUN_PIPE", "TESTTAPE_FILTER", "TESTTAPE_DEBUG_PORT", "TESTTAPE_NATIVE",
             "TESTTAPE_REPEAT", "TESTTAPE_REPORTS", "TESTTAPE_HOST", "TESTTAPE_LISTED", "TESTTAPE_TRACES",
             "TESTTAPE_IN_ORDER", "TESTTAPE_FORMER_PIPE", *(["RUN_TEST_IDS_PIPE"] if IDS_FILE else []))
LONGEST_TEXT = 1 << 20
HEADER = b"content-length: %d\r\ncontent-type: application/json\r\n\r\n"
FRAME = re.compile(r'^(?:E? *File "([^<"]+)", line (\d+)|([^\s<]+):(\d+): )', re.MULTILINE)

owner = ""  # The framework that speaks for this process. Runs inside its tests are not reported.
native_argv: list[str] = []  # What sys.argv would be without testtape. Only a host has it.
_withdrawn: dict[str, str] = {}
_listed_as: dict[str, str] = {}  # By the id in this process, of the tests whose ids vary.


class Pipe:
    """The messages of one run. As a context, it keeps a fault of ours from changing a recorded run."""

    def __init__(self, session: str = "") -> None:
        if not PATH:
            raise SystemExit("testtape: TEST_RUN_PIPE is not set. Start this through testtape run or record")
        # Tests replace such functions, also in every module that has imported them.
        self.clock, self.timer = time.time, time.perf_counter
        self._encode = json.JSONEncoder(separators=(",", ":"), check_circular=False).encode
        self.session = session or f"{os.getpid()}-{os.urandom(4).hex()}"
        self._descriptor = -1
        with self:
            self._descriptor = testtape_system.open_pipe(PATH)

    def __enter__(self) -> None:
        pass

    def __exit__(self, kind: object, error: BaseException | None, trace: object) -> bool:
        if not isinstance(error, Exception) or REQUEST != "record":
            return False
        if self._descriptor != -1:
            self._descriptor = -1
            print(f"testtape: warning: the rest of the run is not recorded: {error!r}", file=sys.__stderr__)
        return True

    def send(self, payload: Payload) -> None:
        if self._descriptor == -1:
            return
        payload["session"] = self.session
        text = self._encode({"jsonrpc": "2.0", "params": payload})
        if "\\ud" in text:  # Half a surrogate pair is no text to other parsers.
            text = self._encode(json.loads(json.dumps(json.loads(text), ensure_ascii=False).encode(
                errors="replace")))
        testtape_system.write_whole(self._descriptor, HEADER % len(text) + text.encode())

    def start(self, test: str) -> float:
        now = self.clock()
        self.send({"started": listed_name(test), "time": now})
        return now

    def result(self, test: str, result: Payload) -> None:
        result["test"] = test = listed_name(test)
        self.send({"status": "success", "result": {test: result}})

    def error(self, text: str) -> None:
        self.send({"status": "error", "result": None, "error": [cut(text)]})

    def warn(self, text: str) -> None:
        self.send({"warning": cut(text)})

    def end(self, stopped: str = "", interrupted: bool = False, abrupt: bool = False) -> None:
        self.send({"ended": True, "stopped": stopped, "interrupted": interrupted, "abrupt": abrupt})
        if self._descriptor != -1:
            os.close(self._descriptor)
            self._descriptor = -1


class Tree:
    """The tests of a project, by file and class."""

    def __init__(self, root: str) -> None:
        self.root = self._container(os.path.basename(root), root, "folder", root)
        self.errors: list[str] = []
        self._children: dict[tuple[str, str], list[Payload]] = {}

    def add(self, test: str, name: str, file: str, line: int | None, owner_id: str = "") -> Payload:
        """Gives the node, for further members. `owner_id` is that of the test's class, if it has one."""
        node = {"name": name, "path": file, "type_": "test", "id_": test, "runID": test,
                "lineno": str(line or "")}
        self._children_of(file, owner_id).append(node)
        return node

    def add_path(self, name: str, path: str, defines: list[str], **members: str) -> None:
        """Stands for the tests of a file or a folder that was not loaded."""
        node = self._container(name, path, "file", name)
        node.update(members, unread=True, defines=defines)
        self.root["children"].append(node)

    def send(self, pipe: Pipe, framework: str, **members: object) -> None:
        pipe.send({"cwd": self.root["path"], "status": "error" if self.errors else "success",
                   "tests": self.root, "error": self.errors, "framework": framework,
                   "waits": bool(IDS_FILE), "arguments": sys.argv[1:], "packages": packages(), **members})

    def _children_of(self, file: str, owner_id: str) -> list[Payload]:
        children = self._children.get((file, owner_id))
        if children is None:
            name = owner_id or os.path.basename(file)
            node = self._container(name, file, "class" if owner_id else "file", owner_id or file)
            (self._children_of(file, "") if owner_id else self.root["children"]).append(node)
            children = self._children[file, owner_id] = node["children"]
        return children

    @staticmethod
    def _container(name: str, path: str, kind: str, identity: str) -> Payload:
        return {"name": name, "path": path, "type_": kind, "id_": identity, "children": []}


def tell_refusal(framework: str, error: str) -> None:
    """Of a run that ends before it has listed its tests."""
    global owner
    owner, pipe = framework, Pipe()
    with pipe:
        if REQUEST == "record":
            Tree(START.rstrip(os.sep)).send(pipe, framework)
        pipe.error(error)
        pipe.end()


def listed_name(test: str) -> str:
    return _listed_as.get(test, test)


def cut(text: str) -> str:
    if len(text) <= LONGEST_TEXT:
        return text
    half = LONGEST_TEXT // 2
    return f"{text[:half]}\n[{len(text) - 2 * half} characters are left out]\n{text[-half:]}"


def last_line(text: str) -> str:
    return text.strip().rpartition("\n")[2]


def shown(path: str) -> str:
    return path[len(START):] if path.startswith(START) else path


def place_in(trace: str) -> str:
    """The innermost frame of a traceback in Python's form or in pytest's, as `at cart.py:7`."""
    frames = FRAME.findall(trace)
    if not frames:
        return ""
    file, line = (part for part in frames[-1] if part)
    return f"at {shown(file)}:{line}"


def explained(failure: str, trace: str) -> str:
    """One line for the reader of a summary, and the details after a blank one."""
    return cut(f"{', '.join(filter(None, [failure, place_in(trace)]))}\n\n{trace}")


def packages() -> dict[str, str]:
    """The names of their folders tell the versions, in a hundredth of the time of importlib.metadata."""
    found: dict[str, str] = {}
    for folder in reversed(sys.path):
        try:
            names = os.listdir(folder or ".")
        except (OSError, TypeError, ValueError):
            continue
        stems = [name.rpartition(".")[0] for name in names if name.endswith((".dist-info", ".egg-info"))]
        found.update({stem.split("-")[0]: stem.split("-")[1] for stem in stems if "-" in stem})
    return found


def project_root(otherwise: str) -> str:
    return otherwise if REQUEST == "record" else os.environ.get("PROJECT_ROOT_PATH") or otherwise


def scope_of(names: Iterable[str]) -> list[str]:
    """The paths or names to which a run is limited; none if one of them is the current folder."""
    scope = list(map(shown, names))
    return [] if any(os.path.join(os.path.abspath(name), "") == START for name in scope) else scope


def show_native_argv() -> None:
    """For when the framework has our arguments. It keeps the former list, and may yet read that."""
    if native_argv:
        sys.argv = list(native_argv)


def keep_listed(collected: list[str]) -> None:
    """Leaves the ids for later hosts. Their order must be the same in each process."""
    if LISTS_FIRST and LISTED_FILE:
        with open(LISTED_FILE, "w", encoding="ascii") as file:
            file.write(json.dumps(collected))


def family_of(test: str) -> str:
    """`file::function[` for a case with parameters, and else the id of its class or its file."""
    file, separator, inner = test.partition("::")
    if "[" in inner:
        return f"{file}::{inner.partition('[')[0]}["
    return test.rpartition(separator or ".")[0]


def match_varying(collected: list[str]) -> dict[str, str]:
    """An id may hold a random value or a time. Gives the present id for each listed one that has changed."""
    with open(LISTED_FILE, encoding="ascii") as file:
        listed: list[str] = json.load(file)
    stable = set(listed).intersection(collected)
    families: dict[str, tuple[list[str], list[str]]] = {}
    for side, tests in enumerate([listed, collected]):
        for test in tests:
            if test not in stable:
                families.setdefault(family_of(test), ([], []))[side].append(test)
    return {former: present for family, (gone, new) in families.items()
            if family.endswith("[") or len(gone) == len(new) for former, present in zip(gone, new)}


def wanted_among(collected: list[str]) -> list[str] | None:
    """As `wanted_ids`, but by their ids in this process. `collected` is as for `keep_listed`."""
    ids = wanted_ids()
    if ids is None or set(collected).issuperset(ids) or not os.path.exists(LISTED_FILE):
        return ids
    present = match_varying(collected)
    _listed_as.update(zip(present.values(), present))
    return [present.get(test, test) for test in ids]


def wanted_ids() -> list[str] | None:
    """The tests to run, in their order; None for all. Waits until testtape has chosen them."""
    if not IDS_FILE:
        return None
    if REQUEST == "discover-and-run":
        with open(f"{IDS_FILE}.lock", "rb") as gate:
            testtape_system.await_lock(gate.fileno())
        if not os.path.exists(IDS_FILE):
            return None
    with open(IDS_FILE, encoding="utf-8-sig") as lines:
        return [line.rstrip("\n") for line in lines if line.strip()]


def drop_from(variable: str, entry: str, separator: str) -> None:
    entries = os.environ.get(variable, "").split(separator)
    if entry in entries:
        entries.remove(entry)
        if entries:
            os.environ[variable] = separator.join(entries)
        else:
            del os.environ[variable]


def withdraw() -> None:
    """Takes our variables out of the environment, so that neither tests nor their children meet them."""
    drop_from("PYTHONPATH", FOLDER, os.pathsep)
    drop_from("PYTEST_PLUGINS", "testtape_pytest", ",")
    if "TESTTAPE_REQUEST" not in os.environ:
        return
    _withdrawn.update({name: os.environ.pop(name) for name in VARIABLES if name in os.environ})
    if "TESTTAPE_FORMER_PIPE" in _withdrawn:
        os.environ["TEST_RUN_PIPE"] = _withdrawn["TESTTAPE_FORMER_PIPE"]


def return_variables() -> None:
    """Undoes `withdraw`, in a process that runs no test and starts others which do."""
    if _withdrawn:
        os.environ.update(_withdrawn)
        os.environ["PYTHONPATH"] = os.pathsep.join(filter(None, [FOLDER, os.environ.get("PYTHONPATH")]))
