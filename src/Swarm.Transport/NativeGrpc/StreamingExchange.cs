using System.Threading.Channels;
using Grpc.Core;
using Swarm.Transport.Buffers;
using Swarm.Transport.Sessions;

namespace Swarm.Transport.NativeGrpc;

/// <summary>Moves the frames of one streaming call to and from a Grpc.Net.Client call of raw bytes.</summary>
internal sealed class StreamingExchange(NativeSession session, ClientCall call) : IWireCall
{
    /// <summary>The flag and length before each gRPC message.</summary>
    public const int PrefixBytes = 5;

    private IDisposable? _native;
    private Channel<byte[]>? _requests;
    private SendWindow? _unread;

    public void Start(CallInvoker invoker, Method<byte[], byte[]> method, CallOptions options, byte[] request)
    {
        call.Wire = this;
        switch (method.Type)
        {
            case MethodType.ClientStreaming:
                var upload = Keep(invoker.AsyncClientStreamingCall(method, null, options));
                _ = WriteAll(upload.RequestStream);
                _ = AwaitUpload(upload);
                break;
            case MethodType.ServerStreaming:
                var download = Keep(invoker.AsyncServerStreamingCall(method, null, RefusalMarker.Ask(options), request));
                _ = ReadAll(download.ResponseHeadersAsync, download.ResponseStream, download.GetTrailers);
                break;
            default:
                var duplex = Keep(invoker.AsyncDuplexStreamingCall(method, null, RefusalMarker.Ask(options)));
                _ = WriteAll(duplex.RequestStream);
                _ = ReadAll(duplex.ResponseHeadersAsync, duplex.ResponseStream, duplex.GetTrailers);
                break;
        }
    }

    public void Take(in OutgoingFrame frame)
    {
        switch (frame.Step)
        {
            case CallStep.Message:
                _requests!.Writer.TryWrite(frame.Payload.ToArray());
                break;
            case CallStep.EndOfRequests:
                _requests!.Writer.TryComplete();
                break;
            case CallStep.Credit:
                _unread!.Grant(frame.Credit);
                break;
            default:
                _native?.Dispose();
                _unread?.Open();
                break;
        }
    }

    private T Keep<T>(T native)
        where T : IDisposable
    {
        _native = native;
        return native;
    }

    private async Task AwaitUpload(AsyncClientStreamingCall<byte[], byte[]> upload)
    {
        try
        {
            call.Receive(new IncomingFrame { Headers = await upload.ResponseHeadersAsync.ConfigureAwait(false) }, 0);
            var reply = await upload.ResponseAsync.ConfigureAwait(false);
            call.Receive(IncomingFrame.Reply(call.Id, reply) with { Trailers = upload.GetTrailers() }, PrefixBytes + reply.Length);
        }
        catch (Exception error)
        {
            await session.Fail(call, error).ConfigureAwait(false);
        }
    }

    private async Task ReadAll(Task<Metadata> pendingHeaders, IAsyncStreamReader<byte[]> reader, Func<Metadata> trailers)
    {
        _unread = new SendWindow();
        try
        {
            var headers = await pendingHeaders.ConfigureAwait(false);
            if (!RefusalMarker.IsRefusal(headers))
            {
                call.Receive(new IncomingFrame { Headers = headers }, 0);
            }

            while (await reader.MoveNext(CancellationToken.None).ConfigureAwait(false))
            {
                var room = _unread.Spend(reader.Current.Length);
                call.Receive(new IncomingFrame { Payload = reader.Current }, PrefixBytes + reader.Current.Length);
                await room.ConfigureAwait(false);
            }

            call.Receive(new IncomingFrame { Status = Status.DefaultSuccess, Trailers = trailers() }, 0);
        }
        catch (Exception error)
        {
            await session.Fail(call, error).ConfigureAwait(false);
        }
    }

    private async Task WriteAll(IClientStreamWriter<byte[]> writer)
    {
        // The call's window bounds it.
        _requests = Channel.CreateUnbounded<byte[]>(new() { SingleReader = true });
        try
        {
            await foreach (var request in _requests.Reader.ReadAllAsync().ConfigureAwait(false))
            {
                await writer.WriteAsync(request).ConfigureAwait(false);
                call.Window!.Grant(SendWindow.CostOf(request.Length));
            }

            await writer.CompleteAsync().ConfigureAwait(false);
        }
        catch (Exception error) when (error is RpcException or InvalidOperationException or OperationCanceledException)
        {
            // The call has ended, and its reading side says how.
        }
    }
}
