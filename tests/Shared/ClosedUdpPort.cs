using System.Net;
using System.Net.Sockets;

namespace Swarm.Tests.Shared;

/// <summary>A loopback port that refuses datagrams, and that nobody else can take.</summary>
internal sealed class ClosedUdpPort : IDisposable
{
    private readonly UdpClient _holder = new(new IPEndPoint(IPAddress.Loopback, 0));

    // A connected socket takes datagrams only from its peer.
    public ClosedUdpPort() => _holder.Connect((IPEndPoint)_holder.Client.LocalEndPoint);

    public Uri Address => new($"udp://{_holder.Client.LocalEndPoint}");

    public void Dispose() => _holder.Dispose();
}
