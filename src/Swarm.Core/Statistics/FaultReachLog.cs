using System.Collections.Concurrent;
using Swarm.Abstractions;
using Swarm.Results;

namespace Swarm.Core.Statistics;

/// <summary>Sums up, for each class of bot on one agent, what its faults needed and what passed through Swarm. Thread-safe.</summary>
/// <param name="everyBotGetsFaults">Whether the command line or a hunt has asked for faults.</param>
internal sealed class FaultReachLog(bool everyBotGetsFaults)
{
    private readonly ConcurrentDictionary<string, (FaultNeed Needed, FaultNeed Reached)> _byClass = new(StringComparer.Ordinal);

    public void Add(BotContext ended)
    {
        var (needed, reached) = (ended.Network?.Needs ?? FaultNeed.None, ended.FaultReach);

        // Nearly every bot adds nothing new, and then takes no lock.
        if (!_byClass.TryGetValue(ended.ClassName, out var sum) || !sum.Needed.HasFlag(needed) || !sum.Reached.HasFlag(reached))
        {
            _byClass.AddOrUpdate(
                ended.ClassName,
                static (_, added) => added,
                static (_, known, added) => (known.Needed | added.Item1, known.Reached | added.Item2),
                (needed, reached));
        }
    }

    /// <summary>Call it when the run is over: until then, a bot that is still alive may have the traffic that others lacked.</summary>
    public IReadOnlyList<FaultReach> Take() =>
    [
        new FaultReach("") { NeedsMessages = everyBotGetsFaults, HadMessages = !_byClass.IsEmpty },
        .. _byClass.Select(bots => new FaultReach(bots.Key)
        {
            NeedsMessages = bots.Value.Needed.HasFlag(FaultNeed.Messages),
            NeedsSockets = bots.Value.Needed.HasFlag(FaultNeed.Sockets),
            NeedsDatagrams = bots.Value.Needed.HasFlag(FaultNeed.Datagrams),
            HadDatagrams = bots.Value.Reached.HasFlag(FaultNeed.Datagrams),
            HadMessages = bots.Value.Reached.HasFlag(FaultNeed.Messages),
            HadSockets = bots.Value.Reached.HasFlag(FaultNeed.Sockets),
        }),
    ];
}
