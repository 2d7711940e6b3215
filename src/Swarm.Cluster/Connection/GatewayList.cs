using System.Net;
using System.Net.Sockets;
using Orleans.Messaging;

namespace Swarm.Cluster.Connection;

/// <summary>The silos of <c>--join</c>. Agents need no Redis: any silo passes their calls on to the others.</summary>
/// <param name="silos">Their addresses.</param>
/// <param name="tunnel">If there is one, it is the only way to them.</param>
internal sealed class GatewayList(IReadOnlyList<HostAddress> silos, EndPoint? tunnel) : IGatewayListProvider
{
    private readonly IPEndPoint?[] _lastKnown = new IPEndPoint?[silos.Count];

    public TimeSpan MaxStaleness => TimeSpan.FromSeconds(2);

    public bool IsUpdatable => true;

    /// <summary>The tunnel, or else the addresses that the names had when they were last looked up.</summary>
    public IReadOnlyList<EndPoint> LastKnown => tunnel is null ? [.. _lastKnown.OfType<IPEndPoint>()] : [tunnel];

    public EndPoint? Tunnel => tunnel;

    public Task InitializeGatewayListProvider() => Task.CompletedTask;

    public async Task<IList<Uri>> GetGateways() => [.. (await Resolve()).Select(silo => silo.ToGatewayUri())];

    /// <summary>Whether anything accepts a connection at one of the addresses.</summary>
    public async Task<bool> IsAnyListening() =>
        tunnel is not null || (await Task.WhenAll((await Resolve()).Select(IsListening))).Contains(true);

    private static async Task<bool> IsListening(IPEndPoint silo)
    {
        using var socket = new Socket(silo.AddressFamily, SocketType.Stream, ProtocolType.Tcp);
        using var limit = new CancellationTokenSource(TimeSpan.FromSeconds(2));
        try
        {
            await socket.ConnectAsync(silo, limit.Token);
            return true;
        }
        catch (Exception error) when (error is SocketException or OperationCanceledException)
        {
            return false;
        }
    }

    private async Task<IEnumerable<IPEndPoint>> Resolve()
    {
        foreach (var (index, silo) in silos.Index())
        {
            try
            {
                _lastKnown[index] = await silo.Resolve();
            }
            catch (SocketException)
            {
                // A name server's hiccup must not cut a connection that works, and a silo that is not up yet may have no name.
            }
        }

        return _lastKnown.OfType<IPEndPoint>();
    }
}
