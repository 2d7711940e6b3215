using System.IO.Pipelines;
using System.Net;
using System.Net.Sockets;
using Microsoft.Extensions.Time.Testing;
using Swarm.Cluster.Protocol;
using Swarm.Cluster.Ssh.Link;
using Swarm.Cluster.Tests.Support;

namespace Swarm.Cluster.Tests.Ssh;

internal sealed class LinkTests
{
    [Test]
    public async Task A_link_closes_after_ten_seconds_without_a_frame()
    {
        var (time, input, heard) = (new FakeTimeProvider(), new Pipe(), new TaskCompletionSource());
        using var link = new FrameLink(Stream.Null, Timing.Silence, time);
        using var other = new FrameLink(input.Writer.AsStream(), Timing.Silence, new FakeTimeProvider());
        link.Listen(input.Reader.AsStream(), _ => heard.SetResult());

        time.Advance(Timing.Silence);
        await other.Send(new Frame(FrameKind.Heartbeat));
        await heard.Task.WaitAsync(Eventually.Limit);
        time.Advance(Timing.Silence);
        Assert.That(link.Closed.IsCompleted, Is.False);

        time.Advance(Timing.Heartbeat);
        Assert.That(await link.Closed.WaitAsync(Eventually.Limit), Is.EqualTo("it fell silent"));
    }

    [Test]
    public async Task A_connection_is_carried_whole_past_one_that_nobody_reads()
    {
        using var ends = new Ends();
        using TcpListener near = Listen(), far = Listen();
        ends.Controller.Destinations[7] = far.LocalEndpoint;
        _ = ends.Machine.Accept(near.Server, 7);
        var data = new byte[8 << 20];
        new Random(1).NextBytes(data);

        using var stuck = new TcpClient("127.0.0.1", ((IPEndPoint)near.LocalEndpoint).Port);
        using var unread = await far.AcceptTcpClientAsync();
        await stuck.GetStream().WriteAsync(data).AsTask().WaitAsync(Eventually.Limit);
        using var client = new TcpClient("127.0.0.1", ((IPEndPoint)near.LocalEndpoint).Port);
        var stream = client.GetStream();
        await stream.WriteAsync(data).AsTask().WaitAsync(Eventually.Limit);
        client.Client.Shutdown(SocketShutdown.Send);
        using (var server = await far.AcceptTcpClientAsync())
        {
            await server.GetStream().CopyToAsync(server.GetStream()).WaitAsync(Eventually.Limit);
        }

        using var echo = new MemoryStream();
        await stream.CopyToAsync(echo).WaitAsync(Eventually.Limit);
        Assert.That(echo.ToArray().AsSpan().SequenceEqual(data));
    }

    [Test]
    public async Task A_machine_reaches_no_port_that_it_was_not_given()
    {
        using var ends = new Ends();
        using var other = Listen();

        await ends.MachineLink.Send(Frame.Json(FrameKind.Open, ((IPEndPoint)other.LocalEndpoint).Port, channel: 1));

        await ends.ControllerLink.Closed.WaitAsync(Eventually.Limit);
        Assert.That(other.Pending(), Is.False);
    }

    [TestCase("../outside")]
    [TestCase("result.json")]
    public void A_returned_file_can_neither_leave_the_run_s_folder_nor_replace_a_file(string name)
    {
        using var scratch = new Scratch();
        File.WriteAllText(Path.Combine(Directory.CreateDirectory(scratch["run"]).FullName, "result.json"), "mine");
        using var files = new ReturnedFiles(scratch["run"]);

        Assert.That(() => files.Begin(name), Throws.Exception);
        Assert.That(Directory.GetFiles(scratch.Root, "*", SearchOption.AllDirectories).Select(File.ReadAllText), Is.EqualTo(["mine"]));
    }

    private static TcpListener Listen()
    {
        var listener = new TcpListener(IPAddress.Loopback, 0);
        listener.Start();
        return listener;
    }

    private sealed class Ends : IDisposable
    {
        private readonly Pipe _up = new();
        private readonly Pipe _down = new();

        public Ends()
        {
            MachineLink = new FrameLink(_up.Writer.AsStream(), Timing.Silence, new FakeTimeProvider());
            ControllerLink = new FrameLink(_down.Writer.AsStream(), Timing.Silence, new FakeTimeProvider());
            (Machine, Controller) = (new Tunnels(MachineLink), new Tunnels(ControllerLink));
            MachineLink.Listen(_down.Reader.AsStream(), Machine.Take);
            ControllerLink.Listen(_up.Reader.AsStream(), Controller.Take);
        }

        public FrameLink MachineLink { get; }

        public FrameLink ControllerLink { get; }

        public Tunnels Machine { get; }

        public Tunnels Controller { get; }

        public void Dispose()
        {
            _up.Writer.Complete();
            _down.Writer.Complete();
            MachineLink.Dispose();
            ControllerLink.Dispose();
        }
    }
}
