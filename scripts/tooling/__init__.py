"""What the Python scripts in scripts/ are made of."""

import os
import shutil
from pathlib import Path

REPOSITORY = Path(__file__).resolve().parents[2]
CORPORA = REPOSITORY / "corpora"


class ToolingError(Exception):
    """A failure whose message tells the user what to do."""


def find_testtape() -> str:
    name = os.environ.get("TESTTAPE", str(REPOSITORY / "build" / "release" / "bin" / "testtape"))
    if shutil.which(name) is None:
        raise ToolingError(f"{name} is not an executable. Build it with scripts/run, or set TESTTAPE")
    return name
