"""Measures the time and memory of commands."""

import os
import platform
import re
import resource
import shlex
import subprocess
import time
from dataclasses import dataclass
from pathlib import Path
from statistics import median

from . import ToolingError

Command = list[str | Path]


@dataclass(frozen=True)
class Usage:
    seconds: float
    peak_bytes: int


def run(command: Command, folder: Path | None = None) -> float:
    """Runs a command that must succeed, and returns its wall time in seconds."""
    start = time.perf_counter()
    finished = subprocess.run(command, cwd=folder, stdout=subprocess.DEVNULL, stderr=subprocess.PIPE)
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


def peak_bytes(command: Command, scratch: Path, folder: Path | None = None) -> int:
    """The command's peak resident set.

    Linux carries a parent's peak over into its child, so GNU time, which is tiny, is the parent.
    """
    report = scratch / "peak.txt"
    run(["time", "--format=%M", f"--output={report}", *command], folder)
    return int(report.read_text(encoding="ascii")) * 1024


def usage(command: Command, folder: Path, rounds: int) -> Usage:
    """The median processor time of a command in this folder, and its peak."""
    report, usages = folder / "usage.txt", []
    for _ in range(rounds):
        before = resource.getrusage(resource.RUSAGE_CHILDREN)
        run(["time", "--format=%M", f"--output={report}", *command], folder)
        after = resource.getrusage(resource.RUSAGE_CHILDREN)
        seconds = after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime
        usages.append(Usage(seconds, int(report.read_text(encoding="ascii")) * 1024))
    return Usage(median(each.seconds for each in usages), max(each.peak_bytes for each in usages))


def own_usage(command: Command, folder: Path) -> Usage:
    """The processor time and peak of a command, less its children. The peak is read every 5 ms."""
    peak = 0
    with subprocess.Popen(command, cwd=folder, stdout=subprocess.DEVNULL,
                          stderr=subprocess.DEVNULL) as process:
        about = Path("/proc", str(process.pid))
        while os.waitid(os.P_PID, process.pid, os.WEXITED | os.WNOHANG | os.WNOWAIT) is None:
            if stated := re.search(r"VmHWM:\s*(\d+)", (about / "status").read_text(encoding="ascii")):
                peak = int(stated[1]) * 1024
            time.sleep(0.005)
        user, system = (about / "stat").read_text(encoding="ascii").rpartition(")")[2].split()[11:13]
    if process.returncode != 0:
        raise ToolingError(f"{shlex.join(map(str, command))} exited with {process.returncode}, in {folder}")
    return Usage((int(user) + int(system)) / os.sysconf("SC_CLK_TCK"), peak)


def report_growth(name: str, usages: list[Usage], max_growth: float, max_peak_mb: float) -> bool:
    """Prints a command's cost at two sizes, and returns whether it meets both targets."""
    small, large = usages
    growth, peak = large.seconds / small.seconds, large.peak_bytes / 1e6
    met = growth <= max_growth and peak <= max_peak_mb
    print(f"{'met' if met else 'MISSED':<8}{small.seconds:>7.2f} s{large.seconds:>7.2f} s{growth:>6.1f}x"
          f"{small.peak_bytes / 1e6:>5.0f} MB{peak:>5.0f} MB  {name[:70]}", flush=True)
    return met


def hardware() -> str:
    cpu_info = Path("/proc/cpuinfo")
    lines = cpu_info.read_text(encoding="utf-8").splitlines() if cpu_info.exists() else []
    models = [line.partition(":")[2].strip() for line in lines if line.startswith("model name")]
    memory = os.sysconf("SC_PAGE_SIZE") * os.sysconf("SC_PHYS_PAGES")
    model = models[0] if models else platform.machine()
    return f"{model}, {os.cpu_count()} cores, {memory / 2**30:.0f} GiB, {platform.system()}"
