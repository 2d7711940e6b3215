using System.Runtime.CompilerServices;
using Grpc.Core;
using Swarm.Abstractions;

namespace Swarm.Transport.Sessions;

/// <summary>A unary or client-streaming call: one sample, from its start to the arrival of its status.</summary>
internal sealed class SingleReplyCall<TResponse>(Session session, IMethod method, Marshaller<TResponse> marshaller)
    : ClientCall(session, method)
    where TResponse : class
{
    // A TaskCompletionSource would be one more object around the same task.
    private readonly AsyncTaskMethodBuilder<TResponse> _completion = NewCompletion();
    private TResponse? _reply;

    public Task<TResponse> Reply => _completion.Task;

    protected override object Parse(in IncomingFrame frame) => frame.Read(marshaller);

    protected override (MessageKind Kind, string? Name) Identify(in IncomingFrame frame) =>
        (MessageKind.Reply, frame.IsWholeReply || frame.Status is not null ? Operation.Name : null);

    protected override void Take(in Arrival arrival, long injected)
    {
        var frame = arrival.Frame;
        BytesReceived += arrival.WireBytes;
        CountDelayOfReply(injected);
        if (frame.Message is not null && _reply is not null)
        {
            Abandon(new Ending(EndingKind.Failed, "The server sent more than one reply"));
            return;
        }

        _reply ??= (TResponse?)frame.Message;
        if ((frame.IsWholeReply ? Status.DefaultSuccess : frame.Status) is { } status)
        {
            ArrivedHeaders ??= frame.Headers;
            var lacksReply = status.StatusCode == StatusCode.OK && _reply is null;
            Conclude(lacksReply ? new(StatusCode.Internal, "The server sent no reply") : status, frame.Trailers);
        }
        else if (ArrivedHeaders is null)
        {
            ArrivedHeaders = frame.Headers ?? Metadata.Empty;
            Bot.Post(DeliverHeaders);
        }
    }

    protected override void DeliverEnd(Ending ending)
    {
        var errorInReply = Error is null ? Session.Runtime.Classifier.ErrorIn(_reply!, Operation, Bot) : null;
        TagStatus(ending);
        Report(Error is null ? _reply : null, errorInReply);
        DeliverHeaders();
        if (Error is null)
        {
            _completion.SetResult(_reply!);
        }
        else
        {
            _completion.SetException(Error);
        }
    }

    // Once it has its task, all copies of the builder complete that one.
    private static AsyncTaskMethodBuilder<TResponse> NewCompletion()
    {
        var builder = AsyncTaskMethodBuilder<TResponse>.Create();
        _ = builder.Task;
        return builder;
    }
}
