using Mono.Cecil;

namespace Testtape;

/// <summary>What it means for a method that it calls one from outside the solution.</summary>
internal static class Calls
{
    /// <summary>These assemblies look only at what they are given. Any other package may search the solution's types.</summary>
    private static readonly string[] Incurious =
    [
        "System", "netstandard", "mscorlib", "FSharp.Core", "nunit", "xunit", "mstest", "tunit", "Microsoft.Testing",
        "Microsoft.VisualStudio.TestP", "Shouldly", "FluentAssertions", "AwesomeAssertions", "Moq", "NSubstitute",
        "FakeItEasy", "Microsoft.Extensions.Logging.Abstractions",
    ];

    private static readonly string[] Reflecting =
    [
        "System.Reflection", "System.Type.", "System.Activator.", "System.AppDomain.GetAssemblies", "System.Attribute.Get",
        "System.Attribute.IsDefined", "System.ComponentModel.TypeDescriptor", "System.ComponentModel.DataAnnotations",
        "System.Text.Json.JsonSerializer.", "System.Net.Http.Json", "System.Xml.Serialization", "System.Runtime.Loader",
        "System.Runtime.Serialization.DataContract", "System.Runtime.Serialization.Json",
    ];

    private static readonly string[] Remembering =
    [
        "System.Lazy`1.get_Value", "System.Threading.LazyInitializer.", "System.Threading.ThreadLocal`1.get_Value",
        "System.Runtime.CompilerServices.ConditionalWeakTable`2.", "System.Collections.Concurrent.ConcurrentDictionary`2.",
        "System.Threading.Interlocked.CompareExchange", "Microsoft.Extensions.Caching",
        "Microsoft.Extensions.DependencyInjection.ServiceProvider", "System.IServiceProvider.",
    ];

    private static readonly string[] Inspecting =
    [
        "System.Reflection.MethodBase.GetMethodBody", "System.Reflection.Assembly.GetReferencedAssemblies",
        "System.Reflection.PortableExecutable", "Mono.Cecil", "Mono.Reflection", "NetArchTest", "ArchUnitNET", "dnlib",
    ];

    /// <summary>Their first argument is a path that they read.</summary>
    private static readonly string[] Reading =
    [
        "System.IO.File.Read", "System.IO.File.Open", "System.IO.File.Exists", "System.IO.File.Copy",
        "System.IO.Directory.GetFile", "System.IO.Directory.GetDirectories", "System.IO.Directory.Enumerate",
        "System.IO.FileStream..ctor", "System.IO.StreamReader..ctor", "System.IO.Compression.ZipFile.OpenRead",
        "System.IO.Compression.ZipFile.Extract", "System.Xml.Linq.XDocument.Load", "System.Xml.Linq.XElement.Load",
        "System.Xml.XmlReader.Create", "System.Reflection.Assembly.LoadF",
        "System.IO.Directory.Exists", "System.IO.Path.Exists",
    ];

    /// <summary>They read the file or the folder that they are called on.</summary>
    private static readonly string[] ReadingThis =
    [
        "System.IO.FileInfo.Open", "System.IO.FileInfo.CopyTo", "System.IO.FileInfo.get_Length",
        "System.IO.DirectoryInfo.Get", "System.IO.DirectoryInfo.Enumerate", "System.IO.FileSystemInfo.get_Exists",
    ];

    public static Traits TraitsOf(MethodReference callee)
    {
        string name = NameOf(callee);
        bool isPlain = callee.Name is "GetTypeFromHandle" or "op_Equality" or "op_Inequality" or "get_Name" or "get_FullName";
        bool reflects = !Names.StartsWithAny(callee.DeclaringType.Scope?.Name ?? "System", Incurious)
            || (!isPlain && Names.StartsWithAny(name, Reflecting));
        return (reflects ? Traits.Reflective : 0) | (Names.StartsWithAny(name, Remembering) ? Traits.Remembers : 0)
            | (name == "System.Diagnostics.Process.Start" ? Traits.Opaque : 0)
            | (Names.StartsWithAny(name, Inspecting) ? Traits.Inspects : 0);
    }

    /// <summary>How many arguments come after the file that it reads; null if it reads none.</summary>
    public static int? ArgumentsAfterFile(MethodReference callee)
    {
        if (!callee.DeclaringType.Namespace.StartsWith("System.", StringComparison.Ordinal) || callee.Name == "OpenWrite")
        {
            return null;
        }
        string name = NameOf(callee);
        bool takesPath = callee.HasParameters && callee.Parameters[0].ParameterType.MetadataType == MetadataType.String;
        return Names.StartsWithAny(name, ReadingThis) ? callee.Parameters.Count
            : takesPath && (Names.StartsWithAny(name, Reading) || name == "System.Xml.XmlDocument.Load")
            ? callee.Parameters.Count - 1 : null;
    }

    private static string NameOf(MethodReference callee) =>
        $"{callee.DeclaringType.Namespace}.{callee.DeclaringType.Name}.{callee.Name}";
}
