"""The recorded runs of one seed: `runs.jsonl` and the files that its lines name."""

import fcntl
import json
import subprocess
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import asdict, dataclass
from pathlib import Path

from .. import ToolingError


@dataclass(frozen=True)
class Run:
    """One line of runs.jsonl. docs/testing.md describes the members."""

    id: int
    adapter: str
    framework: str
    tree: str
    scenario: str
    via: str
    settings: dict[str, str]
    filter: str | None
    selected: list[str] | None
    name_parts: list[str] | None
    executed: list[str]
    reported: list[str]
    outcomes: list[str]
    other_results: list[str]
    error: str | None
    dump: str | None
    platform: str = "vstest"


class Store:
    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self._index = folder / "runs.jsonl"

    def runs(self) -> list[Run]:
        """By id. A last line that is still being written, or was cut off, is left out."""
        runs = [Run(**json.loads(line)) for line in self._whole_lines().splitlines()]
        return sorted(runs, key=lambda run: run.id)

    @contextmanager
    def recording(self) -> Iterator[None]:
        """Keeps out a second recorder, which would share the builds' dump folders and the body log."""
        self.folder.mkdir(parents=True, exist_ok=True)
        with self._index.open("ab") as index:
            try:
                fcntl.flock(index, fcntl.LOCK_EX | fcntl.LOCK_NB)
            except BlockingIOError as error:
                raise ToolingError(f"{self.folder} is being recorded; try --compare-only") from error
            index.truncate(len(self._whole_lines()))
            yield

    def append(self, run: Run) -> None:
        with self._index.open("a", encoding="utf-8") as index:
            index.write(json.dumps(asdict(run), ensure_ascii=False) + "\n")

    def keep_dump(self, run_id: int, content: bytes) -> str:
        path = self.folder / "dumps" / f"E_{run_id:04}.dump.zst"
        path.parent.mkdir(exist_ok=True)
        path.write_bytes(_zstd([], content))
        return str(path.relative_to(self.folder))

    def evidence_folder(self, run_id: int) -> Path:
        """For the settings and the log of a run under Microsoft.Testing.Platform."""
        return self.folder / "evidence" / f"{run_id:04}"

    def read_dump(self, run: Run) -> bytes | None:
        return _zstd(["--decompress"], (self.folder / run.dump).read_bytes()) if run.dump else None

    def _whole_lines(self) -> bytes:
        content = self._index.read_bytes() if self._index.exists() else b""
        return content[: content.rfind(b"\n") + 1]


def _zstd(options: list[str], content: bytes) -> bytes:
    finished = subprocess.run(["zstd", "--stdout", *options], input=content, capture_output=True, check=False)
    if finished.returncode != 0:
        raise ToolingError(f"zstd failed: {finished.stderr.decode(errors='replace')}")
    return finished.stdout
