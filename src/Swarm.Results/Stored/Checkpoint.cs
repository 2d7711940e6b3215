using System.Text.Json;

namespace Swarm.Results;

/// <summary>
/// The result so far, replaced whole as the run goes on. Unlike a log of snapshots it is never torn, and is no larger after a day than
/// after six minutes.
/// </summary>
internal sealed class Checkpoint(string folder, TimeProvider time) : RunOutput, IDisposable
{
    public const string FileName = "checkpoint.json";

    private const string LockName = "running.lock";

    // Saving takes at most a fiftieth of one core, unless that would put more than the longest gap at stake.
    private const int RestPerWork = 50;
    private static readonly TimeSpan LongestGap = TimeSpan.FromSeconds(10);

    // The system lets go of this when the process dies, however it dies.
    private readonly FileStream _lock =
        new(Path.Combine(folder, LockName), FileMode.Create, FileAccess.Write, FileShare.None, bufferSize: 0, FileOptions.DeleteOnClose);

    private long _savedAt;
    private int _saves;
    private TimeSpan _rest;

    /// <summary>Whether a living process still writes to the folder.</summary>
    public static bool IsInUse(string folder)
    {
        try
        {
            File.OpenRead(Path.Combine(folder, LockName)).Dispose();
            return false;
        }
        catch (IOException error)
        {
            return error is not (FileNotFoundException or DirectoryNotFoundException);
        }
        catch (UnauthorizedAccessException)
        {
            // Windows says this of a file that is being deleted. If the folder is really closed to this user, reading it will say so.
            return false;
        }
    }

    public override void OnProgress(RunResult soFar)
    {
        if (time.GetElapsedTime(_savedAt) < _rest)
        {
            return;
        }

        var began = time.GetTimestamp();
        ResultFile.Write(Path.Combine(folder, FileName), output => JsonSerializer.Serialize(output, soFar, ResultJson.Compact));
        _savedAt = time.GetTimestamp();

        // The first saves mostly measure the compiling of the serializer.
        var rest = ++_saves <= 5 ? TimeSpan.Zero : time.GetElapsedTime(began, _savedAt) * RestPerWork;
        _rest = rest < LongestGap ? rest : LongestGap;
    }

    /// <summary>The checkpoint stays if the final result could not be written, as on a full disk.</summary>
    public void Dispose()
    {
        _lock.Dispose();
        if (File.Exists(Path.Combine(folder, StoredResult.FileName)))
        {
            File.Delete(Path.Combine(folder, FileName));
        }
    }
}
