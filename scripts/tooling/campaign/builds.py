"""Builds a generated suite and discovers its tests."""

import hashlib
import json
import shutil
from dataclasses import dataclass
from pathlib import Path
from random import Random

from .. import CORPORA, ToolingError, dotnet, runsettings
from . import suite, tree, versions
from .design_mode import Client, Json

# Nothing runs in such an assembly, so only these builds have one.
ASSEMBLY_STATES = {40: "Explicit", 61: 'Ignore("later")'}


@dataclass(frozen=True)
class Build:
    adapter: str
    framework: str
    assembly: Path

    @property
    def folder(self) -> Path:
        return self.assembly.parents[1]

    @property
    def dump_folder(self) -> Path:
        return self.assembly.parent / "Dump"

    @property
    def tree(self) -> Path:
        return self.folder / f"D_{self.assembly.name}.dump"

    def test_cases(self, client: Client, parent_names: bool = False, legacy: bool = False) -> list[Json]:
        """The test cases as the platform discovers them. The first discovery also leaves the tree."""
        method = "Legacy" if legacy else "Current"
        cache = self.folder / f"discovered-{method}{'-parent-names' if parent_names else ''}.json"
        if not cache.exists():
            nunit: runsettings.Section = {"UseParentFQNForParametrizedTests": parent_names}
            nunit["DiscoveryMethod"] = method
            answer = client.discover(self.assembly, runsettings.render({"NUnit": nunit}))
            dump = self.dump_folder / self.tree.name
            if not dump.exists() or not tree.read(dump):
                raise ToolingError(f"no tests were discovered in {self.assembly}: {answer.problems}")
            if not self.tree.exists():
                shutil.copy(dump, self.tree)
            cache.with_suffix(".partial").write_text(json.dumps(answer.test_cases), encoding="utf-8")
            cache.with_suffix(".partial").replace(cache)
        test_cases: list[Json] = json.loads(cache.read_bytes())
        # Where the adapter rejects the tree's shape, only Legacy discovery gives test cases to select.
        return test_cases if test_cases or legacy else self.test_cases(client, parent_names, legacy=True)


def prepare(seed: int, index: int, root: Path, client: Client) -> Build:
    adapter, framework = versions.pairing(seed, index)
    # Adapters 4.0 and 4.1 give up on most trees with a SetUpFixture.
    set_up_chance = 0.08 if (4, 0) <= versions.number(adapter) < (4, 2) else 0.3
    generated = suite.generate(Random(f"{seed}/suite/{index}"), set_up_chance, ASSEMBLY_STATES.get(index, ""))
    body_log = (CORPORA / "suites" / "BodyLog.cs").read_text(encoding="utf-8")
    sources = {"Suite.cs": generated.source, "BodyLog.cs": body_log}
    project = dotnet.Project(generated.assembly, adapter, framework)
    # A change to the generator gives new folders, so the trees of earlier runs stay as they were.
    digest = hashlib.sha256(json.dumps([sources, project.render()]).encode()).hexdigest()[:8]
    build = Build(adapter, framework, dotnet.build(project, sources, root / f"{index:02}-{digest}"))
    build.test_cases(client)
    return build
