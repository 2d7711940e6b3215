using System.Net;
using Swarm.Agent.Redaction;
using Swarm.Results;

namespace Swarm.Agent.Configuration;

/// <summary>The settings that say where and how bots connect.</summary>
internal static class TransportSettings
{
    public static readonly Setting<Uri> Targets = new(
        "target",
        "[NAME=]URL",
        "The backend: ws, wss, tcp, tcps, udp, grpc, grpcs, http or https. With a name, one more endpoint.",
        ParseUrl)
    { Shape = SettingShape.Map, Key = "targets", SplitEntry = entry => SplitTarget(entry) };

    public static readonly Setting<string> Headers =
        new("header", "NAME:VALUE", "Send this with every handshake, REST request and native gRPC call.", text => text.Trim())
        { Shape = SettingShape.Map, Key = "headers", Aliases = ["-H"], IsSecret = true, SplitEntry = SplitHeader };

    public static readonly Setting<string> SubProtocol = Setting.Text("subprotocol", "NAME", "The WebSocket subprotocol to ask for.");

    public static readonly Setting<string> Authority = Setting.Path("ca-cert", "FILE", "Trust only the authorities in this PEM file.");

    public static readonly Setting<string> ClientCertificate =
        Setting.Path("client-cert", "FILE", "Present the certificate in this PEM file.");

    public static readonly Setting<string> ClientKey =
        Setting.Path("client-key", "FILE", "That certificate's key, if it is in another file.");

    public static readonly Setting<bool> Insecure = Setting.Switch("insecure", "Accept any server certificate.");

    public static readonly Setting<IPAddress> SourceAddresses =
        new("source-address", "IP", "Spread connections over these local addresses, each with ports of its own.", ParseAddress)
        { Shape = SettingShape.List, Key = "sourceAddresses", IsTransient = true };

    public static readonly Setting<string> Resolve =
        Setting.Text("resolve", "HOST:PORT:ADDRESS", "Use this address for that host and port; commas separate several addresses.") with
        { Shape = SettingShape.List };

    public static readonly Setting<Uri> Proxy =
        new("proxy", "URL", "Connect through this proxy: http, https, socks5 or socks5h, with USER:PASSWORD@ if needed.", ParseProxy);

    public static readonly Setting<bool> Compress =
        Setting.Switch("compress", "Offer compression on REST, WebSockets and native gRPC.");

    public static readonly Setting<bool> Http2 = Setting.Switch("http2", "Ask for HTTP/2 in REST requests.");

    public static readonly Setting<string> Routes =
        Setting.Text("route", "TEMPLATE", "Name REST calls by this, such as /users/{name}.") with
        { Shape = SettingShape.List, Key = "routes" };

    public static readonly Setting<TimeSpan?> CallTimeout = Setting.Duration("call-timeout", "For a call that has no deadline (30s).");

    public static readonly Setting<TimeSpan?> WaitTimeout = Setting.Duration("wait-timeout", "For a wait that names no timeout (10s).");

    public static readonly Setting<TimeSpan?> ConnectTimeout = Setting.Duration("connect-timeout", "For a connect, TLS included (15s).");

    public static readonly Setting<TimeSpan?> KeepAlive =
        Setting.Duration("keep-alive", "Ping a connection that has been silent this long (30s; gRPC 5m); 0s for never.", allowZero: true);

    public static readonly Setting<TimeSpan?> KeepAliveTimeout = Setting.Duration("keep-alive-timeout", "For that ping's answer (30s).");

    public static readonly Setting<int?> MaxConnects =
        Setting.Count("max-connects", "Connects in flight on each agent (100 before the clock starts).");

    public static readonly Setting<int?> MaxFrame =
        new("max-frame-size", "SIZE", "The largest frame, message or body to accept (16MiB).", text => ParseFrameSize(text));

    public static readonly Setting<bool> ShareGrpc = Setting.Switch("share-grpc-connections", "Let bots share native gRPC connections.");

    public static readonly SettingGroup Group = new(
        "Connections",
        [
            Targets, Headers, SubProtocol, Authority, ClientCertificate, ClientKey, Insecure, SourceAddresses, Resolve, Proxy, Compress,
            Http2, Routes, CallTimeout, WaitTimeout, ConnectTimeout, KeepAlive, KeepAliveTimeout, MaxConnects, MaxFrame, ShareGrpc,
        ]);

