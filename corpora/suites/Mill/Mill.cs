// For xUnit: a pass, a failure, a skip and two rows.
using Xunit;

namespace Mill;

public class WheelTests
{
    [Fact]
    public void Turns() => BodyLog.Enter(this);

    [Fact]
    public void Brakes()
    {
        BodyLog.Enter(this);
        Assert.Fail("The brake is worn.");
    }

    [Fact(Skip = "The river is frozen.")]
    public void RunsInWinter() => BodyLog.Enter(this);

    [Theory]
    [InlineData("rye"), InlineData("oats")]
    public void Grinds(string grain) => BodyLog.Enter(this, grain);
}
