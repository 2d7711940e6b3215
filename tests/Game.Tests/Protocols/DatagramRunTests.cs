using System.Buffers;
using System.Net;
using System.Net.Sockets;
using System.Text;
using Microsoft.Extensions.DependencyInjection;

namespace Game.Tests.Protocols;

/// <summary>Whole runs on <c>udp://</c>, against a server that answers each datagram with as many as it asks for.</summary>
[FixtureLifeCycle(LifeCycle.InstancePerTestCase)]
public sealed class DatagramRunTests : IDisposable
{
    private readonly UdpClient _server = new(new IPEndPoint(IPAddress.Loopback, 0));
    private readonly DirectoryInfo _results = Directory.CreateTempSubdirectory("swarm");
    private readonly TaskCompletionSource _answered = new();

    public DatagramRunTests() => _ = Task.Run(Serve);

    public void Dispose()
    {
        _server.Dispose();
        _results.Delete(recursive: true);
    }

    [Test]
    public async Task Messages_is_a_subscription_that_begins_with_what_came_before_its_first_use()
    {
        var report = await Run<ListenLate>("-i", "3");

        Assert.That(report.ExitCode, Is.Zero, string.Join(' ', report.Reasons));
        Assert.That(
            report.Operations.Where(row => row.Kind is "send" or "call" or "push").Select(row => (row.Kind, row.Name, row.Count)),
            Is.EquivalentTo([("send", "Order", 3L), ("call", "Order", 3L), ("push", "Item", 9L)]));
    }

    [Test]
    public async Task A_bot_that_only_sends_to_a_closed_port_fails_the_run()
    {
        using var closed = new ClosedUdpPort();
        var report = await RunReport.Of(
            folder => App<SendAndLeave>().Run("run", "SendAndLeave", "-i", "5", "--target", $"{closed.Address}", "--out", folder));

        Assert.That((report.ExitCodeApartFromStalls, report.Iterations.Passed), Is.EqualTo((1, 0L)));
    }

    [Test, Platform("Linux")]
    public async Task Datagrams_that_a_bots_own_socket_drops_make_the_run_invalid()
    {
        var report = await Run<ReadTooSlowly>("-i", "1");

        Assert.That(report.ExitCode, Is.EqualTo(3));
        Assert.That(report.Reasons, Has.Some.Contain("not the server's"));
    }

    [Test]
    public async Task Hunt_finds_what_duplicates_cause_and_repro_repeats_it()
    {
        var target = $"udp://{_server.Client.LocalEndPoint}";
        var hunted = await App<CountItems>()
            .Run("hunt", "CountItems", "--duplicate", "10%", "--target", target, "--out", _results.FullName);
        var found = _results.GetFiles("result.json", SearchOption.AllDirectories).Single().DirectoryName;
        var repeated = await App<CountItems>().Run("repro", found, "--out", Path.Combine(_results.FullName, "again"));

        Assert.That((hunted, repeated, (await Run<CountItems>("-i", "20")).ExitCode), Is.EqualTo((1, 1, 0)));
    }

    [TestCase("--loss", "5%", 3)]
    [TestCase("--network", "wifi", 0)]
    public async Task Loss_that_meets_no_datagram_makes_the_run_invalid_unless_it_is_part_of_a_kind_of_network(
        string flag, string value, int exitCode)
    {
        var report = await RunReport.Of(SharedBackend.Server, $"Ping -i 2 {flag} {value}");

        Assert.That(report.ExitCode, Is.EqualTo(exitCode), string.Join(' ', report.Reasons));
    }

    private SwarmApp App<TScenario>()
        where TScenario : ScenarioBase =>
        new SwarmApp().AddScenario<TScenario>().ConfigureServices(services => services.AddSingleton(_answered));

    private Task<RunReport> Run<TScenario>(params string[] flags)
        where TScenario : ScenarioBase => RunReport.Of(folder => App<TScenario>()
            .Run(["run", typeof(TScenario).Name, .. flags, "--target", $"udp://{_server.Client.LocalEndPoint}", "--out", folder]));

    private async Task Serve()
    {
        while (true)
        {
            UdpReceiveResult order;
            try
            {
                order = await _server.ReceiveAsync();
            }
            catch (SocketException error) when (error.SocketErrorCode == SocketError.ConnectionReset)
            {
                // This is how Windows says that an earlier answer found its bot gone.
                continue;
            }

            var (count, size) = (BitConverter.ToInt32(order.Buffer), BitConverter.ToInt32(order.Buffer, 4));
            for (var number = 1; number <= count; number++)
            {
                await _server.SendAsync(Encoding.ASCII.GetBytes($"{size}:{number}".PadRight(size)), order.RemoteEndPoint);
            }

            _answered.TrySetResult();
        }
    }

    internal sealed record Order(int Count, int Size);

    internal sealed record Item(string Text);

    internal class OrderCodec : MessageCodec<Order, Item>
    {
        public override void Encode(Order message, IBufferWriter<byte> output) =>
            output.Write<byte>([.. BitConverter.GetBytes(message.Count), .. BitConverter.GetBytes(message.Size)]);

        public override Item Decode(ReadOnlyMemory<byte> frame) => new(Encoding.ASCII.GetString(frame.Span).TrimEnd());
    }

    internal sealed class Customer(BotRuntime runtime, BotConnection connection) : BotClientBase(runtime)
    {
        public Task<MessageConnection<Order, Item>> Open(OrderCodec codec = null) => connection.Open(codec ?? new OrderCodec());
    }

    internal sealed class ListenLate : ScenarioBase
    {
        public override async Task Run(ISwarmAgent swarm)
        {
            var shop = await Spawn<Customer>().Open();
            await shop.Send(new(3, 10));
            await shop.Request<Item>(new(1, 20), item => item.Text == "20:1");

            List<string> heard = [];
            shop.Messages.Listen(item => heard.Add(item.Text));
            await shop.Messages.ListenOnceUntil(item => item.Text == "10:1").ThrowIfTimeout();
            await shop.Messages.ListenOnceUntil(item => item.Text == "10:3").ThrowIfTimeout();
            Assert.That(heard, Is.EqualTo(["10:1", "10:2", "10:3"]));
        }
    }

    internal sealed class SendAndLeave : ScenarioBase
    {
        public override async Task Run(ISwarmAgent swarm) => await (await Spawn<Customer>().Open()).Send(new(0, 0));
    }

    internal sealed class CountItems : ScenarioBase
    {
        public override async Task Run(ISwarmAgent swarm)
        {
            var shop = await Spawn<Customer>().Open();
            var last = shop.Messages.ListenOnceUntil(item => item.Text == "10:3").ThrowIfTimeout();
            await shop.Send(new(3, 10));
            await last;
            Assert.That(shop.Messages.MessageCount, Is.EqualTo(3));
        }
    }

    internal sealed class ReadTooSlowly(TaskCompletionSource answered) : ScenarioBase
    {
        public override async Task Run(ISwarmAgent swarm)
        {
            var shop = await Spawn<Customer>().Open(new SlowCodec(answered.Task));
            await shop.Request<Item>(new(300, 60_000));
        }

        // Reads the first datagram only when the server has sent all the others.
        private sealed class SlowCodec(Task answered) : OrderCodec
        {
            public override Item Decode(ReadOnlyMemory<byte> frame)
            {
                answered.Wait(TimeSpan.FromMinutes(1));
                return base.Decode(frame);
            }
        }
    }
}
