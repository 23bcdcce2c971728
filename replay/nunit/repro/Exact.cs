// These attributes give a test the name, the state and the properties that it had in the recorded tree,
// where NUnit's own attributes cannot. The adapter sees only the tree that results.
namespace ExactAttributes;

using System;
using System.Collections.Generic;
using System.Linq;
using NUnit.Framework;
using NUnit.Framework.Interfaces;
using NUnit.Framework.Internal;
using NUnit.Framework.Internal.Builders;

[AttributeUsage(AttributeTargets.All, AllowMultiple = true, Inherited = false)]
internal abstract class ExactBase : Attribute
{
    public string Name { get; set; }
    public RunState State { get; set; } = RunState.Runnable;

    /// <summary>Names and values, in turns.</summary>
    public object[] Properties { get; set; } = { };

    protected T Shaped<T>(T test) where T : Test
    {
        test.RunState = State;
        for (var i = 0; i < Properties.Length; i += 2)
            test.Properties.Add((string)Properties[i], Properties[i + 1]);
        return test;
    }

    protected TestMethod Named(TestMethod test, Test fixture)
    {
        test.Name = Name;
        test.FullName = fixture.FullName + "." + Name;
        return Shaped(test);
    }
}

/// <summary>For an assembly, a class or a method that NUnit builds by itself.</summary>
internal sealed class ExactAttribute : ExactBase, IApplyToTest
{
    public void ApplyToTest(Test test) => Shaped(test);
}

internal sealed class ExactTestAttribute : ExactBase, ISimpleTestBuilder, IImplyFixture
{
    public TestMethod BuildFrom(IMethodInfo method, Test suite) =>
        Named(new NUnitTestCaseBuilder().BuildTestMethod(method, suite, null), suite);
}

/// <summary>Without a name, it stands for a source that gives no case.</summary>
internal sealed class ExactCaseAttribute : ExactBase, ITestBuilder, IImplyFixture
{
    public IEnumerable<TestMethod> BuildFrom(IMethodInfo method, Test suite)
    {
        if (Name == null)
            yield break;
        var zeros = method.GetParameters().Select(_ => (object)0).ToArray();
        var parameters = new TestCaseParameters(zeros) { RunState = State };
        yield return Named(new NUnitTestCaseBuilder().BuildTestMethod(method, suite, parameters), suite);
    }
}

internal sealed class ExactFixtureAttribute : ExactBase, IFixtureBuilder2
{
    public string FullName { get; set; }

    /// <summary>The number of the ExactGroup that holds it, if one does.</summary>
    public int Group { get; set; }

    /// <summary>
    /// The tests that it has, if its class has more. A method is "N.Name/parameters", where N counts the base
    /// classes up to the one that declares it; a case adds "#index".
    /// </summary>
    public string[] Only { get; set; }

    /// <summary>What the full names of its methods' suites start with, if that is not the class's name.</summary>
    public string MethodsOf { get; set; }

    public IEnumerable<TestSuite> BuildFrom(ITypeInfo type) => BuildFrom(type, null);

    public IEnumerable<TestSuite> BuildFrom(ITypeInfo type, IPreFilter filter) =>
        Group == 0 ? new[] { Build(type, filter) } : new TestSuite[0];

    public TestSuite Build(ITypeInfo type, IPreFilter filter)
    {
        var types = type.Type.GetGenericArguments().Select(_ => typeof(int)).ToArray();
        var plain = new TestFixtureAttribute { TypeArgs = types };
        var fixture = (filter == null ? plain.BuildFrom(type) : plain.BuildFrom(type, filter)).Single();
        var kept = Only == null ? null : new HashSet<string>(Only);
        var built = fixture.FullName;
        fixture.Name = Name;
        fixture.FullName = FullName;
        foreach (Test test in fixture.Tests.ToList())
        {
            var method = test.Method.MethodInfo;
            var depth = 0;
            for (var owner = fixture.TypeInfo.Type; owner != method.DeclaringType; owner = owner.BaseType)
                depth++;
            var key = $"{depth}.{method.Name}/{method.GetParameters().Length}";
            if (test.IsSuite && MethodsOf != null)
                test.FullName = MethodsOf + "." + test.Name;
            if (kept?.Contains(key) == false)
                fixture.Tests.Remove(test);
            for (var i = test.Tests.Count - 1; i >= 0; i--)
            {
                if (kept?.Contains($"{key}#{i}") == false)
                    test.Tests.RemoveAt(i);
            }
            foreach (Test testCase in test.IsSuite ? test.Tests : new[] { test })
                testCase.FullName = FullName + testCase.FullName.Substring(built.Length);
        }
        return Shaped(fixture);
    }
}

/// <summary>The suite that TestFixtureSource puts around its fixtures.</summary>
internal sealed class ExactGroupAttribute : ExactBase, IFixtureBuilder2
{
    public int Number { get; set; }

    public IEnumerable<TestSuite> BuildFrom(ITypeInfo type) => BuildFrom(type, null);

    public IEnumerable<TestSuite> BuildFrom(ITypeInfo type, IPreFilter filter)
    {
        var group = new ParameterizedFixtureSuite(type);
        foreach (var fixture in type.GetCustomAttributes<ExactFixtureAttribute>(false).Where(f => f.Group == Number))
            group.Add(fixture.Build(type, filter));
        yield return Shaped(group);
    }
}
