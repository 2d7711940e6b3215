using Swarm.Abstractions;
using Swarm.Bots.Hosting;

namespace Swarm.Bots.Subscriptions;

/// <summary>A pending <see cref="BotRuntime.WaitUntil"/>.</summary>
internal sealed class StateWait(BotRuntime runtime, Func<bool> condition, TimeSpan? timeout, Operation operation)
    : Wait<bool>(runtime, operation, timeout)
{
    private static readonly WaitNames Names = new("Until");

    private int _pushes;
    private object? _lastPush;

    public static Task Begin(BotRuntime runtime, Func<bool> condition, TimeSpan? timeout, string description)
    {
        var wait = new StateWait(runtime, condition, timeout, Names.Get(description));
        wait.Arm();
        (runtime.Host.StateWaits ??= new()).Add(wait);
        wait.Check(runtime.Time.GetTimestamp());
        return wait.Task;
    }

    /// <summary>Checks every wait of the instance after a push to any of its bots.</summary>
    public static void CheckAll(BotHost host, object? push, long arrivedAt)
    {
        foreach (var wait in host.StateWaits?.Snapshot ?? [])
        {
            wait._pushes++;
            wait._lastPush = push;
            wait.Check(arrivedAt);
        }
    }

    protected override void Detach() => Runtime.Host.StateWaits?.Remove(this);

    protected override void OnTimeout()
    {
        // A reply or a timer may have changed the state, with no push to prompt a check.
        Check(Runtime.Time.GetTimestamp());
        if (!HasEnded)
        {
            SetException(EndByTimeout(_pushes == 0
                ? "No push came."
                : $"It was still false after {PushText.Count(_pushes)}, the last being {PushText.Show(Runtime, _lastPush)}"));
        }
    }

    private void Check(long timestamp)
    {
        try
        {
            if (!HasEnded && condition() && End(Outcome.Ok, timestamp))
            {
                SetResult(true);
            }
        }
        catch (Exception error)
        {
            Fail(error);
        }
    }
}
