"""The second phase: asks `testtape replay` to predict each recorded run, and holds it to the truth."""

import json
import shlex
import shutil
import subprocess
from collections import Counter
from dataclasses import dataclass
from enum import Enum
from pathlib import Path

from . import tree
from .request import PARENT_NAMES
from .store import Run, Store

TIME_LIMIT_SECONDS = 60
NAMES_SHOWN = 5
NUMBER_DOUBT = "If it is a number, NUnit throws and no test runs"


class Verdict(Enum):
    HIT = "hit"
    MISS = "miss"
    UNDETERMINED = "undetermined"


@dataclass(frozen=True)
class Comparison:
    run: Run
    command: list[str]
    verdict: Verdict
    differences: list[str]

    def describe(self) -> str:
        run = self.run
        lines = [
            f"{self.verdict.value}: run {run.id}, scenario {run.scenario}, adapter {run.adapter}",
            *self.differences,
            *([f"the real run said: {run.error.splitlines()[0][:200]}"] if run.error else []),
            shlex.join(self.command),
        ]
        return "\n  ".join(lines)


def compare(testtape: str, store: Store, run: Run) -> Comparison:
    selection = store.folder / "selections" / f"{run.id:04}.txt"
    if run.selected is not None:
        selection.parent.mkdir(exist_ok=True)
        selection.write_bytes(selection_file(run.selected))
    command = [testtape, *replay_arguments(run, store.folder / run.tree, selection)]
    aliases = _aliases(store, run)
    predicted = Comparison(run, command, *_judge(run, [*command, "--json"], aliases))
    if run.platform != "mtp" or run.dump is None or predicted.verdict == Verdict.MISS:
        return predicted
    # A dump that ends before it names its assembly has only its file name to go by.
    evidence = store.evidence_folder(run.id)
    shutil.copy(store.folder / run.dump, evidence / f"E_{Path(run.tree).name.removeprefix('D_')}.zst")
    inputs = [store.folder / run.tree, evidence]
    command = [testtape, "replay", *map(str, inputs)]
    recorded = Comparison(run, command, *_judge(run, [*command, "--json"], aliases))
    return recorded if recorded.verdict == Verdict.MISS else predicted


def selection_file(names: list[str]) -> bytes:
    return "".join(f"{name}\n" for name in names).encode()


def replay_arguments(run: Run, tree: Path, selection: Path) -> list[str]:
    """The settings of a run by test cases always say whether it is in design mode."""
    arguments = ["replay", str(tree), "--adapter", run.adapter, "--framework", run.framework]
    if run.platform != "vstest":
        arguments += ["--platform", run.platform]
    for name, value in run.settings.items():
        arguments += ["--set", f"{name}={value}"]
    if run.filter is not None:
        arguments.append(f"--filter={run.filter}")
    if run.selected is not None:
        arguments += ["--select-from", str(selection)]
    return arguments


def _aliases(store: Store, run: Run) -> dict[str, str]:
    """One stand-in for all the names that a result may not tell apart: those of a method and its cases."""
    aliases: dict[str, str] = {}
    if run.settings.get(PARENT_NAMES) == "true":
        for test in tree.read(store.folder / run.tree):
            groups = [aliases.setdefault(name, name) for name in test.platform_names]
            aliases = {name: groups[-1] if group in groups else group for name, group in aliases.items()}
    return aliases


def _judge(run: Run, command: list[str], aliases: dict[str, str]) -> tuple[Verdict, list[str]]:
    try:
        finished = subprocess.run(command, capture_output=True, timeout=TIME_LIMIT_SECONDS, check=False)
    except subprocess.TimeoutExpired:
        return Verdict.MISS, [f"replay did not finish within {TIME_LIMIT_SECONDS} s"]
    if finished.returncode != 0:
        message = finished.stderr.decode(errors="replace").strip()[:500]
        return Verdict.MISS, [f"replay exited with {finished.returncode}: {message}"]
    try:
        predictions = json.loads(finished.stdout)["runs"]
        if len(predictions) != 1:
            return Verdict.MISS, [f"replay predicted {len(predictions)} runs instead of one"]
        if divergence := (predictions[0].get("replay") or {}).get("divergence"):
            return Verdict.MISS, [f"the recording and the model part: {json.dumps(divergence)[:500]}"]
        tests = predictions[0]["tests"]
        if any(test["executed"] is None for test in tests):
            return Verdict.UNDETERMINED, []
        if _threw_on_number(run) and any(NUMBER_DOUBT in u["needs"] for u in predictions[0]["undetermined"]):
            return Verdict.UNDETERMINED, ["a property is a number, which the prediction left open"]
        executed = [test["name"] for test in tests if test["executed"]]
        results = [test["name"] for test in tests if test["reported"]]
        reported = [aliases.get(name, name) for name in results if name not in run.other_results]
    except (ValueError, KeyError, TypeError) as error:
        return Verdict.MISS, [f"the JSON of replay is unusable: {error!r}"]
    differences = _differences("executed", executed, run.executed)
    # The command line of Microsoft.Testing.Platform shows no full name of a result.
    if (run.platform, run.via) != ("mtp", "command-line"):
        differences += _differences("reported", reported, [aliases.get(name, name) for name in run.reported])
    return Verdict.MISS if differences else Verdict.HIT, differences


def _threw_on_number(run: Run) -> bool:
    """No tree tells 1 from "1". A prediction that says so has two outcomes, and this is the second."""
    return not run.executed and "Unable to cast object of type" in (run.error or "")


def _differences(member: str, prediction: list[str], truth: list[str]) -> list[str]:
    predicted, real = Counter(prediction), Counter(truth)
    lines = []
    for label, surplus in (("in the real run only", real - predicted), ("predicted only", predicted - real)):
        if names := sorted(surplus.elements()):
            rest = f" and {len(names) - NAMES_SHOWN} more" if len(names) > NAMES_SHOWN else ""
            lines.append(f"{member}, {label}: {'; '.join(names[:NAMES_SHOWN])}{rest}")
    return lines
