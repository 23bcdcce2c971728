// An explicit test with no category, beside two ordinary tests that have one.
using NUnit.Framework;

namespace Aquarium;

public class TankTests
{
    [Test, Explicit]
    public void Empties() => BodyLog.Enter();

    [Test, Category("Slow")]
    public void Cycles() => BodyLog.Enter();

    [Test, Category("Quick")]
    public void IsLit() => BodyLog.Enter();
}
