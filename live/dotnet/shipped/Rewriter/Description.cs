using Mono.Cecil;

namespace Testtape;

/// <summary>The units of a module. Nothing in them depends on lines, tokens or the folder of the build.</summary>
internal sealed class Description
{
    /// <summary>They change with each commit, or hold a path.</summary>
    private static readonly string[] Volatile =
        ["AssemblyInformationalVersion", "AssemblyFileVersion", "WebApplicationFactoryContentRoot"];

    private readonly Roles roles;
    private readonly References references;

    public Description(ModuleDefinition module, Roles roles, string root, HashSet<string> own)
    {
        this.roles = roles;
        references = new(root, own);
        DescribeAssembly(module);
        List<TypeDefinition> types = [.. module.GetTypes()];
        foreach (TypeDefinition type in types.FindAll(type => !Names.IsGenerated(type)))
        {
            DescribeShape(type);
            foreach (MethodDefinition method in type.Methods)
            {
                if (method.HasBody && !Names.IsGenerated(method))
                {
                    DescribeMethod(method);
                }
            }
        }
    }

    public List<Unit> Units { get; } = [];

    private Digest Begin(string name, Traits traits)
    {
        Units.Add(new(name, traits));
        return new(Units[^1], references);
    }

    private void DescribeAssembly(ModuleDefinition module)
    {
        Digest attributes = Begin($"the attributes of {module.Name}", Traits.Wide);
        attributes.Hash.Add(module.Assembly.Name.FullName);
        foreach (CustomAttribute mark in module.Assembly.CustomAttributes)
        {
            if (!Names.StartsWithAny(mark.AttributeType.Name, Volatile))
            {
                attributes.Add(mark, byValue: true);
            }
        }
        foreach (EmbeddedResource resource in module.Resources.OfType<EmbeddedResource>())
        {
            // F# keeps its own description of the code, with line numbers, in these.
            if (!Names.StartsWithAny(resource.Name, ["FSharpSignature", "FSharpOptimization"]))
            {
                Begin($"the resource {resource.Name}", Traits.Wide).Hash.Add(resource.GetResourceData());
            }
        }
    }

    /// <summary>What can act without being called by name: bases, fields, overrides, attributes and public members.</summary>
    private void DescribeShape(TypeDefinition type)
    {
        bool isWide = type.Name == "<Module>" || roles.SetsUpAll(type) || type.Methods.Any(roles.SetsUpAll);
        Digest shape = Begin(Names.ShapeOf(type), Traits.Shape | (isWide ? Traits.Wide : 0));
        shape.Hash.Add((int)type.Attributes).Add(type.PackingSize).Add(type.ClassSize);
        shape.Add(type.BaseType).AddMarks(type).AddParameters(type);
        foreach (InterfaceImplementation each in type.Interfaces)
        {
            shape.Add(each.InterfaceType);
        }
        foreach (FieldDefinition field in type.Fields)
        {
            shape.Hash.Add(field.Name).Add((int)field.Attributes).Add(field.Offset);
            shape.Add(field.FieldType, isNeeded: field.FieldType.IsValueType).AddMarks(field).AddValue(field.Constant);
        }
        foreach (IMemberDefinition member in type.Properties.Concat<IMemberDefinition>(type.Events))
        {
            shape.AddMarks(member).Hash.Add(member.Name);
        }
        Digest? hidden = null;
        foreach (MethodDefinition method in type.Methods)
        {
            if (Names.IsGenerated(method) || roles.IsTest(method))
            {
                continue;
            }
            bool acts = method.IsPublic || method.IsVirtual || method.IsSpecialName || !method.HasBody
                || method.CustomAttributes.Any(Roles.IsTelling);
            (acts ? shape : hidden ??= Begin($"the list of the private methods of {Names.Of(type)}", Traits.Shape))
                .AddSignature(method, isNeeded: false);
        }
    }

    private void DescribeMethod(MethodDefinition method)
    {
        Digest digest = Begin(Names.Of(method), (roles.IsTest(method) ? Traits.Test : 0)
            | (roles.SetsUpAll(method) ? Traits.SetsUpAll : 0) | (roles.IsComputed(method) ? Traits.Computed : 0));
        digest.Add(method.DeclaringType).AddMethod(method);
        Unit unit = Units[^1];
        if (unit.Traits.HasFlag(Traits.Inspects))
        {
            // Apart, so that a test can depend on a source of cases and yet not on what that reads.
            unit.Traits &= ~Traits.Inspects;
            Begin($"the code that {Names.Of(method)} reads", Traits.Inspects).Add(method.DeclaringType);
            Units[^1].Bodies.AddRange(unit.Bodies);
        }
    }
}
