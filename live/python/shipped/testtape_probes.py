"""Logs the functions and files that this process reaches, as live/impact/log.hpp describes."""

from __future__ import annotations

import ast
import os
import sys
import sysconfig
import threading
from collections import defaultdict
from struct import pack
from types import CodeType, FrameType
from typing import Any

from testtape_pipe import FOLDER
from testtape_system import relative
from testtape_units import PROCESSES, contents, functions_in, is_foreign, part_of

PART, HITS, SHARED_HITS, BEGIN, END, SET_UP, FILE, HOLDS, USES = range(9)
PROCESS_PROBE = 0
STARTS = {"subprocess.Popen", "os.system", "os.exec", "os.posix_spawn", "os.spawn", "os.fork", "os.forkpty"}
EVENTS = {*STARTS, "open", "os.listdir", "os.scandir", "sqlite3.connect"}
# They read modules and folders on their own behalf.
MACHINERY = "importlib", "_frozen_importlib", "linecache", "_pytest", "testtape_"
LIBRARIES = tuple({os.path.normcase(os.path.join(sysconfig.get_path(name), ""))
                   for name in ("stdlib", "platstdlib", "purelib", "platlib")})


class Module:
    def __init__(self, first_probe: int, source: bytes) -> None:
        self.first_probe = first_probe  # Of its top level. Those of its definitions and functions follow.
        try:
            self.functions = [function for function, _ in functions_in(ast.parse(source))]
        except (SyntaxError, ValueError, RecursionError):
            self.functions = []
        self.by_line: dict[int, int] = defaultdict(lambda: first_probe)
        for probe, each in enumerate(self.functions, first_probe + 2):
            self.by_line.update(dict.fromkeys(range(each.first_line, each.last_line + 1), probe))

    def probes_for(self, name: str) -> list[int]:
        """Those of its definitions, and of its functions of that name."""
        named = (index for index, each in enumerate(self.functions) if each.name.rpartition(".")[2] == name)
        return [self.first_probe + index + 2 for index in (-1, *named)]


