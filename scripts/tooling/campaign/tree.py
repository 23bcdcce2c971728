"""Reads the test tree of a discovery dump."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from xml.etree import ElementTree

METHOD_SUITES = ("ParameterizedMethod", "GenericMethod", "Theory")


@dataclass(frozen=True)
class Test:
    """A test case. `lineage` is its element, then those of its ancestors up to the assembly."""

    lineage: tuple[ElementTree.Element, ...]

    def __getitem__(self, attribute: str) -> str:
        return self.lineage[0].get(attribute, "")

    @property
    def explicit(self) -> bool:
        return any(node.get("runstate") == "Explicit" for node in self.lineage)

    @property
    def ordinary(self) -> bool:
        """Whether a run with no filter executes it."""
        return all(node.get("runstate") == "Runnable" for node in self.lineage)

    @property
    def platform_names(self) -> list[str]:
        """Its full name, then its method suite's, which UseParentFQNForParametrizedTests may give it."""
        parent = self.lineage[1]
        in_method = parent.attrib["type"] in METHOD_SUITES
        return [self["fullname"], *([parent.attrib["fullname"]] if in_method else [])]

    @property
    def words(self) -> list[str]:
        return re.findall(r"[^\W\d]\w{2,}", self["fullname"])

    @property
    def categories(self) -> list[str]:
        return [value for name, value in self._properties() if name == "Category"]

    @property
    def properties(self) -> list[tuple[str, str]]:
        """Its own and inherited ones, without categories and NUnit's internal properties."""
        return [(name, value) for name, value in self._properties() if name != "Category" and name[0] != "_"]

    def _properties(self) -> Iterator[tuple[str, str]]:
        for node in self.lineage:
            for element in node.iterfind("properties/property"):
                yield element.attrib["name"], element.attrib["value"]


def read(dump: Path) -> list[Test]:
    # The adapter writes a tab in a name as it is, and an XML parser would make it a blank.
    root = ElementTree.fromstring(dump.read_bytes().replace(b"\t", b"&#9;"))
    return [test for run in root.iterfind("test-run") for test in _tests_below(run, ())]


def _tests_below(parent: ElementTree.Element, ancestors: tuple[ElementTree.Element, ...]) -> Iterator[Test]:
    for node in parent:
        if node.tag == "test-case":
            yield Test((node, *ancestors))
        elif node.tag == "test-suite":
            yield from _tests_below(node, (node, *ancestors))
