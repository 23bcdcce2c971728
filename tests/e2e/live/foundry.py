"""Suites for `run`, with the same shapes in NUnit, xUnit and MSTest. Each body notes that it has run."""

import json
import os
import subprocess
from collections import Counter
from pathlib import Path

from harness import BINARY
from workshop import APPLICATION, PACKAGES, write_project

# TROUBLE is `kind:name`, for the body of that name. `once` strikes only the first time.
NOTES = """
static class Note {
    public static void Ran(string name) {
        var folder = Environment.GetEnvironmentVariable("BODY_LOG");
        lock (typeof(Note))
            File.AppendAllText(Path.Combine(folder, $"{Environment.ProcessId}.txt"), name + "\\n");
        var trouble = (Environment.GetEnvironmentVariable("TROUBLE") ?? ":").Split(':');
        if (trouble[1] == name) Strike(trouble[0], Path.Combine(folder, "mark"));
        if (name == "Forge.Cracks") throw new InvalidOperationException("The mould cracked.");
    }

    public static void TearDown() {
        if (Environment.GetEnvironmentVariable("TROUBLE") == "tear-down:") throw new IOException("Hot.");
    }

    static void Strike(string kind, string mark) {
        var first = !File.Exists(mark);
        File.WriteAllText(mark, AppContext.BaseDirectory);
        if (kind == "crash" || (kind == "crash-once" && first)) Environment.FailFast("The furnace gave way.");
        if (kind == "fail-once" && first) throw new IOException("Not yet.");
        if (kind == "hang-once" && first) Thread.Sleep(Timeout.Infinite);
        while (kind == "wait" && File.Exists(mark)) Thread.Sleep(20);
    }
}
public class Ingot { public int Weight; public override string ToString() => $"Ingot {Weight}"; }
"""

NUNIT = """
namespace Foundry { using NUnit.Framework;
[Category("Hot")] public class Forge {
    [Test] public void Heats() => Note.Ran("Forge.Heats");
    [Test] public void Cracks() => Note.Ran("Forge.Cracks");
    [Test, Ignore("no coal")] public void Rests() => Note.Ran("Forge.Rests");
    [Test, Explicit] public void Melts() => Note.Ran("Forge.Melts");
    [OneTimeTearDown] public void Cools() => Note.TearDown();
}
public class Press {
    [TestCase(1), TestCase(2), TestCase(3)] public void Stamps(int n) => Note.Ran($"Press.Stamps{n}");
    [Test, Property("Shift", "night")] public void Tests() => Note.Ran("Press.Tests");
}
public class Yard {
    static object[] Loads => [new Ingot { Weight = 1 }, new Ingot { Weight = 2 }];
    [TestCaseSource(nameof(Loads))] public void Stacks(Ingot load) =>
        Note.Ran($"Yard.Stacks{load.Weight}");
    [TestCase(1, TestName = "Twin", Category = "Left"), TestCase(2, TestName = "Twin")]
    [TestCase(0, TestName = "Twin", Explicit = true)]
    public void Pairs(int n) => Note.Ran($"Yard.Twin{n}");
    static object[] Shuffled =>
        [.. System.Linq.Enumerable.OrderBy(["a", "b", "c", "d"], _ => Guid.NewGuid())];
    [TestCaseSource(nameof(Shuffled))] public void Sorts(string bin) => Note.Ran($"Yard.Sorts{bin}");
    static object[] Times => [DateTime.UtcNow.Ticks];
    [TestCaseSource(nameof(Times))] public void Clocks(long now) => Note.Ran("Yard.Clocks");
    [TestCase("a|b (\\"c\\") = d")] public void Labels(string text) => Note.Ran("Yard.Labels");
}
[Explicit] public class Vault { [Test] public void Opens() => Note.Ran("Vault.Opens"); }
}"""

XUNIT = """
namespace Foundry { using Xunit;
public class Coolant : IDisposable { public void Dispose() => Note.TearDown(); }
[Trait("Category", "Hot")] public class Forge : IClassFixture<Coolant> {
    [Fact] public void Heats() => Note.Ran("Forge.Heats");
    [Fact] public void Cracks() => Note.Ran("Forge.Cracks");
    [Fact(Skip = "no coal")] public void Rests() => Note.Ran("Forge.Rests");
#if V3
    [Fact(Explicit = true)] public void Melts() => Note.Ran("Forge.Melts");
#endif
}
public class Press {
    [Theory, InlineData(1), InlineData(2), InlineData(3)]
    public void Stamps(int n) => Note.Ran($"Press.Stamps{n}");
    [Fact, Trait("Shift", "night")] public void Tests() => Note.Ran("Press.Tests");
}
public class Yard {
    public static object[][] Loads => [[new Ingot { Weight = 1 }], [new Ingot { Weight = 2 }]];
    [Theory, MemberData(nameof(Loads))] public void Stacks(Ingot load) =>
        Note.Ran($"Yard.Stacks{load.Weight}");
    public static object[][] Times => [[DateTime.UtcNow.Ticks]];
    [Theory, MemberData(nameof(Times))] public void Clocks(long now) => Note.Ran("Yard.Clocks");
    [Fact(DisplayName = "Twin")] public void Left() => Note.Ran("Yard.Twin1");
    [Fact(DisplayName = "Twin")] public void Right() => Note.Ran("Yard.Twin2");
}
}"""

