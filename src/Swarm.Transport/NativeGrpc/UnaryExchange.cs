using Grpc.Core;
using Swarm.Transport.Buffers;
using Swarm.Transport.Sessions;

namespace Swarm.Transport.NativeGrpc;

/// <summary>A unary call, whose reply and status reach the bot as one frame.</summary>
internal sealed class UnaryExchange(NativeSession session, ClientCall call) : NativeExchange(session, call)
{
    private const int ReadBytes = 2048;

    protected override HttpContent CreateContent(in OutgoingFrame start, string? encoding) =>
        new ByteArrayContent(WriteMessage(start, encoding));

    protected override async Task Run(Task<HttpResponseMessage> sending)
    {
        try
        {
            using var response = await sending.ConfigureAwait(false);
            if (await EndsAtOnce(response).ConfigureAwait(false))
            {
                return;
            }

            var stream = response.Content.ReadAsStream(Cancellation);
            var body = PooledBuffer.Rent();
            while (await stream.ReadAsync(body.GetMemory(ReadBytes), Cancellation).ConfigureAwait(false) is > 0 and var read)
            {
                body.Advance(read);
                if (body.Length - GrpcMessages.PrefixBytes > MaxMessageBytes)
                {
                    throw GrpcMessages.TooLarge(MaxMessageBytes);
                }
            }

            Deliver(body.Written, response);
            body.Return();
        }
        catch (Exception error)
        {
            await Fail(error).ConfigureAwait(false);
        }
    }

    private void Deliver(ReadOnlyMemory<byte> body, HttpResponseMessage response)
    {
        var status = ReadTrailingStatus();
        if (status.StatusCode != StatusCode.OK || body.IsEmpty)
        {
            Call.Receive(new IncomingFrame { Headers = Headers, Status = status, Trailers = Trailers }, body.Length);
            return;
        }

        if (body.Length < GrpcMessages.PrefixBytes || GrpcMessages.LengthIn(body.Span) != body.Length - GrpcMessages.PrefixBytes)
        {
            throw GrpcMessages.Invalid("The reply is not one whole message");
        }

        Call.Receive(IncomingFrame.Reply(Call.Id, GrpcMessages.Read(body, response, MaxMessageBytes, out var rented)), body.Length);
        rented?.Return();
    }
}
