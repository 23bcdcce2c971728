// Custom names that are hard to write in a filter: an operator, a blank before a bracket, an open bracket.
using NUnit.Framework;

namespace Postage;

public class CounterTests
{
    [TestCase(TestName = "Charges(zone = abroad)")]
    public void Charges() => BodyLog.Enter();

    [TestCase(TestName = "Weighs (parcel)")]
    public void Weighs() => BodyLog.Enter();

    [TestCase(TestName = "Refuses(")]
    public void Refuses() => BodyLog.Enter();

    [Test]
    public void SellsStamps() => BodyLog.Enter();
}
