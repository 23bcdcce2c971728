using Mono.Cecil;

namespace Testtape;

/// <summary>Names that stay the same from build to build, and the code whose names do not.</summary>
internal static class Names
{
    /// <summary>Closures, state machines and the like, of C#, Visual Basic and F#. Their numbers shift.</summary>
    public static bool IsGenerated(TypeReference type) =>
        type.Name.StartsWith("<>", StringComparison.Ordinal) || IsStateMachine(type) || type.Name.Contains('@')
        || type.Name.StartsWith("<PrivateImpl", StringComparison.Ordinal) || type.Name.Contains("$__")
        || (type.DeclaringType != null && IsGenerated(type.DeclaringType));

    public static bool IsStateMachine(TypeReference type) =>
        type.Name.Contains(">d") || type.Name.StartsWith("VB$StateMachine", StringComparison.Ordinal);

    /// <summary>Whether it holds what the compiler has made for many methods, and not for one.</summary>
    public static bool IsCommon(TypeDefinition type) =>
        type.Name is "<>c" or "<>O" or "_Closure$__" or "<PrivateImplementationDetails>"
        || type.Name.StartsWith("<>c__", StringComparison.Ordinal) || type.Name.StartsWith("<>o__", StringComparison.Ordinal);

    /// <summary>A lambda or a local function, or any method of a generated type.</summary>
    public static bool IsGenerated(MethodDefinition method) =>
        method.Name.Contains(">b__") || method.Name.Contains(">g__") || method.Name.Contains("$__")
        || IsGenerated(method.DeclaringType);

    public static string Of(TypeReference type)
    {
        string name = type.Name;
        // A file-local type, <File>F…__Name, has the hash of its file's path.
        if (name[0] == '<' && name.IndexOf(">F", StringComparison.Ordinal) is > 0 and int hash && name.Length > hash + 66)
        {
            name = name.Remove(hash + 1, 65);
        }
        return type.DeclaringType != null ? $"{Of(type.DeclaringType)}+{name}"
            : type.Namespace.Length > 0 ? $"{type.Namespace}.{name}" : name;
    }

    /// <summary>For people. Two overloads may share it, and then count as one.</summary>
    public static string Of(MethodDefinition method) =>
        $"{Of(method.DeclaringType)}.{method.Name}({string.Join(", ", method.Parameters.Select(each => each.ParameterType.Name))})";

    public static string ShapeOf(TypeReference type) => "the declaration of " + Of(type);

    public static bool StartsWithAny(string name, string[] starts)
    {
        foreach (string start in starts)
        {
            if (name.StartsWith(start, StringComparison.OrdinalIgnoreCase))
            {
                return true;
            }
        }
        return false;
    }
}
