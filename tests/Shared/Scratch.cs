using System.Text;

namespace Swarm.Tests.Shared;

/// <summary>A temporary folder that goes with its test.</summary>
internal sealed class Scratch : IDisposable
{
    public string Root { get; } = Directory.CreateTempSubdirectory("swarm-reports-").FullName;

    public string this[params string[] parts] => Path.Combine([Root, .. parts]);

    public static string TextOf(Action<Stream> write)
    {
        using var output = new MemoryStream();
        write(output);
        return Encoding.UTF8.GetString(output.ToArray());
    }

    public void Dispose() => Directory.Delete(Root, recursive: true);
}
