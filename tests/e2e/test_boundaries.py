"""The layout's rules: what each folder may include and do, and that the kernel knows no framework."""

import json
import re
from collections import Counter
from pathlib import Path

import pytest

from harness import ROOT

MAY_INCLUDE = {
    "schemas": set(),
    "engine": {"schemas"},
    "recorder": {"schemas", "engine"},
    "replay": {"schemas", "engine"},
    "analyzers": {"schemas", "engine", "replay"},
    "live": {"schemas", "engine", "recorder", "replay", "analyzers"},
    "cli": {"schemas", "engine", "recorder", "replay", "analyzers", "live"},
}
FRAMEWORKS = re.compile(r"nunit|xunit|mstest|vstest|pytest|unittest|reqnroll|dotnet|\bmtp\b", re.IGNORECASE)
PROVIDERS = {"nunit", "vstest", "dotnet", "platform", "mtp", "results", "console", "reqnroll", "python"}
# No JSON, no processes, no files and no threads: the contracts are values alone.
CONTRACT_HEADERS = {"chrono", "cstdint", "optional", "stdexcept", "string", "variant", "vector"}
# Any other header that is not C++'s own counts as the operating system's.
LIBRARY_HEADERS = re.compile(
    r"(fmt|unicode|spdlog|nlohmann|toml\+\+|flatbuffers|openssl|CLI)/.+|boost/(?!asio|process|interprocess).+"
    r"|(archive|archive_entry|emmintrin|gvc|pcre2|sqlite3|xxhash|zstd|zstd_errors)\.h|pugixml\.hpp"
    r"|(?!csignal)\w+")
SYSTEM_CALLS = re.compile(r"(?<![\w.>])(std::)?(system|popen|getenv|setenv|signal|raise)\(")
WRONG_ON_WINDOWS = re.compile(r"(?<!os::)\b(last_write_time|remove_all|fopen)\(")
LIVE_WORK = re.compile(r"\b(Child|Peer|Fifo|FileLock|run_to_end|run_in_foreground|j?thread)\b")


def sources():
    return {
        path.relative_to(ROOT).as_posix(): path.read_text(encoding="utf-8")
        for folder in MAY_INCLUDE
        for path in (ROOT / folder).rglob("*")
        if path.is_file()
    }


def provider_of(path):
    return next((part for part in re.split(r"[/.]", path) if part in PROVIDERS), None)


def include_faults(path, included):
    folder, target = path.split("/")[0], included.split("/")[0]
    if target != folder and target not in MAY_INCLUDE[folder]:
        yield "points the wrong way"
    if included.endswith(".cpp"):
        yield "compiles a source file twice"
    if provider_of(included) and not provider_of(path) and folder != "cli":
        yield "makes neutral code depend on a provider"
    if path.startswith("engine/contracts/") and not included.startswith("engine/contracts/"):
        yield "makes the contracts depend on more"


def system_faults(path, included):
    if not LIBRARY_HEADERS.fullmatch(included) and not path.startswith("live/os/"):
        yield "reaches the operating system"


def code_faults(path, text):
    code = re.sub(r'"(\\.|[^"\\\n])*"|//.*', "", text)
    if SYSTEM_CALLS.search(code) and not path.startswith("live/os/"):
        yield "reaches the operating system"
    if re.search(r"\b(_WIN32|__linux__)\b", code) and not path.startswith("live/os/"):
        yield "tells the systems apart"
    if path.startswith("live/") and not path.startswith("live/os/") and WRONG_ON_WINDOWS.search(code):
        yield "needs live/os/disk.hpp"
    if LIVE_WORK.search(code) and path.startswith("cli/"):
        yield "does more than parse and wire"


