"""Each limit of docs/inputs.md: what is below it is read, and what is far above it is refused within caps."""

import gzip
import io
import resource
import sqlite3
import subprocess
import tarfile
from contextlib import closing
from functools import reduce

import pytest

from harness import BINARY, RUNS, dump_of, output_of, text_of

MIB = 2**20
TREE = dump_of("6.3.1/A")
LOG = RUNS.parent / "platform/limit-hidden-failure/diag/log.txt.gz"


def capped(*args, cwd):
    """With 1 GiB of address space and 20 s of the processor."""
    def cap():
        resource.setrlimit(resource.RLIMIT_AS, (1024 * MIB,) * 2)
        resource.setrlimit(resource.RLIMIT_CPU, (20,) * 2)

    return subprocess.run([BINARY, *map(str, args)], capture_output=True, text=True, preexec_fn=cap, cwd=cwd)


def in_dump(inner):
    event = f"<NUnitTestEvent><test-case id='9' name='a' fullname='a' result='Passed'>{inner}</test-case>"
    return text_of("5.2.0/A").replace("</NUnitXml>", f"{event}</NUnitTestEvent>\n</NUnitXml>")


def nested(opening, closing, depth, core=""):
    return opening * depth + core + closing * depth


def junit(inner):
    return f"<testsuites>\n<testsuite name='s'><testcase name='a'>{inner}</testcase></testsuite></testsuites>"


def nested_suites(depth):
    return nested("<testsuite name='s' tests='1'>", "</testsuite>", depth, "<testcase name='a'/>")


def settings(inner):
    return f"<RunSettings>\n{inner}</RunSettings>"


def with_filter(text):
    return settings(f"<RunConfiguration><TestCaseFilter>{text}</TestCaseFilter></RunConfiguration>")


def gzipped(times):
    return reduce(lambda inner, _: gzip.compress(inner), range(times), TREE.read_bytes())


def blanks_after_a_dump(mebibytes):
    return gzip.compress(TREE.read_bytes()) + gzip.compress(b" " * MIB) * mebibytes


def tar_of_folders(count):
    packed = io.BytesIO()
    with tarfile.open(fileobj=packed, mode="w") as archive:
        archive.add(TREE, TREE.name)
    folder = tarfile.TarInfo("a")
    folder.type = tarfile.DIRTYPE
    return gzip.compress(folder.tobuf() * count + packed.getvalue(), 1)


def log_with_line(size):
    text = gzip.decompress(LOG.read_bytes()).decode()
    return text + text.splitlines()[0] + "x" * size + "\n"


EXPLAIN = ["explain", "input"]
REPLAY = ["replay", TREE, "--settings", "input"]
# The command, what makes its input of a size, a size below the limit and one above it, and the refusal.
LIMITS = {
    "an element of a dump": (EXPLAIN, lambda n: in_dump(f"<output>{'x' * n}</output>"), 8 * MIB, 70 * MIB,
                             "above the limit of 64 MiB"),
    "nesting in a dump": (EXPLAIN, lambda n: in_dump(nested("<a>", "</a>", n)), 190, 10**6,
                          "more than 200 deep"),
    "an element of a result file": (EXPLAIN, lambda n: junit(f"<system-out>{'x' * n}</system-out>"), 8 * MIB,
                                    70 * MIB, "above the limit of 64 MiB"),
    "nesting of suites": (EXPLAIN, nested_suites, 190, 10**6, "more than 200 deep"),
    "nesting of settings": (REPLAY, lambda n: settings(nested("<a>", "</a>", n)), 190, 10**6,
                            "more than 200 deep"),
    "a name in settings": (REPLAY, lambda n: settings(f"<{'a' * n}/>"), 1000, MIB, "more than 1,000 bytes"),
    "brackets in a filter": (REPLAY, lambda n: with_filter(nested("(", ")", n, "Name=a")), 99, 10**6,
                             "more than 100 deep"),
    "conditions in a filter": (REPLAY, lambda n: with_filter("|".join(f"Name=a{i}" for i in range(n))),
                               20_000, 10**6, "250,000"),
    "the length of a filter": (REPLAY, lambda n: with_filter("Name=" + "a" * n), MIB, 40 * MIB, "32 MiB"),
    "archives in archives": (EXPLAIN, gzipped, 4, 50, "more than 4 deep"),
    "the growth of an archive": (EXPLAIN, blanks_after_a_dump, 100, 10_000,
                                 "more than 512 MiB and 200 times"),
    "entries of an archive": (EXPLAIN, tar_of_folders, 1000, 210_000, "more than 200,000 entries"),
    "parts of a key": (["run", "--config", "input", "--dry-run"], lambda n: "a" + ".a" * n + " = 1\n", None,
                       10**6, "more than 32 parts"),
}


@pytest.mark.parametrize("name", [name for name, (_, _, below, *_) in LIMITS.items() if below])
def test_what_is_below_a_limit_is_read(name, write):
    command, make, below, _, _ = LIMITS[name]
    done = capped(*command, cwd=write("input", make(below)).parent)
    assert done.returncode == 0 and "the limit" not in done.stdout + done.stderr, done.stderr


@pytest.mark.parametrize("name", LIMITS)
def test_what_is_above_a_limit_is_refused(name, write):
    command, make, _, above, refusal = LIMITS[name]
    done = capped(*command, cwd=write("input", make(above)).parent)
    assert (done.returncode, done.stdout) == (2, ""), done.stderr[:500]
    assert refusal in done.stderr and len(done.stderr) < 500
    assert "input" in done.stderr or "the filter" in done.stderr


@pytest.mark.parametrize("size, is_lost", [(8 * MIB, False), (70 * MIB, True)])
def test_a_line_of_a_log_that_is_too_long_is_passed_over(size, is_lost, write):
    done = capped(*EXPLAIN, cwd=write("input", log_with_line(size)).parent)
    assert done.returncode == 0 and "5 results: 5 passed" in done.stdout
    assert ("warning[file-intact]" in done.stdout) == is_lost


def test_a_block_that_claims_too_much_is_refused_before_it_is_unpacked(tmp_path):
    output_of("import", TREE, "-o", tmp_path / "a.tape")
    with closing(sqlite3.connect(tmp_path / "a.tape")) as tape, tape:
        tape.execute("UPDATE blocks SET size = 1 << 40")
    done = capped("explain", "a.tape", cwd=tmp_path)
    assert done.returncode == 2 and "a.tape" in done.stderr and "above the limit of 256 MiB" in done.stderr
