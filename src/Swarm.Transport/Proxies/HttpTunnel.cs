using System.Text;
using Swarm.Abstractions;
using Swarm.Transport.Configuration;
using Swarm.Transport.Errors;

namespace Swarm.Transport.Proxies;

/// <summary>Asks an HTTP proxy for a tunnel, with the <c>CONNECT</c> of RFC 9110.</summary>
internal static class HttpTunnel
{
    private const int MaxAnswerBytes = 64 << 10;

    public static async Task Open(
        Stream stream, ProxyAddress proxy, string host, int port, string userAgent, CancellationToken cancellation)
    {
        var target = FormattableString.Invariant($"{(host.Contains(':', StringComparison.Ordinal) ? $"[{host}]" : host)}:{port}");
        var login = proxy.HasCredentials
            ? $"Proxy-Authorization: Basic {Convert.ToBase64String(Encoding.UTF8.GetBytes($"{proxy.User}:{proxy.Password}"))}\r\n"
            : "";
        var request = $"CONNECT {target} HTTP/1.1\r\nHost: {target}\r\n{login}User-Agent: {userAgent}\r\n\r\n";
        await stream.WriteAsync(Encoding.ASCII.GetBytes(request), cancellation).ConfigureAwait(false);

        string status;
        do
        {
            status = await ReadStatus(stream, cancellation).ConfigureAwait(false);
        }
        while (status.StartsWith('1'));

        if (!status.StartsWith('2'))
        {
            var cure = status.StartsWith("407", StringComparison.Ordinal) ? ". Put the right USER:PASSWORD@ in its URL" : "";
            throw new ConnectionException($"it refused the tunnel with HTTP {BoundedText.Cut(status, 100)}{cure}");
        }
    }

    // One byte at a time, since what follows the answer is the server's, and may be its greeting.
    private static async Task<string> ReadStatus(Stream stream, CancellationToken cancellation)
    {
        var (next, answer) = (new byte[1], new StringBuilder());
        while (answer is not [.., '\n', '\n'] and not [.., '\n', '\r', '\n'])
        {
            await stream.ReadExactlyAsync(next, cancellation).ConfigureAwait(false);
            if (answer.Length == MaxAnswerBytes || (answer.Length < "HTTP/".Length && next[0] != "HTTP/"[answer.Length]))
            {
                throw new ConnectionException("its answer is not HTTP. Check its scheme and port");
            }

            answer.Append((char)next[0]);
        }

        return answer.ToString().Split('\n')[0].Split(' ', 2)[^1].Trim();
    }
}
