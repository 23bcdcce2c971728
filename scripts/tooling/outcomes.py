"""Reads what a run executed and what it reported."""

import json
from collections.abc import Iterable
from pathlib import Path
from xml.etree import ElementTree

TRX = {"": "http://microsoft.com/schemas/VisualStudio/TeamTest/2010"}


def read_pairs(path: Path) -> list[tuple[str, str]]:
    """Reads a file with one JSON array of two strings on each line. A missing file is empty."""
    if not path.exists():
        return []
    return [(first, second) for first, second in map(json.loads, path.read_bytes().splitlines())]


def executed_names(body_log: Path) -> list[str]:
    """One full name for each test case whose body ran, however often Retry or Repeat entered it."""
    return sorted(name for _, name in set(read_pairs(body_log)))


def trx_names(root: ElementTree.Element, mtp: bool) -> dict[str, str]:
    """The full name of each test, by its id.

    Under MTP, from adapter 6.3, a TestMethod's name has no arguments, so the display name stands in for it.
    """
    return {
        test.attrib["id"]: f"{method.attrib['className']}.{(test if mtp else method).attrib['name']}"
        for test in root.iterfind("TestDefinitions/UnitTest", TRX)
        for method in test.iterfind("TestMethod", TRX)
    }


def trx_results(path: Path, mtp: bool) -> list[tuple[str, str]]:
    """The full name and outcome of each result. A missing file has none."""
    if not path.exists():
        return []
    root = ElementTree.parse(path).getroot()
    names = trx_names(root, mtp)
    return [
        (names[result.attrib["testId"]], result.attrib["outcome"])
        for result in root.iterfind("Results/UnitTestResult", TRX)
    ]


def json_lines(values: Iterable[object]) -> bytes:
    return "".join(f"{json.dumps(value, ensure_ascii=False)}\n" for value in values).encode()
