// Starts testtape.exe for the .NET tool on Windows. For a native tool the SDK would write a batch file, in which
// cmd reads the arguments again: from PowerShell, --filter 'A&B' would then run B as a command.

using System;
using System.Diagnostics;
using System.IO;
using System.Runtime.InteropServices;

// The console gives Ctrl+C to testtape too, which needs time to end its run.
Console.CancelKeyPress += (_, press) => press.Cancel = true;

using Process testtape = Process.Start(Path.Combine(AppContext.BaseDirectory, "testtape.exe"), args);
EndWithUs(testtape);
testtape.WaitForExit();
return testtape.ExitCode;

// Whoever ends this process means testtape. What testtape starts is left to its own job objects.
static void EndWithUs(Process process)
{
    const int extendedLimits = 9, killOnClose = 0x2000, silentBreakaway = 0x1000;
    int[] limits = new int[36];
    limits[4] = killOnClose | silentBreakaway;
    nint job = CreateJobObjectW(0, 0);
    if (SetInformationJobObject(job, extendedLimits, limits, limits.Length * sizeof(int)))
    {
        AssignProcessToJobObject(job, process.Handle);
    }
}

[DllImport("kernel32")]
static extern nint CreateJobObjectW(nint attributes, nint name);

[DllImport("kernel32")]
static extern bool SetInformationJobObject(nint job, int kind, int[] information, int size);

[DllImport("kernel32")]
static extern bool AssignProcessToJobObject(nint job, nint process);
