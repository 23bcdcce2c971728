"""Follows pytest's collection, and notes what removes each test at the moment that it does."""

from __future__ import annotations

import fnmatch
import os
import re
import shlex
import sys
from itertools import groupby
from pathlib import Path
from types import FrameType
from typing import Any, Callable, Generator, Iterable, TypeVar, cast

import pytest
from _pytest.mark import KeywordMatcher

from testtape_pipe import (IDS_FILE, REQUEST, Payload, Pipe, Tree, explained, keep_listed, project_root,
                           scope_of)
from testtape_pytest_rules import PytestSurvey
from testtape_source import tests_under, whereabouts
from testtape_system import relative

LISTING_OPTIONS = {"collectonly": "--collect-only", "showfixtures": "--fixtures",
                   "show_fixtures_per_test": "--fixtures-per-test"}
REMOVED = "a plugin or a conftest.py removed it after it was collected"
NO_TEST_MODULES = "Package", "DoctestModule", "DoctestTextfile"
NO_CATEGORIES = "parametrize", "usefixtures", "filterwarnings"
EXCEPTION_ENDINGS = "Error", "Exception", "SystemExit"
LONGEST_GIST = 400
LAST_FAILED = "--last-failed keeps only the tests that failed last time"

Hook = TypeVar("Hook")


def hook(**options: Any) -> Callable[[Hook], Hook]:
    """Before pluggy 1.2 the decorator has no types."""
    return cast("Callable[[Hook], Hook]", getattr(pytest, "hookimpl")(**options))


def skip_reason(report: Any) -> str:
    text = str(report.longrepr[2] if isinstance(report.longrepr, tuple) else report.longrepr)
    return text[len("Skipped: "):] if text.startswith("Skipped: ") else text


def id_of(config: pytest.Config, nodeid: str) -> str:
    """Without the group that xdist's `--dist loadgroup` appends, which other hosts do not know."""
    grouped = getattr(config.option, "loadgroup", False) or getattr(config.option, "dist", "") == "loadgroup"
    test, _, group = nodeid.rpartition("@")
    return test if grouped and "::" in test and "]" not in group else nodeid


def listing_option(config: pytest.Config) -> str:
    """The option by which pytest only lists; empty if there is none."""
    return next((flag for name, flag in LISTING_OPTIONS.items() if getattr(config.option, name, False)), "")


def is_refusing() -> bool:
    """pytest finishes its collection also on the way out, when an argument names no test."""
    return isinstance(sys.exc_info()[1], pytest.UsageError)


def call_of(mark: Any) -> str:
    """`device( port=3, serial='a1',)`, with the arguments that -m can ask for, and as it compares them."""
    def spelt(value: Any) -> str:
        if isinstance(value, str):
            return f"'{str.__str__(value)}'"
        is_whole = isinstance(value, int) or (isinstance(value, float) and value.is_integer())
        return str(int(value)) if is_whole else "None" if value is None else "..."

    return f"{mark.name}({''.join(f' {name}={spelt(mark.kwargs[name])},' for name in sorted(mark.kwargs))})"


def skips_by(marks: Iterable[Any]) -> Payload:
    """A condition that is a text, or another object, is evaluated only when the test's turn comes."""
    skips: Payload = {}
    expectations: set[bool | None] = set()  # Whether each xfail so far holds. The first that does counts.
    for mark in marks:
        if mark.name != "skipif" and (mark.name != "xfail" or True in expectations):
            continue
        conditions = [mark.kwargs["condition"]] if "condition" in mark.kwargs else mark.args or [True]
        if all(each is False or each is None for each in conditions):
            continue
        holds = any(each is True for each in conditions) or None
        if mark.name == "skipif" or mark.kwargs.get("run", True) is False:
            is_certain = holds and (mark.name == "skipif" or not expectations)
            reason = f"the mark {mark.name}: {mark.kwargs.get('reason', 'no reason is given')}"
            skips.setdefault("skips" if is_certain else "may-skip", reason)
        if mark.name == "xfail":
            expectations.add(holds)
    return skips


