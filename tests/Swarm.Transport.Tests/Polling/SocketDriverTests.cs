using System.Net;
using System.Net.Sockets;
using Swarm.Transport.Polling;

namespace Swarm.Transport.Tests.Polling;

/// <summary>Both drivers must behave alike, and the runtime's own is the model.</summary>
[TestFixture(true)]
[TestFixture(false)]
[FixtureLifeCycle(LifeCycle.InstancePerTestCase)]
internal sealed class SocketDriverTests(bool polls) : IDisposable
{
    // Far more than the buffers of two sockets hold.
    private const int Flood = 32 << 20;

    private readonly ScriptedPeer _peer = new();
    private readonly byte[] _buffer = new byte[16];
    private SocketDriver _driver;

    [SetUp]
    public async Task Connect()
    {
        Assume.That(Linux.IsSupported || !polls);
        _driver = NewDriver();
        await _driver.Connect(IPEndPoint.Parse(_peer.Address().Authority), default).AsTask().Soon();
        await _peer.Accept();
    }

    [TearDown]
    public void Dispose()
    {
        _driver?.Close(resets: true);
        _peer.Dispose();
    }

    [Test]
    public async Task A_write_that_outgrows_the_buffers_waits_and_arrives_whole()
    {
        var (sent, received) = (new byte[Flood], new byte[Flood]);
        new Random(1).NextBytes(sent);

        var write = _driver.Write(sent, default).AsTask();
        Assert.That(write.IsCompleted && OperatingSystem.IsLinux(), Is.False);
        await Task.WhenAll(write, _peer.Stream.ReadExactlyAsync(received).AsTask()).Soon();

        Assert.That(received.AsSpan().SequenceEqual(sent));
    }

    [Test]
    public async Task A_cancelled_read_loses_nothing()
    {
        using var cancel = new CancellationTokenSource();
        var read = Read(cancel.Token);
        await cancel.CancelAsync();
        await Assert.CatchAsync<OperationCanceledException>(() => read);

        await _peer.Write("abc");

        Assert.That(_buffer[..await Read()], Is.EqualTo("abc"u8.ToArray()));
    }

    [Test]
    public async Task An_empty_read_waits_for_bytes_and_leaves_them()
    {
        var read = _driver.Read(default, default).AsTask();
        Assert.That(read.IsCompleted, Is.False);
        await _peer.Write("abc");

        Assert.That((await read.Soon(), await Read()), Is.EqualTo((0, 3)));
    }

    [Test]
    public async Task An_end_that_comes_along_with_the_last_bytes_is_seen()
    {
        await _peer.Write("bye");
        _peer.Stream.Socket.Shutdown(SocketShutdown.Send);

        Assert.That((await Read(), await Read()), Is.EqualTo((3, 0)));
    }

    [Test]
    public async Task A_reset_fails_a_read()
    {
        var read = Read();
        _peer.Stream.Socket.Close(0);

        var error = await Assert.ThrowsAsync<IOException>(() => read);
        Assert.That(((SocketException)error.InnerException).SocketErrorCode, Is.EqualTo(SocketError.ConnectionReset));
    }

    [Test]
    [Platform("Linux", Reason = "Windows takes a write of any size at once.")]
    public async Task Closing_fails_what_is_pending()
    {
        var (read, write) = (Read(), _driver.Write(new byte[Flood], default).AsTask().Soon());

        _driver.Close(resets: true);

        await Assert.ThrowsAsync<IOException>(() => read);
        await Assert.ThrowsAsync<IOException>(() => write);
    }

    [Test]
    public async Task No_reply_is_missed_however_it_races_with_the_read()
    {
        var echo = _peer.Stream.CopyToAsync(_peer.Stream);
        for (var round = 0; round < 2000; round++)
        {
            await _driver.Write(new[] { (byte)round }, default);
            Assert.That((await Read(), _buffer[0]), Is.EqualTo((1, (byte)round)));
        }

        _driver.Socket.Shutdown(SocketShutdown.Send);
        await echo.Soon();
    }

    private SocketDriver NewDriver()
    {
        var socket = new Socket(AddressFamily.InterNetwork, SocketType.Stream, ProtocolType.Tcp);
        return polls ? new PolledSocket(socket) : new PortableSocket(socket);
    }

    private Task<int> Read(CancellationToken cancellation = default) => _driver.Read(_buffer, cancellation).AsTask().Soon();
}
