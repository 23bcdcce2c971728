"""The plugin for pytest 7 and later. PYTEST_DONT_REWRITE"""

from __future__ import annotations

import dis
import os
from collections import defaultdict, deque
from pathlib import Path
from typing import Any, Generator

import pytest

import testtape_pipe
from testtape_collection import Collection, Narrowing, hook, skip_reason
from testtape_pipe import FILTER, REQUEST, Payload, Pipe, cut, explained, last_line, placed
from testtape_source import condition_of


@hook(hookwrapper=True)
def pytest_load_initial_conftests(early_config: pytest.Config,
                                  args: list[str]) -> Generator[None, None, None]:
    # Each host would write over the others' data, and would stop our own measurement.
    if REQUEST != "record" and getattr(early_config.known_args_namespace, "cov_source", None):
        early_config.known_args_namespace.no_cov = True
        args.append("--no-cov")
    yield


@hook(hookwrapper=True)
def pytest_cmdline_main(config: pytest.Config) -> Generator[None, None, None]:
    option = config.option
    if REQUEST != "record":
        vars(option).update(numprocesses=0, dist="no", distload=False, tx=[], looponfail=False)
        if FILTER:
            option.keyword = f"({option.keyword}) and ({FILTER})" if option.keyword else FILTER
    if testtape_pipe.IDS_FILE:  # The choice has been made, and other hosts are changing the cache.
        vars(option).update(lf=False, stepwise=False, continue_on_collection_errors=True)
    yield


@hook(trylast=True)  # After xdist has decided.
def pytest_configure(config: pytest.Config) -> None:
    if testtape_pipe.owner:
        return
    testtape_pipe.owner = "pytest"
    worker = getattr(config, "workerinput", {})
    pipe = Pipe(worker.get("testtape", ""))
    if int(pytest.__version__.partition(".")[0]) < 7:
        pipe.error(f"testtape needs pytest 7 or later, and this is {pytest.__version__}")
        return
    register = config.pluginmanager.register
    if not worker:
        register(Ending(pipe))
    if config.pluginmanager.has_plugin("dsession"):
        register(Controller(pipe))  # Its workers need our variables.
        return
    testtape_pipe.withdraw()
    number = worker_number(worker.get("workerid", ""))
    register(Results(pipe, number))
    if (ids := testtape_pipe.wanted_ids()) is not None:
        register(Batch(config, pipe, ids))
    elif number == 1:
        register(collection := Collection(config, pipe))
        if getattr(config.option, "lf", False) or any("::" in str(word) for word in config.args):
            register(Narrowing(config, pipe, collection))


def worker_number(name: str) -> int:
    """1 for gw0."""
    return int("0" + "".join(filter(str.isdigit, name))) + 1


class Batch:
    """Keeps a host to the tests that it was given."""

    def __init__(self, config: pytest.Config, pipe: Pipe, ids: list[str]) -> None:
        self._pipe, self._ids = pipe, ids
        files = {config.rootpath / file for file in {test.partition("::")[0] for test in ids}}
        # The id of a test outside the root does not tell its file.
        known = all(map(Path.is_file, files))
        self._paths = files.union(*(file.parents for file in files)) if known else None

    @hook(tryfirst=True)
    def pytest_ignore_collect(self, collection_path: Path) -> bool | None:
        needed = self._paths is None or collection_path in self._paths or collection_path.stem == "__init__"
        return None if needed else True

    def pytest_collectreport(self, report: pytest.CollectReport) -> None:
        if report.failed and any(test.startswith(report.nodeid) for test in self._ids):
            self._pipe.error(explained(f"{report.nodeid} cannot be collected by itself", report.longreprtext))

    @hook(hookwrapper=True, tryfirst=True)
    def pytest_collection_modifyitems(self, items: list[pytest.Item]) -> Generator[None, None, None]:
        yield
        found: dict[str, deque[pytest.Item]] = defaultdict(deque)
        for item in items:
            found[item.nodeid].append(item)
        if missing := [test for test in self._ids if not found[test]]:
            self._pipe.send({"status": "success", "result": None, "not_found": missing})
        items[:] = [found[test].popleft() for test in self._ids if found[test]]