class Probes:
    def __init__(self, folder: str, root: str) -> None:
        self.log = os.path.join(folder, f"{os.getpid()}-{os.urandom(4).hex()}.log")
        self.is_shared = True  # Until the first test.
        self.hits: dict[int, int] = defaultdict(int)
        self._root = os.path.join(root, "")
        self._descriptor = os.open(self.log, os.O_WRONLY | os.O_CREAT | os.O_APPEND |
                                   getattr(os, "O_BINARY", 0))
        self._write, self._lock = os.write, threading.RLock()  # Tests replace such functions.
        self._is_busy = False
        self._tables: dict[object, dict[int, int] | None] = {}  # The probes of a file, by line.
        self._modules: dict[str, Module | None] = {}
        self._next_probe = PROCESS_PROBE + 1
        self.record(PART, f"1\t{PROCESSES}")
        sys.addaudithook(self._audit)
        if sys.platform != "win32":
            os.register_at_fork(after_in_child=lambda: setattr(self, "_write", lambda _, data: len(data)))
        self._hook: Any = None
        self.install(may_trace=False)

    def install(self, may_trace: bool) -> None:
        """Before Python 3.12 a tracer costs less than a profiler, but coverage may need the only one."""
        hits, tables, learn = self.hits, self._tables, self._learn

        def on_call(frame: Any, event: str, argument: object) -> None:
            # Each use of id() or of the frame's code would call the audit hook, and so take thrice as long.
            if event == "call":
                try:
                    table = tables[frame.f_globals.get("__file__")]
                except KeyError:
                    table = learn(frame.f_globals.get("__file__"), frame.f_globals.get("__file__"))
                if table is not None:
                    hits[table[frame.f_lineno]] += 1

        def on_start(code: CodeType, offset: int) -> object:
            try:
                table = tables[code.co_filename]
            except KeyError:
                # Bytecode that pytest has cached keeps the path of the folder in which it was made.
                file = str(sys._getframe(1).f_globals.get("__file__"))
                is_same = os.path.basename(file) == os.path.basename(code.co_filename)
                table = learn(code.co_filename, file if is_same else code.co_filename)
            if table is None:
                return monitoring.DISABLE
            hits[table[code.co_firstlineno]] += 1
            return None

        monitoring: Any = getattr(sys, "monitoring", None)
        if monitoring is None:
            if sys.getprofile() is self._hook:
                sys.setprofile(None)
                threading.setprofile(None)
            self._hook, setter = on_call, "settrace" if may_trace and not sys.gettrace() else "setprofile"
            for owner in sys, threading:
                getattr(owner, setter)(on_call)
        elif monitoring.get_tool(4) is None:
            monitoring.use_tool_id(4, "testtape")
            for event in monitoring.events.PY_START, monitoring.events.PY_RESUME:
                monitoring.register_callback(4, event, on_start)
            monitoring.set_events(4, monitoring.events.PY_START | monitoring.events.PY_RESUME)

    def is_installed(self) -> bool:
        return self._hook is None or self._hook in (sys.gettrace(), sys.getprofile())

    def mark(self, kind: int, text: str) -> None:
        """Writes the hits so far, and then a record."""
        with self._lock:
            if PROCESS_PROBE in self.hits:
                self.hits[PROCESS_PROBE] = 1  # A count that varies would look like one-time work.
            numbers = [number for probe in sorted(self.hits)
                       for number in (probe, min(self.hits.pop(probe), 1 << 30))]
            self._put(SHARED_HITS if self.is_shared else HITS, pack(f"<{len(numbers)}I", *numbers))
            self.record(kind, text)

    def record(self, kind: int, text: str) -> None:
        self._put(kind, text.encode(errors="replace"))

    def module_at(self, path: str) -> Module | None:
        if path not in self._modules:
            with self._lock:
                self._is_busy = True
                try:
                    self._modules[path] = self._modules.get(path) or self._open(os.path.abspath(path))
                finally:
                    self._is_busy = False
        return self._modules[path]

    def _put(self, kind: int, data: bytes) -> None:
        self._write(self._descriptor, pack("<II", kind, len(data)) + data)

    def _learn(self, key: object, file: object) -> dict[int, int] | None:
        module = self.module_at(file) if isinstance(file, str) and file.endswith(".py") else None
        self._tables[key] = module.by_line if module else None
        if os.path.join("multiprocessing", "popen_spawn") in str(file) or "popen_forkserver" in str(file):
            self._tables[key] = defaultdict(lambda: PROCESS_PROBE)
        return self._tables[key]

    def _open(self, path: str) -> Module | None:
        if is_library(path):
            return None
        if not path.startswith(self._root):
            path = os.path.join(os.path.realpath(os.path.dirname(path)), os.path.basename(path))
        inside = relative(path, self._root)
        folders = inside.split("/")[:-1]
        if not os.path.isfile(path):
            return None
        if os.path.isabs(inside) or any(is_foreign(os.path.join(self._root, *folders[:end + 1]))
                                        for end in range(len(folders))):
            self.record(FILE, f"1\t{path}")  # As a package that is installed from the folder of its sources.
            return None
        source = contents(path)
        module = Module(self._next_probe, source)
        self._next_probe += len(module.functions) + 2
        self.record(PART, f"{len(module.functions) + 2}\t{part_of(inside, source)}")
        self._put(SHARED_HITS, pack("<II", module.first_probe, 1))
        return module

    def _audit(self, event: str, arguments: tuple[Any, ...]) -> None:
        if event not in EVENTS or self._is_busy:
            return
        if event in STARTS:
            if self._is_for_project():
                self.hits[PROCESS_PROBE] += 1
            return
        if isinstance(arguments[0], int) or (event == "open" and arguments[2] & (os.O_WRONLY | os.O_CREAT)):
            return
        try:
            path = os.path.abspath(os.fsdecode(arguments[0] or "."))
        except (OSError, TypeError):
            return
        is_data = event == "open" and not path.endswith((".py", ".pyc")) and ".pytest_cache" not in path
        if not is_library(path) and ((is_data and not os.path.isdir(path)) or self._is_for_project()):
            self.record(FILE, f"{int(self.is_shared)}\t{path}")

    def _is_for_project(self) -> bool:
        """Whether the project's code has asked for what is being done, and no library as it is imported."""
        frame: FrameType | None = sys._getframe(2)
        while frame and not self._modules.get(str(frame.f_globals.get("__file__"))):
            if str(frame.f_globals.get("__name__")).startswith(MACHINERY):
                return False
            frame = frame.f_back
        return frame is not None


def is_library(path: str) -> bool:
    return path.startswith(FOLDER) or os.path.normcase(path).startswith(LIBRARIES) or any(
        f"{kind}-packages{os.sep}" in path for kind in ("site", "dist"))
