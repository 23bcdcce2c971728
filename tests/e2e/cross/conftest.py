"""These tests build for other platforms, and so all belong to scripts/test --full."""

import sys

import pytest

from harness import ROOT

sys.path.insert(0, str(ROOT / "scripts"))


@pytest.fixture(scope="session")
def windows(tmp_path_factory):
    from on_wine import Windows
    from tooling import builds, wine

    program = builds.windows()
    with wine.server():
        yield Windows(program, tmp_path_factory.mktemp("echo"))


@pytest.fixture
def folder(tmp_path):
    (tmp_path / "Prüf stand").mkdir()
    return tmp_path / "Prüf stand"
