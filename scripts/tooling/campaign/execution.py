"""Carries out one request on the real adapter, through the design-mode client or the command line."""

import shutil
from dataclasses import dataclass
from pathlib import Path
from xml.etree import ElementTree

from .. import dotnet, outcomes, runsettings
from . import tree
from .builds import Build
from .design_mode import Client, Json
from .request import DESIGN_MODE, PARENT_NAMES, Request

BODY_LOG = "bodies.jsonl"
TRX = Path("TestResults") / "results.trx"
MAX_ERROR_LENGTH = 2000


@dataclass(frozen=True)
class Observed:
    selected: list[str] | None
    executed: list[str]
    results: list[tuple[str, str]]  # full name and outcome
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
        names = _FullNames(tree.read(build.tree))
        selected = _selection(request, discovered, names)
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

        named = [(names.of(test_case), outcome) for test_case, outcome in results]
        dump = build.dump_folder / f"E_{build.assembly.name}.dump"
        return Observed(
            selected=None if selected is None else [each["FullyQualifiedName"] for each in selected],
            executed=outcomes.executed_names(self._folder / BODY_LOG),
            results=sorted((name, outcome) for name, outcome in named if name is not None),
            other_results=[each["FullyQualifiedName"] for each, _ in results if names.of(each) is None],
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
    ) -> tuple[list[tuple[Json, str]], list[str]]:
        (build.folder / runsettings.FILE_NAME).write_text(settings, encoding="utf-8")
        shutil.rmtree(build.folder / TRX.parent, ignore_errors=True)
        command = arguments(build.assembly.name, request.filter, request.name_parts)
        finished = dotnet.run(command, build.folder, variables(self._folder))
        if not (build.folder / TRX).exists():
            return [], [finished.console.decode(errors="replace")]
        root = ElementTree.parse(build.folder / TRX).getroot()
        # A TRX file splits a name in two at a guess, so the name comes from the test case with that id.
        names = {each["Id"]: each["FullyQualifiedName"] for each in discovered}
        results = []
        for result in root.iterfind("Results/UnitTestResult", outcomes.TRX):
            display_name = result.attrib["testName"]
            name = names.get(result.attrib["testId"], display_name)
            test_case = {"FullyQualifiedName": name, "DisplayName": display_name}
            results.append((test_case, result.attrib["outcome"]))
        return results, [text.text or "" for text in root.iterfind(".//RunInfo/Text", outcomes.TRX)]


class _FullNames:
    """Finds NUnit's full name for a platform's test case, which may carry that of its method instead."""

    def __init__(self, tests: list[tree.Test]) -> None:
        self._own = {test["fullname"] for test in tests}
        self._by_parent = {
            (test.lineage[1].attrib["fullname"], display_name): test["fullname"]
            for test in tests
            for display_name in (test["name"], test["fullname"], test["fullname"].replace(".", ":"))
        }

    def of(self, test_case: Json) -> str | None:
        name: str = test_case["FullyQualifiedName"]
        return self._by_parent.get((name, test_case["DisplayName"]), name if name in self._own else None)


def _selection(request: Request, discovered: list[Json], names: _FullNames) -> list[Json] | None:
    if request.name_parts is not None:
        parts = [part.lower() for part in request.name_parts]
        return [each for each in discovered if any(p in each["FullyQualifiedName"].lower() for p in parts)]
    if request.picked is None:
        return None
    remaining: dict[str | None, list[Json]] = {}
    for each in discovered:
        remaining.setdefault(names.of(each), []).append(each)
    return [remaining[name].pop(0) for name in request.picked if remaining.get(name)]
