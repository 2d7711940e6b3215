using System.Diagnostics;
using System.Diagnostics.CodeAnalysis;
using Grpc.Core;
using Microsoft.AspNetCore.Http;
using Microsoft.AspNetCore.Http.Features;
using Microsoft.Extensions.DependencyInjection;
using Swarm.Abstractions;
using Swarm.Transport.Buffers;
using Swarm.Transport.Codecs;
using Swarm.Transport.Errors;
using Swarm.Transport.Spans;

namespace Swarm.Transport.AspNetCore.Calls;

/// <summary>One call on the server, and the context that its handler gets.</summary>
[SuppressMessage("Design", "CA1001", Justification = "Its token source has no timer, and handlers may keep the token past the call.")]
internal sealed class ServerCall : ServerCallContext, IHttpRequestLifetimeFeature
{
    private const string HttpContextKey = "__HttpContext";
    private static readonly ActivitySource Source = new("Swarm.Server");
    private static readonly TimeSpan LongestDeadline = TimeSpan.FromDays(30);
    private static readonly TimeSpan ReadPatience = TimeSpan.FromSeconds(5);

    private readonly ICallConnection _connection;
    private readonly ServerMethod _method;
    private readonly CancellationTokenSource _cancellation = new();
    private readonly TimeSpan? _timeout;
    private Metadata? _trailers;
    private byte[]? _onlyRequest;
    private bool _started;
    private AsyncServiceScope _scope;
    private Stack<Func<ValueTask>>? _releases;

    public ServerCall(ICallConnection connection, ServerMethod method, in Envelope first)
    {
        (_connection, _method, Id) = (connection, method, first.CallId);
        RequestHeadersCore = first.Headers ?? [];
        Responses = new ResponseFrames(connection, Id);
        Requests = method.StreamsRequests ? new RequestQueue(Responses) : null;
        ReplyWindow = method.Method.Type is MethodType.ServerStreaming or MethodType.DuplexStreaming ? new SendWindow() : null;
        _timeout = first.TimeoutMs > 0 && first.TimeoutMs <= LongestDeadline.TotalMilliseconds
            ? TimeSpan.FromMilliseconds(first.TimeoutMs)
            : null;
        DeadlineCore = _timeout is { } timeout ? connection.Time.GetUtcNow().UtcDateTime + timeout : DateTime.MaxValue;
    }

    public long Id { get; }

    public ResponseFrames Responses { get; }

    public RequestQueue? Requests { get; }

    public SendWindow? ReplyWindow { get; }

    /// <summary>Whether the client has left, and its last requests are still unread. Replies are then dropped with no error.</summary>
    public bool IsReadingTheRest { get; private set; }

    public IServiceProvider Services => _scope.ServiceProvider;

    public HttpContext Http => field ??= CreateHttpContext();

    CancellationToken IHttpRequestLifetimeFeature.RequestAborted
    {
        get => _cancellation.Token;
        set => throw new NotSupportedException();
    }

    protected override string MethodCore => _method.FullName;

    protected override string HostCore => Http.Request.Host.Value ?? "";

    protected override string PeerCore => _connection.Caller.Peer;

    protected override DateTime DeadlineCore { get; }

    protected override Metadata RequestHeadersCore { get; }

    protected override CancellationToken CancellationTokenCore => _cancellation.Token;

    protected override Metadata ResponseTrailersCore => _trailers ??= [];

    protected override Status StatusCore { get; set; } = Status.DefaultSuccess;

    protected override WriteOptions? WriteOptionsCore { get; set; }

    protected override AuthContext AuthContextCore => _connection.Caller.AuthContext;

    protected override IDictionary<object, object> UserStateCore => field ??= new Dictionary<object, object> { [HttpContextKey] = Http };

    /// <summary>Takes the first frame and runs the handler, on the thread pool so that it cannot hold up the connection's reader.</summary>
    public void Start(in Envelope first)
    {
        Take(first);
        _started = true;
        ThreadPool.UnsafeQueueUserWorkItem(static call => _ = call.Run(), this, preferLocal: true);
    }

    public void Take(in Envelope frame)
    {
        if (frame.Status is not null)
        {
            Cancel();
            return;
        }

        if (frame.Payload is { } payload)
        {
            TakeRequest(payload);
        }

        if (frame.EndOfRequests)
        {
            Requests?.Complete();
        }

        ReplyWindow?.Grant(frame.Credit);
    }

    public void Cancel()
    {
        Responses.Mute();
        _ = _cancellation.CancelAsync();
        Requests?.Cancel();
        ReplyWindow?.Open();
    }

    /// <summary>Cancels the call of a connection that has ended, once its handler has read what the client wrote before that.</summary>
    public async Task CancelOnceRead()
    {
        if (Requests is not null)
        {
            IsReadingTheRest = true;
            Responses.Mute();
            Requests.Cancel();
            ReplyWindow?.Open();
            await BoundedWait.IgnoringErrors(ReadPatience, Requests.AllRead);
            IsReadingTheRest = false;
        }

        Cancel();
    }

