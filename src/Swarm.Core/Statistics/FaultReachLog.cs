using System.Collections.Concurrent;
using Swarm.Abstractions;
using Swarm.Results;

namespace Swarm.Core.Statistics;

/// <summary>Sums up, for each class of bot on one agent, what its faults needed and what passed through Swarm. Thread-safe.</summary>
/// <param name="everyBotGetsFaults">Whether the command line or a hunt has asked for faults.</param>
internal sealed class FaultReachLog(bool everyBotGetsFaults)
{
    // Names with an id in them would otherwise fill the memory.
    private const int MaxLibraries = 1024;

    private readonly ConcurrentDictionary<string, (FaultNeed Needed, FaultNeed Reached)> _byClass = new(StringComparer.Ordinal);
    private readonly ConcurrentDictionary<(string Class, string Library), long> _votes = new();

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

        foreach (var (library, votes) in needed.HasFlag(FaultNeed.Sockets) && ended.NamesLibraryMessages ? ended.Lent.Routes.Votes : [])
        {
            if (_votes.ContainsKey((ended.ClassName, library)) || _votes.Count < MaxLibraries)
            {
                _votes.AddOrUpdate((ended.ClassName, library), votes, (_, known) => known + votes);
            }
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
            LibraryWithOwnSockets = _votes.Where(votes => votes.Key.Class == bots.Key && votes.Value > 0)
                .Select(votes => votes.Key.Library).Min(StringComparer.Ordinal),
        }),
    ];
}
