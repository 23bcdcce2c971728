// Categories that overlap, for a filter with an AND inside an OR.
using NUnit.Framework;

namespace Stable;

public class HorseTests
{
    [Test, Category("Light")]
    public void PonyTrots() => BodyLog.Enter();

    [Test, Category("Light"), Category("Lame")]
    public void CobRests() => BodyLog.Enter();

    [Test, Category("Draught")]
    public void ShirePulls() => BodyLog.Enter();
}
