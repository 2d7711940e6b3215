namespace Game.Scenarios;

[Description("6,500 matches are queued at once for 200 dedicated servers. Bottlenecks: Server:FewMatchWorkers, Server:StuckMatches.")]
[Load(Iterations = 1, Grace = "1m")]
[SupportedBy(typeof(MatchHost), Instances = 200)]
[Threshold("matches waiting last < 1")]
[Threshold("matches stuck last < 1")]
public sealed class MatchBacklog : GameScenario
{
    private static readonly TimeSpan PollInterval = TimeSpan.FromMilliseconds(250);

    [ScenarioOption("How many matches to queue.")]
    [Range(1, 100_000)]
    public int Matches { get; set; } = 6500;

    [ScenarioOption("How long the backend has to get through them.")]
    public TimeSpan Deadline { get; set; } = TimeSpan.FromSeconds(30);

    [ScenarioOption("A match that has run for longer counts as stuck.")]
    public TimeSpan StuckAfter { get; set; } = TimeSpan.FromSeconds(5);

    public override async Task Run(ISwarmAgent swarm)
    {
        var admin = SpawnClient("operator").Admin;
        var backlog = new BackendBacklog(swarm.Metrics, "matches");
        var deadline = swarm.Metrics.Now + Deadline;
        await admin.ScheduleMatches(MatchHost.Queue, Matches);

        QueueStatus queue;
        do
        {
            await swarm.Think(PollInterval);
            queue = await admin.GetQueueStatus(MatchHost.Queue, StuckAfter);
            backlog.Report(queue.Waiting, queue.Running, queue.Stuck, queue.Finished);
        }
        while (queue.Waiting + queue.Running > 0 && swarm.Metrics.Now < deadline);
    }
}
