"""The plugin for pytest 7 and later. PYTEST_DONT_REWRITE"""

from __future__ import annotations

import atexit
import copy
import dis
import os
import re
import sys
import traceback
from collections import defaultdict, deque
from pathlib import Path
from typing import Any, Generator

import pytest

import testtape_databases
import testtape_meter
import testtape_pipe
import testtape_reports
from testtape_collection import Collection, Narrowing, hook, id_of, is_refusing, listing_option, skip_reason
from testtape_pipe import (DEBUG_PORT, FILTER, IDS_FILE, IN_ORDER, LISTS_FIRST, NATIVE, REPEAT, REPORTS,
                           REQUEST, Payload, Pipe, cut, explained, last_line, shown, tell_refusal)
from testtape_source import condition_of, whereabouts
from testtape_system import relative

ONE_PROCESS = {"numprocesses": 0, "dist": "no", "distload": False, "tx": []}
MOST_WARNINGS = 100
PHASES = "setup", "call", "teardown"  # A report of a crash, by xdist or pytest-forked, has none of these.
TELLING_WARNING = re.compile(r"Pytest(UnknownMark|Config|ReturnNotNone)Warning|.*coroutine '.*never awaited")
LISTS = LISTS_FIRST or not IDS_FILE

if REQUEST != "record":  # Before any conftest.py. A recorded command may yet start other runs.
    testtape_pipe.withdraw()
    testtape_pipe.show_native_argv()
# Before the project's own plugins are imported.
MAPPING = __import__("testtape_mapping").Mapping() if testtape_pipe.TRACES else None


def may_distribute(options: Any) -> bool:
    """Neither a debugger nor our own meter follows the workers of xdist, and our pipe is on this machine."""
    local = all("popen" in place for place in getattr(options, "tx", None) or ())
    return NATIVE and local and not DEBUG_PORT and not testtape_meter.running


def arrange_coverage(options: Any, args: list[str]) -> None:
    if not getattr(options, "cov_source", None) or options.no_cov:
        return
    if REQUEST == "discover" or DEBUG_PORT:  # It would displace the debugger.
        options.no_cov = True
        args.append("--no-cov")
        return
    testtape_meter.stop()  # Only one can measure.
    if REPORTS and REQUEST != "merge":
        testtape_reports.divert_coverage(options)


@hook(hookwrapper=True)
def pytest_load_initial_conftests(early_config: pytest.Config, args: list[str]) -> Generator[None, Any, None]:
    options = early_config.known_args_namespace
    if REQUEST != "record":
        arrange_coverage(options, args)
        if not may_distribute(options):
            vars(options).update(ONE_PROCESS)
    outcome = yield
    failure = outcome.excinfo[1] if outcome.excinfo else None
    if type(failure).__name__ == "ConftestImportFailure" and not (options.help or options.version):
        tell_broken_conftest(failure)
    if REQUEST == "merge":
        early_config.pluginmanager.register(testtape_reports.Merger())


def tell_broken_conftest(failure: Any) -> None:
    cause = failure.__cause__ or failure
    said = f"{type(cause).__name__}: {cause}"
    trace = "".join(traceback.format_exception(type(cause), cause, cause.__traceback__))
    tell_refusal("pytest", explained(f"{relative(failure.path)} cannot be loaded: {said}",
                                     trace + whereabouts(said, os.getcwd())))


def refusal_of(error: BaseException | None) -> str:
    said = str(error or "")
    return f"pytest refused its arguments: {said.partition(': error: ')[2] or said}".rstrip(": \n")


def note_refusal(error: Exception, *arguments: object) -> None:
    """No hook hears of an unknown option, or of a configuration file that cannot be read."""
    def tell() -> None:
        if not testtape_pipe.owner and not {"-h", "--help", "--version"}.intersection(sys.argv):
            tell_refusal("pytest", refusal_of(error).replace("\n  inifile", "\n\ninifile"))

    Exception.__init__(error, *arguments)
    atexit.register(tell)


if REQUEST == "record":
    setattr(pytest.UsageError, "__init__", note_refusal)


@hook(hookwrapper=True)
def pytest_cmdline_main(config: pytest.Config) -> Generator[None, None, None]:
    if REQUEST != "record":
        arrange_session(config)
    if REQUEST != "merge":
        config.pluginmanager.register(Latecomer())
    yield


def arrange_session(config: pytest.Config) -> None:
    option = config.option
    option.looponfail = False
    if not may_distribute(option):
        vars(option).update(ONE_PROCESS)
    if FILTER:
        option.keyword = f"({option.keyword}) and ({FILTER})" if option.keyword else FILTER
    if REQUEST == "discover":
        testtape_reports.write_no_files(option)
    if REQUEST != "run":
        return
    if getattr(option, "randomly_seed", "") == "default" and config.pluginmanager.has_plugin("cacheprovider"):
        option.randomly_seed = "last"  # That of the discovery, on which ids may depend.
    if REPORTS:  # The choice has been made, and other hosts are changing the cache.
        vars(option).update(lf=False, stepwise=False, continue_on_collection_errors=True)
        testtape_reports.divert_files(config)
    if REPEAT:
        option.maxfail = 0


