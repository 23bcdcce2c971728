"""Records runs under Microsoft.Testing.Platform: on its command line, and in its server mode."""

import shutil
from dataclasses import dataclass
from pathlib import Path
from random import Random

from .. import CORPORA, ToolingError, dotnet, outcomes, runsettings
from ..recording import BIN
from . import execution, request, suite, tree, versions
from .builds import Build
from .compare import selection_file
from .request import DESIGN_MODE, PARENT_NAMES, Request
from .store import Run, Store
from .vstest_filter import FilterWriter

ADAPTERS = [adapter for adapter in versions.ADAPTERS if versions.number(adapter) >= (5,)]
OUTPUT = Path("TestResults")
SELECTION = OUTPUT / "selected.uids"
RESULTS = OUTPUT / "results.jsonl"
COMMON_OPTIONS = ("--results-directory", str(OUTPUT), "--diagnostic")


@dataclass(frozen=True)
class Session:
    """The builds of one seed. Run `n` uses build `n` modulo the number of builds."""

    store: Store
    seed: int
    build_count: int

    def record(self, run_id: int) -> Run:
        build = self._build(run_id % self.build_count)
        random, tests = Random(f"{self.seed}/mtp/run/{run_id}"), tree.read(build.tree)
        asked = _generate(random, tests)
        selected = _names(asked)
        finished = _execute(build, asked, selected)
        if not asked.command_line and not (build.folder / RESULTS).exists():
            raise ToolingError(f"run {run_id}: {finished.console.decode(errors='replace')}")
        known = {name for test in tests for name in test.platform_names}
        results = outcomes.read_pairs(build.folder / RESULTS)
        reported = sorted(result for result in results if result[0] in known)
        dump = build.dump_folder / f"E_{build.assembly.name}.dump"
        evidence = self.store.evidence_folder(run_id)
        evidence.mkdir(parents=True, exist_ok=True)
        shutil.copy(build.folder / runsettings.FILE_NAME, evidence)
        for log in (build.folder / OUTPUT).glob("*.diag"):
            shutil.copy(log, evidence / "run.diag")
        design_mode = asked.settings.get(DESIGN_MODE) == "true"
        console = finished.console.decode(errors="replace")
        run = Run(
            id=run_id,
            adapter=build.adapter,
            framework=build.framework,
            tree=str(build.tree.relative_to(self.store.folder)),
            scenario="M" if design_mode else request.scenario(asked, build.adapter, selects_all=False),
            via="command-line" if asked.command_line else "client",
            settings=asked.settings,
            filter=asked.filter,
            selected=selected,
            name_parts=None,
            executed=outcomes.executed_names(build.folder / OUTPUT / execution.BODY_LOG),
            reported=[name for name, _ in reported],
            outcomes=[outcome for _, outcome in reported],
            other_results=[name for name, _ in results if name not in known],
            error=console[: execution.MAX_ERROR_LENGTH] if "Exception" in console else None,
            dump=self.store.keep_dump(run_id, dump.read_bytes()) if dump.exists() else None,
            platform="mtp",
        )
        self.store.append(run)
        return run

    def _build(self, index: int) -> Build:
        adapter = ADAPTERS[-1 - index % len(ADAPTERS)]
        framework = versions.FRAMEWORKS[(self.seed - 2 - index * versions.STRIDE) % len(versions.FRAMEWORKS)]
        generated = suite.generate(Random(f"{self.seed}/mtp/suite/{index}"), 0.3, "")
        body_log = (CORPORA / "suites" / "BodyLog.cs").read_text(encoding="utf-8")
        sources = {"Suite.cs": generated.source, "BodyLog.cs": body_log}
        project = dotnet.Project(generated.assembly, adapter, framework, mtp=True)
        folder = self.store.folder / "builds" / f"{index:02}"
        build = Build(adapter, framework, dotnet.build(project, sources, folder))
        if not build.tree.exists():
            (folder / runsettings.FILE_NAME).write_text(runsettings.render({}), encoding="utf-8")
            dotnet.run([str(build.assembly), "--list-tests", "--settings", runsettings.FILE_NAME], folder)
            shutil.copy(build.dump_folder / build.tree.name, build.tree)
        return build


def _generate(random: Random, tests: list[tree.Test]) -> Request:
    """A request as for VSTest. About half are selections, which here may come with a filter string."""
    while True:
        asked = request.generate(random, tests)
        if asked.picked is None and asked.name_parts is None and random.random() < 0.3:
            asked.command_line |= DESIGN_MODE not in asked.settings and random.random() < 0.6
            return asked
        if asked.picked is not None and not any("\n" in test["fullname"] for test in asked.picked):
            if random.random() < 0.1:
                asked.filter = FilterWriter(random, asked.picked).filter()
            return asked


def _names(asked: Request) -> list[str] | None:
    """The ids of the selected tests. Cases with one name are one test to the platform."""
    if asked.picked is None:
        return None
    by_method = asked.settings.get(PARENT_NAMES) == "true"
    return list(dict.fromkeys(test.platform_names[-1 if by_method else 0] for test in asked.picked))


def _execute(build: Build, asked: Request, selected: list[str] | None) -> dotnet.Finished:
    for leftover in (build.dump_folder, build.folder / OUTPUT):
        shutil.rmtree(leftover, ignore_errors=True)
    (build.folder / OUTPUT).mkdir()
    settings = execution.settings_file(asked.settings, asked.command_line)
    (build.folder / runsettings.FILE_NAME).write_text(settings, encoding="utf-8")
    options = [*COMMON_OPTIONS, *(["--filter", asked.filter] if asked.filter is not None else [])]
    variables = execution.variables(build.folder / OUTPUT)
    if asked.command_line:
        arguments = [str(build.assembly), "--settings", runsettings.FILE_NAME, *options]
        return dotnet.run(arguments, build.folder, variables)
    if selected is not None:
        (build.folder / SELECTION).write_bytes(selection_file(selected))
    arguments = ["--mtp", "vs", str(build.assembly), runsettings.FILE_NAME]
    arguments += ["-" if selected is None else str(SELECTION), str(RESULTS), *options]
    return dotnet.run(arguments, build.folder, variables, program=str(BIN / "run_selected"))
