using NUnit.Framework;

namespace Bakery.Orders {
public class Prices {
  [Theory] public void Rounds(bool a) { BodyLog.Enter(); }
  [Test] [Explicit] [Property("Size", "Small")] public void OpensLate() { BodyLog.Enter(); }
[TestFixture] public class Inner {
  public static object[] CountsTwiceRows = { new TestCaseData((object)"north").SetName("reads the label").SetCategory("Db").Explicit(), new TestCaseData((object)-1), new TestCaseData((object)"spelt").SetCategory("Fast") };
  [TestCaseSource("CountsTwiceRows")] public void CountsTwice(object a) { BodyLog.Enter(); }
  [Test] public void Rounds(int a) { BodyLog.Enter(); }
  public static object[] PrintsRows = { new TestCaseData((object)"</test>").SetName("Half(").Explicit(), new TestCaseData((object)"{k}").SetName("Case.With.Dots").SetCategory("Fast"), new TestCaseData((object)typeof(int)).Explicit() };
  [TestCaseSource("PrintsRows")] public void Prints(object a) { BodyLog.Enter(); Assert.Inconclusive(); }
  [Property("Owner", "ana")] [Test] [Property("Weight", 2.5)] [Property("Weight", 3)] public void OpensLate(int a) { BodyLog.Enter(); }
  [Test] public void ParsesPrice() { BodyLog.Enter(); }
}
}
public class Courier {
  [Test] public void Counts([Values(1, 2)] int a, [Values("^a$")] string b) { BodyLog.Enter(); }
  public static object[] ParsesPriceRows = { new TestCaseData((object)"Rye").SetCategory("Db"), new TestCaseData((object)"v1.2").SetProperty("Owner", "Ana Lee"), new TestCaseData((object)"^a$").SetName("k=v") };
  [Category("Smoke")] [Category("Smoke")] [TestCaseSource("ParsesPriceRows")] [Explicit] public void ParsesPrice(object a) { BodyLog.Enter(); }
  [TestCase("two  blanks", '"')] [Category("Gr\u00f6\u00dfe")] [TestCase("north", "north", Explicit = true)] [TestCase("\\(", 7L, Explicit = true)] public void Sorts_ByName(object a, object b) { BodyLog.Enter(); }
  [Property("Weight", 3)] [TestCase(1, 2)] [Property("Weight", 3)] [TestCase(1)] public void Rejects(int a) { BodyLog.Enter(); }
  public static object[] SmokeRows = { new TestCaseData((object)"tab\there").SetName("{m}_Alias").SetCategory("Fast").SetProperty("Owner", "ana"), new TestCaseData((object)"</test>").SetName("it's") };
  [Property("Priority", "High")] [TestCaseSource("SmokeRows")] public void Smoke(object a) { BodyLog.Enter(); }
}
}
namespace Bakery.Orders.Stock {
public class Signal {
  [Category("Smoke")] [Theory] public void Closes(bool a) { BodyLog.Enter(); }
public class Inner {
  [TestCase("oat")] [TestCase(1)] public void Reloads<T>(T a) { BodyLog.Enter(); }
  public static object[] PrüftRows = { new TestCaseData((object)"\"").SetCategory("Nightly").SetProperty("Owner", "Ben"), new TestCaseData((object)"oat").SetName("reads the label").SetProperty("Priority", "Low").Explicit() };
  [TestCaseSource("PrüftRows")] public void Prüft(object a) { BodyLog.Enter(); Assert.Fail(); }
  [TestCase("two  blanks")] [TestCase(2)] [TestCase(2, Explicit = true)] public void Opens(object a) { BodyLog.Enter(); }
  public static object[] SavesRows = { new TestCaseData((object)7L).SetName("Opens").Explicit(), new TestCaseData((object)"()").SetName("Renamed") };
  [Explicit] [TestCaseSource("SavesRows")] public void Saves(object a) { BodyLog.Enter(); }
  public static object[] PrintsRows = { new TestCaseData((object)"x!=y").SetName("{m}Too{a}"), new TestCaseData((object)"a && b").SetCategory("Db") };
  [Category("smoke")] [TestCaseSource("PrintsRows")] public void Prints(object a) { BodyLog.Enter(); }
}
}
[Category("Db")] [TestFixture("\u00c4\u00d6\u00dc", Explicit = true)] [Property("Size", "Small")] public class LedgerFacts {
  public LedgerFacts(string value) { }
  [Test] public void Saves() { BodyLog.Enter(); }
  [TestCase("\"")] [TestCase("two  blanks", Category = "Nightly")] [TestCase(1, TestName = "Inch\"")] [Category("Gr\u00f6\u00dfe")] public void Smoke(object a) { BodyLog.Enter(); }
}
[TestFixture] public class Ticket_Rules {
  [Test] public void Counts() { BodyLog.Enter(); }
  public static object[] ParsesPriceRows = { new TestCaseData((object)"north").SetName("Half(").SetProperty("Priority", 2), new TestCaseData((object)"a/b").SetName("Twin").SetCategory("Nightly").Ignore("later"), new TestCaseData((object)7L).SetProperty("Owner", "ana").Explicit() };
  [Category("Nightly")] [Category("Fast")] [TestCaseSource("ParsesPriceRows")] public void ParsesPrice(object a) { BodyLog.Enter(); }
  [TestCase(1)] [TestCase("C:\\tmp\\a")] public void Rejects<T>(T a) { BodyLog.Enter(); }
  [Test] [Category("Smoke")] public void Sorts_ByName() { BodyLog.Enter(); }
  [Test] public void Saves() { BodyLog.Enter(); }
}
}
