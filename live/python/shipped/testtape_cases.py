"""Describes unittest's cases, and notes those that a pattern or a tag removes while they are loaded."""

from __future__ import annotations

import copy
import inspect
import os
import sys
import traceback
import unittest
from collections import Counter
from typing import Any, Iterable, Iterator

from testtape_pipe import (NATIVE, Payload, Pipe, Tree, explained, keep_listed, last_line, project_root,
                           scope_of, wanted_among)
from testtape_source import tests_under, whereabouts
from testtape_unittest_rules import Search, UnittestSurvey

left_out: list[tuple[Any, str]] = []
filters: dict[str, list[str]] = {}


def cases_in(suite: Iterable[Any]) -> Iterator[Any]:
    for test in suite:
        if isinstance(test, unittest.BaseTestSuite):
            yield from cases_in(test)
        elif test is not None:
            yield test


def class_of(test: object) -> str:
    return f"{type(test).__module__}.{type(test).__qualname__}"


def is_stand_in(test: object) -> bool:
    """The loader makes up a case for a module that fails or is skipped while it is imported."""
    return type(test).__module__ == "unittest.loader"


def method_of(test: object) -> Any:
    return getattr(type(test), getattr(test, "_testMethodName", ""), None)


def place_of(test: object) -> tuple[str, int | None]:
    if doctest := getattr(test, "_dt_test", None):
        line = None if doctest.lineno is None else doctest.lineno + 1
        return os.path.abspath(doctest.filename or "."), line
    method = method_of(test)
    if code := getattr(inspect.unwrap(method) if method else None, "__code__", None):
        return os.path.abspath(code.co_filename), code.co_firstlineno
    return os.path.abspath(getattr(sys.modules.get(type(test).__module__), "__file__", None) or "."), None


def watch_patterns() -> None:
    names_in = unittest.TestLoader.getTestCaseNames

    def noting(loader: unittest.TestLoader, case: Any) -> Any:
        kept, patterns = names_in(loader, case), loader.testNamePatterns
        if not patterns:
            return kept
        loader.testNamePatterns = None
        try:
            dropped = sorted(set(names_in(loader, case)).difference(kept))
        finally:
            loader.testNamePatterns = patterns
        typed = sorted(each[1:-1] if each not in sys.argv and each[0] == each[-1] == "*" else each
                       for each in patterns)
        filters["-k"] = typed
        reason = " or ".join(f'-k "{each}"' for each in typed) + " does not match it"
        for name in dropped:
            test = object.__new__(case)  # Its own constructor is the user's code, which was not to run.
            unittest.TestCase.__init__(test, name)
            left_out.append((test, reason))
        return kept

    setattr(unittest.TestLoader, "getTestCaseNames", noting)


def tags_of(test: object) -> set[str]:
    if "django" not in sys.modules:
        return set()
    given = getattr(test, "tags", None), getattr(method_of(test), "tags", None)
    return {str(tag) for tags in given if isinstance(tags, (set, frozenset, list, tuple)) for tag in tags}


def watch_tags(runner: Any) -> None:
    """`runner` is the module django.test.runner."""
    by_tags = runner.filter_tests_by_tags

    def noting(tests: Iterable[Any], tags: set[str], excluded: set[str]) -> Any:
        is_suite = isinstance(tests, unittest.BaseTestSuite)  # Before Django 4, which also calls itself.
        tests = tests if is_suite else list(tests)
        runner.filter_tests_by_tags = by_tags
        try:
            kept = by_tags(tests, tags, excluded)
        finally:
            runner.filter_tests_by_tags = noting
        kept = kept if is_suite else list(kept)
        staying = set(map(id, cases_in(kept)))
        filters.update({"--tag": sorted(tags), "--exclude-tag": sorted(excluded)})
        wanted = " or ".join(f'--tag "{tag}"' for tag in sorted(tags)) + " does not match its tags"
        for test in cases_in(tests):
            if id(test) not in staying:
                barred = sorted(tags_of(test).intersection(excluded))
                left_out.append((test, f'--exclude-tag "{barred[0]}" removes it' if barred else wanted))
        return kept

    runner.filter_tests_by_tags = noting


