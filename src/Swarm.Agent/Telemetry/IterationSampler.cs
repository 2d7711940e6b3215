using OpenTelemetry.Trace;

namespace Swarm.Agent.Telemetry;

/// <summary>
/// Samples the first roots of each second. Tracing all of a heavy run would overflow the export queue, which drops spans at random and
/// so leaves no trace whole; a fixed ratio would miss the only iteration of an end-to-end test.
/// </summary>
internal sealed class IterationSampler(TimeProvider time) : Sampler
{
    public const int PerSecond = 100;

    private long _second;
    private int _sampled;

    public override SamplingResult ShouldSample(in SamplingParameters samplingParameters)
    {
        var second = time.GetTimestamp() / time.TimestampFrequency;
        if (Volatile.Read(ref _second) != second && Interlocked.Exchange(ref _second, second) != second)
        {
            Volatile.Write(ref _sampled, 0);
        }

        return new SamplingResult(Volatile.Read(ref _sampled) < PerSecond && Interlocked.Increment(ref _sampled) <= PerSecond);
    }
}
