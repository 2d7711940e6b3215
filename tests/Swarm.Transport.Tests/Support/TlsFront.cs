using System.Net;
using System.Net.Security;
using System.Net.Sockets;

namespace Swarm.Transport.Tests.Support;

/// <summary>Puts TLS in front of a plain server, as a load balancer does. A connection ends when either side does.</summary>
internal sealed class TlsFront : IDisposable
{
    private readonly TcpListener _listener = new(IPAddress.Loopback, 0);

    public TlsFront(Uri plain)
    {
        _listener.Start();
        Address = new($"{plain.Scheme}s://{_listener.LocalEndpoint}{plain.PathAndQuery}");
        _ = Task.Run(async () =>
        {
            while (true)
            {
                _ = Forward(await _listener.AcceptTcpClientAsync(), plain);
            }
        });
    }

    public Uri Address { get; }

    public void Dispose() => _listener.Dispose();

    private static async Task Forward(TcpClient client, Uri plain)
    {
        client.NoDelay = true;
        await using var tls = new SslStream(client.GetStream());
        await tls.AuthenticateAsServerAsync(Backend.Certificates.Server);
        using var server = new TcpClient { NoDelay = true };
        await server.ConnectAsync(plain.Host, plain.Port);
        await Task.WhenAny(tls.CopyToAsync(server.GetStream()), server.GetStream().CopyToAsync(tls));
    }
}
