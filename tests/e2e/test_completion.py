"""Completion, by typing into the real shells; and the manual page, as man shows it."""

import os
import pty
import re
import subprocess
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress

import pytest

from harness import BINARY, output_of, testtape

# Each shell without its user's settings, and what the manual says to add to those.
SHELLS = {
    "bash": (["bash", "--norc"],
             'source /usr/share/bash-completion/bash_completion; source <(testtape completion bash)'),
    "zsh": (["zsh", "-f"],
            "bindkey -e; autoload -U compinit; compinit -Du; source <(testtape completion zsh)"),
    "fish": (["fish", "--no-config", "--private"], "testtape completion fish | source"),
}
COMPLETED = {
    "testtape expl": "testtape explain",
    "testtape --vers": "testtape --version",
    "testtape explain --evi": "testtape explain --evidence",
    "testtape explain nig": "testtape explain nightly run.tape",
    "testtape graph -o nig": "testtape graph -o nightly run.tape",
    "testtape check x --fail-on und": "testtape check x --fail-on undetermined",
    "testtape check --fail-on=w": "testtape check --fail-on=warning",
    "testtape run --settings=nig": "testtape run --settings=nightly run.tape",
    "testtape run --filter 'a b' --strategy ass": "testtape run --filter a b --strategy assembly",
    "testtape run --no-b": "testtape run --no-build",
    "testtape completion z": "testtape completion zsh",
    "testtape record -- testtape rega": "testtape record -- testtape rega",
    "testtape record --light -- testtape regr": "testtape record --light -- testtape regress",
    "testtape explain --no-b": "testtape explain --no-b",
}


def drain(terminal):
    with suppress(OSError):
        while os.read(terminal, 4096):
            pass


@pytest.mark.parametrize("shell", SHELLS)
def test_a_tab_completes_the_word(shell, write, tmp_path):
    command, set_up = SHELLS[shell]
    write("nightly run.tape", "")
    # After the tab, Ctrl+A goes to the start of the line.
    keys = "".join(f"{begun}\t >>lines\x01echo \n" for begun in COMPLETED)
    ours, theirs = pty.openpty()
    with ThreadPoolExecutor() as pool, subprocess.Popen(
            command, stdin=theirs, stdout=theirs, stderr=theirs, cwd=tmp_path,
            env={"PATH": f"{BINARY.parent}:/usr/bin:/bin", "HOME": str(tmp_path), "TERM": "xterm"},
            preexec_fn=lambda: os.login_tty(os.dup(theirs))) as process:
        os.close(theirs)
        pool.submit(drain, ours)
        os.write(ours, f"{set_up}\n{keys}exit\n".encode())
        try:
            process.wait(60)
        finally:
            process.kill()
    os.close(ours)
    assert (tmp_path / "lines").read_text().splitlines() == list(COMPLETED.values())


def test_another_shell_is_refused():
    done = testtape("completion", "tcsh")
    assert (done.returncode, done.stdout) == (2, "") and "bash, zsh, fish or powershell" in done.stderr


def test_the_manual_page_has_all_that_help_has():
    shown = subprocess.run(["man", "--warnings", "-l", "-"], input=output_of("manual"), capture_output=True,
                           text=True, env=os.environ | {"MANWIDTH": "400", "LC_ALL": "C.UTF-8"})
    assert (shown.returncode, shown.stderr) == (0, "")
    sections = dict(re.findall(r"^   testtape (\w+)\n((?:    .*\n|\n)*)", shown.stdout, re.MULTILINE))
    assert list(sections) == re.findall(r"^  (\w+) ", output_of("--help"), re.MULTILINE)
    for command, section in sections.items():
        for line in re.findall(r"^  (?!-h,)\S.*", output_of(command, "--help"), re.MULTILINE):
            assert line.split()[0].replace(",", ", ") in section or "{" in line
            assert "  " not in line.strip() or line.split("  ")[-1].strip() in section
    assert "-o VALUE" in sections["graph"] and "--fail-on error|warning|undetermined" in sections["check"]
