"""`filter` explains a filter, or writes one."""

import json
import re
import shlex
from urllib.parse import unquote

import pytest

from greenhouse import EXPLICIT, WATERING
from harness import dump_of, output_of, run_of, testtape
from test_replay import POSTAGE, TREE, executed, replayed

ORCHESTRA = dump_of("6.3.1/A-kinds")


def explained(*args):
    return json.loads(output_of("filter", "--json", *args))["filter"]


def written(*args):
    """The filter as the test platform gets it, once MSBuild has decoded %2C and the like."""
    return unquote(output_of("filter", "--for", *args).removesuffix("\n"))


@pytest.mark.parametrize("args, severity, carets", [
    (["(Name=a"], "error", "^"),
    (["Name=a b"], "error", "      ^"),
    (["TestCategory==A"], "error", "             ^"),
    (["testcategory=Smoke"], "warning", "^^^^^^^^^^^^"),
    (["Name=a&ClassName=b"], "warning", "       ^^^^^^^^^"),
    ([r"Name=T\(a\=b\)"], "warning", "         ^^"),
    (["TestCategory=smoke", TREE], "warning", "             ^^^^^"),
    (["Name=é b"], "error", "      ^"),
    (["cat == a and", "--where"], "error", "            ^")])
def test_a_caret_stands_under_the_fault(args, severity, carets):
    lines = output_of("filter", *args).splitlines()
    assert lines[0].startswith(f"{severity}: ")
    assert lines[1:3] == [f"  {args[0]}", f"  {carets}"]


def test_a_remark_has_its_place_in_json():
    (remark,) = explained("TestCategory=smoke", TREE)["remarks"]
    assert "TestCategory=smoke"[remark["begin"]:remark["end"]] == "smoke"


def test_the_parse_and_the_translation():
    told = explained("Name=a|TestCategory!=b&FullyQualifiedName~c.d")
    assert [(row["depth"], row["text"]) for row in told["parse"]] == [
        (0, "any of"), (1, "Name is a"), (1, "all of"), (2, "TestCategory is not b"),
        (2, "FullyQualifiedName contains c.d")]
    assert told["translation"] == (r"<filter><or><name>a</name><and><not><cat>b</cat></not>"
                                   r"<test re='1'>c\.d</test></and></or></filter>")
    assert told["remarks"] == []


def test_an_adapter_that_does_not_translate():
    told = explained("Name=a b", "--adapter", "3.17.0")
    assert (told["translation"], told["remarks"]) == (None, [])


def test_the_matches_of_each_clause():
    rows = explained("TestCategory=smoke|Name~Opens|Name=PumpTests", TREE)["parse"][1:]
    assert [(row["matches"]["VSTest"], row["matches"]["adapter"]) for row in rows] == [(3, 0), (3, 3), (0, 3)]


def test_where():
    told = json.loads(output_of("filter", "--json", "--where", "cat == Smoke and test =~ Water", TREE))
    assert [row["matches"]["NUnit"] for row in told["filter"]["parse"][1:]] == [3, 5]
    assert told["filter"]["translation"] == (
        "<filter><and><cat>Smoke</cat><test re='1'>Water</test></and></filter>")
    assert executed(told["runs"][0]) == [WATERING[3]]


def test_the_heading_of_the_counts_stands_apart():
    assert "reads it as tests matched" not in output_of("filter", "Name=a", TREE)


def test_for_every_awkward_name():
    ran = executed(run_of(ORCHESTRA))
    awkward = sorted({name for name in ran if not re.fullmatch(r"[\w.]+", name) or ran.count(name) > 1})
    assert len(awkward) > 20
    for name in awkward:
        run = replayed(ORCHESTRA, "--filter", written(name, ORCHESTRA))
        assert executed(run) == [name] * ran.count(name)
    assert sorted(set(executed(replayed(ORCHESTRA, "--filter", written(*awkward, ORCHESTRA))))) == awkward


@pytest.mark.parametrize("adapter", ["3.17.0", "4.1.0", "4.2.1", "6.3.1"])
@pytest.mark.parametrize("name", ["Charges(zone = abroad)", "Weighs (parcel)", "Refuses("])
def test_for_the_names_of_the_reports(adapter, name):
    versions = POSTAGE, "--adapter", adapter, "--framework", "3.13.2"
    run = replayed(*versions, "--filter", written(name, *versions))
    assert executed(run) == [f"Postage.CounterTests.{name}"]


def test_for_more_tests_than_the_limit():
    request = TREE, "--set", "NUnit.AssemblySelectLimit=2"
    assert executed(replayed(*request, "--filter", written(*WATERING, *request))) == WATERING


def test_for_says_why_no_filter_can_and_what_does():
    done = testtape("filter", "--for", EXPLICIT, WATERING[-1], TREE)
    assert (done.returncode, done.stdout) == (2, "") and "explicit" in done.stderr
    settings = shlex.split(done.stderr.partition(": -- ")[2])
    run = replayed(TREE, *(word for setting in settings for word in ("--set", setting)))
    assert executed(run) == [EXPLICIT, WATERING[-1]]


@pytest.mark.parametrize("inputs, words", [([], "Add the project"),
                                           ([dump_of("6.3.1/B-name")], "not proven")])
def test_for_without_the_whole_tree_is_not_proven(inputs, words):
    done = testtape("filter", "--for", WATERING[-1], *inputs)
    assert (done.returncode, done.stdout) == (0, f"FullyQualifiedName={WATERING[-1]}\n")
    assert words in done.stderr


@pytest.mark.parametrize("args, words", [
    ([], "give a filter"), ([" "], "empty"), (["--for", "Dose", TREE], "is in 3 names"),
    (["--for", "WaitsAftreRain", TREE], "Did you mean")])
def test_wrong_usage(args, words):
    done = testtape("filter", *args)
    assert (done.returncode, done.stdout) == (2, "") and words in done.stderr
