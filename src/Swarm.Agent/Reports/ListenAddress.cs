using System.Globalization;
using System.Net;
using System.Net.Sockets;
using Swarm.Agent.Configuration;

namespace Swarm.Agent.Reports;

/// <summary>Where the live page or the Prometheus endpoint listens. Port 0 stands for any free one.</summary>
internal sealed record ListenAddress(IPAddress Host, int Port)
{
    private const int WindowsAccessDenied = 5;

    public string Url =>
        string.Create(CultureInfo.InvariantCulture, $"http://{(Host.Equals(IPAddress.Any) ? IPAddress.Loopback : Host)}:{Port}/");

    /// <summary>A setting whose value may be left out, and is loopback unless it names another address.</summary>
    public static Setting<ListenAddress?> Setting(string name, string description, int defaultPort) =>
        new(name, "[IP:]PORT", description, text => Parse(text, defaultPort)) { Implied = "true", IsTransient = true };

    /// <summary>Starts a server on this address, or on a free port in place of 0.</summary>
    /// <exception cref="UsageException">It cannot listen there.</exception>
    public (T Server, string Url) Open<T>(Setting setting, Func<ListenAddress, T> start)
    {
        try
        {
            return FreePort.Retry(Port == 0, () =>
            {
                var address = WithPort();
                return (start(address), address.Url);
            });
        }
        catch (Exception error) when (error.GetBaseException() is HttpListenerException cause)
        {
            var advice = OperatingSystem.IsWindows() && cause.ErrorCode == WindowsAccessDenied
                ? $"Run as an administrator, or have one reserve it: netsh http add urlacl url={Prefixes().First()} user=NAME"
                : "Name another port.";
            throw new UsageException(string.Create(
                CultureInfo.InvariantCulture,
                $"{setting.Flag} cannot listen on {Host}:{Port}: {cause.Message.TrimEnd('.')}. {advice}"));
        }
    }

    /// <summary>This address, with a port that was free a moment ago in place of 0.</summary>
    public ListenAddress WithPort()
    {
        if (Port != 0)
        {
            return this;
        }

        using var probe = new Socket(AddressFamily.InterNetwork, SocketType.Stream, ProtocolType.Tcp);
        probe.Bind(new IPEndPoint(IPAddress.Loopback, 0));
        return this with { Port = ((IPEndPoint)probe.LocalEndPoint!).Port };
    }

    /// <summary>
    /// A listener answers only to the host names of its prefixes, which also keeps out a web page that rebinds its own name.
    /// </summary>
    public IEnumerable<string> Prefixes()
    {
        string[] hosts = Host.Equals(IPAddress.Any) ? ["*"]
            : Host.Equals(IPAddress.Loopback) ? ["127.0.0.1", "localhost"] : [Host.ToString()];
        return hosts.Select(host => string.Create(CultureInfo.InvariantCulture, $"http://{host}:{Port}/"));
    }

    public void ApplyTo(HttpListener listener)
    {
        listener.Prefixes.Clear();
        Prefixes().ToList().ForEach(listener.Prefixes.Add);
    }

    private static ListenAddress? Parse(string text, int defaultPort)
    {
        var (host, port) = text.Trim().ToUpperInvariant().Split(':') switch
        {
            ["FALSE" or "NO" or "OFF"] => (null, ""),
            ["TRUE" or "YES" or "ON"] => ("", defaultPort.ToString(CultureInfo.InvariantCulture)),
            [var only] => ("", only),
            [var first, var second] => (first, second),
            _ => ("", ""),
        };
        if (host is null)
        {
            return null;
        }

        var address = IPAddress.Loopback;
        var hasHost = host is "" or "LOCALHOST" || (host.Count('.') == 3 && IPAddress.TryParse(host, out address));
        return hasHost && ushort.TryParse(port, NumberStyles.None, CultureInfo.InvariantCulture, out var number)
            ? new ListenAddress(address!, number)
            : throw new FormatException($"\"{text}\" is not a port or an IPv4 address with one. Write it like 8080 or 0.0.0.0:8080.");
    }
}
