namespace Game.Scenarios;

[Description("One GET of the target an iteration, which must answer 2xx. It suits any web server.")]
public sealed class HttpGet : GameScenario
{
    private HttpClient _http = null!;

    public override Task SetUp(ISwarmAgent swarm)
    {
        _http = SpawnClient().Connection.Http;
        return Task.CompletedTask;
    }

    public override async Task Run(ISwarmAgent swarm)
    {
        using var response = await _http.GetAsync(_http.BaseAddress);
        response.EnsureSuccessStatusCode();
    }
}
