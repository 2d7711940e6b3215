namespace Swarm.Benchmarks.Servers;

/// <summary>How a benchmark asks its servers for their counts.</summary>
internal static class Loopback
{
    public static HttpClient Http { get; } = new(new SocketsHttpHandler { UseProxy = false });
}
