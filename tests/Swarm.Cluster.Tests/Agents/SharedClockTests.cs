using Microsoft.Extensions.Time.Testing;
using Swarm.Cluster.Agents;

namespace Swarm.Cluster.Tests.Agents;

internal sealed class SharedClockTests
{
    [Test]
    public void The_quickest_round_trip_sets_the_offset([Values(-3600, 0, 90)] int secondsAhead)
    {
        var (time, ahead) = (new FakeTimeProvider(), TimeSpan.FromSeconds(secondsAhead));
        var trips = new Queue<(int ThereMs, int BackMs)>([(900, 1), (5, 300), (2, 2), (40, 1), (1, 70), (9, 3), (3, 20), (500, 5)]);

        var clock = SharedClock.Measure(time, () =>
        {
            var (there, back) = trips.Dequeue();
            time.Advance(TimeSpan.FromMilliseconds(there));
            var read = time.GetUtcNow() + ahead;
            time.Advance(TimeSpan.FromMilliseconds(back));
            return read;
        });

        Assert.That(clock.Offset, Is.EqualTo(ahead));
    }
}
