using System.Reflection;
using Mono.Cecil;
using Mono.Cecil.Cil;
using Mono.Cecil.Rocks;
using FieldAttributes = Mono.Cecil.FieldAttributes;
using MethodAttributes = Mono.Cecil.MethodAttributes;
using MethodBody = Mono.Cecil.Cil.MethodBody;

namespace Testtape;

/// <summary>Makes a module call Testtape.Probe. It adds no type, so a search by reflection finds what it did before.</summary>
internal sealed class Probes(ModuleDefinition module, Roles roles, string probeFile)
{
    private readonly TypeSystem types = module.TypeSystem;
    private readonly TypeReference probe = new("Testtape", "Probe", module, ReferenceTo(module, "Testtape.Probe"));
    private readonly FieldDefinition firstSlot =
        new("<testtape>firstSlot", FieldAttributes.Assembly | FieldAttributes.Static, module.TypeSystem.Int32);

    private readonly Dictionary<string, MethodReference> calls = [];
    private readonly Dictionary<MethodReference, int?> readers = [];

    public void Insert(List<Unit> units, string part)
    {
        int slot = 0;
        HashSet<MethodDefinition> watched = [];
        foreach (MethodDefinition method in units.SelectMany(unit => unit.Bodies))
        {
            if (watched.Add(method))
            {
                WatchFiles(method.Body);
            }
            bool resumes = method.Name == "MoveNext" && Names.IsStateMachine(method.DeclaringType);
            Prepend(method.Body, Op(OpCodes.Ldsfld, firstSlot), Instruction.Create(OpCodes.Ldc_I4, slot++),
                Op(OpCodes.Add), Call(resumes ? "Touch" : "Hit", types.Int32));
        }
        // A method may be in two units, and its mark must come before the probes of both.
        foreach (Unit unit in units.Where(unit => unit.Bodies.Count > 0 && !unit.Traits.HasFlag(Traits.Inspects)))
        {
            Mark(unit.Bodies[0], unit);
        }
        Register(part, slot);
    }

    private void Mark(MethodDefinition method, Unit unit)
    {
        if (unit.Traits.HasFlag(Traits.Test))
        {
            MarkTest(method);
        }
        else if (method.Name == ".cctor")
        {
            Finally(method.Body, Call("EndInitializer"));
            Prepend(method.Body, Call("BeginInitializer"));
        }
        else if (roles.SetsUpClass(method))
        {
            Prepend(method.Body, Call("SetUp"));
        }
    }

    /// <summary>An async test ends just before its task does, since the next test may begin at that moment.</summary>
    private void MarkTest(MethodDefinition test)
    {
        Instruction[] End() => [Instruction.Create(OpCodes.Ldstr, test.Name), Call("EndTest", types.String)];
        object? machine = test.CustomAttributes
            .FirstOrDefault(mark => mark.AttributeType.Name == "AsyncStateMachineAttribute")?.ConstructorArguments[0].Value;
        if (machine is TypeReference type && type.Resolve().Methods.First(each => each.Name == "MoveNext").Body is { } steps)
        {
            Edit(steps, instruction => instruction.Operand is MethodReference { Name: "SetResult" or "SetException" } callee
                && callee.DeclaringType.Name.Contains("MethodBuilder") ? End() : []);
        }
        else
        {
            Finally(test.Body, End());
        }
        Prepend(test.Body, Op(test.IsStatic || test.DeclaringType.IsValueType ? OpCodes.Ldnull : OpCodes.Ldarg_0),
            Instruction.Create(OpCodes.Ldtoken, test.DeclaringType), Instruction.Create(OpCodes.Ldstr, test.Name),
            Call("BeginTest", types.Object, CoreType("System", "RuntimeTypeHandle", isValue: true), types.String));
    }

    /// <summary>For a reader that is passed on as a delegate, as in Select(File.ReadAllText).</summary>
    private MethodDefinition RelayTo(MethodReference reader)
    {
        TypeDefinition owner = module.GetType("<Module>");
        MethodDefinition relay = new(
            $"<testtape>Read{owner.Methods.Count}", MethodAttributes.Assembly | MethodAttributes.Static, reader.ReturnType);
        foreach (ParameterDefinition parameter in reader.Parameters)
        {
            relay.Parameters.Add(new(parameter.ParameterType));
        }
        Prepend(relay.Body, [Op(OpCodes.Ldarg_0), Call("Reads", types.Object),
            .. relay.Parameters.Select(each => Instruction.Create(OpCodes.Ldarg, each)),
            Instruction.Create(OpCodes.Call, reader), Op(OpCodes.Ret)]);
        owner.Methods.Add(relay);
        return relay;
    }

    private void WatchFiles(MethodBody body)
    {
        foreach (Instruction each in body.Instructions)
        {
            if (each.OpCode == OpCodes.Ldftn && each.Operand is MethodReference { HasThis: false } reader
                && Calls.ArgumentsAfterFile(reader) != null)
            {
                each.Operand = RelayTo(reader);
            }
        }
        int? After(Instruction instruction) => instruction.Operand is not MethodReference callee
            || instruction.OpCode.FlowControl != FlowControl.Call ? null
            : readers.TryGetValue(callee, out int? count) ? count : readers[callee] = Calls.ArgumentsAfterFile(callee);

        if (!body.Instructions.Any(instruction => After(instruction) != null))
        {
            return;
        }
        Edit(body, instruction =>
        {
            if (After(instruction) is not int count)
            {
                return [];
            }
            List<VariableDefinition> later = [.. ((MethodReference)instruction.Operand).Parameters.TakeLast(count)
                .Select(parameter => new VariableDefinition(parameter.ParameterType))];
            later.ForEach(body.Variables.Add);
            return [.. Enumerable.Reverse(later).Select(local => Instruction.Create(OpCodes.Stloc, local)), Op(OpCodes.Dup),
                Call("Reads", types.Object), .. later.Select(local => Instruction.Create(OpCodes.Ldloc, local))];
        });
    }

