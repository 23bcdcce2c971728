using System.Globalization;
using Mono.Cecil;
using Mono.Cecil.Cil;

namespace Testtape;

/// <summary>What is known of the references of one module.</summary>
internal sealed class References(string root, HashSet<string> own)
{
    public string Root { get; } = root;

    /// <summary>The hash of a member's or a type's name, and of a type in the solution, the name of its shape.</summary>
    public Dictionary<MemberReference, (long Hash, string? Shape, Traits Traits)> Known { get; } = [];

    /// <summary>The generated methods that count for some unit already.</summary>
    public HashSet<MethodDefinition> Claimed { get; } = [];

    public bool IsOwn(TypeReference type) => type.Scope is ModuleDefinition || own.Contains(type.Scope?.Name ?? "");
}

/// <summary>Makes one unit's hash. Generated code is taken in where it is first used, and goes by that order.</summary>
internal sealed class Digest(Unit unit, References references)
{
    private readonly Dictionary<IMemberDefinition, int> generated = [];
    private readonly Dictionary<string, int> uses = [];
    private bool branches;

    public Hash Hash => unit.Hash;

    public void AddMethod(MethodDefinition method)
    {
        AddSignature(method, isNeeded: true);
        if (!method.HasBody)
        {
            return;
        }
        // Anonymous types and the compiler's helpers serve many methods, each of which has its own probe.
        bool isHelper = !method.DeclaringType.IsNested && Names.IsGenerated(method.DeclaringType);
        if (!isHelper && references.Claimed.Add(method))
        {
            unit.Bodies.Add(method);
        }
        foreach (VariableDefinition local in method.Body.Variables)
        {
            Add(local.VariableType);
        }
        foreach (ExceptionHandler handler in method.Body.ExceptionHandlers)
        {
            Add(handler.CatchType).Hash.Add((int)handler.HandlerType).Add(handler.TryStart.Offset)
                .Add(handler.TryEnd?.Offset ?? 0).Add(handler.HandlerStart.Offset).Add(handler.HandlerEnd?.Offset ?? 0);
        }
        foreach (Instruction instruction in method.Body.Instructions)
        {
            Hash.Add(instruction.OpCode.Value);
            AddValue(instruction.Operand);
            NoteMemory(instruction);
        }
    }

    public void AddSignature(MethodDefinition method, bool isNeeded)
    {
        Hash.Add(Names.IsGenerated(method) ? "" : method.Name).Add((int)method.Attributes).Add((int)method.ImplAttributes);
        Add(method.ReturnType, isNeeded).AddMarks(method).AddMarks(method.MethodReturnType).AddParameters(method);
        foreach (ParameterDefinition parameter in method.Parameters)
        {
            Add(parameter.ParameterType, isNeeded).AddMarks(parameter).AddValue(parameter.Constant);
            Hash.Add(parameter.Name).Add((int)parameter.Attributes);
        }
        if (method.HasPInvokeInfo)
        {
            Hash.Add($"{method.PInvokeInfo?.Module.Name} {method.PInvokeInfo?.EntryPoint} {method.PInvokeInfo?.Attributes}");
        }
    }

    public Digest AddParameters(IGenericParameterProvider owner)
    {
        foreach (GenericParameter parameter in owner.HasGenericParameters ? owner.GenericParameters : [])
        {
            Hash.Add(parameter.Name).Add((int)parameter.Attributes);
            foreach (GenericParameterConstraint constraint in parameter.Constraints)
            {
                Add(constraint.ConstraintType);
            }
        }
        return this;
    }

    public Digest AddMarks(ICustomAttributeProvider owner)
    {
        foreach (CustomAttribute mark in owner.HasCustomAttributes ? owner.CustomAttributes : [])
        {
            if (!mark.AttributeType.Name.EndsWith("StateMachineAttribute", StringComparison.Ordinal))
            {
                Add(mark, byValue: Roles.IsTelling(mark));
            }
        }
        return this;
    }

    /// <summary>Leaves out the caller's line and file, which the attributes of some frameworks take.</summary>
    public void Add(CustomAttribute mark, bool byValue)
    {
        Add(mark.AttributeType);
        if (!byValue || !mark.HasConstructorArguments || mark.Constructor.Resolve() is not { } constructor)
        {
            Hash.Add(mark.GetBlob());
            return;
        }
        foreach (ParameterDefinition parameter in constructor.Parameters)
        {
            if (!parameter.CustomAttributes.Any(
                each => each.AttributeType.Name is "CallerLineNumberAttribute" or "CallerFilePathAttribute"))
            {
                AddValue(mark.ConstructorArguments[parameter.Index]);
            }
        }
        foreach (CustomAttributeNamedArgument named in mark.Properties.Concat(mark.Fields))
        {
            Hash.Add(named.Name);
            AddValue(named.Argument);
        }
    }

