using Swarm.Abstractions;
using Swarm.Transport.Calls;

namespace Swarm.Transport.Messages;

/// <summary>A request that waits for the message which its matcher accepts.</summary>
internal sealed class PendingRequest<T>(BotWire bot, Operation operation, PendingCalls calls, TimeSpan timeout, Func<T, bool> isAnswer)
    : Exchange(bot, operation, calls, timeout)
{
    private readonly TaskCompletionSource<T> _answer = new();

    public Task<T> Answer => _answer.Task;

    public CancellationTokenRegistration Cancellation { get; set; }

    public bool IsAnsweredBy(T message)
    {
        try
        {
            return HasLeft && Ending is null && isAnswer(message);
        }
        catch (Exception error)
        {
            Abandon(new Ending(EndingKind.Failed, $"Its matcher threw: {error.Message}", error));
            return false;
        }
    }

    public void Resume(T answer)
    {
        Cancellation.Unregister();
        _answer.SetResult(answer);
    }

    /// <summary>Only for a failure. An answer is delivered in line with the connection's pushes.</summary>
    public override void Deliver()
    {
        Cancellation.Unregister();
        Report();
        _answer.SetException(Error!);
    }
}
