"""Redacts inputs, and looks into the tape without testtape's help."""

import re
import sqlite3
import subprocess
from collections import Counter
from contextlib import closing

from edits import replaced
from harness import output_of, rows_of, text_of


def redact(folder, *inputs, names=False):
    """The new tape, and what the command printed. `names` says whether they are replaced, as by default."""
    tape = folder / ("names.tape" if names else "plain.tape")
    return tape, output_of("redact", *inputs, "-o", tape, "--force", *["--keep-names"] * (not names))


def dumps_whose_path_matches(write, folder="."):
    """A run of the filter `~Watering`, and its whole tree, as if built in a folder of that name."""
    return [write(f"{folder}/{kind}_Greenhouse.Tests.dll.dump",
                  replaced(text_of(f"6.3.1/{case}", kind), "/builds/", "/Watering/"))
            for kind, case in [("E", "B-name"), ("D", "list")]]


def contents_of(tape):
    """The bytes of the file, and those of its blocks as zstd unpacks them, in lower case."""
    with closing(sqlite3.connect(tape)) as database:
        blocks = database.execute("SELECT size, data FROM blocks").fetchall()
    unpacked = subprocess.run(["zstd", "-dc"], input=b"".join(data for _, data in blocks),
                              capture_output=True, check=True).stdout
    assert len(unpacked) == sum(size for size, _ in blocks) > 0
    return (tape.read_bytes() + unpacked).lower()


def leaked(tape, words):
    """Those of the words that are in the tape's bytes, its blocks or its decoded events."""
    events = repr([list(row.values()) for row in rows_of("SELECT name, text, data FROM events", tape)])
    contents = contents_of(tape) + events.lower().encode()
    return sorted(word for word in words if word.lower().encode() in contents)


def gists_of(runs):
    """What must survive of each run, in any order of the runs."""
    return Counter(
        (run["scenario"], run["complete"], len(run["tests"]),
         *sorted((each["code"], each["severity"], len(each["tests"])) for each in run["findings"]))
        for run in runs)


def punctuation_of(text):
    return re.sub(r"[^\W_]+", "w", text)
