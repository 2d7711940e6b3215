using System.Security.Cryptography;
using System.Text.Json;

namespace Swarm.Results;

/// <summary>Writes the files of a result folder.</summary>
public static class ResultFile
{
    private const int SharingViolation = unchecked((int)0x80070020);
    private const int RenameTries = 40;
    private static readonly TimeSpan BetweenRenames = TimeSpan.FromMilliseconds(50);

    /// <summary>Writes a file whole or not at all, so that neither a crash nor a full disk leaves half of one.</summary>
    public static void Write(string path, Action<Stream> write, bool overwrite = true)
    {
        var temporary = $"{path}.{RandomNumberGenerator.GetHexString(8, lowercase: true)}.tmp";
        try
        {
            using (var file = new FileStream(temporary, FileMode.CreateNew, FileAccess.Write))
            {
                write(file);

                // A writer that wraps the stream may have closed it.
                if (file.CanWrite)
                {
                    file.Flush(flushToDisk: true);
                }
            }

            Rename(temporary, path, overwrite);
        }
        finally
        {
            if (File.Exists(temporary))
            {
                File.Delete(temporary);
            }
        }
    }

    /// <summary>Writes a new JSON file, and never over an old one.</summary>
    internal static void WriteJson<T>(string path, T value) => Write(
        path,
        file =>
        {
            JsonSerializer.Serialize(file, value, ResultJson.Indented);
            file.WriteByte((byte)'\n');
        },
        overwrite: false);

    // Windows refuses while another process has either file open, as a virus scanner or an indexer does for a moment.
    private static void Rename(string from, string to, bool overwrite)
    {
        for (var tried = 1; ; tried++)
        {
            try
            {
                File.Move(from, to, overwrite);
                return;
            }
            catch (Exception error) when (
                OperatingSystem.IsWindows() && tried < RenameTries && error is UnauthorizedAccessException or { HResult: SharingViolation })
            {
                Thread.Sleep(BetweenRenames);
            }
        }
    }
}
