"""The inputs that each fuzz target starts from, in the forms of tests/fuzz/targets.hpp."""

import gzip
import json
import re
import runpy
import sqlite3
import struct
import subprocess
import tempfile
import tomllib
from collections.abc import Callable, Iterator
from contextlib import closing
from dataclasses import dataclass
from pathlib import Path

from . import CORPORA, REPOSITORY, find_testtape

Seeds = Iterator[bytes]
OWN = REPOSITORY / "tests" / "fuzz" / "seeds"


@dataclass
class Target:
    seeds: Callable[[], Seeds]
    sources: list[str]  # Of its parsers, for their words.
    longest: int


def content(path: Path) -> bytes:
    return gzip.decompress(path.read_bytes()) if path.suffix == ".gz" else path.read_bytes()


def named(path: Path, text: bytes | None = None) -> bytes:
    return path.name.removesuffix(".gz").encode() + b"\n" + (content(path) if text is None else text)


def found(pattern: str, most: int = 1 << 30) -> list[Path]:
    return [path for path in sorted(CORPORA.rglob(pattern)) if path.stat().st_size <= most]


def pieces(lines: list[bytes], size: int) -> Seeds:
    """Runs of whole lines, each after the first line, by which a file is recognised."""
    piece = b""
    for line in lines[1:]:
        if len(piece) + len(line) > size:
            yield lines[0] + piece
            piece = b""
        piece += line if len(line) <= size else b""
    yield lines[0] + piece


def dumps() -> Seeds:
    for path in found("*.dump", 24000):
        yield named(path)
    for path in found("E_*.dump", 10000):
        beside = [file for kind in ("D_*.dump", "*.runsettings", "*.trx") for file in path.parent.glob(kind)]
        yield b"\f".join(map(named, [path, *beside]))


def console() -> Seeds:
    for path in [*found("console.txt", 6000), *found("consoles/*", 6000), *sorted(OWN.glob("console/*"))]:
        yield named(path)
    for path in found("command.txt")[::8]:
        yield named(path, b"$ " + content(path) + b"Test run for /a/B.dll (.NETCoreApp,Version=v8.0)\n")
    yield from map(named, found("*.runsettings")[::10])


def logs() -> Seeds:
    for path in found("diag/*", 12000):
        yield from (named(path, piece) for piece in pieces(content(path).splitlines(True), 10000))


def results() -> Seeds:
    yield from map(named, found("*.trx", 12000))
    for name, text in runpy.run_path(str(REPOSITORY / "tests/e2e/result_files.py"))["FILES"].items():
        yield f"{name}.xml\n{text}".encode()


def features() -> Seeds:
    for feature in found("*.feature"):
        for code in found(f"{feature.name}.cs"):
            yield named(code)
            both = named(feature) + b"\f" + named(code)
            yield both
            trx = content(code.with_name("results.trx"))
            type_name = re.findall(rb"partial class (\S+)", content(code))[0]
            test_of_type = rb'<UnitTest [^>]*id="([^"]+)"(?:(?!</UnitTest>).)*?%b' % type_name
            for kept in re.findall(test_of_type, trx, re.DOTALL):
                others = rb"\s*<(UnitTestResult|UnitTest|TestEntry) (?![^>]*%b)[^>]*?(/>|>.*?</\1>)" % kept
                yield both + b"\fresults.trx\n" + re.sub(others, b"", trx, flags=re.DOTALL)
    yield from map(named, found("*.feature"))
    for path in found("*.ndjson.gz"):
        yield from (named(path, piece) for piece in pieces(content(path).splitlines(True), 12000))


def filters() -> Seeds:
    cases = (tomllib.loads(content(path).decode()) for path in found("case.toml"))
    texts = {(0, case.get("filter", "").encode()) for case in cases}
    for path in found("*.runsettings"):
        texts |= {(1, text) for text in re.findall(rb"<Where>(.*?)</Where>", content(path))}
    for path in found("E_*.dump"):
        texts |= {(2, text) for text in re.findall(rb"<filter>.{,400}?</filter>", content(path))}
    texts |= {(int(line[:1]), line[2:]) for line in content(OWN / "filters.txt").splitlines()}
    for number, (language, text) in enumerate(sorted(texts)):
        yield bytes([language, number % 256, number * 7 % 256]) + text


def selectors() -> Seeds:
    for line in content(OWN / "selectors.txt").splitlines():
        yield bytes([int(line[:1])]) + line[2:]


def messages() -> Seeds:
    def with_header(text: bytes) -> bytes:
        return b"content-length: %d\r\ncontent-type: application/json\r\n\r\n%b" % (len(text), text)

    texts = (re.findall(rb'\{"Version".*\}', content(path)) for path in found("log.*txt.gz"))
    by_type = {re.findall(rb'"MessageType":"(.*?)"', text)[0]: text for some in texts for text in some
               if len(text) < 4000 and b'"MessageType"' in text}
    for text in by_type.values():
        yield b"\4" + text
        yield b"\1" + bytes([len(text) & 127 | 128, len(text) >> 7]) + text
    for text in content(OWN / "application.ndjson").splitlines():
        yield from (b"\0" + with_header(text) * 2, b"\2" + with_header(text) * 2, b"\5" + text)
    for session in content(OWN / "python.ndjson").split(b"\n\n"):
        payloads = [json.dumps({"params": json.loads(line)}).encode() for line in session.splitlines()]
        yield from (b"\3" + b"".join(map(with_header, payloads)), b"\6" + b"\n".join(payloads))


