using System.Net;
using Swarm.Abstractions;
using Swarm.Transport.Calls;
using Swarm.Transport.Codecs;
using Swarm.Transport.Configuration;
using Swarm.Transport.Errors;
using Swarm.Transport.Hosting;
using Swarm.Transport.Sockets;
using Swarm.Transport.Streams;

namespace Swarm.Transport.Http;

/// <summary>
/// One bot's REST calls, with its own cookies and connections. Replies skip the inbox: they keep no order with anything, and
/// <see cref="HttpClient"/> would leave the scheduler again before it resumed the caller, which costs two thread hops.
/// </summary>
internal sealed class BotHttpHandler : DelegatingHandler
{
    private readonly Uri? _home;
    private readonly Func<string?> _token;
    private readonly OpenSockets _sockets = new();
    private CancellationTokenSource? _spareCancellation;

    /// <param name="bot">Whose calls they are.</param>
    /// <param name="runtime">What bots share.</param>
    /// <param name="home">The only server that is sent the token.</param>
    /// <param name="token">Gives the bot's present token.</param>
    public BotHttpHandler(BotWire bot, TransportRuntime runtime, Uri? home, Func<string?> token)
    {
        (Bot, Runtime, _home, _token) = (bot, runtime, home, token);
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

    public BotWire Bot { get; }

    public TransportRuntime Runtime { get; }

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
        using var link = call.AbandonOn(cancellationToken);
        HttpResponseMessage? response = null;
        try
        {
            cancellation.Token.ThrowIfCancellationRequested();
            Bot.RememberSecretsIn(request);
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
            Bot.RememberSecretsIn(response);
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
            call.Abandon(new Ending(EndingKind.Unreachable, Describe(error), error));
        }

        response?.Dispose();
        throw call.Error!;
    }

    protected override void Dispose(bool disposing)
    {
        Cut(Endings.BotEnded);
        Calls.Dispose();
        base.Dispose(disposing);
    }

    private static async Task<long> Measure(HttpContent content)
    {
        await content.LoadIntoBufferAsync().ConfigureAwait(false);
        return content.Headers.ContentLength ?? 0;
    }

    private static async Task TravelThrough(WireFaults faults, HttpCall call, MessageKind kind, long bytes, CancellationToken cancellation)
    {
        // A lane of its own, since one request never waits behind another.
        var arrived = new TaskCompletionSource<long>();
        faults.OpenLane().Pass(kind, call.Operation.Name, bytes, arrived.SetResult);
        call.InjectedDelay += await arrived.Task.WaitAsync(cancellation).ConfigureAwait(false);
    }

    private Task Travel(HttpCall call, MessageKind kind, long bytes, CancellationToken cancellation) =>
        Bot.Faults is { } faults ? TravelThrough(faults, call, kind, bytes, cancellation) : Task.CompletedTask;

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
        if (_token() is { } token && !headers.Contains("Authorization") && Endpoint.IsSameServer(address, _home))
        {
            headers.TryAddWithoutValidation("Authorization", $"Bearer {token}");
        }

        if (call.TraceParent is { } traceParent && !headers.Contains(TraceHeaders.Parent))
        {
            headers.TryAddWithoutValidation(TraceHeaders.Parent, traceParent);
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
        Bot.ReportConnected(id);
        _sockets.Add(socket, () => Bot.ReportDisconnected(id, null));
        return stream;
    }
}
