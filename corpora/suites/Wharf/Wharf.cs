// A fixture with arguments stands outside any namespace, and its test fails.
using NUnit.Framework;

[TestFixture("north")]
public class Crane(string side)
{
    [Test]
    public void Lifts()
    {
        BodyLog.Enter();
        Assert.Fail($"The {side} crane is stuck.");
    }
}

public class Bollard
{
    [Test]
    public void Holds() => BodyLog.Enter();
}