MSTEST = """
namespace Foundry { using Microsoft.VisualStudio.TestTools.UnitTesting;
[TestClass, TestCategory("Hot")] public class Forge {
    [TestMethod] public void Heats() => Note.Ran("Forge.Heats");
    [TestMethod] public void Cracks() => Note.Ran("Forge.Cracks");
    [TestMethod, Ignore("no coal")] public void Rests() => Note.Ran("Forge.Rests");
}
[TestClass] public class Press {
    [TestMethod, DataRow(1), DataRow(2), DataRow(3)]
    public void Stamps(int n) => Note.Ran($"Press.Stamps{n}");
    [TestMethod, TestProperty("Shift", "night")] public void Tests() => Note.Ran("Press.Tests");
}
[TestClass] public class Yard {
    public static object[][] Loads => [[new Ingot { Weight = 1 }], [new Ingot { Weight = 2 }]];
    [TestMethod(UnfoldingStrategy = TestDataSourceUnfoldingStrategy.Fold), DynamicData(nameof(Loads))]
    public void Stacks(Ingot load) => Note.Ran($"Yard.Stacks{load.Weight}");
    [TestMethod, DataRow(1, DisplayName = "Twin"), DataRow(2, DisplayName = "Twin")]
    public void Pairs(int n) => Note.Ran($"Yard.Twin{n}");
}
}"""

TARGET = "<TargetFramework>net10.0</TargetFramework>"

# Those of NUnit and MSTest serve both platforms.
PROJECTS = {
    "NUnit": (PACKAGES["NUnit"], NUNIT, TARGET + APPLICATION),
    "Xunit": (PACKAGES["Xunit"], XUNIT, TARGET),
    "Xunit3": ({"xunit.v3": "3.2.2", "xunit.runner.visualstudio": "3.1.5"}, XUNIT,
               TARGET + APPLICATION + "<DefineConstants>V3</DefineConstants>"),
    "MSTest": (PACKAGES["MSTest"], MSTEST, TARGET + APPLICATION),
}


def write_foundry(folder):
    for name, (packages, source, properties) in PROJECTS.items():
        write_project(folder / f"With{name}", packages, NOTES + source, properties)
    entries = "".join(f'<Project Path="With{name}/With{name}.csproj" />' for name in PROJECTS)
    (folder / "All.slnx").write_text(f"<Solution>{entries}</Solution>")
    return folder


def assembly_in(folder, name):
    return folder / f"With{name}/bin/Debug/net10.0/With{name}.dll"


class Shift:
    """A folder to run commands in, with its own history and its own notes."""

    def __init__(self, folder):
        self.folder = folder
        self.notes = folder / "notes"
        self.notes.mkdir(parents=True)

    def start(self, *words, trouble=":"):
        for note in self.notes.glob("*.txt"):
            note.unlink()
        variables = os.environ | {"BODY_LOG": str(self.notes), "TROUBLE": trouble,
                                  "DOTNET_DbgEnableMiniDump": "0"}
        return subprocess.Popen(list(map(str, words)), cwd=self.folder, env=variables, text=True,
                                stdout=subprocess.PIPE, stderr=subprocess.PIPE)

    def finish(self, process):
        output, self.errors = process.communicate(timeout=300)
        self.code = process.returncode
        return output

    def start_run(self, *words, **options):
        return self.start(BINARY, "run", "--json", *words, **options)

    def summary_of(self, process):
        output = self.finish(process)
        assert output, self.errors
        return json.loads(output)

    def run(self, *words, **options):
        return self.summary_of(self.start_run(*words, **options))

    def bodies(self):
        return Counter(line for note in self.notes.glob("*.txt") for line in note.read_text().splitlines())

    def living_hosts(self):
        return [note.stem for note in self.notes.glob("*.txt") if is_alive(note.stem)]


def is_alive(process_id):
    try:
        return Path(f"/proc/{process_id}/stat").read_text().rpartition(")")[2].split()[0] != "Z"
    except FileNotFoundError:
        return False
