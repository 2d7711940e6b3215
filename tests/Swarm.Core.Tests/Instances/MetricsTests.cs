using Microsoft.Extensions.DependencyInjection;
using Swarm.Core.Tests.Support;
using Swarm.Results;

namespace Swarm.Core.Tests.Instances;

internal sealed class MetricsTests : EngineFixture
{
    private static readonly LoadPlan Thrice = new LoopingPlan(1) { Iterations = 3 };

    [Test]
    public void A_declared_counter_starts_at_0_even_if_only_the_warm_up_declared_it()
    {
        var script = new Script
        {
            OnRun = async play =>
            {
                if (play.Swarm.Iteration == 0)
                {
                    play.Swarm.Metrics.DeclareCounter("lost");
                }

                await play.Pause(500);
            },
        };

        var result = Run(Plan(script, Thrice, "lost count == 0", "lost count == 0 per 1s") with { Warmup = Seconds(1) });

        Assert.That((result.Verdict, Row(result, "lost").Count), Is.EqualTo((Verdict.Passed, 0L)));
    }

    [Test]
    public void A_counter_that_was_never_declared_has_no_data_and_the_message_says_how_to_declare_it() => Assert.That(
        Run(new Script(), Thrice, "lost count == 0").Reasons.Single(),
        Does.Contain("had no data").And.Contain("swarm.Metrics.DeclareCounter(\"lost\")"));

    [Test]
    public void A_gauge_holds_the_fraction_that_it_was_last_set_to()
    {
        double[] levels = [-0.5, -0.125, -0.25];
        var script = new Script
        {
            OnRun = play =>
            {
                play.Swarm.Metrics.SetGauge("drift", levels[play.Swarm.Iteration]);
                return Task.CompletedTask;
            },
        };

        var result = Run(script, Thrice, "drift max < 0.5");

        var gauge = result.Gauges.Single(gauge => gauge.Name == "drift");
        Assert.That((gauge.Max, gauge.Last, result.Thresholds[0].Detail), Is.EqualTo((-0.125, -0.25, "max was -0.125")));
    }

    [Test]
    public void A_gauge_refuses_what_is_no_number([Values(double.NaN, double.PositiveInfinity)] double level)
    {
        var script = new Script
        {
            OnRun = play =>
            {
                play.Swarm.Metrics.SetGauge("ratio", level);
                return Task.CompletedTask;
            },
        };

        Assert.That(Run(script, Thrice).Failures.Single().Message, Does.Contain("The gauge \"ratio\" takes a number"));
    }

    [Test]
    public void A_module_that_asks_for_metrics_records_into_its_scenario() =>
        Assert.That(Row(Run(new Script { OnRun = play => play.New<Shopper>().Shop.Buy() }, Thrice), "bought").Count, Is.EqualTo(3));

    [Test]
    public async Task The_same_module_works_in_a_bot_that_has_no_scenario()
    {
        await using var services = new ServiceCollection().AddSwarmBots().BuildServiceProvider();
        await using var bot = services.SpawnBot<Shopper>();

        await Assert.DoesNotThrowAsync(bot.Shop.Buy);
    }

    internal interface IShop : IBotModule
    {
        Task Buy();
    }

    internal sealed class ShopModule(IMetrics metrics) : IShop
    {
        public Task Buy()
        {
            metrics.Count("bought");
            return Task.CompletedTask;
        }
    }

    internal sealed class Shopper : BotClientBase
    {
        public Shopper(BotRuntime runtime)
            : base(runtime) => Shop = runtime.AddModule<IShop, ShopModule>();

        public IShop Shop { get; }
    }
}
