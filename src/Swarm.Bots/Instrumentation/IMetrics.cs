namespace Swarm;

/// <summary>
/// A scenario's own figures. They show in results and take thresholds like Swarm's. A bot or module may ask for this in its
/// constructor; outside a run, as in a script, what it records is dropped. Keep ids out of names: past 500 of a kind, new names share one
/// overflow row.
/// </summary>
public interface IMetrics
{
    /// <summary>
    /// The present moment on a clock that all instances and agents share. To time a span that one bot starts and another ends, keep
    /// it, or send it in a message or ticket, and pass it to <see cref="RecordSince"/>.
    /// </summary>
    DateTimeOffset Now { get; }

    /// <summary>Records one timing.</summary>
    void Record(string name, TimeSpan elapsed);

    /// <summary>Records the time since an earlier <see cref="Now"/>.</summary>
    void RecordSince(string name, DateTimeOffset start);

    /// <summary>Adds to a count that has no timing.</summary>
    void Count(string name, long amount = 1);

    /// <summary>
    /// Starts a counter at 0, so that <c>"lost count == 0"</c> holds if nothing is ever counted. Without this, such a threshold has no
    /// data, as one with a mistyped name has. Declaring a counter again changes nothing.
    /// </summary>
    void DeclareCounter(string name) => Count(name, 0);

    /// <summary>
    /// Raises a gauge, such as matches in play, or lowers it by a negative amount. Gauges start at 0 and are summed over agents.
    /// </summary>
    void AddToGauge(string name, long amount);

    /// <summary>
    /// Sets a gauge, such as a hit ratio that the backend reports, to a finite number. The level that was set last holds, by whichever
    /// instance or agent. Either set a gauge or add to it, not both.
    /// </summary>
    void SetGauge(string name, double level);
}
