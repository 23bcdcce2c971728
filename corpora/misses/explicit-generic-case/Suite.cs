using NUnit.Framework;

namespace Museum.Legacy {
[Property("Area", "Back")] public class Ticket_Rules {

[TestFixture] public class Inner {
  [Test] public void OpensLate() { BodyLog.Enter(); }
  [Property("Owner", "Ben")] [TestCase(1, Explicit = true)] [TestCase("^a$")] public void Rejects<T>(T a) { BodyLog.Enter(); Assert.Fail(); }
  [Test] public void Reloads() { BodyLog.Enter(); }
}
}
[TestFixture] public class Counter {
  [Test] public void Order() { BodyLog.Enter(); }
  [TestCase("v1.2", TestName = "Twin")] [TestCase("a+b*c?", Explicit = true)] public void Rounds(object a) { BodyLog.Enter(); }
  public static object[] ParsesRows = { new TestCaseData((object)"spelt").SetName("a|b"), new TestCaseData((object)'"'), new TestCaseData((object)true).SetCategory("Smoke") };
  [TestCaseSource("ParsesRows")] public void Parses(object a) { BodyLog.Enter(); Assert.Inconclusive(); }
  [Category("Fast")] [TestCase('c')] [TestCase("^a$")] [TestCase(1)] public void Saves(object a) { BodyLog.Enter(); }
}
[Category("Smoke")] [TestFixture] public class SignalBox {
  [Test] public void Loads() { BodyLog.Enter(); }
  [Test] public void Saves() { BodyLog.Enter(); }
  [Explicit] [Test] public void ParsesPrice() { BodyLog.Enter(); }
  public static object[] Sorts_ByNameRows = { new TestCaseData((object)"a text that is longer than forty characters, two").SetName("{m}_Alias").SetCategory("SmokeDb").SetProperty("Size", "Large"), new TestCaseData((object)"\u6771\u4eac").SetName("Says(\"hi\")").SetCategory("R&D"), new TestCaseData((object)"spelt").SetName("k=v").Ignore("later") };
  [TestCaseSource("Sorts_ByNameRows")] public void Sorts_ByName(object a) { BodyLog.Enter(); }
  [Category("R&D")] [Test] [Category("Smoke")] public void Counts() { BodyLog.Enter(); }
}
}
namespace Museum.Staff.Legacy {
[TestFixture] public class Cellar {

}
}
namespace Museum.Legacy.Küche {
[Explicit] [Property("Area", "Front")] public class Scale {
  [Test] public void Parses() { BodyLog.Enter(); }
  public static object[] PrüftRows = { new TestCaseData((object)" ").SetName("Twin").SetProperty("Weight", 2.5), new TestCaseData((object)"&amp;"), new TestCaseData((object)"Rye").SetCategory("Db") };
  [Property("Area", "Back")] [TestCaseSource("PrüftRows")] public void Prüft(object a) { BodyLog.Enter(); }
[TestFixture] [Category("Smoke")] public class Inner {
  [TestCase("\\(")] [TestCase("a&b", Explicit = true)] public void ParsesPrice(object a) { BodyLog.Enter(); }
  public static object[] CountsRows = { new TestCaseData((object)"it's").SetName("Twin"), new TestCaseData((object)"C:\\tmp\\a").SetName("{m}Too{a}").SetCategory("Api.V2").SetProperty("Owner", "Ana Lee"), new TestCaseData((object)10).SetProperty("Area", "Front") };
  [TestCaseSource("CountsRows")] [Ignore("later")] public void Counts(object a) { BodyLog.Enter(); }
  [Test] [Category("Api.V2")] [Category("Fast")] [Category("Api.V2")] public void Prüft([Values(1, 2)] int a, [Values("()")] string b) { BodyLog.Enter(); Assert.Inconclusive(); }
  [TestCase(2.5, -1)] [TestCase("north", -1)] public void Saves(object a, object b) { BodyLog.Enter(); Assert.Inconclusive(); }
}
}
public static class ShelfTypes { public static object[] All = { new TestFixtureData(typeof(System.Collections.Generic.List<int>)), new TestFixtureData(typeof(string)) }; }
[TestFixtureSource(typeof(ShelfTypes), "All")] [Category("Smoke")] [Category("Smoke")] public class Shelf<T> {
  [Category("Smoke")] [Category("SmokeDb")] [Category("Smoke")] [Test] [Ignore("later")] public void ParsesPrice() { BodyLog.Enter(); }
}
}
