"""`regress --live` builds the sources of each case, and runs them on the real adapter."""

import json
import shutil
import sys
from pathlib import Path
from xml.etree import ElementTree

import pytest

from harness import ROOT, dump_of, testtape

sys.path.insert(0, str(ROOT / "scripts"))
from tooling import dotnet  # noqa: E402

SUITES = ROOT / "corpora/suites"
CYCLES, EMPTIES, IS_LIT = (f"Aquarium.TankTests.{name}" for name in ("Cycles", "Empties", "IsLit"))
# The first holds for adapter 4.1.0 alone, and the others for later ones too.
CASES = {
    "exclusion": ('settings.NUnit.Where = "cat != Slow"', [EMPTIES, IS_LIT]),
    "category": ('filter = "TestCategory=Slow"', [CYCLES]),
    "selection": (f'select = ["{IS_LIT}"]', [IS_LIT]),
}


@pytest.fixture
def corpus(tmp_path, monkeypatch):
    monkeypatch.setenv("BODY_LOG", str(tmp_path / "bodies.jsonl"))
    folder = tmp_path / "cases"
    shutil.copytree(SUITES / "Aquarium", folder / "suite")
    shutil.copy(SUITES / "BodyLog.cs", folder / "suite")
    shutil.copy(dump_of("4.1.0/report-11-exclusion-runs-explicit", "D"), folder / "tree.dump")
    for name, (request, executed) in CASES.items():
        (folder / f"{name}.case.toml").write_text(
            'inputs = ["tree.dump"]\nsources = ["suite"]\nadapter = "4.1.0"\nframework = "3.13.2"\n'
            f"{request}\n[expect]\nexecuted = {json.dumps(executed)}\n")
    return folder


def regress_live(corpus, *args):
    """The finished command, which must have left the cases alone, and the bodies that ran."""
    before = sorted(corpus.rglob("*"))
    done = testtape("regress", "--live", ".", *args, cwd=corpus, timeout=600)
    assert sorted(corpus.rglob("*")) == before
    log = corpus.with_name("bodies.jsonl")
    assert log.exists(), done.stdout + done.stderr
    return done, sorted(json.loads(line)[1] for line in log.read_text().splitlines())


def cached_package(version, folder):
    """The adapter's package file, which a restore puts in NuGet's cache."""
    folder.mkdir()
    (folder / "Fetch.csproj").write_text(dotnet.Project("Fetch", version, "3.13.2").render())
    restore = dotnet.run(["restore", "--disable-build-servers"], folder)
    assert restore.exit_code == 0, restore.console.decode()
    cache = json.loads((folder / "obj/project.assets.json").read_text())["project"]["restore"]["packagesPath"]
    return Path(cache, "nunit3testadapter", version, f"nunit3testadapter.{version}.nupkg")


def test_the_cases_agree_on_their_own_adapter(corpus):
    done, bodies = regress_live(corpus)
    assert (done.returncode, done.stdout) == (0, "3 of 3 cases agree\n"), done.stderr
    assert bodies == [CYCLES, EMPTIES, IS_LIT, IS_LIT]


def test_a_released_adapter_differs(corpus, tmp_path):
    done, bodies = regress_live(corpus, "--adapter", "4.2.1", "--junit", tmp_path / "verdicts.xml")
    assert done.returncode == 1, done.stderr
    assert "exclusion.case.toml differs" in done.stdout and EMPTIES in done.stdout
    assert bodies == [CYCLES, IS_LIT, IS_LIT]
    failed = ElementTree.parse(tmp_path / "verdicts.xml").findall(".//testcase[failure]")
    assert [case.get("name") for case in failed] == ["exclusion.case.toml"]


@pytest.mark.full
def test_a_local_package_is_the_one_that_runs(corpus, tmp_path):
    package = shutil.copy(cached_package("6.3.1", tmp_path / "fetch"), tmp_path / "candidate.nupkg")
    done, bodies = regress_live(corpus, "--adapter", package)
    assert done.returncode == 1, done.stderr
    assert "exclusion.case.toml differs" in done.stdout and "2 of 3 cases agree" in done.stdout
    assert bodies == [CYCLES, IS_LIT, IS_LIT]
