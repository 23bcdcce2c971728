"""`--json` follows schemas/report.schema.json."""

import json

import pytest
from jsonschema import Draft202012Validator

from harness import ROOT, all_inputs, dump_of, output_of, testtape, text_of

SCHEMA = json.loads((ROOT / "schemas/report.schema.json").read_text())


def faults_of(report):
    errors = Draft202012Validator(SCHEMA).iter_errors(report)
    return [f"{error.json_path}: {error.message}" for error in errors]


@pytest.fixture
def report():
    return json.loads(testtape("check", "--json", dump_of("6.3.1/B-limit")).stdout)


def test_the_schema_is_one():
    assert list(Draft202012Validator(Draft202012Validator.META_SCHEMA).iter_errors(SCHEMA)) == []


def test_the_corpus_validates():
    assert faults_of(json.loads(output_of("explain", "--json", *all_inputs()))) == []


def test_check_validates(report):
    assert faults_of(report) == []


@pytest.mark.parametrize("part", [slice(60), slice(5000), slice(9000, None)], ids=str)
def test_a_damaged_dump_validates(part):
    assert faults_of(json.loads(output_of("explain", "--json", "-", stdin=text_of("6.3.1/D")[part]))) == []


def test_members_and_fixes_can_be_added(report):
    run = report["runs"][0]
    for member in (report, run, run["tests"][0], run["steps"][0], run["findings"][0]):
        member["added"] = [1]
    run["findings"][0]["fixes"] = [{"anything": "at all"}]
    assert faults_of(report) == []


@pytest.mark.parametrize("array, member, value", [
    ("findings", "severity", "fatal"), ("findings", "fixes", ["text"]), ("findings", "tests", [1]),
    ("tests", "outcome", "Passed"), ("tests", "executed", 1), ("steps", "known", "guessed"),
    ("steps", "steps", [{}]),
])
def test_a_wrong_value_is_rejected(array, member, value, report):
    report["runs"][0][array][0][member] = value
    assert faults_of(report) != []
