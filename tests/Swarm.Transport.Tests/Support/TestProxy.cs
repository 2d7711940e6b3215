using System.Buffers.Binary;
using System.Collections.Concurrent;
using System.Net;
using System.Net.Security;
using System.Net.Sockets;
using System.Text;

namespace Swarm.Transport.Tests.Support;

/// <summary>An HTTP CONNECT or SOCKS5 proxy. Whatever host it is asked for, it connects to that port of this machine.</summary>
internal sealed class TestProxy : IDisposable
{
    private readonly TcpListener _listener = new(IPAddress.Loopback, 0);
    private readonly CancellationTokenSource _stop = new();
    private readonly string _scheme;
    private readonly string _login;

    /// <param name="scheme">As in the proxy's URL.</param>
    /// <param name="login">The <c>USER:PASSWORD</c> that it insists on.</param>
    public TestProxy(string scheme, string login = null)
    {
        (_scheme, _login) = (scheme, login);
        _listener.Start();
        _ = Task.Run(async () =>
        {
            while (true)
            {
                _ = Serve(await _listener.AcceptTcpClientAsync(_stop.Token));
            }
        });
    }

    /// <summary>The <c>HOST:PORT</c> of each tunnel.</summary>
    public ConcurrentQueue<string> Tunnels { get; } = new();

    public Uri Address(string login = null) => new($"{_scheme}://{(login is null ? "" : $"{login}@")}{_listener.LocalEndpoint}");

    public void Dispose()
    {
        _stop.Cancel();
        _listener.Dispose();
    }

    private static async Task<byte[]> Read(Stream stream, int count)
    {
        var bytes = new byte[count];
        await stream.ReadExactlyAsync(bytes);
        return bytes;
    }

    private static async Task<string> ReadCounted(Stream stream) => Encoding.UTF8.GetString(await Read(stream, (await Read(stream, 1))[0]));

    private async Task Serve(TcpClient client)
    {
        using var _ = client;
        Stream stream = client.GetStream();
        if (_scheme == "https")
        {
            await ((SslStream)(stream = new SslStream(stream))).AuthenticateAsServerAsync(Backend.Certificates.Server);
        }

        if (await (_scheme.StartsWith("http", StringComparison.Ordinal) ? AskedByHttp(stream) : AskedBySocks(stream)) is { } target)
        {
            Tunnels.Enqueue(target);
            using var server = new TcpClient();
            await server.ConnectAsync(IPAddress.Loopback, new Uri($"tcp://{target}").Port);
            await Task.WhenAny(stream.CopyToAsync(server.GetStream(), _stop.Token), server.GetStream().CopyToAsync(stream, _stop.Token));
        }
    }

    private async Task<string> AskedByHttp(Stream stream)
    {
        List<string> lines = [];
        using var reader = new StreamReader(stream, leaveOpen: true);
        while (await reader.ReadLineAsync() is { Length: > 0 } line)
        {
            lines.Add(line);
        }

        var isIn = _login is null || lines.Contains($"Proxy-Authorization: Basic {Convert.ToBase64String(Encoding.UTF8.GetBytes(_login))}");
        await stream.WriteAsync(Encoding.ASCII.GetBytes($"HTTP/1.0 {(isIn ? "200 Connected" : "407 Who are you")}\r\nVia: test\r\n\r\n"));
        return isIn && lines[0].Split(' ') is ["CONNECT", var target, "HTTP/1.1"] ? target : null;
    }

    private async Task<string> AskedBySocks(Stream stream)
    {
        var methods = await Read(stream, (await Read(stream, 2))[1]);
        var method = _login is null ? 0 : methods.Contains((byte)2) ? 2 : 255;
        await stream.WriteAsync(new byte[] { 5, (byte)method });
        if (method == 2)
        {
            await Read(stream, 1);
            method = $"{await ReadCounted(stream)}:{await ReadCounted(stream)}" == _login ? 0 : 1;
            await stream.WriteAsync(new byte[] { 1, (byte)method });
        }

        if (method != 0)
        {
            return null;
        }

        var host = (await Read(stream, 4))[3] == 3 ? await ReadCounted(stream) : $"{new IPAddress(await Read(stream, 4))}";
        var port = BinaryPrimitives.ReadUInt16BigEndian(await Read(stream, 2));
        await stream.WriteAsync(new byte[] { 5, 0, 0, 1, 127, 0, 0, 1, 0, 1 });
        return $"{host}:{port}";
    }
}
