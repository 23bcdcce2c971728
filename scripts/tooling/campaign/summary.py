"""Counts runs by scenario and by version."""

from collections import Counter, defaultdict
from collections.abc import Callable
from functools import cache
from pathlib import Path

from . import tree
from .compare import Verdict
from .store import Run, Store

EXTENTS = ("none", "some", "all")
GROUPINGS: dict[str, Callable[[Run], str]] = {
    "scenario": lambda run: run.scenario,
    "adapter": lambda run: run.adapter,
    "framework": lambda run: run.framework,
    "sent through": lambda run: run.via,
}


def extent(store: Store, run: Run) -> str:
    """A run selected "all" if it executed every test that a run with no filter executes."""
    if not run.executed:
        return "none"
    return "all" if Counter(run.executed) >= _ordinary_tests(store.folder / run.tree) else "some"


@cache
def _ordinary_tests(dump: Path) -> Counter[str]:
    return Counter(test["fullname"] for test in tree.read(dump) if test.ordinary)


def tables(store: Store, runs: list[Run], verdicts: dict[int, Verdict]) -> str:
    """`verdicts` is by run id, and empty if nothing was compared."""
    columns = ["runs", *EXTENTS, *(verdict.value for verdict in Verdict if verdicts)]

    def row(label: str, cells: list[str]) -> str:
        widths = (max(7, len(name) + 2) for name in columns)
        return f"{label:<14}" + "".join(cell.rjust(width) for cell, width in zip(cells, widths))

    def counted(label: str, members: list[Run]) -> str:
        counts = Counter(extent(store, run) for run in members) + Counter(runs=len(members))
        counts.update(verdicts[run.id].value for run in members if verdicts)
        return row(label, [str(counts[name]) for name in columns])

    lines = []
    for title, label_of in GROUPINGS.items():
        groups = defaultdict(list)
        for run in runs:
            groups[label_of(run)].append(run)
        lines += [row(title, columns), *(counted(label, groups[label]) for label in sorted(groups)), ""]
    return "\n".join([*lines, counted("total", runs)])
