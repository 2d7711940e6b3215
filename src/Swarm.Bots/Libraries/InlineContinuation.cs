using Swarm.Bots.Scheduling;

namespace Swarm.Bots.Libraries;

/// <summary>
/// Runs a callback on the very thread that ends a task. <c>ExecuteSynchronously</c> does not for a task that was made with
/// <see cref="TaskCreationOptions.RunContinuationsAsynchronously"/>, as most libraries' are, but even that one posts to a context at once.
/// </summary>
internal sealed class InlineContinuation : SynchronizationContext
{
    private static readonly InlineContinuation Instance = new();

    /// <param name="task">A library's task.</param>
    /// <param name="callback">It may run under the library's locks, so it must run none of the user's code, and never block.</param>
    public static void After(Task task, Action callback)
    {
        using var installed = BotSynchronizationContext.Install(Instance);
        task.GetAwaiter().OnCompleted(callback);
    }

    public override void Post(SendOrPostCallback d, object? state) => d(state);
}
