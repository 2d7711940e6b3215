using System.Net;
using System.Net.Sockets;
using Swarm.Agent.Tests.Support;

namespace Swarm.Agent.Tests.Running;

internal sealed class RealClientTests : AgentFixture
{
    [Test]
    public void A_retry_is_a_row_of_the_result_and_no_error()
    {
        var requests = 0;
        using var server = new WebServer(context =>
        {
            if (Interlocked.Increment(ref requests) == 2)
            {
                context.Abort();
            }

            return Task.CompletedTask;
        });
        Agent.App.AddScenario<Get>();

        Assert.That(Agent.Run($"run Get -i 3 --target {server.Url}"), Is.Zero, () => Agent.Output);

        var counts = Agent.Result.Operations.ToDictionary(operation => operation.Name, operation => operation.Count);
        Assert.That((counts["GET /"], counts["retry GET /"], counts["connect http"]), Is.EqualTo((3L, 1L, 2L)));
    }

    [Test]
    public async Task A_proxy_of_the_environment_is_not_used()
    {
        using var server = new WebServer(_ => Task.CompletedTask);
        using var proxy = new TcpListener(IPAddress.Loopback, 0);
        proxy.Start();
        var url = $"http://{proxy.LocalEndpoint}";

        using var agent = ChildProcess.Sample(
            "Game.Scenarios",
            ["run", "HttpGet", "--target", server.Url, "--out", Agent.Out],
            ("http_proxy", url), ("all_proxy", url), ("no_proxy", ""), ("NO_PROXY", ""));

        await agent.ExitsWith(0);
        Assert.That(proxy.Pending(), Is.False);
    }
}
