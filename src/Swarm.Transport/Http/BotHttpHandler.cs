using System.Net;
using Grpc.Core;
using Swarm.Abstractions;
using Swarm.Transport.Calls;
using Swarm.Transport.Configuration;
using Swarm.Transport.Sockets;

namespace Swarm.Transport.Http;

/// <summary>
/// One bot's REST calls, with its own cookies and connections. Replies skip the inbox: they keep no order with anything, and
/// <see cref="HttpClient"/> would leave the scheduler again before it resumed the caller, which costs two thread hops.
/// </summary>
internal sealed class BotHttpHandler : DelegatingHandler
{
    private readonly BotConnection _connection;
    private readonly Uri? _home;
    private readonly OpenSockets _sockets = new();
    private CancellationTokenSource? _spareCancellation;

    /// <param name="connection">Gives the token.</param>
    /// <param name="home">The only server that is sent the token.</param>
    public BotHttpHandler(BotConnection connection, Uri? home)
    {
        (_connection, _home) = (connection, home);
        Calls = new PendingCalls(Bot.Time);
        InnerHandler = new SocketsHttpHandler
        {
            ConnectCallback = Connect,
            PlaintextStreamFilter = static (context, _) => new(new NoRetryStream(context.PlaintextStream)),
            UseProxy = false,
            AllowAutoRedirect = false,
            ActivityHeadersPropagator = null,
        };
    }

    public BotContext Bot => _connection.Bot;

    public TransportRuntime Runtime => _connection.Runtime;

    public PendingCalls Calls { get; }

    public bool HasSocket => !_sockets.IsEmpty;

    public bool IsInUse => HasSocket || Calls.Snapshot().Length > 0;

    /// <summary>Ends all calls and closes all sockets. A later request opens a new one, as it does in any HTTP client.</summary>
    public void Cut(Ending ending)
    {
        Calls.AbandonAll(ending);
        _sockets.CutAll();
    }

    protected override HttpResponseMessage Send(HttpRequestMessage request, CancellationToken cancellationToken) =>
        throw new NotSupportedException("A blocking request would stop every bot of its instance. Await SendAsync.");

    protected override async Task<HttpResponseMessage> SendAsync(HttpRequestMessage request, CancellationToken cancellationToken)
    {
        var cancellation = Interlocked.Exchange(ref _spareCancellation, null) ?? new CancellationTokenSource();
        var call = new HttpCall(this, request, cancellation);
        Calls.Add(call);
        using var link = cancellationToken.UnsafeRegister(static call => ((HttpCall)call!).Abandon(Ending.CancelledByCaller), call);
        HttpResponseMessage? response = null;
        try
        {
            AddHeaders(call);
            call.BytesSent = request.Content is { } body ? body.Headers.ContentLength ?? await Measure(body).ConfigureAwait(false) : 0;
            await Travel(call, MessageKind.Request, call.BytesSent, cancellation.Token).ConfigureAwait(false);
            var redirects = 0;
            do
            {
                response = await base.SendAsync(request, cancellation.Token).ConfigureAwait(false);
            }
            while (TryRedirect(call, response, redirects++));

            // These may state the length of a body that they do not carry.
            var hasNoBody = request.Method == HttpMethod.Head || response.StatusCode == HttpStatusCode.NotModified;
            var limit = hasNoBody ? int.MaxValue : Runtime.Options.MaxFrameBytes;
            await response.Content.LoadIntoBufferAsync(limit, cancellation.Token).ConfigureAwait(false);
            var bytes = hasNoBody ? 0 : response.Content.Headers.ContentLength ?? 0;
            await Travel(call, MessageKind.Reply, bytes, cancellation.Token).ConfigureAwait(false);
            var reply = Runtime.Classifier.ReadsHttp
                ? new HttpReply(response, await response.Content.ReadAsByteArrayAsync(cancellation.Token).ConfigureAwait(false))
                : null;
            if (call.TryComplete(response, bytes, reply))
            {
                _spareCancellation = cancellation.TryReset() ? cancellation : null;
                return response;
            }
        }
        catch (Exception error)
        {
            call.Abandon(new Ending(StatusCode.Unavailable, Outcome.Error, Describe(error), error));
        }

        response?.Dispose();
        throw call.Error!;
    }

