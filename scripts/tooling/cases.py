"""Reads corpora/cases.toml."""

import tomllib
from dataclasses import dataclass, field
from pathlib import Path

from . import ToolingError
from .runsettings import Settings

MODES = ("vstest", "list", "mtp", "design", "driver-sources", "driver-tests")


@dataclass(frozen=True)
class Case:
    """One run to record: a [[case]] table with one of its adapters."""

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

    def __post_init__(self) -> None:
        if self.mode not in MODES:
            raise ValueError(f"mode must be one of {', '.join(MODES)}")

    @property
    def folder(self) -> str:
        return f"{self.adapter}/{self.name}"


def load(path: Path) -> list[Case]:
    try:
        document = tomllib.loads(path.read_text(encoding="utf-8"))
    except tomllib.TOMLDecodeError as error:
        raise ToolingError(f"{path}: {error}") from error
    cases: dict[str, Case] = {}
    for table in document["case"]:
        try:
            for adapter in table.pop("adapters"):
                case = Case(adapter=adapter, **{"framework": document["frameworks"][adapter], **table})
                if cases.setdefault(case.folder, case) is not case:
                    raise ValueError(f"{case.folder} is listed twice")
        except KeyError as error:
            raise ToolingError(f"{path}: case {table.get('name')}: no entry for {error}") from error
        except (TypeError, ValueError) as error:
            raise ToolingError(f"{path}: case {table.get('name')}: {error}") from error
    return list(cases.values())
