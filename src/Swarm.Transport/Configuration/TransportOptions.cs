using System.Net;
using Grpc.Core.Interceptors;
using Swarm.Transport;
using Swarm.Transport.Configuration;

namespace Swarm;

/// <summary>Where and how bots connect. Read once, when the first bot needs a connection.</summary>
public sealed class TransportOptions
{
    private TimeSpan? _keepAliveInterval;
    private int? _maxConcurrentConnects;

    /// <summary>
    /// The default endpoint. Its scheme picks the transport: <c>ws</c>, <c>wss</c>, <c>tcp</c>, <c>tcps</c> and <c>memory</c> carry
    /// frames, <c>grpc</c> and <c>grpcs</c> are native gRPC, and <c>http</c> and <c>https</c> are REST. <c>udp</c> carries only the
    /// messages of a codec that is given to <c>BotConnection.Open</c>.
    /// </summary>
    public Uri? Target { get; set; }

    /// <summary>
    /// Further endpoints, which a bot reaches with <see cref="BotConnection.To(string)"/>. One named <c>http</c> is the base address
    /// of the bot's <see cref="HttpClient"/> when <see cref="Target"/> is not REST itself.
    /// </summary>
    public IDictionary<string, Uri> Targets { get; } = new Dictionary<string, Uri>(StringComparer.OrdinalIgnoreCase);

    /// <summary>Sent with each WebSocket handshake, native gRPC call and REST request to the server of a target, and to no other.</summary>
    public IDictionary<string, string> Headers { get; } = new Dictionary<string, string>(StringComparer.OrdinalIgnoreCase);

    /// <summary>The WebSocket subprotocol to ask for. None by default.</summary>
    public string? SubProtocol { get; set; }

    /// <summary>Certificates, for targets that use TLS.</summary>
    public TlsOptions Tls { get; } = new();

    /// <summary>Local addresses that connections use in turn. Each has its own range of ports. By default the system picks.</summary>
    public IList<IPAddress> SourceAddresses { get; } = [];

    /// <summary>
    /// Addresses to use in place of looking a name up, each written as for curl: <c>HOST:PORT:ADDRESS</c>, with commas between several
    /// addresses. The host <c>*</c> stands for every name that has no entry of its own.
    /// </summary>
    public IList<string> Resolve { get; } = [];

    /// <summary>
    /// The proxy that every connection goes through: <c>http</c> or <c>https</c> for HTTP CONNECT, <c>socks5</c>, or <c>socks5h</c> to
    /// let the proxy look names up. It may hold a user name and password. None by default, whatever the environment says.
    /// </summary>
    public Uri? Proxy { get; set; }

    /// <summary>Offers compression on every transport that has it. False by default. What a server compresses is read either way.</summary>
    public bool Compress { get; set; }

    /// <summary>
    /// Asks for HTTP/2 in every REST request. An <c>https</c> server may choose HTTP/1.1; an <c>http</c> server must speak HTTP/2 from
    /// the first byte. False by default, and then each request's own version decides.
    /// </summary>
    public bool Http2 { get; set; }

    /// <summary>The largest frame, gRPC message or REST body that a bot accepts, once unpacked. 16 MiB by default; at most 1 GiB.</summary>
    public int MaxFrameBytes { get; set; } = 16 << 20;

    /// <summary>
    /// How many connects may be in flight in all. Waiting for a turn is not connect time. Until it is set, it is 100 before a run's clock
    /// starts, and there is no limit after that.
    /// </summary>
    public int MaxConcurrentConnects
    {
        get => _maxConcurrentConnects ?? 100;
        set => _maxConcurrentConnects = value;
    }

    /// <summary>How long a unary call with no deadline, or a REST request, may take. 30 seconds by default.</summary>
    public TimeSpan CallTimeout { get; set; } = TimeSpan.FromSeconds(30);

    /// <summary>How long a connect may take, with TLS and the WebSocket upgrade. 15 seconds by default.</summary>
    public TimeSpan ConnectTimeout { get; set; } = TimeSpan.FromSeconds(15);

    /// <summary>
    /// How long a connection may be silent before the bot pings; zero sends no pings. 30 seconds by default, but 5 minutes on native
    /// gRPC until it is set, since stock servers in Go, Java and C++ close a silent connection that pings more often.
    /// </summary>
    public TimeSpan KeepAliveInterval
    {
        get => _keepAliveInterval ?? TimeSpan.FromSeconds(30);
        set => _keepAliveInterval = value;
    }

    /// <summary>How long a ping may go unanswered before the connection counts as dropped. 30 seconds by default.</summary>
    public TimeSpan KeepAliveTimeout { get; set; } = TimeSpan.FromSeconds(30);

    /// <summary>
    /// Lets all bots share native gRPC connections, with one more opened whenever all are full. False by default: a connection for
    /// each bot, as real clients have.
    /// </summary>
    public bool ShareGrpcConnections { get; set; }

    /// <summary>
    /// Templates that name REST calls, such as <c>/users/{name}/items</c>. The first that fits wins. In a path that fits none,
    /// segments that look like ids become <c>{id}</c>.
    /// </summary>
    public IList<string> Routes { get; } = [];

    /// <summary>Makes the codec of each new frame connection, given its address. Null, or a null result, is Swarm's envelope.</summary>
    public Func<Uri, IFrameCodec?>? Codec { get; set; }

    /// <summary>Carriers of your own, by URL scheme. Each opens a connection to the address given.</summary>
    public IDictionary<string, Func<Uri, CancellationToken, Task<IFrameCarrier>>> Carriers { get; } =
        new Dictionary<string, Func<Uri, CancellationToken, Task<IFrameCarrier>>>(StringComparer.OrdinalIgnoreCase);

    /// <summary>Run around every gRPC call on every transport, the first outermost.</summary>
    public IList<Interceptor> Interceptors { get; } = [];

    internal bool LimitsConnectsDuringRun => _maxConcurrentConnects is not null;

    internal bool IsKeepAliveSet => _keepAliveInterval is not null;

    internal TimeSpan NativeKeepAliveInterval => _keepAliveInterval ?? TimeSpan.FromMinutes(5);

    internal List<(Type Reply, Func<object, string?> Classify)> Classifiers { get; } = [];

    /// <summary>
    /// Makes errors inside successful replies count as call errors, grouped by code. The caller still gets the reply.
    /// </summary>
    /// <typeparam name="TReply">A reply type, a base type or interface of several, or <see cref="HttpReply"/> for REST.</typeparam>
    /// <param name="errorCode">Returns the reply's error code, or null if it has none. It may be called from any thread.</param>
    public void ClassifyReplies<TReply>(Func<TReply, string?> errorCode)
        where TReply : class
    {
        ArgumentNullException.ThrowIfNull(errorCode);
        Classifiers.Add((typeof(TReply), reply => errorCode((TReply)reply)));
    }

    /// <summary>Every problem with these options, each with its cure. It reads the certificate files.</summary>
    public IReadOnlyList<string> Validate() => [.. OptionProblems.Of(this)];
}
