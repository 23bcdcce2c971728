"""Writes the packages. See docs/install.md."""

import argparse
import platform
import re
import shutil
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path

from . import (REPOSITORY, ToolingError, builds, dotnet, dotnet_tool, find_testtape, library_sources, notices,
               toolchains, web_page)
from .bundle import bundle, output_of

ARCHIVES = {"tarball": "linux-x64", "arm64": "linux-arm64", "windows": "win-x64"}
KINDS = ("deb", *ARCHIVES, "tool")
VERSION = re.findall(r"project\(testtape VERSION (\S+)", (REPOSITORY / "CMakeLists.txt").read_text())[0]
NOTICES = "THIRD-PARTY-NOTICES.txt"


def checked(program: Path) -> Path:
    if b"Probe/Testtape.Probe.dll" not in program.read_bytes():
        raise ToolingError(f"{program} lacks the .NET parts. Install the .NET 10 SDK, and configure it again")
    return program


def native_build() -> Path:
    return checked(Path(find_testtape()).resolve()).parents[1]


def lay_out_cross_build(program: Path, strip: str | Path, documents: Path, built: Path,
                        others: dict[str, Path]) -> None:
    program.parent.mkdir(parents=True)
    output_of(strip, "-o", program, checked(built))
    for name in "docs", "examples":
        shutil.copytree(REPOSITORY / name, documents / name)
    for name in "README.md", "CHANGELOG.md":
        shutil.copy(REPOSITORY / name, documents)
    others |= notices.of_packages(notices.IN_COMMAND_LINE) | notices.of_dotnet_parts()
    (documents / NOTICES).write_text(notices.joined(others), encoding="utf-8")


def lay_out(target: str, folder: Path) -> Path:
    """Builds for a platform, and puts all its files into the folder."""
    documents = folder / "share/doc/testtape"
    if target == "win-x64":
        built = builds.windows()
        lay_out_cross_build(folder / "testtape.exe", toolchains.mingw() / "x86_64-w64-mingw32-strip", folder,
                            built, notices.of_sources(library_sources.OF_WINDOWS, library_sources.FOLDER)
                            | notices.of_packages(["mingw-w64-common"]))
    elif target == "linux-arm64":
        built = builds.arm64()
        lay_out_cross_build(folder / "bin/testtape", "aarch64-linux-gnu-strip", documents, built,
                            notices.of_sources(library_sources.OF_COMMAND_LINE, library_sources.FOLDER))
    else:
        output_of("cmake", "--install", native_build(), "--strip", "--prefix", folder)
        bundle(folder)
    return folder


def archive(folder: Path, output: Path) -> Path:
    if (folder / "testtape.exe").exists():
        return Path(shutil.make_archive(str(output / folder.name), "zip", folder))
    tarball = output / f"{folder.name}.tar.gz"
    output_of("tar", "--create", "--gzip", "--sort=name", "--owner=0", "--group=0", "--mode=go=rX",
              "--file", tarball, "--directory", folder.parent, folder.name)
    return tarball


def make(kinds: list[str], of_tool: list[str], output: Path, scratch: Path) -> Iterator[Path]:
    if "tool" in kinds:
        dotnet.require_sdk()
    if "deb" in kinds:
        output_of("cpack", "--config", native_build() / "CPackConfig.cmake", "-B", scratch / "deb")
        yield Path(shutil.copy(next(scratch.glob("deb/*.deb")), output))
    folders = {}
    for kind, target in ARCHIVES.items():
        if kind in kinds or ("tool" in kinds and target in of_tool):
            folders[target] = lay_out(target, scratch / f"testtape-{VERSION}-{target}")
        if kind in kinds:
            yield archive(folders[target], output)
    if "tool" in kinds:
        programs = {name: folders[name] for name in of_tool}
        yield from dotnet_tool.pack(programs, VERSION, scratch / "tool", output)


def main() -> int:
    parser = argparse.ArgumentParser(prog="scripts/package", description=__doc__)
    parser.add_argument("--only", choices=[*KINDS, "web"], action="append",
                        help="make this kind; may be repeated. The page, web, is made only on request")
    parser.add_argument("--platform", choices=ARCHIVES.values(), action="append",
                        help="the tool has only this one; may be repeated")
    parser.add_argument("--into", type=Path, default=REPOSITORY / "build/packages", metavar="DIR",
                        help="in place of build/packages")
    options = parser.parse_args()
    kinds = options.only or list(KINDS)
    try:
        if "web" in kinds:
            print(web_page.make(options.into.resolve() / "web/index.html"), flush=True)
        if platform.machine() != "x86_64" and set(kinds) - {"deb", "web"}:
            raise ToolingError("the other packages are built on x64. Use --only deb")
        options.into.mkdir(parents=True, exist_ok=True)
        with tempfile.TemporaryDirectory() as scratch:
            for package in make(kinds, options.platform or list(ARCHIVES.values()), options.into.resolve(),
                                Path(scratch)):
                print(package, flush=True)
    except (ToolingError, OSError) as error:
        print(f"{parser.prog}: {error}", file=sys.stderr)
        return 2
    return 0


if __name__ == "__main__":
    sys.exit(main())
