using System.Diagnostics;
using System.Reflection;
using Microsoft.VisualStudio.TestPlatform.ObjectModel;
using Microsoft.VisualStudio.TestPlatform.ObjectModel.DataCollection;
using Microsoft.VisualStudio.TestPlatform.ObjectModel.DataCollector.InProcDataCollector;
using Microsoft.VisualStudio.TestPlatform.ObjectModel.InProcDataCollector;

namespace Testtape;

/// <summary>
/// Makes the log of a test host cheap. The host writes each record to its file and also to the system's log, and half
/// of them say nothing of the run. This collector keeps the others, for the file alone. Where the host is built
/// otherwise than it expects, the log stays as it is.
/// </summary>
public sealed class BriefLog : TraceFilter, InProcDataCollection
{
    static readonly string[] Idle =
    [
        ", MulticastDelegateUtilities.", ", TestRunCache: ", ", No DataCollection Data", ", Sending test run statistics",
        ", TcpClientExtensions.",
    ];

    public void Initialize(IDataCollectionSink dataCollectionSink)
    {
        // The .NET Framework hands the listeners on to other application domains, which lack this assembly.
        if (Environment.Version.Major == 4) return;
        var field = typeof(PlatformEqtTrace).GetField("s_traceSource", BindingFlags.NonPublic | BindingFlags.Static);
        if (field?.GetValue(null) is not TraceSource source) return;
        source.Listeners.Remove("Default");
        foreach (TraceListener listener in source.Listeners) listener.Filter = this;
    }

    public override bool ShouldTrace(TraceEventCache? cache, string source, TraceEventType eventType, int id,
        string? formatOrMessage, object?[]? args, object? data1, object?[]? data)
    {
        // A record's text follows its sixth comma.
        var record = formatOrMessage ?? "";
        var at = -1;
        for (var commas = 0; commas < 6; ++commas) at = record.IndexOf(',', at + 1);
        if (at < 0 || eventType == TraceEventType.Error) return true;
        foreach (var opening in Idle)
        {
            if (string.CompareOrdinal(record, at, opening, 0, opening.Length) == 0) return false;
        }
        return true;
    }

    public void TestSessionStart(TestSessionStartArgs testSessionStartArgs) { }
    public void TestCaseStart(TestCaseStartArgs testCaseStartArgs) { }
    public void TestCaseEnd(TestCaseEndArgs testCaseEndArgs) { }
    public void TestSessionEnd(TestSessionEndArgs testSessionEndArgs) { }
}
