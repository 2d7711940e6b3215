namespace Game.Scenarios;

[Description("A standing dedicated server that plays whatever it is handed. It supports MatchBacklog.")]
public sealed class MatchHost : GameScenario
{
    public const string Queue = "tournament";

    private DedicatedServer _server = null!;

    [ScenarioOption("How long a match lasts.")]
    public TimeSpan MatchLength { get; set; } = TimeSpan.FromMilliseconds(500);

    public override Task SetUp(ISwarmAgent swarm)
    {
        _server = SpawnServer();
        return _server.Register(Queue);
    }

    public override async Task Run(ISwarmAgent swarm)
    {
        // Having no match for a while is no fault of a server's, so this wait may time out.
        if (_server.Hosting.Match is not null || !(await _server.Hosting.Subscription.ListenOnceUntil(IsMatch, MatchLength)).TimedOut)
        {
            await _server.PlayMatch(MatchLength);
        }
    }

    private static bool IsMatch(HostingUpdate update) => update.Assigned is not null;
}
