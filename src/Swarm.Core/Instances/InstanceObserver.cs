using Swarm.Abstractions;
using Swarm.Bots.Stories;
using Swarm.Core.Failures;
using Swarm.Results;

namespace Swarm.Core.Instances;

/// <summary>Hands what one instance's bots do to the statistics, its flight recorder, the instance itself, and any listeners.</summary>
internal sealed class InstanceObserver(ScenarioRun scenario, ScenarioInstance instance) : BotObserver, IWorkingSet
{
    // A connect takes as many, with TLS and an upgrade.
    private const int MaxRoundTrips = 4;

    private readonly AgentRun _agent = scenario.Agent;
    private CallErrors? _callErrors;
    private long _lastWaitWonAt = long.MinValue;

    public FlightRecorder Recorder { get; } = scenario.Agent.Bots.CreateRecorder();

    public override InstanceSecrets Secrets => Recorder.Secrets;

    public BotObserver[] Listeners { get; set; } = [];

    /// <summary>Null until a call has failed.</summary>
    public CallErrors? CallErrors => _callErrors;

    public override long RunStartedAt => _agent.Clock.StartedAt ?? long.MinValue;

    public override bool IsTraced => _agent.Options.IsTraced;

    public override bool IsStopping =>
        instance.Context.Stopping.IsCancellationRequested || instance.Context.Cancellation.IsCancellationRequested;

    public IEnumerable<object?> Parts => [instance, this, .. Recorder.Parts];

    private bool IsOffClock => instance.IsWindingDown || !_agent.Clock.HasStarted;

    public override void Prefetch() => Recorder.Prefetch();

    public override void OnSpawned(BotContext bot)
    {
        _agent.LiveBots.Add(1);
        Tell(bot, static (listener, bot) => listener.OnSpawned(bot));
    }

    public override void OnEnded(BotContext bot)
    {
        _agent.LiveBots.Add(-1);
        _agent.Faults.Add(bot);
        Tell(bot, static (listener, bot) => listener.OnEnded(bot));
    }

    public override void OnContent(object? content) => Recorder.OnContent(content);

    public override void OnStarted(BotContext? bot, Operation operation, long timestamp, object? message, long bytes)
    {
        Recorder.OnStarted(bot, operation, timestamp, message, bytes);
        foreach (var listener in Listeners)
        {
            listener.OnStarted(bot, operation, timestamp, message, bytes);
        }
    }

    public override void OnFinished(BotContext? bot, in Sample sample)
    {
        if (sample.Outcome == Outcome.Timeout && instance.WasCutShort(sample))
        {
            OnFinished(bot, sample with { Outcome = Outcome.CutOff });
            return;
        }

        _agent.Statistics.Record(scenario.Index, sample, IsOffClock);
        Recorder.OnFinished(bot, sample);
        foreach (var listener in Listeners)
        {
            listener.OnFinished(bot, sample);
        }

        if (sample.Outcome is Outcome.Error or Outcome.Timeout or Outcome.Broke)
        {
            OnError(bot, sample);
        }
        else if (sample is { Outcome: Outcome.CutOff, Operation.Kind: not OperationKind.Scope })
        {
            instance.NoteCutOff();
            instance.Host.Scopes.NoteCutOff();
        }
        else if (sample is { Outcome: Outcome.Ok, Operation.Kind: OperationKind.Wait })
        {
            _lastWaitWonAt = sample.End;
        }
    }

    public override void OnAbandoned(BotContext bot, in Sample sample)
    {
        var lostRace = sample.Operation.Kind == OperationKind.Wait && _lastWaitWonAt >= sample.Start;
        var waited = _agent.Clock.ToNanoseconds(sample.End - sample.Start - sample.InjectedDelay);
        var isOnItsWay = bot.Network is { } network
            && (network.MayHaveWithheld || waited <= MaxRoundTrips * (network.Latency + network.Jitter).TotalNanoseconds);
        if (!lostRace && !isOnItsWay && !instance.IsInterrupted && sample.Operation.Kind != OperationKind.Send)
        {
            _agent.Statistics.Update(
                scenario.Index, sample.Operation, sample.Start, waited,
                static (totals, time) => (totals.AbandonedTimes ??= new()).Record(time));
        }
    }

