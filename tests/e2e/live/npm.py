"""Libraries from npm, which are kept in the user's cache."""

import os
import shutil
import subprocess
from pathlib import Path


def installed(*libraries):
    """A node_modules folder with these, each given as NAME@VERSION."""
    assert shutil.which("npm"), "this test needs Node.js and npm"
    cache = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache") / "testtape"
    folder = cache / "+".join(libraries).replace("/", "_")
    if not (folder / "whole").exists():
        subprocess.run(["npm", "install", "--prefix", folder, "--no-save", "--no-package-lock", "--no-audit",
                        "--no-fund", "--ignore-scripts", *libraries], check=True)
        (folder / "whole").touch()
    return folder / "node_modules"
