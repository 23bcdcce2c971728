"""The keys and the rounds of `run --watch`, in a terminal."""

import os
import pty
import select
import subprocess
import termios

import pytest

from harness import BINARY

TESTS = """
import pathlib
def note(name):
    with open("ran.txt", "a") as log: log.write(name + " ")
def test_apple(): note("apple")
def test_pear(): note("pear")
def test_plum():
    note("plum")
    assert pathlib.Path("plum.json").read_text() == "ripe"
"""


class Terminal:
    def __init__(self, folder, *flags):
        self.folder = folder
        self.keys, self.screen = pty.openpty()
        self.process = subprocess.Popen([BINARY, "run", ".", "--watch", *flags], cwd=folder,
                                        stdin=self.screen, stdout=self.screen, stderr=self.screen,
                                        start_new_session=True)

    def read_until(self, words):
        text = ""
        while words not in text:
            assert select.select([self.keys], [], [], 120)[0], text
            text += os.read(self.keys, 4096).decode(errors="replace")
        return text

    def round(self, keys=""):
        """The tests that the next round runs, in their order."""
        os.write(self.keys, keys.encode())
        self.text = self.read_until("q to quit")
        ran = (self.folder / "ran.txt").read_text().split()
        ran, self.seen = ran[getattr(self, "seen", 0):], len(ran)
        return ran


@pytest.fixture
def terminal(tmp_path, request):
    (tmp_path / "test_fruit.py").write_text(TESTS)
    (tmp_path / "pytest.ini").write_text("[pytest]\n")
    (tmp_path / "plum.json").write_text("green")
    opened = Terminal(tmp_path, *getattr(request, "param", []))
    yield opened
    opened.process.kill()
    opened.process.wait()


def test_keys_choose_the_tests_and_the_last_failure_runs_first(terminal, tmp_path):
    assert terminal.round() == ["apple", "pear", "plum"]
    assert terminal.round("\n")[0] == "plum"
    assert terminal.round("f") == ["plum"]
    (tmp_path / "plum.json").write_text("ripe")
    assert terminal.round() == ["plum"] and "plum.json has changed" in terminal.text
    os.write(terminal.keys, b"f")
    terminal.read_until("no test has failed")
    os.write(terminal.keys, b"/")
    terminal.read_until("Filter")
    assert terminal.round("pear\n") == ["pear"]
    assert sorted(terminal.round("a")) == ["apple", "pear", "plum"]
    os.write(terminal.keys, b"q")
    assert terminal.process.wait(30) == 0
    assert termios.tcgetattr(terminal.screen)[3] & termios.ECHO


@pytest.mark.parametrize("terminal", [["--affected"]], indirect=True)
def test_with_a_map_a_save_runs_only_what_it_affects(terminal, tmp_path):
    assert set(terminal.round()) == {"apple", "pear", "plum"}
    (tmp_path / "plum.json").write_text("ripe")
    assert set(terminal.round()) == {"plum"}
    (tmp_path / "test_fruit.py").write_text(TESTS.replace('note("pear")', 'note("quince")'))
    assert set(terminal.round()) == {"quince"}
