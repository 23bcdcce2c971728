// The second test ends the process.
using System;
using NUnit.Framework;

namespace Crash;

public class FuseTests
{
    [Test]
    public void Step1Holds() => BodyLog.Enter();

    [Test]
    public void Step2Blows()
    {
        BodyLog.Enter();
        Environment.Exit(70);
    }

    [Test]
    public void Step3IsReplaced() => BodyLog.Enter();
}
