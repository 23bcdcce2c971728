"""What scripts/record-corpus and scripts/bench are made of."""

from pathlib import Path

REPOSITORY = Path(__file__).resolve().parents[2]
CORPORA = REPOSITORY / "corpora"


class ToolingError(Exception):
    """A failure whose message tells the user what to do."""
