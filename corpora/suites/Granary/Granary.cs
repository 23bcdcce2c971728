// Six cases, to exceed a limit of five, and one test that must not run with them.
using NUnit.Framework;

namespace Granary;

[Category("Daily")]
public class SiloTests
{
    [Test]
    public void IsDry([Range(1, 6)] int silo) => BodyLog.Enter();
}

[Category("Annual")]
public class CleaningTests
{
    [Test]
    public void EmptiesEverySilo() => BodyLog.Enter();
}
