namespace Swarm.Transport.Codecs;

/// <summary>The header names of W3C Trace Context.</summary>
internal static class TraceHeaders
{
    public const string Parent = "traceparent";
}
