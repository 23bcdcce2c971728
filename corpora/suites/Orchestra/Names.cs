// Names that are hard on a reader or on a filter.
using System.Collections.Generic;
using NUnit.Framework;

namespace Orchestra.Names;

public class Titles
{
    [TestCase("the \"Surprise\" and 'Clock'")]
    [TestCase("<p & f>")]
    [TestCase("Act 1 : Scene 2")]
    [TestCase("Dvořák 交響曲 𝄞")]
    [TestCase("two\nlines")]
    public void Argument(string title) => BodyLog.Enter();

    [TestCaseSource(nameof(Named))]
    public void Custom(int number) => BodyLog.Enter();

    private static IEnumerable<TestCaseData> Named() =>
    [
        new TestCaseData(1).SetName("first line\nsecond line"),
        new TestCaseData(2).SetName("bell\u0007ringer"),
        new TestCaseData(3).SetName("Encore"),
        new TestCaseData(4).SetName("Encore"),
    ];
}
