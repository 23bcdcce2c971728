"""Holds a diagnosis against what the bodies and the platform logged in a recorded run."""

import json
import re
from collections import Counter

# Before NUnit 4.6, a result does not say whether it came from SetUp or from the body.
STOPPED_BY_SETUP = re.compile(r"Orchestra\.Hooks\.SetUp\w+\.Plays")


def version(text):
    return tuple(int(part) for part in text.split("."))


def lines_of(path):
    return [json.loads(line) for line in path.read_text(encoding="utf-8").split("\n") if line]


def as_dumped(name):
    """NUnit writes the characters that XML forbids as text."""
    return re.sub(r"[\x00-\x08\x0b\x0c\x0e-\x1f]", lambda found: f"\\u{ord(found[0]):04x}", name)


def without_stopped_by_setup(tests):
    return [name for name in tests if not STOPPED_BY_SETUP.fullmatch(name)]


def names(runs, member, value=True):
    return Counter(test["name"] for run in runs for test in run["tests"] if test[member] is value)


def assert_true_to(folder, runs):
    recorded = json.loads((folder / "run.json").read_text(encoding="utf-8"))
    executed = Counter(map(as_dumped, lines_of(folder / "executed.txt")))
    # After an exception, the adapter reports a failure under the assembly's path, which is no test.
    reported = Counter(name for name, _ in lines_of(folder / "reported.txt") if not name.endswith(".dll"))
    said_executed = names(runs, "executed")
    if version(recorded["framework"]) < (4, 6):
        said_executed = Counter(without_stopped_by_setup(said_executed.elements()))

    if all(run["complete"] for run in runs):
        assert said_executed == executed
        assert names(runs, "reported").total() == reported.total()
    else:
        assert said_executed <= executed
        assert not names(runs, "executed", False) & executed

    for run in runs:
        # Before 6.2, the dump of a run by assemblies in design mode is the same as that of A.
        alike = "A" if recorded["scenario"] == "S" and version(recorded["adapter"]) < (6, 2) else None
        assert run["scenario"] in (recorded["scenario"], alike, None)
        if run["details"]["adapter"]:
            assert covers(run["details"]["adapter"]["value"], version(recorded["adapter"]))


def covers(span, adapter):
    """Whether a range such as `4.6 to 5.2` or `6.2 or later` holds a version."""
    edges = [version(edge) for edge in re.findall(r"\d+(?:\.\d+)+", span)]
    above = span.endswith("or older") or adapter >= edges[0]
    below = span.endswith("or later") or adapter[: len(edges[-1])] <= edges[-1]
    return above and below