class Latecomer:
    """Of the hooks that ask to be last, that of the last plugin is. So xdist has decided by then."""

    @hook(trylast=True)
    def pytest_configure(self, config: pytest.Config) -> None:
        follow(config)


def follow(config: pytest.Config) -> None:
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
        testtape_pipe.return_variables()
        register(Controller(config, pipe))
        return
    testtape_pipe.withdraw()
    number = worker_number(worker.get("workerid", ""))
    register(Results(config, pipe, number))
    if not worker:
        register(Omissions(config, pipe))
    if IDS_FILE:
        register(Batch(config, pipe))
    if MAPPING:
        register(MAPPING)
    if LISTS and number == 1:
        register(collection := Collection(config, pipe))
        if getattr(config.option, "lf", False) or any("::" in str(word) for word in config.args):
            register(Narrowing(config, pipe, collection))


def worker_number(name: str) -> int:
    """1 for gw0."""
    return int("0" + "".join(filter(str.isdigit, name))) + 1


def once_more(item: pytest.Item) -> pytest.Item:
    """pytest would keep the fixtures of an item that follows itself."""
    again = copy.copy(item)
    again._report_sections, again.user_properties = [], list(item.user_properties)
    getattr(again, "_initrequest", lambda: None)()
    return again


class Batch:
    """Keeps a host to the tests that it was given."""

    def __init__(self, config: pytest.Config, pipe: Pipe) -> None:
        self._config, self._pipe = config, pipe
        self._collected: list[str] = []
        self._ids = [] if LISTS else testtape_pipe.wanted_ids() or []
        files = {config.rootpath / file for file in {test.partition("::")[0] for test in self._ids}}
        # pytest itself imports every file, and the id of a test outside the root does not tell its file.
        narrow = not NATIVE and not LISTS and all(map(Path.is_file, files))
        self._paths = files.union(*(file.parents for file in files)) if narrow else None

    @hook(tryfirst=True)
    def pytest_ignore_collect(self, collection_path: Path) -> bool | None:
        needed = self._paths is None or collection_path in self._paths or collection_path.stem == "__init__"
        return None if needed else True

    def pytest_itemcollected(self, item: pytest.Item) -> None:
        self._collected.append(id_of(self._config, item.nodeid))

    def pytest_collectreport(self, report: pytest.CollectReport) -> None:
        if report.failed and any(test.startswith(report.nodeid) for test in self._ids):
            self._pipe.error(explained(f"{report.nodeid} cannot be collected by itself", report.longreprtext))

    @hook(tryfirst=True)  # After Collection, which is registered later, and before xdist.
    def pytest_collection_finish(self, session: pytest.Session) -> None:
        testtape_databases.keep_apart()
        if is_refusing() or (ids := testtape_pipe.wanted_among(self._collected)) is None:
            return
        found: dict[str, deque[pytest.Item]] = defaultdict(deque)
        for item in session.items:
            found[id_of(session.config, item.nodeid)].append(item)
        if missing := [test for test in ids if not found[test]]:
            self._pipe.send({"status": "success", "result": None, "not_found": missing})
        last: dict[str, pytest.Item] = {}
        session.items.clear()
        for test in ids:
            if found[test] or (IN_ORDER and test in last):
                last[test] = found[test].popleft() if found[test] else once_more(last[test])
                session.items.append(last[test])


class Omissions:
    """Accounts for the listed tests of which pytest says nothing, as when a hook drops them."""

    def __init__(self, config: pytest.Config, pipe: Pipe) -> None:
        self._config, self._pipe = config, pipe
        self._listed: list[str] = []
        self._reported: set[str] = set()

    @hook(tryfirst=True)  # After Batch, which is registered later.
    def pytest_collection_finish(self, session: pytest.Session) -> None:
        self._listed = [item.nodeid for item in session.items]
        if IDS_FILE and (option := listing_option(self._config)) and not is_refusing():
            self._pass_over(f"{option} makes pytest only list the tests")

    def pytest_runtest_logreport(self, report: pytest.TestReport) -> None:
        self._reported.add(report.nodeid)

    @hook(hookwrapper=True)
    def pytest_runtestloop(self, session: pytest.Session) -> Generator[None, Any, None]:
        outcome = yield
        if outcome.excinfo or session.shouldfail or session.shouldstop or listing_option(self._config):
            return
        if not self._reported:
            if not (self._listed and NATIVE) or REPEAT:
                return
            self._pipe.error("no test ran: a plugin or a conftest.py kept pytest from running any")
        self._pass_over("a plugin or a conftest.py kept pytest from running it")

    def _pass_over(self, reason: str) -> None:
        with self._pipe:
            for test in self._listed:
                if test not in self._reported:
                    self._pipe.result(id_of(self._config, test), {"outcome": "not-run", "reason": reason})


