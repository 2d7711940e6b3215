using System.Diagnostics;
using Grpc.Core;
using Swarm.Abstractions;
using Swarm.Bots.Instrumentation;
using Swarm.Threading;

namespace Swarm.Bots.Ticks;

/// <summary>Runs one job of one bot on its scheduler at a steady rate, never twice at once, and counts the ticks that it misses.</summary>
internal sealed class Ticker : ITicking, IInterruptible, IWorkingSet, IDisposable
{
    // Like a game's loop, a bot makes up for a short hiccup. After a longer one, the burst would be a load that no player makes.
    private const double CatchUpSeconds = 0.25;

    private readonly TickClock _clock;
    private readonly Operation _operation;
    private readonly Func<long, Task> _job;
    private readonly ExecutionContext? _context = CaptureWithoutTrace();
    private SpinLock _gate = new(enableThreadOwnerTracking: false);
    private TickSchedule _schedule;
    private long _tick;
    private long _freeSince = long.MinValue;
    private long? _awaitingSince;
    private Task _running = Task.CompletedTask;
    private Action? _resume;

    /// <summary>Starts ticking, until the bot ends or this is disposed.</summary>
    /// <param name="bot">Whose job it is.</param>
    /// <param name="clock">The clock that all bots share.</param>
    /// <param name="operation">Its row, of the kind <see cref="OperationKind.Tick"/>.</param>
    /// <param name="periodSeconds">The time from one tick to the next.</param>
    /// <param name="phase">The share of a period that passes before the first tick.</param>
    /// <param name="job">It is given the tick's number.</param>
    public Ticker(BotContext bot, TickClock clock, Operation operation, double periodSeconds, double phase, Func<long, Task> job)
    {
        (Bot, _clock, _operation, _job) = (bot, clock, operation, job);
        var frequency = bot.Time.TimestampFrequency;

        // TimeSpan.MaxValue is a period too, and must not overflow a timestamp.
        var period = Math.Min(periodSeconds * frequency, long.MaxValue / 4);
        var first = bot.Time.GetTimestamp() + (long)Math.Round(phase * period);
        _schedule = new TickSchedule(first, period, (long)(CatchUpSeconds * frequency));
        bot.Register(this);
        clock.Schedule(this, _schedule.NextDue);
    }

    public static Operation TickRow { get; } = new(OperationKind.Tick, "tick");

    public static Operation EveryRow { get; } = new(OperationKind.Tick, "every");

    public static Operation PollRow { get; } = new(OperationKind.Tick, "poll");

    public BotContext Bot { get; }

    public IEnumerable<object?> Parts => [_context, _job, _job.Target];

    public bool HasStopped { get; private set; }

    public void Deliver()
    {
        var now = Bot.Time.GetTimestamp();
        long skipped, readyAt;
        using (new SpinHold(ref _gate))
        {
            if (HasStopped || Bot.HasEnded)
            {
                return;
            }

            // What held a tick up before the run's clock started, such as the logins of SetUp, is no part of the run.
            _schedule.CountedFrom = Math.Min(Bot.Observer.RunStartedAt, now);
            skipped = _schedule.SkipOverdue(now);
            readyAt = Math.Max(_schedule.NextDue, Math.Max(_freeSince, _schedule.CountedFrom));
            _tick = _schedule.Take();
        }

        Bot.Observer.OnTimed(_operation, readyAt, now);
        Count(new TickCounts(Late: now - readyAt > _schedule.Period / 2 ? 1 : 0, skipped, Held: 0));
        if (_context is null)
        {
            RunJob();
        }
        else
        {
            ExecutionContext.Run(_context, static ticker => ((Ticker)ticker!).RunJob(), this);
        }
    }

    public void Interrupt(Interruption reason)
    {
        if (reason == Interruption.BotEnded)
        {
            Dispose();
        }
    }

    public void Dispose()
    {
        var now = Bot.Time.GetTimestamp();
        TickCounts missed;
        using (new SpinHold(ref _gate))
        {
            if (HasStopped)
            {
                return;
            }

            (HasStopped, _schedule.CountedFrom) = (true, Bot.Observer.RunStartedAt);
            missed = _awaitingSince is { } since
                ? new TickCounts { Held = _schedule.FoldAwaited(since, now) }
                : new TickCounts { Skipped = _schedule.SkipOverdue(now) };
        }

        Count(missed);
        Bot.Unregister(this);
        _clock.NoteStopped();
    }

    // The job outlives the call that started it, and is no part of that call's trace.
    private static ExecutionContext? CaptureWithoutTrace()
    {
        var caller = Activity.Current;
        Activity.Current = null;
        var context = ExecutionContext.Capture();
        Activity.Current = caller;
        return context;
    }

    private void RunJob()
    {
        try
        {
            _running = _job(_tick);
        }
        catch (Exception error)
        {
            _running = Task.FromException(error);
        }

        if (_running.IsCompleted)
        {
            Finish(Bot.Time.GetTimestamp());
            return;
        }

        using (new SpinHold(ref _gate))
        {
            _awaitingSince = Bot.Time.GetTimestamp();
        }

        _running.GetAwaiter().UnsafeOnCompleted(_resume ??= Resume);
    }

    private void Resume()
    {
        var now = Bot.Time.GetTimestamp();
        long held = 0;
        using (new SpinHold(ref _gate))
        {
            if (_awaitingSince is { } since && !HasStopped)
            {
                _schedule.CountedFrom = Bot.Observer.RunStartedAt;
                (held, _awaitingSince, _freeSince) = (_schedule.FoldAwaited(since, now), null, now);
            }
        }

        Count(new TickCounts { Held = held });
        Finish(now);
    }

    private void Finish(long now)
    {
        ReportFailure();
        if (HasStopped)
        {
            return;
        }

        if (_schedule.NextDue <= now)
        {
            Bot.Inbox.Post(this, now);
        }
        else
        {
            _clock.Schedule(this, _schedule.NextDue);
        }
    }

    private void ReportFailure()
    {
        try
        {
            _running.GetAwaiter().GetResult();
        }
        catch (Exception error)
        {
            if (!IsHarmless(error))
            {
                Bot.Observer.OnFailed(Bot, new BotFailedException($"A periodic job of {Bot.Name} threw", error));
            }
        }
    }

    private void Count(TickCounts counts)
    {
        if (counts != default)
        {
            Bot.Observer.OnTicksMissed(_operation, counts);
        }
    }

    private bool IsHarmless(Exception error) => Bot.HasEnded
        || error is OperationCanceledException { InnerException: null } or RpcException { StatusCode: StatusCode.Cancelled }
        || ErrorCodes.IsExpected(Bot, error);
}
