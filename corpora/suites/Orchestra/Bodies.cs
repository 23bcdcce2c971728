// Every result that a body can give itself, and everything that it can emit.
using System;
using System.IO;
using NUnit.Framework;
using NUnit.Framework.Internal;

namespace Orchestra.Bodies;

public class Results
{
    private int attempts;

    [Test]
    public void Fails()
    {
        BodyLog.Enter();
        Assert.That(415, Is.EqualTo(440));
    }

    [Test]
    public void Throws()
    {
        BodyLog.Enter();
        throw new InvalidOperationException("a string broke");
    }

    [Test]
    public void Ignores()
    {
        BodyLog.Enter();
        Assert.Ignore("not tonight");
    }

    [Test]
    public void IsInconclusive()
    {
        BodyLog.Enter();
        Assert.Inconclusive("could not hear");
    }

    [Test]
    public void Warns()
    {
        BodyLog.Enter();
        Assert.Warn("a little flat");
    }

    [Test]
    public void PassesEarly()
    {
        BodyLog.Enter();
        Assert.Pass("bravo");
    }

    [Test]
    public void FailsTwice()
    {
        BodyLog.Enter();
        Assert.Multiple(() =>
        {
            Assert.That(3, Is.EqualTo(4), "beats");
            Assert.That("minor", Is.EqualTo("major"), "mode");
        });
    }

    [Test, Retry(3)]
    public void PassesOnRetry()
    {
        BodyLog.Enter();
        Assert.That(++attempts, Is.EqualTo(2));
    }

    [Test, Repeat(3)]
    public void Repeats() => BodyLog.Enter();
}

public class Output
{
    [Test]
    public void Attaches()
    {
        BodyLog.Enter();
        var path = Path.Combine(TestContext.CurrentContext.WorkDirectory, "programme.txt");
        File.WriteAllText(path, "overture");
        TestContext.AddTestAttachment(path, "the programme");
    }

    [Test]
    public void Writes()
    {
        BodyLog.Enter();
        Console.WriteLine("out: pp < ff & \"più mosso\"");
        TestContext.Progress.WriteLine("progress: bar 12 ]]> bar 13");
        TestContext.Error.WriteLine("error: a cough\u0007");
    }

    [Test]
    public void SendsMessage()
    {
        BodyLog.Enter();
        TestExecutionContext.CurrentContext.SendMessage("stage", "curtain <up>");
    }
}
