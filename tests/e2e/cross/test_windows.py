"""testtape.exe under Wine: what it makes of evidence, how it starts a command, and its packages."""

import json
import os
import re
import shutil
import subprocess
import threading
import zipfile
from http.server import BaseHTTPRequestHandler, HTTPServer
from xml.etree import ElementTree

import pytest

from harness import ROOT, RUNS, dump_of, output_of, testtape
from hostile_words import WORDS
from installed import package, succeed
from on_wine import echoed
from result_files import TRX
from test_agreement import cases
from tooling import toolchains, wine

pytestmark = pytest.mark.full
OF_WINDOWS = {"advapi32", "bcrypt", "crypt32", "kernel32", "mswsock", "ntdll", "shell32", "ws2_32"}
FAULTY = RUNS / "6.3.1/B-limit"


@pytest.mark.parametrize("case", [path.relative_to(ROOT).as_posix() for path in cases()])
def test_its_json_is_that_of_linux(windows, case):
    ours, theirs = testtape("explain", "--json", case), windows.testtape("explain", "--json", case)
    assert (theirs.returncode, theirs.stdout, theirs.stderr) == (ours.returncode, ours.stdout, ours.stderr)


@pytest.mark.skipif("CONFORMANCE" not in os.environ, reason="CONFORMANCE names no program")
@pytest.mark.parametrize("kind", ["dumps", "selections", "results", "pastes"])
def test_it_agrees_with_runs_from_outside_the_repository(windows, kind):
    script = wine.script_for(windows.program)
    succeed(os.environ["CONFORMANCE"], kind, env=os.environ | {"TESTTAPE": str(script)})


def test_a_tape_of_either_system_gives_the_same_json_on_the_other(windows, folder):
    output_of("import", "corpora/platform", "corpora/mtp", "-o", folder / "linux.tape")
    windows.output_of("import", "corpora/platform", "corpora/mtp", "-o", folder / "windows.tape")
    texts = {read("explain", "--json", name, cwd=folder)
             for read in (output_of, windows.output_of) for name in ("linux.tape", "windows.tape")}
    assert len(texts) == 1 and len(json.loads(texts.pop())["runs"]) > 20


@pytest.mark.parametrize("command", [
    "why StartsBeforeFrost {}", "check {}", "replay {}", "filter Name~Heater {}", "regress {}", "manual",
    "diff {} corpora/runs/6.3.1/A", "export {} --format junit", "export {} --format trx", "--help",
    "export {} --format ctrf", "history --json {}", "sql --json SELECT(json_quote(name))FROM(tests) {}"])
def test_a_command_answers_as_on_linux(windows, command):
    words = command.format(FAULTY.relative_to(ROOT)).split()
    ours, theirs = testtape(*words), windows.testtape(*words)
    assert (theirs.returncode, theirs.stdout) == (ours.returncode, ours.stdout) and ours.stdout


def test_it_writes_each_kind_of_file_and_replaces_it(windows, folder):
    for command, name in [("graph", "ä.svg"), ("report", "ä.html"), ("redact", "ä.tape")] * 2:
        windows.output_of(command, FAULTY, "-o", name, *["--force"] * (command == "redact"), cwd=folder)
    windows.output_of("repro", FAULTY, "-o", "ö", cwd=folder)
    assert "CheckFilter" in "".join(ElementTree.parse(folder / "ä.svg").getroot().itertext())
    assert "no-widening" in output_of("explain", folder / "ä.tape") and list(folder.glob("ö/*.csproj"))
    assert "no-widening" in (folder / "ä.html").read_text(encoding="utf-8")
    refused = windows.testtape("graph", FAULTY, "-o", "ä.png", cwd=folder)
    assert refused.returncode == 2 and ".svg" in refused.stderr
    assert sorted(path.name for path in folder.iterdir()) == ["ä.html", "ä.svg", "ä.tape", "ö"]


def test_it_reads_wildcards_long_paths_archives_code_pages_and_standard_input(windows, folder):
    deep = folder.joinpath(*["größer als 260 Zeichen"] * 14)
    shutil.copytree(FAULTY, deep / "läufe")
    shutil.make_archive(deep / "a", "zip", deep, "läufe")
    (deep / "b.trx").write_bytes(TRX.replace("utf-8", "shift_jis").replace("Größe", "表示").encode("cp932"))
    inside = deep.relative_to(folder)
    assert (windows.output_of("explain", "--json", inside / "?.*", cwd=folder)
            == output_of("explain", "--json", inside / "a.zip", inside / "b.trx", cwd=folder))
    tape = sorted(ROOT.glob("tests/tapes/*.tape"))[-1].read_bytes()
    assert windows.output_of("explain", "-", stdin=tape) == output_of("explain", "-", stdin=tape)


