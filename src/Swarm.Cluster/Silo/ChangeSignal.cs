namespace Swarm.Cluster.Silo;

/// <summary>Lets a reentrant grain's calls wait for a change.</summary>
internal sealed class ChangeSignal
{
    private TaskCompletionSource? _next;

    public async Task Wait(TimeSpan atMost)
    {
        _next ??= new TaskCompletionSource(TaskCreationOptions.RunContinuationsAsynchronously);
        await _next.Task.WaitAsync(atMost)
            .ConfigureAwait(ConfigureAwaitOptions.ContinueOnCapturedContext | ConfigureAwaitOptions.SuppressThrowing);
    }

    public void Announce()
    {
        _next?.SetResult();
        _next = null;
    }
}
