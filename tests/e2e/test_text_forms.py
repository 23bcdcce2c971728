"""A dump or a runsettings file reads the same however it was saved or pasted."""

import codecs

import pytest

from edits import replaced, substituted
from harness import (cites, dump_of, finding_of, run_of, runs_of, settings_of, testtape, text_of,
                     without_places)

CASES = ["3.17.0/B-kinds", "5.2.0/D-limit", "6.3.1/B-limit", "6.3.1/A-kinds", "6.2.0/D"]


def crlf(text):
    return text.replace("\n", "\r\n")


FORMS = {
    "crlf": crlf,
    "mixed-line-ends": lambda text: text.replace(">\n   ", ">\r\n   "),
    "bom": lambda text: codecs.BOM_UTF8 + text.encode(),
    "utf-16-le": lambda text: codecs.BOM_UTF16_LE + crlf(text).encode("utf-16-le"),
    "utf-16-be": lambda text: codecs.BOM_UTF16_BE + text.encode("utf-16-be"),
    "title": lambda text: "Here is my file:\n\n" + text,
    "fence": lambda text: f"It goes wrong.\n\n```xml\n{text}\n```\n\nThank you!\n",
    "final-line-feed": lambda text: text + "\n\n",
}


@pytest.mark.parametrize("form", FORMS)
@pytest.mark.parametrize("case", CASES)
def test_dump_reads_as_the_clean_one(case, form):
    text = text_of(case)
    assert without_places(runs_of("-", stdin=FORMS[form](text))) == without_places(runs_of("-", stdin=text))


@pytest.mark.parametrize("form", FORMS)
def test_settings_read_as_the_clean_ones(form):
    dump, text = dump_of("4.6.0/B-explicit-none"), settings_of("4.6.0/B-explicit-none").read_text()
    run = run_of(dump, "-", stdin=FORMS[form](text))
    assert finding_of(run, "none-means-none")["severity"] == "error"
    assert without_places(run) == without_places(run_of(dump, "-", stdin=text))


@pytest.mark.parametrize("form", ["crlf", "title", "fence"])
def test_evidence_counts_the_lines_of_the_file_as_given(form, write):
    run = run_of(write("paste.txt", FORMS[form](text_of("6.3.1/B-limit"))))
    assert cites(finding_of(run, "result-reportable"), "StartsBeforeFrost", "Failed")


def test_utf_16_without_a_mark_is_named():
    done = testtape("explain", "-", stdin=text_of("6.3.1/A").encode("utf-16-le"))
    assert done.returncode == 2 and "UTF-16 without a byte-order mark" in done.stderr


def test_an_indented_paste_reads_as_the_clean_one():
    text = text_of("6.3.1/B-name")
    indented = "".join("    " + line for line in text.splitlines(keepends=True))
    assert without_places(runs_of("-", stdin=indented)) == without_places(runs_of("-", stdin=text))


def test_no_break_spaces_from_a_web_page_do_not_hide_a_dropped_filter():
    text = replaced(text_of("5.2.0/D-limit"), "   ", "\xa0 \xa0")
    assert len(finding_of(run_of("-", stdin=text), "input-respected")["tests"]) == 7


@pytest.mark.parametrize("case", ["5.2.0/D", "6.3.1/D"])
def test_windows_paths(case):
    folder = "C:\\Users\\Jörg Ü\\new (x86)\\bin\\"
    text, listing = (replaced(text_of(case, kind), "/builds/greenhouse/bin/", folder) for kind in "ED")
    run = run_of("-", stdin=crlf(text + "\n" + listing))
    assert (run["assembly"], run["scenario"], run["complete"]) == ("Greenhouse.Tests.dll", "D", True)
    assert run["findings"] == []


def test_times_of_a_culture_that_parts_them_with_dots():
    text = text_of("6.3.1/C-plain")
    run = run_of("-", stdin=substituted(text, r">19:12:57\.", ">19.12.57.", count=0))
    assert without_places(run) == without_places(run_of("-", stdin=text))


@pytest.mark.parametrize("order", [1, -1], ids=["dump-first", "settings-first"])
def test_one_paste_with_a_dump_and_its_settings(order):
    case = "4.6.0/B-explicit-none"
    parts = [f"```xml\n{text}\n```\n" for text in (text_of(case), settings_of(case).read_text())]
    assert finding_of(run_of("-", stdin="\n".join(parts[::order])), "none-means-none")["severity"] == "error"
