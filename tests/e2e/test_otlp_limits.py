"""An OpenTelemetry collector reads lines of up to 1 MiB from a file, and requests of up to 20 MiB."""

import json
from collections import Counter

from exports import otlp_tests, spans_of
from harness import output_of

MIB = 1 << 20


def exported_lines(write, cases):
    results = write("junit.xml", f'<testsuite name="s">{cases}</testsuite>')
    text = output_of("export", "--format", "otlp", results)
    lines = text.rstrip("\n").split("\n")
    assert max(len(line.encode()) for line in lines) < MIB
    return text, lines


def test_a_small_export_is_one_request(write):
    assert len(exported_lines(write, '<testcase classname="c" name="t"/>')[1]) == 1


def test_a_large_export_is_a_request_on_each_line_and_one_trace(write):
    cases = "".join(f'<testcase classname="c" name="t{i}"/>' for i in range(6000))
    text, lines = exported_lines(write, cases)
    assert len(lines) > 2
    assert all(json.loads(line)["resourceSpans"][0]["resource"]["attributes"] for line in lines)
    assert Counter(otlp_tests(text)) == {(f"c.t{i}", "passed"): 1 for i in range(6000)}
    root, *spans = spans_of(text)
    assert {(span["traceId"], span["parentSpanId"]) for span in spans} == {(root["traceId"], root["spanId"])}


def test_a_failure_that_is_larger_than_a_line_keeps_its_beginning(write):
    message = "begins " + '☃\\' * 400_000
    failure = f'<failure message="{message}"/>'
    text, _ = exported_lines(write, f'<testcase classname="c" name="t">{failure}</testcase>')
    assert list(otlp_tests(text)) == [("c.t", "failed")]
    assert spans_of(text)[-1]["status"]["message"].startswith(message[:10_000])
