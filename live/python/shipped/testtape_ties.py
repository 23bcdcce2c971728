"""Finds the tests of pytest that must share a host when a suite is spread."""

from __future__ import annotations

from typing import Any, Iterator

import pytest

ORDER_MARKS = {"order", "run"}
DEPENDENCY_MARKS = {"dependency", "depends", "incremental"}
RELATIONS = "after", "before", "depends", "on"
ORDER = "the order of the marked tests"
NAMES = "a dependency across files"


def file_of(test: str) -> str:
    return test.partition("::")[0]


def named_by(mark: pytest.Mark) -> list[str]:
    """The tests on which a mark relies."""
    values = [mark.kwargs.get(relation) or () for relation in RELATIONS]
    return [str(name) for value in values for name in ([value] if isinstance(value, str) else value)]


class Ties:
    """Each reason to stay together has a name. Reasons that meet in one test become one."""

    def __init__(self, items: list[pytest.Item]) -> None:
        self._leader: dict[str, str] = {}
        self._files = sorted({file_of(item.nodeid) for item in items})
        self._files_by_name: dict[str, list[str]] = {}
        self._marked_files: set[str] = set()
        self._naming_files: set[str] = set()
        for item in items:
            for mark in item.iter_markers():
                if mark.name in ORDER_MARKS or mark.name in DEPENDENCY_MARKS:
                    self._note(mark, file_of(item.nodeid))
        if NAMES in self._leader:
            self._join(NAMES, *self._naming_files)
        for item in items:
            self._join(*self._reasons(item))

    def of(self, item: pytest.Item) -> str:
        """Empty if nothing ties it."""
        return next(map(self._find, self._reasons(item)), "")

    def is_ordered(self, item: pytest.Item) -> bool:
        return file_of(item.nodeid) in self._marked_files

    def _note(self, mark: pytest.Mark, file: str) -> None:
        self._marked_files.add(file)
        names = named_by(mark)
        if mark.name in ORDER_MARKS and (mark.args or not names):
            self._join(ORDER, file)
        if mark.name in DEPENDENCY_MARKS and (mark.name == "dependency" or "name" in mark.kwargs):
            self._naming_files.add(file)
        aliases = mark.name == "depends" and any(not name.lower().startswith("test") for name in names)
        if aliases or mark.kwargs.get("scope") in ("session", "package"):
            self._join(NAMES, file)
        for name in filter(lambda each: each.endswith(".py"), map(file_of, names)):
            if name not in self._files_by_name:
                self._files_by_name[name] = [each for each in self._files if f"/{each}".endswith(f"/{name}")]
            self._marked_files.update(self._files_by_name[name])
            self._join(file, *self._files_by_name[name])

    def _reasons(self, item: pytest.Item) -> Iterator[str]:
        for mark in item.iter_markers("xdist_group"):
            yield f"xdist_group {mark.args[0] if mark.args else mark.kwargs.get('name', 'default')}"
        fixtures: Any = getattr(getattr(item, "_fixtureinfo", None), "name2fixturedefs", {})
        scopes = {definition.scope for definitions in fixtures.values() for definition in definitions}
        if "module" in scopes or file_of(item.nodeid) in self._marked_files:
            yield file_of(item.nodeid)
        classes = [node.nodeid for node in item.listchain() if isinstance(node, pytest.Class)]
        if "class" in scopes and classes:
            yield classes[0]

    def _find(self, reason: str) -> str:
        while (leader := self._leader.setdefault(reason, reason)) != reason:
            self._leader[reason] = self._leader[leader]
            reason = leader
        return reason

    def _join(self, *reasons: str) -> None:
        for reason in reasons:
            self._leader[self._find(reason)] = self._find(reasons[0])
