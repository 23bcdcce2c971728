"""Follows a run of unittest's cases, whichever runner makes it."""

from __future__ import annotations

import inspect
import os
import sys
import tempfile
import traceback
import unittest
from collections import defaultdict
from types import TracebackType
from typing import Any, Callable

import testtape_pipe
from testtape_cases import cases_in, class_of, is_stand_in, method_of, place_of, search_given, send_tree
from testtape_pipe import REQUEST, Payload, Pipe, cut, explained
from testtape_source import condition_of

FIXTURE_LABELS = {"_callSetUp": "setup", "_callTearDown": "teardown", "_callCleanup": "teardown"}
SKIP_LABELS = {"_callSetUp": "passed-over", "body": "skipped-inside"}


def part_of(test: object, trace: TracebackType | None) -> str:
    """Where an exception came from: `body`, a method by which unittest calls a fixture, or empty."""
    method = method_of(test)
    body = getattr(inspect.unwrap(method) if method else None, "__code__", None)
    for frame, _ in traceback.walk_tb(trace):
        if frame.f_code is body:
            return "body"
        if frame.f_code.co_name in FIXTURE_LABELS:
            return frame.f_code.co_name
    return ""


def is_never_awaited(test: Any) -> bool:
    """A plain TestCase calls an async method, which does nothing, and counts that as a pass."""
    kind, plain = type(test), unittest.TestCase
    return inspect.iscoroutinefunction(method_of(test)) and test._testMethodName not in vars(test) and all(
        getattr(kind, name, None) is getattr(plain, name, None)
        for name in ("__init__", "__call__", "run", "_callTestMethod"))


def follow_runs(pipe: Pipe | None = None) -> None:
    """Reports each outermost suite that is called from now on."""
    call = unittest.BaseTestSuite.__call__

    def followed(suite: unittest.BaseTestSuite, result: Any, *more: Any, **named: Any) -> Any:
        if testtape_pipe.owner == "pytest":
            return call(suite, result, *more, **named)
        testtape_pipe.owner = "unittest"
        testtape_pipe.withdraw()
        follower = Follower(pipe or Pipe(), suite, result)
        setattr(unittest.BaseTestSuite, "__call__", call)
        try:
            return call(suite, result, *more, **named)
        finally:
            setattr(unittest.BaseTestSuite, "__call__", followed)
            follower.end(sys.exc_info()[1])

    setattr(unittest.BaseTestSuite, "__call__", followed)


class Capture:
    """Takes what a test writes by descriptor, since a test may need real streams."""

    def __init__(self, result: Any) -> None:
        self._file = tempfile.TemporaryFile(buffering=0)
        self._former = os.dup(1), os.dup(2)
        self._streams, self._point = (sys.stdout, sys.stderr), os.dup2
        if getattr(getattr(result, "stream", None), "stream", None) is sys.stderr:  # The runner's own dots.
            result.stream.stream = open(self._former[1], "w", errors="replace", closefd=False, buffering=1)

    def begin(self) -> None:
        self._lead_to(self._file.fileno(), self._file.fileno())

    def end(self) -> str:
        self._lead_to(*self._former)
        self._file.seek(0)
        text = self._file.read().decode(errors="replace")
        self._file.seek(0)
        self._file.truncate()
        return text

    def _lead_to(self, output: int, errors: int) -> None:
        for stream in self._streams:
            if not stream.closed:
                stream.flush()
        self._point(output, 1)
        self._point(errors, 2)


