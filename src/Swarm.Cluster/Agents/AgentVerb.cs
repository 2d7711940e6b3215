using Swarm.Agent.CommandLine;
using Swarm.Agent.Configuration;
using Swarm.Agent.Planning;
using Swarm.Agent.Storage;
using Swarm.Cluster.Connection;
using Swarm.Cluster.Protocol;
using Swarm.Cluster.Security;
using Swarm.Core.Blackboard;
using Swarm.Core.Timing;

namespace Swarm.Cluster.Agents;

/// <summary><c>agent</c>: joins a cluster and hosts instances, run after run.</summary>
internal sealed class AgentVerb : Verb
{
    public static readonly Setting<string> AgentName = new(
        "name", "NAME", "What results call this agent. Default: the machine's name.", CheckName);

    public static readonly Setting<int?> Slots = Setting.Count(
        "slots", "Be this many agents in one process, for a larger share of the load than the other machines get. Default: 1.", max: 250);

    public static readonly Setting<string> PartsFolder = Setting.Path(
        "out", "DIR", $"Where to leave this agent's figures if it is cut off from a run. Default: {ResultFolder.DefaultParent}.");

    public static readonly Setting<bool> ExitWithParent =
        Setting.Switch("exit-with-parent", "End after one run or when standard input closes. Say little. --local-agents starts its agents so.");

    public static readonly Setting<bool> KeyFromInput =
        Setting.Switch("key-from-input", "Read the key from standard input. --local-agents starts its agents so.");

    public static readonly Setting<bool> OverSsh =
        Setting.Switch("over-ssh", "After the key, read the way to the silo and to copied files. --ssh starts its agents so.");

    private const int LongestName = 64;
    private static readonly TimeSpan LongestOrphan = TimeSpan.FromSeconds(25);

    public override string Name => "agent";

    public override string Description => "Join a cluster and make load for its runs, until stopped.";

    public override IReadOnlyList<string> Examples => ["agent --join localhost", "agent --join 10.0.0.5 --key keys"];

    public override IReadOnlyList<Setting> Flags =>
        [ClusterSettings.Join, ClusterSettings.Key, AgentName, Slots, PartsFolder, ExitWithParent, KeyFromInput, OverSsh];

    public override int Run(Invocation invocation)
    {
        var (settings, terminal) = (invocation.Settings, invocation.Terminal);
        var silos = settings.Get(ClusterSettings.Join) ?? throw new UsageException("agent needs --join ADDRESS, the address of a silo.");
        var key = settings.Get(KeyFromInput) ? ReadKey(invocation.Problems) : ClusterSettings.KeyToJoin(settings, invocation.Problems);
        invocation.Problems.ThrowIfAny();

        var machine = settings.Get(OverSsh) ? MachineSetup.FromLine(Console.In.ReadLine()) : null;
        FeedFile.Copies = machine?.Feeds;
        var isChild = settings.Get(ExitWithParent);
        var orphaned = isChild ? WatchParent() : CancellationToken.None;
        var name = settings.Get(AgentName) ?? Environment.MachineName;
        var code = CodeStamp.Of(invocation.App);
        if (!isChild)
        {
            terminal.WriteLine($"Agent {name} is joining {string.Join(", ", silos)}.");
        }

        using var leaving = CancellationTokenSource.CreateLinkedTokenSource(invocation.Interrupted, orphaned);
        try
        {
            using var cluster = ClusterConnection.Open(silos, key!, leaving.Token, machine?.SiloSocket);
            var setup = new AgentSetup(invocation.App, cluster, terminal, settings.Get(PartsFolder) ?? ResultFolder.DefaultParent)
            {
                IsChild = isChild,
                OwnSettings = machine?.Settings ?? SettingValues.Empty,
                Leaving = invocation.Interrupted,
                Orphaned = orphaned,
            };
            setup.Say($"Agent {name} has joined. Ctrl-C stops it.");
            string[] names = settings.Get(Slots) is > 1 and int slots
                ? [.. Enumerable.Range(1, slots).Select(slot => $"{name}-{slot}")]
                : [name];
            Task.WhenAll(names.Select(one => DedicatedThread.Run(() => ClusterAgent.Serve(setup, one, code)))).GetAwaiter().GetResult();
        }
        catch (OperationCanceledException) when (leaving.IsCancellationRequested)
        {
            // Stopped before it had joined, which is as good an end as any for a service.
        }

        return 0;
    }

    private static ClusterKey? ReadKey(Problems problems)
    {
        ClusterKey? key = null;
        problems.Try(KeyFromInput.Flag, () => key = ClusterKey.FromLine(Console.In.ReadLine()));
        return key;
    }

    private static CancellationToken WatchParent()
    {
        var orphaned = new CancellationTokenSource();
        _ = DedicatedThread.Run(() =>
        {
            Console.OpenStandardInput().CopyTo(Stream.Null);
            orphaned.Cancel();

            // Nobody is left to end this process if a TearDown hangs.
            Thread.Sleep(LongestOrphan);
            Environment.Exit(1);
        });
        return orphaned.Token;
    }

    private static string CheckName(string text) =>
        text.Length is > 0 and <= LongestName && text.All(letter => char.IsLetterOrDigit(letter) || letter is '-' or '_' or '.')
            ? text
            : throw new FormatException(
                $"\"{text}\" is not a name. Write up to {LongestName} letters, digits, hyphens, underscores and dots.");
}
