using Microsoft.Extensions.Time.Testing;
using Swarm.Abstractions;
using Swarm.Core.Statistics;
using Swarm.Core.Timing;
using Swarm.Results;

namespace Swarm.Core.Tests.Statistics;

internal sealed class SilenceWatchTests
{
    // The backend answers at 1,000 ms, and then not until 3,000. Each pair is the start and the end of a call.
    [TestCase(1000, 3000, 2500, 3000, 2990, 3000, ExpectedResult = 2000)]
    [TestCase(2500, 3000, 2000, 3001, 1000, 3002, ExpectedResult = 2000)]
    [TestCase(2990, 3000, 2500, 3001, 1000, 3002, ExpectedResult = 2000)]
    [TestCase(2990, 3000, 2995, 3010, 2996, 3020, ExpectedResult = 0)]
    public double A_stall_has_its_whole_length_whichever_call_is_answered_first(params int[] calls)
    {
        var clock = new RunClock(new FakeTimeProvider(), TimeSpan.Zero, TimeSpan.Zero);
        clock.Start();
        long At(int milliseconds) => clock.At(TimeSpan.FromMilliseconds(milliseconds));
        var (watch, stalls) = (new SilenceWatch(clock, At(1000)), new StallTotals());

        foreach (var call in calls.Chunk(2).Prepend([990, 1000]))
        {
            if (!watch.TryNoteQuick(At(call[0]), At(call[1]), Outcome.Ok))
            {
                watch.NoteSlow(stalls, At(call[0]), At(call[1]), long.MaxValue, Outcome.Ok);
            }
        }

        return Math.Round(((stalls.Silences?.Sum ?? 0) - (stalls.Superseded?.Sum ?? 0)) / 1e6);
    }
}
