"""A solution with the same failing tests in each framework, and a library that they call."""

from workshop import APPLICATION, PACKAGES, write_project

LIBRARY = """namespace Kitchen;
public static class Oven {
    public static int Heat(int degrees) => degrees > 300 ? throw new ArgumentException("Too hot.") : degrees;
}
"""
HELPER = """namespace {name};
static class Check {{
    public static async Task Later(int actual) {{ await Task.Yield(); await Ready(actual); }}
    public static async Task Ready(int actual) {{ {equal}; await Task.CompletedTask; }}
}}
"""
TESTS = """using {using};
namespace {name};
{fixture} public class Bread {{
    [{test}] public void Rises() {{ }}
    [{test}] public async Task Proves() {{
        await Check.Ready(3);
    }}
    [{test}] public async Task Rests() {{
        await Task.Yield();
        await Check.Later(4);
    }}
    [{test}] public void Burns() {{
        Console.WriteLine("The oven is on.");
        Kitchen.Oven.Heat(400);
    }}
    [{test}] public void Crumbles() =>
        throw new InvalidOperationException("It fell apart:\\n  crust\\n\\n    crumb");
    [{rows}, {row}("it's \\"rye\\", $5 (a|b)"), {row}("wheat")] public void Slices(string kind) {{
        if (kind != "wheat") throw new FormatException(kind);
    }}
}}
"""
WORDS = {
    "Nu": ("NUnit.Framework", "", "Test", "Test", "TestCase",
           "NUnit.Framework.Assert.That(actual, NUnit.Framework.Is.EqualTo(2))"),
    "Xu": ("Xunit", "", "Fact", "Theory", "InlineData", "Xunit.Assert.Equal(2, actual)"),
    "Ms": ("Microsoft.VisualStudio.TestTools.UnitTesting", "[TestClass]", "TestMethod", "TestMethod",
           "DataRow", "Microsoft.VisualStudio.TestTools.UnitTesting.Assert.AreEqual(2, actual)"),
    "Tu": ("TUnit.Core", "", "Test", "Test", "Arguments", "await Assert.That(actual).IsEqualTo(2)"),
}
PROJECTS = {
    "Nu": (PACKAGES["NUnit"], ""), "Xu": (PACKAGES["Xunit"], ""), "Ms": (PACKAGES["MSTest"], ""),
    "Xu3": ({"xunit.v3": "3.2.2"}, APPLICATION), "Tu": ({"TUnit": "1.56.0"}, "<OutputType>Exe</OutputType>"),
}
COMMON = "<TargetFramework>net10.0</TargetFramework><ImplicitUsings>enable</ImplicitUsings>"


def write_kitchen(folder, names=tuple(PROJECTS)):
    (folder / "Oven").mkdir(parents=True)
    (folder / "Oven/Oven.cs").write_text(LIBRARY)
    (folder / "Oven/Oven.csproj").write_text(
        f'<Project Sdk="Microsoft.NET.Sdk"><PropertyGroup>{COMMON}</PropertyGroup></Project>')
    for name in names:
        packages, properties = PROJECTS[name]
        write_project(folder / name, packages, "", COMMON + properties)
        project = folder / name / f"{name}.csproj"
        reference = '<ProjectReference Include="../Oven/Oven.csproj" />'
        text = project.read_text().replace("</ItemGroup>", reference + "</ItemGroup>")
        if name == "Tu":
            text = text.replace('<PackageReference Include="Microsoft.NET.Test.Sdk" Version="18.7.0" />', "")
        project.write_text(text)
        (folder / name / "Code.cs").unlink()
        words = dict(zip(("using", "fixture", "test", "rows", "row", "equal"), WORDS[name[:2]]), name=name)
        (folder / name / "Bread.cs").write_text(TESTS.format(**words))
        (folder / name / "Check.cs").write_text(HELPER.format(**words))
    entries = "".join(f'<Project Path="{name}/{name}.csproj" />' for name in names)
    (folder / "Kitchen.slnx").write_text(f"<Solution>{entries}</Solution>")
    (folder / ".gitignore").write_text("bin/\nobj/\n")
    return folder
