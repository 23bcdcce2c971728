"""Lists or runs a project's tests: python -m testtape_host FRAMEWORK COUNT PATH... ARGUMENT...

COUNT paths narrow the project, and the arguments are the framework's own.
"""

from __future__ import annotations

import contextlib
import faulthandler
import importlib
import importlib.util
import json
import os
import runpy
import sys
from typing import Any, Iterator

import testtape_pipe
from testtape_pipe import FILTER, REQUEST, Pipe


def needed(module: str, purpose: str) -> Any:
    if importlib.util.find_spec(module) is None:
        raise SystemExit(f"{purpose} needs {module}, which {sys.executable} lacks. Install it there, "
                         "or name another interpreter with --python")
    return importlib.import_module(module)


def dotted(path: str) -> str:
    """The name for `tests/test_cart.py::Cart::test_add`."""
    file, *inner = path.split("::")
    return ".".join([os.path.splitext(os.path.relpath(file))[0].replace(os.sep, "."), *inner])


def run_pytest(paths: list[str], arguments: list[str]) -> None:
    needed("pytest", "this project")
    listing = ["--collect-only"] if REQUEST == "discover" else []
    nested = [f"--ignore={root}" for root in os.environ.pop("TESTTAPE_NESTED", "").splitlines()]
    sys.argv[1:] = ["-p", "testtape_pytest", "-qq", *listing, *nested, *arguments, *paths]
    if script := os.environ.pop("TESTTAPE_PYTEST_PATH", ""):
        runpy.run_path(script, run_name="__main__")
    else:
        runpy.run_module("pytest", run_name="__main__", alter_sys=True)


def run_django(paths: list[str], arguments: list[str]) -> None:
    import argparse

    parser = argparse.ArgumentParser(add_help=False, allow_abbrev=False)
    parser.add_argument("--testrunner")
    own, arguments = parser.parse_known_args(arguments)
    if own.testrunner:
        os.environ["TESTTAPE_DJANGO_RUNNER"] = own.testrunner
    manage = os.environ["MANAGE_PY_PATH"]
    sys.path.insert(0, os.path.dirname(manage))
    labels = [path if os.path.isdir(path) else dotted(path) for path in paths]
    sys.argv = [manage, "test", *labels, *arguments, "--testrunner=testtape_django.Runner", "--noinput",
                *([f"-k{FILTER}"] if FILTER else [])]
    runpy.run_path(manage, run_name="__main__")


def unittest_commands(paths: list[str], arguments: list[str]) -> Iterator[list[str]]:
    """The arguments of `python -m unittest` that load the tests."""
    root = testtape_pipe.project_root(os.getcwd())
    if arguments[:1] == ["discover"]:
        arguments = arguments[1:] if paths else arguments
    elif not paths and any(word.startswith(("-s", "--start")) for word in arguments):
        arguments = ["discover", *arguments]
    values = {index + 1 for index, word in enumerate(arguments)
              if word in ("-k", "-p", "-t", "--pattern", "--top-level-directory", "--durations")}
    if not paths and any(word[:1] != "-" and index not in values for index, word in enumerate(arguments)):
        yield arguments
        return
    if not paths:  # Discovery from the root enters only packages.
        folders = [os.path.join(root, name) for name in ("test", "tests")]
        paths = [root, *(each for each in folders if os.path.isdir(each) and not is_package(each))]
    for path in paths:
        file = os.path.abspath(path.partition("::")[0])
        top = file if os.path.isdir(file) else os.path.dirname(file)
        while top != root and is_package(top) and top != os.path.dirname(top):
            top = os.path.dirname(top)
        if os.path.isdir(file):
            yield ["discover", "-s", file, "-t", top, *arguments]
        else:
            sys.path.insert(0, top)
            module = os.path.splitext(os.path.relpath(file, top))[0].replace(os.sep, ".")
            yield [*arguments, ".".join([module, *path.split("::")[1:]])]


def is_package(folder: str) -> bool:
    return os.path.isfile(os.path.join(folder, "__init__.py"))


def run_unittest(paths: list[str], arguments: list[str]) -> None:
    import unittest

    from testtape_cases import cases_in, keep_only, names_of, send_tree, watch_patterns
    from testtape_unittest import follow_runs

    class Loading(unittest.TestProgram):
        def runTests(self) -> None:
            pass

    pipe = Pipe()
    testtape_pipe.withdraw()
    if REQUEST == "discover":
        watch_patterns()
    patterns = [f"-k{FILTER}"] if FILTER else []
    programs: list[Any] = [
        Loading(module=None, argv=["python -m unittest", *words, *patterns], testLoader=unittest.TestLoader())
        for words in unittest_commands(paths, arguments)]
    suite = programs[0].test = unittest.TestSuite([program.test for program in programs])
    if REQUEST == "discover":
        scopes = list(map(names_of, programs))
        send_tree(pipe, list(cases_in(suite)), "unittest", only_listed=True,
                  scope=sum(scopes, []) if all(scopes) else [])
        pipe.end()
        return
    if (ids := testtape_pipe.wanted_ids()) is not None:
        keep_only(ids, suite, pipe)
    follow_runs(pipe)
    unittest.TestProgram.runTests(programs[0])


def await_debugger(pipe: Pipe, port: int) -> None:
    debugpy = needed("debugpy", "--debug")
    debugpy.configure(subProcess=False)
    try:
        port = debugpy.listen(("127.0.0.1", port))[1]
    except RuntimeError as error:
        raise SystemExit(f"no debugger can attach on port {port}: {error}. Name another with --debug-port")
    pipe.send({"debug_port": port, "process": os.getpid()})
    debugpy.wait_for_client()


@contextlib.contextmanager
def measured(pipe: Pipe) -> Iterator[None]:
    import tempfile

    coverage = needed("coverage", "--coverage")
    meter = coverage.Coverage(data_file=None, branch=True)
    if not any(meter.get_option(f"run:{name}") for name in ("source", "include")):
        meter.set_option("run:source", [testtape_pipe.project_root(os.getcwd())])
    start = os.getcwd()
    meter.start()
    try:
        yield
    finally:
        meter.stop()
        os.chdir(start)
        with tempfile.NamedTemporaryFile(suffix=".json") as report:
            try:
                meter.json_report(outfile=report.name, ignore_errors=True)
                files = json.load(report)["files"]
            except coverage.CoverageException:  # Nothing was measured.
                files = {}
        pipe.send({"coverage": True, "cwd": start, "result": {
            os.path.abspath(name): {
                "lines_covered": file["executed_lines"], "lines_missed": file["missing_lines"],
                "executed_branches": file["summary"].get("covered_branches", 0),
                "total_branches": file["summary"].get("num_branches", -1),
                "branches_covered": file.get("executed_branches", [])}
            for name, file in files.items()}})


def main() -> None:
    pipe = Pipe()
    framework, count, *words = sys.argv[1:]
    if framework == "any":
        framework = "pytest" if importlib.util.find_spec("pytest") else "unittest"
    faulthandler.enable(os.dup(2))
    with contextlib.ExitStack() as stack:
        if port := os.environ.get("TESTTAPE_DEBUG_PORT"):
            await_debugger(pipe, int(port))
        if os.environ.get("COVERAGE_ENABLED"):
            stack.enter_context(measured(pipe))
        else:
            os.environ.pop("COVERAGE_ENABLED", None)
        run = {"pytest": run_pytest, "unittest": run_unittest, "django": run_django}[framework]
        run(words[:int(count)], words[int(count):])


if __name__ == "__main__":
    main()
