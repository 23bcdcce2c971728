// The 14th of 20 cases ends the process, before the host has sent any result.
using System;
using NUnit.Framework;

namespace Bridge;

public class LoadTests
{
    [Test]
    public void Bears([Range(11, 30)] int tons)
    {
        BodyLog.Enter();
        if (tons == 24)
            Environment.FailFast("The bridge gave way.");
    }
}
