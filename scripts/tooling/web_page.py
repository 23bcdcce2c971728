"""Builds the page that reads evidence in the browser: the core as WebAssembly, and one file around it."""

import base64
import gzip
import json
from pathlib import Path
from string import Template

from . import CORPORA, REPOSITORY, ToolingError, builds, library_sources, notices, toolchains, web_tools
from .bundle import output_of

WEB = REPOSITORY / "web"
# The name in the address, the title, what it shows, its icon, and its files in corpora/.
SAMPLES = (
    ("solution", "A solution with failures", "The console text of dotnet test on several assemblies.",
     "failed", ("consoles/mtp-solution.txt",)),
    ("crash", "A hang", "Which test was running, and which never started.", "running",
     ("platform/hang-blame/console.txt", "platform/hang-blame/*.trx", "platform/hang-blame/*.dump")),
    ("filter", "A hidden failure", "The console says Passed, since the adapter dropped the filter.",
     "warning", ("runs/6.3.1/B-limit/*.dump", "runs/6.3.1/B-limit/*.runsettings")),
)


def bundled(entry: Path) -> str:
    return output_of("esbuild", entry, "--bundle", "--minify", "--target=es2022", "--log-level=error")


def samples() -> str:
    def files_of(patterns: tuple[str, ...]) -> dict[str, str]:
        found = [sorted(CORPORA.glob(pattern)) for pattern in patterns]
        if not all(found):
            raise ToolingError(f"corpora/ lacks a file of the sample {patterns}")
        return {path.name: path.read_bytes().decode() for paths in found for path in paths}

    return json.dumps([{"name": name, "title": title, "shows": shows, "icon": icon, "files": files_of(files)}
                       for name, title, shows, icon, files in SAMPLES])


def notices_of_page() -> str:
    (emscripten,) = toolchains.emscripten().parent.glob("lib/emscripten-*/LICENSE")
    return notices.joined(
        notices.of_sources(library_sources.OF_CORE, library_sources.FOLDER)
        | notices.of_packages(notices.IN_CORE)
        | {"Emscripten": emscripten,
           "Graphviz, as Viz.js has built it (https://github.com/mdaines/viz-js)":
               notices.DOCUMENTS / "graphviz/copyright"})


def write_page(core: Path, page: Path) -> Path:
    """web/drop/assets.ts unpacks the assets."""
    web_tools.install_npm_packages()
    texts = {
        "worker": output_of("esbuild", core / "core.js", "--minify") + bundled(WEB / "drop/worker.ts"),
        "graphviz": bundled(WEB / "drop/graphviz.ts"),
        "report-style": bundled(WEB / "interface/report.css"),
        "report-script": bundled(WEB / "interface/report.ts"),
        "samples": samples(),
        "notices": notices_of_page(),
    }
    assets = {name: text.encode() for name, text in texts.items()}
    assets["core"] = (core / "core.wasm").read_bytes()
    packed = {name: base64.b64encode(gzip.compress(data, mtime=0)).decode() for name, data in assets.items()}
    html = Template((WEB / "drop/index.html").read_text(encoding="utf-8")).substitute(
        style=bundled(WEB / "drop/drop.css"), script=bundled(WEB / "drop/main.ts"),
        assets="\n".join(f'<script type="text/plain" id="{name}-asset">{text}</script>'
                         for name, text in packed.items()))
    page.parent.mkdir(parents=True, exist_ok=True)
    page.write_text(html, encoding="utf-8")
    return page


def make(page: Path) -> Path:
    return write_page(builds.web(), page)
