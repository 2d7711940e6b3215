using System.Security.Cryptography;

namespace Swarm.Cluster.Ssh.Copying;

/// <summary>A file that every machine needs. A machine keeps it under its hash, and so is sent each content only once.</summary>
/// <param name="Source">Its path here.</param>
/// <param name="Path">Its path from the run's folder there.</param>
/// <param name="Hash">Of its content.</param>
/// <param name="Length">In bytes.</param>
/// <param name="Written">When that content was written.</param>
internal sealed record BundleFile(string Source, string Path, string Hash, long Length, DateTime Written)
{
    public static BundleFile Of(string source, string path)
    {
        using var file = Open(source);
        var (length, written) = (file.Length, File.GetLastWriteTimeUtc(file.SafeFileHandle));
        return new BundleFile(source, path, Convert.ToHexStringLower(SHA256.HashData(file)), length, written);
    }

    /// <exception cref="IOException">The file no longer has the content that its hash stands for.</exception>
    public void Read(Action<Stream> read)
    {
        using var file = Open(Source);
        read(file);
        if (file.Length != Length || File.GetLastWriteTimeUtc(file.SafeFileHandle) != Written)
        {
            throw new IOException($"\"{Source}\" changed while it was being copied. Run again, and keep logs out of the program's folder.");
        }
    }

    // A spreadsheet that has a feed open holds it for writing.
    private static FileStream Open(string source) => new(source, FileMode.Open, FileAccess.Read, FileShare.ReadWrite);
}
