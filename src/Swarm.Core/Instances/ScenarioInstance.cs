using System.Diagnostics;
using System.Runtime.CompilerServices;
using Swarm.Abstractions;
using Swarm.Bots.Hosting;
using Swarm.Core.Blackboard;
using Swarm.Core.Scenarios;
using Swarm.Results;

namespace Swarm.Core.Instances;

/// <summary>One live copy of a scenario. It runs one step at a time, and sees that each is counted exactly once, however it ends.</summary>
internal sealed class ScenarioInstance
{
    // How long interrupted code gets to unwind before the instance goes on without it.
    private static readonly TimeSpan Patience = TimeSpan.FromSeconds(1);

    private readonly ScenarioRun _scenario;
    private readonly InstanceObserver _observer;
    private readonly StepAwaiter _awaiter = new();
    private ScenarioBase? _code;
    private IIsolatedStep? _isolated;
    private Step? _step;
    private Step? _latestStep;

    public ScenarioInstance(ScenarioRun scenario, int number)
    {
        _scenario = scenario;
        _observer = new InstanceObserver(scenario, this);
        Context = new InstanceContext(scenario, number, _observer);
        _observer.Listeners = [.. Agent.Listeners.Select(listener => listener.Observe(Context)).OfType<BotObserver>()];
    }

    public InstanceContext Context { get; }

    public BotHost Host => Context.Host;

    /// <summary>The step under way, if one is.</summary>
    public FailureStep? CurrentStep => _step?.Kind;

    /// <summary>Whether it must be replaced: a long-lived bot has failed, or an old step's code is still running.</summary>
    public bool IsBroken { get; private set; }

    /// <summary>Whether it has had the one iteration that an instance gets when its moves are searched or scripted.</summary>
    public bool IsSpent => _scenario.Direction is not null && Context.LatestIteration is not null;

    /// <summary>Called when it breaks between steps.</summary>
    public Action? BrokeWhileIdle { get; set; }

    /// <summary>Whether it has come to <c>TearDown</c> or <c>AfterRun</c>, whose operations are outside the measured time.</summary>
    public bool IsWindingDown { get; private set; }

    /// <summary>Whether the present step has been cancelled, has failed from outside its code, or has just heeded the stop.</summary>
    public bool IsInterrupted => _step is { IsCancelled: true } or { Fault: not null }
        || (_step is { Kind: FailureStep.Run } step && Context.StoppingSince is { } since && step.EndedRightAfter(since, Context.Time));

    /// <summary>Whether the present step is in <c>Think</c> or <c>UntilStopping</c>.</summary>
    public bool IsPausing => _step is not null && Context.Pauses.IsUnderWay(Agent.Clock.Now);

    public FailureReporter Failures => new(_scenario, Context, _observer, _latestStep);

    private AgentRun Agent => _scenario.Agent;

    /// <summary>Runs one step and records how it ended. Call it on the scenario's scheduler.</summary>
    [AsyncMethodBuilder(typeof(PoolingAsyncValueTaskMethodBuilder<>))]
    public async ValueTask<Outcome> Run(FailureStep kind, long start, long? iteration = null)
    {
        Context.Begin(iteration, _scenario.SeedOf(kind, Context.Instance, iteration ?? 0));
        if (kind == FailureStep.TearDown)
        {
            Context.UsedExplorer?.Properties.Clear();
        }

        var isolated = _isolated = Agent.Isolation?.Enter(_isolated);
        var step = _latestStep = _step = new Step(kind, start) { Activity = StartTrace(kind) };
        IsWindingDown = kind is FailureStep.TearDown or FailureStep.AfterRun;
        if (kind == FailureStep.Run)
        {
            _observer.Recorder.BeginIteration(start);
        }

        Exception? thrown = null;
        try
        {
            NoteIfGivenUp(step, await _awaiter.For(Invoke(kind)));
            if (kind == FailureStep.Run && step.End is null && Context.UsedExplorer is { } explorer)
            {
                NoteIfGivenUp(step, await _awaiter.For(explorer.Conclude()));
            }
        }
        catch (Exception error)
        {
            thrown = error;
        }

        step.End ??= Agent.Clock.Now;
        Context.UsedExplorer?.Properties.EndStep();
        try
        {
            NoteIfGivenUp(step, await _awaiter.For(CleanUp(kind)));
        }
        catch (Exception error)
        {
            thrown ??= error;
        }

        return Close(step, isolated is null ? thrown : isolated.Exit(thrown));
    }

