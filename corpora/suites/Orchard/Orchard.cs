// Tests for a pipeline to run again: cases with two arguments, and plain tests.
using NUnit.Framework;

namespace Orchard;

public class PickingTests
{
    [TestCase("pear", 3)]
    [TestCase("plum", 1)]
    public void Fills(string fruit, int baskets) => BodyLog.Enter();
}

[Category("Winter")]
public class PruningTests
{
    [Test]
    public void Cuts() => BodyLog.Enter();

    [Test]
    public void Seals() => BodyLog.Enter();
}
