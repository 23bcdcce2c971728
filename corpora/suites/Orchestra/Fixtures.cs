// Every kind of fixture. Shapes that old adapters reject are in the Wrapped suite.
using NUnit.Framework;

[SetUpFixture]
public class ConcertHall
{
    [OneTimeSetUp]
    public void Open() => TestContext.Progress.WriteLine("the hall is open");
}

namespace Orchestra.Fixtures
{
    public class Plain
    {
        [Test, Category("Solo"), Description("A test with properties"), Author("A. Composer")]
        public void Plays() => BodyLog.Enter();

        public class Nested
        {
            [Test]
            public void Plays() => BodyLog.Enter();
        }
    }

    public abstract class Instrument
    {
        [Test]
        public void Tunes() => BodyLog.Enter();
    }

    [Category("Strings")]
    public class Violin : Instrument
    {
        [Test]
        public void Bows() => BodyLog.Enter();
    }

    public class Viola : Violin
    {
    }

    public static class Metronome
    {
        [Test]
        public static void Ticks() => BodyLog.Enter();
    }

    [TestFixture("F")]
    [TestFixture("B flat")]
    public class Horn(string key)
    {
        [Test]
        public void Plays()
        {
            BodyLog.Enter();
            Assert.That(key, Is.Not.Empty);
        }
    }

    [TestFixture(typeof(int))]
    [TestFixture(typeof(string))]
    public class Stand<T>
    {
        [Test]
        public void Holds() => BodyLog.Enter();
    }

    [TestFixtureSource(nameof(Sizes))]
    public class Drum(int inches)
    {
        private static readonly int[] Sizes = [14, 22];

        [Test]
        public void Rolls()
        {
            BodyLog.Enter();
            Assert.That(inches, Is.Positive);
        }
    }

    public class Methods
    {
        [Theory]
        public void MutedIsQuiet(bool muted)
        {
            BodyLog.Enter();
            Assume.That(muted);
        }

        [TestCase(440)]
        [TestCase("A4")]
        public void Sounds<T>(T pitch) => BodyLog.Enter();
    }

    [Parallelizable(ParallelScope.All)]
    public class LeftHand
    {
        [Test]
        public void Plays([Values(1, 2)] int bar)
        {
            BodyLog.Enter();
            System.Threading.Thread.Sleep(30);
        }
    }

    [Parallelizable]
    public class RightHand
    {
        [Test]
        public void Plays()
        {
            BodyLog.Enter();
            System.Threading.Thread.Sleep(30);
        }
    }
}

namespace Orchestra.Stage
{
    [SetUpFixture]
    public class Lights
    {
    }

    public class Conductor
    {
        [Test]
        public void Enters() => BodyLog.Enter();
    }
}

namespace Orchestra.Stage.Pit
{
    [SetUpFixture]
    public class Lamps
    {
    }

    public class Prompter
    {
        [Test]
        public void Whispers() => BodyLog.Enter();
    }
}
