"""A test's name is text in every output, whatever it holds."""

import subprocess
from xml.etree import ElementTree
from xml.sax.saxutils import escape

import pytest

from edits import replaced
from harness import finding_of, output_of, run_of, testtape, text_of

MARKUP = ["<script>a()</script>", '"]; x -> y; //', "</font></td>]]>", "&amp;&#60;&x;", "\\N\\G\\l\\",
          "{0}%s%n", "Dvořák 交響曲 𝄞"]
CONTROLS = ["\x1b[2J\x1b]0;x\x07", "\x9b31m\u202e", "\rX\nerror[x]: y", "\x7f\x08\uffff"]
STEERING = set("\x1b\x07\x9b\u202e\r\x7f\x08\uffff")


def dump_with(name):
    """The name is that of the unreported failure, which both the text and the graph show."""
    xml = escape(name, {"\n": "&#10;", "\r": "&#13;"})
    return replaced(text_of("4.2.1/B-limit"), "Greenhouse.Climate.HeaterTests.StartsBeforeFrost", xml)


def svg_of(name, tmp_path):
    output_of("graph", "-", "-o", tmp_path / "g.svg", stdin=dump_with(name))
    return ElementTree.parse(tmp_path / "g.svg").getroot()


def shown_in(svg):
    return "\n".join(text.text or "" for text in svg.findall(".//{*}text")).replace("\xa0", " ")


@pytest.mark.parametrize("name", MARKUP + CONTROLS, ids=ascii)
def test_json_has_the_exact_name(name):
    assert finding_of(run_of("-", stdin=dump_with(name)), "result-reportable")["tests"][0] == name


@pytest.mark.parametrize("name", MARKUP, ids=ascii)
def test_markup_is_shown_as_it_is(name, tmp_path):
    assert name in output_of("explain", "-", stdin=dump_with(name))
    svg = svg_of(name, tmp_path)
    assert name in shown_in(svg)
    assert [node.tag for node in svg.iter()] == [node.tag for node in svg_of("Plain", tmp_path).iter()]


@pytest.mark.parametrize("name", MARKUP + CONTROLS, ids=ascii)
def test_dot_keeps_its_nodes_and_edges(name, tmp_path):
    def shape(text):
        output_of("graph", "-", "-o", tmp_path / "g.dot", stdin=text)
        done = subprocess.run(["dot", "-Tsvg", tmp_path / "g.dot"], capture_output=True, check=True)
        assert done.stderr == b""
        return [title.text for title in ElementTree.fromstring(done.stdout).findall(".//{*}title")]

    assert shape(dump_with(name)) == shape(dump_with("Plain"))


@pytest.mark.parametrize("name", CONTROLS, ids=ascii)
def test_control_characters_never_reach_the_terminal_or_a_picture(name, tmp_path):
    dump = dump_with(name)
    for command in (["explain"], ["explain", "--all", "--evidence"], ["sql", "SELECT name FROM tests"]):
        text = output_of(*command, "-", stdin=dump)
        assert not STEERING & set(text)
        assert text.count("\n") == output_of(*command, "-", stdin=dump_with("Plain")).count("\n")
    assert not STEERING & set(shown_in(svg_of(name, tmp_path)))


def test_bytes_that_are_not_utf_8_give_valid_output(tmp_path):
    dump = dump_with("BROKEN").encode().replace(b"BROKEN", b"caf\xe9\xff")
    assert "caf\ufffd" in output_of("explain", "-", stdin=dump)
    assert "caf\ufffd" in finding_of(run_of("-", stdin=dump), "result-reportable")["tests"][0]
    output_of("graph", "-", "-o", tmp_path / "g.svg", stdin=dump)
    assert "caf\ufffd" in shown_in(ElementTree.parse(tmp_path / "g.svg").getroot())


def test_a_huge_name_is_shortened(tmp_path):
    name = "Long" * 50_000
    assert len(output_of("explain", "-", stdin=dump_with(name))) < 4000
    assert len(shown_in(svg_of(name, tmp_path))) < 4000


def test_file_names_never_steer_the_terminal(write, tmp_path):
    write("E\x1b[2J.dump", text_of("4.2.1/B-limit"))
    write("other\x1b[2J.bin", bytes(range(256)))
    done = testtape("explain", "--evidence", tmp_path)
    assert done.returncode == 0
    assert "\x1b" not in done.stdout + done.stderr
