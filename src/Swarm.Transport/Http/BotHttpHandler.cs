using System.Net.Http.Json;
using Swarm.Abstractions;
using Swarm.Transport.Calls;
using Swarm.Transport.Configuration;
using Swarm.Transport.Cookies;
using Swarm.Transport.Errors;
using Swarm.Transport.Hosting;
using Swarm.Transport.Polling;

namespace Swarm.Transport.Http;

/// <summary>
/// One bot's REST calls, on its own connections. Replies skip the inbox: they keep no order with anything, and
/// <see cref="HttpClient"/> would leave the scheduler again before it resumed the caller, which costs two thread hops.
/// </summary>
internal sealed class BotHttpHandler : DelegatingHandler
{
    private readonly Uri? _home;
    private readonly Func<string?> _token;
    private readonly CookieJar _cookies;
    private readonly HttpSockets _sockets;
    private CancellationTokenSource? _spareCancellation;

    /// <param name="bot">Whose calls they are.</param>
    /// <param name="runtime">What bots share.</param>
    /// <param name="home">The only server that is sent the token.</param>
    /// <param name="token">Gives the bot's present token.</param>
    /// <param name="cookies">The bot's jar.</param>
    public BotHttpHandler(BotWire bot, TransportRuntime runtime, Uri? home, Func<string?> token, CookieJar cookies)
    {
        (Bot, Runtime, _home, _token, _cookies) = (bot, runtime, home, token, cookies);
        BaseAddress = home is null || home.AbsolutePath.EndsWith('/') ? home : new Uri($"{home.GetLeftPart(UriPartial.Path)}/{home.Query}");
        Calls = new PendingCalls(Bot.Time);
        _sockets = new HttpSockets(bot, runtime, Calls);
        InnerHandler = _sockets.CreateHandler();
    }

    public BotWire Bot { get; }

    public TransportRuntime Runtime { get; }

    public PendingCalls Calls { get; }

    /// <summary>
    /// The home with a slash behind it, without which a relative path would replace its last segment. A request for this very object
    /// goes to the home as it was given.
    /// </summary>
    public Uri? BaseAddress { get; }

    public bool HasSocket => !_sockets.Open.IsEmpty;

    /// <summary>When the response that has just been read had reached the machine, at the latest.</summary>
    public long ArrivedAt => Bot.ArrivalOf(_sockets.Open.ArrivedAt);

    /// <summary>The timestamp at which one of its endless bodies last ended.</summary>
    public long StreamEndedAt { get; set; } = long.MinValue;

    public bool IsInUse => HasSocket || Calls.Snapshot().Length > 0;

    /// <summary>Ends all calls and closes all sockets. A later request opens a new one, as it does in any HTTP client.</summary>
    public void Cut(Ending ending)
    {
        Calls.AbandonAll(ending);
        _sockets.Open.CloseAll(resets: ending.Kind == EndingKind.Dropped);
    }

    protected override HttpResponseMessage Send(HttpRequestMessage request, CancellationToken cancellationToken) =>
        throw new NotSupportedException("A blocking request would stop every bot of its instance. Await SendAsync.");

    protected override async Task<HttpResponseMessage> SendAsync(HttpRequestMessage request, CancellationToken cancellationToken)
    {
        request.RequestUri = ReferenceEquals(request.RequestUri, BaseAddress) ? _home : request.RequestUri;
        if (request.Content is JsonContent json)
        {
            // Before the clock starts, since this is the bot's own work, and so that the story gets the text that is sent.
            await json.LoadIntoBufferAsync(CancellationToken.None).ConfigureAwait(false);
        }

        var cancellation = Interlocked.Exchange(ref _spareCancellation, null) ?? new CancellationTokenSource();
        var call = new HttpCall(this, request, cancellation);
        Calls.Add(call);
        using var link = call.AbandonOn(cancellationToken);
        var subscription = SubscriptionRequest.Of(request);
        subscription?.Call = call;
        HttpResponseMessage? response = null;
        try
        {
            call.Cancellation.ThrowIfCancellationRequested();
            Bot.RememberSecretsIn(request);
            AddHeaders(call);
            call.BytesSent = request.Content is { } body ? body.Headers.ContentLength ?? await Measure(body).ConfigureAwait(false) : 0;
            await call.Travel(MessageKind.Request, call.BytesSent).ConfigureAwait(false);
            for (var redirects = 0; response is null || TryRedirect(call, response, redirects++);)
            {
                var (hasCookies, hadSocket) = (!_cookies.IsEmpty, HasSocket);
                var ownCookies = hasCookies ? RequestHeaders.AddCookies(request, _cookies) : null;
                try
                {
                    response = null;
                    response = await base.SendAsync(request, call.Cancellation).ConfigureAwait(false);
                    RequestHeaders.KeepCookies(request, response, _cookies);
                }
                catch (HttpRequestException error) when (hadSocket && call.MayRetryAfter(error))
                {
                    call.CountRetry();
                }
                finally
                {
                    if (hasCookies)
                    {
                        RequestHeaders.SetCookies(request, ownCookies);
                    }
                }
            }

            if (EndlessContent.Suits(response, subscription))
            {
                await call.Travel(MessageKind.Reply, 0).ConfigureAwait(false);
                response.Content = new EndlessContent(call, response);
                return response;
            }

            if (await WholeBody.Read(call, response).ConfigureAwait(false))
            {
                _spareCancellation = subscription is null && cancellation.TryReset() ? cancellation : null;
                return response;
            }
        }
        catch (Exception error)
        {
            call.Fail(error);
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

    private bool TryRedirect(HttpCall call, HttpResponseMessage response, int redirectsSoFar)
    {
        var request = call.Request;
        if (Redirects.TargetOf(response, request.RequestUri!) is not { } target)
        {
            return false;
        }

        if (redirectsSoFar == Redirects.MaxHops)
        {
            throw new ConnectionException($"it was redirected more than {Redirects.MaxHops} times");
        }

        RequestHeaders.RemoveConfigured(request, Runtime);
        Redirects.Turn(request, response.StatusCode, target);
        AddHeaders(call);
        call.Redirected();
        response.Dispose();
        return true;
    }

    private void AddHeaders(HttpCall call)
    {
        var token = _token() is { } own && Endpoint.IsSameServer(call.Request.RequestUri!, _home) ? own : null;
        RequestHeaders.Add(call.Request, Runtime, token, call.TraceParent);
    }
}
