using Swarm.Agent.CommandLine;
using Swarm.Agent.Configuration;
using Swarm.Agent.Planning;

namespace Swarm.Cluster.Security;

/// <summary><c>cluster-key</c>: makes the files for mutual TLS.</summary>
internal sealed class ClusterKeyVerb : Verb
{
    private static readonly Setting<int?> Days = Setting.Count("days", "How long the key is valid. Default: 365.", max: 3650);

    public override string Name => "cluster-key";

    public override string Description => "Make the files that admit silos, agents and controllers to a cluster.";

    public override IReadOnlyList<string> Examples => ["cluster-key keys"];

    public override VerbArguments Arguments => new("[DIR]", "The folder to write. Default: swarm-key.", Min: 0, Max: 1);

    public override IReadOnlyList<Setting> Flags => [Days];

    public override int Run(Invocation invocation)
    {
        var folder = invocation.Arguments is [var given] ? given : "swarm-key";
        var now = TimeProvider.System.GetUtcNow();
        var until = now.AddDays(invocation.Settings.Get(Days) ?? 365);

        // Valid from yesterday, for machines whose clocks are behind.
        var files = ClusterKey.Create(now.AddDays(-1), until);
        if (files.Keys.FirstOrDefault(name => File.Exists(Path.Combine(folder, name))) is { } existing)
        {
            throw new UsageException(
                $"\"{folder}\" already holds {existing}, which a cluster may be using. Name another folder, or delete it.");
        }

        try
        {
            KeyFolder.Write(folder, files);
        }
        catch (Exception error) when (error is IOException or UnauthorizedAccessException or ArgumentException)
        {
            throw new UsageException($"\"{folder}\" cannot be written: {error.Message}");
        }

        invocation.Terminal.WriteWrapped(
            FormattableString.Invariant($"Wrote a key to {folder}, valid until {until:yyyy-MM-dd}. ")
            + "Copy the folder to each machine, and pass it as --key. "
            + "Keep it out of version control: whoever has it can aim your agents at anything.");
        return 0;
    }
}
