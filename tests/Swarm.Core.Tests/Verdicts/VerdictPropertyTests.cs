using System.Collections.Concurrent;
using Swarm.Core.Tests.Support;
using Swarm.Results;

namespace Swarm.Core.Tests.Verdicts;

/// <summary>Draws plans, ways of waiting and backends whose truth is known, and runs the real engine on each.</summary>
internal sealed class VerdictPropertyTests
{
    private enum Truth
    {
        Sound,
        Slow,
        FrozenAWhile,
        FrozenForGood,
        Dead,
        Dropping,
    }

    private enum Waiting
    {
        Call,
        CaughtCall,
        CallWithOwnToken,
        CallUntilStopping,
        Poll,
        PollUntilStopping,
        CaughtWait,
    }

    [Test]
    public void No_bad_run_passes_no_sound_one_fails_and_no_percentile_flatters() =>
        Assert.That(Enumerable.Range(1, 1000).Select(seed => new Case(seed).Fault()).OfType<string>().Take(10).ToList(), Is.Empty);

    private sealed class Case : EngineFixture
    {
        private const int Tick = 100;

        private readonly ConcurrentBag<double> _realMs = [];
        private readonly (int Seed, Truth Truth, Waiting Waiting, LoadPlan Load, string[] Limits, int ThinkMs) _drawn;
        private readonly FakeBackend _backend;

        public Case(int seed)
        {
            var random = new Random(seed);
            T OneOf<T>(params T[] choices) => choices[random.Next(choices.Length)];

            // A third are sound, since a verdict that fails everything would pass the rest.
            var truth = seed % 3 == 0 ? Truth.Sound : OneOf(Enum.GetValues<Truth>()[1..]);
            var waiting = OneOf(Enum.GetValues<Waiting>());

            // What Stopping ends gets no grace, so the run itself must be long enough to tell stuck from slow.
            var length = Seconds(waiting is Waiting.CallUntilStopping or Waiting.PollUntilStopping ? 6 : 3);
            var load = OneOf<LoadPlan>(
                new LoopingPlan(random.Next(1, 5)) { Duration = length },
                new LoopingPlan(new StagedShape(1, [new(length, random.Next(2, 5))])),
                new RatePlan(OneOf(5, 10)) { Duration = length },
                new RatePlan(10) { Duration = length, Poisson = true },
                new RatePlan(new StagedShape(5, [new(length, 15)])));

            // Slowness is bad only where a limit says so.
            string[] latency = [OneOf("Play p90 < 450ms", "Play p99 < 450ms")];
            string[] errors = ["Play errors < 5%"];
            var limits = truth is Truth.Slow or Truth.FrozenAWhile ? OneOf(latency, [.. latency, .. errors]) : OneOf([], latency, errors);
            _drawn = (seed, truth, waiting, load, limits, OneOf(0, 0, Tick));
            var from = OneOf(0.5, 0.8, 1.0);
            _backend = new FakeBackend(Clock)
            {
                Latency = TimeSpan.FromMilliseconds(truth == Truth.Slow ? OneOf(600, 900) : Tick),
                Frozen = truth == Truth.FrozenAWhile ? (from, from + 2)
                    : (truth == Truth.FrozenForGood ? from : double.MaxValue, double.MaxValue),
                DiesAt = truth == Truth.Dead ? from : double.MaxValue,
                DropsEvery = truth == Truth.Dropping ? OneOf(2, 3, 5) : long.MaxValue,
                CallTimeout = Seconds(OneOf(1, 30)),
            };
            Step = TimeSpan.FromMilliseconds(Tick);
        }

        public string Fault()
        {
            var script = new Script { OnSetUp = async play => play.Kept = play.NewBot(), OnRun = Iterate };
            var result = Run(Plan(script, _drawn.Load, _drawn.Limits) with { Seed = _drawn.Seed, Grace = Seconds(1) });
            var row = Row(result, "Play");
            double[] real = [.. _realMs.Order()];
            var fault = _drawn.Truth == Truth.Sound ? result.Verdict == Verdict.Failed ? $"failed: {result.Reasons[0]}" : null
                : result.Verdict == Verdict.Passed ? "passed"
                : null;
            fault ??= new[] { (50, row.P50Ms), (90, row.P90Ms), (99, row.P99Ms) }
                .Where(figure => real.Length > 0
                    && !(figure.Item2 >= 0.99 * real[(int)Math.Ceiling(figure.Item1 / 100.0 * real.Length) - 1]))
                .Select(figure => $"gave a p{figure.Item1} of {figure.Item2} ms for {string.Join(' ', real)}")
                .FirstOrDefault();
            return fault is null ? null
                : $"Seed {_drawn.Seed}: {_drawn.Truth}, {_drawn.Waiting}, {_drawn.Load.Describe()}, "
                    + $"[{string.Join("; ", _drawn.Limits)}] {fault}";
        }

        private async Task Iterate(Script play)
        {
            var began = Clock.GetUtcNow();
            var isRefusal = false;
            try
            {
                await Wait(play);
                await (_drawn.ThinkMs > 0 ? play.Pause(_drawn.ThinkMs) : Task.CompletedTask);
            }
            catch (Exception error) when (error is IOException or InvalidOperationException)
            {
                isRefusal = true;
                throw;
            }
            finally
            {
                // Errors that are no timeouts are timed apart.
                if (!isRefusal)
                {
                    _realMs.Add((Clock.GetUtcNow() - began).TotalMilliseconds);
                }
            }
        }

        private async Task Wait(Script play)
        {
            var swarm = play.Swarm;
            switch (_drawn.Waiting)
            {
                case Waiting.Call or Waiting.CallUntilStopping:
                    await _backend.Call(play.Kept, _drawn.Waiting == Waiting.Call ? default : swarm.Stopping);
                    break;
                case Waiting.CaughtCall:
                    await Caught(_backend.Call(play.Kept));
                    break;
                case Waiting.CallWithOwnToken:
                    using (var patience = new CancellationTokenSource(Seconds(0.5), Clock))
                    {
                        await Caught(_backend.Call(play.Kept, patience.Token));
                    }

                    break;
                case Waiting.Poll or Waiting.PollUntilStopping:
                    for (var isDone = _backend.StartJob(); !isDone();)
                    {
                        await Task.Delay(Step, Clock, _drawn.Waiting == Waiting.Poll ? swarm.Cancellation : swarm.Stopping);
                    }

                    break;
                default:
                    // With no push to prompt it, the condition is looked at again when the wait's time is up.
                    var isFinished = _backend.StartJob();
                    await Caught(play.Kept.WaitUntil(isFinished, Seconds(0.2), "done"));
                    break;
            }
        }

        private static async Task Caught(Task task) =>
            await task.ConfigureAwait(ConfigureAwaitOptions.ContinueOnCapturedContext | ConfigureAwaitOptions.SuppressThrowing);
    }
}
