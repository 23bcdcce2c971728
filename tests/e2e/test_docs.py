"""The manual against the program: its examples, flags and links. examples.py says how to mark one."""

import re
import shlex
import shutil
import subprocess
from functools import cache
from itertools import groupby, takewhile

import pytest

from examples import FENCED, PAGES, examples, marked, perform, shows, stage
from harness import ROOT, output_of

FLAG = r"(?<![\w-])--?[a-z][\w-]*"
RUN_MARKS = {"sh run", "sh live", "console", "console live"}
each_page = pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)


@cache
def help_of(*words):
    if words and words[0].startswith("scripts/"):
        return subprocess.run([ROOT / words[0], "--help"], capture_output=True, text=True, check=True).stdout
    return output_of(*words, "--help")


def commands():
    return re.findall(r"^  (\w+) ", help_of().partition("Subcommands:")[2], re.MULTILINE)


def flags_of(*words):
    return {flag for names in re.findall(r"^  (-\S+(?:, -\S+)*)", help_of(*words), re.MULTILINE)
            for flag in re.findall(FLAG, names)}


def faults_of_call(program, *words):
    words = list(takewhile(lambda word: word != "--", words))
    if program in ("testtape", "scripts/run"):
        called = list(takewhile(str.isalpha, words[:2]))
        if called and called[0] not in commands():
            return [f"there is no command {called[0]}"]
    elif not program.startswith("scripts/"):
        return []
    elif not (ROOT / program).exists():
        return [f"there is no {program}"]
    elif not words:
        return []
    elif "python3" not in (source := (ROOT / program).read_text()).partition("\n")[0]:
        source += "".join(module.read_text()
                          for module in ROOT.glob(f"{program.replace('/', '/tooling/')}.py"))
        return [f"{program} has no {word}" for word in words if word.startswith("-") and word not in source]
    else:
        called = [program]
    faults = []
    for word, value in zip(words, [*words[1:], ""]):
        if not (flag := re.match(FLAG, word.lstrip("["))):
            continue
        if flag[0] not in flags_of(*called):
            faults.append(f"{' '.join(called)} has no {flag[0]}")
        choices = re.search(rf"^  (?:-\w,)?{flag[0]} :?\{{(.*?)\}}", help_of(*called), re.MULTILINE)
        if choices and re.fullmatch(r"[a-z]+", value) and value not in choices[1].split(","):
            faults.append(f"{flag[0]} does not take {value}")
    return faults


def faults_of_line(line):
    if not re.search(r"\b(testtape\s|scripts/)", line):
        return []
    lexer = shlex.shlex(line, posix=True, punctuation_chars=True)
    lexer.whitespace_split = True
    calls = [[word for word in words if not re.match(r"\w+=", word)]
             for parts, words in groupby(lexer, lambda word: bool(word.strip("();<>|&"))) if parts]
    return [fault for call in calls if call for fault in faults_of_call(*call)]


def prose_of(page):
    return FENCED.sub("", page.read_text(encoding="utf-8"))


@pytest.fixture(scope="module")
def staged(tmp_path_factory):
    return stage(tmp_path_factory.mktemp("staged"))


@pytest.mark.parametrize("example", marked("sh run", "console"), ids=str)
def test_an_example_runs(example, staged, tmp_path):
    perform(example, shutil.copytree(staged, tmp_path / "work", symlinks=True))


@pytest.mark.parametrize("example", marked("", "sh", *RUN_MARKS), ids=str)
def test_an_example_has_only_real_commands_and_flags(example):
    lines = [line for line, _ in example.steps() if example.marks or line.startswith("testtape ")]
    assert [fault for line in lines for fault in faults_of_line(line)] == []


def test_no_mark_is_misspelt():
    assert len(marked(*RUN_MARKS)) > 20
    with_marks = [each for each in examples() if each.marks[1:]]
    assert [str(each) for each in with_marks if " ".join(each.marks) not in RUN_MARKS] == []


@each_page
def test_a_call_in_the_text_is_real(page):
    spans = [span.replace("\n", " ") for span in re.findall(r"`([^`]+)`", prose_of(page))]
    calls = [f"testtape {span}" if span.partition(" ")[0] in commands() else span for span in spans]
    assert [(call, fault) for call in calls if re.match("testtape |scripts/", call)
            for fault in faults_of_call(*call.split())] == []


def test_the_manual_has_each_command_and_flag():
    text = "".join(page.read_text(encoding="utf-8") for page in PAGES)
    table = (ROOT / "docs/commands.md").read_text(encoding="utf-8")
    assert [command for command in commands() if not re.search(rf"\| \[`{command}\b", table)] == []
    told = set(re.findall(FLAG, text)) | {"-h", "--help"}
    assert [(command, names) for command in commands()
            for names in re.findall(r"^  (-\S+)", help_of(command), re.MULTILINE)
            if told.isdisjoint(names.split(","))] == []


def anchors_of(page):
    return {re.sub(r"[^\w -]", "", title).lower().replace(" ", "-")
            for title in re.findall(r"^#+ (.+)", prose_of(page), re.MULTILINE)}


@each_page
def test_links_lead_somewhere(page):
    for link in re.findall(r"\]\(([^):\s]+)\)", prose_of(page)):
        path, _, anchor = link.partition("#")
        target = page.parent / path if path else page
        assert target.exists(), link
        assert not anchor or anchor in anchors_of(target), link


def test_the_readme_leads_to_each_page():
    assert [page.name for page in PAGES[1:] if f"(docs/{page.name}" not in prose_of(PAGES[0])] == []


@pytest.mark.parametrize("line, fault", [
    ("testtape explian run.tape", "there is no command explian"),
    ("cat x | A=1 testtape explain --jsn -  # a note", "explain has no --jsn"),
    ("testtape check --fail-on always x", "--fail-on does not take always"),
    ("scripts/campaign --sead 2", "scripts/campaign has no --sead"),
    ("scripts/test --fast", "scripts/test has no --fast"),
    ("scripts/gone", "there is no scripts/gone"),
])
def test_a_wrong_example_is_caught(line, fault):
    assert faults_of_line(line) == [fault]


def test_shown_output_must_be_whole_unless_it_says_so():
    assert shows("a\n...\nd\n", "a\nb\nc\nd\n")
    assert not shows("a\nb\n", "a\nb\nc\n")
    assert not shows("a\n...\nd\n", "a\nb\nc\n")
