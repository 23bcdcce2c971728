"""All that a dump holds is in its tape. The expected values come from Python's own XML parser."""

import html
import json
import re
from xml.etree import ElementTree

import pytest

from edits import event, replaced, with_event
from harness import dump_of, output_of, rows_of, run_of, text_of

CASES = ["3.17.0/A-kinds", "5.2.0/A-kinds", "6.3.1/A-kinds", "5.2.0/A", "6.3.1/A"]


@pytest.fixture
def stored(write, tmp_path):
    """The events of a dump, after a round through a tape."""

    def events_of(text):
        output_of("import", write("E.dump", text), "-o", tmp_path / "x.tape")
        rows = rows_of("SELECT * FROM events", tmp_path / "x.tape")
        return [{**row, "data": json.loads(row["data"])} for row in rows]

    return events_of


def engine_events(text):
    contents = re.findall(r"<NUnitTestEvent>\n((?:<!\[CDATA\[.*?\]\]>|.)*?)\n</NUnitTestEvent>", text, re.S)
    return [ElementTree.fromstring(html.unescape(xml) if xml[0] == "&" else xml) for xml in contents]


def pairs(fields):
    return [(field["name"], field["value"]) for field in fields]


def properties_of(node):
    return pairs(child.attrib for child in node.findall("properties/property"))


@pytest.mark.parametrize("case", CASES)
def test_results(case, stored):
    text = text_of(case)
    results = {row["test_id"]: row["data"] for row in stored(text)
               if row["kind"] == "TestFinished" and not row["data"]["restated"]}
    nodes = [node for node in engine_events(text) if node.tag in ("test-case", "test-suite")]
    assert len(results) == len(nodes) > 0
    for node in nodes:
        data = results[node.get("id")]
        for member, path in [("output", "output"), ("message", "failure/message"),
                             ("stack_trace", "failure/stack-trace"), ("reason", "reason/message")]:
            assert data.get(member, "") == node.findtext(path, "")
        assert pairs(data.get("properties", [])) == properties_of(node)
        assert [(file["location"], file.get("name", "")) for file in data.get("attachments", [])] == [
            (file.findtext("filePath"), file.findtext("description", "")) for file in node.iter("attachment")]
        assert data["seconds"] == pytest.approx(float(node.attrib.pop("duration")), abs=1e-9)
        for edge in ("start", "end"):
            assert digits(data[edge]) == digits(node.attrib.pop(f"{edge}-time"))
        for member, attribute in [("id", "id"), ("name", "name"), ("full_name", "fullname"),
                                  ("status", "result"), ("label", "label"), ("parent_id", "parentId"),
                                  ("class_name", "classname"), ("method_name", "methodname"),
                                  ("type", "type")]:
            assert data.get(member, "") == node.attrib.pop(attribute, "")
        payload = data.get("payload", {})
        assert dict(pairs(payload.get("fields", []))) == {
            name: value for name, value in node.attrib.items() if name != "runstate"}
        kept = ElementTree.fromstring(f"<rest>{payload.get('data', '')}</rest>")
        assert assertions_of(kept) == assertions_of(node)


def digits(instant):
    return re.sub(r"\D", "", instant).ljust(21, "0")


def assertions_of(node):
    return [(one.attrib, one.findtext("message"), one.findtext("stack-trace"))
            for one in node.findall("assertions/assertion")]


@pytest.mark.parametrize("case", CASES[:3])
def test_live_output_and_messages(case, stored):
    text = text_of(case)
    rows, nodes = stored(text), engine_events(text)
    expected = [(node.get("stream"), node.text) for node in nodes if node.tag == "test-output"]
    assert [(row["data"]["stream"], row["text"]) for row in rows if row["kind"] == "Output"] == expected != []
    messages = [ElementTree.fromstring(row["text"]).text for row in rows
                if row["kind"] == "Opaque" and row["text"].startswith("<test-message")]
    assert messages == [node.text for node in nodes if node.tag == "test-message"]


@pytest.mark.parametrize("case", ["3.17.0/list", "6.3.1/list"])
def test_tree_of_a_listing(case, stored):
    text = text_of(case, "D")
    root = ElementTree.fromstring(text)
    parents = {child: parent for parent in root.iter("test-suite") for child in parent}
    found = [row["data"] for row in stored(text) if row["kind"] == "TestFound"]
    assert [(one["full_name"], one.get("parent_id"), pairs(one.get("properties", []))) for one in found] == [
        (node.get("fullname"), parents.get(node, {}).get("id"), properties_of(node))
        for node in root.iter() if node.tag in ("test-suite", "test-case")]