    /// <summary>For an iteration, which the instance counts itself.</summary>
    public void TellListeners(in Sample iteration)
    {
        foreach (var listener in Listeners)
        {
            listener.OnFinished(null, iteration);
        }

        if (iteration.Outcome is Outcome.Error or Outcome.Timeout)
        {
            OnError(null, iteration);
        }
    }

    public override void OnScopePassed(BotContext? bot, Operation operation, long start, long end)
    {
        if (Listeners.Length == 0 && !IsOffClock)
        {
            _agent.Statistics.RecordSuccess(scenario.Index, operation, start, end);
        }
        else
        {
            base.OnScopePassed(bot, operation, start, end);
        }
    }

    public override void OnBytes(BotContext bot, Operation operation, long sent, long received)
    {
        _agent.Statistics.Update(scenario.Index, operation, _agent.Clock.Now, (sent, received), static (totals, bytes) =>
        {
            totals.BytesSent += bytes.sent;
            totals.BytesReceived += bytes.received;
        });
        Tell(
            (bot, operation, sent, received),
            static (listener, told) => listener.OnBytes(told.bot, told.operation, told.sent, told.received));
    }

    // Ticks are load only while the clock runs. Before that, thousands of logins at once may well hold them up.
    public override void OnTimed(Operation operation, long start, long end)
    {
        if (operation.Kind != OperationKind.Tick || !IsOffClock)
        {
            _agent.Statistics.Record(scenario.Index, new Sample(operation, start, end), IsOffClock);
        }
    }

    public override void OnTicksMissed(Operation ticks, TickCounts counts)
    {
        if (!IsOffClock)
        {
            _agent.Statistics.Update(scenario.Index, ticks, _agent.Clock.Now, counts, static (totals, added) => totals.Add(added));
        }
    }

    public override void OnSequence(Operation push, long timestamp, in SequenceCounts counts) =>
        _agent.Statistics.Update(scenario.Index, push, timestamp, counts, static (totals, added) => totals.Add(added));

    public override void OnCounted(BotContext bot, Operation counter) =>
        _agent.Statistics.Update(scenario.Index, counter, _agent.Clock.Now, 1, static (totals, added) => totals.Count += added);

    public override void OnDatagramsDropped(long count) => _agent.Health.CountDroppedDatagrams(count);

    public override void OnConnected(BotContext bot, string connectionId)
    {
        _agent.ConnectedBots.Add(bot.CountConnections(1) == 1 ? 1 : 0);
        Tell((bot, connectionId), static (listener, told) => listener.OnConnected(told.bot, told.connectionId));
    }

    public override void OnDisconnected(BotContext bot, string connectionId, Exception? unexpected)
    {
        _agent.ConnectedBots.Add(bot.CountConnections(-1) == 0 ? -1 : 0);
        Recorder.OnDisconnected(bot, connectionId, unexpected);
        Tell(
            (bot, connectionId, unexpected),
            static (listener, told) => listener.OnDisconnected(told.bot, told.connectionId, told.unexpected));
        if (unexpected is not null && !bot.HasEnded)
        {
            instance.Fail(bot, new BotFailedException($"{bot.Name}'s connection dropped", unexpected));
        }
    }

    public override void OnNote(BotContext? bot, NoteKind kind, string text, object? data = null)
    {
        Recorder.OnNote(bot, kind, text, data);
        Tell((bot, kind, text, data), static (listener, told) => listener.OnNote(told.bot, told.kind, told.text, told.data));
    }

    public override void OnFailed(BotContext? bot, Exception cause)
    {
        Tell((bot, cause), static (listener, told) => listener.OnFailed(told.bot, told.cause));
        instance.Fail(bot, cause);
    }

    public override void OnOwnLimit(string reason) => _agent.Notify(new Notice(NoticeKind.Invalid, reason));

    public override void OnSchedulerDelay(long delay) => _agent.Statistics.RecordSchedulerDelay(delay);

    private void OnError(BotContext? bot, in Sample sample)
    {
        if (sample.Operation.Kind is OperationKind.Connect or OperationKind.Call)
        {
            _agent.Health.Inspect(sample.Error);
        }

        if (LazyInitializer.EnsureInitialized(ref _callErrors, static () => new CallErrors()).Observe(bot, sample) is { } caught)
        {
            instance.Failures.Report(FailureStep.Call, caught.Error, caught);
        }
    }

    private void Tell<TState>(TState state, Action<BotObserver, TState> tell)
    {
        foreach (var listener in Listeners)
        {
            tell(listener, state);
        }
    }
}
