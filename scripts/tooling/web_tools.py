"""Installs the packages of web/package.json: Graphviz for the page, its linters, and axe-core."""

import shutil
from pathlib import Path

from . import REPOSITORY, ToolingError
from .bundle import output_of


def install_npm_packages() -> Path:
    web = REPOSITORY / "web"
    installed = web / "node_modules/.package-lock.json"
    if not installed.exists() or installed.stat().st_mtime < (web / "package-lock.json").stat().st_mtime:
        if shutil.which("npm") is None:
            raise ToolingError("npm is not on PATH. Install the Debian packages nodejs and npm")
        output_of("npm", "ci", "--prefix", web, "--prefer-offline")
    return installed.parent


if __name__ == "__main__":
    install_npm_packages()
