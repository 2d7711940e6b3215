using System.Buffers;
using System.Net;
using System.Net.Sockets;
using Swarm.Transport.Errors;

namespace Swarm.Transport.Configuration;

/// <summary>Checks <see cref="TransportOptions"/>.</summary>
internal static class OptionProblems
{
    private static readonly TimeSpan MaxTime = TimeSpan.FromDays(1);

    private static readonly SearchValues<char> TokenCharacters =
        SearchValues.Create("!#$%&'*+-.^_`|~0123456789ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz");

    public static IEnumerable<string> Of(TransportOptions options)
    {
        string?[] problems =
        [
            .. options.Targets.Values.Prepend(options.Target).OfType<Uri>().Select(target => Endpoint.ProblemWith(target, options)),
            .. options.Headers.Select(header => Header(header.Key, header.Value)),
            .. options.SourceAddresses.Select(SourceAddress),
            .. options.Resolve.Select(PinnedName.ProblemWith),
            options.Proxy is { } proxy ? ProxyAddress.ProblemWith(proxy) : null,
            .. options.Routes.Select(route => route.StartsWith('/') ? null : $"The route \"{route}\" must start with a slash."),
            .. TlsSettings.ProblemsWith(options.Tls),
            options.SubProtocol is { } name && !IsToken(name) ? $"The subprotocol \"{name}\" must be one word, such as game.v1." : null,
            options.MaxFrameBytes is < 1 or > 1 << 30 ? $"MaxFrameBytes is {options.MaxFrameBytes}. Give 1 to {1 << 30}." : null,
            options.MaxConcurrentConnects < 1 ? $"MaxConcurrentConnects is {options.MaxConcurrentConnects}. Give 1 or more." : null,
            Time(options.CallTimeout, TimeSpan.FromMilliseconds(1), nameof(options.CallTimeout)),
            Time(options.ConnectTimeout, TimeSpan.FromMilliseconds(1), nameof(options.ConnectTimeout)),
            Time(options.KeepAliveInterval, TimeSpan.Zero, nameof(options.KeepAliveInterval)),
            Time(options.KeepAliveTimeout, TimeSpan.FromMilliseconds(1), nameof(options.KeepAliveTimeout)),
        ];
        return problems.OfType<string>();
    }

    /// <summary>Whether the text can stand in a header with no chance of ending it.</summary>
    public static bool IsHeaderValue(string text) => !text.AsSpan().ContainsAnyExceptInRange(' ', '~');

    private static bool IsToken(string text) => text.Length > 0 && !text.AsSpan().ContainsAnyExcept(TokenCharacters);

    // A value is never quoted, since it may be a key.
    public static string? Header(string name, string? value) =>
        !IsToken(name) ? $"The header name \"{name}\" must be one word, such as X-Api-Key."
        : value is null || !IsHeaderValue(value) ? $"The value of the header {name} must be printable ASCII on one line."
        : null;

    private static string? Time(TimeSpan value, TimeSpan least, string name) =>
        value < least || value > MaxTime ? $"{name} is {Durations.Text(value)}. Give {Durations.Text(least)} to 24 hours." : null;

    private static string? SourceAddress(IPAddress address)
    {
        try
        {
            using var socket = new Socket(address.AddressFamily, SocketType.Stream, ProtocolType.Tcp);
            socket.Bind(new IPEndPoint(address, 0));
            return null;
        }
        catch (SocketException error)
        {
            return $"The source address {address} cannot be used: {Causes.Of(error)}. Give an address of this machine.";
        }
    }
}