class Results:
    """Makes one result of a test's set-up, call and teardown."""

    def __init__(self, config: pytest.Config, pipe: Pipe, worker: int) -> None:
        self._config, self._pipe, self._worker = config, pipe, worker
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
            self._result = {"start": self._pipe.start(id_of(self._config, nodeid))}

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
            if report.when not in ("setup", "call") or outcome == "rerun":
                self._send(report)

    def _fail(self, report: pytest.TestReport) -> None:
        result, text = self._result, report.longreprtext
        if "traceback" in result:
            result["traceback"] = cut(f"{result['traceback']}\n\nAnd then, in its {report.when}:\n{text}")
            return
        crash = getattr(report.longrepr, "reprcrash", None)
        marked = [line[1:].strip() for line in text.splitlines() if line.startswith("E  ")]
        message = crash.message if crash else marked[0] if marked else last_line(text)
        if report.when == "setup" and not crash:
            message += whereabouts(message, str(self._config.rootpath))
        result.update(outcome="failure", message=cut(message), traceback=cut(text))
        if report.when != "call":
            result.update(outcome="error", label=report.when if report.when in PHASES else "crash")

    def _skip(self, report: pytest.TestReport) -> None:
        if hasattr(report, "wasxfail"):
            reason = getattr(report, "wasxfail").replace("reason: ", "", 1)
            label = "passed-over" if report.when in ("setup", "teardown") else "xfailed"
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
            options = vars(self._config.option)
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
        self._pipe.result(id_of(self._config, report.nodeid), result)


class Controller:
    """Of xdist. The workers report their own tests, unless they die."""

    def __init__(self, config: pytest.Config, pipe: Pipe) -> None:
        self._config, self._pipe = config, pipe
        self._awaits_list = LISTS

    @hook(optionalhook=True)
    def pytest_configure_node(self, node: Any) -> None:
        node.workerinput["testtape"] = self._pipe.session

    @hook(optionalhook=True)
    def pytest_xdist_node_collection_finished(self, node: Any) -> None:
        if worker_number(node.gateway.id) == 1:
            self._awaits_list = False

    @hook(optionalhook=True)
    def pytest_testnodedown(self, node: Any, error: object) -> None:
        with self._pipe:
            if error and self._awaits_list and worker_number(node.gateway.id) == 1:
                self._pipe.error(f"a worker of xdist ended while it collected the tests: {error}")

    def pytest_runtest_logreport(self, report: pytest.TestReport) -> None:
        if report.when in PHASES or hasattr(report, "worker_id"):
            return
        with self._pipe:
            outcome: str = report.outcome
            self._pipe.result(id_of(self._config, report.nodeid), {
                "outcome": "error", "label": "rerun" if outcome == "rerun" else "crash",
                "message": report.longreprtext, "worker": worker_number(getattr(report, "node").gateway.id)})


class Ending:
    def __init__(self, pipe: Pipe) -> None:
        self._pipe = pipe
        self._stopped = ""
        self._interrupted = self._abrupt = False
        self._warnings: dict[str, str] = {}

    def pytest_warning_recorded(self, warning_message: Any) -> None:
        text = f"{warning_message.category.__name__}: {warning_message.message}"
        if TELLING_WARNING.match(text) and len(self._warnings) < MOST_WARNINGS:
            self._warnings.setdefault(text, f"{shown(warning_message.filename)}:{warning_message.lineno}")

    def pytest_internalerror(self, excrepr: object) -> None:
        with self._pipe:
            self._stopped = "pytest had an internal error"
            self._pipe.error(explained(f"{self._stopped}: {last_line(str(excrepr))}", str(excrepr)))

    def pytest_keyboard_interrupt(self, excinfo: Any) -> None:
        self._interrupted = excinfo.type is KeyboardInterrupt
        self._abrupt = not isinstance(excinfo.value, KeyboardInterrupt)
        cause = "pytest.exit stopped the run" if self._abrupt else "pytest stopped"
        self._stopped = "pytest was interrupted" if self._interrupted else f"{cause}: {excinfo.value}"

    @hook(hookwrapper=True)  # The workers of xdist have ended by then.
    def pytest_sessionfinish(self, session: pytest.Session, exitstatus: int) -> Generator[None, None, None]:
        yield
        with self._pipe:
            if exitstatus == pytest.ExitCode.USAGE_ERROR and REQUEST == "record":
                self._pipe.error(refusal_of(sys.exc_info()[1]))
            for text, place in self._warnings.items():
                self._pipe.warn(f"{place}: {text}")
            cause = session.shouldfail or session.shouldstop
            stopped = self._stopped or (f"pytest stopped: {cause}" if cause else "")
            self._tell_coverage(session, whole=not stopped)
            self._pipe.end(stopped, self._interrupted, self._abrupt)

    def _tell_coverage(self, session: pytest.Session, whole: bool) -> None:
        plugin = testtape_reports.coverage_plugin(session.config)
        if not plugin or plugin.cov_total is None:
            return
        if REQUEST != "record":
            self._pipe.send({"report": plugin.cov_report.getvalue()})
            if testtape_meter.WANTED:
                testtape_meter.send(plugin.cov_controller.cov, self._pipe)
        if whole and session.testsfailed:
            testtape_reports.judge_coverage(plugin, plugin.cov_total, self._pipe)
