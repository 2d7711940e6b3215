using System.Buffers.Binary;
using System.Diagnostics.CodeAnalysis;
using System.Net;
using Grpc.Core;
using Swarm.Transport.Buffers;
using Swarm.Transport.Sessions;

namespace Swarm.Transport.NativeGrpc;

/// <summary>
/// A unary call as one HTTP/2 request. Swarm keeps the deadline, the status and the tasks itself, so Grpc.Net.Client would pay for each
/// twice: through it, a 64-byte call took 1.19 times the CPU and allocated 7.7 kB instead of 5.3 (100 bots, loopback).
/// </summary>
[SuppressMessage("Design", "CA1001", Justification = "Its token source has no timer, and a cancellation may come after the end.")]
internal sealed class UnaryExchange(NativeSession session, ClientCall call) : IWireCall
{
    private const int PrefixBytes = StreamingExchange.PrefixBytes;
    private const int ReadBytes = 2048;

    private readonly CancellationTokenSource _cancellation = new();
    private HttpResponseMessage? _response;

    public Metadata? Headers => _response is null ? null : GrpcHeaders.ReadMetadata(_response.Headers);

    // A response that is nothing but a status has it, and its trailers, in the place of the headers.
    public Metadata? Trailers => _response is null
        ? null
        : GrpcHeaders.ReadMetadata(_response.Headers.Contains(GrpcHeaders.StatusName) ? _response.Headers : _response.TrailingHeaders);

    public void Start(NativeChannel channel, Metadata? metadata, in OutgoingFrame frame)
    {
        var body = new byte[PrefixBytes + frame.Payload.Length];
        BinaryPrimitives.WriteInt32BigEndian(body.AsSpan(1), frame.Payload.Length);
        frame.Payload.CopyTo(body.AsMemory(PrefixBytes));
        var request = new HttpRequestMessage(HttpMethod.Post, channel.AddressOf(call.Method))
        {
            Version = HttpVersion.Version20,
            VersionPolicy = HttpVersionPolicy.RequestVersionExact,
            Content = new ByteArrayContent(body),
        };
        request.Content.Headers.TryAddWithoutValidation("Content-Type", GrpcHeaders.ContentType);
        GrpcHeaders.Write(request.Headers, metadata, frame.Timeout);
        call.Wire = this;
        _ = Run(channel.Http.SendAsync(request, _cancellation.Token));
    }

    public void Take(in OutgoingFrame frame) => _ = _cancellation.CancelAsync();

    private async Task Run(Task<HttpResponseMessage> sending)
    {
        try
        {
            using var response = _response = await sending.ConfigureAwait(false);
            if ((GrpcHeaders.ReadStatus(response.Headers) ?? GrpcHeaders.ReadForeignStatus(response)) is { } refusal)
            {
                call.Receive(new IncomingFrame { Status = refusal, Trailers = Trailers }, 0);
                return;
            }

            var stream = response.Content.ReadAsStream(_cancellation.Token);
            var body = PooledBuffer.Rent();
            int read;
            do
            {
                read = await stream.ReadAsync(body.GetMemory(ReadBytes), _cancellation.Token).ConfigureAwait(false);
                body.Advance(read);
            }
            while (read > 0 && !IsTooLarge(body.Length));

            call.Receive(Reply(body.Written, GrpcHeaders.ReadStatus(response.TrailingHeaders)), body.Length);
            body.Return();
        }
        catch (Exception error)
        {
            await session.Fail(call, new RpcException(new Status(CodeOf(error), error.Message, error))).ConfigureAwait(false);
        }
    }

    // The codes of a stream that the server has reset. Any other failure is the connection's.
    private static StatusCode CodeOf(Exception error) => (error.GetBaseException() as HttpProtocolException)?.ErrorCode switch
    {
        null or 7 => StatusCode.Unavailable,
        8 => StatusCode.Cancelled,
        11 => StatusCode.ResourceExhausted,
        12 => StatusCode.PermissionDenied,
        _ => StatusCode.Internal,
    };

    private static IncomingFrame Failure(StatusCode code, string detail) => new() { Status = new Status(code, detail) };

    private bool IsTooLarge(int bodyBytes) => bodyBytes - PrefixBytes > session.Runtime.Options.MaxFrameBytes;

    private IncomingFrame Reply(ReadOnlyMemory<byte> body, Status? sent) => sent switch
    {
        _ when IsTooLarge(body.Length) =>
            Failure(StatusCode.ResourceExhausted, $"The reply is over {session.Runtime.Options.MaxFrameBytes} bytes (MaxFrameBytes)"),
        null => Failure(StatusCode.Internal, "The server sent no status"),
        { } status when status.StatusCode != StatusCode.OK || body.IsEmpty =>
            new() { Headers = Headers, Status = status, Trailers = Trailers },
        _ when body.Span is [0, _, _, _, _, ..] && BinaryPrimitives.ReadInt32BigEndian(body.Span[1..]) == body.Length - PrefixBytes =>
            IncomingFrame.Reply(call.Id, body[PrefixBytes..]),
        _ => Failure(StatusCode.Internal, "The reply is not one whole, uncompressed message"),
    };
}