def test_environment_settings_and_timed_entries(stored):
    text = text_of("6.3.1/B-verbose")
    rows = stored(text)
    facts = {(row["name"], row["text"]) for row in rows if row["kind"] == "Fact"}
    environment = ElementTree.fromstring(re.search("<environment .*/>", text)[0])
    assert set(environment.attrib.items()) <= facts
    assert set(re.findall("<setting name='(.*?)' value='(.*?)'", text)) <= facts
    logs = re.findall(r"<EngineLog>(\S+) - (.*?)</EngineLog>", text)
    assert logs and set(logs) <= {(row["clock"], row["data"].get("text")) for row in rows}


def test_selected_tests_keep_both_names_and_their_id(stored):
    text = text_of("6.3.1/C")
    rows = [row["data"] for row in stored(text) if row["kind"] == "TestRequested"]
    assert [f"{row['name']} : {row['full_name']} : {row['id']}" for row in rows] == re.findall(
        r"(?m)^   (.* : [-0-9a-f]{36})$", text)
    assert len(rows) == 14


def test_an_event_keeps_its_line(stored):
    text = text_of("6.3.1/A")
    lines = text.split("\n")
    rows = [row for row in stored(text) if row["kind"] in ("TestFound", "TestStarted", "TestFinished")]
    assert rows
    for row in rows:
        assert row["test_id"] in lines[row["line"] - 1]


def test_a_result_is_stored_once_though_the_closing_event_repeats_it():
    query = "SELECT test_id FROM events WHERE kind = 'TestFinished' AND NOT json_extract(data, '$.suite')"
    ids = [row["test_id"] for row in rows_of(query, dump_of("6.3.1/A-kinds"))]
    assert len(ids) == len(set(ids)) == 65


def in_closing_event(old, new):
    def edit(text):
        closing = event(text, "<test-run")
        return replaced(text, closing, replaced(closing, old, new, 1))

    return edit


def once(old, new):
    return lambda text: replaced(text, old, new, 1)


NOVELTIES = {
    "entry": once("<VSTest input/>", "<Future>NOVEL</Future>\n<VSTest input/>"),
    "empty-entry": once("<VSTest input/>", "<Future what='NOVEL'/>\n<VSTest input/>"),
    "comment": once("<VSTest input/>", "<!-- NOVEL -->\n<VSTest input/>"),
    "attribute-of-an-entry": once("<RunningBy>", "<RunningBy what='NOVEL'>"),
    "text-above": lambda text: "NOVEL\n" + text,
    "text-below": lambda text: text + "\nNOVEL\n",
    "event": lambda text: with_event(text, "<future a='1'><inner>NOVEL</inner></future>"),
    "attribute-of-output": lambda text: with_event(text, "<test-output what='NOVEL'>x</test-output>"),
    "attribute-of-the-tree": once("<test-run ", "<test-run what='NOVEL' "),
    "attribute-of-a-suite": once("<test-suite ", "<test-suite what='NOVEL' "),
    "attribute-of-a-case": once("<test-case ", "<test-case what='NOVEL' "),
    "attribute-of-a-property": once("<property ", "<property what='NOVEL' "),
    "attribute-of-a-setting": once("<setting ", "<setting what='NOVEL' "),
    "attribute-of-the-settings": once("<settings>", "<settings what='NOVEL'>"),
    "attribute-of-a-start": once("<start-test ", "<start-test what='NOVEL' "),
    "run-state": once("runstate='Runnable' seed", "runstate='NOVEL' seed"),
    "element-in-a-case": once("</test-case>", "<future>NOVEL</future></test-case>"),
    "element-after-the-cases": once("</test-suite>", "<future>NOVEL</future></test-suite>"),
    "element-in-the-closing-event": in_closing_event("</test-run>", "<future>NOVEL</future></test-run>"),
    "result-that-differs-at-the-close": in_closing_event("<test-case ", "<test-case what='NOVEL' "),
}


@pytest.mark.parametrize("novelty", NOVELTIES)
def test_what_a_later_adapter_adds_is_kept_and_harms_nothing(novelty, stored):
    text = NOVELTIES[novelty](text_of("5.2.0/B-name"))
    assert "NOVEL" in json.dumps(stored(text))
    run = run_of("-", stdin=text)
    assert (run["complete"], run["findings"]) == (True, [])
