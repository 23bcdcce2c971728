using NUnit.Framework;

namespace Museum.Api {
[TestFixture("spelt", Ignore = "later")] public class PriceTests {
  public PriceTests(string value) { }
  public static object[] OpensLateRows = { new TestCaseData((object)7L), new TestCaseData((object)"v1.2").SetName("Case.With.Dots").SetProperty("Priority", "Low") };
  [TestCaseSource("OpensLateRows")] public void OpensLate(object a) { BodyLog.Enter(); }
  [Category("Nightly")] [Property("Owner", "Ana Lee")] [Test] public void Rejects() { BodyLog.Enter(); }
}
}
namespace Museum.Api.Orders {
public abstract class PricesBase {
  [Test] public void BaseSaves(int a) { BodyLog.Enter(); }
}
[Category("None")] [Category("Tier(1)")] public class Prices : PricesBase {
  [Explicit] [Test] public void Accepts() { BodyLog.Enter(); Assert.Fail(); }
}
public class SignalBox {
  [Test] public void CountsTwice() { BodyLog.Enter(); }
  [Test] public void Counts([Values(1, 2)] int a, [Values("v1.2")] string b) { BodyLog.Enter(); }
  [Test] [Category("Tier(1)")] public void Rejects() { BodyLog.Enter(); }
  [Category("Smoke")] [Test] [Category("Smoke")] public void Accepts() { BodyLog.Enter(); }
}
[Explicit] public class Shelf {
  [Explicit] [Test] [Ignore("later")] public void Weighs() { BodyLog.Enter(); }
  [TestCase(-1)] public void Prints(object a) { BodyLog.Enter(); Assert.Fail(); }
}
}
namespace Museum.Staff {
[Property("Priority", "1")] [Category("Nightly")] [Property("Owner", "Ana")] [TestFixture] public class Scale {
  [Test] public void Smoke() { BodyLog.Enter(); }
  [Test] public void Opens() { BodyLog.Enter(); }
  [TestCase("a && b", TestName = "Half(")] [TestCase("say \"hi\"", Category = "Tier(1)")] [TestCase("spelt")] [Category("Smoke")] public void Rounds(object a) { BodyLog.Enter(); }
  [Category("Nightly")] [TestCase(-1, '(')] [Property("Size", "Small")] [TestCase(-1, 7L, TestName = "Case.With.Dots")] [Category("None")] public void Sorts_ByName(object a, object b) { BodyLog.Enter(); }
}
[TestFixture] [Property("Weight", 3)] public class Courier {
  [TestCase("tab\there")] [TestCase(7L)] [TestCase("oat")] public void Weighs(object a) { BodyLog.Enter(); }
  [Test] public void Prints() { BodyLog.Enter(); }
  [TestCase("()")] [Category("Fast")] public void Counts(object a) { BodyLog.Enter(); }
}
[Category("Db")] [Category("Nightly")] [TestFixture] [Category("Smoke")] public class Signal {
  [TestCase("a,b")] [TestCase("Rye", TestName = "Half(")] [TestCase("v1.2")] public void Prüft(object a) { BodyLog.Enter(); Assert.Fail(); }
  [Test] public void Rounds() { BodyLog.Enter(); }
  [Property("Weight", 3)] [TestCase(1)] [TestCase("a&b")] public void Counts<T>(T a) { BodyLog.Enter(); Assert.Fail(); }
  [TestCase(true, -1, TestName = "Pair(1, 2)")] [TestCase("cr\u00e8me", "end\\")] public void OpensLate(object a, object b) { BodyLog.Enter(); }
}
}
namespace Museum {
[TestFixture("a|b", Ignore = "later")] public class Ticket_Rules {
  public Ticket_Rules(string value) { }
  [TestCase("spelt", "it's", TestName = "k=v")] [TestCase("Rye", 2)] [TestCase("Rye", "a text that is longer than forty characters, two", TestName = "NotThis!")] public void Reloads(object a, object b) { BodyLog.Enter(); }
}
[Category("Smoke")] [Category("Smoke")] [Category("Nightly")] [Explicit] [TestFixture("a>b", TestName = "x~y")] [TestFixture("wow!", Ignore = "later")] public class OrderTestsSlow {
  public OrderTestsSlow(string value) { }
  [Test] public void Sorts_ByName() { BodyLog.Enter(); }
  [Category("Smoke")] [Category("Tier(1)")] [Property("Area", "Back")] [Test] [Category("None")] public void saves([Values(1, 2)] int a, [Values("")] string b) { BodyLog.Enter(); }
}
public class StockTests {
  [TestCase("^a$", true)] public void Accepts(object a, object b) { BodyLog.Enter(); }
  [Test] [Property("Area", "Back")] [Property("Owner", "Ana Lee")] public void ParsesPrice() { BodyLog.Enter(); }
[Explicit] [Category("Nightly")] [TestFixture("two  blanks")] public class Inner {
  public Inner(string value) { }
  [Category("Smoke")] [Explicit] [Test] [Category("None")] public void Reloads() { BodyLog.Enter(); }
  [Test] [Category("Smoke")] public void Rounds() { BodyLog.Enter(); }
}
}
}
