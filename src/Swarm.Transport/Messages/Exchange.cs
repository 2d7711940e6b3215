using Swarm.Abstractions;
using Swarm.Transport.Calls;
using Swarm.Transport.Configuration;

namespace Swarm.Transport.Messages;

/// <summary>A message whose sender waits: a request for its answer, or a send for room on the line. An ordinary send needs none.</summary>
internal abstract class Exchange(BotWire bot, Operation operation, PendingCalls calls, TimeSpan timeout)
    : TimedOperation(bot, operation), IPendingCall
{
    public long Id { get; set; }

    public long Deadline { get; private set; }

    /// <summary>Whether it has come out of the bot's own network, so that the server may have seen it.</summary>
    public bool HasLeft { get; set; }

    public void Open(object message, int bytes, string connectionId)
    {
        BytesSent = bytes;
        Begin(message, bytes, connectionId);
        Deadline = timeout == Timeout.InfiniteTimeSpan ? long.MaxValue : Bot.Time.After(Start, timeout);
        calls.Add(this);
    }

    public override void Abandon(Ending ending)
    {
        if (calls.Remove(this))
        {
            Finish(ending);
        }
    }

    public void Expire() => Abandon(new Ending(
        EndingKind.TimedOut,
        $"{(Operation.Kind == OperationKind.Send ? "The server did not read it" : "No answer")} within {Durations.Text(timeout)}"));

    /// <summary>Stops the clock with a success, unless it has ended. Whoever gets true has it delivered.</summary>
    public bool TrySucceed(long arrivedAt) => calls.Remove(this) && TryEnd(Ending.Ok, arrivedAt);
}
