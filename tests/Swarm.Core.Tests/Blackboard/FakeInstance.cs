using System.Collections.Concurrent;
using Swarm.Abstractions;
using Swarm.Core.Blackboard;

namespace Swarm.Core.Tests.Blackboard;

/// <summary>An instance without an engine, which keeps what its blackboard reports.</summary>
internal sealed class FakeInstance : BotObserver, IInstanceContext, IMetrics
{
    public FakeInstance(RunBlackboard run, string name, TimeProvider time)
    {
        (Name, Time) = (name, time);
        Board = new InstanceBlackboard(run, this);
    }

    public InstanceBlackboard Board { get; }

    public ITicketBoard Tickets => Board.Tickets;

    public CancellationTokenSource Stop { get; } = new();

    public CancellationTokenSource Cancel { get; } = new();

    public ConcurrentQueue<Sample> Samples { get; } = new();

    public ConcurrentQueue<(NoteKind Kind, object Data)> Notes { get; } = new();

    public ConcurrentQueue<(string Name, TimeSpan Elapsed)> Timings { get; } = new();

    public string Scenario => "Test";

    public string Name { get; }

    public long Iteration { get; set; }

    public Random Random { get; set; } = new SeededRandom(1);

    public TimeProvider Time { get; }

    public TimeSpan WaitTimeout => TimeSpan.FromSeconds(10);

    public BotObserver Observer => this;

    public IMetrics Metrics => this;

    public CancellationToken Stopping => Stop.Token;

    public CancellationToken Cancellation => Cancel.Token;

    public DateTimeOffset Now => Time.GetUtcNow();

    /// <summary>Completes once the store has all that this instance has sent.</summary>
    public Task Settle() => Board.ReadCounter("settle");

    public void WaitedForFeed(string path, long since)
    {
    }

    public override void OnFinished(BotContext bot, in Sample sample) => Samples.Enqueue(sample);

    public override void OnNote(BotContext bot, NoteKind kind, string text, object data = null) => Notes.Enqueue((kind, data));

    public void Record(string name, TimeSpan elapsed) => Timings.Enqueue((name, elapsed));

    public void RecordSince(string name, DateTimeOffset start) => Record(name, Now - start);

    public void Count(string name, long amount = 1) => throw new NotSupportedException();

    public void AddToGauge(string name, long amount) => throw new NotSupportedException();

    public void SetGauge(string name, double level) => throw new NotSupportedException();
}