def search_given() -> Search:
    """What the program which has called this was asked for."""
    for frame, _ in traceback.walk_stack(sys._getframe()):
        if frame.f_code.co_name == "run_tests" and "test_labels" in frame.f_code.co_varnames:  # Django's.
            labels = list(map(str, frame.f_locals["test_labels"] or "."))
            return Search(labels, getattr(frame.f_locals.get("self"), "pattern", None) or "test*.py")
        if frame.f_code is unittest.TestProgram.runTests.__code__:
            return search_of(frame.f_locals["self"])
    return Search()


def search_of(program: Any) -> Search:
    if start := getattr(program, "start", None):
        return Search([start], program.pattern)
    return Search(getattr(program, "testNames", None) or (), module=program.module)


def ids_of(tests: Iterable[Any]) -> list[str]:
    """In the loader's order, which a runner may have shuffled."""
    return sorted(test.id() for test in tests)


def send_tree(pipe: Pipe, tests: list[Any], framework: str, searches: list[Search],
              **members: object) -> None:
    tree = Tree(project_root(os.getcwd()))
    scopes = [scope_of(search.names) for search in searches]
    declared = UnittestSurvey().of(searches, [*tests, *(test for test, _ in left_out)])
    for order, test in enumerate(tests):
        if is_stand_in(test):
            _add_module(tree, test)
        else:
            _add(tree, test)["order"] = order
    for test, reason in left_out:
        if is_stand_in(test):
            _add_module(tree, test)
        else:
            _add(tree, test)["left_out"] = reason
    left_out.clear()
    keep_listed(ids_of(tests))
    tree.send(pipe, framework, filters=filters, scope=sum(scopes, []) if all(scopes) else [],
              declared=declared, **members)


def _add(tree: Tree, test: Any) -> Payload:
    name = test.id()
    node = tree.add(name, name.rpartition(".")[2], *place_of(test), class_of(test))
    node["fixture"] = class_of(test)
    module = type(test).__module__
    if any(hasattr(sys.modules.get(module), name) for name in ("setUpModule", "tearDownModule")):
        node["tie"] = module
    if tags := tags_of(test):
        node["marks"] = sorted(tags)
    return node


def _add_module(tree: Tree, test: Any) -> None:
    name = test._testMethodName
    path = os.path.abspath(name.replace(".", os.sep))
    path = path if os.path.isdir(path) else path + ".py" if os.path.isfile(path + ".py") else ""
    defines = [".".join([name, *names]) for file, names in tests_under(path) if file == path]
    if error := getattr(test, "_exception", None):
        failure = f"{name} cannot be loaded: {last_line(str(error))}"
        tree.add_path(name, path, defines, left_out=failure)
        trace = str(error) + whereabouts(last_line(str(error)), os.getcwd())
        tree.errors.append(explained(failure, trace))
    else:
        reason = getattr(method_of(test), "__unittest_skip_why__", "")
        tree.add_path(name, path, defines, withheld=f"{name} was skipped whole: {reason}")


def put_in_order(suite: unittest.BaseTestSuite, pipe: Pipe) -> None:
    """Leaves the suite just the wanted tests, in the order in which they are asked for."""
    found = {test.id(): test for test in cases_in(suite)}
    ids = wanted_among(ids_of(cases_in(suite))) or []
    setattr(suite, "_tests", [copy.copy(found[test]) for test in ids if test in found])
    if missing := [test for test in ids if test not in found]:
        pipe.send({"status": "success", "result": None, "not_found": missing})


def keep_wanted(suite: unittest.BaseTestSuite, pipe: Pipe) -> None:
    """The order stays, on which Django relies, and so does each suite, which may have a `run` of its own."""
    if (ids := wanted_among(ids_of(cases_in(suite)))) is None:
        return
    wanted = Counter(ids)

    def stays(test: Any) -> bool:
        if isinstance(test, unittest.BaseTestSuite):
            members = "subsuites" if hasattr(test, "subsuites") else "_tests"  # Django's --parallel
            setattr(test, members, list(filter(stays, getattr(test, members))))
            return bool(getattr(test, members))
        if is_stand_in(test):
            return NATIVE
        wanted[test.id()] -= 1
        return wanted[test.id()] >= 0

    stays(suite)
    if missing := list(wanted.elements()):
        pipe.send({"status": "success", "result": None, "not_found": missing})
