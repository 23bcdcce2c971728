// The second test outlasts the time limit that its cases set.
using System;
using System.Threading;
using NUnit.Framework;

namespace Slow;

public class OakTests
{
    [Test]
    public void Step1Sprouts() => BodyLog.Enter();

    [Test]
    public void Step2Grows()
    {
        BodyLog.Enter();
        Thread.Sleep(TimeSpan.FromSeconds(8));
    }

    [Test]
    public void Step3DropsAcorns() => BodyLog.Enter();
}
