using System.Text.Json;
using Swarm.Results;

namespace Swarm.Cluster.Tests.Support;

/// <summary>A temporary folder.</summary>
internal sealed class Scratch : IDisposable
{
    public string Root { get; } = Directory.CreateTempSubdirectory("swarm-cluster-").FullName;

    public string this[string name] => Path.Combine(Root, name);

    public RunResult Result(string folder) =>
        JsonSerializer.Deserialize<RunResult>(File.ReadAllText(Path.Combine(Root, folder, "result.json")), ResultJson.Compact);

    public void Dispose() => Directory.Delete(Root, recursive: true);
}
