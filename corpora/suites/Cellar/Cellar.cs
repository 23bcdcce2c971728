// A generic fixture whose type arguments come from a source, beside a plain fixture.
using NUnit.Framework;

namespace Cellar;

public static class Contents
{
    public static readonly object[] Types = [new TestFixtureData(typeof(int)), new TestFixtureData(typeof(string))];
}

[TestFixtureSource(typeof(Contents), nameof(Contents.Types))]
public class RackTests<T>
{
    [Test]
    public void Stores() => BodyLog.Enter();
}

public class DoorTests
{
    [Test]
    public void Shuts() => BodyLog.Enter();
}
