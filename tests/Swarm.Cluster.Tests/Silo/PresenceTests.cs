using Microsoft.Extensions.Time.Testing;
using Swarm.Cluster.Silo;

namespace Swarm.Cluster.Tests.Silo;

internal sealed class PresenceTests
{
    [TestCase(0, 0, ExpectedResult = 11, TestName = "An agent that never reports is gone after 10 s")]
    [TestCase(300, 300, ExpectedResult = 311, TestName = "An agent that is killed is gone after 10 s")]
    [TestCase(300, 340, ExpectedResult = 351, TestName = "A silent agent is there for as long as it works")]
    [TestCase(300, 1000, ExpectedResult = 421, TestName = "Work hides a silence for no more than two minutes")]
    public int Second_in_which_it_is_gone(int reportsUntil, int worksUntil)
    {
        var time = new FakeTimeProvider();
        var presence = new Presence(time);
        var second = 0;
        while (!presence.IsGone && second < 2000)
        {
            time.Advance(TimeSpan.FromSeconds(1));
            if (++second <= reportsUntil)
            {
                presence.Hear();
            }

            if (second <= worksUntil)
            {
                presence.SeeAtWork();
            }
        }

        return second;
    }
}
