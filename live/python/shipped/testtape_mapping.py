"""Tells the probes where tests and wider fixtures begin and end, and repeats the tests on request."""

from __future__ import annotations

import os
import sys
import time
from typing import Any, Generator

import pytest
from _pytest.runner import runtestprotocol

from testtape_collection import hook, id_of
from testtape_pipe import TRACES, listed_name, project_root
from testtape_probes import BEGIN, END, FILE, PROCESS_PROBE, USES, Probes, is_library

PATIENCE = 60  # Seconds, for the word on a second pass.


class Mapping:
    def __init__(self) -> None:
        self._probes = Probes(TRACES, project_root(os.getcwd()))
        self._sleep, self._exists = time.sleep, os.path.exists
        self._open: list[str] = []  # The test, and the fixtures that are being set up or torn down for it.
        self._family = ""
        self._ended = 0
        self._repeats = False

    @hook(hookwrapper=True)
    def pytest_runtestloop(self, session: pytest.Session) -> Generator[None, Any, None]:
        self._probes.install(may_trace=True)
        outcome = yield
        self._probes.mark(END, "")
        if not outcome.excinfo and 0 < len(session.items) <= self._ended and self._is_repeat_wanted():
            # Backwards, so that another test is the first to use each fixture, and fills its caches.
            self._repeats, items = True, session.items[::-1]
            for item, following in zip(items, [*items[1:], None]):
                item.ihook.pytest_runtest_protocol(item=item, nextitem=following)

    @hook(tryfirst=True)
    def pytest_runtest_protocol(self, item: pytest.Item, nextitem: pytest.Item | None) -> bool | None:
        if self._repeats:
            runtestprotocol(item, log=False, nextitem=nextitem)
        return self._repeats or None

    @hook(hookwrapper=True, tryfirst=True)
    def pytest_runtest_setup(self, item: pytest.Item) -> Generator[None, Any, None]:
        self._open = [listed_name(id_of(item.config, item.nodeid))]
        self._family = str(item.path)
        self._probes.mark(BEGIN, f"{self._open[0]}\t{self._family}")
        self._probes.is_shared = False
        # A test that is skipped never begins, and yet depends on its marks.
        code = getattr(getattr(item, "function", None), "__code__", None)
        for file in {str(item.path), code.co_filename if code else ""}:
            module = self._probes.module_at(file) if file.endswith(".py") else None
            for probe in module.probes_for(getattr(item, "originalname", item.name)) if module else ():
                self._probes.hits[probe] += 1
        yield

    @hook(hookwrapper=True, tryfirst=True)
    def pytest_runtest_makereport(self, item: pytest.Item, call: Any) -> Generator[None, Any, None]:
        yield
        if not self._open or call.when != "teardown":
            return
        # It also has those that the test has asked for as it ran.
        for name in getattr(getattr(item, "_request", None), "fixturenames", ()):
            self._probes.record(USES, f"fixture {name}")
        if not self._probes.is_installed():  # As by a debugger: what it reached from then on is not known.
            self._probes.hits[PROCESS_PROBE] += 1
            self._probes.install(may_trace=True)
        self._probes.mark(END, self._open.pop(0))
        self._open.clear()
        self._ended += 1

    @hook(hookwrapper=True)
    def pytest_fixture_setup(self, fixturedef: Any) -> Generator[None, Any, None]:
        key = f"fixture {fixturedef.argname}"
        if fixturedef.scope == "function":
            yield
            return
        self._enter(key)
        yield
        self._leave(key)
        fixturedef.addfinalizer(lambda: self._enter(key))  # The last to be added is the first to run.

    def pytest_fixture_post_finalizer(self, fixturedef: Any) -> None:
        self._leave(f"fixture {fixturedef.argname}")

    def _enter(self, fixture: str) -> None:
        """What it reaches counts for all the tests that take it, and not for the first or last alone."""
        if len(self._open) == 1:
            self._probes.mark(END, self._open[0])
        if self._open:
            self._probes.mark(BEGIN, f"{fixture}\t{fixture}")
            self._open.append(fixture)

    def _leave(self, fixture: str) -> None:
        if fixture not in self._open:
            return
        self._open.remove(fixture)
        self._probes.mark(END, fixture)
        if len(self._open) == 1:
            self._probes.mark(BEGIN, f"{self._open[0]}\t{self._family}")

    def _is_repeat_wanted(self) -> bool:
        answer = self._probes.log[:-len("log")] + "again"
        for _ in range(PATIENCE * 100):
            if self._exists(answer):
                return os.path.getsize(answer) > 0
            self._sleep(0.01)
        return False

    @hook(trylast=True)
    def pytest_unconfigure(self) -> None:
        self._probes.is_shared = True
        for module in list(sys.modules.values()):
            file = getattr(module, "__dict__", {}).get("__file__")
            if isinstance(file, str) and file.endswith((".so", ".pyd")) and not is_library(file):
                self._probes.record(FILE, f"1\t{file}")
        self._probes.mark(END, "")
