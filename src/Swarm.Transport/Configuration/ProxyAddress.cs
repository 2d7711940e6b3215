using System.Text;

namespace Swarm.Transport.Configuration;

/// <summary><see cref="TransportOptions.Proxy"/>, taken apart.</summary>
internal sealed class ProxyAddress(Uri address)
{
    private const int UsualSocksPort = 1080;
    private const int MaxSocksFieldBytes = byte.MaxValue;

    public string Host => address.IdnHost;

    public int Port => address.Port >= 0 ? address.Port : UsualSocksPort;

    /// <summary>The address for messages, without the credentials.</summary>
    public string Text => $"{address.Scheme}://{address.Authority}";

    public bool IsSocks => address.Scheme is "socks5" or "socks5h";

    public bool UsesTls => address.Scheme == "https";

    /// <summary>Whether the proxy is told the target's name, and not one of its addresses.</summary>
    public bool LooksUpNames => address.Scheme != "socks5";

    public bool HasCredentials => address.UserInfo.Length > 0;

    public string User => Uri.UnescapeDataString(address.UserInfo.Split(':', 2)[0]);

    public string Password => Uri.UnescapeDataString(address.UserInfo.Split(':', 2).ElementAtOrDefault(1) ?? "");

    // The address is never quoted whole: in a mistyped one, the password may be anywhere.
    public static string? ProblemWith(Uri address) => address switch
    {
        { IsAbsoluteUri: false } or { Scheme: not ("http" or "https" or "socks5" or "socks5h") } or { Host: "" } =>
            "The proxy needs a host and the scheme http, https, socks5 or socks5h, such as http://localhost:3128.",
        { Port: 0 } => "The proxy needs a port from 1 to 65535.",
        { PathAndQuery.Length: > 1 } or { Fragment.Length: > 0 } =>
            "The proxy's URL must end with its port. In a password, write / as %2F, ? as %3F and # as %23.",
        _ when new ProxyAddress(address) is { IsSocks: true } socks && (IsTooLong(socks.User) || IsTooLong(socks.Password)) =>
            $"The proxy's user name or password is too long. SOCKS5 carries {MaxSocksFieldBytes} bytes of each.",
        _ => null,
    };

    private static bool IsTooLong(string field) => Encoding.UTF8.GetByteCount(field) > MaxSocksFieldBytes;
}
