using System.Net;

namespace Game.Scenarios;

[Description("5,000 visitors, up to 4,000 at once, sign up and read their profile over REST. Bottleneck: Server:UncachedStore.")]
[Load(Stages = ["10s:4000", "30s:4000"], Iterations = 5000)]
[Threshold("POST /users errors < 1%")]
[Threshold("GET /users/{id} errors < 1%")]
[Threshold("GET /users/{id} p99 < 1s")]
public sealed class SignUpAndRead : GameScenario
{
    [ScenarioOption("How often a visitor reads the profile.")]
    [Range(1, 1000)]
    public int Reads { get; set; } = 10;

    [ScenarioOption("The pause before each read, and before another try at signing up.")]
    public TimeSpan Pause { get; set; } = TimeSpan.FromSeconds(1);

    public override async Task Run(ISwarmAgent swarm)
    {
        var browser = SpawnClient("browser");
        var name = $"visitor-{swarm.Iteration}";

        PlayerId? player;
        while ((player = await UnlessBusy(browser.Web.SignUp(name, "correct horse"))) is null)
        {
            await swarm.Think(Pause);
        }

        for (var i = 0; i < Reads; i++)
        {
            await swarm.Think(Pause);
            if (await UnlessBusy(browser.Web.GetUser(player)) is { } user)
            {
                Assert.That(user.Name, Is.EqualTo(name));
            }
        }
    }

    // A visitor shrugs off a 503 and carries on. Swarm has counted it all the same, and the thresholds judge it.
    private static async Task<T?> UnlessBusy<T>(Task<T> request)
        where T : class
    {
        try
        {
            return await request;
        }
        catch (HttpRequestException error) when (error.StatusCode == HttpStatusCode.ServiceUnavailable)
        {
            return null;
        }
    }
}