class Results:
    """Makes one result of a test's set-up, call and teardown."""

    def __init__(self, pipe: Pipe, worker: int) -> None:
        self._pipe, self._worker = pipe, worker
        self._result: Payload = {}
        self._session: pytest.Session | None = None
        self._items: dict[str, pytest.Item] = {}
        self._last: pytest.TestReport | None = None

    def pytest_sessionstart(self, session: pytest.Session) -> None:
        self._session = session

    @hook(tryfirst=True)
    def pytest_sessionfinish(self) -> None:
        with self._pipe:
            if self._last and "outcome" in self._result:  # The run was stopped in its teardown.
                self._send(self._last)

    def pytest_runtest_logstart(self, nodeid: str) -> None:
        with self._pipe:
            self._result = {"start": self._pipe.start(nodeid)}

    def pytest_runtest_logreport(self, report: pytest.TestReport) -> None:
        with self._pipe:
            result, self._last = self._result, report
            result["duration"] = result.get("duration", 0) + report.duration
            outcome: str = report.outcome
            is_subtest = hasattr(report, "context")
            if outcome in ("failed", "rerun"):
                self._fail(report)
            elif outcome == "skipped" and not is_subtest and "traceback" not in result:
                self._skip(report)
            elif report.when == "call" and "outcome" not in result and not is_subtest:
                result["outcome"] = "success"
                if hasattr(report, "wasxfail"):
                    result["label"] = "xpassed"
            if outcome == "rerun":
                result["label"] = "rerun"
            if report.when == "teardown" or outcome == "rerun":
                self._send(report)

    def _fail(self, report: pytest.TestReport) -> None:
        result, text = self._result, report.longreprtext
        if "traceback" in result:
            result["traceback"] = cut(f"{result['traceback']}\n\nAnd then, in its {report.when}:\n{text}")
            return
        crash = getattr(report.longrepr, "reprcrash", None)
        marked = [line[1:].strip() for line in text.splitlines() if line.startswith("E  ")]
        message = crash.message if crash else marked[0] if marked else last_line(text)
        result.update(outcome="failure", message=cut(message), traceback=placed(text))
        if report.when != "call":
            result.update(outcome="error", label=report.when)

    def _skip(self, report: pytest.TestReport) -> None:
        if hasattr(report, "wasxfail"):
            reason = getattr(report, "wasxfail").replace("reason: ", "", 1)
            label = "xfailed" if report.when == "call" else "passed-over"
            self._result.update(outcome="skipped", label=label,
                                reason=f"it is expected to fail{': ' if reason else ''}{reason}")
            return
        reason = skip_reason(report)
        mark = self._skipping_mark(report, reason)
        self._result.update(outcome="skipped", reason=f"{mark}: {reason}" if mark else reason)
        if mark or report.when == "setup":
            self._result["label"] = "passed-over"
        elif report.when == "teardown" or self._skips_itself(report):
            self._result["label"] = "skipped-inside"

    def _skips_itself(self, report: pytest.TestReport) -> bool:
        """A plugin, or the setUp of a TestCase, may also skip in the phase `call`."""
        item = self._items.get(report.nodeid)
        code = getattr(getattr(item, "function", None), "__code__", None)
        if code is None or not isinstance(report.longrepr, tuple):
            return False
        file, line, _ = report.longrepr
        lines = [number for _, number in dis.findlinestarts(code) if number != code.co_firstlineno]
        return file == code.co_filename and line in lines

    def _skipping_mark(self, report: pytest.TestReport, reason: str) -> str:
        if not self._items and self._session:
            self._items = {item.nodeid: item for item in self._session.items}
        item = self._items.get(report.nodeid)
        if item is None:
            return ""
        owners = getattr(item, "originalname", item.name), item.parent.name if item.parent else ""
        for mark in item.iter_markers("skipif") if report.when == "setup" else ():
            conditions = mark.args or (mark.kwargs.get("condition", True),)
            if not any(conditions):
                continue
            if isinstance(conditions[0], str):
                if mark.kwargs.get("reason", f"condition: {conditions[0]}") == reason:
                    return f"the mark skipif({conditions[0]!r})"
            elif mark.kwargs.get("reason") == reason:
                written = condition_of(str(item.path), reason, owners) if len(conditions) == 1 else ""
                return f"the mark {written or 'skipif'}"
        for mark in item.iter_markers("skip") if report.when == "setup" else ():
            if (mark.args[0] if mark.args else mark.kwargs.get("reason", "unconditional skip")) == reason:
                return "the mark skip"
        decorated = getattr(item, "obj", None), getattr(item, "cls", None)
        if any(getattr(each, "__unittest_skip__", False) for each in decorated):
            return condition_of(str(item.path), reason, owners) or "the decorator skip"
        return ""

    def _send(self, report: pytest.TestReport) -> None:
        result, self._result = self._result, {}
        if "start" not in result and "outcome" not in result:
            return  # The teardown of an attempt that has been sent.
        if "outcome" not in result:
            options = vars(self._session.config.option) if self._session else {}
            cause = ("--setup-plan" if options.get("setupplan") else
                     "--setup-only" if options.get("setuponly") else "a plugin")
            result.update(outcome="not-run", reason=f"{cause} keeps pytest from calling it")
        result["worker"] = self._worker
        if report.sections or report.user_properties:
            result["output"] = cut(report.capstdout + report.capstderr)
            logs = [{"name": "log", "text": cut(report.caplog)}] if report.caplog else []
            result["attachments"] = logs + [
                {"name": os.path.basename(str(value)), "path": os.path.abspath(str(value))}
                for name, value in report.user_properties if name == "attachment"]
        self._pipe.result(report.nodeid, result)


