// One case has a bar in its argument.
using NUnit.Framework;

namespace Canal;

public class RouteTests
{
    [TestCase("sea | rail")]
    [TestCase("river")]
    public void Splits(string route) => BodyLog.Enter();

    [Test]
    public void Joins() => BodyLog.Enter();
}
