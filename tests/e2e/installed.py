"""Makes the packages, and tries a program that was installed from one."""

import os
import shutil
import struct
import subprocess
import sys
from pathlib import Path
from xml.etree import ElementTree

from harness import BINARY, ROOT, dump_of


def succeed(*command, **options):
    done = subprocess.run(list(map(str, command)), capture_output=True, text=True, stdin=subprocess.DEVNULL,
                          **options)
    assert done.returncode == 0, done.stdout + done.stderr
    return done


def package(kind, folder, *flags):
    """The files that scripts/package makes of the binary under test."""
    done = succeed(sys.executable, "-m", "tooling.package", "--only", kind, "--into", folder, *flags,
                   cwd=ROOT / "scripts", env=os.environ | {"TESTTAPE": str(BINARY)})
    return [Path(line) for line in done.stdout.splitlines()]


def assert_it_works(command, folder):
    """The command diagnoses a dump in the folder and draws its graph there, without a complaint."""
    folder.mkdir(exist_ok=True)
    shutil.copy(dump_of("6.3.1/B-limit"), folder / "E.dump")
    assert "error[no-widening]: 7 tests" in succeed(*command, "explain", "E.dump", cwd=folder).stdout
    for name in "run.svg", "run.png", "run.pdf":
        done = succeed(*command, "graph", "E.dump", "-o", name, cwd=folder)
        assert done.stderr == f"testtape: wrote {name}: 1 run\n"
    assert "CheckFilter" in "".join(ElementTree.parse(folder / "run.svg").getroot().itertext())
    png = (folder / "run.png").read_bytes()
    assert png.startswith(b"\x89PNG") and min(struct.unpack(">II", png[16:24])) > 500
    # Without a font the picture would have boxes for letters.
    assert b"/FontFile" in (folder / "run.pdf").read_bytes()
