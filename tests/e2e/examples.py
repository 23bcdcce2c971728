"""The examples of the manual, and the files that they name.

The words after a block's opening fence say what the tests do with it:

    sh, or none     Its commands and flags must exist. It is never run.
    sh run          It is also run, among the files of `stage`. Add a file there if an example needs one.
    sh live         It is run with the .NET SDK, in the project of live/conftest.py.
    console         Each line after `$ ` is run, and must print the lines below it. `...` is any lines.
    console live    The same, in that project.
"""

import os
import re
import shutil
import subprocess
from dataclasses import dataclass
from pathlib import Path

import bakery
from harness import BINARY, ROOT, RUNS, dump_of, output_of

PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
FENCED = re.compile(r"^ *```([^\n]*)\n(.*?)^ *```$", re.MULTILINE | re.DOTALL)
# These exit with 1 when they find something, as examples often do.
MAY_FIND = re.compile(r"testtape (check|diff|regress|run) ")
NO_SERVERS = {"DOTNET_CLI_TELEMETRY_OPTOUT": "1", "MSBUILDDISABLENODEREUSE": "1",
              "UseSharedCompilation": "false"}


@dataclass(frozen=True)
class Example:
    page: Path
    line: int
    marks: tuple
    text: str

    def __str__(self):
        return f"{self.page.name}:{self.line}"

    def steps(self):
        """Each command, with the output that is shown for it or None."""
        text = self.text.replace("\\\n", " ")
        if not text.startswith("$ "):
            return [(line, None) for line in text.splitlines() if line.strip() and not line.startswith("#")]
        return [step.partition("\n")[::2] for step in re.split(r"^\$ ", text, flags=re.MULTILINE)[1:]]


def examples():
    for page in PAGES:
        text = page.read_text(encoding="utf-8")
        for block in FENCED.finditer(text):
            yield Example(page, text.count("\n", 0, block.start()) + 1, tuple(block[1].split()), block[2])


def marked(*wanted):
    return [example for example in examples() if " ".join(example.marks) in wanted]


def shows(shown, printed):
    """An example may leave out the remarks on standard error."""
    if not re.search("^testtape: ", shown, re.MULTILINE):
        printed = re.sub("^testtape: .*\n", "", printed, flags=re.MULTILINE)
    pattern = "".join(r"(?:.*\n)*" if line.strip() == "..." else re.escape(line.rstrip()) + r" *\n"
                      for line in shown.rstrip().splitlines())
    return re.fullmatch(pattern, printed.rstrip() + "\n") is not None


def perform(example, folder):
    assert "://" not in example.text, "an example that names a server must not be run"
    for written in re.findall(r"-o ([\w-]+\.tape)", example.text):
        (folder / written).unlink(missing_ok=True)
    variables = os.environ | NO_SERVERS | {"PATH": f"{BINARY.parent}:/usr/bin:{os.environ['PATH']}"}
    for command, shown in example.steps():
        done = subprocess.run(["bash", "-o", "pipefail", "-c", command], cwd=folder, env=variables, text=True,
                              stdin=subprocess.DEVNULL, stdout=subprocess.PIPE, stderr=subprocess.STDOUT,
                              timeout=600)
        said = f"{example}: {command}\n{done.stdout}"
        assert done.returncode in ((0, 1) if MAY_FIND.match(command) else (0,)), said
        assert shown is None or shows(shown, done.stdout), said


FAULTY = ROOT / "corpora/platform/limit-hidden-failure"
TAX = """<?xml version="1.0"?>
<testsuite name="tax" tests="3" failures="1">
  <testcase classname="tax.Rates" name="rounds"/>
  <testcase classname="tax.Rates" name="caps"><failure message="too high"/></testcase>
</testsuite>
"""
CART = """import pytest


def test_total():
    assert sum([1, 2]) == 3


@pytest.mark.slow
def test_night():
    assert True
"""


def stage_tapes(folder):
    for name, run in {"run": FAULTY, "good": RUNS / "6.3.1/B-name", "bad": RUNS / "6.3.1/B-limit"}.items():
        output_of("import", run, "-o", folder / f"{name}.tape", "--force")


def stage(folder):
    """Fills a folder with what a user has: the files of one faulty run, tapes, features and Python tests."""
    copies = {
        "build.log": FAULTY / "console.txt",
        "results.trx": FAULTY / "results.trx",
        "TestResults/results.trx": FAULTY / "results.trx",
        "ci-results/results.trx": FAULTY / "results.trx",
        "bin/Debug/net10.0/Dump/E_Greenhouse.Tests.dll.dump": FAULTY / "E_Greenhouse.Tests.dll.dump",
        "Dump/E_Greenhouse.Tests.dll.dump": dump_of("4.2.1/B-limit"),
    }
    for name, source in copies.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        shutil.copy(source, folder / name)
    shutil.copytree(FAULTY / "diag", folder / "logs")
    (folder / "corpora").symlink_to(ROOT / "corpora")
    stage_tapes(folder)
    output_of("import", dump_of("6.2.0/report-01-escaped-operator", "D"), "-o", folder / "postage.tape")

    shutil.copytree(bakery.stage(folder / "Bakery", "rows") / "Features", folder / "Features")
    shutil.rmtree(folder / "Bakery")
    shutil.copy(bakery.trx_of("rows"), folder / "bakery.trx")
    (folder / "TEST-tax.xml").write_text(TAX)
    (folder / "tests").mkdir()
    (folder / "tests/test_cart.py").write_text(CART)
    (folder / "pytest.ini").write_text("[pytest]\ntestpaths = tests\nmarkers = slow\n")
    return folder
