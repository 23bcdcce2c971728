"""Holds `run --affected` against full runs, on seeded mutations or on the commits of a repository.

It works on a copy. The exit code is 1 if a test that fails in a full run was not selected.
"""

import argparse
import json
import os
import resource
import shutil
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from dataclasses import asdict, dataclass
from itertools import islice
from pathlib import Path
from statistics import mean, median
from typing import Any

from . import ToolingError, find_testtape, mutations
from .bundle import output_of

MOST_MEMORY = 1 << 30  # For a mutation that loops.


@dataclass
class Trial:
    change: str
    share: float
    failed: int
    missed: list[str]


class Subject:
    def __init__(self, folder: Path, target: str) -> None:
        self.folder, self.target = folder, target
        self.testtape = os.path.abspath(shutil.which(find_testtape()) or "")
        self.limit: float | None = None

    def run(self, *flags: str, state: str = "map") -> Any:
        """The JSON of `run`, which is interrupted at the limit."""
        with subprocess.Popen([self.testtape, "run", self.target, "--json", f"--state=../{state}", *flags],
                              cwd=self.folder, stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True,
                              env={**os.environ, "DOTNET_GCHeapHardLimit": f"{MOST_MEMORY:#x}"}) as process:
            try:
                printed, told = process.communicate(timeout=self.limit)
            except subprocess.TimeoutExpired:
                process.terminate()  # A background job ignores SIGINT.
                printed, told = process.communicate()
        if not printed:
            raise ToolingError(told.strip())
        return json.loads(printed)

    def failures(self, *flags: str) -> set[str]:
        """In a full run. A test that never ends has no outcome."""
        shutil.rmtree(self.folder / "../full", ignore_errors=True)
        tests = self.run(*flags, state="full")["tests"]
        return {test["name"] for test in tests if test["outcome"] in ("failed", None)}

    def selection(self, least: int = 0) -> tuple[set[str], float]:
        """If fewer than `least` tests are listed, the others do not load, and so fail this run too."""
        tests = [test for suite in self.run("--affected", "--dry-run")["suites"] for test in suite["tests"]]
        chosen = [test["name"] for test in tests if test["left_out_because"] is None]
        return set(chosen), 1 - (len(tests) - len(chosen)) / max(len(tests), least)


def unselected(failed: set[str], chosen: set[str]) -> list[str]:
    """A row that appears only at run time has its test's name, and then its arguments."""
    return sorted(name for name in failed - chosen if name.partition("(")[0].rstrip() not in chosen)


def mutate(subject: Subject, code: Path, seed: int, first: int, count: int) -> Iterator[Trial]:
    listed = sum(len(suite["tests"]) for suite in subject.run("--dry-run")["suites"])
    chosen_ones = list(islice(mutations.seeded(code, seed), first, count))
    began = time.monotonic()
    standing = subject.failures()
    subject.limit = 5 + 3 * (time.monotonic() - began)
    for mutation in chosen_ones:
        original, change = mutation.file.read_bytes(), f"{mutation.method}: {mutation.what}"
        mutation.file.write_bytes(mutation.applied_to(original))
        try:
            chosen, share = subject.selection(listed)
            # Where all are selected, it matters only whether any fails.
            failed = subject.failures(*["--fail-fast"] * (share == 1 and not standing)) - standing
            yield Trial(change, share, len(failed), unselected(failed, chosen))
        except ToolingError:  # The tests cannot be listed, which fails any run.
            yield Trial(f"{change} (nothing loads)", 1, 1, [])
        finally:
            mutation.file.write_bytes(original)


def replay(subject: Subject, commits: list[str]) -> Iterator[Trial]:
    for commit in commits:
        output_of("git", "-C", subject.folder, "checkout", "--quiet", "--force", commit)
        chosen, share = subject.selection()
        subject.run("--affected")
        failed = subject.failures()
        yield Trial(commit, share, len(failed), unselected(failed, chosen))


def trials_of(options: argparse.Namespace, subject: Subject, done: int) -> Iterator[Trial]:
    if options.mutate:
        if done < options.count:
            subject.run("--affected")
            yield from mutate(subject, subject.folder / options.mutate, options.seed, done, options.count)
        return
    commits = output_of("git", "-C", subject.folder, "rev-list", "--first-parent",
                        f"--max-count={options.count + 1}", "HEAD").split()[::-1][done:]
    output_of("git", "-C", subject.folder, "checkout", "--quiet", "--force", commits[0])
    subject.run("--affected")
    yield from replay(subject, commits[1:])


def summary(trials: list[Trial]) -> str:
    def shares(some: list[Trial]) -> str:
        values = [each.share for each in some] or [0]
        return f"median {median(values):.1%}, mean {mean(values):.1%}"

    breaking = [each for each in trials if each.failed]
    missed, failed = sum(len(each.missed) for each in trials), sum(each.failed for each in trials)
    return (f"{len(trials)} changes: {shares(trials)} selected. {len(breaking)} had failures: "
            f"{shares(breaking)}. Missed: {missed} of {failed} failures")


def main() -> int:
    parser = argparse.ArgumentParser(prog="scripts/impact-campaign", description=__doc__)
    parser.add_argument("repository", type=Path)
    parser.add_argument("target", help="for `run`. For mutations of .NET, a test assembly that is built")
    parser.add_argument("--mutate", metavar="PATH",
                        help="an assembly beside the target, or a folder of Python; else commits are taken")
    parser.add_argument("--count", type=int, default=100, metavar="N", help="default: %(default)s")
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--log", type=Path, metavar="FILE", help="keeps the trials, for a later call")
    options = parser.parse_args()
    logged = options.log.read_text(encoding="utf-8") if options.log and options.log.exists() else ""
    trials = [Trial(**json.loads(line)) for line in logged.splitlines()]
    if not options.target.endswith((".dll", "proj", ".sln", ".slnx")):
        resource.setrlimit(resource.RLIMIT_DATA, (2 * MOST_MEMORY, 2 * MOST_MEMORY))
    try:
        with tempfile.TemporaryDirectory() as scratch, open(options.log or os.devnull, "a") as log:
            copy = shutil.copytree(options.repository, Path(scratch, "repository"), symlinks=True,
                                   ignore=shutil.ignore_patterns(".testtape*", "__pycache__"))
            if options.mutate and (tapes := options.repository / ".testtape/tapes").exists():
                shutil.copytree(tapes, Path(scratch, "map/tapes"))  # A map in them saves making one.
            for trial in trials_of(options, Subject(copy, options.target), len(trials)):
                trials.append(trial)
                print(json.dumps(asdict(trial)), file=log, flush=True)
                print(f"{trial.share:>7.1%}{trial.failed:>6} failed  {trial.change}",
                      *(f"\n  MISSED {name}" for name in trial.missed), flush=True)
    except (ToolingError, OSError) as error:
        print(f"{parser.prog}: {error}", file=sys.stderr)
        return 2
    print(summary(trials))
    return 1 if any(each.missed for each in trials) else 0
