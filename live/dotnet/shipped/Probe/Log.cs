using System.Diagnostics;
using System.IO.MemoryMappedFiles;
using System.Text;

namespace Testtape;

/// <summary>What a process has reached, in the two files that live/impact/log.hpp describes.</summary>
internal sealed unsafe class Log
{
    public enum Kind { Part, Hits, SharedHits, Begin, End, SetUp, File, Holds }

    private const int Capacity = 1 << 22;

    private readonly BinaryWriter records = new(Stream.Null);
    private readonly MemoryMappedViewAccessor view;
    private readonly List<int> hits = [];
    private int used;

    /// <summary>Without a folder, as in a child process that lacks our variable, nothing is kept.</summary>
    public Log(string? folder)
    {
        const long bytes = Capacity * sizeof(int);
        MemoryMappedFile file;
        if (Directory.Exists(folder))
        {
            string name = Path.Combine(folder, $"{Stopwatch.GetTimestamp():x16}-{Guid.NewGuid():N}");
            file = MemoryMappedFile.CreateFromFile(
                Create(name + ".counts"), null, bytes, MemoryMappedFileAccess.ReadWrite, HandleInheritability.None, false);
            records = new(Create(name + ".log"));
        }
        else
        {
            file = MemoryMappedFile.CreateNew(null, bytes);
        }
        view = file.CreateViewAccessor();
        Counts = (int*)view.SafeMemoryMappedViewHandle.DangerousGetHandle();
    }

    /// <summary>The hits of each slot since the last record of hits. They outlast a process that is killed.</summary>
    public int* Counts { get; }

    /// <summary>Gives the first of its slots.</summary>
    public int AddPart(string name, int slots)
    {
        if (used + slots >= Capacity)
        {
            throw new InvalidOperationException($"testtape can map at most {Capacity} methods in a process");
        }
        Write(Kind.Part, $"{slots}\t{name}");
        used += slots;
        return used - slots;
    }

    public void TakeHits(Kind kind)
    {
        hits.Clear();
        for (int pair = 0; pair < used; pair += 2)
        {
            if (*(long*)(Counts + pair) != 0)
            {
                Take(pair);
                Take(pair + 1);
            }
        }
        if (hits.Count == 0)
        {
            return;
        }
        records.Write((int)kind);
        records.Write(hits.Count * sizeof(int));
        hits.ForEach(records.Write);
        records.Flush();
    }

    public void Write(Kind kind, string text = "")
    {
        byte[] bytes = Encoding.UTF8.GetBytes(text);
        records.Write((int)kind);
        records.Write(bytes.Length);
        records.Write(bytes);
        records.Flush();
    }

    private void Take(int slot)
    {
        if (Counts[slot] != 0)
        {
            hits.Add(slot);
            hits.Add(Interlocked.Exchange(ref Counts[slot], 0));
        }
    }

    private static FileStream Create(string path) =>
        new(path, FileMode.CreateNew, FileAccess.ReadWrite, FileShare.ReadWrite | FileShare.Delete, 1 << 16);
}
