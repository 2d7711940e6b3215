using System.Formats.Tar;
using System.IO.Compression;
using System.IO.Pipelines;
using Swarm.Core.Timing;

namespace Swarm.Cluster.Ssh.Copying;

/// <summary>Packs files as a <c>tar.gz</c>, each under its hash.</summary>
internal static class Archive
{
    private const int PartBytes = 4 << 20;

    /// <summary>Every copy has this date, so a machine can tell one that something has written to since.</summary>
    private static readonly DateTimeOffset Date = new(2000, 1, 1, 0, 0, 0, TimeSpan.Zero);

    /// <summary>Hands the archive over in parts as it is made. A part is valid only during the call.</summary>
    public static void Pack(IEnumerable<BundleFile> files, Action<ReadOnlyMemory<byte>> send)
    {
        var pipe = new Pipe();
        _ = DedicatedThread.Run(() =>
        {
            try
            {
                Write(files, pipe.Writer.AsStream(leaveOpen: true));
                pipe.Writer.Complete();
            }
            catch (Exception error)
            {
                pipe.Writer.Complete(error);
            }
        });

        using var packed = pipe.Reader.AsStream();
        var part = new byte[PartBytes];
        while (packed.ReadAtLeast(part, PartBytes, throwOnEndOfStream: false) is > 0 and var length)
        {
            send(part.AsMemory(0, length));
        }
    }

    private static void Write(IEnumerable<BundleFile> files, Stream output)
    {
        using var zip = new GZipStream(output, CompressionLevel.Fastest);
        using var tar = new TarWriter(zip, TarEntryFormat.Ustar);
        foreach (var file in files)
        {
            // All are executable, since Windows cannot say which of them have to be.
            file.Read(content => tar.WriteEntry(new UstarTarEntry(TarEntryType.RegularFile, file.Hash)
            {
                DataStream = content,
                ModificationTime = Date,
                Mode = UnixFileMode.UserRead | UnixFileMode.UserWrite | UnixFileMode.UserExecute,
            }));
        }
    }
}
