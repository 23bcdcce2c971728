"""Checks that the client, with DesignMode=false, gets the same run from the adapter as the command line."""

import re
from dataclasses import replace

from .execution import Observed
from .record import Session
from .request import DESIGN_MODE, SETTINGS_FILTER

# What differs between any two runs: times, random seeds, process ids and the test host's arguments.
VOLATILE = re.compile(
    rb"\d\d:\d\d:\d\d(\.\d+)?"
    rb"|(duration|seed|(RandomSeed|_PID)('|&apos;) value)=('|&apos;)[\d.]+"
    rb"|--port \d+[^\]]*"
)


def cross_check(session: Session, wanted: range) -> bool:
    """Sends both ways each request that both can make, prints those that differ, and returns if none does."""
    checked, differing = 0, 0
    for run_id in wanted:
        build, request = session.plan(run_id)
        design_mode = request.settings.get(DESIGN_MODE) == "true"
        if design_mode or request.selects or SETTINGS_FILTER in request.settings:
            continue
        client, command_line = (
            _essence(session.executor.execute(build, replace(request, command_line=choice)))
            for choice in (False, True)
        )
        checked += 1
        if unequal := [name for name in client if client[name] != command_line[name]]:
            differing += 1
            print(f"run {run_id}: the two ways differ in {', '.join(unequal)}")
    print(f"{checked} requests sent both ways, {differing} differ")
    return differing == 0


def _essence(observed: Observed) -> dict[str, object]:
    return {
        "executed": observed.executed,
        "reported": [name for name, _ in observed.results],
        "dump": VOLATILE.sub(b"", observed.dump or b""),
    }
