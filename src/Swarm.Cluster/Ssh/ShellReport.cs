using Swarm.Agent.Configuration;
using Swarm.Cluster.Ssh.Copying;

namespace Swarm.Cluster.Ssh;

/// <summary>What a machine's shell has found, before anything is copied.</summary>
/// <param name="Platform">Its runtime identifier, such as <c>linux-x64</c>.</param>
/// <param name="Installations">Each <c>dotnet</c> and its frameworks, the one on the PATH first.</param>
/// <param name="Folder">The run's folder on it.</param>
/// <param name="ResultsFolder">Where its agents are to write.</param>
/// <param name="Lacking">The hashes of the files that it has no copy of.</param>
internal sealed record ShellReport(
    string Platform,
    IReadOnlyList<(string Dotnet, List<Framework> Frameworks)> Installations,
    string Folder,
    string ResultsFolder,
    IReadOnlySet<string> Lacking)
{
    public static ShellReport Of(IReadOnlyList<(string Key, string Value)> said)
    {
        List<(string Dotnet, List<Framework> Frameworks)> installations = [];
        foreach (var (key, value) in said)
        {
            if (key == "dotnet")
            {
                installations.Add((value, []));
            }
            else if (key == "runtime" && Framework.Parse(value) is { } framework)
            {
                installations[^1].Frameworks.Add(framework);
            }
        }

        var values = said.ToLookup(line => line.Key, line => line.Value);
        return new ShellReport(
            PlatformOf(values["system"].First()),
            installations,
            values["folder"].First(),
            values["results"].First(),
            values["lacks"].ToHashSet());
    }

    /// <summary>The <c>dotnet</c> that can run the program; empty if the program needs none.</summary>
    /// <exception cref="UsageException">The machine cannot run it.</exception>
    public string DotnetFor(AgentProgram program, SshHost host)
    {
        var publish = $"run \"dotnet publish -r {Platform} --self-contained -o bin/fleet\" in your project, and add --ssh-build bin/fleet.";
        if (program.Platform is { } built && Portable(built) != Platform)
        {
            throw new UsageException($"{host} is {Platform}, and the build is for {built}. To make one for it, {publish}");
        }

        if (program.Frameworks.Count == 0)
        {
            return "";
        }

        if (Installations.FirstOrDefault(one => program.Frameworks.All(needed => Has(one.Frameworks, needed))).Dotnet is { } dotnet)
        {
            return dotnet;
        }

        var found = Installations.SelectMany(one => one.Frameworks).Distinct().ToList();
        var folders = SessionScript.DotnetFolders.Replace(" ", ", ", StringComparison.Ordinal);
        throw new UsageException(
            $"{host} lacks the .NET runtime that the program needs: {string.Join(" and ", program.Frameworks)}. "
            + (found.Count > 0 ? $"It has {string.Join(", ", found)}. " : $"There is no working dotnet on its PATH, or in {folders}. ")
            + $"Install the runtime there, or make a self-contained build: {publish}");

        bool Has(List<Framework> installed, Framework needed) => installed.Exists(one => one.Name == needed.Name
            && one.Version >= needed.Version && (program.TakesLaterMajor || one.Version.Major == needed.Version.Major));
    }

    // From the system's name, its machine type, and the name of musl's loader if its shell uses that.
    private static string PlatformOf(string system)
    {
        var words = system.Split(' ');
        var name = words[0] == "Darwin" ? "osx" : system.Contains("ld-musl", StringComparison.Ordinal) ? "linux-musl" : words[0];
        var processor = words[1] switch
        {
            "x86_64" or "amd64" => "x64",
            "aarch64" => "arm64",
            "armv7l" or "armv8l" => "arm",
            var other => other,
        };
        return $"{name.ToLowerInvariant()}-{processor}";
    }

    // A distribution's own .NET calls its platform ubuntu.24.04-x64, for example.
    private static string Portable(string platform) =>
        platform.Split('-') is [var system, var processor] && system.Contains('.', StringComparison.Ordinal)
            ? $"{(system.StartsWith("alpine", StringComparison.Ordinal) ? "linux-musl" : "linux")}-{processor}"
            : platform;
}
