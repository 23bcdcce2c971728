"""Installs the programs that build or run testtape for other platforms, once, into the user's cache."""

import os
import shutil
import sys
from collections.abc import Callable
from pathlib import Path

from . import ToolingError
from .bundle import output_of

CACHE = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache") / "testtape"
EMSCRIPTEN = "4.0.9"
# The package asks for an older Binaryen than this Emscripten can work with.
BINARYEN = "121"
MINGW = "15.2.0"


def made_once(name: str, make: Callable[[Path], None]) -> Path:
    folder = CACHE / name
    if not (folder / "whole").exists():
        print(f"Fetching {name} into {CACHE}", file=sys.stderr, flush=True)
        shutil.rmtree(folder, ignore_errors=True)
        make(folder)
        (folder / "whole").touch()
    return folder


def micromamba(verb: str, folder: Path, *words: str) -> None:
    if shutil.which("micromamba") is None:
        raise ToolingError(f"{folder.name} comes from conda-forge, which needs micromamba on PATH. "
                           "See docs/install.md")
    output_of("micromamba", verb, "--yes", "--quiet", "--prefix", folder, "--override-channels",
              "--channel", "conda-forge", *words)


def from_conda(name: str, *words: str) -> Path:
    return made_once(name, lambda folder: micromamba("create", folder, *words))


def emscripten() -> Path:
    """The folder of its programs."""
    def install(folder: Path) -> None:
        micromamba("create", folder, f"emscripten={EMSCRIPTEN}")
        micromamba("install", folder, "--no-deps", f"binaryen={BINARYEN}")

    return made_once(f"emscripten-{EMSCRIPTEN}", install) / "bin"


def powershell() -> Path:
    return from_conda("powershell", "powershell") / "bin/pwsh"


def mingw() -> Path:
    """The folder of its programs."""
    return from_conda(f"mingw-{MINGW}", f"gxx_impl_win-64={MINGW}") / "bin"
