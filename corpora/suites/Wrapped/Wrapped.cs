// Parameterized and generic fixtures directly inside a SetUpFixture.
// Adapter 4.0 rejects both shapes, and 4.1 the generic one.
using NUnit.Framework;

namespace Wrapped;

[SetUpFixture]
public class Shed
{
}

public class Rake
{
    [Test]
    public void Gathers() => BodyLog.Enter();
}

[TestFixture(10)]
[TestFixture(25)]
public class Hose(int metres)
{
    [Test]
    public void Reaches()
    {
        BodyLog.Enter();
        Assert.That(metres, Is.Positive);
    }
}

[TestFixture(typeof(int))]
public class Crate<T>
{
    [Test]
    public void Stacks() => BodyLog.Enter();
}
