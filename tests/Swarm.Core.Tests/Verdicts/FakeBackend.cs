using Swarm.Abstractions;
using Swarm.Core.Tests.Support;

namespace Swarm.Core.Tests.Verdicts;

/// <summary>A backend on the run's fake clock, whose truth a test knows. Bots reach it through the wire seam.</summary>
internal sealed class FakeBackend(TimeProvider time)
{
    private static readonly Operation Work = new(OperationKind.Call, "Api/Work");

    // Its seconds count from its first request, since setting up a run takes a varying number of the clock's steps.
    private readonly Lazy<DateTimeOffset> _began = new(time.GetUtcNow);
    private long _requests;

    public TimeSpan Latency { get; init; } = TimeSpan.FromMilliseconds(50);

    /// <summary>In seconds: it finishes nothing from the first to the second.</summary>
    public (double From, double To) Frozen { get; init; } = (double.MaxValue, double.MaxValue);

    /// <summary>From this second on, it refuses everything.</summary>
    public double DiesAt { get; init; } = double.MaxValue;

    /// <summary>It never finishes every so many-th request.</summary>
    public long DropsEvery { get; init; } = long.MaxValue;

    /// <summary>It refuses every so many-th request.</summary>
    public long RefusesEvery { get; init; } = long.MaxValue;

    public TimeSpan CallTimeout { get; init; } = TimeSpan.FromSeconds(30);

    /// <summary>Takes a request: when it will be finished, if ever, and whether with an error.</summary>
    public (DateTimeOffset? DoneAt, bool IsRefused) Accept()
    {
        var (number, done) = (Interlocked.Increment(ref _requests), time.GetUtcNow() + Latency);
        var second = (done - _began.Value).TotalSeconds;
        var isFrozen = second >= Frozen.From && second < Frozen.To;
        return (
            number % DropsEvery == 0 || (isFrozen && Frozen.To == double.MaxValue) ? null
                : isFrozen ? _began.Value + TimeSpan.FromSeconds(Frozen.To)
                : done,
            second >= DiesAt || number % RefusesEvery == 0);
    }

    public async Task Call(PlainBot bot, CancellationToken cancellation = default)
    {
        var (doneAt, isRefused) = Accept();
        var call = new PendingCall(new BotWire(bot.Context));
        call.Begin();
        using var link = call.AbandonOn(cancellation);
        using var deadline = After(CallTimeout, () => call.Finish(new Ending(EndingKind.TimedOut, "no answer")));
        using var answer = After(doneAt - time.GetUtcNow(), () => call.Finish(isRefused ? new Ending(EndingKind.Failed, "no") : Ending.Ok));
        call.Bot.Register(call);
        try
        {
            await call.Done.Task;
        }
        finally
        {
            call.Bot.Unregister(call);
        }
    }

    /// <summary>Starts a job, and gives a way to look whether it is done.</summary>
    public Func<bool> StartJob()
    {
        var (doneAt, isRefused) = Accept();
        return () => time.GetUtcNow() >= doneAt && (isRefused ? throw new InvalidOperationException("The job failed.") : true);
    }

    private ITimer After(TimeSpan? delay, Action action) =>
        time.CreateTimer(_ => action(), null, delay ?? Timeout.InfiniteTimeSpan, Timeout.InfiniteTimeSpan);

    private sealed class PendingCall(BotWire wire) : TimedOperation(wire, Work), IInterruptible
    {
        public TaskCompletionSource Done { get; } = new();

        public void Interrupt(Interruption reason) => Abandon(Ending.Of(reason));

        public override void Deliver()
        {
            Report();
            Done.SetFromTask(Error is null ? Task.CompletedTask : Task.FromException(Error));
        }
    }
}
