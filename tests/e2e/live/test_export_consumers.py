"""Exports against their published schemas and real consumers, which come from npm."""

import json
import subprocess
from pathlib import Path

import jsonschema
import pytest

import npm
from exports import exported
from harness import ROOT, RUNS

HIDDEN = ROOT / "corpora/platform/limit-hidden-failure"
INPUTS = [HIDDEN, RUNS / "6.3.1/A-kinds", *(ROOT / "corpora").glob("platform/crash-*"),
          ROOT / "corpora/platform/no-match", ROOT / "corpora/mtp/xunit3",
          ROOT / "corpora/consoles/detailed.txt"]


@pytest.fixture(scope="module")
def modules():
    return npm.installed("ctrf@0.3.0", "@opentelemetry/otlp-transformer@0.57.2",
                         "@paulirish/trace_engine@0.0.71")


def consumed(modules, name, text):
    command = ["node", Path(__file__).with_name("consumers.mjs"), modules, name]
    done = subprocess.run(command, input=text, stdout=subprocess.PIPE, text=True, check=True)
    return json.loads(done.stdout)


@pytest.mark.parametrize("evidence", INPUTS, ids=lambda path: path.name)
def test_ctrf_fits_its_schema(modules, evidence):
    schema = json.loads((modules / "ctrf/dist/ctrf-schema-0.0.json").read_text())
    report = json.loads(exported("ctrf", evidence))
    jsonschema.validate(report, schema)
    assert report["results"]["summary"]["tests"] == len(report["results"]["tests"])


@pytest.mark.parametrize("evidence", INPUTS, ids=lambda path: path.name)
def test_otlp_loses_nothing_in_the_protocol_of_opentelemetry(modules, evidence):
    text = exported("otlp", evidence)
    assert consumed(modules, "otlp", text) == json.loads(text)


def test_a_trace_viewer_shows_the_hidden_failure_on_a_track_of_its_own(modules):
    tracks = {name: track for track, name in consumed(modules, "perfetto", exported("perfetto", HIDDEN))}
    assert tracks["Greenhouse.Climate.HeaterTests.StartsBeforeFrost"].endswith("never reported")
    assert len([track for name, track in tracks.items() if "Watering" in name and "never" not in track]) == 5
