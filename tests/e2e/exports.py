"""Each export, read back by a consumer that we did not write, as (name, outcome) for each test."""

import json
import re
import subprocess
from html.parser import HTMLParser
from xml.etree import ElementTree

import junitparser

from harness import output_of

TRX = {"t": "http://microsoft.com/schemas/VisualStudio/TeamTest/2010"}


def exported(name, *inputs, **options):
    return output_of("export", "--format", name, *inputs, **options)


def junit_tests(text):
    for suite in junitparser.JUnitXml.fromstring(text.encode()):
        for case in suite:
            kinds = {type(result) for result in case.result}
            outcome = "failed" if kinds - {junitparser.Skipped} else "skipped" if kinds else "passed"
            yield (case.name if case.classname == suite.name else f"{case.classname}.{case.name}"), outcome


def trx_tests(text):
    words = {"Passed": "passed", "Failed": "failed"}
    for result in ElementTree.fromstring(text).iterfind("t:Results/t:UnitTestResult", TRX):
        yield result.get("testName"), words.get(result.get("outcome"), "skipped")


def as_three(outcome):
    """JUnit has only these."""
    return outcome if outcome in ("passed", "failed") else "skipped"


def ctrf_tests(text):
    return [(test["name"], as_three(test["status"])) for test in json.loads(text)["results"]["tests"]]


def spans_of(text):
    """With their attributes as a dictionary."""
    spans = [span for line in text.rstrip("\n").split("\n")
             for resource in json.loads(line)["resourceSpans"]
             for span in resource["scopeSpans"][0]["spans"]]
    for span in spans:
        span["attributes"] = {each["key"]: next(iter(each["value"].values())) for each in span["attributes"]}
    return spans


def otlp_tests(text):
    words = {"pass": "passed", "fail": "failed"}
    for attributes in (span["attributes"] for span in spans_of(text)):
        if "test.case.name" in attributes and "testtape.retried" not in attributes:
            yield attributes["test.case.name"], words.get(attributes["test.case.result.status"], "skipped")


def perfetto_tests(text):
    events = json.loads(text)["traceEvents"]
    return [(event["name"], as_three(event["args"]["outcome"])) for event in events
            if event.get("cat") == "test"]


READERS = {"junit": junit_tests, "trx": trx_tests, "ctrf": ctrf_tests, "otlp": otlp_tests,
           "perfetto": perfetto_tests}


def annotations_of(text):
    """(level, properties, message) of each line, decoded as the runner of GitHub Actions does."""
    def decoded(part):
        return re.sub("%(25|0A|0D|3A|2C)", lambda code: chr(int(code[1], 16)), part)

    for line in text.split("\n")[:-1]:
        level, properties, message = re.fullmatch(r"::(error|warning|notice) ([^:]*)::(.*)", line).groups()
        pairs = (pair.split("=", 1) for pair in properties.split(","))
        yield level, {name: decoded(value) for name, value in pairs}, decoded(message)


class Summary(HTMLParser):
    """A job summary, as GitHub's own Markdown library renders it."""

    def __init__(self, path):
        super().__init__()
        self.tags, self.texts = set(), []
        command = ["cmark-gfm", "--unsafe", "-e", "table", "-e", "autolink", "-e", "strikethrough", path]
        self.feed(subprocess.run(command, capture_output=True, text=True, check=True).stdout)

    def handle_starttag(self, tag, attributes):
        self.tags.add(tag)

    def handle_data(self, data):
        self.texts.append(data)
