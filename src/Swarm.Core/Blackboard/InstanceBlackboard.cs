using System.Globalization;
using Swarm.Abstractions;
using Swarm.Results;

namespace Swarm.Core.Blackboard;

/// <summary>The blackboard as one instance sees it. It knows what the instance holds, and gives that up at the right time.</summary>
internal sealed class InstanceBlackboard : IBlackboard
{
    private readonly RunBlackboard _run;
    private readonly IInstanceContext _instance;
    private readonly DrawLog _draws;
    private readonly InstanceWaits _waits;
    private readonly InstanceFeeds _feeds;

    public InstanceBlackboard(RunBlackboard run, IInstanceContext instance)
    {
        var draws = run.NewDrawLog(instance);
        (_run, _instance, _draws) = (run, instance, draws);
        _waits = new InstanceWaits(run, instance);
        _feeds = new InstanceFeeds(run, instance, draws);
        Tickets = new TicketBoard(run, instance, _waits, draws);
    }

    public ITicketBoard Tickets { get; }

    /// <summary>Whether the present iteration's last wait for partners was met; null if it has made none.</summary>
    public bool? HasPartners => _waits.WasMet;

    /// <summary>What a rerun of the present iteration needs.</summary>
    public BlackboardDraws Draws => _draws.Read();

    public Task<T> RoundRobinRole<T>(params IEnumerable<T> roles) => Deal<T>(name: null, [.. roles.Select(role => (role, 1))]);

    public Task<T> RoundRobinRole<T>(params IEnumerable<(T Role, int Weight)> roles) => Deal<T>(name: null, [.. roles]);

    Task<T> IBlackboard.RoundRobinRole<T>(string name, IEnumerable<T> roles) =>
        Deal<T>(RunBlackboard.CheckName(name), [.. roles.Select(role => (role, 1))]);

    Task<T> IBlackboard.RoundRobinRole<T>(string name, IEnumerable<(T Role, int Weight)> roles) =>
        Deal<T>(RunBlackboard.CheckName(name), [.. roles]);

    public IDisposable ExpectSilence() => _waits.Silence.Declare();

    public async Task<long> Increment(string counter, long amount = 1)
    {
        var source = $"counter {RunBlackboard.CheckName(counter)}";
        var value = _draws.Replay(source) ?? await Add(source, amount);
        _draws.Add(source, value);
        _instance.Observer.OnNote(null, NoteKind.Blackboard, string.Create(CultureInfo.InvariantCulture, $"{source} is {value}"));
        return value;
    }

    public Task<long> ReadCounter(string counter) => Increment(counter, 0);

    public async Task Barrier(string name, int size, TimeSpan? timeout = null)
    {
        ArgumentOutOfRangeException.ThrowIfNegativeOrZero(size);
        _draws.Meet(barrier: size);
        var end = await _waits.Wait(
            _run.WaitNamed($"Barrier({RunBlackboard.CheckName(name)})"),
            timeout,
            () => _waits.Open(new ArriveAtBarrier(_run.NextId(), name, size)),
            reply => $"{reply.Number} of {size} came.");
        _instance.Metrics.RecordSince($"{name} release", new DateTimeOffset(end.ThrowIfMissed().Number, TimeSpan.Zero));
    }

    public Task<T> NextRow<T>(Feed<T> feed)
        where T : class => _feeds.NextRow(feed);

    /// <summary>Withdraws the iteration's tickets, ends its waits and returns its leases.</summary>
    public ValueTask EndIteration() => GiveUp(iterationOnly: true);

    /// <summary>Does the same for all that the instance still holds.</summary>
    public ValueTask EndInstance() => GiveUp(iterationOnly: false);

    private async ValueTask GiveUp(bool iterationOnly)
    {
        var abandoned = _waits.AbandonAll(iterationOnly);
        var returned = _feeds.ReturnLeases(iterationOnly);
        if (abandoned || returned)
        {
            // A store that is lost holds nothing any more, so its failure is of no interest here.
            await ((Task)_run.Store.Send(new Flush())).ConfigureAwait(
                ConfigureAwaitOptions.ContinueOnCapturedContext | ConfigureAwaitOptions.SuppressThrowing);
        }
    }

    private async Task<long> Add(string counter, long amount) =>
        (await _run.Ask(new AddToCounter(counter, amount))).ThrowIfRefused().Number;

    private async Task<T> Deal<T>(string? name, (T Role, int Weight)[] roles)
    {
        var listed = string.Join(", ", roles.Select(role => string.Create(CultureInfo.InvariantCulture, $"{role.Role}:{role.Weight}")));
        var total = roles.Sum(role => (long)role.Weight);
        if (total == 0 || roles.Any(role => role.Weight < 0))
        {
            throw new ArgumentException($"No role can be dealt from [{listed}]. List at least one, with no weight below 0.", nameof(roles));
        }

        // Each list has its own turn, so that a scenario can deal from several.
        var source = $"roles {_instance.Scenario} " + (name is null ? $"{SeededRandom.Derive(0, listed):x}" : $"\"{name}\"");
        var turn = _draws.Replay(source) ?? _draws.FirstTurn(source) + await Add(source, 1) - 1;
        _draws.Add(source, turn);
        _draws.Meet(roleRound: total);

        var index = 0;
        for (var place = turn % total; place >= roles[index].Weight; index++)
        {
            place -= roles[index].Weight;
        }

        var dealt = roles[index].Role;
        var text = dealt is Delegate method ? method.Method.Name : (object?)dealt;
        _instance.Observer.OnNote(null, NoteKind.Blackboard, string.Create(CultureInfo.InvariantCulture, $"role {text}"));
        return dealt;
    }
}
