"""The marks against parallel running, as `run --dry-run` reads them from real assemblies."""

import json

import pytest

import workshop
from harness import output_of
from marked_suites import SUITES, Bonds, write_suites


@pytest.mark.parametrize("name", [
    pytest.param(name, marks=[] if name == "MarkedXunit" else pytest.mark.full) for name in SUITES])
def test_each_mark_is_read_and_honoured(name, tmp_path):
    workshop.build(write_suites(tmp_path, [name]))
    plan = json.loads(output_of("run", f"{name}/bin/Debug/net10.0/{name}.dll", "--dry-run", "--json",
                                "-j", "16",
                                cwd=tmp_path))
    (suite,) = plan["suites"]
    read = {f"{test['class']}.{test['method']}":
            Bonds(test["tie"] or "", test["alone"], test["splittable"],
                  "Xunit" in name and test["skipped_because"] is not None) for test in suite["tests"]}
    expected = {test: bonds for test, bonds in SUITES[name].bonds.items() if test in read}
    assert len(expected) >= 0.8 * len(SUITES[name].bonds)
    assert {test: read[test] for test in expected} == expected
    for remark in SUITES[name].remarks:
        assert any(remark in reason for reason in suite["reasons"])

    batch_of = {test: batch for batch in plan["batches"] for test in batch["tests"]}
    planned = [test for test in suite["tests"] if test["name"] in batch_of]
    assert all(batch_of[test["name"]]["alone"] for test in planned if test["alone"])
    for tie in {test["tie"] for test in planned} - {None}:
        assert len({id(batch_of[test["name"]]) for test in planned if test["tie"] == tie}) == 1
