using Swarm.Abstractions;
using Swarm.Bots.Errors;
using Swarm.Bots.Instrumentation;
using Swarm.Bots.Waits;

namespace Swarm.Bots.Subscriptions;

/// <summary>A pending <see cref="StreamSubscription{T}.ListenOnceUntil"/>.</summary>
internal sealed class PushWait<T>(StreamSubscription<T> subscription, Func<T, bool> predicate, TimeSpan? timeout, Operation operation)
    : Wait<WaitResult<T>>(subscription.Runtime, operation, timeout, subscription.NewQuestion())
{
    private static readonly OperationNames Names = OperationNames.ForWaits(typeof(T).Name);

    private readonly long _armedAfter = subscription.MessageCount;
    private bool _matched;

    public static Task<WaitResult<T>> Begin(
        StreamSubscription<T> subscription, Func<T, bool> predicate, TimeSpan? timeout, string description)
    {
        var wait = new PushWait<T>(subscription, predicate, timeout, Names.Get(description));
        wait.Arm();
        subscription.Waits.Add(wait);
        return wait.Task;
    }

    /// <summary>Tests every wait before it resumes any, since one that resumes may change what the others' predicates read.</summary>
    public static void Offer(PushWait<T>[] waits, in ObservedEvent<T> push)
    {
        foreach (var wait in waits)
        {
            wait.Test(push.Message);
        }

        foreach (var wait in waits)
        {
            if (wait._matched && wait.End(Outcome.Ok, push.Timestamp, message: push.Message))
            {
                wait.SetResult(new WaitResult<T>(push));
            }
        }
    }

    protected override void Detach() => subscription.Waits.Remove(this);

    protected override void OnTimeout()
    {
        var missed = subscription.Recent?.FindMissed(_armedAfter, predicate);
        SetResult(new WaitResult<T>(EndByTimeout(Explain(missed), missed)));
    }

    private void Test(T message)
    {
        try
        {
            _matched = !HasEnded && predicate(message);
        }
        catch (Exception error)
        {
            Fail(error);
        }
    }

    private string Explain(MissedPushes? missed)
    {
        if (missed?.EarlierMatch is { } earlier)
        {
            return "A push that matches came before the wait began; create the wait before the call that causes it: "
                + PushText.Show(Owner, earlier);
        }

        var later = subscription.MessageCount - _armedAfter;
        return later > 0 ? $"{PushText.Count(later)} came and did not match: {subscription.Recent?.ShowLater(Owner, _armedAfter)}"
            : subscription.IsActive || Owner.Context.NamesLibraryMessages ? "No push came."
            : "No push came: the subscription was not started, or its stream had ended.";
    }
}
