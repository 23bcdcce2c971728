using Mono.Cecil;

namespace Testtape;

/// <summary>What the test frameworks do with the types and methods of one module.</summary>
internal sealed class Roles
{
    private static readonly HashSet<string> Tests = Marks("Test TestCase TestCaseSource Theory Fact TestMethod");
    private static readonly HashSet<string> OfClass = Marks("ClassInitialize");
    private static readonly HashSet<string> OfAll = Marks(
        "SetUpFixture CollectionDefinition AssemblyInitialize AssemblyCleanup GlobalTestInitialize GlobalTestCleanup "
        + "Before After BeforeEvery AfterEvery");

    /// <summary>They make a framework run no code of the user's when it lists the tests.</summary>
    private static readonly HashSet<string> Inert = Marks(
        "Test TestCase Theory Fact TestMethod DataTestMethod InlineData DataRow TestFixture TestClass Collection Trait "
        + "Category TestCategory Description Values Range Ignore Explicit Timeout Parallelizable NonParallelizable");

    private readonly Dictionary<TypeReference, List<string>> lineages = [];
    private readonly HashSet<TypeDefinition> fixturesOfAll = [];
    private readonly HashSet<TypeDefinition> fixturesOfSome = [];
    private readonly bool mayHaveTests;

    public Roles(ModuleDefinition module)
    {
        mayHaveTests = module.AssemblyReferences.Any(
            reference => Names.StartsWithAny(reference.Name, ["nunit", "xunit", "mstest", "tunit", "Microsoft.VisualStudio.TestP"]));
        if (!mayHaveTests)
        {
            return;
        }
        foreach (CustomAttribute mark in module.Assembly.CustomAttributes.Where(IsTelling))
        {
            fixturesOfAll.UnionWith(ArgumentsOf(mark.AttributeType).Append(mark.AttributeType)
                .Concat(mark.ConstructorArguments.Select(argument => argument.Value)).OfType<TypeDefinition>());
        }
        foreach (TypeDefinition type in module.GetTypes())
        {
            fixturesOfSome.UnionWith(type.Interfaces
                .Where(each => each.InterfaceType.Name is "IClassFixture`1" or "ICollectionFixture`1")
                .SelectMany(each => ArgumentsOf(each.InterfaceType)).OfType<TypeDefinition>());
            if (Lineage(type).Any(level => level.Methods.Any(IsTest)))
            {
                fixturesOfSome.Add(type);
            }
        }
    }

    /// <summary>Whether it is more than a note of the compiler's.</summary>
    public static bool IsTelling(CustomAttribute mark) =>
        !Names.StartsWithAny(mark.AttributeType.Namespace, ["System.Runtime.CompilerServices", "System.Diagnostics"]);

    public bool IsTest(MethodDefinition method) => Has(method, Tests);

    public bool SetsUpClass(MethodDefinition method) =>
        method.Name == ".ctor" ? fixturesOfSome.Contains(method.DeclaringType) : Has(method, OfClass);

    public bool SetsUpAll(TypeDefinition type) => fixturesOfAll.Contains(type) || Has(type, OfAll);

    public bool SetsUpAll(MethodDefinition method) => Has(method, OfAll)
        || (SetsUpAll(method.DeclaringType) && (method.IsConstructor || method.IsVirtual || Has(method, null)));

    /// <summary>Whether the cases of a test, or of a class's tests, may come from code.</summary>
    public bool IsComputed(MethodDefinition method) => method.Name == ".ctor"
        ? SetsUpClass(method) && Lineage(method.DeclaringType).Any(IsComputed)
        : IsTest(method) && (IsComputed((ICustomAttributeProvider)method) || IsComputed(method.DeclaringType)
            || method.Parameters.Any(IsComputed)
            || (method.HasParameters && method.CustomAttributes.Count(IsTelling) == 1));

    private static bool IsComputed(ICustomAttributeProvider owner) => owner.CustomAttributes.Any(mark =>
        IsTelling(mark) && (!Inert.Contains(mark.AttributeType.Name) || mark.AttributeType is TypeDefinition
            || mark.Properties.Any(property => property.Name is "SkipUnless" or "SkipWhen")));

    private bool Has(ICustomAttributeProvider owner, HashSet<string>? marks) =>
        mayHaveTests && owner.HasCustomAttributes && owner.CustomAttributes.Any(
            mark => IsTelling(mark) && (marks == null || NamesOf(mark.AttributeType).Exists(marks.Contains)));

    private List<string> NamesOf(TypeReference mark) => lineages.TryGetValue(mark, out List<string>? names) ? names
        : lineages[mark] = [mark.Name, .. Lineage(mark).Select(level => level.Name)];

    /// <summary>It and its bases, as far as they are found and are not the runtime's.</summary>
    private static List<TypeDefinition> Lineage(TypeReference? type)
    {
        List<TypeDefinition> levels = [];
        try
        {
            for (; type != null && type.Namespace != "System" && type.Resolve() is { } level; type = level.BaseType)
            {
                levels.Add(level);
            }
        }
        catch (AssemblyResolutionException)
        {
            // A test that is not known for one gets no marks, and so is always selected.
        }
        return levels;
    }

    private static IEnumerable<object> ArgumentsOf(TypeReference type) =>
        type is GenericInstanceType generic ? generic.GenericArguments.Select(each => each.GetElementType()) : [];

    private static HashSet<string> Marks(string names) => [.. names.Split(' ').Select(name => name + "Attribute")];
}
