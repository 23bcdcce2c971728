"""Fetches what the page in WebAssembly is built with, once, into the user's cache."""

import os
import platform
import shutil
import sys
from collections.abc import Callable
from pathlib import Path

from . import REPOSITORY, ToolingError
from .bundle import output_of

CACHE = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache") / "testtape"
EMSCRIPTEN = "4.0.9"
# The package asks for an older Binaryen than this Emscripten can work with.
BINARYEN = "121"
# Debian's source packages of the libraries that web/core/libraries.cmake compiles.
LIBRARIES = ("fmtlib", "icu", "libarchive", "libmd", "libzstd", "pcre2", "pugixml", "sqlite3", "zlib")
# The starts of the names of ICU's tables for the usual code pages that an XML file may declare.
CODE_PAGES = ("cnvalias.icu", "windows-874", "windows-936", "iso-8859", "ibm-943_P15A", "ibm-1383",
              "ibm-1386", "ibm-437", "ibm-85", "ibm-86", "ibm-878", "ibm-91", "ibm-92", "ibm-534", "ibm-535",
              "ibm-944", "ibm-9005")


def made_once(name: str, make: Callable[[Path], None]) -> Path:
    folder = CACHE / name
    if not (folder / "whole").exists():
        print(f"Fetching {name} into {CACHE}", file=sys.stderr, flush=True)
        shutil.rmtree(folder, ignore_errors=True)
        make(folder)
        (folder / "whole").touch()
    return folder


def install_emscripten(folder: Path) -> None:
    if shutil.which("micromamba") is None:
        raise ToolingError("the page is built with Emscripten from conda-forge, which needs micromamba on "
                           "PATH. See docs/web.md")
    options = ("--yes", "--quiet", "--prefix", str(folder), "--override-channels", "--channel", "conda-forge")
    output_of("micromamba", "create", *options, f"emscripten={EMSCRIPTEN}")
    output_of("micromamba", "install", *options, "--no-deps", f"binaryen={BINARYEN}")


def download_sources(folder: Path) -> None:
    """From the mirror of this machine, with lists of its own, so that it needs no root."""
    release = platform.freedesktop_os_release().get("VERSION_CODENAME")
    mirrors = output_of("apt-get", "indextargets", "--no-release-info", "--format",
                        "deb-src $(REPO_URI) $(RELEASE) $(COMPONENT)").splitlines()
    own = [line for line in mirrors if line.endswith(f" {release} main")]
    if not own:
        raise ToolingError("the page is built from Debian's source packages, and apt has no Debian mirror")
    (folder / "lists/partial").mkdir(parents=True)
    (folder / "sources.list").write_text(own[0] + "\n", encoding="utf-8")
    apt = ("env", "--chdir", str(folder), "apt-get", f"-oDir::Etc::SourceList={folder}/sources.list",
           "-oDir::Etc::SourceParts=-", f"-oDir::State::Lists={folder}/lists", f"-oDir::Cache={folder}")
    output_of(*apt, "update")
    output_of(*apt, "source", "--download-only", *LIBRARIES)


def prepare_sources(folder: Path) -> None:
    downloads = folder / "downloads"
    download_sources(downloads)
    for name in LIBRARIES:
        output_of("dpkg-source", "--no-copy", "--extract", *downloads.glob(f"{name}_*.dsc"), folder / name)
    shutil.rmtree(downloads)

    sqlite = folder / "sqlite3"
    shutil.copy(sqlite / "tool/lempar.c", sqlite)
    output_of("make", "-C", sqlite, "-f", "Makefile.linux-gcc", "TOP=.", "BCC=gcc", "sqlite3.c")

    (data,) = (folder / "icu/source/data/in").glob("icudt*.dat")
    unwanted = folder / "unwanted.txt"
    items = output_of("/usr/sbin/icupkg", "--list", data).split()
    unwanted.write_text("".join(f"{item}\n" for item in items if not item.startswith(CODE_PAGES)))
    output_of("/usr/sbin/icupkg", "--remove", unwanted, data, folder / "icu" / data.name)


def emscripten() -> Path:
    """The folder of its programs."""
    return made_once(f"emscripten-{EMSCRIPTEN}", install_emscripten) / "bin"


def library_sources() -> Path:
    return made_once("+".join(LIBRARIES), prepare_sources)


def install_npm_packages() -> Path:
    """Those of web/package.json: Graphviz for the page, its linters, and the accessibility checker."""
    web = REPOSITORY / "web"
    installed = web / "node_modules/.package-lock.json"
    if not installed.exists() or installed.stat().st_mtime < (web / "package-lock.json").stat().st_mtime:
        if shutil.which("npm") is None:
            raise ToolingError("npm is not on PATH. Install the Debian packages nodejs and npm")
        output_of("npm", "ci", "--prefix", web, "--prefer-offline")
    return installed.parent


if __name__ == "__main__":
    install_npm_packages()
