using Swarm.Abstractions;
using Swarm.Bots.Instrumentation;

namespace Swarm.Bots.Waits;

/// <summary>A pending <c>WaitUntil</c>.</summary>
internal sealed class StateWait(IWaitOwner owner, Func<bool> condition, TimeSpan? timeout, Operation operation)
    : Wait<bool>(owner, operation, timeout, new WaitStakes(owner.Silence, mustSucceed: true))
{
    private static readonly OperationNames Names = OperationNames.ForWaits("Until");

    private int _pushes;
    private object? _lastPush;

    public static Task Begin(IWaitOwner owner, Func<bool> condition, TimeSpan? timeout, string description)
    {
        var wait = new StateWait(owner, condition, timeout, Names.Get(description));
        wait.Arm();
        owner.StateWaits.Add(wait);
        wait.Check(wait.Now);
        return wait.Task;
    }

    /// <summary>Checks every wait of the instance after a push to any of its bots.</summary>
    public static void CheckAll(IWaitOwner owner, object? push, long arrivedAt)
    {
        foreach (var wait in owner.StateWaits.Snapshot)
        {
            wait._pushes++;
            wait._lastPush = push;
            wait.Check(arrivedAt);
        }
    }

    protected override void Detach() => Owner.StateWaits.Remove(this);

    protected override void OnTimeout()
    {
        // A reply or a timer may have changed the state, with no push to prompt a check.
        Check(Now);
        if (!HasEnded)
        {
            SetException(EndByTimeout(_pushes == 0
                ? "No push came."
                : $"It was still false after {PushText.Count(_pushes)}, the last being {PushText.Show(Owner, _lastPush)}"));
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
