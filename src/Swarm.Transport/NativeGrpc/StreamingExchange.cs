using System.Buffers;
using System.Diagnostics.CodeAnalysis;
using Grpc.Core;
using Swarm.Transport.Buffers;
using Swarm.Transport.Errors;
using Swarm.Transport.Sessions;

namespace Swarm.Transport.NativeGrpc;

/// <summary>A call on which either side streams. Each message of the response is a frame of its own.</summary>
[SuppressMessage("Design", "CA1001", Justification = "The body holds nothing to release.")]
internal sealed class StreamingExchange(NativeSession session, ClientCall call) : NativeExchange(session, call)
{
    private readonly SendWindow _unread = new();
    private StreamedRequests? _requests;
    private string? _encoding;

    public override void Take(in OutgoingFrame frame)
    {
        switch (frame.Step)
        {
            case CallStep.Message:
                _requests!.Add(WriteMessage(frame, _encoding), frame.Payload.Length);
                break;
            case CallStep.EndOfRequests:
                _requests!.Complete();
                break;
            case CallStep.Credit:
                _unread.Grant(frame.Credit);
                break;
            default:
                base.Take(frame);
                _unread.Open();
                break;
        }
    }

    public override async Task Settle()
    {
        if (_requests is not null)
        {
            _unread.Open();
            await Task.WhenAny(_requests.Drain(), Running).ConfigureAwait(false);
            await BoundedWait.IgnoringErrors(_requests.HasWrittenWithin(TimeToRead) ? TimeToRead : default, Running).ConfigureAwait(false);
        }
    }

    protected override HttpContent CreateContent(in OutgoingFrame start, string? encoding)
    {
        _encoding = encoding;
        return Call.Window is null ? new OnlyRequest(Call, WriteMessage(start, encoding)) : _requests = new StreamedRequests(Call);
    }

    protected override async Task Run(Task<HttpResponseMessage> sending)
    {
        try
        {
            using var response = await sending.ConfigureAwait(false);
            if (!await EndsAtOnce(response).ConfigureAwait(false))
            {
                // The real headers are read only for a caller who asks.
                Call.Receive(new IncomingFrame { Headers = Metadata.Empty }, 0);
                await ReadMessages(response).ConfigureAwait(false);
                Call.Receive(new IncomingFrame { Status = ReadTrailingStatus(), Trailers = Trailers }, 0);
            }
        }
        catch (Exception error)
        {
            await Fail(error).ConfigureAwait(false);
        }

        // Not before the response is disposed: a call that was given up must not look to the server as if its requests were complete.
        _requests?.Complete();
    }

    private async Task ReadMessages(HttpResponseMessage response)
    {
        var stream = response.Content.ReadAsStream(Cancellation);
        var prefix = new byte[GrpcMessages.PrefixBytes];
        while (await stream.ReadAtLeastAsync(prefix, prefix.Length, false, Cancellation).ConfigureAwait(false) is > 0 and var read)
        {
            var length = read == prefix.Length ? GrpcMessages.LengthIn(prefix) : throw CutShort();
            var size = length <= MaxMessageBytes ? (int)length : throw GrpcMessages.TooLarge(MaxMessageBytes);
            var message = PooledBuffer.Rent();
            message.GetSpan(prefix.Length + size);
            message.Write(prefix);
            read = await stream.ReadAtLeastAsync(message.GetMemory(size)[..size], size, false, Cancellation).ConfigureAwait(false);
            message.Advance(read == size ? size : throw CutShort());
            var room = Deliver(message.Written, response);
            message.Return();
            await room.ConfigureAwait(false);
        }
    }

    /// <summary>Completes when the bot has room for the next message.</summary>
    private Task Deliver(ReadOnlyMemory<byte> message, HttpResponseMessage response)
    {
        var payload = GrpcMessages.Read(message, response, MaxMessageBytes, out var rented);
        var room = Call.Method.Type == MethodType.ClientStreaming ? Task.CompletedTask : _unread.Spend(payload.Length);
        Call.Receive(new IncomingFrame { Payload = payload }, message.Length);
        rented?.Return();
        return room;
    }

    private RpcException CutShort() => ReadTrailingStatus() is { StatusCode: not StatusCode.OK } status
        ? new RpcException(status)
        : GrpcMessages.Invalid("The response ends in the middle of a message");
}
