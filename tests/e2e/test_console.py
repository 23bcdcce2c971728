"""Console text of real runs: alone, as build servers and editors show it, and with what misleads."""

import json

import pytest

from harness import (ROOT, RUNS, finding_of, rows_of, run_of, runs_of, testtape, undetermined_of,
                     without_places)
from truth import lines_of

CORPORA = ROOT / "corpora"
TIME = "2026-03-01T09:15:02.5451387Z"
DECORATIONS = {
    "azure": f"{TIME} {{}}",
    "github": f"build\tRun tests\t{TIME} {{}}",
    "github-page": "Sun, 01 Mar 2026 09:15:02 GMT {}",
    "teamcity": "[09:15:02] :\t [Step 1/2] {}",
    "jenkins": "[2026-03-01T09:15:02.545Z] {}",
    "gitlab": f"{TIME} 01O {{}}",
    "docker-build": "#12 3.456 {}",
    "docker-compose": "tests-1  | {}",
    "quotation": "> {}",
    "visual-studio": "[3/1/2026 9:15:02 AM Informational] {}",
    "colours": "\x1b[32;1m{}\x1b[0m",
    "colours-in-an-editor": "\u241b[32m{}\u241b[0m",
    "crlf": "{}\r",
}
SAMPLES = ["runs/6.3.1/B-limit", "runs/5.2.0/A-kinds", "platform/no-match", "platform/crash-nunit",
           "platform/hang-blame", "platform/xunit3", "platform/mstest-rows", "mtp/limit-hidden-failure",
           "mtp/crash"]


def console_of(case):
    return (CORPORA / case / "console.txt").read_text(encoding="utf-8")


def read(text):
    return run_of("-", stdin=text)


def test_a_stray_zero_byte_changes_nothing():
    text = console_of("runs/6.3.1/B-limit")
    assert read(text.replace("\n", "\0\n", 2)) == read(text)


def filter_of(run):
    return run["steps"][0]["filter_in"]


def after_command(command, case="runs/6.3.1/B-limit"):
    return f"{command}\n{console_of(case)}"


def outline(run):
    return (run["assembly"], run["complete"], [(test["name"], test["outcome"]) for test in run["tests"]],
            [finding["code"] for finding in run["findings"]], undetermined_of(run))


@pytest.mark.parametrize("decoration", DECORATIONS)
@pytest.mark.parametrize("case", SAMPLES)
def test_prefixes_and_colours_change_nothing(case, decoration):
    text = console_of(case)
    shown = "".join(DECORATIONS[decoration].format(line) + "\n" for line in text.splitlines())
    assert without_places(read(shown)) == without_places(read(text))


@pytest.mark.parametrize("frame", [
    "My tests do not run:\n\n```\n{}```\n\nAny idea?\n",
    "  Determining projects to restore...\n  All projects are up-to-date for restore.\n{}",
    "\ufeff{}",
], ids=["question", "build", "byte-order-mark"])
def test_what_stands_around_it_changes_nothing(frame):
    text = console_of("runs/6.3.1/B-limit")
    assert outline(read(frame.format(text))) == outline(read(text))


@pytest.mark.parametrize("path", sorted(RUNS.glob("*/*/console.txt")),
                         ids=lambda path: str(path.parent.relative_to(RUNS)))
def test_it_claims_no_result_that_the_platform_did_not_get(path):
    done = testtape("explain", "--json", path)
    if done.returncode != 0:
        assert "NUnit Adapter" not in path.read_text(encoding="utf-8")
        return
    tests = [test for run in json.loads(done.stdout)["runs"] for test in run["tests"]]
    for outcome in "passed", "failed":
        real = sum(said.lower() == outcome for _, said in lines_of(path.with_name("reported.txt")))
        assert sum(test["outcome"] == outcome for test in tests) <= real


@pytest.mark.parametrize("case, version", [("3.17.0/B-name", "3.17.0"), ("5.2.0/B-name", "5.2.0"),
                                           ("6.2.0/B-name", "6.2.0"), ("6.3.1/B-name", "6.3.1")])
def test_it_gives_the_version_also_where_the_adapter_misstates_it(case, version):
    assert read(console_of(f"runs/{case}"))["details"]["adapter"]["value"] == version


