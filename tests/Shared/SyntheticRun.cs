using Swarm.Abstractions;
using Swarm.Results;

namespace Swarm.Tests.Shared;

/// <summary>The snapshots of a run of <c>Play</c> that never happened: each iteration is one call, as slow as the test says.</summary>
internal sealed record SyntheticRun
{
    public const string Call = "game.Lobby/Join";

    public static readonly DateTimeOffset Start = new(2026, 1, 2, 3, 4, 5, TimeSpan.Zero);

    public int Seconds { get; init; } = 10;

    public int PerSecond { get; init; } = 200;

    /// <summary>How many times <see cref="PerSecond"/> end in a given second.</summary>
    public Func<int, int> Pace { get; init; } = _ => 1;

    public int Seed { get; init; } = 1;

    public string CallName { get; init; } = Call;

    public double ErrorShare { get; init; }

    /// <summary>A call's time in milliseconds, given the second.</summary>
    public Func<int, Random, double> Latency { get; init; } = Around(20);

    public IReadOnlyList<FailureGroup> Failures { get; init; } = [];

    /// <summary>What else ended in a given second.</summary>
    public Func<int, OperationInterval[]> Others { get; init; } = _ => [];

    public Func<int, KeyValuePair<string, GaugeLevel>[]> Gauges { get; init; } = _ => [];

    public DateTimeOffset StartedAt { get; init; } = Start;

    public RunPlan Plan { get; init; } = new() { Seed = 1, Scenarios = [new ScenarioPlan("Play", new LoopingPlan(10))] };

    /// <summary>A server with a long tail, whose pace also drifts by a few percent from second to second.</summary>
    public static Func<int, Random, double> Around(double ms) =>
        (second, random) => ms * (0.9 - (0.15 * Math.Log(1 - random.NextDouble()))) * (1 + (0.03 * Math.Sin(second * ms)));

    public IEnumerable<IntervalSnapshot> Snapshots()
    {
        var random = new Random(Seed);
        for (var second = 0; second < Seconds; second++)
        {
            var totals = new OperationTotals { BytesSent = 64L * PerSecond, BytesReceived = 100L * PerSecond };
            for (var call = 0; call < PerSecond * Pace(second); call++)
            {
                totals.Record(random.NextDouble() < ErrorShare ? Outcome.Error : Outcome.Ok, (long)(Latency(second, random) * 1e6));
            }

            yield return new IntervalSnapshot
            {
                Agent = "local",
                Sequence = second,
                Second = second,
                ElapsedSeconds = second + 1,
                At = StartedAt.AddSeconds(second + 1),
                IsLast = second == Seconds - 1,
                Operations =
                [
                    new("Play", OperationKind.Iteration, "Play", false, totals),
                    new("Play", OperationKind.Call, CallName, false, totals),
                    .. Others(second),
                ],
                Gauges = new Dictionary<string, GaugeLevel>(Gauges(second))
                {
                    [GaugeNames.Bots] = new(10, 10),
                    [GaugeNames.Instances] = new(10, 10),
                },
                Failures = second == 0 ? Failures : [],
                Health = new HealthSample { Seconds = 1, Cores = 2, Cpu = 0.1 },
            };
        }
    }

    public RunResult Result(Action<RunSecond> onSecond = null)
    {
        var aggregator = new RunAggregator(Plan, ["local"]);
        aggregator.SecondEnded += onSecond;
        foreach (var snapshot in Snapshots())
        {
            aggregator.Add(snapshot);
        }

        return aggregator.Result();
    }

    /// <summary>A failed run in which a call's name, a cause and a message are all this text.</summary>
    public static RunResult Saying(string text) => new SyntheticRun
    {
        Seconds = 2,
        CallName = text,
        Failures = [new FailureGroup { Id = "0000abcd", Scenario = "Play", Step = FailureStep.Run, Cause = text, Message = text }],
    }.Result();
}
