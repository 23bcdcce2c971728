"""The rules by which pytest passes over a file, a class or a function."""

from __future__ import annotations

import fnmatch
import inspect
import os
import sys
from pathlib import Path
from typing import Any, Container, Iterable

import pytest

from testtape_declared import Names, Rule, Survey, attribute, file_of, renamed
from testtape_pipe import Payload, shown
from testtape_source import files_under
from testtape_system import relative


def fits(path: str, pattern: str) -> bool:
    """A pattern with a slash is for the end of the path, and another for the name."""
    if "/" not in pattern:
        return fnmatch.fnmatch(os.path.basename(path), pattern)
    return fnmatch.fnmatch(path, pattern if os.path.isabs(pattern) else f"*/{pattern}")


def is_test_case(kind: object) -> bool:
    unittest = sys.modules.get("unittest")
    return isinstance(kind, type) and unittest is not None and issubclass(kind, unittest.TestCase)


class PytestSurvey(Survey):
    framework = "pytest"

    def __init__(self, config: pytest.Config) -> None:
        super().__init__()
        self._config = config
        self._root = str(config.rootpath)
        start = config.invocation_params.dir
        self._asked = [os.path.abspath(start / str(word).partition("::")[0]) for word in config.args]
        self._by_testpaths = bool(not config.option.file_or_dir and config.getini("testpaths"))
        self._foreign: set[str] = set()  # Files whose tests a plugin makes in its own way.

    def of(self, modules: list[Any], items: Iterable[Any], ignored: Container[str]) -> list[Payload]:
        self.modules = {file_of(each._obj): each._obj for each in modules if "_obj" in vars(each)}
        self.found_nothing = not modules
        functions = {(item.parent, getattr(item, "originalname", item.name)): item for item in items}
        for (parent, name), item in functions.items():
            if not isinstance(item, pytest.Function):
                self._foreign.update([] if type(item).__name__ == "DoctestItem" else [str(item.path)])
            elif isinstance(parent, pytest.Class):
                self.note_method(parent.obj, name)
            else:
                for file in str(item.path), file_of(sys.modules.get(getattr(item.obj, "__module__", ""))):
                    self.collected[file].add((name,))
        folders = [str(self._config.invocation_params.dir)] if self._by_testpaths else []
        narrowed = getattr(self._config.option, "lf", False) or "::" in "".join(map(str, self._config.args))
        return self.claims(files_under([*self._asked, *folders], ignored, hidden=not functions), narrowed)

    def id_of(self, file: str, names: Names) -> str:
        return "::".join([relative(file, self._root), *names])

    def is_test(self, name: str) -> bool:
        return self._matches("python_functions", name)

    def rule_for_file(self, file: str) -> Rule | None:
        if file in self._foreign or file in self._asked:
            return None
        top = max((each for each in self._asked if file.startswith(os.path.join(each, ""))), default="")
        if not top:
            return Rule("testpaths", f"{shown(file)} is outside {self._setting('testpaths')}, where pytest "
                        "looks when it is given no path", f"add {Path(shown(file)).parts[0]} to testpaths")
        for folder in map(str, Path(file).parents):
            barring = [each for each in self._config.getini("norecursedirs") if fits(folder, each)]
            if barring and len(folder) > len(top):
                return Rule("norecursedirs", f"the folder {shown(folder)} matches {barring[0]} in "
                            "norecursedirs, so pytest does not enter it",
                            f"rename the folder, or name it in the command: pytest {shown(folder)}")
        patterns = self._config.getini("python_files")
        if not patterns or (file.endswith(".py") and any(fits(file, each) for each in patterns)):
            return None
        name = os.path.basename(file)
        better = renamed(name, patterns[0] if patterns[0].endswith(".py") else patterns[0] + ".py")
        return Rule("file-name", f"{shown(file)} does not match {self._setting('python_files')}, so pytest "
                    "does not look into it",
                    f"move its tests to {better}" if name in ("conftest.py", "__init__.py") else
                    f"rename it to {better}, or add {name} to python_files",
                    self.has_collected_in(os.path.dirname(file)))

    def rule_for_class(self, name: str, kind: type) -> Rule | None:
        if inspect.isabstract(kind):
            lacking = ", ".join(sorted(attribute(kind, "__abstractmethods__")))
            return Rule("abstract", f"the class {name} is abstract, and pytest does not collect such a class",
                        f"implement {lacking} in it", True)
        if is_test_case(kind):
            return None
        if not self._matches("python_classes", name) and attribute(kind, "__test__") is not True:
            better = renamed(name, (self._config.getini("python_classes") or ["Test"])[0])
            return Rule("class-name", f"the class {name} does not match {self._setting('python_classes')} "
                        "and is no unittest.TestCase, so pytest does not collect it",
                        f"rename it to {better}", True)
        for method in "__init__", "__new__":
            owner = next(each for each in kind.__mro__ if method in vars(each))
            if owner is not object and attribute(kind, "__test__", True):
                origin = ("@dataclass" if "__dataclass_fields__" in vars(owner) else
                          "" if owner is kind else owner.__name__)
                return Rule("constructor", f"the class {name} has a constructor, {method}"
                            f"{origin and ' from ' + origin}, and pytest does not collect such a class",
                            f"remove {origin or method}, and do its work in setup_method or a fixture", True)
        return None

    def rule_for_function(self, name: str, scope: object) -> Rule | None:
        if attribute(vars(scope)[name], "__test__", True) is False:
            return Rule("switched-off", f"{name} has __test__ = False, so pytest does not collect it",
                        "remove  __test__ = False")
        if is_test_case(scope) and not name.startswith("test"):
            return Rule("function-name", f"the name {name} does not start with test, as that of a test in a "
                        "unittest.TestCase must", f"rename it to {renamed(name, 'test')}", True)
        if is_test_case(scope) or self.is_test(name):
            return None
        better = renamed(name, (self._config.getini("python_functions") or ["test"])[0])
        return Rule("function-name", f"the name {name} does not match {self._setting('python_functions')}, "
                    "so pytest does not collect it", f"rename it to {better}", True)

    def _matches(self, option: str, name: str) -> bool:
        patterns = self._config.getini(option)
        return any(name.startswith(each) or fnmatch.fnmatch(name, each) for each in patterns)

    def _setting(self, option: str) -> str:
        return f"{option} ({', '.join(self._config.getini(option))})"
