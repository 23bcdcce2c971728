"""`history`, and its index of a state folder."""

import json
import shutil
import sqlite3
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from xml.sax.saxutils import quoteattr

import pytest

from harness import dump_of, inputs_of, output_of, testtape


def trx(day, **tests):
    """A run on a day of March, in which each test has an outcome and a number of seconds."""
    results = definitions = ""
    for i, (name, (outcome, seconds)) in enumerate(tests.items()):
        results += (f'<UnitTestResult executionId="e{day}-{i}" testId="t{i}" testName={quoteattr(name)} '
                    f'outcome="{outcome}" duration="00:00:{seconds:02}"/>\n')
        definitions += (f'<UnitTest id="t{i}" name={quoteattr(name)}><TestMethod codeBase="/bin/Tax.dll" '
                        f'className="Tax" name={quoteattr(name)}/></UnitTest>\n')
    return (f'<TestRun id="{day}" xmlns="http://microsoft.com/schemas/VisualStudio/TeamTest/2010">\n'
            f'<Times start="2026-03-{day:02}T09:00:00Z" finish="2026-03-{day:02}T09:01:00Z"/>\n'
            f"<Results>{results}</Results><TestDefinitions>{definitions}</TestDefinitions></TestRun>")


def add_tape(state, name, text):
    (state / "tapes").mkdir(parents=True, exist_ok=True)
    output_of("import", "-", "-o", state / "tapes" / name, "--force", stdin=text)


@pytest.fixture
def state(tmp_path):
    """The names of its tapes are not in the order of their times."""
    folder = tmp_path / ".testtape"
    add_tape(folder, "b.tape", trx(1, Slow=("Passed", 4), Breaks=("Passed", 1), Broken=("Failed", 2)))
    add_tape(folder, "a.tape", trx(2, Slow=("Passed", 8), Breaks=("Failed", 1), Broken=("Failed", 2),
                                   Skipped=("NotExecuted", 30)))
    return folder


def history(*args, **options):
    done = testtape("history", "--json", *args, **options)
    assert (done.returncode, done.stderr) == (0, "")
    return json.loads(done.stdout)


def names(rows):
    return [row["test"] for row in rows]


def test_the_three_lists(state):
    answer = history("--state", state)
    assert answer["runs"] == 2
    assert [(row["test"], row["average_seconds"]) for row in answer["slowest"]] == [
        ("Tax.Slow", 6), ("Tax.Broken", 2), ("Tax.Breaks", 1)]
    assert names(answer["newly_failing"]) == ["Tax.Breaks"]
    assert answer["flaky"] == []  # These runs have no generation.
    assert "on one build): none" in output_of("history", "--state", state)


def test_one_list_and_one_test(state):
    answer = history("--state", state, "--slowest", "--limit", 1)
    assert (list(answer), names(answer["slowest"])) == (["format", "runs", "slowest"], ["Tax.Slow"])
    rows = history("--state", state, "--test", "Breaks")["results"]
    assert [(row["outcome"], row["file"]) for row in rows] == [("failed", "a.tape"), ("passed", "b.tape")]


def test_the_state_is_beside_the_nearest_configuration(state):
    below = state.parent / "src"
    below.mkdir()
    assert output_of("history", cwd=below) == "0 runs\n"
    assert list(below.iterdir()) == []
    (state.parent / "testtape.toml").touch()
    assert history(cwd=below)["runs"] == 2


def test_inputs_are_used_alone_and_leave_no_index(state, tmp_path):
    of_tapes = history(state / "tapes", state / "tapes/a.tape", cwd=tmp_path)
    assert not (state / "history.sqlite").exists()
    assert of_tapes == history("--state", state)
    (tmp_path / "1.trx").write_text(trx(1, A=("Passed", 1)))
    (tmp_path / "2.trx").write_text(trx(2, A=("Failed", 1)))
    assert names(history("2.trx", "1.trx", cwd=tmp_path)["newly_failing"]) == ["Tax.A"]


def test_the_index_follows_the_tapes(state):
    before = history("--state", state)
    shutil.copy(state / "tapes/a.tape", state / "tapes/copy.tape")
    assert history("--state", state) == before
    (state / "tapes/a.tape").unlink()
    assert history("--state", state) == before
    add_tape(state, "copy.tape", trx(3, Slow=("Failed", 2)))
    changed = history("--state", state)
    assert (changed["runs"], names(changed["newly_failing"])) == (2, ["Tax.Slow"])
    assert changed == history("--state", state, "--rebuild")
    (state / "tapes/b.tape").unlink()
    assert names(history("--state", state)["slowest"]) == ["Tax.Slow"]


@pytest.mark.parametrize("damage",
                         ["junk", "cut", "zeros", "PRAGMA user_version = 99", "DROP TABLE verdicts",
                          "PRAGMA user_version = 1"])
def test_a_damaged_index_is_rebuilt_in_silence(state, damage):
    before = history("--state", state)
    index = state / "history.sqlite"
    whole = index.read_bytes()
    forms = {"junk": b"junk" * 999, "cut": whole[:5000], "zeros": whole[:4096].ljust(len(whole), b"\0")}
    if damage in forms:
        index.write_bytes(forms[damage])
    else:
        with closing(sqlite3.connect(index)) as database:
            database.executescript(damage)
    assert history("--state", state) == before


def test_an_index_that_cannot_be_written_costs_only_a_warning(state):
    (state / "history.sqlite/in-the-way").mkdir(parents=True)
    done = testtape("history", "--json", "--state", state)
    assert json.loads(done.stdout)["runs"] == 2
    assert "history.sqlite: cannot be written" in done.stderr


def test_a_damaged_tape_is_named_until_it_is_whole(state):
    tape = state / "tapes/a.tape"
    whole = tape.read_bytes()
    tape.write_bytes(whole[:len(whole) // 2])
    for _ in range(2):
        done = testtape("history", "--json", "--state", state)
        assert (done.returncode, json.loads(done.stdout)["runs"], done.stderr.count("a.tape")) == (0, 1, 1)
    tape.write_bytes(whole)
    assert history("--state", state)["runs"] == 2


def test_several_processes_share_an_index(state):
    with ThreadPoolExecutor(6) as pool:
        answers = list(pool.map(lambda i: history("--state", state, *["--rebuild"][:i % 2]), range(12)))
    assert answers == [history(state / "tapes")] * 12


def test_names_stay_text(state):
    name = "A'); DROP TABLE tests; --%\u009b"
    add_tape(state, "it's.tape", trx(3, **{name: ("Passed", 50)}))
    assert names(history("--state", state, "--test", "'); DROP")["results"]) == ["Tax." + name]
    assert history("--state", state, "--test", "S%w")["results"] == []
    assert "\u009b" not in output_of("history", "--state", state)


def test_a_dump_counts_and_a_listing_does_not():
    assert history(*inputs_of("6.3.1/B-limit"))["runs"] == 1
    assert history(dump_of("6.3.1/C-design", "D"))["runs"] == 0


@pytest.mark.parametrize("args, message", [
    (["--limit", "0"], "--limit 0"),
    (["--limit", "many"], "--limit many"),
    (["--state", "nowhere"], "nowhere: there is no such folder"),
    (["missing.tape"], "missing.tape"),
    (["a.tape", "--rebuild"], "inputs are used alone"),
])
def test_wrong_usage(args, message):
    done = testtape("history", *args)
    assert done.returncode == 2 and message in done.stderr
