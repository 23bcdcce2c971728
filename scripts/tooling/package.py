"""Writes the packages of a build. See docs/install.md."""

import argparse
import platform
import shutil
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path

from . import REPOSITORY, ToolingError, dotnet, dotnet_tool, find_testtape, web_page
from .bundle import bundle, output_of

KINDS = ("deb", "tarball", "tool")


def make_deb(program: Path, scratch: Path, output: Path) -> Path:
    output_of("cpack", "--config", program.parents[1] / "CPackConfig.cmake", "-B", scratch)
    return Path(shutil.copy(next(scratch.glob("*.deb")), output))


def make(kinds: list[str], output: Path, scratch: Path) -> Iterator[Path]:
    program = Path(find_testtape()).resolve()
    if "tool" in kinds:
        dotnet.require_sdk()
    if b"Probe/Testtape.Probe.dll" not in program.read_bytes():
        raise ToolingError(f"{program} lacks the .NET parts. Install the .NET 10 SDK, and configure it again")
    if "deb" in kinds:
        yield make_deb(program, scratch / "deb", output)
    if set(kinds) == {"deb"}:
        return
    version = output_of(program, "--version").split()[-1]
    prefix = scratch / f"testtape-{version}-linux-x64"
    output_of("cmake", "--install", program.parents[1], "--strip", "--prefix", prefix)
    bundle(prefix)
    if "tarball" in kinds:
        tarball = output / f"{prefix.name}.tar.gz"
        output_of("tar", "--create", "--gzip", "--sort=name", "--owner=0", "--group=0", "--mode=go=rX",
                  "--file", tarball, "--directory", scratch, prefix.name)
        yield tarball
    if "tool" in kinds:
        yield from dotnet_tool.pack(prefix, version, scratch / "tool", output)


def main() -> int:
    parser = argparse.ArgumentParser(prog="scripts/package", description=__doc__)
    parser.add_argument("--only", choices=[*KINDS, "web"], action="append",
                        help="make this kind; may be repeated. The page, web, is made only on request")
    parser.add_argument("--into", type=Path, default=REPOSITORY / "build/packages", metavar="DIR",
                        help="in place of build/packages")
    options = parser.parse_args()
    kinds = options.only or list(KINDS)
    try:
        if "web" in kinds:
            print(web_page.make(options.into.resolve() / "web/index.html"), flush=True)
            kinds = [kind for kind in kinds if kind != "web"]
        if not kinds:
            return 0
        if platform.machine() != "x86_64" and set(kinds) != {"deb"}:
            raise ToolingError("the tarball and the tool are for x64. Use --only deb")
        options.into.mkdir(parents=True, exist_ok=True)
        with tempfile.TemporaryDirectory() as scratch:
            for package in make(kinds, options.into.resolve(), Path(scratch)):
                print(package, flush=True)
    except (ToolingError, OSError) as error:
        print(f"{parser.prog}: {error}", file=sys.stderr)
        return 2
    return 0


if __name__ == "__main__":
    sys.exit(main())
