namespace Swarm.Cluster.Ssh.Link;

/// <summary>Brings what a machine's agents wrote, such as their traces, into the run's folder.</summary>
/// <param name="folder">The run's folder; null for a run that keeps no files.</param>
internal sealed class ReturnedFiles(string? folder) : IDisposable
{
    private FileStream? _file;

    /// <summary>The machine's side: sends every file of a folder.</summary>
    public static async Task Send(string from, FrameLink link)
    {
        var buffer = new byte[FrameLink.PartBytes];
        foreach (var path in Directory.EnumerateFiles(from, "*", SearchOption.AllDirectories))
        {
            await link.Send(Frame.Json(FrameKind.FileName, Path.GetRelativePath(from, path)));
            using var file = File.OpenRead(path);
            while (!link.Closed.IsCompleted && await file.ReadAsync(buffer) is > 0 and var length)
            {
                await link.Send(new Frame(FrameKind.FilePart, Body: buffer.AsSpan(0, length).ToArray()));
            }
        }
    }

    /// <summary>Starts a new file. A machine can neither overwrite one nor write outside the folder.</summary>
    public void Begin(string name)
    {
        Dispose();
        if (folder is null)
        {
            return;
        }

        var path = Path.GetFullPath(name, folder);
        if (!path.StartsWith(folder + Path.DirectorySeparatorChar, StringComparison.Ordinal))
        {
            throw new InvalidDataException($"it sent a file \"{name}\", which is outside the run's folder");
        }

        Directory.CreateDirectory(Path.GetDirectoryName(path)!);
        _file = new FileStream(path, FileMode.CreateNew, FileAccess.Write, FileShare.Read, bufferSize: 0);
    }

    public void Add(ReadOnlySpan<byte> part) => _file?.Write(part);

    public void Dispose() => _file?.Dispose();
}
