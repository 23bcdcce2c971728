"""`import` writes a tape that says what its inputs say, whole or not at all."""

import resource
import signal
import subprocess

import pytest

from harness import BINARY, all_inputs, dump_of, inputs_of, output_of, rows_of, run_of, runs_of, testtape

DUMP = dump_of("6.3.1/B-limit")


@pytest.fixture(scope="module")
def corpus_tape(tmp_path_factory):
    tape = tmp_path_factory.mktemp("corpus") / "corpus.tape"
    output_of("import", *all_inputs(), "-o", tape)
    return tape


@pytest.mark.parametrize("command", [
    ["explain"],
    ["explain", "--all", "--evidence", "--steps"],
    ["explain", "--json"],
    ["sql", "--json", "SELECT * FROM events"],
], ids=["text", "full-text", "json", "events"])
def test_tape_of_the_corpus_says_what_its_files_say(command, corpus_tape):
    assert output_of(*command, corpus_tape).split("\n") == output_of(*command, *all_inputs()).split("\n")


def test_tape_of_a_damaged_dump_says_what_the_dump_says(write, tmp_path):
    cut = write("E.dump", DUMP.read_bytes()[:20_000])
    output_of("import", cut, "-o", tmp_path / "x.tape")
    assert runs_of(tmp_path / "x.tape") == runs_of(cut)


def test_tape_of_a_tape_has_the_same_events(tmp_path):
    first, second = tmp_path / "1.tape", tmp_path / "2.tape"
    output_of("import", *inputs_of("6.3.1/D"), "-o", first)
    output_of("import", "-", "-o", second, stdin=first.read_bytes())
    assert rows_of("SELECT * FROM events", second) == rows_of("SELECT * FROM events", first)


def test_tape_is_one_file_and_reading_leaves_it_alone(tmp_path):
    tape = tmp_path / "x.tape"
    assert output_of("import", DUMP, "-o", tape) == ""
    written = tape.read_bytes()
    assert run_of(tape)["complete"]
    assert list(tmp_path.iterdir()) == [tape]
    assert tape.read_bytes() == written


def test_only_force_replaces_a_file(write):
    tape = write("x.tape", "precious")
    done = testtape("import", DUMP, "-o", tape)
    assert done.returncode == 2 and "--force" in done.stderr
    assert tape.read_text() == "precious"
    output_of("import", DUMP, "-o", tape, "--force")
    assert run_of(tape)["scenario"] == "B"


def test_force_never_replaces_an_input(write):
    dump = write("E.dump", DUMP.read_bytes())
    assert testtape("import", dump, "-o", dump, "--force").returncode == 2
    assert dump.read_bytes() == DUMP.read_bytes()


def test_force_never_replaces_a_dump_in_an_input_folder(write, tmp_path):
    write("D.dump", dump_of("6.3.1/D", "D").read_bytes())
    dump = write("E.dump", DUMP.read_bytes())
    assert testtape("import", tmp_path, "-o", dump, "--force").returncode == 2
    assert dump.read_bytes() == DUMP.read_bytes()


def test_a_tape_in_the_input_folder_is_not_read_into_its_successor(write, tmp_path):
    write("E.dump", DUMP.read_bytes())
    tape = tmp_path / "x.tape"
    counts = []
    for _ in range(2):
        output_of("import", tmp_path, "-o", tape, "--force")
        counts.append(rows_of("SELECT count(*) FROM events", tape))
    assert counts[0] == counts[1]


def test_a_bad_input_leaves_the_old_tape_and_nothing_else(write, tmp_path):
    tape = write("x.tape", "precious")
    assert testtape("import", DUMP, tmp_path / "missing.dump", "-o", tape, "--force").returncode == 2
    assert list(tmp_path.iterdir()) == [tape]
    assert tape.read_text() == "precious"


def test_a_write_that_fails_midway_leaves_the_old_tape_and_nothing_else(write, tmp_path):
    def limit_file_size():
        signal.signal(signal.SIGXFSZ, signal.SIG_IGN)
        resource.setrlimit(resource.RLIMIT_FSIZE, (4096, 4096))

    tape = write("x.tape", "precious")
    done = subprocess.run([BINARY, "import", DUMP, "-o", tape, "--force"], preexec_fn=limit_file_size,
                          capture_output=True, text=True)
    assert done.returncode == 2 and "x.tape" in done.stderr
    assert list(tmp_path.iterdir()) == [tape]
    assert tape.read_text() == "precious"


def test_a_killed_import_leaves_no_tape(tmp_path):
    command = [BINARY, "import", "-", "-o", tmp_path / "x.tape"]
    with subprocess.Popen(command, stdin=subprocess.PIPE, bufsize=0) as process:
        # More than a pipe holds, so the write returns only when the import is under way.
        process.stdin.write((DUMP.read_bytes() + b"\n") * 10)
        process.kill()
    assert list(tmp_path.iterdir()) == []


def test_a_missing_output_folder_is_named(tmp_path):
    done = testtape("import", DUMP, "-o", tmp_path / "nowhere" / "x.tape")
    assert done.returncode == 2 and "nowhere" in done.stderr


def test_a_dash_is_not_taken_as_the_name_of_the_tape(tmp_path):
    subprocess.run([BINARY, "import", DUMP, "-o", "-"], cwd=tmp_path, capture_output=True)
    assert list(tmp_path.iterdir()) == []
