"""`cmake --install`, the .deb and the tarball, outside the checkout. See also live/test_installing.py."""

import json
import os
import re
import sys
from pathlib import Path

import pytest

from harness import BINARY, dump_of
from installed import assert_it_works, package, succeed

SHARED = ["share/bash-completion/completions/testtape", "share/fish/vendor_completions.d/testtape.fish",
          "share/doc/testtape/README.md", "share/doc/testtape/docs/commands.md"]
ELSEWHERE = [*SHARED, "share/man/man1/testtape.1", "share/zsh/site-functions/_testtape"]
ON_DEBIAN = [*SHARED, "share/man/man1/testtape.1.gz", "share/zsh/vendor-completions/_testtape"]


def assert_installed(prefix, files, folder):
    assert [name for name in files if not (prefix / name).is_file()] == []
    assert_it_works([prefix / "bin/testtape"], folder)


def test_cmake_installs(tmp_path):
    succeed("cmake", "--install", BINARY.parents[1], "--prefix", tmp_path / "local")
    assert_installed(tmp_path / "local", ELSEWHERE, tmp_path)


def test_the_deb_depends_on_what_the_program_loads(tmp_path):
    (deb,) = package("deb", tmp_path)
    succeed("dpkg-deb", "--extract", deb, tmp_path / "root")
    assert_installed(tmp_path / "root/usr", ON_DEBIAN, tmp_path)

    depends = set(re.findall(r"(?:^|, )([\w.+-]+)", succeed("dpkg-deb", "--field", deb, "Depends").stdout))
    assert "fonts-dejavu-core" in depends and not any(name.endswith("-dev") for name in depends)
    libraries = re.findall(rb"\0(lib[\w.+-]+\.so\.[\d.]+)(?=\0)", BINARY.read_bytes())
    assert len(libraries) > 10
    for library in libraries:
        owners = succeed("dpkg-query", "--search", f"*/{library.decode()}").stdout
        names = re.findall(r"^[^:]+", owners, re.MULTILINE)
        # Debian's spdlog is depended on by a name that it provides, which includes the version of fmt.
        names += succeed("dpkg-query", "--show", "--showformat=${Provides} ", *names).stdout.split()
        assert depends & {name.rstrip(",") for name in names}, library


@pytest.fixture(scope="module")
def unpacked(tmp_path_factory):
    folder = tmp_path_factory.mktemp("tarball")
    (tarball,) = package("tarball", folder)
    succeed("tar", "-xf", tarball, cwd=folder)
    return (folder / tarball.name.removesuffix(".tar.gz")).rename(folder / "my tools")


def foreign_libraries(log):
    """The libraries that the loader says it took from outside the bundle and the C library."""
    loaded = {Path(path) for path in re.findall(r"calling init: (.+)", log)}
    of_libc = {Path(path).name for path in succeed("dpkg-query", "--listfiles", "libc6").stdout.split()}
    return [path for path in loaded if "/lib/testtape/" not in str(path) and path.name not in of_libc]


def test_the_tarball_works_through_a_link(unpacked, tmp_path):
    assert_installed(unpacked, ELSEWHERE, tmp_path)
    (tmp_path / "testtape").symlink_to(unpacked / "bin/testtape")
    done = succeed(tmp_path / "testtape", "graph", dump_of("6.3.1/B-limit"), "-o", tmp_path / "run.png",
                   env={"LD_DEBUG": "libs", "FC_DEBUG": "1024", "HOME": str(tmp_path),
                        "LD_LIBRARY_PATH": "/usr/lib/x86_64-linux-gnu"})
    assert foreign_libraries(done.stderr) == []
    assert "libgvplugin_pango" in done.stderr
    assert "/lib/testtape/fonts/fonts.conf" in done.stdout and "/etc/fonts" not in done.stdout


def test_the_tarball_has_a_notice_for_each_library(unpacked):
    notices = unpacked / "share/doc/testtape/notices"
    names = [f"*/{path.name}" for path in (unpacked / "lib/testtape").glob("*.so*")]
    for line in succeed("dpkg-query", "--search", *names).stdout.splitlines():
        if re.search(r" (/usr)?/lib/x86_64-linux-gnu/[^/]+$", line):
            assert (notices / f"{line.partition(':')[0]}.copyright").stat().st_size > 100
    assert (notices / "fonts-dejavu-core.copyright").exists()
    assert (notices / "common-licenses/LGPL-2.1").exists()


def test_the_stand_in_for_dotnet_finds_the_bundle_and_no_child_does(unpacked, write, tmp_path):
    write("sdk/dotnet",
          f"#!{sys.executable}\nimport json, os\nprint(json.dumps(dict(os.environ)))").chmod(0o755)
    done = succeed(unpacked / "bin/testtape", "record", "--", "sh", "-c",
                   "ldd $(which dotnet) >ldd; dotnet help",
                   cwd=tmp_path, env={"PATH": f"{tmp_path}/sdk:{os.defpath}", "LD_LIBRARY_PATH": "/mine"})
    assert re.search(r"libgvc\S* => \S*/lib/testtape/", (tmp_path / "ldd").read_text())
    variables = json.loads(done.stdout)
    assert variables["LD_LIBRARY_PATH"] == "/mine"
    assert [name for name, value in variables.items() if "lib/testtape" in value] == []
