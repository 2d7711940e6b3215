using System.IO.Pipelines;
using System.Net;
using System.Net.Sockets;
using Microsoft.AspNetCore.Connections;
using Microsoft.Extensions.DependencyInjection;

namespace Swarm.Cluster.Connection;

/// <summary>
/// Connects an Orleans client through a Unix socket. Orleans still knows the silo by its own address, which its messages must carry.
/// </summary>
internal sealed class TunnelConnectionFactory(EndPoint tunnel) : IConnectionFactory
{
    /// <summary>Takes the place of the client's own factory, whose key is not public.</summary>
    public void Register(IServiceCollection services) => services.AddKeyedSingleton<IConnectionFactory>(
        services.Last(service => service.ServiceType == typeof(IConnectionFactory)).ServiceKey, this);

    public async ValueTask<ConnectionContext> ConnectAsync(EndPoint endpoint, CancellationToken cancellationToken = default)
    {
        var socket = new Socket(AddressFamily.Unix, SocketType.Stream, ProtocolType.Unspecified);
        try
        {
            await socket.ConnectAsync(tunnel, cancellationToken);
            return new TunnelConnection(new NetworkStream(socket, ownsSocket: true)) { RemoteEndPoint = endpoint };
        }
        catch
        {
            socket.Dispose();
            throw;
        }
    }

    private sealed class TunnelConnection : DefaultConnectionContext
    {
        private readonly NetworkStream _stream;

        public TunnelConnection(NetworkStream stream) =>
            (_stream, Transport) = (stream, new Pipes(PipeReader.Create(stream), PipeWriter.Create(stream)));

        public override void Abort(ConnectionAbortedException abortReason) => _stream.Dispose();

        public override async ValueTask DisposeAsync()
        {
            await _stream.DisposeAsync();
            await base.DisposeAsync();
        }
    }

    private sealed record Pipes(PipeReader Input, PipeWriter Output) : IDuplexPipe;
}
