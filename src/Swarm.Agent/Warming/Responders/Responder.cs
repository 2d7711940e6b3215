using System.Net;
using System.Net.Security;
using System.Net.Sockets;
using System.Security.Cryptography;
using System.Security.Cryptography.X509Certificates;

namespace Swarm.Agent.Warming.Responders;

/// <summary>Stands in for the backend during a rehearsal, on a loopback port of its own. It knows only what a rehearsal says.</summary>
internal sealed class Responder : IDisposable
{
    /// <summary>More than any message of a rehearsal.</summary>
    public const int BufferBytes = 4096;

    private readonly Socket _socket;
    private readonly CancellationTokenSource _closing = new();

    private Responder(SocketType type, ProtocolType protocol)
    {
        _socket = new Socket(AddressFamily.InterNetwork, type, protocol);
        _socket.Bind(new IPEndPoint(IPAddress.Loopback, 0));
    }

    public int Port => ((IPEndPoint)_socket.LocalEndPoint!).Port;

    /// <summary>A request that holds this opens a stream, which gets one push and no end.</summary>
    public static ReadOnlySpan<byte> Subscribe => "subscribe"u8;

    /// <summary>Comes before each answer. The code that waits for an answer runs only if that is not there at once.</summary>
    public static Task Hesitate() => Task.Delay(1);

    public static Responder OnUdp()
    {
        var responder = new Responder(SocketType.Dgram, ProtocolType.Udp);
        _ = UntilItEnds(responder.EchoDatagrams(responder._closing.Token));
        return responder;
    }

    /// <param name="tls">Null for none.</param>
    /// <param name="serve">Answers one connection.</param>
    public static Responder OnTcp(SslApplicationProtocol? tls, Func<Stream, Task> serve)
    {
        var settings = tls is { } protocol
            ? new SslServerAuthenticationOptions { ServerCertificateContext = CreateCertificate(), ApplicationProtocols = [protocol] }
            : null;
        var responder = new Responder(SocketType.Stream, ProtocolType.Tcp);
        responder._socket.Listen();
        _ = UntilItEnds(responder.Accept(settings, serve, responder._closing.Token));
        return responder;
    }

    public void Dispose()
    {
        _closing.Cancel();
        _closing.Dispose();
        _socket.Dispose();
    }

    // Every loop here ends by throwing, when its socket closes.
    private static async Task UntilItEnds(Task serving) => await serving.ConfigureAwait(ConfigureAwaitOptions.SuppressThrowing);

    private static SslStreamCertificateContext CreateCertificate()
    {
        using var key = ECDsa.Create(ECCurve.NamedCurves.nistP256);
        var now = TimeProvider.System.GetUtcNow();
        using var made = new CertificateRequest("CN=localhost", key, HashAlgorithmName.SHA256).CreateSelfSigned(now, now.AddDays(1));

        // Through PKCS #12, since Windows cannot use a key that is only in memory for TLS.
        var certificate = X509CertificateLoader.LoadPkcs12(made.Export(X509ContentType.Pkcs12), null);
        return SslStreamCertificateContext.Create(certificate, null, offline: true);
    }

    private static async Task Serve(Socket socket, SslServerAuthenticationOptions? tls, Func<Stream, Task> serve, CancellationToken closing)
    {
        socket.NoDelay = true;
        using var registration = closing.Register(socket.Dispose);
        using var plain = new NetworkStream(socket, ownsSocket: true);
        using var secure = tls is null ? null : new SslStream(plain);
        await Hesitate();
        await (secure?.AuthenticateAsServerAsync(tls!, closing) ?? Task.CompletedTask);
        await serve(secure ?? (Stream)plain);
    }

    private async Task Accept(SslServerAuthenticationOptions? tls, Func<Stream, Task> serve, CancellationToken closing)
    {
        while (true)
        {
            _ = UntilItEnds(Serve(await _socket.AcceptAsync(closing), tls, serve, closing));
        }
    }

    private async Task EchoDatagrams(CancellationToken closing)
    {
        var buffer = new byte[BufferBytes];
        while (true)
        {
            try
            {
                var got = await _socket.ReceiveFromAsync(buffer, new IPEndPoint(IPAddress.Any, 0), closing);
                await _socket.SendToAsync(buffer.AsMemory(0, got.ReceivedBytes), got.RemoteEndPoint, closing);
            }
            catch (SocketException error) when (error.SocketErrorCode == SocketError.ConnectionReset)
            {
                // This is how Windows says that an earlier echo found its bot gone.
            }
        }
    }
}