    /// <summary>Overwrites what was set in code, and leaves the rest.</summary>
    public static void Apply(SettingValues values, TransportOptions options)
    {
        foreach (var (name, url) in values.Map(Targets))
        {
            if (name.Length == 0)
            {
                options.Target = url;
            }
            else
            {
                options.Targets[name] = url;
            }
        }

        foreach (var (name, value) in values.Map(Headers))
        {
            options.Headers[name] = value;
        }

        if (values.Has(SourceAddresses))
        {
            options.SourceAddresses.Clear();
            values.List(SourceAddresses).ToList().ForEach(options.SourceAddresses.Add);
        }

        // Native gRPC has a default of its own for as long as this has never been set.
        if (values.Get(KeepAlive) is { } interval)
        {
            options.KeepAliveInterval = interval;
        }

        // The first route that fits wins, so these go before those from code.
        values.List(Routes).Reverse().ToList().ForEach(route => options.Routes.Insert(0, route));

        // The last entry for a host and port wins, so these go after those from code.
        values.List(Resolve).ToList().ForEach(options.Resolve.Add);
        options.Proxy = values.Get(Proxy) ?? options.Proxy;
        options.Compress = values.Has(Compress) ? values.Get(Compress) : options.Compress;
        options.Http2 = values.Has(Http2) ? values.Get(Http2) : options.Http2;
        options.SubProtocol = values.Get(SubProtocol) ?? options.SubProtocol;
        options.Tls.CertificateAuthorityFile = values.Get(Authority) ?? options.Tls.CertificateAuthorityFile;
        options.Tls.ClientCertificateFile = values.Get(ClientCertificate) ?? options.Tls.ClientCertificateFile;
        options.Tls.ClientKeyFile = values.Get(ClientKey) ?? options.Tls.ClientKeyFile;
        options.Tls.Insecure = values.Has(Insecure) ? values.Get(Insecure) : options.Tls.Insecure;
        options.CallTimeout = values.Get(CallTimeout) ?? options.CallTimeout;
        options.ConnectTimeout = values.Get(ConnectTimeout) ?? options.ConnectTimeout;
        options.KeepAliveTimeout = values.Get(KeepAliveTimeout) ?? options.KeepAliveTimeout;
        if (values.Get(MaxConnects) is { } maxConnects)
        {
            options.MaxConcurrentConnects = maxConnects;
        }

        options.MaxFrameBytes = values.Get(MaxFrame) ?? options.MaxFrameBytes;
        options.ShareGrpcConnections = values.Has(ShareGrpc) ? values.Get(ShareGrpc) : options.ShareGrpcConnections;
    }

    public static IEnumerable<(string Name, Uri Url)> TargetsOf(TransportOptions options) =>
        (options.Target is { } target ? new[] { ("", target) } : []).Concat(options.Targets.Select(named => (named.Key, named.Value)));

    // In "Bearer a2V5==", what stands before the sign is no name but a secret.
    private static (string, string)? SplitHeader(string entry) =>
        Setting.SplitAt(entry, ':', '=') is var (name, value) && !name.Contains(' ', StringComparison.Ordinal)
            && value.Trim('=', ' ').Length > 0
            ? (name, value)
            : null;

    // A query has its own equals signs: only a plain word before the first one is a name.
    private static (string, string) SplitTarget(string entry) =>
        Setting.SplitAt(entry, '=') is var (name, url) && name.All(letter => char.IsLetterOrDigit(letter) || letter is '-' or '_' or '.')
            ? (name, url)
            : ("", entry);

    private static Uri ParseUrl(string text) =>
        text.Contains("://", StringComparison.Ordinal) && Uri.TryCreate(text.Trim(), UriKind.Absolute, out var url) && url.Host.Length > 0
            ? url
            : throw new FormatException(
                $"\"{UrlSecrets.Hide(text)}\" is not a URL. Write it like ws://localhost:5000/ws or https://example.com.");

    // As in curl, a proxy with no scheme is an HTTP one.
    private static Uri ParseProxy(string text) =>
        Uri.TryCreate((text.Contains("://", StringComparison.Ordinal) ? "" : "http://") + text.Trim(), UriKind.Absolute, out var url)
            ? url
            : throw new FormatException(
                $"\"{UrlSecrets.Hide(text)}\" is not a URL. Write it like http://localhost:3128 or socks5://user:password@localhost:1080.");

    // IPAddress also reads "10.1" and "5", as nobody means them.
    private static IPAddress ParseAddress(string text) =>
        IPAddress.TryParse(text.Trim(), out var address) && (text.Contains(':', StringComparison.Ordinal) || text.Count('.') == 3)
            ? address
            : throw new FormatException($"\"{text}\" is not an IP address. Write one like 10.0.0.5, and repeat the flag for more.");

    private static int ParseFrameSize(string text) => Quantities.ParseBytes(text) is >= 1 and <= 1 << 30 and var bytes
        ? (int)bytes
        : throw new FormatException($"\"{text}\" is out of range. Write 1B to 1GiB.");
}
