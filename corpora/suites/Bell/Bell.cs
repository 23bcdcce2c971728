// One name holds a control character, which XML cannot carry.
using System.Collections.Generic;
using NUnit.Framework;

namespace Bell;

public class AlarmTests
{
    [TestCaseSource(nameof(Signals))]
    public void Sends(int signal) => BodyLog.Enter();

    [Test]
    public void Resets() => BodyLog.Enter();

    private static IEnumerable<TestCaseData> Signals() =>
    [
        new TestCaseData(1).SetName("RingsQuietly"),
        new TestCaseData(2).SetName("Rings\u0007Loudly"),
    ];
}