class Follower:
    """Hears what a result object is told, and makes one result of all that concerns a test."""

    def __init__(self, pipe: Pipe, suite: unittest.BaseTestSuite, result: Any) -> None:
        self._pipe, self._heard = pipe, result
        self._test: Any = None
        self._result: Payload = {}
        self._began = 0.0
        self._passed_subtests = 0
        self._waiting: dict[str, dict[str, None]] = defaultdict(dict)  # By class, and by module.
        self._wrapped: list[str] = []
        self._replayed = hasattr(suite, "subsuites")  # Django's --parallel tells of tests after their end.
        self._django = "django.core.management.commands.test" in sys.modules
        self._capture = Capture(result) if REQUEST.endswith("run") and "debugpy" not in sys.modules else None
        with pipe:
            tests = list(cases_in(suite))
            if not testtape_pipe.IDS_FILE:
                send_tree(pipe, tests, "django" if self._django else "unittest", [search_given()],
                          late=self._replayed)
            for test in tests:
                for scope in class_of(test), type(test).__module__:
                    self._waiting[scope][test.id()] = None
            listeners: dict[str, Callable[..., None]] = {
                "startTest": self._start, "stopTest": self._stop, "addSuccess": self._pass,
                "addFailure": self._fail, "addError": self._break, "addSkip": self._skip,
                "addExpectedFailure": self._fail_as_expected, "addUnexpectedSuccess": self._surprise,
                "addSubTest": self._subtest, "addDuration": self._time}
            for name, listener in listeners.items():
                if hasattr(result, name):
                    self._listen(name, listener)

    def end(self, error: BaseException | None) -> None:
        with self._pipe:
            for name in self._wrapped:
                delattr(self._heard, name)
            stopped = f"the run was ended by {type(error).__name__}" if error else ""
            if isinstance(error, Exception):
                self._pipe.error(f"{stopped}: {error}")
            if not error and getattr(self._heard, "shouldStop", False):
                failfast = getattr(self._heard, "failfast", False) and not self._heard.wasSuccessful()
                stopped = "--failfast stopped the run" if failfast else "the run was told to stop"
            self._pipe.end(stopped, isinstance(error, KeyboardInterrupt), isinstance(error, SystemExit))

    def _listen(self, name: str, listener: Callable[..., None]) -> None:
        told = getattr(self._heard, name)

        def both(test: Any, *details: Any, **named: Any) -> Any:
            with self._pipe:
                if not is_stand_in(test):
                    listener(test, *details, *named.values())
            return told(test, *details, **named)

        setattr(self._heard, name, both)
        self._wrapped.append(name)

    def _start(self, test: Any) -> None:
        self._test, name, self._passed_subtests = test, test.id(), 0
        for scope in class_of(test), type(test).__module__:
            self._waiting[scope].pop(name, None)
        self._result = {} if self._replayed else {"start": self._pipe.start(name), "worker": 1}
        if self._capture:
            self._capture.begin()
        self._began = self._pipe.timer()

    def _stop(self, test: Any) -> None:
        if test is not self._test:
            self._start(test)
        result, self._result, self._test = self._result, {}, None
        if not self._replayed:
            result["duration"] = self._pipe.timer() - self._began
        output = self._capture.end() if self._capture else ""
        if getattr(self._heard, "buffer", False):
            for name in "_stdout_buffer", "_stderr_buffer":
                output += kept.getvalue() if (kept := getattr(self._heard, name, None)) else ""
        if output:
            result["output"] = cut(output)
        if self._passed_subtests and result.get("outcome") == "skipped":
            result["reason"] += f" ({self._passed_subtests} of its subtests passed)"
        if "outcome" in result:  # An interrupted test has none.
            self._pipe.result(test.id(), result)

    def _time(self, test: Any, seconds: float) -> None:
        self._result["duration"] = seconds

    def _pass(self, test: Any) -> None:
        if is_never_awaited(test):
            self._pipe.warn(f"coroutine '{test.id()}' was never awaited")
        self._result.setdefault("outcome", "success")

    def _fail_as_expected(self, test: Any, error: Any) -> None:
        self._result.setdefault("outcome", "expected-failure")

    def _surprise(self, test: Any) -> None:
        if self._django and sys.modules["django"].VERSION < (4, 1):  # Its runner does not count it.
            self._result.update(outcome="success", label="xpassed")
        else:
            self._result.update(outcome="unexpected-success", message="it passed, and is expected to fail")

    def _fail(self, test: Any, error: Any, outcome: str = "failure", subtest: str = "") -> None:
        message, text = self._describe(test, error)
        if self._test is None and not isinstance(test, unittest.TestCase):
            failure = f"{test.id()} failed: {message}"
            self._pipe.error(explained(failure, text))
            self._settle_fixture(test, {"outcome": "not-run", "label": "unreached", "reason": failure})
            return
        if self._test is None:  # Django reports a failure of its own set-up with no start.
            self._pipe.result(test.id(), {"outcome": outcome, "message": message, "traceback": text})
            return
        result = self._result
        if subtest:
            message, text = f"{subtest} {message}", f"Subtest {subtest}\n{text}"
        if "traceback" not in result:
            result.pop("reason", None)  # Of a subtest that was skipped.
            result.update(outcome=outcome, message=cut(message), traceback=cut(text),
                          label=FIXTURE_LABELS.get(part_of(test, error[2]), ""))
        elif len(result["traceback"]) < testtape_pipe.LONGEST_TEXT:
            result["message"] += f"\n{cut(message)}"
            result["traceback"] += f"\n{cut(text)}"

    def _break(self, test: Any, error: Any) -> None:
        self._fail(test, error, "error")

    def _subtest(self, test: Any, subtest: Any, error: Any) -> None:
        if error is None:
            self._passed_subtests += 1
        else:
            outcome = "failure" if issubclass(error[0], test.failureException) else "error"
            self._fail(test, error, outcome, subtest.id()[len(test.id()):].strip())

    def _skip(self, test: Any, reason: str) -> None:
        if self._test is None and not isinstance(test, unittest.TestCase):
            self._settle_fixture(
                test, {"outcome": "skipped", "label": "passed-over", "reason": f"{test.id()}: {reason}"})
            return
        if self._test is None:  # Python 3.12.1 does not start a test that a decorator skips.
            self._start(test)
        running: Any = self._test
        if "outcome" in self._result:
            return
        if test is not running:  # A subtest. unittest then counts a skip, and no success.
            subtest = test.id()[len(running.id()):].strip()
            self._result.update(outcome="skipped", label="skipped-inside", reason=f"{subtest} {reason}")
            return
        # Before Python 3.11, and under Django's --parallel, the exception is gone by now.
        self._result.update(outcome="skipped", reason=str(reason),
                            label=SKIP_LABELS.get(part_of(test, sys.exc_info()[2]), ""))
        if any(getattr(each, "__unittest_skip__", False) for each in (test, method_of(test))):
            owners = getattr(test, "_testMethodName", ""), type(test).__name__
            condition = condition_of(place_of(test)[0], str(reason), owners) or "the decorator skip"
            self._result.update(label="passed-over", reason=f"{condition}: {reason}")

    def _settle_fixture(self, holder: Any, result: Payload) -> None:
        """`holder` is named like `setUpClass (shop.CartTests)`, and its tests get no word of their own."""
        step, _, scope = holder.id().partition(" (")
        if step.startswith("setUp"):
            for name in self._waiting.pop(scope[:-1], {}):
                self._pipe.result(name, dict(result))

    def _describe(self, test: Any, error: Any) -> tuple[str, str]:
        kind, value, trace = error
        while trace and "__unittest" in trace.tb_frame.f_globals:
            trace = trace.tb_next
        own = [index for index, (frame, _) in enumerate(traceback.walk_tb(trace), 1)
               if "__unittest" not in frame.f_globals]
        text = traceback.format_exception(kind, value, trace, limit=own[-1] if own else None)
        return "".join(traceback.format_exception_only(kind, value)).strip(), "".join(text)
