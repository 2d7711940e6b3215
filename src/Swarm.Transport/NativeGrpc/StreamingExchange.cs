using System.Buffers;
using System.Diagnostics.CodeAnalysis;
using Grpc.Core;
using Swarm.Abstractions;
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
    private long _received;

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
                _ = Cancel(frame);
                break;
        }
    }

    public override Task Settle() => _requests is { Count: > 0 } requests
        ? BoundedWait.IgnoringErrors(Session.PatienceAfterWrites, SendLast(requests))
        : Task.CompletedTask;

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

    // A write that has completed has told the bot that its message is on the way, so only a timeout or a drop may overtake it.
    private async Task Cancel(OutgoingFrame frame)
    {
        _unread.Open();
        await (Call.OwesMessages ? Settle() : Task.CompletedTask).ConfigureAwait(false);
        base.Take(frame);
    }

    private async Task SendLast(StreamedRequests requests)
    {
        _unread.Open();

        // A bot that leaves a conversation ends its side, and the server's status then proves that all was read. An upload is not ended
        // for it, and neither is a call that was cancelled: the server would take the part for the whole.
        if (Call.Method.Type == MethodType.DuplexStreaming && Call.Ending?.Kind == EndingKind.Closed)
        {
            requests.Complete();
        }

        await Task.WhenAny(requests.Drain(), Running).ConfigureAwait(false);
        await UntilEndOrAfterLastWrite(requests, TimeToRead).ConfigureAwait(false);

        // Some servers push on for ever after the last request. One that has answered as often as it was asked is not waited for.
        if (requests.IsComplete && Volatile.Read(ref _received) < requests.Count)
        {
            await UntilEndOrAfterLastWrite(requests, Session.PatienceAfterWrites).ConfigureAwait(false);
        }
    }

    private Task UntilEndOrAfterLastWrite(StreamedRequests requests, TimeSpan time) =>
        time - requests.SinceLastWrite is { Ticks: > 0 } left ? BoundedWait.IgnoringErrors(left, Running) : Task.CompletedTask;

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
        _received++;
        Call.Receive(new IncomingFrame { Payload = payload }, message.Length);
        rented?.Return();
        return room;
    }

    private RpcException CutShort() => ReadTrailingStatus() is { StatusCode: not StatusCode.OK } status
        ? new RpcException(status)
        : GrpcMessages.Invalid("The response ends in the middle of a message");
}
