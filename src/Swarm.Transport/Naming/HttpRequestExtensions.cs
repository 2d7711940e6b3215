using Swarm.Transport.Naming;

namespace Swarm;

/// <summary>Names REST calls by hand.</summary>
public static class HttpRequestExtensions
{
    internal static readonly HttpRequestOptionsKey<string> Key = new("Swarm.Name");

    /// <summary>Reports the request under <paramref name="name"/> instead of its method and route.</summary>
    /// <returns>The same request.</returns>
    public static HttpRequestMessage Named(this HttpRequestMessage request, string name)
    {
        ArgumentNullException.ThrowIfNull(request);
        ArgumentException.ThrowIfNullOrWhiteSpace(name);
        request.Mark(Key, name);
        return request;
    }
}