    /// <summary>Whether its iteration would be stuck if it were cut off now, and has run for at least this long.</summary>
    public bool IsStuckFor(TimeSpan least) => _step is { Kind: FailureStep.Run } step
        && new CutOffReader(_scenario, Context, step).Facts is var facts && facts.Took >= least
        && _scenario.CutOff.Longest.Value is { } longest && CutOffRule.IsStuck(facts, longest);

    /// <summary>Fires <see cref="ISwarmAgent.Stopping"/>, from any thread.</summary>
    public void SignalStopping() => Host.Inbox.Post(Context.SignalStopping);

    /// <summary>Cancels the present step, from any thread, if <paramref name="applies"/> says so when the scheduler gets to it.</summary>
    public void Cancel(Func<FailureStep, bool> applies) => Host.Inbox.Post(() =>
    {
        if (_step is { Fault: null, IsCancelled: false } step && applies(step.Kind))
        {
            step.IsCancelled = true;
            Interrupt(step);
        }
    });

    /// <summary>Whether an operation timed out only because the grace period ended soon after it began.</summary>
    public bool WasCutShort(in Sample sample) =>
        _latestStep is { IsCancelled: true, Kind: FailureStep.Run or FailureStep.SetUp } step && sample.End >= step.End
        && CutOffRule.WasSentTooLate(Context.Time.GetElapsedTime(sample.Start, sample.End), Agent.Grace);

    /// <summary>Notes that the end of the run found the present step waiting for the backend.</summary>
    public void NoteCutOff() => _step?.WasCutOff |= Context.StoppingSince is not null;

    /// <summary>Fails the present step at once for a cause that its code did not throw. Any thread may call it.</summary>
    public void Fail(BotContext? bot, Exception cause)
    {
        if (!Host.Scheduler.IsOnExclusive)
        {
            Host.Inbox.Post(() => Fail(bot, cause));
            return;
        }

        var wasBroken = IsBroken;
        IsBroken |= bot is not null && Host.IsLongLived(bot);
        if (_step is { Fault: null, IsCancelled: false } step)
        {
            // Marked now, so that the step cannot pass; interrupted later, so that no scenario code runs inside a push handler.
            step.Fault = (cause, bot);
            step.End ??= Agent.Clock.Now;
            Host.Inbox.Post(() => Interrupt(step));
        }
        else if (_step is null && !wasBroken)
        {
            Failures.ReportAll(FailureStep.Idle, cause, bot);
            IsBroken = true;
            BrokeWhileIdle?.Invoke();
        }
    }

    /// <summary>Counts the present step as cancelled, from another thread, when the instance's scheduler does not answer.</summary>
    public void Abandon()
    {
        if (_step is { } step)
        {
            step.IsCancelled = true;
            step.End ??= Agent.Clock.Now;
            Close(step, thrown: null);
        }
    }

    private Task Invoke(FailureStep kind)
    {
        if (_code is null && kind is FailureStep.SetUp or FailureStep.BeforeRun)
        {
            _code = _scenario.Factory.Create();
            _code.Host = Host;
        }

        return _code is null ? Task.CompletedTask : kind switch
        {
            FailureStep.Run => _code.Run(Context),
            FailureStep.SetUp => _code.SetUp(Context),
            FailureStep.TearDown => _code.TearDown(Context),
            FailureStep.BeforeRun => _code.BeforeRun(Context),
            _ => _code.AfterRun(Context),
        } ?? throw new InvalidOperationException($"{kind} returned null, not a task.");
    }

    private Task CleanUp(FailureStep kind) => kind switch
    {
        FailureStep.Run when Host.HasIterationBots || Context.UsedBlackboard is not null => Release(all: false),
        FailureStep.TearDown or FailureStep.AfterRun => Release(all: true),
        _ => Task.CompletedTask,
    };

    // Tickets are withdrawn as the bots that they speak of begin to go, so that nobody takes a ticket of a bot that is gone.
    private Task Release(bool all) => Task.WhenAll(
        Context.UsedBlackboard is not { } board ? Task.CompletedTask : all ? board.EndInstance().AsTask() : board.EndIteration().AsTask(),
        Host.DisposeBots(all));

    private Activity? StartTrace(FailureStep kind)
    {
        if (!SwarmTracing.Source.HasListeners() || !_observer.IsTraced || _scenario.OperationOf(kind) is not { } operation)
        {
            return null;
        }

        // Each step is a trace of its own, so that sampling keeps or drops whole iterations.
        Activity.Current = null;
        return SwarmTracing.Source.StartActivity(operation.Name)?
            .SetTag("swarm.instance", Context.Name)
            .SetTag("swarm.iteration", Context.Iteration < 0 ? null : Context.Iteration);
    }

