using System.Collections.Concurrent;
using System.Net;
using System.Net.Sockets;
using Swarm.Abstractions;

namespace Game.Tests.Protocols;

/// <summary>
/// A transport of an outside author, in a project that sees none of Swarm's internals. It speaks lines of text on TCP: the server
/// answers each <c>ask</c> in turn, and a line that starts with <c>!</c> is a push.
/// </summary>
internal sealed class LineClient(BotWire wire) : IInterruptible, IDisposable
{
    private static readonly Operation ConnectOperation = new(OperationKind.Connect, "connect lines");
    private static readonly Operation AskOperation = new(OperationKind.Call, "lines/Ask");
    private static readonly Operation SayOperation = new(OperationKind.Send, "lines/Say");
    private static readonly Operation NewsOperation = new(OperationKind.Push, "lines/News");

    private readonly TcpClient _socket = new() { NoDelay = true };
    private readonly ConcurrentQueue<Exchange> _unanswered = new();
    private FaultLane _uplink;
    private FaultLane _downlink;

    /// <summary>The pushes so far. It changes only on the bot's scheduler.</summary>
    public List<string> News { get; } = [];

    public async Task Connect(IPEndPoint server)
    {
        var connect = new Exchange(wire, ConnectOperation);
        connect.Begin();
        await _socket.ConnectAsync(server);
        connect.Finish(Ending.Ok);
        await connect.Done.Task;
        wire.Register(this);
        _ = Task.Run(Read);
    }

    public void Say(string line)
    {
        var send = new TimedOperation(wire, SayOperation) { BytesSent = line.Length };
        send.Begin(line, line.Length);
        Write(send, line, () => send.Finish(Ending.Ok));
    }

    public async Task<string> Ask(string question, CancellationToken cancellation = default)
    {
        var call = new Exchange(wire, AskOperation) { BytesSent = question.Length };
        call.Begin(question, question.Length);
        using var link = call.AbandonOn(cancellation);
        _unanswered.Enqueue(call);
        Write(call, $"ask {question}", () => { });
        return await call.Done.Task;
    }

    public void Interrupt(Interruption reason) => Array.ForEach([.. _unanswered], call => call.Abandon(Ending.Of(reason)));

    public void Dispose() => _socket.Dispose();

    private void Write(TimedOperation operation, string line, Action written) =>
        Pass(ref _uplink, MessageKind.Request, operation.Operation, line, delay =>
        {
            operation.InjectedDelay += delay;
            _socket.Client.Send(System.Text.Encoding.UTF8.GetBytes($"{line}\n"));
            written();
        });

    private async Task Read()
    {
        using var reader = new StreamReader(_socket.GetStream());
        while (await reader.ReadLineAsync() is { } line)
        {
            if (line.StartsWith('!'))
            {
                Pass(ref _downlink, MessageKind.Push, NewsOperation, line, delay => HandOver(line, wire.Time.GetTimestamp(), delay));
            }
            else if (_unanswered.TryDequeue(out var call))
            {
                Pass(ref _downlink, MessageKind.Reply, AskOperation, line, delay => call.Answer(line, delay));
            }
        }
    }

    private void HandOver(string push, long arrivedAt, long delay) => wire.Post(() =>
    {
        wire.ReportPush(NewsOperation, push, push.Length, arrivedAt, delay);
        News.Add(push);
    });

    private void Pass(ref FaultLane lane, MessageKind kind, Operation operation, string line, Action<long> arrive)
    {
        if ((lane ??= wire.Faults?.OpenLane()) is null)
        {
            arrive(0);
        }
        else
        {
            lane.Pass(kind, operation.Name, line.Length, arrive);
        }
    }

    private sealed class Exchange(BotWire wire, Operation operation) : TimedOperation(wire, operation)
    {
        private string _reply;

        public TaskCompletionSource<string> Done { get; } = new();

        public void Answer(string reply, long delay)
        {
            (_reply, BytesReceived, InjectedDelay) = (reply, reply.Length, InjectedDelay + delay);
            Finish(reply == "no" ? new Ending(EndingKind.Failed, "the server said no") { Code = "NO" } : Ending.Ok);
        }

        public override void Deliver()
        {
            Report(_reply);
            Done.SetFromTask(Error is null ? Task.FromResult(_reply) : Task.FromException<string>(Error));
        }
    }
}
