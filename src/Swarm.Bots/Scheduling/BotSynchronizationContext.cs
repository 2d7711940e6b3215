using Swarm.Abstractions;

namespace Swarm.Bots.Scheduling;

/// <summary>
/// What a game engine's main thread is to an SDK: callbacks that are posted here run on the instance's scheduler, in order with its pushes.
/// It is current only around a library's code, since an await that captured it would resume later than the wire's order promises.
/// </summary>
internal sealed class BotSynchronizationContext(TaskScheduler scheduler, Inbox inbox) : SynchronizationContext
{
    public static bool IsCurrent => Current is BotSynchronizationContext;

    /// <summary>Makes <paramref name="context"/> current until the result is disposed.</summary>
    public static Installation Install(SynchronizationContext? context)
    {
        var before = new Installation(Current);
        SetSynchronizationContext(context);
        return before;
    }

    public override SynchronizationContext CreateCopy() => this;

    public override void Post(SendOrPostCallback d, object? state) => inbox.Post(() => Invoke(d, state));

    public override void Send(SendOrPostCallback d, object? state)
    {
        if (Current == this || TaskScheduler.Current == scheduler)
        {
            Invoke(d, state);
            return;
        }

        var sent = new Task(() => Invoke(d, state));
        inbox.Post(sent.RunSynchronously);
        sent.GetAwaiter().GetResult();
    }

    private void Invoke(SendOrPostCallback callback, object? state)
    {
        using var installed = Install(this);
        callback(state);
    }

    internal readonly struct Installation(SynchronizationContext? before) : IDisposable
    {
        public void Dispose() => SetSynchronizationContext(before);
    }
}
