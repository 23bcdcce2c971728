// A generic fixture with two type arguments.
using NUnit.Framework;

namespace Pantry;

[TestFixture(typeof(int))]
[TestFixture(typeof(string))]
public class JarTests<T>
{
    [Test]
    public void Seals() => BodyLog.Enter();
}
