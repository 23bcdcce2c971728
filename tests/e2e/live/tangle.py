"""1,000 tests for each framework, of which the variable PLOT makes some depend on others.

PLOT is `after 17` or `after 17 803`, for a victim that fails once those tests have run;
`needs 17`; or `random`.
"""

from workshop import APPLICATION, PACKAGES, write_project

CLASSES, METHODS = 40, 25
VICTIM = "Tangle.Zed.Victim"
MSTEST = "Microsoft.VisualStudio.TestTools.UnitTesting"
XUNIT_V3 = {"xunit.v3": "3.2.2", "xunit.runner.visualstudio": "3.1.5"}

# The packages, the project's properties, and the attributes of a class and of a test.
FRAMEWORKS = {
    "NUnit": (PACKAGES["NUnit"], APPLICATION, "", "[NUnit.Framework.Test]"),
    "Xunit": (PACKAGES["Xunit"], "", "", "[Xunit.Fact]"),
    "XunitV3": (XUNIT_V3, "<OutputType>Exe</OutputType>", "", "[Xunit.Fact]"),
    "MSTest": (PACKAGES["MSTest"], APPLICATION, f"[{MSTEST}.TestClass]", f"[{MSTEST}.TestMethod]"),
}
# xUnit runs such a collection after all others.
LAST = '[Xunit.CollectionDefinition("last", DisableParallelization = true)] public class Definition { }'

PLOT = """
static class Plot {
    static readonly string[] words = (Environment.GetEnvironmentVariable("PLOT") ?? "none").Split(' ');
    static readonly bool[] ran = new bool[1000];
    public static void Step(int number) => ran[number] = true;
    public static void Judge() {
        var all = Array.TrueForAll(words[1..], word => ran[int.Parse(word)]);
        var fails = words[0] switch {
            "after" => all, "needs" => !all, "random" => Random.Shared.Next(2) == 0, _ => false };
        if (fails) throw new InvalidOperationException("The till is wrong.");
    }
}
"""


def name_of(number):
    return f"Tangle.C{number // METHODS:02}.T{number:03}"


def write_tangle(folder, framework):
    packages, properties, on_class, on_test = FRAMEWORKS[framework]
    lines = [PLOT, "namespace Tangle {"]
    for first in range(0, CLASSES * METHODS, METHODS):
        methods = (f"{on_test} public void T{n:03}() => Plot.Step({n});"
                   for n in range(first, first + METHODS))
        lines += [f"{on_class} public class C{first // METHODS:02} {{", *methods, "}"]
    if framework.startswith("Xunit"):
        on_class = f'{LAST} [Xunit.Collection("last")]'
    lines += [f"{on_class} public class Zed {{ {on_test} public void Victim() => Plot.Judge(); }}", "}"]
    properties += "<TargetFramework>net10.0</TargetFramework>"
    write_project(folder, packages, "\n".join(lines), properties)
    return folder
