"""Reads corpora/cases.toml."""

import tomllib
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from . import ToolingError
from .runsettings import Settings

MODES = ("vstest", "list", "mtp", "design", "mtp-design", "driver-sources", "driver-tests")
KINDS = ("case", "platform", "mtp")


@dataclass(frozen=True)
class Case:
    """One run to record: a [[case]] table with one of its adapters, or a table of another kind."""

    name: str
    shows: str
    suites: list[str]
    adapter: str
    framework: str
    scenario: str | None = None
    mode: str = "vstest"
    filter: str | None = None
    tests: list[str] = field(default_factory=list)
    settings: Settings = field(default_factory=dict)
    list_first: bool = False
    list_after: bool = False
    earlier_filter: str | None = None
    arguments: list[str] = field(default_factory=list)
    copies: list[str] = field(default_factory=list)
    packages: dict[str, str] = field(default_factory=dict)
    kind: str = "case"

    def __post_init__(self) -> None:
        if self.mode not in MODES:
            raise ValueError(f"mode must be one of {', '.join(MODES)}")
        if not self.adapter and not self.packages:
            raise ValueError("it needs an adapter, or the packages of another framework")

    @property
    def keeps_evidence(self) -> bool:
        return self.kind != "case"

    @property
    def on_mtp(self) -> bool:
        return self.mode.startswith("mtp")

    @property
    def folder(self) -> str:
        return f"{self.kind if self.keeps_evidence else self.adapter}/{self.name}"


def load(path: Path, kind: str = "case") -> list[Case]:
    """The cases of the tables named `kind`, which is one of KINDS."""
    try:
        document = tomllib.loads(path.read_text(encoding="utf-8"))
    except tomllib.TOMLDecodeError as error:
        raise ToolingError(f"{path}: {error}") from error
    frameworks = {"": "", **document["frameworks"]}
    cases: dict[str, Case] = {}
    for table in document.get(kind, []):
        try:
            for adapter in table.pop("adapters") if kind == "case" else [table.pop("adapter", "")]:
                values: dict[str, Any] = {"framework": frameworks[adapter], **table}
                case = Case(adapter=adapter, kind=kind, **values)
                if cases.setdefault(case.folder, case) is not case:
                    raise ValueError(f"{case.folder} is listed twice")
        except KeyError as error:
            raise ToolingError(f"{path}: case {table.get('name')}: no entry for {error}") from error
        except (TypeError, ValueError) as error:
            raise ToolingError(f"{path}: case {table.get('name')}: {error}") from error
    return list(cases.values())
