"""The trees of tests in the corpus, in a form that two discoveries can be compared by."""

import json
from collections import Counter

from harness import ROOT, rows_of

QUERY = "SELECT data FROM events WHERE kind = 'TestFound'"


def nodes_of(path):
    """Each node of the first assembly, by its id."""
    nodes = {}
    for row in rows_of(QUERY, path):
        node = json.loads(row["data"]) if isinstance(row["data"], str) else row["data"]
        if nodes and node.get("type") == "Assembly":
            break
        nodes[node["id"]] = node
    return nodes


def lineage(node, nodes):
    while node:
        yield node
        node = nodes.get(node.get("parent_id"))


def cases_of(path):
    """Each case's full name, class and method, with the categories and the run states that bear on it."""
    nodes = nodes_of(path)
    cases = Counter()
    for node in nodes.values():
        if node.get("suite"):
            continue
        line = list(lineage(node, nodes))
        categories = sorted(field.get("value", "") for each in line for field in each.get("properties", [])
                            if field["name"] == "Category")
        states = [(depth, each["state"]) for depth, each in enumerate(line) if each["state"] != "runnable"]
        cases[node["full_name"], node.get("class_name"), node.get("method_name"), tuple(categories),
              tuple(states)] += 1
    return cases


def distinct_trees():
    """A dump for each tree that is not a part of a larger one, by its path below corpora/."""
    dumps = sorted((ROOT / "corpora").rglob("[DE]_*.dump"))
    found = sorted(((cases_of(path), path) for path in dumps), key=lambda each: -each[0].total())
    kept = []
    for cases, path in found:
        if cases and not any(cases <= other for other, _ in kept):
            kept.append((cases, path))
    return {path.relative_to(ROOT / "corpora").as_posix(): cases for cases, path in kept}
