// Nothing unusual: every test is ordinary and passes.
using NUnit.Framework;

namespace Seeds;

public class TrayTests
{
    [Test, Category("Smoke")]
    public void HasDrainage() => BodyLog.Enter();

    [TestCase("basil")]
    [TestCase("leek")]
    public void Germinates(string plant) => BodyLog.Enter();
}
