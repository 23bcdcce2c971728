"""reqnroll/resolveTestTargets, on really generated code and on that of other providers."""

import os
import shutil

import pytest

from bakery import ROW_METHODS, TILL, edit, stage
from rpc import Client


@pytest.fixture
def client(tmp_path):
    with Client(tmp_path) as started:
        yield started


@pytest.fixture
def till(tmp_path):
    return stage(tmp_path / "Bäckerei 100%", "rows") / "Features/Till.feature"


def code_of(feature):
    return feature.with_suffix(".feature.cs")


def target(method, parameterized=False, arguments=None, index=None, type=TILL):
    return {"declaringTypeFullName": type, "methodName": method, "isParameterized": parameterized,
            "rowArguments": arguments, "rowIndex": index}


def test_a_scenario_has_one_target_on_each_of_its_lines(client, till):
    for line in range(8, 19):
        assert client.targets(till, line) == [target("Sell")]
    assert client.methods(till, 75) == ["AHookFails"]
    assert [client.targets(till, line) for line in (1, 2, 7, 9999)] == [[]] * 4
    assert client.methods(till, 1, {"line": 5, "character": 0}) == ["TheSecondStepFails"]


def test_rows_are_paired_although_ignored_ones_are_left_out(client, till):
    rows = [target("SellSeveral", True, {"count": count, "total": total}, index)
            for index, (count, total) in enumerate([("1", "1"), ("2", "5"), ("10", "10"), ("10", "11")])]
    assert client.targets(till, 20) == client.targets(till, 25) == rows
    assert [client.targets(till, line) for line in (26, 27, 36, 37)] == [[row] for row in rows]
    assert client.targets(till, 27, {"line": 27, "character": 0}) == [rows[1]]
    assert client.targets(till, 32) == []
    assert [row["rowArguments"]["text"] for row in client.targets(till, 39)] == [
        '"open" [InlineData(1)]', "a | b // #line 3"]


def test_a_method_for_each_row(client, tmp_path):
    till = stage(tmp_path, "methods") / "Features/Till.feature"
    assert {line: client.methods(till, line) for line in ROW_METHODS} == ROW_METHODS
    assert client.targets(till, 37) == [target("SellSeveral_LargeOrders_Variant1")]


def test_no_targets_without_a_document_or_a_build(client, tmp_path):
    till = stage(tmp_path) / "Features/Till.feature"
    for uri in till, till.with_name("No.feature"), tmp_path / "Steps.cs", "untitled:A.feature":
        assert client.targets(uri, 3) == []


@pytest.mark.parametrize("rest", ["Scenario: Sell several\n", "Scenario Outline: Sell several\n",
                                  "Scenario Outline: Sell several\n Given a\n Examples:\n"])
def test_rows_that_are_not_in_the_file_give_the_whole_method(client, till, rest):
    till.write_text("Feature: Till\n" + rest)
    assert client.targets(till, 2) == [target("SellSeveral", True)]


def test_an_edit_moves_targets_and_a_new_title_has_none(client, till):
    assert client.methods(till, 8) == ["Sell"]
    edit(till, "  Scenario: Sell\n", "  Scenario: New\n    Given a\n  Scenario: Sell\n")
    edit(till, "| 1     | 1     |\n      | 2     | 5     |", "| 2 | 5 |\n| 1 | 1 |")
    assert [client.methods(till, line) for line in (8, 10)] == [[], ["Sell"]]
    assert [row["rowIndex"] for row in client.targets(till, 22)] == [1, 0, 2, 3]


def test_generated_code_is_read_again_only_when_its_time_changes_or_on_refresh(client, till):
    def rename(old, new):
        before = code_of(till).stat()
        code_of(till).write_bytes(code_of(till).read_bytes().replace(b"Task %b(" % old, b"Task %b(" % new))
        os.utime(code_of(till), ns=(before.st_atime_ns, before.st_mtime_ns))

    assert client.methods(till, 8) == ["Sell"]
    rename(b"Sell", b"Vend")
    edit(till, "Three steps", "Some steps")
    assert client.methods(till, 8) == ["Sell"]
    os.utime(code_of(till), (1, 1))
    assert client.methods(till, 8) == ["Vend"]
    rename(b"Vend", b"Hawk")
    client.ask("reqnroll/refresh")
    assert client.methods(till, 8) == ["Hawk"]


