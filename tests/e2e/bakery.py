"""The Reqnroll project of corpora/reqnroll, and what its real runs must show."""

import json
import shutil

from harness import ROOT, output_of

CORPUS = ROOT / "corpora" / "reqnroll"
MODES = ("rows", "methods")  # With allowRowTests, and without.
TILL = "Bakery.Features.Till_DailyTakingsFeature"

# Read off the feature files and Steps.cs.
FAILED_STEPS = sorted([
    ("Bell.feature", 7, "When the bell rings", "binding error"),
    ("Mise.feature", 6, "ならばthe total is 2", "error"),
    ("Ofen.feature", 19, "Dann the total is 9", "error"),
    ("Ofen.feature", 23, "Dann the total is 4", "error"),
    ("Ofen.feature", 32, "Wenn the drawer jams", "error"),
    ("Till.feature", 5, "When the drawer jams", "error"),
    ("Till.feature", 22, "Then the total is 5", "error"),
    ("Till.feature", 22, "Then the total is 11", "error"),
    ("Till.feature", 63, "When the stock is counted", "pending"),
    ("Till.feature", 68, "When the moon rises", "undefined"),
    ("Till.feature", 83, "Then the total is 1", "error"),
])
STATUSES = {3: "failed", 8: "passed", 20: "failed", 39: "passed", 47: "passed", 58: "passed", 61: "failed",
            66: "failed", 71: "skipped", 76: "failed", 79: "failed", 87: "skipped"}
ROW_METHODS = {
    20: ["SellSeveral_SmallOrders_1", "SellSeveral_SmallOrders_2", "SellSeveral_Later_7",
         "SellSeveral_LargeOrders_Variant0", "SellSeveral_LargeOrders_Variant1"],
    39: ["OneBlock_OpenInlineData1", "OneBlock_ABLine3"],
    47: ["UnnamedBlocks_ExampleSet0_4", "UnnamedBlocks_ExampleSet1_5"],
}


def stage(folder, mode=None):
    """Copies the project, and with a mode, the code that its build generated."""
    shutil.copytree(CORPUS / "project", folder, dirs_exist_ok=True)
    for code in (CORPUS / "runs" / mode).glob("*.cs") if mode else ():
        shutil.copy(code, folder / "Features")
    return folder


def trx_of(mode):
    return CORPUS / "runs" / mode / "results.trx"


def messages_of(mode):
    return CORPUS / "runs" / mode / "messages.ndjson.gz"


def edit(path, old, new):
    text = path.read_text(encoding="utf-8")
    assert old in text
    path.write_text(text.replace(old, new, 1), encoding="utf-8")


def scenarios_of(*args, **options):
    """The scenarios of one feature, by line."""
    (feature,) = json.loads(output_of("scenarios", "--json", *args, **options))["features"]
    return {scenario["line"]: scenario for scenario in feature["scenarios"]}


def failed_steps_in(runs):
    steps = [test["failed_step"] for run in runs for test in run["tests"] if "failed_step" in test]
    return sorted((step["file"].split("/")[-1], step["line"], step["text"], step["status"]) for step in steps)
