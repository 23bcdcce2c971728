// The whole assembly is explicit.
using NUnit.Framework;

[assembly: Explicit("needs a gardener")]

namespace Manual;

public class PruningTests
{
    [Test]
    public void CutsDeadWood() => BodyLog.Enter();

    [Test]
    public void ShapesHedge() => BodyLog.Enter();
}