    public Digest Add(TypeReference? type, bool isNeeded = true)
    {
        switch (type)
        {
            case null:
                break;
            case GenericParameter parameter:
                Hash.Add(parameter.Position).Add((int)parameter.Type);
                break;
            case FunctionPointerType:
                Hash.Add(type.FullName);
                break;
            case TypeSpecification composed:
                Add(composed.ElementType, isNeeded).Hash.Add((int)type.MetadataType).Add((type as ArrayType)?.Rank ?? 0);
                foreach (TypeReference argument in (type as GenericInstanceType)?.GenericArguments ?? [])
                {
                    Add(argument, isNeeded);
                }
                break;
            default:
                AddNamed(type, isNeeded);
                break;
        }
        return this;
    }

    public void AddValue(object? value)
    {
        switch (value)
        {
            case null:
                Hash.Add(-1);
                break;
            case Instruction target:
                Hash.Add(target.Offset);
                break;
            case VariableDefinition local:
                Hash.Add(local.Index);
                break;
            case ParameterDefinition parameter:
                Hash.Add(parameter.Index);
                break;
            case TypeReference type:
                Add(type);
                break;
            case GenericInstanceMethod generic:
                AddValue(generic.ElementMethod);
                AddValue(generic.GenericArguments.ToArray());
                break;
            case MemberReference member:
                AddMember(member);
                break;
            case CustomAttributeArgument argument:
                Add(argument.Type).AddValue(argument.Value);
                break;
            case Array values:
                Hash.Add(values.Length);
                foreach (object? each in values)
                {
                    AddValue(each);
                }
                break;
            case string text:
                Hash.Add(text.Replace(references.Root, "\0"));
                break;
            default:
                Hash.Add(Convert.ToString(value, CultureInfo.InvariantCulture)!);
                break;
        }
    }

    private void AddNamed(TypeReference type, bool isNeeded)
    {
        if (!references.Known.TryGetValue(type, out var known))
        {
            known = type is TypeDefinition && Names.IsGenerated(type) ? default
                : (new Hash().Add(Names.Of(type)).Value, references.IsOwn(type) ? Names.ShapeOf(type) : null, Traits.None);
            references.Known[type] = known;
        }
        Hash.Add(known.Hash);
        if (known.Shape != null && isNeeded)
        {
            unit.Needs.Add(known.Shape);
        }
        if (known == default && type is TypeDefinition own && IsFirstUse(own) && !Names.IsCommon(own))
        {
            // The fields of a state machine and of an anonymous type come with the methods that use them.
            Hash.Add(own.ClassSize);
            foreach (MethodDefinition method in own.Methods)
            {
                AddMember(method);
            }
        }
    }

    private void AddMember(MemberReference member)
    {
        Add(member.DeclaringType);
        if (!references.Known.TryGetValue(member, out var known))
        {
            bool isOwn = references.IsOwn(member.DeclaringType);
            bool isGenerated = member.DeclaringType.GetElementType() is TypeDefinition type && !member.DeclaringType.IsArray
                && (member.Resolve() is MethodDefinition method ? Names.IsGenerated(method) : Names.IsGenerated(type));
            known = isGenerated ? default : (new Hash().Add(member.Name).Value, null,
                member is MethodReference callee && !isOwn ? Calls.TraitsOf(callee) : Traits.None);
            references.Known[member] = known;
        }
        Hash.Add(known.Hash);
        unit.Traits |= known.Traits;
        if (known == default)
        {
            AddGenerated(member.Resolve());
        }
        else if (member is MethodReference callee)
        {
            Add(callee.ReturnType).Hash.Add(callee.GenericParameters.Count);
            foreach (ParameterDefinition parameter in callee.Parameters)
            {
                Add(parameter.ParameterType);
            }
        }
        else
        {
            Add((member as FieldReference)?.FieldType);
        }
    }

    private void AddGenerated(IMemberDefinition member)
    {
        if (!IsFirstUse(member))
        {
            return;
        }
        // The properties of an anonymous type have names of the user's.
        Hash.Add(member.Name.StartsWith("get_", StringComparison.Ordinal) ? member.Name : "");
        if (member is FieldDefinition field)
        {
            Add(field.FieldType).Hash.Add(field.InitialValue);
        }
        else
        {
            AddMethod((MethodDefinition)member);
        }
    }

    private bool IsFirstUse(IMemberDefinition member)
    {
        bool isFirst = generated.TryAdd(member, generated.Count);
        Hash.Add(generated[member]);
        return isFirst;
    }

    /// <summary>A cache is a field, a property or a dictionary that a method with a branch both reads and writes.</summary>
    private void NoteMemory(Instruction instruction)
    {
        branches |= instruction.OpCode.FlowControl == FlowControl.Cond_Branch;
        (string? place, int use) = instruction.Operand switch
        {
            FieldReference field when !Names.IsGenerated(field.DeclaringType) =>
                (field.Name, instruction.OpCode.Code is Code.Stfld or Code.Stsfld ? 2 : 1),
            MethodReference { Name: "TryGetValue" or "ContainsKey" } => ("Item", 1),
            MethodReference { Name: "Add" or "TryAdd" } => ("Item", 2),
            MethodReference { Name: ['g' or 's', 'e', 't', '_', ..] name } => (name[4..], name[0] == 's' ? 2 : 1),
            _ => (null, 0),
        };
        if (place != null && (uses[place] = uses.GetValueOrDefault(place) | use) == 3 && branches)
        {
            unit.Traits |= Traits.Remembers;
        }
    }
}
