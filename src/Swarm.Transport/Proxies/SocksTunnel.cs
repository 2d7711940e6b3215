using System.Net;
using System.Net.Sockets;
using System.Text;
using Swarm.Transport.Configuration;
using Swarm.Transport.Errors;

namespace Swarm.Transport.Proxies;

/// <summary>Asks a SOCKS5 proxy for a tunnel, by RFC 1928, with the user name and password of RFC 1929.</summary>
internal static class SocksTunnel
{
    private const byte Version = 5, LoginVersion = 1, ConnectCommand = 1, Success = 0;
    private const byte NoLogin = 0, PasswordLogin = 2;
    private const byte IPv4 = 1, HostName = 3, IPv6 = 4;

    // By the code of the reply, from 1.
    private static readonly string[] Refusals =
    [
        "general failure", "not allowed by its rules", "network unreachable", "host unreachable", "connection refused", "TTL expired",
        "command not supported", "address type not supported",
    ];

    public static async Task Open(Stream stream, ProxyAddress proxy, string host, int port, CancellationToken cancellation)
    {
        await LogIn(stream, proxy, cancellation).ConfigureAwait(false);
        byte[] target = IPAddress.TryParse(host, out var address)
            ? [address.AddressFamily == AddressFamily.InterNetwork ? IPv4 : IPv6, .. address.GetAddressBytes()]
            : [HostName, .. WithLength(host)];
        var reply = await Ask(stream, [Version, ConnectCommand, 0, .. target, (byte)(port >> 8), (byte)port], cancellation)
            .ConfigureAwait(false);
        if (reply[1] != Success)
        {
            throw new ConnectionException($"it refused the tunnel ({Refusals.ElementAtOrDefault(reply[1] - 1) ?? Refusals[0]})");
        }

        // The reply goes on with a reserved byte, and the address and port of the proxy's own end. A name's first byte is its length.
        var bound = new byte[3];
        await stream.ReadExactlyAsync(bound, cancellation).ConfigureAwait(false);
        var addressBytesLeft = bound[1] switch { IPv4 => 3, IPv6 => 15, _ => bound[2] };
        await stream.ReadExactlyAsync(new byte[addressBytesLeft + sizeof(ushort)], cancellation).ConfigureAwait(false);
    }

    private static async Task LogIn(Stream stream, ProxyAddress proxy, CancellationToken cancellation)
    {
        byte[] methods = proxy.HasCredentials ? [NoLogin, PasswordLogin] : [NoLogin];
        var choice = await Ask(stream, [Version, (byte)methods.Length, .. methods], cancellation).ConfigureAwait(false);
        if (choice[0] != Version)
        {
            throw new ConnectionException("its answer is not SOCKS5. Check its scheme and port");
        }

        var isIn = choice[1] == NoLogin;
        if (choice[1] == PasswordLogin && proxy.HasCredentials)
        {
            byte[] login = [LoginVersion, .. WithLength(proxy.User), .. WithLength(proxy.Password)];
            isIn = (await Ask(stream, login, cancellation).ConfigureAwait(false))[1] == Success;
        }

        if (!isIn)
        {
            throw new ConnectionException("it refused the login. Put the right USER:PASSWORD@ in its URL");
        }
    }

    /// <summary>Returns the first two bytes of the answer: a version and a code.</summary>
    private static async Task<byte[]> Ask(Stream stream, byte[] request, CancellationToken cancellation)
    {
        var answer = new byte[2];
        await stream.WriteAsync(request, cancellation).ConfigureAwait(false);
        await stream.ReadExactlyAsync(answer, cancellation).ConfigureAwait(false);
        return answer;
    }

    private static byte[] WithLength(string text) => [checked((byte)Encoding.UTF8.GetByteCount(text)), .. Encoding.UTF8.GetBytes(text)];
}
