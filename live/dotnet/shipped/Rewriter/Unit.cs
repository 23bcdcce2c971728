using Mono.Cecil;

namespace Testtape;

/// <summary>As in live/impact/units.hpp, which says what each means.</summary>
[Flags]
internal enum Traits
{
    None = 0,
    Wide = 1,
    Shape = 2,
    Reflective = 4,
    Opaque = 8,
    Remembers = 16,
    SetsUpAll = 32,
    Test = 64,
    Computed = 128,
    Inspects = 512,
}

/// <summary>A piece of code that changes as a whole: a method with its lambdas, or the shape of a type.</summary>
internal sealed class Unit(string name, Traits traits = Traits.None)
{
    public Traits Traits { get; set; } = traits;

    public Hash Hash { get; } = new();

    /// <summary>Each gets a slot in the probe.</summary>
    public List<MethodDefinition> Bodies { get; } = [];

    /// <summary>The units with which it changes.</summary>
    public HashSet<string> Needs { get; } = [];

    public string Line() =>
        $"{Hash.Value:x}\t{(int)Traits}\t{Bodies.Count}\t{Field(name)}{string.Concat(Needs.Select(need => '\t' + Field(need)))}";

    private static string Field(string text) => text.Replace('\t', ' ').Replace('\n', ' ').Replace('\r', ' ');
}

/// <summary>The same in every process, unlike the runtime's own hashes.</summary>
internal sealed class Hash
{
    public long Value { get; private set; } = 1;

    public Hash Add(long number)
    {
        ulong mixed = unchecked((ulong)(Value ^ number) * 0x9E3779B97F4A7C15 + 1);
        Value = unchecked((long)(mixed ^ (mixed >> 29)));
        return this;
    }

    public Hash Add(string text)
    {
        foreach (char each in text)
        {
            Add(each);
        }
        return Add(text.Length);
    }

    public Hash Add(byte[] bytes)
    {
        foreach (byte each in bytes)
        {
            Add(each);
        }
        return Add(bytes.Length);
    }
}
