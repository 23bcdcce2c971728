"""Loads our modules, and in a recorded command waits for a test framework to be imported."""

from __future__ import annotations

import os
import sys
from importlib.machinery import ModuleSpec, PathFinder, SourceFileLoader
from types import CodeType, ModuleType

FOLDER = os.path.dirname(__file__)


def tap(module: ModuleType) -> None:
    if "TESTTAPE_REQUEST" not in os.environ:
        return  # A run has begun in this process, and this import is by one of its tests.
    if module.__name__ == "pytest":
        __import__("testtape_pytest")  # Before pytest's own finder could take it.
        plugins = [name for name in os.environ.get("PYTEST_PLUGINS", "").split(",") if name]
        os.environ["PYTEST_PLUGINS"] = ",".join(dict.fromkeys([*plugins, "testtape_pytest"]))
    elif module.__name__ == "unittest":
        import testtape_cases
        import testtape_unittest

        testtape_cases.watch_patterns()
        testtape_unittest.follow_runs()
    else:
        import testtape_cases

        testtape_cases.watch_tags(module)


class Loader(SourceFileLoader):
    """Our code names no file, or the user's coverage would measure it and then miss its source."""

    def get_code(self, name: str) -> CodeType:
        code: CodeType = compile(self.get_data(self.path), f"<{name}>", "exec", dont_inherit=True)
        return code


class Finder:
    def __init__(self) -> None:
        recorded = os.environ["TESTTAPE_REQUEST"] == "record"
        self._awaited = {"pytest", "unittest", "django.test.runner"} if recorded else set()

    def find_spec(self, name: str, path: list[str] | None, target: object = None) -> ModuleSpec | None:
        if name.startswith("testtape_") and os.path.isfile(file := os.path.join(FOLDER, name + ".py")):
            own = ModuleSpec(name, Loader(name, file), origin=file)
            own.has_location = True
            return own
        spec = PathFinder.find_spec(name, path) if name in self._awaited else None
        if spec is None or spec.loader is None or not hasattr(spec.loader, "exec_module"):
            return None
        loader, execute = spec.loader, spec.loader.exec_module

        def execute_and_tap(module: ModuleType) -> None:
            execute(module)
            if module.__name__ != name:
                return
            delattr(loader, "exec_module")
            self._awaited.discard(name)
            try:
                tap(module)
            except Exception as error:
                print(f"testtape: warning: {name} is not recorded: {error!r}", file=sys.stderr)

        setattr(loader, "exec_module", execute_and_tap)
        return spec


getattr(sys, "meta_path").insert(0, Finder())
