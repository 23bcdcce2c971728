"""Measures the time and memory of commands."""

import os
import platform
import shlex
import subprocess
import time
from pathlib import Path

from . import ToolingError

Command = list[str | Path]


def run(command: Command) -> float:
    """Runs a command that must succeed, and returns its wall time in seconds."""
    start = time.perf_counter()
    finished = subprocess.run(command, stdout=subprocess.DEVNULL, stderr=subprocess.PIPE, check=False)
    seconds = time.perf_counter() - start
    if finished.returncode != 0:
        raise ToolingError(
            f"{shlex.join(map(str, command))} exited with {finished.returncode}:\n"
            + finished.stderr[:2000].decode(errors="replace")
        )
    return seconds


def interleaved(commands: dict[str, Command], rounds: int) -> dict[str, list[float]]:
    """Times the commands in turn after one warm-up each, so that a change of load hits them all alike."""
    for command in commands.values():
        run(command)
    seconds: dict[str, list[float]] = {name: [] for name in commands}
    for _ in range(rounds):
        for name, command in commands.items():
            seconds[name].append(run(command))
    return seconds


def peak_bytes(command: Command, scratch: Path) -> int:
    """The command's peak resident set.

    Linux carries a parent's peak over into its child, so GNU time, which is tiny, is the parent.
    """
    report = scratch / "peak.txt"
    run(["time", "--format=%M", f"--output={report}", *command])
    return int(report.read_text(encoding="ascii")) * 1024


def hardware() -> str:
    cpu_info = Path("/proc/cpuinfo")
    lines = cpu_info.read_text(encoding="utf-8").splitlines() if cpu_info.exists() else []
    models = [line.partition(":")[2].strip() for line in lines if line.startswith("model name")]
    memory = os.sysconf("SC_PAGE_SIZE") * os.sysconf("SC_PHYS_PAGES")
    model = models[0] if models else platform.machine()
    return f"{model}, {os.cpu_count()} cores, {memory / 2**30:.0f} GiB, {platform.system()}"
