// An assembly that references NUnit and has no test.
namespace Empty;

public class FallowField
{
}
