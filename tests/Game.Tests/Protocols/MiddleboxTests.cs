using Game.Scenarios;
using Microsoft.Extensions.DependencyInjection;

namespace Game.Tests.Protocols;

/// <summary>The sample behind a real balancer and a real proxy. It needs <c>haproxy</c> and <c>tinyproxy</c> on the PATH.</summary>
[Explicit, Category("External")]
public sealed class MiddleboxTests
{
    [Test]
    public async Task GroupInvite_passes_through_HAProxy()
    {
        await using var haproxy = await StartHAProxy();

        await GameApp.Create().Test<GroupInvite>("--target", $"ws://127.0.0.1:{haproxy.Port}/ws", "-u", "4", "-i", "12");
    }

    [Test]
    public async Task HAProxys_sticky_cookie_keeps_a_bots_calls_and_WebSocket_on_one_node([Values] bool connectsFirst)
    {
        await using var haproxy = await StartHAProxy();
        var target = new Uri($"ws://127.0.0.1:{haproxy.Port}/ws");
        await using var services = new ServiceCollection().AddSwarmBots().AddSwarmTransport(target).BuildServiceProvider();
        await using var first = services.SpawnBot<GameClient>();
        await using var second = services.SpawnBot<GameClient>();

        List<string> nodes = [];
        foreach (var connection in (BotConnection[])[first.Connection, second.Connection])
        {
            foreach (var connects in (bool[])[connectsFirst, !connectsFirst])
            {
                await (connects ? connection.Connect() : connection.Http.GetAsync("/"));
                nodes.Add(await haproxy.Output.ReadLineAsync().WaitAsync(TimeSpan.FromSeconds(30)));
            }
        }

        Assert.That(nodes, Is.EqualTo(["one", "one", "two", "two"]));
    }

    [Test]
    public async Task GroupInvite_passes_through_tinyproxy([Values("ws", "grpc")] string scheme)
    {
        await using var proxy = new ServerProgram();
        var target = scheme == "ws" ? SharedBackend.Server.WebSocket : SharedBackend.Server.Grpc;
        var configuration = $"""
            Listen 127.0.0.1
            Port {proxy.Port}
            ConnectPort {target.Port}
            BasicAuth ada lovelace
            LogFile "{proxy.PathOf("proxy.log")}"
            LogLevel Connect
            """;
        await proxy.Start(configuration, "tinyproxy", "-d", "-c", "server.conf");

        await GameApp.Create().Test<GroupInvite>(
            "--target", $"{target}", "--proxy", $"http://ada:lovelace@127.0.0.1:{proxy.Port}", "-u", "4", "-i", "12");

        Assert.That(File.ReadLines(proxy.PathOf("proxy.log")), Has.Exactly(24).Contains($"CONNECT {target.Authority}"));
    }

    // Both nodes are the one backend, as servers in front of one cluster are. Without a cookie they take turns.
    private static async Task<ServerProgram> StartHAProxy()
    {
        var haproxy = new ServerProgram();
        var configuration = $"""
            global
              maxconn 100
            listen game
              bind 127.0.0.1:{haproxy.Port}
              mode http
              timeout connect 30s
              timeout client 30s
              timeout server 30s
              log stdout format raw daemon
              log-format %s
              option logasap
              option http-ignore-probes
              balance roundrobin
              cookie NODE insert indirect nocache httponly
              server one {SharedBackend.Server.WebSocket.Authority} cookie one
              server two {SharedBackend.Server.WebSocket.Authority} cookie two
            """;
        await haproxy.Start(configuration, "haproxy", "-db", "-f", "server.conf");
        return haproxy;
    }
}