class Controller:
    """Of xdist. The workers report their own tests, unless they die."""

    def __init__(self, pipe: Pipe) -> None:
        self._pipe = pipe

    @hook(optionalhook=True)
    def pytest_configure_node(self, node: Any) -> None:
        node.workerinput["testtape"] = self._pipe.session

    def pytest_runtest_logreport(self, report: pytest.TestReport) -> None:
        if report.when in ("setup", "call", "teardown"):
            return
        with self._pipe:
            self._pipe.result(report.nodeid, {
                "outcome": "error", "label": "crash", "message": report.longreprtext,
                "worker": worker_number(getattr(report, "node").gateway.id)})


class Ending:
    def __init__(self, pipe: Pipe) -> None:
        self._pipe = pipe
        self._stopped = ""
        self._interrupted = self._abrupt = False

    def pytest_internalerror(self, excrepr: object) -> None:
        with self._pipe:
            self._stopped = "pytest had an internal error"
            self._pipe.error(explained(f"{self._stopped}: {last_line(str(excrepr))}", str(excrepr)))

    def pytest_keyboard_interrupt(self, excinfo: Any) -> None:
        self._interrupted = excinfo.type is KeyboardInterrupt
        self._abrupt = not isinstance(excinfo.value, KeyboardInterrupt)
        cause = "pytest.exit stopped the run" if self._abrupt else "pytest stopped"
        self._stopped = "pytest was interrupted" if self._interrupted else f"{cause}: {excinfo.value}"

    def pytest_sessionfinish(self, session: pytest.Session, exitstatus: int) -> None:
        with self._pipe:
            if exitstatus == pytest.ExitCode.USAGE_ERROR and REQUEST == "record":
                self._pipe.error("pytest refused its arguments")
            cause = session.shouldfail or session.shouldstop
            self._pipe.end(self._stopped or (f"pytest stopped: {cause}" if cause else ""), self._interrupted,
                           self._abrupt)