@pytest.mark.parametrize("command, text", [
    ("$ dotnet test --filter 'Name=A|Name=B'", "Name=A|Name=B"),
    (r'PS C:\shop> dotnet test --filter "Name=A&Name!=B"', "Name=A&Name!=B"),
    (r"C:\shop>dotnet test --filter Name=A^|Name=B", "Name=A|Name=B"),
    ("##[command]/usr/bin/dotnet test Shop.csproj --filter Name=A|Name=B --no-build", "Name=A|Name=B"),
    ("dotnet vstest Shop.dll /TestCaseFilter:Name=A", "Name=A"),
    (r"$ dotnet test --filter Name=A\\\(1\\\)", r"Name=A\(1\)"),
    (r"dotnet test --filter Name=A\(1\)", None),
    ("$ dotnet test --filter Name=A|Name=B", None),
    ('$ dotnet test --filter "Name=$TEST"', None),
    ("$ dotnet test --filter Name=***", None),
])
def test_a_filter_is_taken_only_where_the_shell_leaves_no_doubt(command, text):
    assert filter_of(read(after_command(command))) == text


@pytest.mark.parametrize("matches, setting, warns", [
    (2000, "", False), (2001, "", True), (2001, " -- NUnit.AssemblySelectLimit=2001", False),
    (5, " -- NUnit.AssemblySelectLimit=3", True)])
def test_a_count_of_matches_is_held_against_the_limit(matches, setting, warns):
    command = f"dotnet test --filter 'FullyQualifiedName~Watering'{setting}"
    run = read(after_command(f"$ {command}").replace("5 of 5", f"{matches} of {matches}"))
    assert [finding["code"] for finding in run["findings"]] == ["filter-survives"] * warns
    if warns:
        (needs,) = [entry["needs"] for entry in run["undetermined"] if entry["code"] == "no-widening"]
        assert needs.endswith(f"testtape record -- {command}")


@pytest.mark.parametrize("message", [
    "No test matches the given testcase filter `{}` in {}",
    'Kein Test entspricht dem angegebenen Testfallfilter "{}" in "{}".',
])
def test_the_platforms_message_gives_the_filter_in_any_language(message):
    lines = [message.format("FullyQualifiedName~Tropical", "/builds/greenhouse/bin/Greenhouse.Tests.dll")
             if line.startswith("No test matches") else line
             for line in console_of("platform/no-match").splitlines()]
    run = read("\n".join(lines))
    assert filter_of(run) == "FullyQualifiedName~Tropical"
    assert outline(run) == outline(read(console_of("platform/no-match")))


def test_a_fault_of_the_filter_is_named():
    run = read(console_of("platform/no-match").replace("FullyQualifiedName~Tropical", "Name=Two words"))
    assert "a blank ends a value" in finding_of(run, "dialects-agree")["cause"]


@pytest.mark.parametrize("printed", [
    "  Failed Invented [1 ms]", "The active test run was aborted. Reason: Test host process crashed"])
def test_what_a_test_prints_is_no_result(printed):
    text = console_of("runs/6.3.1/B-limit")
    assert outline(read(text.replace("end of reply", printed))) == outline(read(text))


def test_a_crash_is_no_complete_run():
    run = read(console_of("platform/crash-nunit"))
    assert not run["complete"] and "The bridge gave way" in json.dumps(finding_of(run, "run-complete"))


def test_two_runs_in_one_text_stay_two():
    texts = [console_of("runs/6.3.1/B-limit"), console_of("platform/mstest-rows")]
    assert [outline(run) for run in runs_of("-", stdin="\n".join(texts))] == [outline(read(t)) for t in texts]


