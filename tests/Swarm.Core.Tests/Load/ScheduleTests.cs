using CsCheck;
using Microsoft.Extensions.DependencyInjection;
using Swarm.Core.Load;
using Swarm.Results;

namespace Swarm.Core.Tests.Load;

internal sealed class ScheduleTests
{
    private static IServiceProvider Shapes =>
        new ServiceCollection().AddKeyedSingleton<ILoadShape, Sine>("sine").BuildServiceProvider();

    [TestCase(8, 10, 80)]
    [TestCase(11, 20, 220)]
    [TestCase(0.5, 9, 5)]
    [TestCase(1.5, 60, 90)]
    [TestCase(0.1, 30, 3)]
    [TestCase(1.0 / 3, 9, 3)]
    public void An_even_rate_gives_an_exact_count(double rate, int seconds, int count) =>
        Assert.That(Starts(new RatePlan(rate) { Duration = TimeSpan.FromSeconds(seconds) }), Has.Count.EqualTo(count));

    [Test]
    public void A_ramp_gives_the_area_under_it()
    {
        var second = TimeSpan.FromSeconds(1);
        var starts = Starts(new RatePlan(new StagedShape(
            0, [new(10 * second, 100), new(TimeSpan.Zero, 0), new(2 * second, 0), new(TimeSpan.Zero, 50), new(4 * second, 0)])));

        Assert.That(starts.Count(start => start.Due < 5 * second), Is.EqualTo(125));
        Assert.That(starts.Count(start => start.Due < 12 * second), Is.EqualTo(500));
        Assert.That(starts.Select(start => start.Due).ToList(), Has.Count.EqualTo(600).And.Ordered);
    }

    [Test]
    public void Poisson_gaps_are_exponential_and_follow_from_the_seed()
    {
        var plan = new RatePlan(100) { Poisson = true, Iterations = 20_000 };
        var starts = Starts(plan);
        var gaps = starts.Zip(starts.Skip(1), (one, next) => (next.Due - one.Due).TotalMilliseconds).ToList();

        Assert.That(gaps.Average(), Is.EqualTo(10).Within(3).Percent);
        Assert.That(gaps.Count(gap => gap > 10) / 20_000.0, Is.EqualTo(1 / Math.E).Within(0.01));
        Assert.That(Starts(plan), Is.EqualTo(starts));
    }

    [Test]
    public void The_portions_of_any_mix_and_any_shards_take_each_start_once() =>
        Gen.Select(Gen.Int[1, 9].Array[1, 4], Gen.Int[1, 7], Gen.Int[1, 200], Gen.Bool).Holds(
            mix =>
            {
                var (weights, shards, total, poisson) = mix;
                var plan = new RatePlan(11) { Iterations = total, Poisson = poisson };
                var portions = weights.SelectMany((_, index) =>
                    Enumerable.Range(0, shards)
                        .Select(shard => new Portion(new MixShare(weights, index), new Shard(shard, shards)))).ToList();
                var taken = portions.Select(portion => Starts(plan, portion)).ToList();

                return taken.SelectMany(starts => starts).Order().SequenceEqual(Starts(plan))
                    && taken.Select(starts => (long)starts.Count).SequenceEqual(portions.Select(portion => portion.CountBelow(total)));
            });

    [Test]
    public void A_curve_gives_each_start_when_its_integral_reaches_that_number()
    {
        var starts = Starts(new RatePlan(new NamedShape("sine", 200, 100, null)) { Duration = TimeSpan.FromSeconds(8) });
        static double Integral(double seconds) => 100 * (seconds + ((1 - Math.Cos(seconds * Math.Tau / 4)) * 4 / Math.Tau));

        Assert.That(starts, Has.Count.EqualTo(800));
        Assert.That(starts.Select(start => Integral(start.Due.TotalSeconds) - start.Number), Has.All.EqualTo(0).Within(0.01));
    }

    [Test]
    public void Due_times_stay_exact_across_a_change_of_rate_whenever_it_is_announced() =>
        Gen.Select(Gen.Int[1, 50], Gen.Int[0, 50], Gen.Int[1, 3999], Gen.Int[0, 100]).Holds(
            change =>
            {
                var (before, after, milliseconds, percentOfTheWay) = change;
                var (plan, at) = (new RatePlan(before) { Duration = TimeSpan.FromSeconds(4) }, TimeSpan.FromMilliseconds(milliseconds));
                var timeline = Timeline(plan);
                var schedule = new ArrivalSchedule(plan, timeline, seed: 3, new Portion(null, Shard.Whole));
                var starts = Take(schedule, (at * percentOfTheWay / 100) - TimeSpan.FromTicks(1));
                timeline.Keep(after, at);
                schedule.OnReplaced(at);
                starts.AddRange(Take(schedule, TimeSpan.FromDays(1)));

                var first = before * milliseconds / 1000m;
                decimal Expected(long number) =>
                    number < first ? (decimal)number / before : (milliseconds / 1000m) + ((number - first) / after);
                return starts.Count == Math.Ceiling(first + (after * (4000 - milliseconds) / 1000m))
                    && starts.All(start => Math.Abs((decimal)start.Due.TotalSeconds - Expected(start.Number)) <= 1e-7m);
            });

    private static LoadTimeline Timeline(RatePlan plan) => new(plan, LoadUnit.StartsPerSecond, TimeSpan.Zero, Shapes);

    private static List<(long Number, TimeSpan Due)> Starts(RatePlan plan, Portion portion = null) =>
        Take(new ArrivalSchedule(plan, Timeline(plan), seed: 3, portion ?? new Portion(null, Shard.Whole)), TimeSpan.FromDays(1));

    private static List<(long Number, TimeSpan Due)> Take(ArrivalSchedule schedule, TimeSpan until)
    {
        List<(long Number, TimeSpan Due)> starts = [];
        while (schedule.TryTake(until, out var number, out var due))
        {
            starts.Add((number, due));
        }

        return starts;
    }

    private sealed class Sine : ILoadShape
    {
        public LoadUnit Unit => LoadUnit.StartsPerSecond;

        public double LevelAt(TimeSpan time) => 100 * (1 + Math.Sin(time.TotalSeconds * Math.Tau / 4));
    }
}
