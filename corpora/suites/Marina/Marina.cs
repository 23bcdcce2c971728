// One test has a sentence for its name.
using NUnit.Framework;

namespace Marina;

public class BerthTests
{
    [Test]
    public void Assigns() => BodyLog.Enter();

    [Test]
    public void Releases() => BodyLog.Enter();

    [TestCase(TestName = "keeps the deep berth free")]
    public void Reserves() => BodyLog.Enter();
}
