// For xUnit, which picks its own order: the 14th of 20 rows to run ends the process.
using System;
using System.Threading;
using Xunit;

namespace Dam;

public class GateTests
{
    private static int entered;

    [Theory]
    [InlineData(1), InlineData(2), InlineData(3), InlineData(4), InlineData(5)]
    [InlineData(6), InlineData(7), InlineData(8), InlineData(9), InlineData(10)]
    [InlineData(11), InlineData(12), InlineData(13), InlineData(14), InlineData(15)]
    [InlineData(16), InlineData(17), InlineData(18), InlineData(19), InlineData(20)]
    public void Opens(int gate)
    {
        BodyLog.Enter(this, gate);
        if (++entered < 14)
            return;
        Thread.Sleep(300); // xUnit reports a start on another thread.
        Environment.FailFast("The dam broke.");
    }
}
