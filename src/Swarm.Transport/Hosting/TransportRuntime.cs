using System.Globalization;
using System.Reflection;
using Microsoft.Extensions.Options;
using Swarm.Transport.Calls;
using Swarm.Transport.Configuration;
using Swarm.Transport.Naming;
using Swarm.Transport.Sockets;

namespace Swarm.Transport.Hosting;

/// <summary>What all bots of a service provider share: the checked options, and all that is prepared from them.</summary>
internal sealed class TransportRuntime
{
    // Several agents write to one trace, and the process tells their connections apart.
    private static readonly string ProcessPrefix = Environment.ProcessId.ToString(CultureInfo.InvariantCulture);
    private static readonly string OwnUserAgent = "Swarm/" + typeof(TransportRuntime).Assembly
        .GetCustomAttribute<AssemblyInformationalVersionAttribute>()!.InformationalVersion.Split('+')[0];

    private static long _lastConnection;

    private readonly KeyValuePair<string, string>[] _headers;
    private readonly Uri[] _httpServers;

    public TransportRuntime(IOptions<TransportOptions> options)
    {
        Options = options.Value;
        if (Options.Validate() is { Count: > 0 } problems)
        {
            throw new OptionsValidationException(nameof(TransportOptions), typeof(TransportOptions), problems);
        }

        Default = Options.Target is { } target ? new Endpoint(target, null) : null;
        Named = Options.Targets.ToDictionary(
            named => named.Key, named => new Endpoint(named.Value, named.Key), StringComparer.OrdinalIgnoreCase);
        _headers = [.. Options.Headers];
        _httpServers =
        [
            .. Named.Values.Append(Default).OfType<Endpoint>()
                .Where(one => one.IsRest || one.IsWebSocket || one.IsNativeGrpc).Select(one => one.HttpRoot),
        ];
        UserAgent = Options.Headers.TryGetValue("User-Agent", out var given) ? given : OwnUserAgent;
        Dialer = new Dialer(Options, UserAgent, HostHeaderOf);
        Classifier = new ReplyClassifier(Options);
        Routes = new RouteNames(Options.Routes);
    }

    public TransportOptions Options { get; }

    public Endpoint? Default { get; }

    public IReadOnlyDictionary<string, Endpoint> Named { get; }

    /// <summary>For every request that sets none itself, to any server: the configured header, or else Swarm and its version.</summary>
    public string UserAgent { get; }

    public Dialer Dialer { get; }

    public ReplyClassifier Classifier { get; }

    public RouteNames Routes { get; }

    public OperationNames Names { get; } = new();

    public static string NextConnectionId() =>
        string.Create(CultureInfo.InvariantCulture, $"{ProcessPrefix}-{Interlocked.Increment(ref _lastConnection)}");

    /// <summary>The configured headers if an HTTP address is on a target's server. They may be keys, so no other gets them.</summary>
    public KeyValuePair<string, string>[] HeadersFor(Uri address)
    {
        foreach (var server in _headers.Length == 0 ? [] : _httpServers)
        {
            if (Endpoint.IsSameServer(address, server))
            {
                return _headers;
            }
        }

        return [];
    }

    private string? HostHeaderOf(Endpoint endpoint) =>
        Options.Headers.TryGetValue("Host", out var host) && HeadersFor(endpoint.HttpRoot).Length > 0 ? host : null;
}
