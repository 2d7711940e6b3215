using Swarm.Core.Blackboard;
using Swarm.Core.Tests.Support;
using Swarm.Results;

namespace Swarm.Core.Tests.Instances;

internal sealed class FeedReadingTests : EngineFixture
{
    [TestCase(0.3, true)]
    [TestCase(2, false)]
    public void Reading_a_feed_on_the_clock_is_no_part_of_an_iteration_and_a_long_reading_makes_the_run_invalid(double seconds, bool holds)
    {
        var script = new Script
        {
            OnRun = async play =>
            {
                var since = play.Swarm.Time.GetTimestamp();
                await play.Pause(seconds * 1000);
                ((IInstanceContext)play.Swarm).WaitedForFeed("accounts.csv", since);
            },
        };
        var result = Run(script, new LoopingPlan(1) { Iterations = 1 });

        Assert.That(result.Verdict, Is.EqualTo(holds ? Verdict.Passed : Verdict.Invalid));
        Assert.That(Row(result, "Play").MaxMs, Is.LessThan(100));
    }
}
