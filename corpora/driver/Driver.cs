// Makes the calls to the adapter that VSTest's command line does not: one call with several assemblies
// (on .NET, VSTest starts a host for each), and a selection of test cases by display name.
//
// Usage: Driver sources|tests[=PART,...] RUNSETTINGS RESULTS ASSEMBLY...
// Each PART selects the test cases whose display name contains it.
// RESULTS gets one JSON array, [full name, outcome], for each result that the adapter reports.
using System;
using System.Collections.Generic;
using System.IO;
using System.Linq;
using System.Reflection;
using System.Text.Json;
using Microsoft.VisualStudio.TestPlatform.ObjectModel;
using Microsoft.VisualStudio.TestPlatform.ObjectModel.Adapter;
using Microsoft.VisualStudio.TestPlatform.ObjectModel.Logging;

var platform = new Platform(File.ReadAllText(args[1]));
var resultsPath = Path.GetFullPath(args[2]); // the adapter changes the current directory
var sources = args[3..].Select(Path.GetFullPath).ToList();
var executor = FromAdapter<ITestExecutor>();
if (args[0] == "sources")
{
    executor.RunTests(sources, platform, platform);
}
else
{
    FromAdapter<ITestDiscoverer>().DiscoverTests(sources, platform, platform, platform);
    var parts = (args[0].Split('=', 2).ElementAtOrDefault(1) ?? "").Split(',');
    var selected = platform.Discovered.Where(test => parts.Any(test.DisplayName.Contains)).ToList();
    executor.RunTests(selected, platform, platform);
}
File.WriteAllLines(resultsPath, platform.Results.Select(
    result => JsonSerializer.Serialize(new[] { result.TestCase.FullyQualifiedName, result.Outcome.ToString() })));
return platform.Results.Any(result => result.Outcome == TestOutcome.Failed) ? 1 : 0;

static T FromAdapter<T>()
{
    var adapter = Assembly.LoadFrom(Path.Combine(AppContext.BaseDirectory, "NUnit3.TestAdapter.dll"));
    return (T)Activator.CreateInstance(adapter.GetExportedTypes().Single(type => type.IsAssignableTo(typeof(T))));
}

/// <summary>The least that the adapter needs from a test platform: settings, no filter, and sinks.</summary>
internal sealed class Platform(string settingsXml) : IRunContext, IRunSettings, IFrameworkHandle, ITestCaseDiscoverySink
{
    public List<TestCase> Discovered { get; } = [];
    public List<TestResult> Results { get; } = [];

    public string SettingsXml => settingsXml;
    public IRunSettings RunSettings => this;
    public bool KeepAlive => false;
    public bool InIsolation => false;
    public bool IsDataCollectionEnabled => false;
    public bool IsBeingDebugged => false;
    public string TestRunDirectory => Environment.CurrentDirectory;
    public string SolutionDirectory => null;
    public bool EnableShutdownAfterTestRun { get; set; }

    public ISettingsProvider GetSettings(string name) => null;

    public ITestCaseFilterExpression GetTestCaseFilter(
        IEnumerable<string> supportedProperties, Func<string, TestProperty> propertyProvider) => null;

    public void SendTestCase(TestCase test) => Discovered.Add(test);

    public void SendMessage(TestMessageLevel level, string message) => Console.WriteLine(message);

    public void RecordResult(TestResult result) => Results.Add(result);

    public void RecordStart(TestCase test) { }

    public void RecordEnd(TestCase test, TestOutcome outcome) { }

    public void RecordAttachments(IList<AttachmentSet> attachments) { }

    public int LaunchProcessWithDebuggerAttached(
        string path, string directory, string arguments, IDictionary<string, string> environment) =>
        throw new NotSupportedException();
}
