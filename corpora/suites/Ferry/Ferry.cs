// One case is named after the current time, as a date.
using System;
using System.Collections.Generic;
using System.Threading;
using NUnit.Framework;

namespace Ferry;

public class TicketTests
{
    [Test]
    public void IsSold() => BodyLog.Enter();

    [TestCaseSource(nameof(Now))]
    public void LapsesAt(DateTime time) => BodyLog.Enter();

    private static IEnumerable<DateTime> Now()
    {
        Thread.Sleep(TimeSpan.FromSeconds(1)); // No two loads fall into the same second.
        return [DateTime.UtcNow];
    }
}
