"""The build for linux-arm64, under qemu-user."""

import subprocess

import pytest

from harness import ROOT, RUNS, output_of
from installed import package, succeed
from tooling import builds

pytestmark = pytest.mark.full
QEMU = ["qemu-aarch64", "-L", "/usr/aarch64-linux-gnu"]


def test_the_unit_tests_pass():
    folder = builds.arm64("unit_tests").parents[1]
    succeed("ctest", "--test-dir", folder, "--parallel", "2", "--output-on-failure", "--no-tests=error")


@pytest.fixture(scope="module")
def unpacked(tmp_path_factory):
    folder = tmp_path_factory.mktemp("arm64")
    (tarball,) = package("arm64", folder)
    subprocess.run(["tar", "-xf", tarball, "--strip-components=1"], cwd=folder, check=True)
    return folder


@pytest.mark.parametrize("adapter", sorted(path.name for path in RUNS.iterdir()))
def test_its_json_on_the_dumps_is_that_of_x64(unpacked, adapter):
    words = ["explain", "--json", (RUNS / adapter).relative_to(ROOT)]
    assert succeed(*QEMU, unpacked / "bin/testtape", *words, cwd=ROOT).stdout == output_of(*words)


def test_it_draws_and_has_its_notices(unpacked):
    succeed(*QEMU, "bin/testtape", "graph", RUNS / "6.3.1/B-limit", "-o", "run.svg", cwd=unpacked)
    assert "CheckFilter" in (unpacked / "run.svg").read_text(encoding="utf-8")
    assert "graphviz" in (unpacked / "share/doc/testtape/THIRD-PARTY-NOTICES.txt").read_text(encoding="utf-8")
