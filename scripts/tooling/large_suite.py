"""Generates a 20,000-test suite and records its dump."""

import shutil
import tempfile
from pathlib import Path

from . import ToolingError, dotnet, runsettings
from .anonymize import anonymize

PROJECT = dotnet.Project("Atlas.Tests", adapter="6.2.0", framework="4.6.1")
FIXTURES = 400
REGIONS = ("Coast", "Desert", "Forest", "Glacier", "Marsh", "Prairie", "Reef", "Tundra")
VERBS = ("Draws", "Labels", "Measures", "Projects", "Shades")
FEATURES = ("Border", "Bridge", "Contour", "Harbour", "Lake", "Railway", "Ridge", "River", "Road", "Town")
CATEGORIES = {"Smoke": 10, "Nightly": 7}  # every nth test of a fixture


def tests_source() -> str:
    lines = []
    for index, method in enumerate(verb + feature for verb in VERBS for feature in FEATURES):
        categories = "".join(f', Category("{name}")' for name, nth in CATEGORIES.items() if index % nth == 0)
        lines.append(f"[Test{categories}] public void {method}() => Assert.That({index}, Is.Not.Negative);")
    return "\n".join(lines)


def fixture_source(number: int, body: str = f"{{\n{tests_source()}\n}}") -> str:
    region = REGIONS[number % len(REGIONS)]
    return f"namespace Atlas.{region} {{\npublic class Sheet{number:03}Tests {body}}}\n"


def build(folder: Path, fixtures: int = FIXTURES) -> Path:
    source = "using NUnit.Framework;\n" + "".join(map(fixture_source, range(fixtures)))
    return dotnet.build(PROJECT, {"Atlas.cs": source}, folder)


def build_inherited(folder: Path, fixtures: int) -> Path:
    """The same tests from one base class, so that any number of them compiles in seconds."""
    base = f"using NUnit.Framework;\npublic abstract class Sheet {{\n{tests_source()}\n}}\n"
    source = base + "".join(fixture_source(number, ": Sheet {}") for number in range(fixtures))
    return dotnet.build(PROJECT, {"Atlas.cs": source}, folder)


def record(destination: Path) -> None:
    """Runs the suite unfiltered and writes its execution dump to `destination`."""
    dotnet.require_sdk()
    with tempfile.TemporaryDirectory() as temporary:
        root = Path(temporary).resolve()
        folder = root / "atlas"
        assembly = build(folder)
        (folder / runsettings.FILE_NAME).write_text(runsettings.render({}), encoding="utf-8")
        finished = dotnet.run(["vstest", str(assembly), f"--Settings:{runsettings.FILE_NAME}"], folder)
        if finished.exit_code != 0:
            raise ToolingError(f"the generated suite failed:\n{finished.console.decode(errors='replace')}")
        dump = assembly.parent / "Dump" / f"E_{assembly.name}.dump"
        dump.write_bytes(anonymize(dump.read_bytes(), root))
        destination.parent.mkdir(parents=True, exist_ok=True)
        Path(shutil.copy(dump, destination.with_suffix(".partial"))).replace(destination)
