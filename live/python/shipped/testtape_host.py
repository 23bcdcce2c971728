"""Lists or runs a project's tests: python -m testtape_host FRAMEWORK COUNT PATH... ARGUMENT...

COUNT paths narrow the project, and the arguments are the framework's own.
"""

from __future__ import annotations

import faulthandler
import importlib
import importlib.util
import os
import runpy
import sys
from typing import Any, Iterator

import testtape_meter
import testtape_pipe
from testtape_pipe import DEBUG_PORT, FILTER, IN_ORDER, LISTS_FIRST, REPEAT, REQUEST, Pipe


def needed(module: str, purpose: str) -> Any:
    if importlib.util.find_spec(module) is None:
        raise SystemExit(f"{purpose} needs {module}, which {sys.executable} lacks. Install it there, "
                         "or name another interpreter with --python")
    return importlib.import_module(module)


def dotted(path: str) -> str:
    """The name for `tests/test_cart.py::Cart::test_add`."""
    file, *inner = path.split("::")
    return ".".join([os.path.splitext(os.path.relpath(file))[0].replace(os.sep, "."), *inner])


def as_typed(paths: list[str]) -> list[str]:
    """The current folder needs no argument."""
    typed = [os.path.relpath(file) + separator + inner
             for file, separator, inner in (path.partition("::") for path in paths)]
    return [] if typed == ["."] else typed


def run_pytest(paths: list[str], arguments: list[str]) -> None:
    needed("pytest", "this project")
    listing = ["--collect-only", "-qq"] if REQUEST == "discover" else []
    nested = [f"--ignore={root}" for root in os.environ.pop("TESTTAPE_NESTED", "").splitlines()]
    sys.argv[1:] = ["-p", "testtape_pytest", *listing, *nested, *arguments, *paths]
    script = os.environ.pop("TESTTAPE_PYTEST_PATH", "")
    program = script or getattr(importlib.util.find_spec("pytest.__main__"), "origin")
    testtape_pipe.native_argv = [program, *as_typed(paths), *arguments]
    if script:
        runpy.run_path(script, run_name="__main__")
    else:
        runpy.run_module("pytest", run_name="__main__", alter_sys=True)


def run_django(paths: list[str], arguments: list[str]) -> None:
    import argparse

    parser = argparse.ArgumentParser(add_help=False, allow_abbrev=False)
    parser.add_argument("--testrunner")
    own, others = parser.parse_known_args(arguments)
    if own.testrunner:
        os.environ["TESTTAPE_DJANGO_RUNNER"] = own.testrunner
    manage = os.environ["MANAGE_PY_PATH"]
    sys.path.insert(0, os.path.dirname(manage))
    labels = [path if os.path.isdir(path) else dotted(path) for path in paths]
    typed = [path if os.path.isdir(path) else dotted(path) for path in as_typed(paths)]
    testtape_pipe.native_argv = [os.path.relpath(manage), "test", *typed, *arguments]
    sys.argv = [manage, "test", *labels, *others, "--testrunner=testtape_django.Runner", "--noinput",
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

    from testtape_cases import cases_in, keep_wanted, put_in_order, search_of, send_tree, watch_patterns
    from testtape_unittest import follow_runs

    class Loading(unittest.TestProgram):
        def runTests(self) -> None:
            pass

    pipe = Pipe()
    testtape_pipe.withdraw()
    sys.argv = [f"{os.path.basename(sys.executable)} -m unittest", *as_typed(paths), *arguments]
    if LISTS_FIRST:
        watch_patterns()
    patterns = [f"-k{FILTER}"] if FILTER else []
    programs: list[Any] = [
        Loading(module=None, argv=["python -m unittest", *words, *patterns], testLoader=unittest.TestLoader())
        for words in unittest_commands(paths, arguments)]
    suite = programs[0].test = unittest.TestSuite([program.test for program in programs])
    if LISTS_FIRST:
        send_tree(pipe, list(cases_in(suite)), "unittest", list(map(search_of, programs)),
                  only_listed=REQUEST == "discover")
    if REQUEST == "discover":
        pipe.end()
        return
    (put_in_order if IN_ORDER else keep_wanted)(suite, pipe)
    if REPEAT:
        programs[0].failfast = False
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


def main() -> None:
    pipe = Pipe()
    framework, count, *words = sys.argv[1:]
    if framework == "any":
        framework = "pytest" if importlib.util.find_spec("pytest") else "unittest"
    faulthandler.enable(os.dup(2))
    if DEBUG_PORT:
        await_debugger(pipe, int(DEBUG_PORT))
    if testtape_meter.WANTED:
        testtape_meter.start(needed("coverage", "--coverage"))
    else:
        os.environ.pop("COVERAGE_ENABLED", None)
    run = {"pytest": run_pytest, "unittest": run_unittest, "django": run_django}[framework]
    try:
        run(words[:int(count)], words[int(count):])
    finally:
        if meter := testtape_meter.stop():
            testtape_meter.send(meter, pipe)


if __name__ == "__main__":
    main()