    private void Interrupt(Step step)
    {
        if (_step != step)
        {
            return;
        }

        step.End ??= Agent.Clock.Now;
        step.Patience = Context.Time.CreateTimer(_ => Host.Scheduler.RunScenario(() => GiveUp(step)), null, Patience, Patience);
        if (step.Fault is { } fault)
        {
            Host.Fail(fault.Cause);
        }
        else
        {
            Host.Interrupt(Interruption.GraceOver);
        }

        // Last, since it may run the step to its end inline. Calls and waits end through the inbox.
        Context.SignalCancellation();
    }

    private Task GiveUp(Step step)
    {
        if (_step == step)
        {
            _awaiter.GiveUp();
        }

        return Task.CompletedTask;
    }

    private void NoteIfGivenUp(Step step, bool ended)
    {
        if (!ended)
        {
            IsBroken = true;
            Agent.Notify(new Notice(
                NoticeKind.Warning,
                $"{_scenario.Name}.{step.Kind} ignored cancellation and was left behind. Pass swarm.Cancellation to what it awaits."));
        }
    }

    private Outcome Close(Step step, Exception? thrown)
    {
        if (Interlocked.CompareExchange(ref _step, null, step) != step)
        {
            return Outcome.Cancelled;
        }

        step.Patience?.Dispose();
        step.Start = Math.Min(step.Start + Context.FeedWait, step.End ?? step.Start);
        Host.Scopes.Settle(thrown);
        var (outcome, failure) = step.Judge(thrown, _observer.CallErrors, Context);
        if (step.Activity is { } activity)
        {
            SwarmTracing.End(activity, failure, _observer.Secrets);
        }

        if (step.Kind == FailureStep.Run)
        {
            CountIteration(step, outcome, failure ?? thrown);
        }
        else if (_scenario.OperationOf(step.Kind) is { } operation)
        {
            var counted = outcome == Outcome.Cancelled && step.WasCutOff ? Outcome.CutOff : outcome;
            _observer.OnFinished(null, new Sample(operation, step.Start, step.End ?? step.Start, counted) { Error = failure });
        }

        if (failure is not null || _observer.CallErrors is not null)
        {
            Failures.ReportAll(step.Kind, failure, step.Fault?.Bot);
        }
        else if (Agent.Rerun?.Passed is { } tell && step.Kind == FailureStep.Run && outcome == Outcome.Ok)
        {
            tell(_observer.Recorder.Tell(Context.Name, failure: null, Agent.Options.Redact));
        }

        if (step.Kind == FailureStep.TearDown && _scenario.Direction?.Guide?.IsInVain() == true)
        {
            Agent.RequestStop();
        }

        return outcome;
    }

    private void CountIteration(Step step, Outcome outcome, Exception? error)
    {
        var reader = new CutOffReader(_scenario, Context, step);
        reader.Note(outcome);
        var isCutOff = outcome == Outcome.Cancelled;
        var sample = new Sample(
            _scenario.Iteration, step.Start, step.End ?? step.Start, isCutOff ? CutOffRule.OutcomeOf(reader.Facts) : outcome)
        {
            Error = isCutOff ? null : error,
        };
        _observer.TellListeners(sample);
        if (!isCutOff || !KeepUndecided(sample, reader, error))
        {
            Agent.Statistics.Record(_scenario.Index, sample, isOffClock: !Agent.Clock.HasStarted, reader.IsMostlyPause);
        }

        if (isCutOff && _scenario.IsOpenEnded)
        {
            Agent.Statistics.Update(_scenario.Index, _scenario.Iteration, step.Start, 0, static (totals, _) => totals.OpenEnded++);
        }

        if (reader.SessionNs(outcome) is > 0 and var lasted)
        {
            Agent.Statistics.Update(_scenario.Index, _scenario.Iteration, step.Start, lasted, static (sum, ns) => sum.SessionNs += ns);
        }
    }

    private bool KeepUndecided(in Sample sample, CutOffReader reader, Exception? thrown) => !_scenario.Plan.IsSupporting
        && _scenario.CutOff.TryKeep(
            sample, reader.Facts, (thrown as RunEndingException)?.Miss, () => Failures.DescribeUndecided(reader.FailureAt(thrown)));
}