@pytest.mark.parametrize("case", SAMPLES)
def test_a_text_that_is_cut_is_never_called_complete(case):
    lines = console_of(case).splitlines()
    for count in range(1, len(lines) // 2):
        done = testtape("explain", "--json", "-", stdin="\n".join(lines[:count]))
        assert done.returncode in (0, 2)
        assert done.returncode == 2 or not any(run["complete"] for run in json.loads(done.stdout)["runs"])


def runs_in(name):
    return {run["assembly"]: run for run in runs_of(CORPORA / "consoles" / f"{name}.txt")}


@pytest.mark.parametrize("name, expected", {
    "mtp-solution": [("Mill.dll", True, []), ("Shop.dll", True, [])],
    "mtp-solution-crash": [("Mill.dll", False, ["run-complete"]), ("Shop.dll", False, ["run-complete"])],
    "mtp-solution-one-empty": [("Mill.dll", True, ["verdict-explained", "tests-ran"]),
                               ("Shop.dll", True, [])],
    "solution-one-crash": [("Bank.dll", True, []), ("Mill.dll", False, ["run-complete"]),
                           ("Shop.dll", True, [])],
    "solution-mixed": [("", True, []), ("Bank.dll", True, []), ("Mill.dll", True, []),
                       ("Shop.dll", True, [])],
    "detailed": [("Shop.dll", True, [])],
    "where-above-limit": [("Shop.dll", True, [])],
    "blame-hang": [("Edge.dll", False, ["run-complete", "events-paired"])],
}.items())
def test_each_assembly_is_one_run_with_its_own_end(name, expected):
    assert sorted((run["assembly"] or "", run["complete"], [finding["code"] for finding in run["findings"]])
                  for run in runs_of(CORPORA / "consoles" / f"{name}.txt")) == expected


def test_the_most_detailed_text_has_all_results():
    assert len(runs_in("detailed")["Shop.dll"]["tests"]) == 13


def test_a_hang_is_not_called_a_crash():
    assert "hung" in finding_of(runs_in("blame-hang")["Edge.dll"], "run-complete")["message"]


def test_results_that_two_runners_mix_go_to_neither():
    runs = runs_in("solution-mixed")
    assert [len(runs[name]["tests"]) for name in ("Bank.dll", "Mill.dll", "Shop.dll")] == [0, 0, 13]


TEXTS = {**{case: console_of(case) for case in SAMPLES},
         **{path.stem: path.read_text(encoding="utf-8") for path in sorted((CORPORA / "consoles").iterdir())}}


def outlines(text):
    return [outline(run) for run in runs_of("-", stdin=text)]


@pytest.mark.parametrize("name", TEXTS)
def test_wrapping_and_unknown_prefixes_change_nothing(name):
    lines = TEXTS[name].splitlines()
    clean = outlines(TEXTS[name])
    for width in 80, 120:
        assert outlines("".join(line[at:at + width] + "\n" for line in lines
                                for at in range(0, len(line) or 1, width))) == clean, width
    for prefix in "Mar  1 09:15:{:02} agent-3 job[88]: ", "Kiln_Tests_1  | ", "(+{}s) ", "[exec] {1} F ":
        assert outlines("".join(prefix.format(i % 60, "stderr" if i % 4 else "stdout") + line + "\n"
                                for i, line in enumerate(lines))) == clean, prefix


@pytest.mark.parametrize("name", ["platform/crash-nunit", "mtp/crash", "mtp-solution-crash",
                                  "solution-one-crash"])
@pytest.mark.parametrize("lost", [1, 2, 3])
def test_a_crash_shows_without_the_first_lines(name, lost):
    assert testtape("check", "-", stdin="\n".join(TEXTS[name].splitlines()[lost:])).returncode == 1


@pytest.mark.full
def test_a_run_is_found_behind_any_amount_of_other_output(write, tmp_path):
    write("build.log", "  Copying a file to the output folder.\n" * 1_000_000 + TEXTS["mtp/crash"])
    assert testtape("check", tmp_path).returncode == 1


def test_output_that_is_too_long_to_keep_hides_nothing():
    first, rest = TEXTS["platform/crash-nunit"].split("Process terminated.", 1)
    error = "/src/Glaze/Mix.cs(4,9): error CS0103: No such name. [/src/Glaze/Glaze.csproj]\n"
    text = first + "at work\n" * 50_000 + "Process terminated." + rest
    assert outlines(text) == outlines(TEXTS["platform/crash-nunit"])
    assert outlines("at work\n" * 50_000 + error)[0][3] == ["build-succeeds"]
    assert rows_of("SELECT count(*) AS kept FROM events", "-", stdin=text)[0]["kept"] < 50_000
