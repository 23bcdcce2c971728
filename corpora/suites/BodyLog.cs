using System;
using System.IO;
using System.Text.Json;
using NUnit.Framework;

/// <summary>
/// The ground truth of a run, compiled into every suite. Each test body calls <see cref="Enter"/> first.
/// </summary>
internal static class BodyLog
{
    private static readonly object Gate = new();

    /// <summary>Appends the current test's id and full name to the file that BODY_LOG names.</summary>
    public static void Enter()
    {
        var path = Environment.GetEnvironmentVariable("BODY_LOG");
        if (path == null)
            return;
        var test = TestContext.CurrentContext.Test;
        var line = JsonSerializer.Serialize(new[] { test.ID, test.FullName });
        lock (Gate)
            File.AppendAllText(path, line + "\n");
    }
}
