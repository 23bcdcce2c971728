"""What pytest writes and decides about a whole run: its report files, and the threshold of pytest-cov.

A host that runs only a part of the tests, or repeats some, keeps its files in a folder of ours.
"""

from __future__ import annotations

import importlib
import io
import json
import os
from pathlib import Path
from types import ModuleType
from typing import Any, Generator

import pytest

from testtape_collection import hook
from testtape_pipe import HOST, REPEAT, REPORTS, Pipe

DATA_FILE, JUNIT_FILE, RESULTS_FILE = "coverage", "junit.xml", "results.jsonl"
# The options by which pytest and its common plugins write a file about the run.
FROM_RESULTS = "htmlpath", "json_report", "report_log"
UNWRITTEN = {**dict.fromkeys(FROM_RESULTS), "xmlpath": None, "allure_report_dir": None,
             "log_file": os.devnull, "cacheclear": False}


def divert_coverage(options: Any) -> None:
    """Must come before pytest-cov starts."""
    os.makedirs(REPORTS, exist_ok=True)
    os.environ["COVERAGE_FILE"] = os.path.join(REPORTS, DATA_FILE)
    options.cov_report, options.cov_fail_under = {"": None}, 0


def write_no_files(options: Any) -> None:
    vars(options).update({name: value for name, value in UNWRITTEN.items() if name in options})


def divert_files(config: pytest.Config) -> None:
    options = config.option
    if REPEAT:
        write_no_files(options)
    if getattr(options, "xmlpath", None):
        options.xmlpath = os.path.join(REPORTS, JUNIT_FILE)
    if wanted := [name for name in FROM_RESULTS if getattr(options, name, None)]:
        os.makedirs(REPORTS, exist_ok=True)
        # The plugins stay on, since tests may use their fixtures.
        vars(options).update({name: os.path.join(REPORTS, name) for name in wanted}, json_report_file="none")
        config.pluginmanager.register(Keeper(config))
    if getattr(options, "basetemp", None):  # pytest empties it.
        os.makedirs(options.basetemp, exist_ok=True)
        options.basetemp = os.path.join(options.basetemp, f"host{HOST}")


def coverage_plugin(config: pytest.Config) -> Any:
    """That of pytest-cov, if it measures."""
    plugin = config.pluginmanager.get_plugin("_cov")
    return plugin if getattr(plugin, "cov_controller", None) else None


def judge_coverage(plugin: Any, total: float, pipe: Pipe) -> None:
    least = plugin.options.cov_fail_under or 0
    if hasattr(plugin.options, "cov_precision"):  # These versions round the total.
        rule = importlib.import_module("coverage.results").should_fail_under
        falls_short = rule(total, least, plugin.options.cov_precision or 0)
    else:
        falls_short = total < least
    if falls_short:
        pipe.error(f"the tests cover {total:.2f}% of the code, and the project requires {least:g}%")


class Keeper:
    """Keeps a host's results in the form in which the workers of xdist send them."""

    def __init__(self, config: pytest.Config) -> None:
        self._config = config
        self._lines: list[str] = []

    def pytest_runtest_logreport(self, report: pytest.TestReport) -> None:
        data = self._config.hook.pytest_report_to_serializable(config=self._config, report=report)
        self._lines.append(json.dumps(data, default=str) + "\n")

    def pytest_unconfigure(self) -> None:
        Path(REPORTS, RESULTS_FILE).write_text("".join(self._lines))


class Replay:
    """Shows the results of all hosts to the plugins that make a report of them, and runs nothing."""

    def __init__(self, parts: list[Path]) -> None:
        self._results = [json.loads(line) for part in parts for line in part.read_text().splitlines()]

    @hook(tryfirst=True)
    def pytest_collection(self, session: pytest.Session) -> bool:
        session.testscollected = len({result["nodeid"] for result in self._results})
        return True

    @hook(tryfirst=True)
    def pytest_runtestloop(self, session: pytest.Session) -> bool:
        config = session.config
        for data in self._results:
            config.hook.pytest_runtest_logreport(
                report=config.hook.pytest_report_from_serializable(config=config, data=data))
        return True


class Merger:
    """Takes the place of pytest's session, and makes the project's reports from the parts of all hosts."""

    def __init__(self) -> None:
        self._pipe = Pipe()

    @hook(hookwrapper=True)
    def pytest_sessionfinish(self) -> Generator[None, Any, None]:
        if not (yield).excinfo:
            self._pipe.end()

    @hook(tryfirst=True)
    def pytest_cmdline_main(self, config: pytest.Config) -> int | None:
        pipe = self._pipe
        if target := getattr(config.option, "xmlpath", None):
            self._merge_junit(Path(os.path.expanduser(os.path.expandvars(target))))
        if plugin := coverage_plugin(config):
            self._merge_coverage(plugin, pipe)
        parts = sorted(Path(REPORTS).glob(f"*/{RESULTS_FILE}"))
        if not parts:
            pipe.end()
            return 0
        vars(config.option).update(xmlpath=None, log_file=os.devnull, basetemp=None, cacheclear=False)
        plugins = config.pluginmanager
        for name, each in plugins.list_name_plugin():  # These have had their session in each host.
            if name == "_cov" or (isinstance(each, ModuleType) and name.endswith("conftest.py")):
                plugins.unregister(name=name)
        plugins.register(Replay(parts))
        return None

    @staticmethod
    def _merge_junit(target: Path) -> None:
        from xml.etree import ElementTree

        trees = [ElementTree.parse(part) for part in sorted(Path(REPORTS).glob(f"*/{JUNIT_FILE}"))]
        if not trees:
            return
        whole, *others = (suite for tree in trees for suite in tree.iter("testsuite"))
        for suite in others:
            whole.extend(suite.findall("testcase"))
            for count in "errors", "failures", "skipped", "tests":
                whole.set(count, str(int(whole.get(count, 0)) + int(suite.get(count, 0))))
            whole.set("time", max(whole.get("time", "0"), suite.get("time", "0"), key=float))
        target.parent.mkdir(parents=True, exist_ok=True)
        trees[0].write(target, encoding="utf-8", xml_declaration=True)

    @staticmethod
    def _merge_coverage(plugin: Any, pipe: Pipe) -> None:
        controller = plugin.cov_controller
        data_file = Path(controller.cov.config.data_file).absolute()
        data_file.parent.mkdir(parents=True, exist_ok=True)
        # pytest-cov combines whatever lies beside its data file, as it does for the workers of xdist.
        for number, part in enumerate(Path(REPORTS).glob(f"*/{DATA_FILE}*")):
            Path(f"{data_file}.{os.getpid()}.{number}").write_bytes(part.read_bytes())
        controller.finish()
        report = io.StringIO()
        try:
            total = controller.summary(report)
        except importlib.import_module("coverage").CoverageException:  # Nothing was measured.
            total = 0
        pipe.send({"report": report.getvalue()})
        judge_coverage(plugin, total, pipe)
