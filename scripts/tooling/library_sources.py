"""Unpacks Debian's source packages of the libraries that cmake/libraries.cmake compiles."""

import platform
import shutil
import tempfile
from functools import partial
from pathlib import Path

from . import ToolingError
from .bundle import output_of
from .toolchains import CACHE, made_once

OF_CORE = ("fmtlib", "icu", "libarchive", "libmd", "libzstd", "pcre2", "pugixml", "sqlite3", "zlib")
OF_COMMAND_LINE = (*OF_CORE, "expat", "graphviz")
OF_WINDOWS = (*OF_COMMAND_LINE, "curl")
FOLDER = CACHE / "sources"
# The starts of the names of ICU's tables for the usual code pages that an XML file may declare.
CODE_PAGES = ("cnvalias.icu", "windows-874", "windows-936", "iso-8859", "ibm-943_P15A", "ibm-1383",
              "ibm-1386", "ibm-437", "ibm-85", "ibm-86", "ibm-878", "ibm-91", "ibm-92", "ibm-534", "ibm-535",
              "ibm-944", "ibm-9005")


def apt_in(folder: Path, kind: str) -> tuple[str, ...]:
    """apt-get on the mirror of this machine, with lists of its own, so that it needs no root."""
    apt = ("env", "--chdir", str(folder), "apt-get", f"-oDir::Etc::SourceList={folder}/sources.list",
           "-oDir::Etc::SourceParts=-", f"-oDir::State::Lists={folder}/lists", f"-oDir::Cache={folder}",
           "-oAPT::Architectures::=arm64")
    if (folder / "lists").exists():
        return apt
    release = platform.freedesktop_os_release().get("VERSION_CODENAME")
    mirrors = output_of("apt-get", "indextargets", "--no-release-info", "--format",
                        f"{kind} $(REPO_URI) $(RELEASE) $(COMPONENT)").splitlines()
    own = [line for line in mirrors if line.endswith(f" {release} main")]
    if not own:
        raise ToolingError("the libraries come from Debian's source packages, and apt has no Debian mirror")
    (folder / "lists/partial").mkdir(parents=True)
    (folder / "sources.list").write_text(own[0] + "\n", encoding="utf-8")
    output_of(*apt, "update")
    return apt


def join_sqlite(folder: Path) -> None:
    shutil.copy(folder / "tool/lempar.c", folder)
    output_of("make", "-C", folder, "-f", "Makefile.linux-gcc", "TOP=.", "BCC=gcc", "sqlite3.c")


def trim_icu(folder: Path) -> None:
    """Leaves the code pages as code_pages.c."""
    (data,) = (folder / "source/data/in").glob("icudt*.dat")
    unwanted = folder / "unwanted.txt"
    items = output_of("/usr/sbin/icupkg", "--list", data).split()
    unwanted.write_text("".join(f"{item}\n" for item in items if not item.startswith(CODE_PAGES)))
    output_of("/usr/sbin/icupkg", "--remove", unwanted, data, folder / data.name)
    # The array is named after the file, and ICU looks for it without the letter of the byte order.
    trimmed = (folder / data.name).rename(folder / data.name.replace("l.dat", ".dat"))
    output_of("/usr/sbin/genccode", "--destdir", folder, "--filename", "code_pages", trimmed)


def generate_graphviz(folder: Path) -> None:
    output_of("sh", "-ec", """cd "$0/lib"
        bison --defines=cgraph/grammar.h --output=cgraph/grammar.c cgraph/grammar.y
        flex --case-insensitive --outfile=cgraph/scan.c cgraph/scan.l
        sed --in-place s/yy/aag/g cgraph/grammar.[ch] cgraph/scan.c
        bison --defines=common/htmlparse.h --output=common/htmlparse.c common/htmlparse.y
        sed --in-place s/yy/html/g common/htmlparse.[ch]
        LC_ALL=C sort common/color_names | awk -f ../awk/colortbl.awk >common/colortbl.h
        cp common/ps_fontmap.txt common/ps_font_equiv.h
        echo '#define BUILDDATE ""' >common/builddate.h""", folder)


def unpack(name: str, downloads: Path, folder: Path) -> None:
    output_of(*apt_in(downloads, "deb-src"), "source", "--download-only", name)
    folder.parent.mkdir(parents=True, exist_ok=True)
    output_of("dpkg-source", "--no-copy", "--extract", *downloads.glob(f"{name}_*.dsc"), folder)
    steps = {"sqlite3": join_sqlite, "icu": trim_icu, "graphviz": generate_graphviz}
    if name in steps:
        steps[name](folder)


def sources_of(names: tuple[str, ...]) -> Path:
    """A folder with one folder for each."""
    with tempfile.TemporaryDirectory() as downloads:
        for name in names:
            made_once(f"{FOLDER.name}/{name}", partial(unpack, name, Path(downloads)))
    return FOLDER


def built_for_arm64(package: str) -> Path:
    """The files of a Debian package."""
    def extract(folder: Path) -> None:
        with tempfile.TemporaryDirectory() as downloads:
            output_of(*apt_in(Path(downloads), "deb [arch=arm64]"), "download", f"{package}:arm64")
            output_of("dpkg-deb", "--extract", *Path(downloads).glob("*.deb"), folder)

    return made_once(f"{package}-arm64", extract)
