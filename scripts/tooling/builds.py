"""Builds for the platforms other than this machine's, each into build/PRESET."""

import os
import sys
from pathlib import Path

from . import REPOSITORY, library_sources, toolchains
from .bundle import output_of


def build(preset: str, target: str, tools: Path, libraries: tuple[str, ...], *settings: str) -> Path:
    """Gives the folder of what it has built."""
    folder = REPOSITORY / "build" / preset
    env = ("env", f"PATH={tools}{os.pathsep}{os.environ['PATH']}")
    sources = library_sources.sources_of(libraries)
    if not (folder / "build.ninja").exists():
        print(f"Building into build/{preset}. The first time takes some minutes.", file=sys.stderr)
        output_of(*env, *["emcmake"] * (preset == "web"), "cmake", "-S", REPOSITORY, "--preset", preset,
                  f"-DTESTTAPE_LIBRARY_SOURCES={sources}", *settings)
    output_of(*env, "cmake", "--build", folder, "--target", target, "--parallel", str(os.cpu_count()),
              "--", "--quiet")
    return folder / "bin"


def web() -> Path:
    """The folder of core.js and core.wasm."""
    return build("web", "core", toolchains.emscripten(), library_sources.OF_CORE)


def windows() -> Path:
    return build("windows", "testtape", toolchains.mingw(), library_sources.OF_WINDOWS) / "testtape.exe"


def arm64(program: str = "testtape") -> Path:
    rapidcheck, boost = (library_sources.built_for_arm64(package) / "usr/lib/aarch64-linux-gnu"
                         for package in ("librapidcheck-dev", "libboost-filesystem1.81-dev"))
    return build("arm64", program, Path("/usr/bin"), library_sources.OF_COMMAND_LINE,
                 f"-Drapidcheck_DIR={rapidcheck}/cmake/rapidcheck",
                 f"-DTESTTAPE_BOOST_FILESYSTEM={boost}/libboost_filesystem.a") / program
