"""Runs clang-tidy on each unit of build/sanitize that has not passed with the same content before.

With the argument `windows`, it takes the unit of build/windows that no other build has.
"""

import hashlib
import json
import os
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from functools import cache
from pathlib import Path

from . import toolchains

ROOT = Path(__file__).resolve().parents[2]
FOR_WINDOWS = sys.argv[1:] == ["windows"]
BUILD = ROOT / "build" / ("windows" if FOR_WINDOWS else "sanitize")
PASSED = toolchains.CACHE / "tidy"
# The compiler's warnings are the build's business, and clang has others for g++'s own headers.
TIDY = ["clang-tidy-19", "--quiet", "-p", str(BUILD), "--extra-arg=-w"]


def output_of(*command: str) -> str:
    return subprocess.run(command, check=True, capture_output=True, text=True).stdout


def included_files() -> dict[Path, list[Path]]:
    """What the compiler read for each source file, which it lists first."""
    files = {}
    for block in output_of("ninja", "-C", str(BUILD), "-t", "deps").strip().split("\n\n"):
        paths = [resolved(line.strip()) for line in block.splitlines()[1:]]
        if paths:
            files[paths[0]] = paths
    return files


@cache
def resolved(path: str) -> Path:
    return (BUILD / path).resolve()


@cache
def digest_of(path: Path) -> str:
    """A unit names its sources by their full paths, which differ between checkouts."""
    return hashlib.sha256(path.read_bytes().replace(bytes(ROOT), b"")).hexdigest()


def headers_of(compiler: str) -> list[str]:
    """clang does not find those of a cross compiler by itself."""
    done = subprocess.run([compiler, "-xc++", "-E", "-v", "-"], input="", capture_output=True, text=True)
    listed = done.stderr.partition("<...> search starts here:")[2].partition("End of")[0].splitlines()[1:]
    folders = [Path(line.strip()).resolve() for line in listed]
    return [f"--extra-arg=-isystem{folder}" for folder in folders if {"c++", "sysroot"} & {*folder.parts}]


def check(source: Path, key: str) -> bool:
    done = subprocess.run([*TIDY, str(source)], capture_output=True, text=True)
    if done.returncode == 0:
        (PASSED / key).touch()
    else:
        print(done.stdout or done.stderr, flush=True)
    return done.returncode == 0


def main() -> int:
    PASSED.mkdir(parents=True, exist_ok=True)
    if FOR_WINDOWS:
        TIDY.extend(headers_of(str(toolchains.mingw() / "x86_64-w64-mingw32-g++")))
    version = output_of(TIDY[0], "--version").splitlines()[0]
    settings = [ROOT / ".clang-tidy"]
    included = included_files()
    keys = {}
    for entry in json.loads((BUILD / "compile_commands.json").read_text(encoding="utf-8")):
        source = Path(entry["file"]).resolve()
        if FOR_WINDOWS and "os_windows" not in source.name:
            continue
        command = entry["command"].replace(str(ROOT), "")
        content = [version, TIDY[-1], command, *map(digest_of, settings + included[source])]
        keys[source] = hashlib.sha256("\n".join(content).encode()).hexdigest()
    stale = {source: key for source, key in keys.items() if not (PASSED / key).exists()}
    print(f"clang-tidy: {len(stale)} of {len(keys)} units to check", flush=True)
    with ThreadPoolExecutor(os.cpu_count()) as pool:
        return 0 if all(list(pool.map(check, stale, stale.values()))) else 1


if __name__ == "__main__":
    sys.exit(main())