def test_it_reaches_a_history_server(windows):
    class Refusing(BaseHTTPRequestHandler):
        def do_POST(self):
            self.rfile.read(int(self.headers["Content-Length"]))
            self.send_response(503)
            self.end_headers()
            self.wfile.write(b"Closed for stocktaking.")

    with HTTPServer(("127.0.0.1", 0), Refusing) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        done = windows.testtape("history", "--server", f"http://127.0.0.1:{server.server_port}",
                                no_proxy="127.0.0.1")
        server.shutdown()
    assert done.returncode == 2 and "503" in done.stderr


def test_serve_answers(windows):
    request = b'{"jsonrpc": "2.0", "id": 1, "method": "no such method"}'
    framed = b"Content-Length: %d\r\n\r\n%s" % (len(request), request)
    answer = windows.output_of("serve", stdin=framed)
    assert answer == output_of("serve", stdin=framed) and "-32601" in answer


@pytest.mark.parametrize("by_script", [False, True])
def test_a_recorded_command_keeps_its_arguments(windows, folder, by_script):
    shutil.copy(windows.echo, folder / "echo it.exe")
    (folder / "pass on.cmd").write_text('@"%~dp0echo it.exe" %*\r\n', newline="")
    # Wine's cmd expands again what %* has given it, so there no script can pass on a percent sign.
    words = [word for word in WORDS if not by_script or "%" not in word]
    done = windows.testtape("record", "--", "pass on" if by_script else "./echo it", *words, cwd=folder)
    assert echoed(done) == words


def test_what_windows_cannot_pass_on_is_refused(windows, folder):
    (folder / "a.cmd").write_text("@echo started\r\n", newline="")
    for word, reason in [("a\nb", "line break"), ("a" * 9000, "8,191")]:
        done = windows.testtape("record", "--", "a.cmd", word, cwd=folder)
        assert done.returncode != 0 and reason in done.stderr and "started" not in done.stdout


def test_record_keeps_an_exit_code_of_more_than_eight_bits(windows, folder):
    (folder / "a.cmd").write_text(f"@{wine.as_windows(windows.program)} record -- cmd /c exit 1024\r\n"
                                  "@echo code %errorlevel%\r\n", newline="")
    assert "code 1024" in windows.start("cmd", "/c", "a.cmd", cwd=folder).stdout


def test_started_by_cmd_it_quotes_for_cmd(windows):
    line = f"{wine.as_windows(windows.program)} explain {wine.as_windows(FAULTY)}"
    shown = windows.typed_in_cmd(line).stdout
    assert '--filter "FullyQualifiedName~Watering&TestCategory!=Unused"' in shown


def test_the_zip_has_one_program_that_needs_only_windows(windows, folder):
    (packed,) = package("windows", folder)
    assert re.fullmatch(r"testtape-.*-win-x64\.zip", packed.name)
    with zipfile.ZipFile(packed) as files:
        assert [name for name in files.namelist() if name.endswith((".exe", ".dll"))] == ["testtape.exe"]
        files.extractall(folder)
    headers = succeed(toolchains.mingw() / "x86_64-w64-mingw32-objdump", "-p", folder / "testtape.exe").stdout
    libraries = {name.lower() for name in re.findall(r"DLL Name: (?!api-ms-win)(\S+)\.dll", headers)}
    assert {"kernel32"} <= libraries <= OF_WINDOWS
    notices = (folder / "THIRD-PARTY-NOTICES.txt").read_text(encoding="utf-8")
    assert all(name in notices for name in ["curl", "graphviz", "libcli11", "mingw-w64", "Mono.Cecil"])
    assert "no-widening" in windows.start(folder / "testtape.exe", "explain", dump_of("6.3.1/B-limit")).stdout


def test_the_tool_picks_the_platform_and_passes_arguments_on(windows, folder):
    names = [path.name.rsplit(".", 4)[0] for path in package("tool", folder / "feed")]
    assert names == ["testtape", "testtape.linux-x64", "testtape.linux-arm64", "testtape.win-x64"]
    install = ["dotnet", "tool", "install", "testtape", "--source", "feed", "--tool-path"]
    subprocess.run([*install, "linux"], cwd=folder, check=True)
    assert succeed(folder / "linux/testtape", "--version").stdout == output_of("--version")
    done = windows.start(*install, "windows", cwd=folder, NUGET_PACKAGES=wine.as_windows(folder / "nuget"))
    assert done.returncode == 0, done.stdout + done.stderr
    tool = folder / "windows/testtape.exe"
    assert echoed(windows.start(tool, "record", "--", windows.echo, *WORDS, cwd=folder)) == WORDS
