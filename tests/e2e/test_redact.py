"""`redact`: the findings that survive it, the names that it makes, and its use of files."""

import json
import re
import sqlite3
from contextlib import closing

import pytest

from bakery import messages_of
from edits import runsettings, with_more_tests
from harness import (ROOT, RUNS, dump_of, output_of, rows_of, run_of, runs_of, settings_of, testtape, text_of)
from redaction import dumps_whose_path_matches, gists_of, leaked, punctuation_of, redact
from result_files import FILES, case, suite

CORPORA = ROOT / "corpora"
CASES = [path.parent for path in sorted(CORPORA.rglob("case.toml")) if "predicted" not in path.parts]
LIMIT = RUNS / "6.3.1/B-limit"


def names_in(*inputs):
    return [test["name"] for test in run_of(*inputs)["tests"]]


@pytest.mark.parametrize("names", [False, True], ids=["plain", "names"])
@pytest.mark.parametrize("path", CASES + sorted(CORPORA.glob("consoles/*")),
                         ids=lambda path: str(path.relative_to(CORPORA)))
def test_the_corpus_keeps_its_findings(tmp_path, path, names):
    tape, said = redact(tmp_path, path, names=names)
    assert gists_of(runs_of(tape)) == gists_of(runs_of(path)) and "likely reason" not in said, said
    assert leaked(tape, ["/builds", "build-host", "builder", "corpora"]) == []


def test_a_folder_of_many_runs_is_paired_as_before(tmp_path):
    inputs = CORPORA / "platform", CORPORA / "mtp", RUNS / "6.2.0"
    assert gists_of(runs_of(redact(tmp_path, *inputs)[0])) == gists_of(runs_of(*inputs))


@pytest.mark.parametrize("names", [False, True])
@pytest.mark.parametrize("kind", FILES)
def test_a_result_file_keeps_its_outcomes(tmp_path, write, kind, names):
    path = write("results.xml", FILES[kind])
    before, after = run_of(path), run_of(redact(tmp_path, path, names=names)[0])
    assert [test["outcome"] for test in after["tests"]] == [test["outcome"] for test in before["tests"]] != []
    assert gists_of([after]) == gists_of([before])


def test_it_says_what_was_removed_what_remains_and_what_survived(tmp_path):
    tape, said = redact(tmp_path, LIMIT)
    assert re.findall(r"^\w+", said, re.M) == ["removed", "replaced", "remains", "findings"]
    assert "NUnit.AssemblySelectLimit" in said and "read them before you post" in said
    assert "3 of 3 survived" in said
    assert names_in(tape) == names_in(LIMIT)


def test_names_are_replaced_unless_a_flag_keeps_them(tmp_path):
    tape = redact(tmp_path, LIMIT, names=True)[0]
    assert set(names_in(tape)).isdisjoint(names_in(LIMIT))
    output_of("redact", "--names", LIMIT, "-o", tmp_path / "flagged.tape")
    assert (tmp_path / "flagged.tape").read_bytes() == tape.read_bytes()
    assert testtape("redact", "--names", "--keep-names", LIMIT, "-o", tmp_path / "both.tape").returncode == 2


@pytest.mark.parametrize("names", [False, True])
def test_cucumber_messages_keep_their_outcomes_and_lose_their_steps(tmp_path, names):
    def outcomes_in(path):
        return [test["outcome"] for run in runs_of(path) for test in run["tests"]]

    tape = redact(tmp_path, messages_of("rows"), names=names)[0]
    assert outcomes_in(tape) == outcomes_in(messages_of("rows")) != []
    assert leaked(tape, ["the drawer jams", "It is stuck"]) == []


def test_the_manual_shows_what_is_printed(tmp_path):
    said = redact(tmp_path, LIMIT.relative_to(ROOT), names=True)[1]
    assert f"{said}```" in (ROOT / "docs/redact.md").read_text(encoding="utf-8")


def test_a_fix_is_still_proved_and_the_model_still_agrees(tmp_path):
    tape = redact(tmp_path, LIMIT, names=True)[0]
    assert "NUnit.AssemblySelectLimit=5" in output_of("explain", tape)
    predicted = json.loads(output_of("replay", "--json", tape, "--set", "NUnit.AssemblySelectLimit=5"))
    assert sum(test["executed"] for test in predicted["runs"][0]["tests"]) == 5


