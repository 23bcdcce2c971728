"""Builds and runs one case, and gathers the files of its run folder."""

import gzip
import json
import os
import shlex
import shutil
from dataclasses import replace
from pathlib import Path

from . import CORPORA, ToolingError, dotnet, outcomes, runsettings
from .anonymize import anonymize, anonymize_evidence
from .cases import Case

RESULTS = Path("TestResults")
TRX = RESULTS / "results.trx"
DRIVER_RESULTS = RESULTS / "results.jsonl"
SELECTION = RESULTS / "selected.txt"
BIN = CORPORA.parent / "build" / "release" / "bin"
BODY_LOG = RESULTS / "bodies.jsonl"
DIAG = RESULTS / "diag" / "log.txt"


def record(case: Case, workspace: Path) -> dict[str, bytes]:
    """Returns the content of the case's run folder by file name. Builds in `workspace` are reused."""
    platform = "mtp" if case.on_mtp else "vstest"
    versions = [case.adapter, case.framework, *case.packages.values(), platform]
    root = workspace / "-".join(filter(None, versions))
    assemblies = [_build_suite(case, suite, root) for suite in case.suites]
    folder = assemblies[0].parents[1]
    if case.copies:
        assemblies = [_copy(assemblies[0], folder / "copies" / name) for name in case.copies]
    dump_folders = [assembly.parent / "Dump" for assembly in assemblies]
    for leftover in [folder / RESULTS, *dump_folders]:
        shutil.rmtree(leftover, ignore_errors=True)
    (folder / RESULTS).mkdir()
    settings = runsettings.render(case.settings, dumps=bool(case.adapter))
    (folder / runsettings.FILE_NAME).write_text(settings, encoding="utf-8")

    targets = [os.path.relpath(assembly, folder) for assembly in assemblies]
    if case.mode.startswith("driver-"):
        targets.insert(0, os.path.relpath(_build_driver(case, root), folder))
    listing = _arguments(replace(case, filter=None), "list", targets)
    commands = [listing] if case.list_first else []
    if case.earlier_filter:
        commands.append(_arguments(replace(case, filter=case.earlier_filter), case.mode, targets))
    for command in commands:
        dotnet.run(command, folder, dotnet.SMALL_HEAP)
    shutil.rmtree(folder / DIAG.parent, ignore_errors=True)
    (folder / TRX).unlink(missing_ok=True)

    if case.mode.endswith("design") and case.tests:
        (folder / SELECTION).write_text(_selection(case, assemblies[0]), encoding="utf-8")
    # Copies give their tests the same ids, so each has a log in its own folder, where its host works.
    variables = {"BODY_LOG": BODY_LOG.name if case.copies else str(folder / BODY_LOG), **dotnet.SMALL_HEAP}
    body_logs = [path.with_name(BODY_LOG.name) for path in assemblies] if case.copies else [folder / BODY_LOG]
    if case.keeps_evidence and case.mode == "design":
        variables["VSTEST_DIAG"] = str(folder / DIAG)
    program = str(BIN / "run_selected") if case.mode.endswith("design") else "dotnet"
    commands.append(_arguments(case, case.mode, targets))
    run = dotnet.run(commands[-1], folder, variables, program=program)
    if case.mode.startswith("driver-") and not (folder / DRIVER_RESULTS).exists():
        raise ToolingError(f"{case.folder}: the driver failed:\n{run.console.decode(errors='replace')}")

    reported = outcomes.trx_results(folder / TRX, mtp=case.mode == "mtp")
    reported += outcomes.read_pairs(folder / DRIVER_RESULTS)
    executed = sorted(name for log in body_logs for name in outcomes.executed_names(log))
    summary = {
        "adapter": case.adapter,
        "framework": case.framework,
        "exit_code": run.exit_code,
        "scenario": case.scenario,
        "suites": case.suites,
        "mode": case.mode,
        "filter": case.filter,
        "tests": case.tests,
        **({"packages": case.packages} if case.packages else {}),
    }
    files = {
        runsettings.FILE_NAME: settings.encode(),
        "command.txt": "".join(f"{shlex.join([Path(program).name, *line])}\n" for line in commands).encode(),
        "console.txt": run.console,
        "executed.txt": outcomes.json_lines(executed),
        "reported.txt": outcomes.json_lines(sorted(reported)),
        "run.json": f"{json.dumps(summary, indent=2, ensure_ascii=False)}\n".encode(),
    }
    for dumps in dump_folders:
        files |= _files_in(dumps, "*.dump", f"{dumps.parent.name}/" if case.copies else "")
    if case.list_after:
        dotnet.run(listing, folder, dotnet.SMALL_HEAP)
        files |= _files_in(dump_folders[0], "D_*.dump", "later/")
    if not case.keeps_evidence:
        return {name: anonymize(content, root) for name, content in files.items()}
    files |= _files_in(folder / RESULTS, TRX.name, "") | _files_in(folder / DIAG.parent, "*", "diag/")
    return dict(_packed(name, anonymize_evidence(content, root)) for name, content in files.items())


def _files_in(folder: Path, pattern: str, prefix: str) -> dict[str, bytes]:
    return {prefix + path.name: path.read_bytes() for path in folder.glob(pattern)}


def _packed(name: str, content: bytes) -> tuple[str, bytes]:
    return (f"{name}.gz", gzip.compress(content, mtime=0)) if name.startswith("diag/") else (name, content)


def _copy(assembly: Path, folder: Path) -> Path:
    shutil.rmtree(folder, ignore_errors=True)
    shutil.copytree(assembly.parent, folder)
    return folder / assembly.name


def _build_suite(case: Case, suite: str, root: Path) -> Path:
    project = dotnet.Project(f"{suite}.Tests", case.adapter, case.framework, mtp=case.on_mtp)
    project = replace(project, packages=tuple(case.packages.items()), trx_report=case.mode == "mtp")
    body_log = CORPORA / "suites" if case.adapter else CORPORA / "suites" / "AnyFramework"
    sources = _read_sources(body_log) | _read_sources(CORPORA / "suites" / suite)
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
    selection = [runsettings.FILE_NAME, str(SELECTION) if case.tests else "all", str(DRIVER_RESULTS)]
    mtp_log = ["--diagnostic", "--diagnostic-output-directory", str(DIAG.parent), *case.arguments]
    if mode == "design":
        return [*targets, *selection]
    if mode == "mtp-design":
        return ["--mtp", "vs", *targets, *selection, *mtp_log]
    if mode == "list" and case.on_mtp:
        return [*targets, "--settings", runsettings.FILE_NAME, "--list-tests"]
    if mode == "mtp":
        return [
            *targets,
            *("--settings", runsettings.FILE_NAME, "--results-directory", str(RESULTS)),
            *("--report-trx", "--report-trx-filename", TRX.name),
            *(("--filter", case.filter) if case.filter else ()),
            *(mtp_log if case.keeps_evidence else ()),
        ]
    arguments = ["vstest", *targets, f"--Settings:{runsettings.FILE_NAME}"]
    if mode == "list":
        arguments.append("--ListTests")
    else:
        arguments += [f"--logger:trx;LogFileName={TRX.name}", "--logger:console;verbosity=normal"]
        arguments += case.arguments
        if case.keeps_evidence:
            arguments.append(f"--Diag:{DIAG}")
    if case.filter:
        arguments.append(f"--TestCaseFilter:{case.filter}")
    if case.tests:
        arguments.append(f"/Tests:{','.join(case.tests)}")
    return arguments
