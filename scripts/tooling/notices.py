"""Gathers the notices of the others' code that is compiled into a package."""

import re
from collections.abc import Iterable
from pathlib import Path

from . import REPOSITORY

DOCUMENTS = Path("/usr/share/doc")
# The Debian packages whose headers hold the code. The licences of Boost and of GCC's own libraries ask for
# no notice with a compiled program.
IN_CORE = ("libflatbuffers-dev", "libspdlog-dev", "libtomlplusplus-dev", "libxxhash-dev",
           "nlohmann-json3-dev")
IN_COMMAND_LINE = (*IN_CORE, "libcli11-dev")


def of_packages(names: Iterable[str]) -> dict[str, Path]:
    return {f"{name} (Debian package)": DOCUMENTS / name / "copyright" for name in names}


def of_sources(names: Iterable[str], folder: Path) -> dict[str, Path]:
    """With the version, by which anyone can get the same source from Debian."""
    def title(name: str) -> str:
        return " ".join((folder / name / "debian/changelog").read_text(encoding="utf-8").split()[:2])

    return {f"Debian source package {title(name)}": folder / name / "debian/copyright" for name in names}


def of_dotnet_parts() -> dict[str, Path]:
    return {"Mono.Cecil": REPOSITORY / "packaging/notices.txt"}


def joined(notices: dict[str, Path]) -> str:
    texts = {title: path.read_text(encoding="utf-8") for title, path in notices.items()}
    # Debian's notices only point to this one. Those of GNU are cited for files that are not compiled.
    if any(re.search(r"common-licenses/Apache-2\.0", text) for text in texts.values()):
        texts["Apache-2.0"] = Path("/usr/share/common-licenses/Apache-2.0").read_text(encoding="utf-8")
    return "testtape contains the following code of others.\n" + "".join(
        f"\n{'=' * 79}\n{title}\n{'=' * 79}\n\n{text}" for title, text in texts.items())
