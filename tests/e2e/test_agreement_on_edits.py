"""The commands agree where evidence is edited, cut short or mixed. See also test_agreement.py."""

import json
import re
from collections import Counter

import pytest

from bakery import MODES, messages_of, trx_of
from edits import substituted
from harness import dump_of, output_of, run_of, runs_of, settings_of
from platform_runs import PLATFORM

HIDDEN = PLATFORM / "limit-hidden-failure"


def why(name, *inputs):
    (test,) = json.loads(output_of("why", "--json", name, *inputs))["tests"]
    return test


@pytest.mark.parametrize("method", ["OpensValveWhenSoilIsDry", "DoseFollowsPotSize(5,400)"])
def test_a_result_that_the_trx_file_lacks_was_not_reported(write, method):
    text = (HIDDEN / "results.trx").read_text(encoding="utf-8")
    cut = substituted(text, rf'<UnitTestResult [^>]*testName="{re.escape(method)}"[^>]*/>', "")
    inputs = HIDDEN / "E_Greenhouse.Tests.dll.dump", write("results.trx", cut)
    run, told = run_of(*inputs), why(method, *inputs)
    (test,) = [test for test in run["tests"] if test["name"] == told["name"]]
    assert any(test["name"] in finding["tests"] for finding in run["findings"])
    assert (test["executed"], test["reported"]) == (told["executed"], told["reported"]) == (True, False)
    assert [stage["passed"] for stage in told["stages"]][-1] is False


@pytest.mark.parametrize("case", ["4.2.1/B-limit", "5.2.0/D-limit", "6.3.1/B-limit"])
@pytest.mark.parametrize("flags", [[], ["--json"]], ids=["text", "json"])
def test_why_gives_the_value_of_a_setting_only_if_an_input_states_it(case, flags):
    def values(*inputs):
        text = output_of("why", *flags, "ReadsThermostat", *inputs)
        assert "AssemblySelectLimit" in text
        return set(re.findall(r"AssemblySelectLimit(?: \(| is | of )(\d+)", text))

    assert values(dump_of(case)) == set()
    assert values(dump_of(case), settings_of(case)) == {"3"}


def outcomes_by_run(*inputs):
    return Counter(frozenset(Counter((test["name"], test["outcome"]) for test in run["tests"]).items())
                   for run in runs_of(*inputs))


@pytest.mark.parametrize("order", [1, -1], ids=["messages-first", "messages-last"])
@pytest.mark.parametrize("other", ["mstest-rows/results.trx", "xunit3/console.txt", "crash-xunit"])
def test_cucumber_messages_stay_a_run_beside_the_run_of_another_project(other, order):
    inputs = [messages_of("rows"), PLATFORM / other][::order]
    assert outcomes_by_run(*inputs) == outcomes_by_run(inputs[0]) + outcomes_by_run(inputs[1])


@pytest.mark.parametrize("mode", MODES)
def test_cucumber_messages_join_the_trx_file_of_their_own_run(mode):
    assert outcomes_by_run(messages_of(mode), trx_of(mode)) == outcomes_by_run(trx_of(mode))
