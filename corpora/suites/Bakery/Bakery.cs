// For MSTest: rows that are test cases of their own, and rows that are results of one test case.
using System;
using Microsoft.VisualStudio.TestTools.UnitTesting;

namespace Bakery;

[TestClass]
public class OvenTests
{
    [TestMethod, TestCategory("Smoke")]
    public void Heats()
    {
        BodyLog.Enter(this);
        Console.WriteLine("220 degrees");
    }

    [TestMethod, Ignore("The timer is broken.")]
    public void Rings() => BodyLog.Enter(this);

    [TestMethod]
    [DataRow("bun"), DataRow("loaf"), DataRow("pie")]
    public void Bakes(string item) => BodyLog.Enter(this, item);

    [TestMethod(UnfoldingStrategy = TestDataSourceUnfoldingStrategy.Fold)]
    [DataRow(1), DataRow(2)]
    public void HoldsTrays(int trays) => BodyLog.Enter(this, trays);
}