def filters_in(words: list[str]) -> dict[str, list[str]]:
    filters: dict[str, list[str]] = {}
    for word, following in zip(words, [*words[1:], ""]):
        if word.partition("=")[0] == "--deselect":
            filters.setdefault("--deselect", []).append(word.partition("=")[2] or following)
        elif found := re.fullmatch(r"-[qsvxl]*([km])=?(.*)", word, re.DOTALL):
            filters.setdefault(f"-{found[1]}", []).append(found[2] or following)
    return filters


def standing_filters(words: list[str]) -> Payload:
    """Those of addopts and PYTEST_ADDOPTS, which hold for any command that does not give its own."""
    return {option: values if option == "--deselect" else values[-1]
            for option, values in filters_in(words).items()}


def overridden_filters(words: list[str]) -> Iterable[str]:
    """An empty expression lifts those before it on purpose."""
    for option, (*earlier, last) in filters_in(words).items():
        lost = [f"{option} {shlex.quote(value)}" for value in earlier if value not in ("", last)]
        if lost and last and option != "--deselect":
            yield f"only the last {option} counts, so this has no effect: {' '.join(lost)}"


class Collection:
    def __init__(self, config: pytest.Config, pipe: Pipe) -> None:
        self._config, self._pipe = config, pipe
        self._root = str(config.rootpath)
        self._tree = Tree(project_root(self._root))
        self._items: list[pytest.Item] = []
        self._left_out: dict[int, str] = {}
        self._ignored: dict[str, str] = {}  # With the reason, unless it is the same in any project.
        self._modules: list[pytest.Collector] = []

    def pytest_collectstart(self, collector: pytest.Collector) -> None:
        if isinstance(collector, pytest.Module) and type(collector).__name__ not in NO_TEST_MODULES:
            self._modules.append(collector)

    def pytest_itemcollected(self, item: pytest.Item) -> None:
        self._items.append(item)

    def pytest_deselected(self, items: list[pytest.Item]) -> None:
        with self._pipe:
            caller: FrameType | None = sys._getframe(1)
            while caller and caller.f_globals.get("__name__", "").startswith("pluggy"):
                caller = caller.f_back
            for item in items:
                self._left_out.setdefault(id(item), self._deselection(caller, item))

    @hook(hookwrapper=True)
    def pytest_ignore_collect(self, collection_path: Path) -> Generator[None, Any, None]:
        outcome = yield
        with self._pipe:
            if outcome.excinfo or not outcome.get_result() or str(collection_path) in self._ignored:
                return
            reason = self._ignored[str(collection_path)] = self._ignoring(collection_path)
            if reason:
                name = relative(collection_path, self._root)
                self._add_path(name, str(collection_path), left_out=reason)

    def pytest_collectreport(self, report: pytest.CollectReport) -> None:
        with self._pipe:
            if report.passed:
                return
            name = report.nodeid or "."
            path = os.path.join(self._root, name.partition("::")[0])
            if report.skipped:
                self._add_path(name, path, withheld=f"{name} was skipped whole: {skip_reason(report)}")
                return
            text = report.longreprtext
            marked = [line[1:].strip() for line in text.splitlines() if line.startswith("E  ")]
            named = [line for line in marked if line.partition(":")[0].endswith(EXCEPTION_ENDINGS)]
            said = (named or marked or [" ".join(text.partition("HINT:")[0].split())[:LONGEST_GIST]])[-1]
            failure = f"{name} cannot be collected: {said}"
            self._add_path(name, path, left_out=failure)
            self._tree.errors.append(explained(failure, text + whereabouts(said, self._root)))

    @hook(tryfirst=True)  # Before an xdist worker says that it is ready.
    def pytest_collection_finish(self, session: pytest.Session) -> None:
        with self._pipe:
            kept = set(map(id, session.items))
            nodes = list(map(self._add, session.items))
            for order, node in enumerate(nodes):
                node["order"] = order
            if REQUEST == "discover":
                from testtape_ties import Ties

                ties = Ties(session.items)
                for node, item in zip(nodes, session.items):
                    node.update(tie=ties.of(item), ordered=ties.is_ordered(item))
            self._add_left_out(item for item in self._items if id(item) not in kept)
            keep_listed([id_of(self._config, item.nodeid) for item in self._items])
            option = self._config.option
            filters: Payload = {"-k": getattr(option, "keyword", ""), "-m": getattr(option, "markexpr", "")}
            filters["--deselect"] = getattr(option, "deselect", None) or []
            ignored = {path for path, reason in self._ignored.items() if reason}
            declared = PytestSurvey(self._config).of(self._modules, self._items, ignored)
            typed = list(map(str, self._config.invocation_params.args))
            self._tree.send(self._pipe, "pytest", version=pytest.__version__, declared=declared,
                            standing=standing_filters(self._standing_arguments()),
                            filters=filters, waits=bool(IDS_FILE) and not is_refusing(),
                            only_listed=bool(listing_option(self._config)),
                            scope=scope_of(map(str, self._config.args)),
                            arguments=[*self._standing_arguments(), *typed])
            for text in overridden_filters(typed):
                self._pipe.warn(text)

    def _standing_arguments(self) -> list[str]:
        return [*self._config.getini("addopts"), *shlex.split(os.environ.get("PYTEST_ADDOPTS", ""))]

    def has_items(self) -> bool:
        return bool(self._items)

    def pass_over(self, reasons: dict[Any, str]) -> None:
        """Takes tests, classes and files. Those that pytest has collected after all stay as they are."""
        collected = {item.nodeid for item in self._items}
        for node, reason in reasons.items():
            if not isinstance(node, pytest.Item):
                self._add_path(node.nodeid, str(node.path), left_out=reason)
            elif node.nodeid not in collected:
                collected.add(node.nodeid)
                self._items.append(node)
                self._left_out[id(node)] = reason

    def _add_left_out(self, items: Iterable[pytest.Item]) -> None:
        """pytest spends no time on these, and there may be many. So the cases of a function share a node."""
        def likeness(item: pytest.Item) -> tuple[str, object]:
            reason = self._left_out.get(id(item), REMOVED)
            if not isinstance(item, pytest.Function) or not item.nodeid.endswith(f"::{item.name}"):
                return reason, item
            return reason, (item.parent, item.originalname, list(map(id, item.own_markers)))

        for (reason, _), (first, *others) in groupby(items, likeness):
            node = self._add(first)
            node["left_out"] = reason
            if others:
                node["siblings"] = [item.name for item in others]

    def _add_path(self, name: str, path: str, **members: str) -> None:
        defines = ["::".join([relative(file, self._root), *names])
                   for file, names in tests_under(path)]
        if "::" in name:
            defines = [test for test in defines if test.startswith(f"{name}::")]
        self._tree.add_path(name, path, defines, **members)

    def _add(self, item: pytest.Item) -> Payload:
        parent = item.parent.nodeid if item.parent else ""
        file, line, _ = item.location
        node = self._tree.add(id_of(self._config, item.nodeid), item.name, os.path.join(self._root, file),
                              line + 1 if line is not None and line >= 0 else None,
                              parent if "::" in parent else "")
        node["fixture"] = parent
        node["keyword"] = sorted(KeywordMatcher.from_item(item)._names - {item.name})
        for mark in item.iter_markers():
            if mark.name not in NO_CATEGORIES:
                node.setdefault("marks", []).append(mark.name)
            if mark.name in NO_CATEGORIES or mark.kwargs:
                node.setdefault("mark", []).append(call_of(mark))
            if mark.name == "skip":
                node["skip"] = str(mark.args[0] if mark.args else mark.kwargs.get("reason", ""))
        node.update(skips_by(item.iter_markers()))
        owners = vars(item).get("_obj"), vars(item.parent).get("_obj")
        if any(getattr(owner, "__unittest_skip__", False) is True for owner in owners):
            node["skips"] = "it has a decorator of unittest that skips it"
        return node

    def _deselection(self, caller: FrameType | None, item: pytest.Item) -> str:
        option = self._config.option
        module = caller.f_globals.get("__name__", "") if caller else ""
        function = caller.f_code.co_name if caller else ""
        if function == "deselect_by_keyword":
            return f"{self._quoted('-k', option.keyword)} does not match it"
        if function == "deselect_by_mark":
            return f"{self._quoted('-m', option.markexpr)} does not match its marks"
        if module == "_pytest.main":
            prefix = next(filter(item.nodeid.startswith, option.deselect or ()), "")
            return f"{self._quoted('--deselect', prefix)} removes it"
        if module == "_pytest.cacheprovider":
            return LAST_FAILED
        if module == "_pytest.stepwise":
            return "--stepwise goes on from the test that failed last time"
        if caller and os.path.basename(caller.f_code.co_filename) == "conftest.py":
            return f"{relative(caller.f_code.co_filename, self._root)}:{caller.f_lineno} deselects it"
        return f"the plugin {module} deselects it"

    def _ignoring(self, path: Path) -> str:
        """Empty for what pytest passes over in any project."""
        start = self._config.invocation_params.dir
        for given in self._config.getoption("ignore", None) or ():
            if os.path.abspath(start / given) == str(path):
                return f"{self._quoted('--ignore', given)} keeps it from being collected"
        if path.name == "__pycache__" or (path.suffix != ".py" and not path.is_dir()):
            return ""
        for given in self._config.getoption("ignore_glob", None) or ():
            if fnmatch.fnmatch(str(path), os.path.abspath(start / given)):
                return f"{self._quoted('--ignore-glob', given)} keeps it from being collected"
        if any(map(path.match, self._config.getini("norecursedirs"))) or any(
                (path / mark).exists() for mark in ("pyvenv.cfg", "conda-meta", "bin/activate")):
            return ""
        return "a conftest.py or a plugin keeps it from being collected, as by collect_ignore"

    def _quoted(self, option: str, value: str) -> str:
        """With its origin, if the user did not type it."""
        text = f'{option} "{value}"'
        if any(str(word).endswith(value) for word in self._config.invocation_params.args):
            return text
        if value in os.environ.get("PYTEST_ADDOPTS", ""):
            return f"{text}, from PYTEST_ADDOPTS,"
        if self._config.inipath and any(word.endswith(value) for word in self._config.getini("addopts")):
            return f"{text}, from addopts in {self._config.inipath.name},"
        return text


