"""Suites with each mark against parallel running, and the bonds that their tests must get."""

from typing import NamedTuple

from workshop import APPLICATION, PACKAGES, write_project


class Bonds(NamedTuple):
    tie: str = ""
    alone: bool = False
    splittable: bool = False
    explicit: bool = False


class Suite(NamedTuple):
    packages: dict[str, str]
    source: str
    bonds: dict[str, Bonds]  # By the runtime's name of the class, a dot and the method.
    remarks: tuple[str, ...] = ()  # A part of each.


PLAIN, ALONE, FREE = Bonds(), Bonds(alone=True), Bonds(splittable=True)
XUNIT_3 = {"xunit.v3": "3.2.2"}

# A sibling assembly of the NUnit suite.
LIBRARY = """
using NUnit.Framework;
namespace Shared {
    [NonParallelizable] public abstract class Serial<T> { [Test] public void A() {} }
    public class SoloAttribute : ParallelizableAttribute {
        public SoloAttribute() : base(ParallelScope.None) {}
    }
}
"""

NUNIT = Suite(PACKAGES["NUnit"], """
using NUnit.Framework;
namespace N {
    public class Plain { [Test] public void A() {} [Test, NonParallelizable] public void B() {} }
    [NonParallelizable] public class Outer {
        [Test] public void A() {} public class Inner { [Test] public void A() {} }
    }
    [Parallelizable(ParallelScope.None)] public class None { [Test] public void A() {} }
    public class Heir : Shared.Serial<int> {}
    [Shared.Solo] public class Custom { [Test] public void A() {} }
    [Parallelizable(ParallelScope.All)] public class All { [Test] public void A() {} }
    [Parallelizable(ParallelScope.Children)] public class Children { [Test] public void A() {} }
    [Parallelizable] public class Self { [Test] public void A() {} }
    public class Prepared : All { [OneTimeSetUp] public void Prepare() {} }
    [SingleThreaded] public class OneThread : All {}
    public class Steps : All { [Test, Order(1)] public void B() {} }
    [Order(1)] public class First { [Test] public void A() {} }
    [Order(2)] public class Second { [Test] public void A() {} }
}
namespace N.Quiet {
    [SetUpFixture, NonParallelizable] public class Around { [OneTimeSetUp] public void Prepare() {} }
    public class Below { [Test] public void A() {} }
}
""", {
    "N.Plain.A": PLAIN, "N.Plain.B": ALONE, "N.Outer.A": ALONE, "N.Outer+Inner.A": PLAIN, "N.None.A": ALONE,
    "N.Heir.A": ALONE, "N.Custom.A": ALONE, "N.All.A": FREE, "N.Children.A": FREE, "N.Self.A": PLAIN,
    "N.Prepared.A": PLAIN, "N.OneThread.A": PLAIN, "N.Quiet.Below.A": ALONE,
    "N.Steps.A": Bonds("order in N.Steps"), "N.Steps.B": Bonds("order in N.Steps"),
    "N.First.A": Bonds("order in N"), "N.Second.A": Bonds("order in N"),
}, ("N.Quiet.Around",))

XUNIT_SOURCE = """
using Xunit;
namespace X {
    public class Free {
        [Fact] public void A() {} [Theory, InlineData(1)] public void B(int n) {} const int N = 1;
    }
    public class Counting { static int count; [Fact] public void A() { count++; } }
    public class Listing {
        static readonly System.Collections.ArrayList seen = new(); [Fact] public void A() {}
    }
    public class Tool {}
    public class Fitted : IClassFixture<Tool> { [Fact] public void A() {} }
    public class FittedHeir : Fitted {}
    [Collection("Db")] public class Reads { [Fact] public void A() {} }
    public class Writes : Reads {}
    [CollectionDefinition("Clock", DisableParallelization = true)] public class Clock {}
    [Collection("Clock")] public class Ticks { [Fact] public void A() {} }
}
"""
XUNIT = Suite(PACKAGES["Xunit"], XUNIT_SOURCE, {
    "X.Free.A": FREE, "X.Free.B": FREE, "X.Counting.A": PLAIN, "X.Listing.A": PLAIN,
    "X.Fitted.A": PLAIN, "X.FittedHeir.A": PLAIN,
    "X.Reads.A": Bonds("collection Db"), "X.Writes.A": Bonds("collection Db"),
    "X.Ticks.A": Bonds("collection Clock", alone=True),
})

XUNIT_V3 = Suite(XUNIT_3, XUNIT_SOURCE.replace("using Xunit;", """using Xunit;
[assembly: AssemblyFixture(typeof(X.Tool))]""") + """
namespace X {
    [CollectionDefinition(DisableParallelization = true)] public class Port {}
    [Collection(typeof(Port))] public class ByType { [Fact] public void A() {} }
    [Collection<Port>] public class ByArgument { [Fact] public void A() {} }
    public class Rare {
        [Fact(DisplayName = "A", Explicit = true)] public void A() {} [Fact] public void B() {}
    }
}
""", XUNIT.bonds | {
    "X.ByType.A": Bonds("collection X.Port", alone=True),
    "X.ByArgument.A": Bonds("collection X.Port", alone=True),
    "X.Rare.A": Bonds(splittable=True, explicit=True), "X.Rare.B": FREE,
}, ("X.Tool",))

