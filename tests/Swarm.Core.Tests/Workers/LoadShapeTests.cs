using System.Collections.Concurrent;
using Microsoft.Extensions.DependencyInjection;
using Swarm.Core.Runs;
using Swarm.Core.Tests.Support;
using Swarm.Results;

namespace Swarm.Core.Tests.Workers;

internal sealed class LoadShapeTests : EngineFixture
{
    public LoadShapeTests() => Step = Seconds(0.25);

    [Test]
    public void Looping_instances_follow_a_users_shape_after_the_warm_up()
    {
        var load = new LoopingPlan(Named(LoadUnit.Instances, seconds => seconds is > 1.2 and < 2.2 ? 7 : 2)) { Duration = Seconds(3.5) };
        var result = Run(Plan(new Script { OnRun = play => play.Pause(250) }, load) with { Warmup = Seconds(1) });

        Assert.That(result.Series.Take(4).Select(point => point.Gauges["instances"]), Is.EqualTo(new[] { 2, 2, 7, 2 }));
        Assert.That(result.Reasons, Is.Empty);
    }

    [TestCase(LoadUnit.Instances)]
    [TestCase(LoadUnit.StartsPerSecond)]
    public void A_shape_that_fails_only_during_the_run_stops_it_as_invalid(LoadUnit unit)
    {
        var shape = Named(unit, seconds => seconds < 1 ? 4 : double.NaN);
        LoadPlan load = unit == LoadUnit.Instances ? new LoopingPlan(shape) : new RatePlan(shape);
        var result = Run(new Script { OnRun = play => play.Pause(250) }, load with { Duration = Seconds(60) });

        Assert.That((result.Verdict, result.ElapsedSeconds < 5), Is.EqualTo((Verdict.Invalid, true)));
        Assert.That(result.Reasons.Single(), Does.StartWith("The load shape wave gave the level NaN at 1s."));
    }

    [Test]
    public void Shards_whose_rate_is_replaced_run_each_start_of_the_two_rates_once()
    {
        var ran = new ConcurrentBag<long>();
        foreach (var index in Enumerable.Range(0, 2))
        {
            Shard = new Shard(index, 2);
            var script = new Script
            {
                OnRun = async play =>
                {
                    ran.Add(play.Swarm.Iteration);
                    if (play.Swarm.Iteration == 4 + index)
                    {
                        Host.Steer([new LevelOrder("Play", 100, From: Seconds(1.25))]);
                    }
                },
            };
            Assert.That(Run(script, new RatePlan(10) { Duration = Seconds(3) }).Reasons, Is.Empty);
        }

        Assert.That(ran, Is.EquivalentTo(Enumerable.Range(0, 188)), "12.5 starts and then 175");
    }

    [Test]
    public void A_replacement_that_comes_late_takes_over_at_once_and_says_so()
    {
        var script = new Script
        {
            OnRun = async play =>
            {
                await play.Pause(1250);
                if (play.Swarm.Iteration == 0)
                {
                    Host.Steer([new LevelOrder("Play", 5, From: Seconds(-1))]);
                }
            },
        };
        var result = Run(script, new LoopingPlan(2) { Duration = Seconds(2.5) });

        Assert.That(result.Series.Take(2).Select(point => point.Gauges["instances"]), Is.EqualTo(new[] { 2, 5 }));
        Assert.That(result.Warnings, Has.One.Contains("changed its part of Play"));
        Assert.That(result.Reasons, Is.Empty);
    }

    private NamedShape Named(LoadUnit unit, Func<double, double> level)
    {
        Services.AddKeyedSingleton<ILoadShape>("wave", new Formula(unit, level));
        return new NamedShape("wave", Peak: 7, WarmupLevel: level(0), Length: null);
    }

    private sealed record Formula(LoadUnit Unit, Func<double, double> Level) : ILoadShape
    {
        public double LevelAt(TimeSpan time) => Level(time.TotalSeconds);
    }
}
