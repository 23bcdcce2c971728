using System.Reflection;
using System.Runtime.CompilerServices;

namespace Testtape;

/// <summary>What rewritten code calls. It needs no test framework's library.</summary>
public static unsafe class Probe
{
    /// <summary>Counts are exact up to here. Beyond it a hot method pays only for a comparison.</summary>
    private const int MostCounted = 200;

    private static readonly Log Log = new(Environment.GetEnvironmentVariable("TESTTAPE_TRACES"));
    private static readonly int* Counts = Log.Counts;
    private static readonly ConditionalWeakTable<object, string> Identities = new();
    private static readonly Dictionary<Type, TestClass> Classes = [];
    private static readonly List<(string Method, TestClass Class, object? Instance)> Running = [];
    private static int initializers;
    private static int identities;

    public static int Register(string part, int slots)
    {
        lock (Log)
        {
            return Log.AddPart(part, slots);
        }
    }

    [MethodImpl(MethodImplOptions.AggressiveInlining | (MethodImplOptions)512)] // 512: optimized from the start.
    public static void Hit(int slot)
    {
        if (Counts[slot] < MostCounted)
        {
            Interlocked.Increment(ref Counts[slot]);
        }
    }

    /// <summary>For a method that is entered a number of times that depends on timing.</summary>
    public static void Touch(int slot) => Counts[slot] = 1;

    public static void BeginTest(object? instance, RuntimeTypeHandle declaring, string method)
    {
        Type type = instance?.GetType() ?? Type.GetTypeFromHandle(declaring);
        lock (Log)
        {
            if (!Classes.TryGetValue(type, out TestClass? known))
            {
                Classes[type] = known = new(type);
            }
            TakeHits();
            Log.Write(Log.Kind.Begin, $"{known.Name}.{method}\t{known.Family}");
            Running.Add((method, known, instance));
        }
    }

    public static void EndTest(string method)
    {
        (string, TestClass Class, object? Instance) test;
        lock (Log)
        {
            int index = Running.FindLastIndex(each => each.Method == method);
            if (index < 0)
            {
                return;
            }
            test = Running[index];
            Running.RemoveAt(index);
        }
        List<object> held = test.Class.ObjectsHeldBy(test.Instance);
        lock (Log)
        {
            TakeHits();
            foreach (object each in held)
            {
                Log.Write(Log.Kind.Holds, test.Class.Family + Identities.GetValue(each, _ => $" {++identities}"));
            }
            Log.Write(Log.Kind.End, $"{test.Class.Name}.{method}");
        }
    }

    /// <summary>The set-up of one class begins, so that of the whole assembly is over.</summary>
    public static void SetUp()
    {
        lock (Log)
        {
            TakeHits();
            Log.Write(Log.Kind.SetUp);
        }
    }

    public static void BeginInitializer() => CountInitializers(1);

    public static void EndInitializer() => CountInitializers(-1);

    /// <summary>Takes the path, or the FileSystemInfo, of a file or a folder that is about to be read.</summary>
    public static void Reads(object? file)
    {
        string? path = file is FileSystemInfo info ? info.FullName : file as string;
        if (!string.IsNullOrWhiteSpace(path) && path!.IndexOf('\0') < 0)
        {
            lock (Log)
            {
                Log.Write(Log.Kind.File, $"{(initializers > 0 ? 1 : 0)}\t{Path.GetFullPath(path)}");
            }
        }
    }

    private static void CountInitializers(int change)
    {
        lock (Log)
        {
            TakeHits();
            initializers += change;
        }
    }

    private static void TakeHits() => Log.TakeHits(initializers > 0 ? Log.Kind.SharedHits : Log.Kind.Hits);

    private sealed class TestClass
    {
        private const BindingFlags Own = BindingFlags.Instance | BindingFlags.Static | BindingFlags.Public
            | BindingFlags.NonPublic | BindingFlags.DeclaredOnly;

        /// <summary>Stands for what a constructor is given, which no field need hold.</summary>
        private static readonly object Fixture = new();

        private readonly List<FieldInfo> fields = [];
        private readonly bool takesFixture;

        public TestClass(Type type)
        {
            Family = Name = (type.IsGenericType ? type.GetGenericTypeDefinition() : type).FullName!.Split('`')[0];
            takesFixture = type.GetConstructors().SelectMany(each => each.GetParameters()).Any(each =>
                !each.ParameterType.IsValueType && each.ParameterType != typeof(string)
                && !each.ParameterType.Name.StartsWith("ITest", StringComparison.Ordinal));
            for (Type? level = type; level != null; level = level.BaseType)
            {
                // A static constructor runs only once, so the second pass shows what is cached in its objects.
                fields.AddRange(level.GetFields(Own).Where(field =>
                    !field.FieldType.IsValueType && !field.IsLiteral && !(field.IsStatic && field.IsInitOnly)));
                foreach (CustomAttributeData mark in level.GetCustomAttributesData())
                {
                    if (Family == Name && mark.AttributeType.Name is "CollectionAttribute" or "CollectionAttribute`1")
                    {
                        Family = mark.ToString();
                    }
                }
            }
        }

        public string Name { get; }

        /// <summary>The classes of one family may have one set-up.</summary>
        public string Family { get; }

        /// <summary>Tests that hold one object may pass each other results through it.</summary>
        public List<object> ObjectsHeldBy(object? instance)
        {
            try
            {
                return fields.Where(field => field.IsStatic || instance != null)
                    .Select(field => field.GetValue(instance)).Append(takesFixture ? Fixture : null)
                    .Where(value => value is not (null or string or Type or Array { Length: 0 })).ToList()!;
            }
            catch (Exception error) when (error is TypeInitializationException or TargetInvocationException)
            {
                return [this];
            }
        }
    }
}