    protected override void Dispose(bool disposing)
    {
        Cut(Ending.BotEnded);
        Calls.Dispose();
        base.Dispose(disposing);
    }

    private static async Task<long> Measure(HttpContent content)
    {
        await content.LoadIntoBufferAsync().ConfigureAwait(false);
        return content.Headers.ContentLength ?? 0;
    }

    private static async Task TravelThrough(BotNetwork network, HttpCall call, MessageKind kind, long bytes, CancellationToken cancellation)
    {
        // A lane of its own, since one request never waits behind another.
        var arrived = new TaskCompletionSource<long>();
        new FaultLane(network).Pass(kind, call.Operation.Name, bytes, arrived.SetResult);
        call.InjectedDelay += await arrived.Task.WaitAsync(cancellation).ConfigureAwait(false);
    }

    private Task Travel(HttpCall call, MessageKind kind, long bytes, CancellationToken cancellation) =>
        Bot.Network is { } network ? TravelThrough(network, call, kind, bytes, cancellation) : Task.CompletedTask;

    private string Describe(Exception error) =>
        error is HttpRequestException { HttpRequestError: HttpRequestError.ConfigurationLimitExceeded }
            ? $"the response has too many headers, or a body over the limit of {Runtime.Options.MaxFrameBytes} bytes (MaxFrameBytes)"
            : Causes.Of(error);

    private bool TryRedirect(HttpCall call, HttpResponseMessage response, int redirectsSoFar)
    {
        var request = call.Request;
        if (Redirects.TargetOf(response, request.RequestUri!) is not { } target)
        {
            return false;
        }

        if (redirectsSoFar == Redirects.Most)
        {
            throw new ConnectionException($"it was redirected more than {Redirects.Most} times");
        }

        foreach (var (name, value) in Runtime.HeadersFor(request.RequestUri!))
        {
            if (request.Headers.NonValidated.TryGetValues(name, out var sent) && sent.ToString() == value)
            {
                request.Headers.Remove(name);
            }
        }

        Redirects.Turn(request, response.StatusCode, target);
        AddHeaders(call);
        response.Dispose();
        return true;
    }

    private void AddHeaders(HttpCall call)
    {
        var (address, headers) = (call.Request.RequestUri!, call.Request.Headers);
        if (_connection.Token is { } token && !headers.Contains("Authorization") && Endpoint.IsSameServer(address, _home))
        {
            headers.TryAddWithoutValidation("Authorization", $"Bearer {token}");
        }

        if (Reporting.TraceParent(call.Span) is { } traceParent && !headers.Contains(Reporting.TraceParentHeader))
        {
            headers.TryAddWithoutValidation(Reporting.TraceParentHeader, traceParent);
        }

        foreach (var (name, value) in Runtime.HeadersFor(address))
        {
            // A request refuses the headers that belong to its body, such as Content-Type.
            if (!headers.NonValidated.Contains(name) && !headers.TryAddWithoutValidation(name, value)
                && call.Request.Content is { } body && !body.Headers.NonValidated.Contains(name))
            {
                body.Headers.TryAddWithoutValidation(name, value);
            }
        }
    }

    private async ValueTask<Stream> Connect(SocketsHttpConnectionContext context, CancellationToken cancellation)
    {
        var request = context.InitialRequestMessage;
        var endpoint = new Endpoint(new UriBuilder(request.RequestUri!.Scheme, request.RequestUri.Host, request.RequestUri.Port).Uri, null);
        var id = TransportRuntime.NextConnectionId();
        var attempt = new ConnectAttempt(endpoint, Bot, id);
        var waiting = Calls.Snapshot().Cast<HttpCall>().FirstOrDefault(call => call.Request == request);
        waiting?.WaitFor(attempt);
        var (socket, stream) = await Runtime.Dialer.DialAndReport(attempt, cancellation).ConfigureAwait(false);
        waiting?.Connected();
        Bot.Observer.OnConnected(Bot, id);
        _sockets.Add(socket, () => Bot.Observer.OnDisconnected(Bot, id, null));
        return stream;
    }
}
