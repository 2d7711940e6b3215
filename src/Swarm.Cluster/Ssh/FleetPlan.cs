using System.Globalization;
using Swarm.Agent.Planning;
using Swarm.Cluster.Ssh.Link;
using Swarm.Results;

namespace Swarm.Cluster.Ssh;

/// <summary>How many agents each machine gets, and whether its share of the load fits it. Every agent takes an equal share.</summary>
internal sealed class FleetPlan
{
    private const int MaxAgents = 1000;

    // One process makes good use of two cores. Beyond that, its garbage collector stops them all at once.
    private const int CoresPerAgent = 2;

    // With fewer, an agent cannot even load its assemblies.
    private const int MinDescriptors = 512;

    // The least that each takes, so that no plan which would fit is refused.
    private const long BytesPerAgent = 60L << 20;
    private const long BytesPerInstance = 16 << 10;

    private readonly IReadOnlyList<(SshHost Host, MachineFacts Facts)> _machines;
    private readonly TransportOptions _transport;
    private readonly long _sockets;
    private readonly int _mostOnOne;

    /// <param name="machines">Those that answered.</param>
    /// <param name="named">How many were named. The others' shares are left out, so that one fault does not look like many.</param>
    /// <param name="request">The run.</param>
    /// <param name="transport">Says where its sockets go.</param>
    public FleetPlan(IReadOnlyList<(SshHost Host, MachineFacts Facts)> machines, int named, RunRequest request, TransportOptions transport)
    {
        (_machines, _transport) = (machines, transport);
        _sockets = SocketBudget.SocketsOf(request, transport) * machines.Count / named;
        _mostOnOne = Math.Min(ILocalLauncher.MaxProcesses, MaxAgents / named);

        var instances = request.Plan.Scenarios.Sum(plan => (long)Supporters.ShareOf(plan.Load, plan.Load.PlannedInstances));
        var useful = (int)Math.Clamp(instances / named, 1, _mostOnOne);
        int[] byCores = [.. machines.Select(machine => Math.Clamp(UsableCores(machine.Facts) / CoresPerAgent, 1, useful))];

        // If descriptors call for more agents, all machines get more alike, so that their shares still follow their cores. There is
        // room for two sockets an instance if that can be had, since a bot may well use both a WebSocket and REST.
        var needed = machines.Max(machine => machine.Facts.Sockets.Descriptors is { } limit
            ? (long?)SocketBudget.ProcessesFor(2 * _sockets, limit)
            : null) ?? 0;
        var factor = Math.Max(1, (long)Math.Ceiling((double)needed / Math.Max(1, byCores.Sum())));
        Agents = [.. byCores.Select(agents => (int)Math.Min(agents * factor, _mostOnOne))];
    }

    /// <summary>How many each machine gets.</summary>
    public IReadOnlyList<int> Agents { get; }

    /// <summary>
    /// The names of each machine's agents. Load is dealt to agents in turn, in the order of their names, so those take turns between the
    /// machines: equal machines then get equal shares of even a small load.
    /// </summary>
    public ILookup<int, string> Names()
    {
        var turns = Agents.SelectMany((count, machine) => Enumerable.Range(0, count).Select(turn => (machine, At: (double)turn / count)))
            .OrderBy(turn => turn.At).Select(turn => turn.machine).ToList();
        var digits = $"D{turns.Count.ToString(CultureInfo.InvariantCulture).Length}";
        return turns.Index().ToLookup(turn => turn.Item, turn => Prefix(turn.Index) + _machines[turn.Item].Host.Label);

        string Prefix(int index) => turns.Count == Agents.Count ? "" : $"{(index + 1).ToString(digits, CultureInfo.InvariantCulture)}-";
    }

    public IEnumerable<string> Problems() => _machines.Zip(Agents)
        .SelectMany(one => ProblemsOf(one.First.Facts, one.Second).Select(problem => $"{one.First.Host}: {problem}"));

    // Agents that only the cores call for may take at most half of the memory.
    private static int UsableCores(MachineFacts facts) => (int)Math.Min(facts.Cores, CoresPerAgent * facts.FreeBytes / (2 * BytesPerAgent));

    private IEnumerable<string> ProblemsOf(MachineFacts facts, int agents)
    {
        var share = _sockets * agents / Agents.Sum();
        if (facts.Sockets.Descriptors is { } limit && (limit < MinDescriptors || SocketBudget.ProcessesFor(share, limit) > agents))
        {
            yield return $"a process may open only {Figures.Count(limit)} files and sockets, which is too few for "
                + (limit < MinDescriptors ? "an agent" : $"{Figures.Count(share, "instance")} on {Figures.Count(agents, "agent")}")
                + ". Raise the hard limit (nofile in /etc/security/limits.conf), or add machines.";
        }

        var sources = facts.OwnOf(_transport.SourceAddresses).Count;
        if (sources == 0 && _transport.SourceAddresses.Count > 0)
        {
            yield return $"no --source-address is one of its own. Add one of {string.Join(", ", facts.Addresses)}.";
        }

        if (facts.Sockets.PortProblemWith(share, _transport, sources) is { } ports)
        {
            yield return ports;
        }

        if ((agents * BytesPerAgent) + (share * BytesPerInstance) is var bytes && bytes > facts.FreeBytes)
        {
            yield return $"{Figures.Bytes(facts.FreeBytes)} of memory is free, and its part of the run needs at least "
                + $"{Figures.Bytes(bytes)}. Use fewer instances, or add machines.";
        }
    }
}
