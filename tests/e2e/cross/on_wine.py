"""Drives testtape.exe, cmd and the .NET SDK for Windows under Wine."""

import json
import os
import subprocess
import tempfile
from pathlib import Path

from harness import ROOT
from tooling import toolchains, wine

TIME_LIMIT = 60


class Windows:
    def __init__(self, program, scratch):
        self.program, self.echo = program, scratch / "testtape.exe"
        self.variables = wine.variables_with_tools()
        subprocess.run([toolchains.mingw() / "x86_64-w64-mingw32-gcc", "-municode", "-o", self.echo,
                        ROOT / "tests/tools/echo_arguments.c"], check=True)

    def start(self, *command, cwd=ROOT, stdin=b"", **variables):
        """Files take the output, since Wine gives a pipe to processes of its own that stay."""
        with tempfile.TemporaryFile() as output, tempfile.TemporaryFile() as errors:
            done = subprocess.run(["wine", *map(str, command)], cwd=cwd, input=stdin, stdout=output,
                                  stderr=errors, env=os.environ | self.variables | variables,
                                  timeout=TIME_LIMIT)
            for stream in output, errors:
                stream.seek(0)
            done.stdout, done.stderr = (stream.read().decode(errors="replace") for stream in (output, errors))
        return done

    def testtape(self, *words, **options):
        return self.start(self.program, *words, **options)

    def output_of(self, *words, **options):
        done = self.testtape(*words, **options)
        assert done.returncode == 0, done.stdout + done.stderr
        return done.stdout

    def runs_of(self, *words, **options):
        return json.loads(self.output_of("explain", "--json", *words, **options))["runs"]

    def typed_in_cmd(self, line, **options):
        """In the folder of `echo`, where the command testtape only prints its arguments."""
        return self.start(self.echo, LINE=line, **{"cwd": self.echo.parent} | options)


def echoed(done):
    assert done.returncode == 0, done.stdout + done.stderr
    return [bytes.fromhex(line).decode("utf-16-be") for line in done.stdout.splitlines()]


def processes_with(variable):
    """The command lines of those whose environment has this NAME=VALUE. Wine passes it on to each."""
    found = []
    for process in Path("/proc").glob("[0-9]*"):
        try:
            if variable.encode() in (process / "environ").read_bytes().split(b"\0"):
                found.append((process / "cmdline").read_bytes())
        except OSError:
            continue
    return found
