"""Stores a recorded run in the corpus, in the form of the corpus's other runs."""

import json
import shlex
from pathlib import Path

from .. import ToolingError, runsettings
from ..anonymize import anonymize
from ..outcomes import json_lines
from . import compare, execution
from .request import DESIGN_MODE
from .store import Run, Store

SELECTION = "selected.txt"


def export(store: Store, seed: int, run: Run, destination: Path) -> None:
    if destination.exists():
        raise ToolingError(f"{destination} exists; choose another name")
    tree = store.folder / run.tree
    assembly = tree.stem.removeprefix("D_")
    summary = {
        "adapter": run.adapter,
        "framework": run.framework,
        "scenario": run.scenario,
        "via": run.via,
        "filter": run.filter,
        "tests": run.name_parts or [],
        "settings": run.settings,
        "error": run.error,
        "other_results": run.other_results,
        "campaign": {"seed": seed, "run": run.id},
    }
    files = {
        tree.name: tree.read_bytes(),
        f"E_{assembly}.dump": store.read_dump(run),
        "Suite.cs": (tree.parent / "Suite.cs").read_bytes(),
        runsettings.FILE_NAME: execution.settings_file(run.settings, run.via == "command-line").encode(),
        SELECTION: None if run.selected is None else compare.selection_file(run.selected),
        "command.txt": _commands(run, assembly, tree.name).encode(),
        "executed.txt": json_lines(run.executed),
        "reported.txt": json_lines(zip(run.reported, run.outcomes)),
        "run.json": f"{json.dumps(summary, indent=2, ensure_ascii=False)}\n".encode(),
    }
    destination.mkdir(parents=True)
    for name, content in files.items():
        if content is not None:
            (destination / name).write_bytes(anonymize(content, store.folder / "builds"))


def _commands(run: Run, assembly: str, tree: str) -> str:
    """The real run's command line, where one can make the request, and then the prediction's."""
    commands = [["testtape", *compare.replay_arguments(run, Path(tree), Path(SELECTION))]]
    if run.settings.get(DESIGN_MODE) != "true" and (run.selected is None or run.name_parts):
        commands.insert(0, ["dotnet", *execution.arguments(assembly, run.filter, run.name_parts)])
    return "".join(f"{shlex.join(command)}\n" for command in commands)
