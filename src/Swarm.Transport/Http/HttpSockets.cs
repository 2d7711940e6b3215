using System.Net;
using System.Text;
using Swarm.Abstractions;
using Swarm.Transport.Calls;
using Swarm.Transport.Configuration;
using Swarm.Transport.Hosting;
using Swarm.Transport.Sockets;
using Swarm.Transport.Streams;

namespace Swarm.Transport.Http;

/// <summary>The stock HTTP handler on one bot's sockets, with all that it would decide unseen switched off.</summary>
internal sealed class HttpSockets(BotWire bot, TransportRuntime runtime, PendingCalls calls)
{
    public OpenSockets Open { get; } = new();

    public SocketsHttpHandler CreateHandler() => new()
    {
        ConnectCallback = Connect,
        PlaintextStreamFilter = static (context, _) => new(new NoRetryStream(context.PlaintextStream)),
        UseProxy = false,
        UseCookies = false,
        AllowAutoRedirect = false,
        ActivityHeadersPropagator = null,

        // Without it, the call after a server's limit of streams waits in silence, and the wait is blamed on the server.
        EnableMultipleHttp2Connections = true,

        // Responses are read as Latin-1, so this gives a server the bytes of its cookie back, whatever they mean.
        RequestHeaderEncodingSelector = static (name, _) => name == "Cookie" ? Encoding.Latin1 : null,
    };

    private async ValueTask<Stream> Connect(SocketsHttpConnectionContext context, CancellationToken cancellation)
    {
        var request = context.InitialRequestMessage;
        var address = request.RequestUri!;
        var endpoint = new Endpoint(new UriBuilder(address.Scheme, address.Host, address.Port).Uri, null)
        {
            TlsName = Endpoint.NameIn(RequestHeaders.ValueOf(request.Headers, "Host")) ?? address.IdnHost,
            OffersHttp2 = request.Version >= HttpVersion.Version20 || request.VersionPolicy == HttpVersionPolicy.RequestVersionOrHigher,
        };
        var id = TransportRuntime.NextConnectionId();
        var attempt = new ConnectAttempt(endpoint, bot, id);
        var waiting = calls.Snapshot().OfType<HttpCall>().FirstOrDefault(call => call.Request == request);
        waiting?.WaitFor(attempt);
        var (socket, stream) = await runtime.Dialer.DialAndReport(attempt, greet: null, cancellation).ConfigureAwait(false);

        // The handler reads before it reuses a connection, to see whether the server has closed it.
        socket.Driver.ReadsEagerly = true;
        waiting?.Connected();
        bot.ReportConnected(id);
        Open.Add(socket, () => bot.ReportDisconnected(id, null));
        return stream;
    }
}
