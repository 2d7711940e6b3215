namespace Swarm.Transport.Polling;

/// <summary>What a <see cref="Poller"/> watches.</summary>
internal interface IPolled
{
    /// <summary>Must only note the news or queue work. The news may be stale, even that of an earlier socket with the same number.</summary>
    void OnReady(Readiness news);
}
