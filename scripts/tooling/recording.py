"""Builds and runs one case, and gathers the files of its run folder."""

import json
import os
import shlex
import shutil
from dataclasses import replace
from pathlib import Path

from . import CORPORA, ToolingError, dotnet, outcomes, runsettings
from .anonymize import anonymize
from .cases import Case

RESULTS = Path("TestResults")
TRX = RESULTS / "results.trx"
DRIVER_RESULTS = RESULTS / "results.jsonl"
SELECTION = RESULTS / "selected.txt"
BIN = CORPORA.parent / "build" / "release" / "bin"
BODY_LOG = RESULTS / "bodies.jsonl"


def record(case: Case, workspace: Path) -> dict[str, bytes]:
    """Returns the content of the case's run folder by file name. Builds in `workspace` are reused."""
    platform = "mtp" if case.mode == "mtp" else "vstest"
    root = workspace / f"{case.adapter}-{case.framework}-{platform}"
    assemblies = [_build_suite(case, suite, root) for suite in case.suites]
    folder = assemblies[0].parents[1]
    dump_folders = [assembly.parent / "Dump" for assembly in assemblies]
    for leftover in [folder / RESULTS, *dump_folders]:
        shutil.rmtree(leftover, ignore_errors=True)
    (folder / RESULTS).mkdir()
    settings = runsettings.render(case.settings)
    (folder / runsettings.FILE_NAME).write_text(settings, encoding="utf-8")

    targets = [os.path.relpath(assembly, folder) for assembly in assemblies]
    if case.mode.startswith("driver-"):
        targets.insert(0, os.path.relpath(_build_driver(case, root), folder))
    commands = [_arguments(replace(case, filter=None), "list", targets)] if case.list_first else []
    commands.append(_arguments(case, case.mode, targets))
    if case.mode == "design":
        (folder / SELECTION).write_text(_selection(case, assemblies[0]), encoding="utf-8")
    variables = {"BODY_LOG": str(folder / BODY_LOG), **dotnet.SMALL_HEAP}
    program = str(BIN / "run_selected") if case.mode == "design" else "dotnet"
    runs = [dotnet.run(command, folder, variables, program=program) for command in commands]
    if case.mode.startswith("driver-") and not (folder / DRIVER_RESULTS).exists():
        raise ToolingError(f"{case.folder}: the driver failed:\n{runs[-1].console.decode(errors='replace')}")

    reported = outcomes.trx_results(folder / TRX, mtp=case.mode == "mtp")
    reported += outcomes.read_pairs(folder / DRIVER_RESULTS)
    summary = {
        "adapter": case.adapter,
        "framework": case.framework,
        "exit_code": runs[-1].exit_code,
        "scenario": case.scenario,
        "suites": case.suites,
        "mode": case.mode,
        "filter": case.filter,
        "tests": case.tests,
    }
    files = {
        runsettings.FILE_NAME: settings.encode(),
        "command.txt": "".join(f"{shlex.join([Path(program).name, *line])}\n" for line in commands).encode(),
        "console.txt": runs[-1].console,
        "executed.txt": outcomes.json_lines(outcomes.executed_names(folder / BODY_LOG)),
        "reported.txt": outcomes.json_lines(sorted(reported)),
        "run.json": f"{json.dumps(summary, indent=2, ensure_ascii=False)}\n".encode(),
        **{dump.name: dump.read_bytes() for dumps in dump_folders for dump in dumps.glob("*.dump")},
    }
    return {name: anonymize(content, root) for name, content in files.items()}


def _build_suite(case: Case, suite: str, root: Path) -> Path:
    project = dotnet.Project(f"{suite}.Tests", case.adapter, case.framework, mtp=case.mode == "mtp")
    sources = _read_sources(CORPORA / "suites") | _read_sources(CORPORA / "suites" / suite)
    return dotnet.build(project, sources, root / suite.lower())


def _build_driver(case: Case, root: Path) -> Path:
    project = dotnet.Project("Driver", case.adapter, case.framework, has_main=True)
    return dotnet.build(project, _read_sources(CORPORA / "driver"), root / "driver")


def _read_sources(folder: Path) -> dict[str, str]:
    return {path.name: path.read_text(encoding="utf-8") for path in folder.iterdir() if path.suffix == ".cs"}


def _selection(case: Case, assembly: Path) -> str:
    listed = dotnet.run(["discover", str(assembly)], assembly.parent, program=str(BIN / "testtape"))
    names = [name for name in listed.console.decode().splitlines() if not name.startswith("testtape: ")]
    return "".join(f"{name}\n" for name in names if any(part in name for part in case.tests))


def _arguments(case: Case, mode: str, targets: list[str]) -> list[str]:
    if mode.startswith("driver-"):
        driver, *assemblies = targets
        entry = mode.removeprefix("driver-") + (f"={','.join(case.tests)}" if case.tests else "")
        return [driver, entry, runsettings.FILE_NAME, str(DRIVER_RESULTS), *assemblies]
    if mode == "design":
        return [*targets, runsettings.FILE_NAME, str(SELECTION), str(DRIVER_RESULTS)]
    if mode == "mtp":
        return [
            *targets,
            *("--settings", runsettings.FILE_NAME, "--results-directory", str(RESULTS)),
            *("--report-trx", "--report-trx-filename", TRX.name),
            *(("--filter", case.filter) if case.filter else ()),
        ]
    arguments = ["vstest", *targets, f"--Settings:{runsettings.FILE_NAME}"]
    if mode == "list":
        arguments.append("--ListTests")
    else:
        arguments += [f"--logger:trx;LogFileName={TRX.name}", "--logger:console;verbosity=normal"]
    if case.filter:
        arguments.append(f"--TestCaseFilter:{case.filter}")
    if case.tests:
        arguments.append(f"/Tests:{','.join(case.tests)}")
    return arguments
