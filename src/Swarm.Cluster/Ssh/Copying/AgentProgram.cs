using System.Reflection;
using System.Runtime.InteropServices;
using System.Text.Json.Nodes;

namespace Swarm.Cluster.Ssh.Copying;

/// <summary>The build that the machines are to run, and what it asks of them.</summary>
/// <param name="Folder">Holds it.</param>
/// <param name="Name">Its entry assembly's, or for a single file that file's.</param>
internal sealed record AgentProgram(string Folder, string Name)
{
    public bool IsSingleFile { get; init; }

    /// <summary>The shared frameworks that it needs. A self-contained build has none.</summary>
    public IReadOnlyList<Framework> Frameworks { get; init; } = [];

    public bool TakesLaterMajor { get; init; }

    /// <summary>The runtime identifier that it was built for, such as <c>linux-x64</c>; null if it is portable.</summary>
    public string? Platform { get; init; }

    /// <summary>The file to start: by <c>dotnet</c> if there are <see cref="Frameworks"/>, and otherwise by itself.</summary>
    public string EntryFile => Frameworks.Count > 0 ? $"{Name}.dll" : Name;

    public static AgentProgram OfThisProcess() => Assembly.GetEntryAssembly()!.Location is { Length: > 0 } entry
        ? Read(Path.GetDirectoryName(entry)!, Path.GetFileNameWithoutExtension(entry))
        : new AgentProgram(AppContext.BaseDirectory, Path.GetFileName(Environment.ProcessPath!))
        {
            IsSingleFile = true,
            Platform = RuntimeInformation.RuntimeIdentifier,
        };

    public static AgentProgram Read(string folder, string name)
    {
        JsonNode? Load(string ending) => JsonNode.Parse(File.ReadAllText(Path.Combine(folder, name + ending)));
        var options = Load(".runtimeconfig.json")?["runtimeOptions"];
        var target = File.Exists(Path.Combine(folder, $"{name}.deps.json")) ? Load(".deps.json")?["runtimeTarget"]?["name"] : null;
        JsonNode?[] frameworks = [options?["framework"], .. options?["frameworks"]?.AsArray() ?? []];
        return new AgentProgram(folder, name)
        {
            Frameworks = [.. frameworks.OfType<JsonNode>().Select(one => Framework.Parse($"{one["name"]} {one["version"]}")!)],
            TakesLaterMajor = $"{options?["rollForward"]}".EndsWith("Major", StringComparison.OrdinalIgnoreCase),
            Platform = $"{target}".Split('/') is [_, var platform] ? platform : null,
        };
    }
}

/// <summary>A shared framework of .NET, such as <c>Microsoft.NETCore.App 10.0.1</c>.</summary>
internal sealed record Framework(string Name, Version Version)
{
    /// <summary>Reads a line of <c>dotnet --list-runtimes</c>; null for any other.</summary>
    public static Framework? Parse(string line) =>
        line.Split(' ') is [var name, var version, ..] && Version.TryParse(version.Split('-')[0], out var parsed)
            ? new Framework(name, parsed)
            : null;

    public override string ToString() => $"{Name} {Version}";
}
