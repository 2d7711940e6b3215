using System.Diagnostics.CodeAnalysis;
using Grpc.Core;
using Swarm.Transport.Errors;
using Swarm.Transport.Sessions;

namespace Swarm.Transport.NativeGrpc;

/// <summary>
/// A call as one HTTP/2 request. Grpc.Net.Client does not tell how large a compressed message was on the wire, or when a request has
/// left. It would also pay again for the deadline, the status and the tasks that Swarm keeps: through it, a 64-byte unary call took 1.19
/// times the CPU and allocated 7.7 kB instead of 5.3 (100 bots, loopback).
/// </summary>
[SuppressMessage("Design", "CA1001", Justification = "Its token source has no timer, and a cancellation may come after the end.")]
internal abstract class NativeExchange(NativeSession session, ClientCall call) : IWireCall
{
    // Servers discard what their handlers have not read when the connection closes, and HTTP/2 does not say when that is.
    protected static readonly TimeSpan TimeToRead = TimeSpan.FromMilliseconds(250);

    private readonly CancellationTokenSource _cancellation = new();
    private HttpResponseMessage? _response;

    public Metadata? Headers => _response is null ? null : GrpcHeaders.ReadMetadata(_response.Headers);

    // A response that is nothing but a status has it, and its trailers, in the place of the headers.
    public Metadata? Trailers => _response is null
        ? null
        : GrpcHeaders.ReadMetadata(_response.Headers.Contains(GrpcHeaders.StatusName) ? _response.Headers : _response.TrailingHeaders);

    /// <summary>Completes when the response has ended. It never fails.</summary>
    public Task Running { get; private set; } = Task.CompletedTask;

    protected ClientCall Call => call;

    protected CancellationToken Cancellation => _cancellation.Token;

    protected int MaxMessageBytes => session.Runtime.Options.MaxFrameBytes;

    public void Start(NativeChannel channel, Metadata? metadata, in OutgoingFrame frame)
    {
        var request = channel.RequestFor(call.Method);
        request.Content = CreateContent(frame, GrpcHeaders.Write(request.Headers, metadata, frame.Timeout, session.Runtime));
        request.Content.Headers.TryAddWithoutValidation("Content-Type", GrpcHeaders.ContentType);
        call.Wire = this;
        Running = Run(channel.Http.SendAsync(request, Cancellation));
    }

    public virtual void Take(in OutgoingFrame frame) => _ = _cancellation.CancelAsync();

    /// <summary>Completes when the server has had its requests, so that the connection may close. It ends in a bounded time.</summary>
    public virtual Task Settle() => BoundedWait.IgnoringErrors(TimeToRead, Running);

    protected abstract HttpContent CreateContent(in OutgoingFrame start, string? encoding);

    /// <summary>Reads the response and ends the call. It never throws.</summary>
    protected abstract Task Run(Task<HttpResponseMessage> sending);

    /// <summary>A frame's message as it goes on the wire, where it is counted from now on.</summary>
    protected byte[] WriteMessage(in OutgoingFrame frame, string? encoding)
    {
        var message = GrpcMessages.Write(frame.Payload.Span, frame.SkipsCompression ? null : encoding);
        call.CountSent(frame, message.Length);
        return message;
    }

    /// <summary>Whether the call has ended with no message, by a status in the headers or an answer that is not gRPC's.</summary>
    protected async ValueTask<bool> EndsAtOnce(HttpResponseMessage response)
    {
        _response = response;
        var status = GrpcHeaders.ReadStatus(response.Headers);
        if (status is null && GrpcHeaders.ReadForeignStatus(response) is { } foreign)
        {
            // A gateway may give an HTTP error and a page, and still name the true status behind them.
            var loading = response.Content.LoadIntoBufferAsync(MaxMessageBytes, Cancellation);
            await BoundedWait.IgnoringErrors(TimeToRead, loading).ConfigureAwait(false);
            var trailing = loading.IsCompletedSuccessfully ? GrpcHeaders.ReadStatus(response.TrailingHeaders) : null;
            status = trailing is { StatusCode: not StatusCode.OK } ? trailing : foreign;
        }

        if (status is not null)
        {
            call.Receive(new IncomingFrame { Status = status, Trailers = Trailers }, 0);
        }

        return status is not null;
    }

    protected Status ReadTrailingStatus() =>
        GrpcHeaders.ReadStatus(_response!.TrailingHeaders) ?? throw GrpcMessages.Invalid("The server sent no status");

    protected Task Fail(Exception error) =>
        session.Fail(call, (error as RpcException)?.Status ?? new Status(CodeOf(error), error.Message, error));

    // The codes of a stream that the server has reset. Any other failure is the connection's.
    private static StatusCode CodeOf(Exception error) => (error.GetBaseException() as HttpProtocolException)?.ErrorCode switch
    {
        null or 7 => StatusCode.Unavailable,
        8 => StatusCode.Cancelled,
        11 => StatusCode.ResourceExhausted,
        12 => StatusCode.PermissionDenied,
        _ => StatusCode.Internal,
    };
}
