using Swarm.Results;

namespace Swarm.Agent.Watching;

/// <summary>Scrapes one endpoint, and holds each reading until its second of the run has been reported.</summary>
internal sealed class Scraper(
    WatchedEndpoint endpoint, MetricsClient client, TimeProvider time, Func<string, string> redact, Action<string> warn)
{
    public static readonly TimeSpan Patience = TimeSpan.FromSeconds(5);

    private const int MaxCausesTold = 3;
    private const int MaxWaiting = 30;

    // A backend that breaks often stops answering, and what moved just before is then the best lead.
    private static readonly TimeSpan LeadsLast = TimeSpan.FromSeconds(10);

    private readonly EndpointFigures _figures = new(endpoint, redact);
    private readonly HashSet<string> _causes = [];
    private readonly long _began = time.GetTimestamp();
    private readonly Lock _gate = new();
    private readonly Queue<(long At, BackendReading Reading)> _waiting = [];
    private (long At, BackendReading Reading)? _taken;
    private bool _hasRead;

    /// <summary>
    /// The last reading up to a timestamp. Its gauges are given once only, so that a second without a scrape of its own is a gap.
    /// </summary>
    public BackendReading? Take(long until)
    {
        lock (_gate)
        {
            while (_waiting.TryPeek(out var next) && next.At <= until)
            {
                _taken = _waiting.Dequeue();
            }

            if (_taken is not var (at, reading) || time.GetElapsedTime(at, until) > LeadsLast)
            {
                return null;
            }

            _taken = (at, reading with { Gauges = [] });
            return reading;
        }
    }

    /// <summary>Makes one scrape. It does not throw: a failure is a gap, and a warning the first time.</summary>
    public async Task Scrape(CancellationToken stopping)
    {
        using var timeout = new CancellationTokenSource(Patience, time);
        using var either = CancellationTokenSource.CreateLinkedTokenSource(stopping, timeout.Token);
        try
        {
            using var response = await client.Get(endpoint.Url, either.Token);
            var seconds = time.GetElapsedTime(_began).TotalSeconds;
            using var answer = new StreamReader(await response.Content.ReadAsStreamAsync(either.Token));
            Keep(await _figures.Read(answer, seconds, either.Token));
        }
        catch (Exception error)
        {
            var cause = timeout.IsCancellationRequested ? "it took more than 5 s." : error.GetBaseException().Message;
            if (!stopping.IsCancellationRequested && _causes.Count < MaxCausesTold && _causes.Add(cause))
            {
                Warn($"The figures of {endpoint.Name} have a gap, because it could not be scraped: {cause}");
            }
        }
    }

    private void Keep(BackendReading reading)
    {
        lock (_gate)
        {
            _waiting.Enqueue((time.GetTimestamp(), reading));
            if (_waiting.Count > MaxWaiting)
            {
                _waiting.Dequeue();
            }
        }

        foreach (var missing in _hasRead ? [] : _figures.Missing)
        {
            Warn($"{endpoint.Name} had no {missing.Text} when the run began. Check the name, unless the metric appears only with use.");
        }

        _hasRead = true;
    }

    private void Warn(string text)
    {
        if (!endpoint.IsUnasked)
        {
            warn(redact(text));
        }
    }
}
