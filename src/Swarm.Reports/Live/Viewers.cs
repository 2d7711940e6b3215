using System.Collections.Concurrent;

namespace Swarm.Reports.Live;

/// <summary>The pages that are open and have not had the verdict, each by the name that it gave itself. Thread-safe.</summary>
internal sealed class Viewers(TimeProvider time)
{
    private const int MaxRemembered = 1000;

    // An open page asks again once it has drawn the last answer, which takes long on a machine that is making load.
    private static readonly TimeSpan Patience = TimeSpan.FromSeconds(5);
    private static readonly TimeSpan LookAgain = TimeSpan.FromMilliseconds(20);

    private readonly ConcurrentDictionary<string, long> _seenAt = [];

    public void Saw(string page)
    {
        if (ForgetClosed() < MaxRemembered)
        {
            _seenAt[page] = time.GetTimestamp();
        }
    }

    public void Forget(string page) => _seenAt.TryRemove(page, out _);

    public void WaitUntilAllHaveTheVerdict()
    {
        for (var began = time.GetTimestamp(); ForgetClosed() > 0 && time.GetElapsedTime(began) < Patience;)
        {
            Thread.Sleep(LookAgain);
        }
    }

    /// <returns>How many are left.</returns>
    private int ForgetClosed()
    {
        foreach (var closed in _seenAt.Where(page => time.GetElapsedTime(page.Value) >= Patience))
        {
            _seenAt.TryRemove(closed);
        }

        return _seenAt.Count;
    }
}
