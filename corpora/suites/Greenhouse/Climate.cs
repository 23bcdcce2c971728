using NUnit.Framework;

namespace Greenhouse.Climate;

public class HeaterTests
{
    private static bool HeaterIsOn(int celsius) => celsius < 0;

    // The suite's only failure.
    [Test]
    public void StartsBeforeFrost()
    {
        BodyLog.Enter();
        Assert.That(HeaterIsOn(celsius: 2), Is.True, "the heater must be on at 2 degrees");
    }

    [Test, Category("Smoke")]
    public void StopsAtSunrise()
    {
        BodyLog.Enter();
        Assert.That(HeaterIsOn(celsius: 14), Is.False);
    }

    [Test, Category("Hardware"), Property("Watts", 1500)]
    public void ReadsThermostat() => BodyLog.Enter();
}

public class VentTests
{
    [TestCase("roof", 26)]
    [TestCase("side wall", 30)]
    public void OpensWhenHot(string vent, int celsius)
    {
        BodyLog.Enter();
        Assert.That(celsius, Is.GreaterThan(25), vent);
    }

    [Test, Ignore("no wind sensor yet")]
    public void ClosesInStrongWind() => BodyLog.Enter();
}
