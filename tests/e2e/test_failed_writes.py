"""Whichever write fails, a command says so or answers as usual, and leaves each file old or whole."""

import itertools
import os
import resource
import shutil
import subprocess
import sys
from dataclasses import dataclass

import pytest

from harness import BINARY, RUNS, dump_of, output_of, runs_of

DUMP = dump_of("6.3.1/B-name")
OLD = b"precious"
SUITE = "import unittest\n\n\nclass T(unittest.TestCase):\n    def test_works(self):\n        pass\n"


@dataclass
class Writer:
    command: list
    replaces: list
    is_live: bool = False  # It runs tests, which a tape without room does not stop.


WRITERS = {
    "import": Writer(["import", DUMP, "--force", "-o", "x.tape"], ["x.tape"]),
    "redact": Writer(["redact", DUMP, "--force", "-o", "x.tape"], ["x.tape"]),
    "report": Writer(["report", DUMP, "-o", "x.html"], ["x.html"]),
    "export": Writer(["export", DUMP, "--format", "junit", "-o", "x.xml"], ["x.xml"]),
    "graph": Writer(["graph", DUMP, "-o", "x.dot"], ["x.dot"]),
    "repro": Writer(["repro", DUMP, "--offline", "--force", "-o", "bug"], ["bug/README.md"]),
    "regress": Writer(["regress", RUNS / "6.3.1/B-name", "--junit", "x.xml"], ["x.xml"]),
    "history": Writer(["history", "--json"], []),
    "record": Writer(["record", "--force", "-o", "x.tape", "--", sys.executable, "-m", "unittest"],
                     ["x.tape"], True),
    "run": Writer(["run", "--force", "-o", "x.tape", "--junit", "x.xml", "."], ["x.tape", "x.xml"], True),
}


@pytest.fixture(scope="module")
def template(tmp_path_factory):
    """A project with two earlier runs, of which the index has one."""
    folder = tmp_path_factory.mktemp("template")
    (folder / "test_shop.py").write_text(SUITE)
    (folder / "pyproject.toml").write_text('[tool.testtape]\nframework = "unittest"\n')
    (folder / ".testtape/tapes").mkdir(parents=True)
    output_of("import", DUMP, "-o", ".testtape/tapes/a.tape", cwd=folder)
    output_of("history", cwd=folder)
    output_of("import", dump_of("6.3.1/A"), "-o", ".testtape/tapes/b.tape", cwd=folder)
    return folder


def files_below(folder):
    return {path.relative_to(folder).as_posix(): path.read_bytes()
            for path in folder.rglob("*") if path.is_file()}


class Trial:
    def __init__(self, writer, template, scratch):
        self.writer, self.template, self.folder = writer, template, scratch / "work"
        self.usual = self.perform()
        self.usual_files = files_below(self.folder)
        assert self.usual.returncode == 0, self.usual.stderr
        assert all(self.usual_files[name] != OLD for name in writer.replaces)

    def perform(self, variables={}, **options):
        shutil.rmtree(self.folder, ignore_errors=True)
        shutil.copytree(self.template, self.folder)
        for name in self.writer.replaces:
            (self.folder / name).parent.mkdir(exist_ok=True)
            (self.folder / name).write_bytes(OLD)
        self.before = files_below(self.folder)
        return subprocess.run([BINARY, *self.writer.command], cwd=self.folder, capture_output=True, text=True,
                              env=os.environ | {"PYTHONDONTWRITEBYTECODE": "1"} | variables, timeout=60,
                              **options)

    def check(self, done):
        told = any(words in done.stderr for words in ("cannot be written", "cannot be made"))
        assert done.returncode in ((0, 2) if told else (0,)), done.stderr
        if done.returncode == 0 and not self.writer.is_live:
            assert done.stdout == self.usual.stdout
        after = files_below(self.folder)
        assert set(self.before) - set(after) <= {".testtape/history.sqlite"}  # The tapes give it again.
        assert not [name for name in after if ".testtape-" in name]
        for name, content in after.items():
            if name in self.writer.replaces and content == OLD:
                assert told and (done.returncode == 2 or self.writer.is_live)
            elif content != self.before.get(name) and not name.startswith(".testtape/history."):
                self.check_new(name, content, told)
        if self.writer is WRITERS["history"]:
            assert output_of("history", "--json", cwd=self.folder) == self.usual.stdout

    def check_new(self, name, content, told):
        if name.endswith(".xml"):
            assert content.rstrip().endswith(b"</testsuites>")
        elif name.endswith(".tape") and self.writer.is_live:
            read = subprocess.run([BINARY, "explain", name], cwd=self.folder, capture_output=True, text=True)
            if read.returncode != 0:
                assert told and ("no evidence" in read.stderr or "no run" in read.stderr), read.stderr
                return
            outcomes = [test["outcome"] for run in runs_of(name, cwd=self.folder) for test in run["tests"]]
            assert outcomes == ["passed"] or (told and "failed" not in outcomes)
        else:
            assert content == self.usual_files[name], name


def samples(every):
    return pytest.mark.parametrize("step", [every, pytest.param(1, marks=pytest.mark.full)])


@samples(5)
@pytest.mark.parametrize("error", ["EIO", "ENOSPC"])
@pytest.mark.parametrize("name", WRITERS)
def test_a_failed_call(name, error, step, template, tmp_path, record_property):
    trial, mark = Trial(WRITERS[name], template, tmp_path), tmp_path / "failed"
    for tried, call in enumerate(itertools.count(min(step, 2 if error == "EIO" else 4), step)):
        done = trial.perform({"LD_PRELOAD": str(BINARY.with_name("libfailing_writes.so")),
                              "FAIL_AT": str(call),
                              "FAIL_BELOW": str(trial.folder), "FAIL_WITH": error, "FAIL_MARK": str(mark)})
        if not mark.is_symlink():
            break
        mark.unlink()
        trial.check(done)
    assert tried > 0
    record_property("failures", tried)


@samples(4)
@pytest.mark.parametrize("name", WRITERS)
def test_a_limit_on_the_size_of_files(name, step, template, tmp_path, record_property):
    trial = Trial(WRITERS[name], template, tmp_path)
    sizes = [0, 1, 100, 4096, 20_000, 24_576, 25_000, 30_000][::step]
    for size in sizes:
        done = trial.perform(preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (size, size)))
        trial.check(done)
    record_property("failures", len(sizes))