    /// <summary>The module loads the probe by its path, and so needs no entry in a deps.json, in whatever process.</summary>
    private void Register(string part, int slots)
    {
        const MethodAttributes hidden = MethodAttributes.Private | MethodAttributes.Static;
        TypeDefinition owner = module.GetType("<Module>");
        // A method of its own, since none that names the probe can be compiled before that is loaded.
        MethodDefinition register = new("<testtape>Register", hidden, types.Void) { NoInlining = true };
        Instruction call = Call("Register", types.String, types.Int32);
        ((MethodReference)call.Operand).ReturnType = types.Int32;
        Prepend(register.Body, Instruction.Create(OpCodes.Ldstr, part), Instruction.Create(OpCodes.Ldc_I4, slots), call,
            Op(OpCodes.Stsfld, firstSlot), Op(OpCodes.Ret));

        MethodDefinition first = new(".cctor", hidden | MethodAttributes.SpecialName | MethodAttributes.RTSpecialName, types.Void);
        TypeReference assembly = CoreType("System.Reflection", nameof(Assembly), isValue: false);
        MethodReference load = new(nameof(Assembly.LoadFrom), assembly, assembly) { Parameters = { new(types.String) } };
        Prepend(first.Body, Instruction.Create(OpCodes.Ldstr, probeFile), Instruction.Create(OpCodes.Call, load),
            Op(OpCodes.Pop), Instruction.Create(OpCodes.Call, register), Op(OpCodes.Ret));
        if (owner.GetStaticConstructor() is { } former)
        {
            (former.Name, former.Attributes, former.NoInlining) = ("<testtape>Initialize", hidden, true);
            first.Body.Instructions.Insert(first.Body.Instructions.Count - 1, Instruction.Create(OpCodes.Call, former));
        }
        owner.Fields.Add(firstSlot);
        owner.Methods.Add(register);
        owner.Methods.Add(first);
    }

    private static void Finally(MethodBody body, params Instruction[] last)
    {
        VariableDefinition? result = null;
        if (body.Method.ReturnType.MetadataType != MetadataType.Void)
        {
            body.Variables.Add(result = new(body.Method.ReturnType));
        }
        Instruction[] exit = result == null ? [Op(OpCodes.Ret)] : [Instruction.Create(OpCodes.Ldloc, result), Op(OpCodes.Ret)];
        Edit(body, instruction => instruction.OpCode == OpCodes.Ret && result != null ? [Instruction.Create(OpCodes.Stloc, result)] : []);
        foreach (Instruction instruction in body.Instructions.Where(each => each.OpCode == OpCodes.Ret))
        {
            (instruction.OpCode, instruction.Operand) = (OpCodes.Leave, exit[0]);
        }
        foreach (ExceptionHandler inner in body.ExceptionHandlers)
        {
            inner.HandlerEnd ??= last[0];
        }
        body.ExceptionHandlers.Add(new(ExceptionHandlerType.Finally)
        {
            TryStart = body.Instructions[0],
            TryEnd = last[0],
            HandlerStart = last[0],
            HandlerEnd = exit[0],
        });
        Array.ForEach([.. last, Op(OpCodes.Endfinally), .. exit], body.Instructions.Add);
    }

    /// <summary>Puts code before instructions, such that a jump to one of them leads to that code.</summary>
    private static void Edit(MethodBody body, Func<Instruction, Instruction[]> before)
    {
        body.SimplifyMacros();
        for (int place = 0; place < body.Instructions.Count; place++)
        {
            Instruction old = body.Instructions[place];
            if (old.OpCode == OpCodes.Tail)
            {
                old.OpCode = OpCodes.Nop;
            }
            if (before(old) is not [Instruction first, .. Instruction[] rest])
            {
                continue;
            }
            (old.OpCode, old.Operand, first.OpCode, first.Operand) = (first.OpCode, first.Operand, old.OpCode, old.Operand);
            foreach (Instruction next in rest.Append(first))
            {
                body.Instructions.Insert(++place, next);
            }
        }
    }

    private static void Prepend(MethodBody body, params Instruction[] code)
    {
        for (int place = 0; place < code.Length; place++)
        {
            body.Instructions.Insert(place, code[place]);
        }
    }

    private Instruction Call(string name, params TypeReference[] parameters)
    {
        if (!calls.TryGetValue(name, out MethodReference? method))
        {
            calls[name] = method = new(name, types.Void, probe);
            Array.ForEach(parameters, type => method.Parameters.Add(new(type)));
        }
        return Instruction.Create(OpCodes.Call, method);
    }

    private TypeReference CoreType(string space, string name, bool isValue) => new(space, name, module, types.CoreLibrary, isValue);

    private static Instruction Op(OpCode code) => Instruction.Create(code);

    private static Instruction Op(OpCode code, FieldReference field) => Instruction.Create(code, field);

    private static AssemblyNameReference ReferenceTo(ModuleDefinition module, string name)
    {
        module.AssemblyReferences.Add(new(name, new Version(1, 0, 0, 0)));
        return module.AssemblyReferences[^1];
    }
}
