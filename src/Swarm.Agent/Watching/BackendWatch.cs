using Swarm.Results;

namespace Swarm.Agent.Watching;

/// <summary>Scrapes a run's endpoints in the middle of each of its seconds, and hands their readings to those seconds.</summary>
internal sealed class BackendWatch(IReadOnlyList<Scraper> scrapers, MetricsClient client, TimeProvider time) : RunOutput, IDisposable
{
    private const int MaxMoved = 10;
    private const int LongestDelaySeconds = 30;

    // A rate over less time than this would be mostly noise.
    private const double ShortestGapSeconds = 0.3;

    private readonly CancellationTokenSource _stopping = new();
    private long _earliestStart;
    private long _clockStart;
    private int _second = -1;

    /// <summary>Returns after each endpoint's first scrape, which gives counters their start and is over before the load.</summary>
    public void Start(CancellationToken interrupted)
    {
        var stopping = _stopping.Token;
        var first = scrapers.Select(scraper => Task.Run(() => scraper.Scrape(stopping), CancellationToken.None)).ToList();
        Task.WaitAny([Task.WhenAll(first), Task.Delay(Scraper.Patience, time, interrupted)], CancellationToken.None);
        _clockStart = time.GetTimestamp();
        foreach (var (scraper, scrape) in scrapers.Zip(first))
        {
            _ = Follow(scraper, scrape, stopping);
        }
    }

    public void NoteClockStarting() => _clockStart = _earliestStart = time.GetTimestamp();

    /// <summary>The reading for a snapshot, if it is the first of any agent to report its second. Called for one at a time.</summary>
    public BackendReading? ReadFor(IntervalSnapshot snapshot)
    {
        if (snapshot.Second <= _second)
        {
            return null;
        }

        // Snapshots of busy agents come late, so their own time tells when the run's clock started. That time may be another machine's,
        // so it is kept between the order to start and the snapshot's arrival.
        var elapsed = (long)(snapshot.ElapsedSeconds * time.TimestampFrequency);
        var delay = (long)(Math.Clamp((time.GetUtcNow() - snapshot.At).TotalSeconds, 0, LongestDelaySeconds) * time.TimestampFrequency);
        var now = time.GetTimestamp();
        var start = Math.Min(Math.Max(now - delay - elapsed, _earliestStart), now - elapsed);
        Volatile.Write(ref _clockStart, start);
        _second = snapshot.Second;
        var readings = scrapers.Select(scraper => scraper.Take(until: start + elapsed)).OfType<BackendReading>().ToList();

        // The endpoints take turns, since a machine's thousand series would crowd out the few of a service.
        var moved = readings.SelectMany(reading => reading.Moved.Index()).OrderBy(lead => lead.Index).Take(MaxMoved)
            .Select(lead => lead.Item).OrderBy(lead => lead.Source, StringComparer.Ordinal);
        return new BackendReading([.. readings.SelectMany(reading => reading.Gauges)], [.. moved]);
    }

    public void Dispose()
    {
        _stopping.Cancel();
        _stopping.Dispose();
        client.Dispose();
    }

    private async Task Follow(Scraper scraper, Task first, CancellationToken stopping)
    {
        await first;
        var began = time.GetTimestamp();
        while (true)
        {
            var rest = 1 - ((time.GetElapsedTime(Volatile.Read(ref _clockStart)).TotalSeconds + 0.5) % 1);
            var isTooSoon = time.GetElapsedTime(began).TotalSeconds + rest < ShortestGapSeconds;
            await Task.Delay(TimeSpan.FromSeconds(isTooSoon ? rest + 1 : rest), time, stopping)
                .ConfigureAwait(ConfigureAwaitOptions.SuppressThrowing);
            if (stopping.IsCancellationRequested)
            {
                return;
            }

            began = time.GetTimestamp();
            await scraper.Scrape(stopping);
        }
    }
}
