// One case is named after the moment at which the tree is built, so no two trees agree.
using System;
using System.Collections.Generic;
using NUnit.Framework;

namespace Clock;

public class TimerTests
{
    [Test]
    public void Starts() => BodyLog.Enter();

    [TestCaseSource(nameof(Now))]
    public void FiresAt(long milliseconds) => BodyLog.Enter();

    private static IEnumerable<long> Now() => [DateTimeOffset.UtcNow.ToUnixTimeMilliseconds()];
}