def test_the_newest_code_below_obj(client, till):
    for age, configuration in enumerate(["Release", "Debug"]):
        copy = till.parents[1] / "obj" / configuration / "net10.0/Features/Till.feature.cs"
        copy.parent.mkdir(parents=True)
        shutil.copy(code_of(till), copy)
        edit(copy, "Task Sell(", f"Task Sell{configuration}(")
        os.utime(copy, (9 - age, 9 - age))
    assert client.methods(till, 8) == ["Sell"]
    code_of(till).unlink()
    assert client.methods(till, 8) == ["SellRelease"]


OUTLINE = """Feature: F
Scenario Outline: A "long" títle
  Given <n>
  @ignore
  Examples:
    | n |
    | 1 |
  Examples:
    | n |
    | 2 |
"""
CODE = r'''// class Wrong {
namespace My.Specs;
[Fixture("class Wrong {")] public partial class FFeature {
    /* [Fact] void Wrong() { new ScenarioInfo("A \"long\" títle"); } */
    string text = @"}"" #line 2
#line 2
    [Fact] void Wrong() {"; char brace = '}', quote = '\'';
    %s
    public async Task @Right(%s) {
        var info = new global::Reqnroll.ScenarioInfo("A \"lo" +
            @"ng"" " + "t\u00EDtle", null);
    }
}'''
NEW, OLD = "string n, string @__pickleIndex, string[] exampleTags", "string n, string[] exampleTags"
PROVIDERS = {
    "NUnit": ('[NUnit.Framework.TestAttribute()] [NUnit.Framework.TestCaseAttribute("1", "0", null,\n'
              'IgnoreReason="a, (b")] [NUnit.Framework.TestCaseAttribute("2", "1", null)]', NEW, 1),
    "TUnit": ('[Test, Arguments("1", "0", new string[] {"ignore", "x"}), Arguments("2", "1", null)]', NEW, 1),
    "xUnit 3": ('[Xunit.TheoryAttribute] [global::Xunit.InlineData("2", "1", new string[0])]', NEW, 0),
    "MSTest": ('[TestMethod("[DataRow(3)]")] [DataRowAttribute("2", "1", null, DisplayName="A(2)")]', NEW, 0),
    "MSTest on Reqnroll 2": ('[TestMethod] [DataRow("2", null, null)]',
                             "string n, string notUsed6248, string[] exampleTags", 0),
    "NUnit on Reqnroll 2": ('[Test] [TestCase("1", null)] [TestCase("2", null)]', OLD, 1),
    "unknown": ('[Test] [Row("2")]', OLD, None),
}


@pytest.mark.parametrize("attributes, parameters, index", PROVIDERS.values(), ids=PROVIDERS)
def test_each_provider_among_strings_and_comments(client, write, attributes, parameters, index):
    write("F.feature.cs", CODE % (attributes, parameters))
    arguments = None if index is None else {"n": "2"}
    assert client.targets(write("F.feature", OUTLINE), 10) == [
        target("Right", True, arguments, index, "My.Specs.FFeature")]


def test_generated_code_cut_anywhere_is_an_error_and_no_crash(client, till):
    whole = code_of(till).read_bytes()
    place = {"line": 7, "character": 0}
    for size in range(0, len(whole) - 200, 397):
        code_of(till).write_bytes(whole[:size])
        answer = client.ask("reqnroll/resolveTestTargets",
                            {"textDocument": {"uri": till.as_uri()}, "range": {"start": place, "end": place}})
        assert "Till.feature.cs: line " in answer["error"]["message"]
