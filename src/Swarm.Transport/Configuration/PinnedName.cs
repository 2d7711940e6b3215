using System.Globalization;
using System.Net;

namespace Swarm.Transport.Configuration;

/// <summary>One entry of <see cref="TransportOptions.Resolve"/>.</summary>
/// <param name="Host">In its ASCII form, or <see cref="AnyHost"/>.</param>
/// <param name="Port">The only port that it holds for.</param>
/// <param name="Addresses">At least one.</param>
internal sealed record PinnedName(string Host, int Port, IPAddress[] Addresses)
{
    public const string AnyHost = "*";

    public static string? ProblemWith(string entry) => Parse(entry) is null
        ? $"The resolve entry \"{entry}\" is not HOST:PORT:ADDRESS. Write it like example.com:443:10.0.0.5,10.0.0.6."
        : null;

    /// <summary>Null if the entry is malformed.</summary>
    public static PinnedName? Parse(string entry)
    {
        if (entry.Split(':', 3, StringSplitOptions.TrimEntries) is not [var host, var portText, var list]
            || !ushort.TryParse(portText, NumberStyles.None, CultureInfo.InvariantCulture, out var port) || port == 0)
        {
            return null;
        }

        var addresses = Array.ConvertAll(list.Split(',', StringSplitOptions.TrimEntries), ParseAddress);
        return AsciiFormOf(host) is { } name && !addresses.Contains(null) ? new(name, port, [.. addresses.OfType<IPAddress>()]) : null;
    }

    private static string? AsciiFormOf(string host) => host == AnyHost ? host
        : Uri.CheckHostName(host) != UriHostNameType.Unknown && Uri.TryCreate($"http://{host}", UriKind.Absolute, out var url) ? url.IdnHost
        : null;

    // IPAddress also reads "10.1", and passes over the port of "[::1]:80".
    private static IPAddress? ParseAddress(string text) =>
        IPAddress.TryParse(text, out var address) && !text.Contains("]:", StringComparison.Ordinal)
        && (text.Contains(':', StringComparison.Ordinal) || text.Count('.') == 3)
            ? address
            : null;
}
