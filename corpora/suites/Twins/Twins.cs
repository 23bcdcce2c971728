// Two cases share one full name, and only a property tells them apart.
using System.Collections.Generic;
using NUnit.Framework;

namespace Twins;

public class LabelTests
{
    [TestCaseSource(nameof(Labels))]
    public void Prints(int width) => BodyLog.Enter();

    [Test]
    public void FeedsPaper() => BodyLog.Enter();

    private static IEnumerable<TestCaseData> Labels() =>
    [
        new TestCaseData(30).SetName("PrintsLabel").SetProperty("Size", "small"),
        new TestCaseData(90).SetName("PrintsLabel").SetProperty("Size", "large"),
    ];
}
