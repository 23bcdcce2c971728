using System;
using NUnit.Framework;

namespace Greenhouse.Irrigation;

public class WateringTests
{
    private static bool NeedsWater(int moisture, bool rained) => moisture < 30 && !rained;

    [Test, Category("Smoke")]
    public void OpensValveWhenSoilIsDry()
    {
        BodyLog.Enter();
        Assert.That(NeedsWater(moisture: 12, rained: false), Is.True);
    }

    [Test]
    public void WaitsAfterRain()
    {
        BodyLog.Enter();
        Assert.That(NeedsWater(moisture: 12, rained: true), Is.False);
    }

    [TestCase(1, 80)]
    [TestCase(5, 400)]
    [TestCase(20, 1600)]
    public void DoseFollowsPotSize(int litres, int millilitres)
    {
        BodyLog.Enter();
        Assert.That(litres * 80, Is.EqualTo(millilitres));
    }
}

public class PumpTests
{
    [Test, Category("Smoke")]
    public void PrimesBeforeStart() => BodyLog.Enter();

    // The output imitates the end of a CDATA section, of an event and of the whole dump.
    [Test]
    public void LogsControllerReply()
    {
        BodyLog.Enter();
        Console.WriteLine("controller said: flow[zone[2]]> 0 & pressure < 3");
        Console.WriteLine("</NUnitTestEvent>");
        Console.WriteLine("</NUnitXml>");
        Console.WriteLine("end of reply");
    }

    [Test, Category("Hardware"), Explicit("empties the real tank")]
    public void DrainsTheTank() => BodyLog.Enter();
}
