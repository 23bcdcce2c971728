using NUnit.Framework;
[assembly: Category("Db")]
[assembly: Category("Api.V2")]

namespace Railway.Orders {
[Property("Owner", "ana")] public class Archive {
  [TestCase(7L)] [Explicit] [TestCase('c', TestName = "Opens")] public void Counts(object a) { BodyLog.Enter(); }
  [Test] [Property("Priority", "1")] public void Rejects() { BodyLog.Enter(); }
  public static object[] OpensRows = { new TestCaseData((object)1).SetName("NotThis!"), new TestCaseData((object)"oat"), new TestCaseData((object)"oat") };
  [Property("Owner", "Ana Lee")] [TestCaseSource("OpensRows")] public void Opens(object a) { BodyLog.Enter(); }
  [Test] [Property("Weight", 2.5)] public void Accepts() { BodyLog.Enter(); }
  [TestCase("a && b")] [TestCase(1, Explicit = true)] public void saves<T>(T a) { BodyLog.Enter(); }
}
[TestFixture] public class Signal {
  public static object[] PrüftRows = { new TestCaseData((object)7L).SetProperty("Owner", "Ana Lee"), new TestCaseData((object)-1).SetName("Twin").Ignore("later"), new TestCaseData((object)10).SetProperty("Size", "Small") };
  [Category("Fast")] [Explicit] [TestCaseSource("PrüftRows")] public void Prüft(object a) { BodyLog.Enter(); }
  [Explicit] [Test] public void ParsesPrice() { BodyLog.Enter(); }
  [Test] public void CountsTwice() { BodyLog.Enter(); }
  [Test] public void Loads() { BodyLog.Enter(); }
  [Test] [Category("Smoke")] [Category("Smoke")] [Explicit] public void Closes() { BodyLog.Enter(); }
}
}
namespace Stock {
[TestFixture("a>b")] public class LedgerFacts {
  public LedgerFacts(string value) { }
  [Test] public void Parses() { BodyLog.Enter(); }
  [TestCase('c')] [TestCase(7L)] [TestCase("a>b")] public void Accepts(object a) { BodyLog.Enter(); }
}
[TestFixture("Rye", Explicit = true)] [Explicit] public class StockTests {
  public StockTests(string value) { }
  [Category("Fast")] [Test] [Property("Priority", "High")] public void Rounds() { BodyLog.Enter(); }
  [Test] public void Smoke() { BodyLog.Enter(); }
}
[TestFixture] [Property("Priority", "1")] public class ShiftTests {
  [Property("Priority", "High")] [Test] [Category("Api.V2")] public void Parses(int a) { BodyLog.Enter(); }
  [Category("Fast")] [Category("Smoke")] [TestCase("oat", "")] [TestCase("a && b", "two words", Category = "Fast")] public void Saves(object a, object b) { BodyLog.Enter(); }
}
[SetUpFixture] public class Premises { }
}
namespace Railway.Orders.Stock {
[TestFixture] public class Scale {
  [Test] [Category("Fast")] public void Accepts() { BodyLog.Enter(); }
  [Category("Db")] [Category("Fast")] [Property("Weight", 2.5)] [TestCase('(', '(')] [Explicit] public void Parses(object a, object b) { BodyLog.Enter(); }
  [Category("Db")] [Category("Db")] [Test] [Category("Api.V2")] public void Loads([Values(1, 2)] int a, [Values("x!=y")] string b) { BodyLog.Enter(); }
  [Test] [Property("Area", "Front.Desk")] [Property("Area", "Front")] public void Counts() { BodyLog.Enter(); }
  [Test] [Category("Fast")] [Category("Slow")] [Category("Smoke")] public void ParsesPrice() { BodyLog.Enter(); }
}
}
