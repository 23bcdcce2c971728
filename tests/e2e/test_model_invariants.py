"""The invariants that need the model: each fires where it should, and is silent in the case next to it."""

import re

import pytest

from greenhouse import EXPLICIT, WATERING
from harness import dump_of, finding_of, inputs_of, settings_of, text_of, undetermined_of
from test_replay import BY_NAME, TREE, codes, executed, replayed, where

LEGACY = "--set", "NUnit.DiscoveryMethod=Legacy"
LOW_LIMIT = "--set", "NUnit.AssemblySelectLimit=2"
OPENS = "--filter", "Name~Opens"
HALF = where("partition == 2/2")


@pytest.mark.parametrize("code, severity, count, breaks, holds", [
    ("where-used", "error", 2, (*OPENS, *where("cat == Smoke")), (*OPENS, *where("cat == Smoke"), *LEGACY)),
    ("where-used", "error", 2, (*OPENS, *where("cat == Smoke")), (*OPENS, *where("cat != Hardware"))),
    ("dialects-agree", "warning", 3, ("--filter", "TestCategory=smoke"), ("--filter", "TestCategory=Smoke")),
    ("dialects-agree", "warning", 14, ("--filter", "FullyQualifiedName!~Tests.dll"),
     ("--filter", "FullyQualifiedName!~Tests.dll", *LEGACY)),
    ("dialects-agree", "note", 5, ("--filter", "Name=WateringTests"), BY_NAME),
    ("list-equals-run", "note", 1, ("--filter", "Name~Dr|Name~Waits"),
     ("--filter", "Name~Dr|Name~Waits", "--adapter", "6.1.0")),
    ("list-equals-run", "note", 3, ("--filter", "TestCategory=smoke"), ("--filter", "TestCategory=Smoke")),
    ("category-spelling", "warning", 9, ("--filter", "Category=Smoke", *LOW_LIMIT),
     ("--filter", "Category=Smoke")),
    ("category-spelling", "warning", 9, ("--filter", "Category=Smoke", *LOW_LIMIT),
     ("--filter", "TestCategory=Smoke", *LOW_LIMIT)),
    ("partition-exact", "error", 6, (*HALF, *LOW_LIMIT), HALF),
    ("partition-exact", "warning", 0, (*HALF, "--adapter", "4.5.0"), (*HALF, "--adapter", "4.6.0")),
])
def test_an_invariant_of_a_predicted_run(code, severity, count, breaks, holds):
    finding = finding_of(replayed(TREE, *breaks), code)
    assert (finding["severity"], len(finding["tests"])) == (severity, count)
    silent = replayed(TREE, *holds)
    assert code not in codes(silent) + undetermined_of(silent)


def test_a_selection_ignores_where():
    run = replayed(TREE, "--select-from", "-", *where("cat == Smoke"), stdin=WATERING[-1])
    finding = finding_of(run, "where-used")
    assert (finding["severity"], finding["tests"]) == ("warning", WATERING[-1:])


@pytest.mark.parametrize("text", ["Name=a b", r"Name=a\=b", r"TestCategory=a\(b\)", r"Name=T\(1\)x",
                                  r"Name~T\("])
def test_translation_total(text):
    assert finding_of(replayed(TREE, "--filter", text), "translation-total")["severity"] == "error"
    assert "translation-total" not in codes(replayed(TREE, "--filter", text, *LEGACY))


def test_a_filter_that_the_platform_rejects_is_not_the_adapters_fault():
    assert codes(replayed(TREE, "--filter", "Name=a|")) == ["run-complete"]


def test_partitions_are_disjoint_and_complete():
    shards = [executed(replayed(TREE, *where(f"partition == {n}/3"))) for n in (1, 2, 3)]
    assert sorted(sum(shards, [])) == sorted([*executed(replayed(TREE)), EXPLICIT])


@pytest.mark.parametrize("case, cause", [("6.2.0/report-01-escaped-operator", "backslash"),
                                         ("4.5.0/report-07-class-name", "ClassName"),
                                         ("4.5.0/report-14-nested-filter", "nesting")])
def test_dialects_agree_in_a_recorded_run(case, cause):
    assert cause in finding_of(replayed(*inputs_of(case)), "dialects-agree")["cause"]


def test_none_as_a_category_is_not_blamed_on_letter_case():
    run = replayed(TREE, "--filter", "TestCategory=None", "--test-sdk", "18.8.0")
    assert "letter case" not in finding_of(run, "dialects-agree")["cause"]


def test_a_faithful_recording_breaks_no_model_check():
    run = replayed(*inputs_of("6.3.1/B-name"), TREE)
    assert (run["findings"], run["undetermined"]) == ([], [])


def test_explore_replays(write):
    tree = write(TREE.name, text_of("6.3.1/list", "D").replace("PrimesBeforeStart", "PrimesForWatering"))
    run = replayed(*inputs_of("6.3.1/B-name"), tree)
    finding = finding_of(run, "explore-replays")
    assert finding["tests"] == ["Greenhouse.Irrigation.PumpTests.PrimesForWatering"]
    assert (finding["severity"], run["replay"]["divergence"]["step"]) == ("note", "Explore")
    assert "another build" in finding["cause"]


def test_final_replays():
    finding = finding_of(replayed(dump_of("6.3.1/B-name"), settings_of("6.3.1/B-limit")), "final-replays")
    assert (finding["severity"], finding["step"]) == ("note", "CheckFilter")
    assert "AssemblySelectLimit" in finding["cause"]


def test_run_replays(write):
    """The engine runs a test that its list does not name, in place of one that it does."""
    text = text_of("6.3.1/B-name")
    last = text.index("&lt;start-run")
    renamed = text[:last] + text[last:].replace("WaitsAfterRain", "WaitsAfterSnow")
    stranger = re.search(r"id='([\d-]+)' name='WaitsAfterRain'", text)[1]
    dump = write("E_Greenhouse.Tests.dll.dump", renamed.replace(f"&apos;{stranger}&apos;", "&apos;0-9&apos;"))
    run = replayed(dump, settings_of("6.3.1/B-name"), TREE)
    assert finding_of(run, "run-replays")["step"] == run["replay"]["divergence"]["step"] == "EngineRun"


def test_run_replays_holds_the_count_at_the_start(write):
    text = text_of("6.3.1/B-name")
    miscounted = text.replace("start-run count=&apos;5&apos;", "start-run count=&apos;6&apos;")
    assert miscounted != text
    run = replayed(write("E_Greenhouse.Tests.dll.dump", miscounted), settings_of("6.3.1/B-name"), TREE)
    assert finding_of(run, "run-replays")["step"] == run["replay"]["divergence"]["step"] == "EngineRun"
