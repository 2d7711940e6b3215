using Grpc.Core;
using Swarm.Abstractions;
using Swarm.Transport.Connections;

namespace Swarm.Transport.Calls;

/// <summary>A unary or client-streaming call: one sample, from its start to the arrival of its status.</summary>
internal sealed class SingleReplyCall<TResponse>(Session session, IMethod method, Marshaller<TResponse> marshaller)
    : ClientCall(session, method)
    where TResponse : class
{
    private readonly TaskCompletionSource<TResponse> _completion = new();
    private TResponse? _reply;

    public Task<TResponse> Reply => _completion.Task;

    protected override object Parse(in IncomingFrame frame) => frame.Read(marshaller);

    protected override (MessageKind Kind, string? Name) Identify(in IncomingFrame frame) =>
        (MessageKind.Reply, frame.IsWholeReply || frame.Status is not null ? Operation.Name : null);

    protected override void Take(in Arrival arrival, long injected)
    {
        var frame = arrival.Frame;
        BytesReceived += arrival.WireBytes;
        InjectedIn = injected;
        if (frame.Message is not null && _reply is not null)
        {
            Abandon(new Ending(StatusCode.Internal, Outcome.Error, "The server sent more than one reply"));
            return;
        }

        _reply ??= (TResponse?)frame.Message;
        if ((frame.IsWholeReply ? Status.DefaultSuccess : frame.Status) is { } status)
        {
            ArrivedHeaders ??= frame.Headers;
            var lacksReply = status.StatusCode == StatusCode.OK && _reply is null;
            Finish(Ending.Of(lacksReply ? new(StatusCode.Internal, "The server sent no reply") : status), frame.Trailers);
        }
        else if (ArrivedHeaders is null)
        {
            ArrivedHeaders = frame.Headers ?? Metadata.Empty;
            Bot.Inbox.Post(DeliverHeaders);
        }
    }

    protected override void DeliverEnd(Ending ending, Outcome outcome)
    {
        if (Error is not null)
        {
            Report(EndedAt, outcome, Error, ending.ErrorCode, null);
            DeliverHeaders();
            _completion.SetException(Error);
            return;
        }

        var inside = Session.Runtime.Classifier.ErrorIn(_reply!, Operation, Bot);
        Report(EndedAt, inside is null ? Outcome.Ok : Bot.Judge(Outcome.Error, inside.Value.Code), inside?.Error, inside?.Code, _reply);
        DeliverHeaders();
        _completion.SetResult(_reply!);
    }
}
