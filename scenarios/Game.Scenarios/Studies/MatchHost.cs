namespace Game.Scenarios;

[Description("A standing dedicated server that plays whatever it is handed. It supports MatchBacklog.")]
public sealed class MatchHost : GameScenario
{
    public const string Queue = "tournament";

    private DedicatedServer _server = null!;

    [ScenarioOption("How long a match lasts.")]
    public TimeSpan MatchLength { get; set; } = TimeSpan.FromMilliseconds(500);

    private bool HasMatch => _server.Hosting.Match is not null;

    public override Task SetUp(ISwarmAgent swarm)
    {
        _server = SpawnServer();
        return _server.Register(Queue);
    }

    public override async Task Run(ISwarmAgent swarm)
    {
        // A server may stand idle for as long as the run lasts.
        await Task.WhenAny(_server.WaitUntil(() => HasMatch, Timeout.InfiniteTimeSpan), swarm.UntilStopping());
        if (HasMatch)
        {
            await _server.PlayMatch(MatchLength);
        }
    }
}
