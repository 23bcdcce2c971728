"""Projects from `repro`, built and run on the real adapter."""

import pytest

import hostile
import workshop
from harness import ROOT, dump_of, inputs_of, output_of, testtape
from trees import cases_of, distinct_trees

full = pytest.mark.full
SLOW = {"timeout": 600}


def rediscovered(dump, folder):
    output_of("repro", dump, "-o", folder / "project", **SLOW)
    output_of("discover", folder / "project/Repro.csproj", "-o", folder / "tree.tape", **SLOW)
    return cases_of(folder / "tree.tape")


AWKWARD = """
namespace Test { public class Assert { [Test] public void @class() {}
    public class In { [Test] public void A() {} } } }
namespace Core { public class Store { [Test] public virtual void Saves() {}
    [TestCase(1)] public void Row(int n) {} } }
namespace Sql { [Category("a,b")] public class Store : Core.Store { [Test] public override void Saves() {} } }
namespace Gen {
    [TestFixture(typeof(System.Uri)), TestFixture(typeof(int))]
    public class Box<T> { [TestCase("{0}"), TestCase(1.5, Explicit = true)] public void Holds(object o) {} }
    [TestFixtureSource(nameof(Sizes)), Category("Wide")] public class Drum(int inches) {
        static int[] Sizes = [14, 22];
        [TestCase(1)] public void Rolls(int n) {} [TestCase(1, 2)] public void Rolls(int n, int m) {}
    }
    [SetUpFixture] public class Hall {}
}"""


@full
def test_awkward_shapes_are_found_again(tmp_path):
    workshop.write_project(tmp_path / "Own", {"NUnit": "5.0.0", "NUnit3TestAdapter": "6.3.1"}, AWKWARD,
                           "<TargetFramework>net10.0</TargetFramework>")
    (tmp_path / "Own/Usings.cs").write_text("global using NUnit.Framework;")
    own = tmp_path / "own.tape"
    output_of("discover", tmp_path / "Own/Own.csproj", "-o", own, **SLOW)
    assert rediscovered(own, tmp_path) == cases_of(own) and cases_of(own).total() == 14
    names = "SELECT data ->> 'full_name' FROM events WHERE kind = 'TestFound' " \
            "AND data ->> 'type' LIKE '%Method' " \
        "ORDER BY 1"
    assert output_of("sql", names, tmp_path / "tree.tape") == output_of("sql", names, own)


@full
def test_every_tree_of_the_corpus_is_found_again(tmp_path):
    trees = distinct_trees()
    assert len(trees) > 20
    # This project also has the twin, which the dump shows only by its result.
    del trees["runs/6.3.1/B-twins/E_Twins.Tests.dll.dump"]
    differing = [name for number, (name, cases) in enumerate(trees.items())
                 if rediscovered(ROOT / "corpora" / name, tmp_path / str(number)) != cases]
    assert differing == []


def test_hostile_names_come_back_as_they_were(tmp_path, write):
    def without_classes(cases):
        return sorted((name, categories, states) for name, _, _, categories, states in cases.elements())

    dump = write("D_x.dump", hostile.discovery_dump())
    assert without_classes(rediscovered(dump, tmp_path)) == without_classes(cases_of(dump))
    assert list(tmp_path.rglob("marked")) == []


@pytest.mark.parametrize("case, code", [
    ("runs/5.2.0/D-limit", "input-respected"),
    pytest.param("runs/4.2.1/B-limit", "no-widening", marks=full),
    pytest.param("runs/4.0.0/W-no-match", "no-match-no-run", marks=full),
    pytest.param("runs/4.0.0/A-wrapped", "run-complete", marks=full),
    pytest.param("runs/4.2.1/B-control-character", "found-finishes", marks=full),
    pytest.param("runs/6.3.1/D-parent-name", "input-respected", marks=full),
    pytest.param("runs/6.3.1/B-twins", "no-widening", marks=full),
    pytest.param("mtp/global-fixture-6.1", "result-reportable", marks=full),
])
def test_a_minimized_project_shows_the_finding(case, code, tmp_path):
    said = output_of("repro", ROOT / "corpora" / case, "-o", tmp_path, "--minimize", "--verify", **SLOW)
    assert code in said.splitlines()[-1] and said.splitlines()[-1].startswith("verified")
    assert "a real run of this project" in (tmp_path / "README.md").read_text()
    assert not (tmp_path / "bin").exists()


@full
def test_a_redacted_tape_is_enough(tmp_path):
    output_of("redact", *inputs_of("6.3.1/B-limit"), "-o", tmp_path / "safe.tape")
    said = output_of("repro", tmp_path / "safe.tape", "-o", tmp_path / "project",
                     "--minimize", "--verify", **SLOW)
    assert said.endswith("verified: a real run shows filter-survives, no-widening, result-reportable\n")
    assert "Greenhouse" not in (tmp_path / "project/README.md").read_text()


@full
def test_outcomes_are_those_of_the_recording(tmp_path):
    recorded = dump_of("6.3.1/A-kinds")
    output_of("repro", recorded, "-o", tmp_path / "project", **SLOW)
    testtape("record", "-o", "again.tape", "--", "dotnet", "test", "project", "--disable-build-servers",
             cwd=tmp_path, **SLOW)
    query = "SELECT name, outcome, executed FROM tests ORDER BY 1, 2, 3"
    assert output_of("sql", query, tmp_path / "again.tape") == output_of("sql", query, recorded)


@full
def test_a_finding_that_does_not_appear_fails_the_verification(tmp_path):
    done = testtape("repro", dump_of("6.3.1/A-crash"), "-o", tmp_path, "--verify", **SLOW)
    assert done.returncode == 1 and "it does not show run-complete" in done.stdout
    assert "no test here crashes" in done.stdout
