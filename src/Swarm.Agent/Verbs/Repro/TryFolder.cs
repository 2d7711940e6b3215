using Swarm.Agent.Storage;

namespace Swarm.Agent.Verbs.Repro;

/// <summary>The folder that the tries of one repro write into, one after another. In the end it has the files of one of them.</summary>
internal sealed class TryFolder(string path)
{
    private readonly string[] _before = Directory.GetFileSystemEntries(path);
    private readonly string _aside = Path.Combine(path, $"earlier-try-{Path.GetRandomFileName()}");

    public string FullPath => path;

    private IEnumerable<string> OfLastTry => Directory.GetFileSystemEntries(path).Except([.. _before, _aside]);

    /// <summary>Deletes the files of the last try.</summary>
    public void Clear() => ResultFolder.Refusing(path, () => Delete(OfLastTry));

    /// <summary>Moves the files of the last try out of the way of the next.</summary>
    public void SetAside() => ResultFolder.Refusing(path, () => Move(OfLastTry, Directory.CreateDirectory(_aside).FullName));

    /// <summary>Puts the files that were set aside in the place of the last try's.</summary>
    public void Restore()
    {
        Clear();
        ResultFolder.Refusing(path, () => Move(Directory.GetFileSystemEntries(_aside), path));
    }

    /// <summary>Deletes what is still set aside.</summary>
    public void Close() => ResultFolder.Refusing(path, () => Delete([_aside]));

    // Directory.Move moves files too.
    private static void Move(IEnumerable<string> entries, string folder)
    {
        foreach (var entry in entries)
        {
            Directory.Move(entry, Path.Combine(folder, Path.GetFileName(entry)));
        }
    }

    private static void Delete(IEnumerable<string> entries)
    {
        foreach (var entry in entries)
        {
            if (Directory.Exists(entry))
            {
                Directory.Delete(entry, recursive: true);
            }
            else
            {
                File.Delete(entry);
            }
        }
    }
}
