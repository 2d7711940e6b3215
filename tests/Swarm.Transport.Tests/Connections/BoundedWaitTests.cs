using Swarm.Transport.Errors;

namespace Swarm.Transport.Tests.Connections;

public sealed class BoundedWaitTests
{
    [TestCase(0, 1)]
    [TestCase(60, 60.8)]
    public async Task A_silent_peer_gets_its_time_though_the_process_stands_still(int stallSeconds, double waitedSeconds)
    {
        var time = new NapClock();
        var began = time.GetTimestamp();
        var waiting = BoundedWait.IgnoringErrors(TimeSpan.FromSeconds(1), new TaskCompletionSource().Task, time);

        time.Advance(TimeSpan.FromSeconds(stallSeconds));
        await time.NapThrough(waiting);

        Assert.That(time.GetElapsedTime(began), Is.EqualTo(TimeSpan.FromSeconds(waitedSeconds)).Within(1).Milliseconds);
    }
}
