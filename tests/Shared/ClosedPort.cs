using System.Net;
using System.Net.Sockets;

namespace Swarm.Tests.Shared;

/// <summary>A loopback port that refuses connections, and that nobody else can take.</summary>
internal sealed class ClosedPort : IDisposable
{
    private readonly TcpListener _farEnd = new(IPAddress.Loopback, 0);
    private readonly Socket _holder = new(AddressFamily.InterNetwork, SocketType.Stream, ProtocolType.Tcp);

    public ClosedPort()
    {
        // The port is one end of a connection. If it were only bound, macOS would not answer at all.
        _farEnd.Start();
        _holder.Bind(new IPEndPoint(IPAddress.Loopback, 0));
        _holder.Connect(_farEnd.LocalEndpoint);
    }

    public string Address => $"{_holder.LocalEndPoint}";

    public void Dispose()
    {
        _holder.Dispose();
        _farEnd.Dispose();
    }
}
