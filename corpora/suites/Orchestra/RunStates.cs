// Run states that are fixed when the tree is built.
using System;
using System.Collections.Generic;
using NUnit.Framework;

namespace Orchestra.RunStates;

public class OnTests
{
    [Test, Explicit("on request")]
    public void Explicit() => BodyLog.Enter();

    [Test, Ignore("out of tune")]
    public void Ignored() => BodyLog.Enter();

    [Test, Platform("Win")]
    public void OtherPlatform() => BodyLog.Enter();

    [Test]
    public void NeedsAnArgument(int bar) => BodyLog.Enter();

    [TestCase(1)]
    [TestCase(2, Explicit = true)]
    [TestCase(3, Ignore = "cut from the score")]
    public void Movement(int number) => BodyLog.Enter();

    [TestCaseSource(nameof(Nothing))]
    public void EmptySource(int bar) => BodyLog.Enter();

    [TestCaseSource(nameof(Lost))]
    public void ThrowingSource(int bar) => BodyLog.Enter();

    private static IEnumerable<int> Nothing() => [];

    private static IEnumerable<int> Lost() => throw new InvalidOperationException("the score is lost");
}

[Explicit("on request")]
public class ExplicitFixture
{
    [Test]
    public void Plays() => BodyLog.Enter();
}

[Ignore("on tour")]
public class IgnoredFixture
{
    [Test]
    public void Plays() => BodyLog.Enter();
}

[Platform("Win")]
public class OtherPlatformFixture
{
    [Test]
    public void Plays() => BodyLog.Enter();
}

[TestFixture]
public class NotRunnableFixture
{
    public NotRunnableFixture(int seats)
    {
    }

    [Test]
    public void Plays() => BodyLog.Enter();
}
