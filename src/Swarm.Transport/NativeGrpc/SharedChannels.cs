using System.Collections.Concurrent;
using Swarm.Transport.Configuration;
using Swarm.Transport.Hosting;

namespace Swarm.Transport.NativeGrpc;

/// <summary>The channels of <see cref="TransportOptions.ShareGrpcConnections"/>, one for each server.</summary>
internal sealed class SharedChannels(TransportRuntime runtime) : IDisposable
{
    private readonly ConcurrentDictionary<Uri, Lazy<NativeChannel>> _channels = new();

    public NativeChannel To(Endpoint endpoint) => _channels.GetOrAdd(endpoint.HttpRoot, _ => new(() => Create(endpoint))).Value;

    public void Dispose()
    {
        foreach (var channel in _channels.Values)
        {
            channel.Value.Dispose();
        }
    }

    private NativeChannel Create(Endpoint endpoint) => new(
        endpoint,
        runtime.Options,
        async cancellation => (await runtime.Dialer.DialAndReport(new(endpoint, null, ""), greet: null, cancellation).ConfigureAwait(false)).Stream);
}