class Narrowing:
    """Notes what --last-failed, or an id among the arguments, keeps out of a file. No hook tells of that."""

    def __init__(self, config: pytest.Config, pipe: Pipe, collection: Collection) -> None:
        self._config, self._pipe, self._collection = config, pipe, collection
        self._opened: list[tuple[pytest.Collector, pytest.CollectReport, list[Any]]] = []

    @hook(hookwrapper=True, trylast=True)  # Inside the wrapper that drops tests for --last-failed.
    def pytest_make_collect_report(self, collector: pytest.Collector) -> Generator[None, Any, None]:
        outcome = yield
        with self._pipe:
            is_folder = isinstance(collector, pytest.Package)  # A kind of file before pytest 8.
            if isinstance(collector, (pytest.File, pytest.Class)) and not is_folder and not outcome.excinfo:
                report = outcome.get_result()
                self._opened.append((collector, report, list(report.result)))

    @hook(hookwrapper=True)
    def pytest_collection_finish(self, session: pytest.Session) -> Generator[None, None, None]:
        with self._pipe:
            whole = self._collection.has_items() and not (session.shouldfail or session.shouldstop)
            if whole:
                self._collection.pass_over(self._reasons())
        yield

    def _reasons(self) -> dict[Any, str]:
        named = [f'"{word}"' for word in scope_of(map(str, self._config.args)) if "::" in word]
        unnamed = f"pytest was given {' and '.join(named) if len(named) < 3 else 'other ids'}, and not it"
        last_failed = getattr(self._config.option, "lf", False)
        skips_files = self._config.pluginmanager.has_plugin("lfplugin-collskip")
        opened = {collector.nodeid for collector, _, _ in self._opened}
        reasons = {}
        for collector, report, nodes in self._opened:
            if skips_files and report.passed and not nodes and isinstance(collector, pytest.File):
                reasons[collector] = LAST_FAILED
            kept = set(map(id, report.result))
            for node in nodes:
                if id(node) not in kept and last_failed:
                    reasons[node] = LAST_FAILED
                elif id(node) in kept and named and node.nodeid not in opened:
                    reasons[node] = unnamed
        return reasons
