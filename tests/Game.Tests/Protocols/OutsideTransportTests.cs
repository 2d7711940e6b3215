using System.Net;
using System.Net.Sockets;
using Microsoft.Extensions.DependencyInjection;
using Swarm.Abstractions;

namespace Game.Tests.Protocols;

/// <summary>Whole runs of <see cref="LineClient"/>, which is built on the public wire seam alone.</summary>
public sealed class OutsideTransportTests
{
    [Test]
    public async Task Its_connects_calls_sends_and_pushes_are_counted_kept_in_order_and_held()
    {
        var report = await Run<Talk>("-i", "3");

        Assert.That(report.ExitCode, Is.Zero, string.Join(' ', report.Reasons));
        Assert.That(
            report.Operations.Where(row => row.Name.Contains("lines", StringComparison.Ordinal))
                .Select(row => (row.Kind, row.Count, row.Expected, row.BytesReceived)),
            Is.EquivalentTo([("connect", 3L, 0L, 0L), ("call", 6L, 3L, 15L), ("send", 3L, 0L, 0L), ("push", 3L, 0L, 9L)]));
    }

    [Test]
    public async Task A_timeout_of_the_scenarios_own_token_fails_the_run_though_it_is_caught()
    {
        var report = await Run<GiveUp>("-i", "1");

        Assert.That((report.ExitCodeApartFromStalls, report["lines/Ask"].Errors), Is.EqualTo((1, 1L)));
    }

    [Test]
    public async Task A_failed_send_fails_the_run_though_nobody_awaits_it()
    {
        var report = await Run<LoseASend>("-i", "1");

        Assert.That((report.ExitCodeApartFromStalls, report["lines/Lost"].Errors), Is.EqualTo((1, 1L)));
    }

    [Test]
    public async Task A_call_that_Stopping_ends_fails_nothing_though_it_is_not_caught()
    {
        var report = await Run<PollUntilStopping>("-u", "1", "-d", "1m");

        Assert.That((report.Iterations.Failed, report.Iterations.Cancelled, report["lines/Ask"].Errors), Is.EqualTo((0L, 1L, 0L)));
    }

    private static async Task<RunReport> Run<TScenario>(params string[] load)
        where TScenario : ScenarioBase
    {
        using var listener = new TcpListener(IPAddress.Loopback, 0);
        listener.Start();
        _ = Task.Run(async () =>
        {
            while (true)
            {
                _ = Serve(await listener.AcceptTcpClientAsync());
            }
        });
        var server = (IPEndPoint)listener.LocalEndpoint;
        return await RunReport.Of(folder => new SwarmApp()
            .AddScenario<TScenario>()
            .ConfigureServices(services => services.AddSingleton(server).AddScoped<LineClient>())
            .Run(["run", typeof(TScenario).Name, .. load, "--target", $"tcp://{server}", "--out", folder]));
    }

    private static async Task Serve(TcpClient client)
    {
        using var reader = new StreamReader(client.GetStream());
        await using var writer = new StreamWriter(client.GetStream()) { AutoFlush = true };
        while (await reader.ReadLineAsync() is { } line)
        {
            await writer.WriteAsync(line.Split(' ') switch
            {
                ["ask", "nothing"] => "",
                ["ask", var answer] => $"{answer}\n",
                _ => $"!{line}\n",
            });
        }
    }

    internal sealed class LineBot(BotRuntime runtime, LineClient lines, BotWire wire, IPEndPoint server) : BotClientBase(runtime)
    {
        public BotWire Wire => wire;

        public LineClient Lines => lines;

        public Task Connect() => lines.Connect(server);
    }

    internal sealed class Talk : ScenarioBase
    {
        public override async Task Run(ISwarmAgent swarm)
        {
            var bot = Spawn<LineBot>();
            await bot.Connect();
            using var hold = bot.Network.HoldNextPush("News");
            bot.Lines.Say("hi");
            var answer = bot.Lines.Ask("yes");
            await hold.Reached;
            Assert.That((answer.IsCompleted, bot.Lines.News.Count), Is.EqualTo((false, 0)));

            hold.Release();
            Assert.That((await answer, bot.Lines.News.Single()), Is.EqualTo(("yes", "!hi")));
            using var expected = bot.ExpectErrors("NO");
            await Assert.ThrowsAsync<IOException>(() => bot.Lines.Ask("no"));
        }
    }

    internal sealed class GiveUp : ScenarioBase
    {
        public override async Task Run(ISwarmAgent swarm)
        {
            var bot = Spawn<LineBot>();
            await bot.Connect();
            using var patience = new CancellationTokenSource(TimeSpan.FromMilliseconds(50));
            await ((Task)bot.Lines.Ask("nothing", patience.Token)).ConfigureAwait(
                ConfigureAwaitOptions.SuppressThrowing | ConfigureAwaitOptions.ContinueOnCapturedContext);
        }
    }

    internal sealed class LoseASend : ScenarioBase
    {
        public override async Task Run(ISwarmAgent swarm)
        {
            var bot = Spawn<LineBot>();
            var send = new TimedOperation(bot.Wire, new(OperationKind.Send, "lines/Lost"));
            send.Begin();
            send.Finish(new Ending(EndingKind.Unreachable, "there is no connection"));
            await bot.Connect();
        }
    }

    internal sealed class PollUntilStopping : ScenarioBase
    {
        public override async Task Run(ISwarmAgent swarm)
        {
            var bot = Spawn<LineBot>();
            await bot.Connect();
            using var linked = CancellationTokenSource.CreateLinkedTokenSource(swarm.Stopping);
            var poll = bot.Lines.Ask("nothing", linked.Token);
            swarm.StopRun("the poll is on its way");
            await poll;
        }
    }
}
