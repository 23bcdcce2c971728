"""The .NET tool, the examples for CI, a build from git, and the packages on a bare Debian."""

import os
import shutil

import pytest
import yaml

from examples import NO_SERVERS
from harness import ROOT, runs_of
from installed import assert_it_works, package, succeed
from workflow import as_github_steps, perform_job


@pytest.fixture(scope="module")
def feed(tmp_path_factory):
    folder = tmp_path_factory.mktemp("feed")
    assert len(package("tool", folder, "--platform", "linux-x64")) == 2
    return folder


@pytest.fixture
def own_home(tmp_path, monkeypatch):
    """Tools go below this folder, and nothing is left in the user's."""
    monkeypatch.setenv("DOTNET_CLI_HOME", str(tmp_path))
    monkeypatch.setenv("NUGET_PACKAGES", str(tmp_path / "nuget"))
    return tmp_path


def test_the_tool_installs_globally(feed, own_home):
    succeed("dotnet", "tool", "install", "--global", "testtape", "--source", feed, cwd=own_home)
    assert_it_works([own_home / ".dotnet/tools/testtape"], own_home / "work")


@pytest.mark.full
def test_the_tool_installs_into_a_manifest(feed, own_home):
    succeed("dotnet", "new", "tool-manifest", "--no-update-check", cwd=own_home)
    succeed("dotnet", "tool", "install", "testtape", "--source", feed, cwd=own_home)
    assert_it_works(["dotnet", "testtape"], own_home / "work")


@pytest.mark.parametrize("fails", [True, pytest.param(False, marks=pytest.mark.full)])
def test_the_workflow_keeps_the_tape_and_the_verdict(fails, feed, shop, tmp_path):
    steps = yaml.safe_load((ROOT / "examples/github-actions.yml").read_text())["jobs"]["test"]["steps"]
    (shop / "packages").symlink_to(feed)
    job = perform_job(steps, shop, tmp_path, NO_SERVERS | ({"TROUBLE": "1"} if fails else {}))
    assert job.failed == (["Test"] if fails else []), job.log
    assert job.uploaded == [shop / "safe.tape"]
    (run,) = runs_of(shop / "safe.tape")
    assert len(run["tests"]) == 4 and run["complete"] and "TotalIsRight" not in str(run)
    assert any(line.startswith("::error") and "TotalIsRight" in line
               for line in job.log.splitlines()) == fails
    assert ("TotalIsRight" in job.summary) == fails and job.summary


@pytest.mark.full
def test_the_azure_pipeline_publishes_the_results_and_the_tape(feed, shop, tmp_path):
    steps = yaml.safe_load((ROOT / "examples/azure-pipelines.yml").read_text())["jobs"][0]["steps"]
    (shop / "packages").symlink_to(feed)
    job = perform_job(as_github_steps(steps), shop, tmp_path, NO_SERVERS | {"TROUBLE": "1"})
    assert job.failed == ["Test"], job.log
    assert job.uploaded == [shop / "results.trx", shop / "safe.tape"]
    for path in job.uploaded:
        (run,) = runs_of(path)
        assert sorted(test["outcome"] for test in run["tests"]) == ["failed", "passed", "passed", "passed"]


@pytest.mark.full
def test_a_clone_builds_and_installs(tmp_path):
    succeed("git", "clone", ROOT.as_uri(), tmp_path / "testtape")
    succeed("scripts/run", "--version", cwd=tmp_path / "testtape")
    succeed("cmake", "--install", "build/release", "--prefix", tmp_path / "local", cwd=tmp_path / "testtape")
    shutil.rmtree(tmp_path / "testtape")
    assert_it_works([tmp_path / "local/bin/testtape"], tmp_path / "work")


@pytest.mark.full
@pytest.mark.skipif(os.geteuid() != 0, reason="debootstrap and chroot need root")
def test_the_tarball_and_the_deb_work_on_a_bare_debian(tmp_path):
    root = tmp_path / "root"
    succeed("debootstrap", "--variant=minbase", "bookworm", root)
    inside = ["unshare", "--mount", "--pid", "--fork", f"--mount-proc={root}/proc", "chroot", root,
              "env", "--chdir=/work", "HOME=/root"]
    (tarball,) = package("tarball", root / "work")
    (deb,) = package("deb", root / "work")

    succeed(*inside, "tar", "-xf", tarball.name)
    assert not (root / "etc/fonts").exists() and not list(root.glob("usr/lib/*/libgvc*"))
    assert_it_works([*inside, tarball.name.removesuffix(".tar.gz") + "/bin/testtape"], root / "work")

    succeed(*inside, "apt-get", "install", "--yes", "--no-install-recommends", f"./{deb.name}")
    assert_it_works([*inside, "/usr/bin/testtape"], root / "work")
    shutil.rmtree(root)
