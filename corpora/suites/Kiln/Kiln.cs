// One category that holds both explicit and ordinary tests.
using NUnit.Framework;

namespace Kiln;

public class FiringTests
{
    [TestCase(900)]
    [TestCase(1200)]
    [Explicit, Category("Heat")]
    public void Holds(int celsius) => BodyLog.Enter();

    [Test, Category("Heat")]
    public void WarmsUp() => BodyLog.Enter();

    [Test]
    public void DoorLocks() => BodyLog.Enter();
}
