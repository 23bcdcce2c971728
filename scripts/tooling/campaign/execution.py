"""Carries out one request on the real adapter, through the design-mode client or the command line."""

import shutil
from dataclasses import dataclass
from pathlib import Path
from xml.etree import ElementTree

from .. import dotnet, outcomes, runsettings
from . import tree
from .builds import Build
from .design_mode import NAME, Client, Json
from .request import DESIGN_MODE, PARENT_NAMES, Request

BODY_LOG = "bodies.jsonl"
TRX = Path("TestResults") / "results.trx"
MAX_ERROR_LENGTH = 2000


@dataclass(frozen=True)
class Observed:
    selected: list[str] | None
    executed: list[str]
    results: list[tuple[str, str]]  # the platform's name for the test, and the outcome
    other_results: list[str]
    error: str | None
    dump: bytes | None


def variables(folder: Path) -> dict[str, str]:
    """The environment of every run. Profile-guided compilation only slows so short a process."""
    return {"BODY_LOG": str(folder / BODY_LOG), "DOTNET_TieredPGO": "0", **dotnet.SMALL_HEAP}


def settings_file(settings: dict[str, str], command_line: bool) -> str:
    """The client says DesignMode=false where the command line would fill that in."""
    sections: runsettings.Settings = {}
    for name, value in (settings if command_line else {DESIGN_MODE: "false", **settings}).items():
        section, key = name.split(".")
        sections.setdefault(section, {})[key] = value
    return runsettings.render(sections)


def arguments(assembly: str, test_filter: str | None, name_parts: list[str] | None) -> list[str]:
    return [
        *("vstest", f"bin/{assembly}", f"--Settings:{runsettings.FILE_NAME}"),
        f"--logger:trx;LogFileName={TRX.name}",
        *([f"--TestCaseFilter:{test_filter}"] if test_filter is not None else []),
        *([f"/Tests:{','.join(name_parts)}"] if name_parts else []),
    ]


class Executor:
    """`folder` is the one whose `variables` the client's runner was started with."""

    def __init__(self, client: Client, folder: Path) -> None:
        self._client = client
        self._folder = folder

    def execute(self, build: Build, request: Request) -> Observed:
        discovered = self._discovered(build, request)
        selected = _selection(request, discovered)
        settings = settings_file(request.settings, request.command_line)
        shutil.rmtree(build.dump_folder, ignore_errors=True)
        (self._folder / BODY_LOG).unlink(missing_ok=True)

        if request.command_line:
            results, problems = self._on_command_line(build, request, settings, discovered)
        else:
            if selected is None:
                answer = self._client.run_source(build.assembly, settings, request.filter)
            else:
                answer = self._client.run_selected(selected, settings)
            results, problems = answer.results, answer.problems

        known = {name for test in tree.read(build.tree) for name in test.platform_names}
        dump = build.dump_folder / f"E_{build.assembly.name}.dump"
        return Observed(
            selected=None if selected is None else [each[NAME] for each in selected],
            executed=outcomes.executed_names(self._folder / BODY_LOG),
            results=sorted(result for result in results if result[0] in known),
            other_results=[name for name, _ in results if name not in known],
            error="\n".join(problems)[:MAX_ERROR_LENGTH] or None,
            dump=dump.read_bytes() if dump.exists() else None,
        )

    def _discovered(self, build: Build, request: Request) -> list[Json]:
        if request.settings.get(PARENT_NAMES) != "true":
            return build.test_cases(self._client)
        legacy = request.settings.get("NUnit.DiscoveryMethod") == "Legacy"
        return build.test_cases(self._client, parent_names=True, legacy=legacy)

    def _on_command_line(
        self, build: Build, request: Request, settings: str, discovered: list[Json]
    ) -> tuple[list[tuple[str, str]], list[str]]:
        (build.folder / runsettings.FILE_NAME).write_text(settings, encoding="utf-8")
        shutil.rmtree(build.folder / TRX.parent, ignore_errors=True)
        command = arguments(build.assembly.name, request.filter, request.name_parts)
        finished = dotnet.run(command, build.folder, variables(self._folder))
        if not (build.folder / TRX).exists():
            return [], [finished.console.decode(errors="replace")]
        root = ElementTree.parse(build.folder / TRX).getroot()
        # A TRX file splits a name in two at a guess, so a discovered test case with that id knows better.
        names = outcomes.trx_names(root, mtp=False) | {each["Id"]: each[NAME] for each in discovered}
        rows = [result.attrib for result in root.iterfind("Results/UnitTestResult", outcomes.TRX)]
        results = [(names[row["testId"]], row["outcome"]) for row in rows]
        return results, [text.text or "" for text in root.iterfind(".//RunInfo/Text", outcomes.TRX)]


def _selection(request: Request, discovered: list[Json]) -> list[Json] | None:
    if request.name_parts is not None:
        parts = [part.lower() for part in request.name_parts]
        return [each for each in discovered if any(part in each[NAME].lower() for part in parts)]
    if request.picked is None:
        return None
    remaining, selected = list(discovered), []
    for test in request.picked:
        matches = [each for name in test.platform_names for each in remaining if each[NAME] == name]
        if matches:
            remaining.remove(matches[0])
            selected.append(matches[0])
    return selected
