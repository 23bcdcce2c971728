// Set-up and tear-down code that stops a body or changes its result.
using System;
using NUnit.Framework;

namespace Orchestra.Hooks;

public class ConstructorThrows
{
    public ConstructorThrows() => throw new InvalidOperationException("no players");

    [Test]
    public void Plays() => BodyLog.Enter();
}

public class OneTimeSetUpThrows
{
    [OneTimeSetUp]
    public void Before() => throw new InvalidOperationException("no hall");

    [Test]
    public void Plays() => BodyLog.Enter();
}

public class OneTimeSetUpIgnores
{
    [OneTimeSetUp]
    public void Before() => Assert.Ignore("day off");

    [Test]
    public void Plays() => BodyLog.Enter();
}

public class OneTimeSetUpIsInconclusive
{
    [OneTimeSetUp]
    public void Before() => Assert.Inconclusive("no audience");

    [Test]
    public void Plays() => BodyLog.Enter();
}

public class SetUpThrows
{
    [SetUp]
    public void Before() => throw new InvalidOperationException("no chair");

    [Test]
    public void Plays() => BodyLog.Enter();
}

public class SetUpFails
{
    [SetUp]
    public void Before() => Assert.Fail("wrong chair");

    [Test]
    public void Plays() => BodyLog.Enter();
}

public class SetUpIgnores
{
    [SetUp]
    public void Before() => Assert.Ignore("day off");

    [Test]
    public void Plays() => BodyLog.Enter();
}

public class SetUpIsInconclusive
{
    [SetUp]
    public void Before() => Assert.Inconclusive("no audience");

    [Test]
    public void Plays() => BodyLog.Enter();
}

public class TearDownThrows
{
    [TearDown]
    public void After() => throw new InvalidOperationException("case is stuck");

    [Test]
    public void Plays() => BodyLog.Enter();
}

public class OneTimeTearDownThrows
{
    [OneTimeTearDown]
    public void After() => throw new InvalidOperationException("door is stuck");

    [Test]
    public void Plays() => BodyLog.Enter();
}
