using Game.Scenarios;
using Swarm.Results;

namespace Swarm.Agent.Tests.Verbs;

[Parallelizable(ParallelScope.All), FixtureLifeCycle(LifeCycle.InstancePerTestCase)]
public sealed class CompareVerbTests
{
    private static readonly SwarmApp App = Command.AppOf<HttpGet>();

    [Test]
    public async Task It_shows_each_change_and_exits_with_1_beyond_the_tolerance()
    {
        using var scratch = new Scratch();
        ResultFile.WriteJson(scratch["base.json"], new SyntheticRun { Latency = (_, _) => 20 }.Result());
        ResultFile.WriteJson(scratch["result.json"], new SyntheticRun { Latency = (_, _) => 26 }.Result());

        var compare = new Command(App, "compare", scratch["base.json"], scratch.Root);

        await compare.ExitsWith(1);
        Assert.That(compare.Output, Does.Match(@"p99 +20 ms +26 ms +\+30\.0% +REGRESSED"));
        await new Command(App, "compare", scratch["base.json"], scratch.Root, "--tolerance", "35%").ExitsWith(0);
        await new Command(App, "compare", scratch["base.json"], scratch.Root, "--tolerance", "35").ExitsWith(2);
        await new Command(App, "compare", scratch["missing"], scratch.Root).ExitsWith(2);
    }

    [Test]
    [Explicit, Category("FullSize"), NonParallelizable]
    public async Task Two_runs_of_a_real_server_pass_and_fail_once_it_is_30_percent_slower()
    {
        using var scratch = new Scratch();
        var delay = 40;
        using var server = new WebServer(_ => Task.Delay(delay));
        Task Run(string name) =>
            new Command(App, "run", "HttpGet", "--target", server.Url, "-u", "10", "--warmup", "1s", "-d", "6s", "--out", scratch[name])
                .ExitsWith(0);
        await Run("base");
        await Run("same");
        delay = 52;
        await Run("slower");

        await new Command(App, "compare", scratch["base"], scratch["same"]).ExitsWith(0);
        await new Command(App, "compare", scratch["base"], scratch["slower"]).ExitsWith(1);
    }
}
