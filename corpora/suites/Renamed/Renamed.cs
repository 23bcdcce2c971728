// A case whose name does not start with the name of its method.
using NUnit.Framework;

namespace Renamed;

public class CompostTests
{
    [Test]
    public void HeapIsTurned() => BodyLog.Enter();

    [TestCase(60, TestName = "HeapIsHot")]
    public void Temperature(int celsius) => BodyLog.Enter();

    [Test]
    public void LidCloses() => BodyLog.Enter();
}
