"""`run --affected` on .NET, with a planted dependency of each kind."""

import re
import shutil
import subprocess

import pytest

from choices import affected, chosen, edit, why
from workshop import PACKAGES, write_project

LIBRARY = """
using System; using System.IO; using System.Linq; using System.Threading.Tasks;
namespace Shop;
public static class Sums {
    public static int Add(int a, int b) => new[] { a, b }.Sum(each => each * 1);
    public static int Tax(int price) => price / 5;
    public static int Late() => 11;
    public static async Task<int> Later() { await Task.Delay(5); return await Task.Run(Late); }
    public static int Row() => 12;
    public static int Unused() => 13;
    public static int Rate() =>
        new[] { AppContext.BaseDirectory + "/../../../rate.txt" }.Select(File.ReadAllText).Sum(int.Parse);
    public static int Prepare() => 14;
}
public static class Once {
    static readonly int first = Seed();
    static readonly System.Collections.Concurrent.ConcurrentDictionary<int, int> squares = new();
    static int Seed() => 15;
    public static int First => first;
    public static int Square(int n) => n * n;
    public static int Cached(int n) => squares.GetOrAdd(n, Square);
}
public class Store { int? size; static int Count() => 16; public int Size => size ??= Count(); }
public class Plain { public virtual int Cost() => 17; }
public class Fancy : Plain { }
public interface IPlugin { }
"""
TESTS = """
using System.Collections.Generic; using System.Linq; using System.Threading.Tasks; using Shop;
static class Is {
    public static void Same(int a, int b) { if (a != b) throw new Exception($"{a} is not {b}"); } }
CLASS public class Cart {
    TEST public void Adds() => Is.Same(3, Sums.Add(1, 2));
    TEST public void Taxes() => Is.Same(2, Sums.Tax(10));
    TEST public async Task Waits() => Is.Same(11, await Sums.Later());
    TEST public void Rates() => Is.Same(7, Sums.Rate());
    TEST public void Costs() => Is.Same(17, new Fancy().Cost());
    TEST public void Scans() =>
        Is.Same(1, typeof(Sums).Assembly.GetTypes().Count(typeof(IPlugin).IsAssignableFrom));
    TEST public void Idles() { }
    TEST public void Measures() =>
        Is.Same(3, typeof(Sums).GetMethod("Unused").GetMethodBody().GetILAsByteArray().Length);
    SKIPPED public void Rests() { }
    public static IEnumerable<object[]> Rows => [[Sums.Row() > 0]];
    ROWS public void Counts(bool isRight) => Is.Same(1, isRight ? 1 : 0);
}
CLASS public class Caches {
    TEST public void Seeds() => Is.Same(15, Once.First);
    TEST public void Fills() => Is.Same(Once.Square(3), Once.Cached(3));
    TEST public void Uses() => Is.Same(9, Once.Cached(3));
}
public abstract class Base { int prepared; SETUP { prepared = Sums.Prepare(); }
    TEST public void Inherits() => Is.Same(14, prepared); }
CLASS public class Derived : Base { }
CLASS public class Shared FIXTURE
    TEST public void First() => Is.Same(16, store.Size);
    TEST public void Second() => Is.Same(16, store.Size);
}
"""
XUNIT = dict(USING="Xunit", CLASS="", TEST="[Fact]", SKIPPED='[Fact(Skip = "later")]',
             SETUP="protected Base()", ROWS="[Theory, MemberData(nameof(Rows))]",
             FIXTURE="(Store store) : IClassFixture<Store> {")
FRAMEWORKS = {
    "NUnit": (PACKAGES["NUnit"], dict(
        USING="NUnit.Framework", CLASS="", TEST="[Test]", SKIPPED='[Test, Ignore("later")]',
        SETUP="[SetUp] public void Prepare()", ROWS="[TestCaseSource(nameof(Rows))]",
        FIXTURE="{ readonly Store store = new();")),
    "xUnit2": (PACKAGES["Xunit"], XUNIT),
    "xUnit3": ({"xunit.v3": "3.2.2", "xunit.runner.visualstudio": "3.1.5"}, XUNIT),
    "MSTest": (PACKAGES["MSTest"], dict(
        USING="Microsoft.VisualStudio.TestTools.UnitTesting", CLASS="[TestClass]", TEST="[TestMethod]",
        SKIPPED="[TestMethod, Ignore]", SETUP="[TestInitialize] public void Prepare()",
        ROWS="[TestMethod, DynamicData(nameof(Rows))]",
        FIXTURE="{ static Store store; [ClassInitialize] "
                "public static void Open(TestContext c) => store = new();")),
}
ALL = 16
DLL = "Tests/bin/Debug/net10.0/Tests.dll"