def test_a_filter_that_matched_the_path_is_announced(tmp_path, write):
    inputs = dumps_whose_path_matches(write)
    tape, said = redact(tmp_path, *inputs)
    lost = {each["code"] for each in run_of(*inputs)["findings"]}
    lost -= {each["code"] for each in run_of(tape)["findings"]}
    assert lost and set(re.findall(r"did not survive: \w+\[(.*?)\]", said)) == lost
    assert "likely reason: a filter matched the assembly's path" in said


def test_a_partition_is_announced_only_if_names_change(tmp_path):
    assert "a partition hashes" in redact(tmp_path, RUNS / "6.3.1/W-partition", names=True)[1]
    assert "a partition hashes" not in redact(tmp_path, RUNS / "6.3.1/W-partition")[1]


@pytest.mark.parametrize("pattern, announced", [("Wa.er", True), ("Tests?", True), ("^Wa.*ing$", False)])
def test_a_pattern_of_single_characters_is_announced(tmp_path, write, pattern, announced):
    settings = write("test.runsettings", runsettings(Where=f"test =~ /{pattern}/"))
    said = redact(tmp_path, write("results.xml", FILES["trx"]), settings, names=True)[1]
    assert ("a regular expression depends on single characters" in said) == announced


def renamed(tmp_path, write, names, **settings):
    """The new names of tests with these names, and the new values of these settings."""
    results = write("results.xml", suite(*(case(name) for name in names)))
    text = runsettings(**settings).replace("&", "&amp;")
    if "TestCaseFilter" in settings:
        text = text.replace("NUnit>", "RunConfiguration>")
    tape = redact(tmp_path, results, write("test.runsettings", text), names=True)[0]
    rows = rows_of("SELECT kind, text, data FROM events WHERE kind IN ('TestFinished', 'Fact')", tape)
    tests = [json.loads(row["data"]) for row in rows if row["kind"] == "TestFinished"]
    return [test["name"] for test in tests if not test["suite"]], [row["text"] for row in rows][-1]


WORDS = ["WateringTests", "waterFall", "WATER", "Catering", "Watering2", "Rewatering_12", "Ring123", "Qaaa",
         "qaab", "Größe", "GRÖSSE", "größeRing", "Wat.Ering", "x901", "Ring.Water"]


@pytest.mark.parametrize("fragments", [
    ["Water"], ["Water", "tering", "ring"], ["12", "23", "g1"], ["ing.Wat"], ["Größ", "ßeR"],
    ["a", "at", "Q"], ["waterfall", "erF"],
], ids=str)
def test_a_fragment_matches_just_the_names_that_it_matched(tmp_path, write, fragments):
    names, text = renamed(tmp_path, write, WORDS, TestCaseFilter="|".join(f"Name~{f}" for f in fragments))
    for old, new in zip(fragments, text.replace("Name~", "").split("|"), strict=True):
        assert [new in name for name in names] == [old in name for name in WORDS]
        assert [new.lower() in name.lower() for name in names] == [old.lower() in n.lower() for n in WORDS]
    assert len(set(names)) == len(WORDS)
    assert {name.lower() for name in names}.isdisjoint(word.lower() for word in WORDS)
    assert list(map(punctuation_of, names)) == list(map(punctuation_of, WORDS))
    assert [name.isidentifier() for name in names] == [word.isidentifier() for word in WORDS]


def test_every_casing_of_a_word_stays_distinct_and_equal(tmp_path, write):
    casings = ["".join(c.upper() if n >> i & 1 else c for i, c in enumerate("basket")) for n in range(64)]
    names, _ = renamed(tmp_path, write, casings, Where="cat == Slow")
    assert len(set(names)) == 64 and len({name.lower() for name in names}) == 1


def test_notation_stays_in_a_name(tmp_path, write):
    (name,), _ = renamed(tmp_path, write, [r"Box`1.Opens(\u001flid\nhinge, 25)"], Where="cat == Slow")
    assert re.fullmatch(r"Q\w{3}`1\.Q\w{3}\(\\u001fq\w{3}\\nq\w{3}, 9\d\d\)", name)


