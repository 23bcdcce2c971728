using Mono.Cecil;
using Mono.Cecil.Cil;
using Testtape;

// Testtape.Rewriter PROBE ROOT OWN (ASSEMBLY FOLDER)...
//
// Gives each FOLDER a copy of its ASSEMBLY that calls PROBE, and then the file `units`, which describes its code. An
// assembly that cannot be rewritten gets the file `fault` instead. ROOT is the repository's folder, which counts for no
// hash, and OWN lists the names of the solution's assemblies, with slashes between.

Parallel.ForEach(args[3..].Chunk(2), job =>
{
    try
    {
        Rewrite(job[0], job[1]);
    }
    catch (Exception error) when (error is not (IOException or OutOfMemoryException))
    {
        File.WriteAllText(Path.Combine(job[1], "fault"), error.Message);
    }
});

void Rewrite(string assembly, string folder)
{
    using ModuleDefinition module = ModuleDefinition.ReadModule(assembly, new ReaderParameters
    {
        AssemblyResolver = ResolverFor(assembly),
        SymbolReaderProvider = new DefaultSymbolReaderProvider(throwIfNoSymbol: false),
        ThrowIfSymbolsAreNotMatching = false,
        InMemory = true,
    });
    Roles roles = new(module);
    List<Unit> units = new Description(module, roles, args[1], [.. args[2].Split('/')]).Units;
    new Probes(module, roles, args[0]).Insert(units, Path.GetFileName(folder));
    module.Write(Path.Combine(folder, Path.GetFileName(assembly)), new() { WriteSymbols = module.HasSymbols });
    File.WriteAllLines(Path.Combine(folder, "draft"), units.ConvertAll(unit => unit.Line()));
    File.Move(Path.Combine(folder, "draft"), Path.Combine(folder, "units"), overwrite: true);
}

// Cecil needs the enums of constants, which may be in any shared framework, such as that of ASP.NET.
static DefaultAssemblyResolver ResolverFor(string assembly)
{
    DefaultAssemblyResolver resolver = new();
    resolver.AddSearchDirectory(Path.GetDirectoryName(assembly));
    string runtime = Path.GetDirectoryName(typeof(object).Assembly.Location)!;
    resolver.AddSearchDirectory(runtime);
    foreach (string framework in Directory.GetDirectories(Path.Combine(runtime, "..", "..")))
    {
        Array.ForEach(Directory.GetDirectories(framework), resolver.AddSearchDirectory);
    }
    return resolver;
}
