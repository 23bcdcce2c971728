"""Records the cases of corpora/cases.toml with released adapters from NuGet."""

import argparse
import sys
import tempfile
from fnmatch import fnmatchcase
from pathlib import Path

from . import CORPORA, ToolingError, case_file, cases, dotnet
from .recording import record


def select(patterns: list[str]) -> list[cases.Case]:
    every_case = [case for kind in cases.KINDS for case in cases.load(CORPORA / "cases.toml", kind)]
    selected: dict[str, cases.Case] = {}
    for pattern in patterns:
        matches = {
            case.folder: case
            for case in every_case
            if fnmatchcase(case.folder, pattern) or fnmatchcase(case.name, pattern)
        }
        if not matches:
            raise ToolingError(f"no case in corpora/cases.toml matches '{pattern}'; try '6.3.1/B-limit'")
        selected |= matches
    return list(selected.values())


def store(files: dict[str, bytes], folder: Path) -> None:
    """Replaces an earlier recording, and leaves other files such as case.toml alone."""
    folder.mkdir(parents=True, exist_ok=True)
    for earlier in [*folder.rglob("*.dump"), *folder.glob("diag/*")]:
        earlier.unlink()
    for name, content in files.items():
        (folder / name).parent.mkdir(exist_ok=True)
        (folder / name).write_bytes(content)


def start_case_file(case: cases.Case, folder: Path) -> None:
    if (case.keeps_evidence or any(folder.glob("*.dump"))) and not (folder / "case.toml").exists():
        (folder / "case.toml").write_text(case_file.render(case), encoding="utf-8")


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument(
        "--only", action="append", metavar="PATTERN", help="a glob on CASE or FOLDER/CASE; may be repeated"
    )
    parser.add_argument("--into", type=Path, metavar="DIR", help="record below this folder, not in corpora")
    parser.add_argument(
        "--workspace", type=Path, metavar="DIR", help="build here and keep the builds for the next call"
    )
    options = parser.parse_args()
    try:
        selected = select(options.only or ["*"])
        dotnet.require_sdk()
        with tempfile.TemporaryDirectory() as temporary:
            workspace = (options.workspace or Path(temporary)).resolve()
            for number, case in enumerate(selected, start=1):
                print(f"[{number}/{len(selected)}] {case.folder}", file=sys.stderr)
                folder = (options.into or CORPORA / ("" if case.keeps_evidence else "runs")) / case.folder
                store(record(case, workspace), folder)
                start_case_file(case, folder)
    except (ToolingError, OSError) as error:
        print(f"{parser.prog}: {error}", file=sys.stderr)
        return 2
    return 0