@pytest.mark.parametrize("setting, old, new", [
    ("TestCaseFilter", "(TestCategory=Slow | Priority != 7)&Team~Red",
     "(TestCategory=W | Priority != N)&W~W"),
    ("TestCaseFilter", r"FullyQualifiedName=Cart.Adds\(Name\=5\)", r"FullyQualifiedName=W.W\(W\=N\)"),
    ("TestCaseFilter", "((Name=Cart&&|Lone)=", "((Name=W&&|W)="),
    ("TestCaseFilter", "TestCategory=None|partition=1/3", "TestCategory=None|partition=1/3"),
    ("Where", "cat == Slow and not (test =~ /^Cart\\\\.[A-Z]{2}/ or Team != 'or')",
     "cat == W and not (test =~ /^W\\\\.[A-Z]{2}/ or W != 'W')"),
    ("Where", "partition == 2/5 && id == 0-1004 || method == name",
     "partition == 2/5 && id == 0-1004 || method == W"),
    ("Where", "test == 'Cart.Unclosed", "test == 'W.W"),
])
def test_a_filter_keeps_its_syntax(tmp_path, write, setting, old, new):
    text = renamed(tmp_path, write, ["Cart"], **{setting: old})[1]
    assert re.sub(r"\b9\d\d\b", "N", re.sub(r"\b([Qq]\w{3})+\b", "W", text)) == new


def test_filter_xml_keeps_its_form_and_the_explicit_clause(tmp_path):
    def filters_in(*inputs):
        return [row["text"] for row in rows_of("SELECT text FROM events WHERE kind = 'Selection'", *inputs)]

    source = dump_of("6.3.1/B-explicit-mixed")
    before, after = filters_in(source), filters_in(redact(tmp_path, source, names=True)[0])
    assert list(map(punctuation_of, after)) == list(map(punctuation_of, before)) and after != before
    assert any("<not><prop name='Explicit'>true</prop></not>" in text for text in after)


def test_twenty_thousand_names_stay_apart(tmp_path, write):
    dump = write("E_Greenhouse.Tests.dll.dump", with_more_tests(text_of("5.2.0/A"), 20_000))
    assert len(set(names_in(redact(tmp_path, dump, names=True)[0]))) == len(set(names_in(dump))) > 20_000


def test_the_same_inputs_give_the_same_tape(tmp_path):
    first = redact(tmp_path, LIMIT, names=True)[0].read_bytes()
    assert redact(tmp_path, LIMIT, names=True)[0].read_bytes() == first


def test_every_key_is_declared_with_a_class():
    spaces = r"^namespace (fact|version|shape|topic|field|label|step|kind|payload) \{$(.*?)^\}"
    keys = [key for header in (ROOT / "schemas").glob("*.hpp")
            for _, body in re.findall(spaces, header.read_text(encoding="utf-8"), re.M | re.S)
            for key in re.findall(r"string_view (\w+) =\s*(\S+)", body)]
    assert len(keys) > 100 and [name for name, value in keys if value.startswith('"')] == []


def test_an_unknown_provider_keeps_only_its_tests(tmp_path):
    tape = tmp_path / "foreign.tape"
    output_of("import", dump_of("6.3.1/B-limit"), "-o", tape)
    with closing(sqlite3.connect(tape)) as database, database:
        database.execute("UPDATE sessions SET provider = 'inhouse-runner'")
        database.execute("UPDATE sources SET kind = 'inhouse-format'")
    mixed, said = redact(tmp_path, tape, CORPORA / "consoles/detailed.txt")
    kinds = {row["kind"] for row in rows_of("SELECT kind FROM events WHERE file NOT LIKE '%.txt'", mixed)}
    assert kinds == {"TestFound", "TestStarted", "TestFinished"}
    assert "events of an unknown provider" in said and leaked(mixed, ["inhouse", "/builds"]) == []


def test_no_file_is_replaced_unasked(tmp_path, write):
    output = write("out.tape", "mine")
    done = testtape("redact", LIMIT, "-o", output)
    assert (done.returncode, output.read_text()) == (2, "mine") and "--force" in done.stderr
    output_of("redact", LIMIT, "-o", output, "--force")
    written = output.read_bytes()
    done = testtape("redact", output, "-o", output, "--force")
    assert (done.returncode, output.read_bytes()) == (2, written) and "it is an input" in done.stderr


def test_bad_input_leaves_no_tape(tmp_path, write):
    for path in write("notes.txt", "nothing of use"), tmp_path / "missing", settings_of("6.3.1/B-limit"):
        assert testtape("redact", path, "-o", tmp_path / "out.tape").returncode == 2
    assert not (tmp_path / "out.tape").exists()


def test_letters_that_are_written_as_escapes_are_replaced_too(tmp_path, write):
    (name,), _ = renamed(tmp_path, write, [r"Box.Opens(\u0418\u0432\u0022)"], Where="cat == Slow")
    assert "0418" not in name and "0432" not in name and name.endswith(r"\u0022)")