def projects() -> Seeds:
    for kind, page in ((b"\0", "configuration.md"), (b"\2", "python.md")):
        for example in re.findall(rb"```toml\n(.*?)```", content(REPOSITORY / "docs" / page), re.DOTALL):
            yield kind + example
    yield from (b"\1" + content(path) for path in found("case.toml", 1000)[::4])
    yield from (b"\3NUnit.Where\n" + content(path) for path in found("*.runsettings")[::10])
    yield b'\4{"libraries": {"NUnit/4.6.0": {"type": "package"}, "Tests/1.0.0": {"type": "project"}}}'
    yield (b'\6{"project": {"frameworks": {"net10.0": {"dependencies": {"TUnit": {"version": "[1.0, )"}}}}}, '
           b'"targets": {"net10.0": {"TUnit/1.0": {"dependencies": {"Microsoft.Testing.Platform": "2.0"}, '
           b'"build": {"build/net8.0/a.props": {}}}, "Microsoft.Testing.Platform/2.0": {}}}}')
    yield b"\7dotnet\ntest\nA.sln\n--filter\n(A=1|A=2)&Name~b\n-l\ntrx;LogFileName=a\n--\nA.B=1"
    yield b"\7dotnet\ntest\n--filter-not-class\nA*\n--treenode-filter\n/*/A/B/*[C=1]\n--report-trx"
    yield (b'\x08<coverage><sources><source>/a</source></sources><packages><package name="A"><classes>'
           b'<class filename="b.cs"><lines><line number="1" hits="2"/></lines></class></classes></package>'
           b'</packages></coverage>')
    yield b"\5" + subprocess.run([REPOSITORY / "build/fuzz/bin/minimal_assembly"], capture_output=True).stdout


def maps() -> Seeds:
    units = b"#a\n1\t0\t2\tA.Add()\tA\n2\t2\t0\tA\n\f"
    yield b"\0" + units + b"3\t0\t0\tA.Add()\n4\t1\t0\tB\n\n=1 \n=0 1 \n\nff\t0\t5\towed\tB\n\n"
    records = [(0, b"2\ta"), (5, b""), (3, b"T.a\tT"), (1, struct.pack("<2I", 1, 3)), (7, b"1"), (4, b"T.a")]
    yield b"\1" + units + b"".join(struct.pack("<2I", kind, len(data)) + data for kind, data in records * 2)


def tapes() -> Seeds:
    yield from (content(path) for path in sorted(REPOSITORY.glob("tests/tapes/*.tape")))
    inputs = [*found("E_*.dump", 16000)[::2], *found("console.txt", 3000)[::8], *found("*.trx", 12000)]
    with tempfile.TemporaryDirectory() as scratch:
        tape = Path(scratch, "seed.tape")
        for path in [*inputs, *found("diag/*", 4000)[::3], *sorted(REPOSITORY.glob("tests/tapes/*.tape"))]:
            command = [find_testtape(), "import", str(path), "--force", "-o", str(tape)]
            if subprocess.run(command, capture_output=True).returncode != 0:
                continue  # A console that shows no run.
            with closing(sqlite3.connect(tape)) as database:
                provider, packed = database.execute("SELECT provider, data FROM sessions, blocks").fetchone()
            block = subprocess.run(["zstd", "-d"], input=packed, capture_output=True, check=True).stdout
            yield provider.encode() + b"\n" + block


TARGETS = {
    "logs": Target(logs, ["recorder/vstest/*", "recorder/mtp/*"], 12000),
    "console": Target(console, ["recorder/console/*", "recorder/python/console/*",
                                "analyzers/failure/frames.cpp"], 6000),
    "results": Target(results, ["recorder/results/*"], 12000),
    "messages": Target(messages, ["recorder/*/protocol.cpp", "recorder/mtp/node.*", "live/serve/channel.cpp",
                                  "recorder/python/payloads.cpp", "recorder/python/messages.cpp"], 4000),
    "projects": Target(projects, ["live/run/config.cpp", "analyzers/nunit/regress/case_file.cpp",
                                  "recorder/python/settings.cpp", "recorder/dotnet/marks/*",
                                  "recorder/dotnet/restore/*", "analyzers/dotnet/doctor/request.cpp"], 8000),
    "filters": Target(filters, ["replay/nunit/filters/*", "replay/vstest/*"], 400),
    "selectors": Target(selectors, ["replay/mtp/*", "replay/python/*", "replay/vstest/*"], 400),
    "features": Target(features, ["replay/reqnroll/*", "recorder/reqnroll/*"], 32000),
    "dumps": Target(dumps, ["recorder/nunit/*", "schemas/nunit.hpp"], 24000),
    "maps": Target(maps, ["live/impact/*"], 2000),
    "tapes": Target(tapes, ["schemas/*.hpp"], 32000),
}