MSTEST = Suite(PACKAGES["MSTest"], """
using Microsoft.VisualStudio.TestTools.UnitTesting;
[assembly: Parallelize(Scope = ExecutionScope.MethodLevel)]
namespace M {
    [TestClass] public class Free {
        [TestMethod] public void A() {} [TestMethod, DoNotParallelize] public void B() {}
    }
    [TestClass, DoNotParallelize] public class Serial { [TestMethod] public void A() {} }
    [TestClass] public class Heir : Serial {}
    [TestClass] public class Prepared {
        [AssemblyInitialize] public static void Start(TestContext context) {}
        [ClassInitialize] public static void Prepare(TestContext context) {}
        [TestMethod] public void A() {}
    }
    [TestClass, ResourceLock("disk")] public class Disk { [TestMethod] public void A() {} }
    [TestClass] public class Both {
        [TestMethod, ResourceLock("disk"), ResourceLock("port")] public void A() {}
    }
    [TestClass, ResourceLock("port", Mode = ResourceAccessMode.Read)] public class Port {
        [TestMethod] public void A() {}
    }
    [TestClass, ResourceLock("map", Mode = ResourceAccessMode.Read)] public class Map {
        [TestMethod] public void A() {}
    }
    [TestClass] public class Early { [TestMethod] public void A() {} }
    [TestClass, DependsOn(typeof(Early))] public class Late { [TestMethod] public void A() {} }
    [TestClass] public class Steps {
        [TestMethod] public void A() {} [TestMethod, DependsOn("A")] public void B() {}
    }
}
""", {
    "M.Free.A": FREE, "M.Free.B": ALONE, "M.Serial.A": ALONE, "M.Heir.A": ALONE, "M.Prepared.A": PLAIN,
    "M.Disk.A": Bonds("resource disk"), "M.Both.A": Bonds("resource disk"),
    "M.Port.A": Bonds("resource disk"),
    "M.Map.A": FREE, "M.Early.A": Bonds("order in M.Early"), "M.Late.A": Bonds("order in M.Early"),
    "M.Steps.A": Bonds("order in M.Steps"), "M.Steps.B": Bonds("order in M.Steps"),
}, ("M.Prepared.Start",))


def tied_suite(packages, mark, on_class, on_method):
    method = f"[{on_method}] public void A() {{}}"
    classes = "".join(f"{on_class} public class {name} {{ {method} }}\n" for name in "PQ")
    return Suite(packages, f"[assembly: {mark}]\nnamespace T {{ {classes} }}",
                 {"T.P.A": Bonds("assembly"), "T.Q.A": Bonds("assembly")}, ("one host",))


MS = "Microsoft.VisualStudio.TestTools.UnitTesting"
SUITES = {
    "MarkedNUnit": NUNIT,
    "MarkedXunit": XUNIT,
    "MarkedXunit3": XUNIT_V3,
    "MarkedMSTest": MSTEST,
    "TiedNUnit": tied_suite(PACKAGES["NUnit"], "NUnit.Framework.LevelOfParallelism(1)", "",
                            "NUnit.Framework.Test"),
    "TiedXunit": tied_suite(PACKAGES["Xunit"], "Xunit.CollectionBehavior(DisableTestParallelization = true)",
                            "", "Xunit.Fact"),
    "TiedMSTest": tied_suite(PACKAGES["MSTest"], f"{MS}.DoNotParallelize", f"[{MS}.TestClass]",
                             f"{MS}.TestMethod"),
}


def write_suites(folder, names=tuple(SUITES)):
    """A solution of these suites. The assembly of each is NAME/bin/Debug/net10.0/NAME.dll."""
    target = "<TargetFramework>net10.0</TargetFramework>"
    for name in names:
        suite = SUITES[name]
        write_project(folder / name, suite.packages, "", target + (APPLICATION if suite is XUNIT_V3 else ""))
        (folder / name / "Marks.cs").write_text(suite.source)
        if suite is NUNIT:
            write_library(folder, folder / name / f"{name}.csproj", target)
    entries = "".join(f'<Project Path="{name}/{name}.csproj" />' for name in names)
    (folder / "All.slnx").write_text(f"<Solution>{entries}</Solution>")
    return folder


def write_library(folder, user, target):
    (folder / "Shared").mkdir()
    (folder / "Shared/Code.cs").write_text(LIBRARY)
    (folder / "Shared/Shared.csproj").write_text(f"""<Project Sdk="Microsoft.NET.Sdk">
      <PropertyGroup>{target}<NuGetAudit>false</NuGetAudit></PropertyGroup>
      <ItemGroup><PackageReference Include="NUnit" Version="{PACKAGES["NUnit"]["NUnit"]}" /></ItemGroup>
      </Project>""")
    reference = '<ProjectReference Include="../Shared/Shared.csproj" />'
    user.write_text(user.read_text().replace("</ItemGroup>", reference + "</ItemGroup>"))
