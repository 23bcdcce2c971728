using System;
using System.IO;
using System.Runtime.CompilerServices;
using System.Text.Json;

/// <summary>The ground truth of a run, for the suites that do not use NUnit.</summary>
internal static class BodyLog
{
    private static readonly object Gate = new();

    /// <summary>Appends the caller's row and full name to the file that BODY_LOG names.</summary>
    public static void Enter(object fixture, object row = null, [CallerMemberName] string method = "")
    {
        var path = Environment.GetEnvironmentVariable("BODY_LOG");
        if (path == null)
            return;
        var line = JsonSerializer.Serialize(new[] { $"{row}", $"{fixture.GetType().FullName}.{method}" });
        lock (Gate)
            File.AppendAllText(path, line + "\n");
    }
}