def rebuild(folder, *flags):
    subprocess.run(["dotnet", "build", "Tests", "-m:1", "-nodeReuse:false", "-v:q", *flags], cwd=folder,
                   check=True)


def short(reasons):
    return {re.search(r"\w+\.\w+", name)[0]: reason for name, reason in reasons.items()}


@pytest.fixture(params=["NUnit", "xUnit3",
                        *(pytest.param(each, marks=pytest.mark.full) for each in ("xUnit2", "MSTest"))])
def shop(request, tmp_path):
    packages, words = FRAMEWORKS[request.param]
    folder = tmp_path / "here"
    source = re.sub(r"\b[A-Z]{4,}\b", lambda word: words[word[0]], "using USING;" + TESTS)
    kind = "<OutputType>Exe</OutputType>" if request.param == "xUnit3" else ""
    write_project(folder / "Tests", packages, "", f"<TargetFramework>net10.0</TargetFramework>{kind}")
    (folder / "Tests/Code.cs").write_text("using System;" + source)
    (folder / "Tests/rate.txt").write_text("7")
    edit(folder / "Tests/Tests.csproj",
         ("</ItemGroup>", '<ProjectReference Include="../Shop/Shop.csproj" /></ItemGroup>'))
    (folder / "Shop").mkdir()
    (folder / "Shop/Shop.cs").write_text(LIBRARY)
    (folder / "Shop/Shop.csproj").write_text("""<Project Sdk="Microsoft.NET.Sdk"><PropertyGroup>
        <TargetFramework>net10.0</TargetFramework><NuGetAudit>false</NuGetAudit>
        <RunAnalyzers>false</RunAnalyzers>
        </PropertyGroup></Project>""")
    rebuild(folder)
    return folder


def test_a_map_chooses_what_each_change_can_reach(shop):
    def output():
        return {path: path.read_bytes() for path in (shop / "Tests/bin").rglob("*") if path.is_file()}

    built = output()
    done = affected(shop, DLL)
    assert (done.returncode, len(done.outcomes)) == (0, ALL), done.stderr
    assert "Mapping runs each test twice" in done.stderr and output() == built

    shop = shutil.move(shop, shop.with_name("elsewhere"))
    library = shop / "Shop/Shop.cs"
    edit(library, ("namespace", "// Moves each line.\n\nnamespace"))
    edit(shop / "Tests/Code.cs", ("static class Is", "// So does this.\n\nstatic class Is"))
    rebuild(shop)
    done = affected(shop, DLL)
    assert (done.returncode, done.outcomes) == (0, {}), done.stderr

    edit(library, ("each * 1", "each * 2"), ("=> 11", "=> 21"), ("=> 12", "=> 22"), ("=> 13", "=> 23"),
         ("=> 14", "=> 24"), ("=> 16", "=> 26"), ("Plain { }", "Plain { public override int Cost() => 0; }"),
         ("public interface", "class Coupons : IPlugin { }\npublic interface"))
    (shop / "Tests/rate.txt").write_text("8")
    rebuild(shop, "--no-restore")
    reasons = short(chosen(shop, DLL))
    reasons.pop("Cart.Rests", None)  # Whatever ran between the tests may have skipped it.
    for test, cause in {"Cart.Adds": "Shop.Sums.Add(Int32, Int32)", "Cart.Waits": "Shop.Sums.Late()",
                        "Cart.Counts": "Shop.Sums.Row()", "Derived.Inherits": "Shop.Sums.Prepare()",
                        "Shared.First": "Shop.Store.Count()", "Shared.Second": "Shop.Store.Count()",
                        "Cart.Costs": "the declaration of Shop.Fancy", "Cart.Scans": "may use reflection",
                        "Cart.Measures": "may use reflection",
                        "Cart.Rates": "the file Tests/rate.txt"}.items():
        assert cause in reasons.pop(test)
    # A class may have run straight after one whose set-up has changed.
    assert all("Prepare" in reason for reason in reasons.values()), reasons

    edit(library, ("=> 15", "=> 25"), ("n * n", "n + n"))
    rebuild(shop, "--no-restore")
    done = affected(shop, DLL)
    assert len(done.outcomes) >= ALL - 1 and short(done.outcomes)["Caches.Uses"] == "failed"
    assert "Shop.cs:line" in done.stdout or "Code.cs:line" in done.stdout
    story = why(shop, "Caches.Uses")
    assert all(words in story for words in ["since it last passed", "Once.Square(Int32)", "Once.Seed()"])
    assert "Shop.Once.Square(Int32)" in why(shop, "Cart.Adds")