def faults(path, text):
    if path.endswith("pp"):
        yield from code_faults(path, text)
    for included in re.findall(r'^\s*#\s*include\s*"(.+)"', text, re.MULTILINE):
        yield from include_faults(path, included)
    for included in re.findall(r"^\s*#\s*include\s*<(.+)>", text, re.MULTILINE):
        if included.split("/")[0] in MAY_INCLUDE:
            yield from include_faults(path, included)
        elif path.startswith("engine/contracts/") and included not in CONTRACT_HEADERS:
            yield "makes the contracts depend on more"
        else:
            yield from system_faults(path, included)
    neutral = path.endswith("pp") and not provider_of(path) and not path.startswith("cli/")
    kernel = path.startswith("engine/") or path in ("schemas/events.fbs", "schemas/tape.sql")
    if (neutral or kernel) and FRAMEWORKS.search(text):
        yield "names a framework"


def test_no_file_crosses_a_boundary():
    files = sources()
    assert len(files) > 100
    assert [(path, fault) for path, text in files.items() for fault in faults(path, text)] == []


@pytest.mark.parametrize(
    "path, text, fault",
    [
        ("engine/a.cpp", '#include "replay/test_run.hpp"', "points the wrong way"),
        ("replay/a.cpp", '#include "recorder/intake.hpp"', "points the wrong way"),
        ("recorder/a.cpp", "#include <replay/test_run.hpp>", "points the wrong way"),
        ("analyzers/a.cpp", '#include "live/terminal.hpp"', "points the wrong way"),
        ("live/a.cpp", '#include "cli/inputs.hpp"', "points the wrong way"),
        ("engine/a.cpp", "#include <unistd.h>", "reaches the operating system"),
        ("live/run/a.cpp", "#include <csignal>", "reaches the operating system"),
        ("live/dotnet/a.cpp", "#include <boost/asio/ip/tcp.hpp>", "reaches the operating system"),
        ("analyzers/a.cpp", "#include <curl/curl.h>", "reaches the operating system"),
        ("recorder/a.cpp", 'auto home = std::getenv("HOME");', "reaches the operating system"),
        ("live/run/a.cpp", "#ifdef _WIN32", "tells the systems apart"),
        ("live/run/a.cpp", "fs::remove_all(folder);", "needs live/os/disk.hpp"),
        ("cli/a.cpp", "Child child(command);", "does more than parse and wire"),
        ("cli/a.cpp", "std::jthread worker;", "does more than parse and wire"),
        ("engine/a.cpp", '#include "engine/b.cpp"', "compiles a source file twice"),
        ("analyzers/a.cpp", '#include "replay/nunit/tree.hpp"', "makes neutral code depend on a provider"),
        ("engine/contracts/a.hpp", "#include <nlohmann/json.hpp>", "makes the contracts depend on more"),
        ("engine/contracts/a.hpp", '#include "engine/support/a.hpp"', "makes the contracts depend on more"),
        ("engine/contracts/a.hpp", 'constexpr auto id = "NUnit";', "names a framework"),
        ("analyzers/reports/a.cpp", "// as xUnit does", "names a framework"),
    ],
)
def test_the_rules_catch(path, text, fault):
    assert fault in list(faults(path, text))


def sources_of(unit):
    """A unit of the build is a source file, or a generated file that includes those of one folder."""
    if "/Unity/" not in unit:
        return [unit]
    return re.findall(r'^#include "(.+)"', Path(unit).read_text(encoding="utf-8"), re.MULTILINE)


def test_each_source_file_is_compiled_once_into_the_target_of_its_folder():
    commands = json.loads((ROOT / "build/release/compile_commands.json").read_text(encoding="utf-8"))
    compiled = Counter(
        (source.removeprefix(f"{ROOT}/"), re.search(r"-o (\w+)/", entry["command"])[1])
        for entry in commands
        for source in sources_of(entry["file"])
        if not source.startswith(f"{ROOT}/tests/")
    )
    assert compiled == Counter((path, path.split("/")[0]) for path in sources()
                               if path.endswith(".cpp") and not path.startswith("live/os/windows/"))