    public TRequest OnlyRequest<TRequest>(Marshaller<TRequest> marshaller) => Payloads.Deserialize(
        marshaller, _onlyRequest ?? throw new RpcException(new Status(StatusCode.Internal, "The call's first frame has no request.")));

    public void ReleaseAtEnd(Func<ValueTask> release) => (_releases ??= new()).Push(release);

    void IHttpRequestLifetimeFeature.Abort() => _connection.Abort();

    protected override Task WriteResponseHeadersAsyncCore(Metadata responseHeaders)
    {
        if (Responses.HasBegun)
        {
            throw new InvalidOperationException("Response headers can only be sent once, and before any message.");
        }

        Responses.Send(headers: responseHeaders);
        return Task.CompletedTask;
    }

    protected override ContextPropagationToken CreatePropagationTokenCore(ContextPropagationOptions? options) =>
        throw new NotSupportedException("Pass the deadline and the cancellation token on by hand.");

    // By OpenTelemetry's conventions, only these make a server's span an error.
    private static bool IsServersFault(StatusCode code) => code is StatusCode.Unknown or StatusCode.DeadlineExceeded
        or StatusCode.Unimplemented or StatusCode.Internal or StatusCode.Unavailable or StatusCode.DataLoss;

    private void TakeRequest(ReadOnlyMemory<byte> payload)
    {
        if (Requests is null && !_started)
        {
            _onlyRequest = payload.ToArray();
        }
        else if (Requests is null)
        {
            EndEarly(new Status(StatusCode.Internal, "This method takes one request, in the call's first frame."));
        }
        else if (!Requests.TryAdd(payload))
        {
            EndEarly(new Status(StatusCode.ResourceExhausted, "The client sent beyond its window."));
        }
    }

    private void EndEarly(Status status)
    {
        Responses.Send(status: status);
        Cancel();
    }

    private async Task Run()
    {
        using var span = StartSpan();
        using var deadline = _timeout is { } timeout
            ? _connection.Time.CreateTimer(static call => ((ServerCall)call!).Expire(), this, timeout, Timeout.InfiniteTimeSpan)
            : null;
        PooledBuffer? reply = null;
        try
        {
            reply = await Invoke();
        }
        catch (Exception error)
        {
            Status = StatusOf(error);
        }

        span?.TagGrpcStatus(Status.StatusCode);
        if (IsServersFault(Status.StatusCode))
        {
            span?.SetStatus(ActivityStatusCode.Error).SetTag("error.type", SpanTags.NameOf(Status.StatusCode));
        }

        // Forgotten first, so that a client that has its answer also has room for another call.
        _connection.Forget(Id);
        Responses.Send(payload: Status.StatusCode == StatusCode.OK ? reply : null, status: Status, trailers: _trailers);
    }

    private async Task<PooledBuffer?> Invoke()
    {
        await using var scope = _scope = _connection.Scopes.CreateAsyncScope();
        try
        {
            await _method.Access.Check(this);
            return await _method.Invoke(this);
        }
        finally
        {
            while (_releases?.TryPop(out var release) == true)
            {
                await release();
            }
        }
    }

    private void Expire() => EndEarly(new Status(StatusCode.DeadlineExceeded, "The deadline has passed"));

    private Activity? StartSpan()
    {
        if (!Source.HasListeners())
        {
            return null;
        }

        ActivityContext.TryParse(RequestHeaders.GetValue(TraceHeaders.Parent), null, isRemote: true, out var parent);
        var name = _method.FullName[1..];
        return Source.StartActivity(name, ActivityKind.Server, parent)?.TagGrpcCall(name);
    }

    private Status StatusOf(Exception error)
    {
        if (error is RpcException thrown)
        {
            Array.ForEach([.. thrown.Trailers], ResponseTrailers.Add);
            return thrown.Status;
        }

        if (error is OperationCanceledException && _cancellation.IsCancellationRequested)
        {
            return Status.DefaultCancelled;
        }

        _connection.Logger.HandlerThrew(_method.FullName, error);
        var shown = _method.ShowsErrors ? $" {error.GetType().Name}: {BoundedText.Cut(error.Message, 1000)}" : "";
        return new Status(StatusCode.Unknown, $"Exception was thrown by handler.{shown}");
    }

    private HttpContext CreateHttpContext()
    {
        var http = _connection.Caller.ContextFor(_method.FullName, RequestHeaders);
        http.RequestServices = Services;
        http.Features.Set<IHttpRequestLifetimeFeature>(this);
        http.Features.Set(this);
        http.SetEndpoint(_method.Access.Endpoint);
        return http;
    }
}
