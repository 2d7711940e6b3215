namespace Swarm.Cluster.TestAgent;

/// <summary>Leaves the thread pool of its process no thread for a while, as a crowd's work does when it has queued up.</summary>
public sealed class Hog : ScenarioBase
{
    [ScenarioOption("For how long.")]
    public TimeSpan Time { get; set; } = TimeSpan.FromSeconds(15);

    public override Task Run(ISwarmAgent swarm)
    {
        // The pool adds a thread or two a second, and each finds one more of these at the head of its queue.
        var over = new CancellationTokenSource();
        for (var queued = 0; queued < 1000; queued++)
        {
            ThreadPool.QueueUserWorkItem(_ => over.Token.WaitHandle.WaitOne());
        }

        Thread.Sleep(Time);
        over.Cancel();
        return Task.CompletedTask;
    }
}
