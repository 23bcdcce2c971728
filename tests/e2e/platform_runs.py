"""The runs of corpora/platform, which keep their console text, TRX file and diagnostic logs."""

import gzip
import json

from harness import ROOT

PLATFORM = ROOT / "corpora" / "platform"
CASES = sorted(path.name for path in PLATFORM.iterdir())


def summary_of(case):
    return json.loads((PLATFORM / case / "run.json").read_text(encoding="utf-8"))


def runner_log(case):
    return PLATFORM / case / "diag" / "log.txt.gz"


def host_logs(case):
    """In the order of their start."""
    return sorted((PLATFORM / case / "diag").glob("log.host.*"))


def unpacked(path):
    return gzip.decompress(path.read_bytes()).decode()
