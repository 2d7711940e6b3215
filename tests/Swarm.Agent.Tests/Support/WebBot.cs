namespace Swarm.Agent.Tests.Support;

internal sealed class WebBot(BotRuntime runtime, HttpClient http) : BotClientBase(runtime)
{
    public async Task Get(string path = "")
    {
        using var response = await http.GetAsync(new Uri(path, UriKind.Relative));
        response.EnsureSuccessStatusCode();
    }
}

internal sealed class Get : ScenarioBase
{
    private WebBot _bot;

    public override Task SetUp(ISwarmAgent swarm)
    {
        _bot = Spawn<WebBot>();
        return Task.CompletedTask;
    }

    public override Task Run(ISwarmAgent swarm) => _bot.Get();
}
