using System.Collections.Concurrent;
using System.Net;
using System.Net.Sockets;
using Swarm.Transport.Datagrams;
using Swarm.Transport.Polling;

namespace Swarm.Transport.Tests.Datagrams;

/// <summary>Both kinds of socket must behave alike, and the runtime's own is the model.</summary>
[TestFixture(true)]
[TestFixture(false)]
[FixtureLifeCycle(LifeCycle.InstancePerTestCase)]
internal sealed class DatagramSocketTests(bool polls) : IDatagramReceiver
{
    private readonly UdpClient _server = new(new IPEndPoint(IPAddress.Loopback, 0));
    private readonly TestBot _bot = new(new Uri("udp://127.0.0.1:9"));
    private readonly BlockingCollection<byte[]> _received = [];
    private Func<byte[], Task> _onDatagram = _ => Task.CompletedTask;
    private DatagramSocket _socket;

    public BotWire Bot => new(_bot.Context);

    [SetUp]
    public void Connect()
    {
        Assume.That(Linux.IsSupported || !polls);
        _socket = Open(_server.Client.LocalEndPoint);
        _server.Client.SendBufferSize = 1 << 20;
    }

    [TearDown]
    public async Task Close()
    {
        _socket?.Close();
        _server.Dispose();
        _received.Dispose();
        await _bot.DisposeAsync();
    }

    public ValueTask Receive(ReadOnlyMemory<byte> datagram)
    {
        var copy = datagram.ToArray();
        var room = _onDatagram(copy);
        _received.Add(copy);
        return new(room);
    }

    [Test]
    public void Datagrams_that_came_together_are_read_whole_and_in_order([Values(1, 2, 3, 32, 33, 100)] int count)
    {
        var random = new Random(count);
        var sent = Enumerable.Range(0, count).Select(index => new byte[index switch { 1 => DatagramCarrier.MaxBytes, 2 => 0, _ => 9 }])
            .ToArray();
        foreach (var datagram in sent)
        {
            random.NextBytes(datagram);
            Say(datagram);
        }

        _ = _socket.ReadInto(this);

        Assert.That(sent.Select(datagram => Next().SequenceEqual(datagram)).ToList(), Is.All.True);
    }

    [Test]
    public void No_datagram_is_missed_however_it_races_with_the_end_of_a_read()
    {
        _ = _socket.ReadInto(this);

        for (var round = 0; round < 2000; round++)
        {
            Say([(byte)round]);
            Assert.That(Next()[0], Is.EqualTo((byte)round));
        }
    }

    [Test]
    public async Task Reading_pauses_until_the_receiver_has_room()
    {
        var room = new TaskCompletionSource();
        _onDatagram = _ => room.Task;
        _ = _socket.ReadInto(this);
        Say([1]);
        Next();

        Say([2]);
        await Waiting.Until(() => _socket.Socket.Available > 0);
        room.SetResult();

        Assert.That(Next(), Is.EqualTo(new byte[] { 2 }));
    }

    [Test]
    public void A_handler_that_blocks_does_not_keep_its_socket_from_being_read()
    {
        using var blocks = new ManualResetEventSlim();
        var released = new TaskCompletionSource();
        _onDatagram = _ =>
        {
            Bot.Post(() =>
            {
                if (!released.Task.IsCompleted)
                {
                    blocks.Set();
                    released.Task.Wait();
                }
            });
            return Task.CompletedTask;
        };
        _ = _socket.ReadInto(this);

        try
        {
            Say([1]);
            Assert.That(blocks.Wait(TimeSpan.FromMinutes(1)));
            Say([2]);
            Assert.That((Next()[0], Next()[0]), Is.EqualTo(((byte)1, (byte)2)));
        }
        finally
        {
            released.SetResult();
        }
    }

    [Test]
    public async Task Closing_ends_the_reading()
    {
        var reading = _socket.ReadInto(this);

        _socket.Close();

        await Assert.ThrowsAsync<SocketException>(() => reading.Soon());
    }

    [Test, Platform("Linux")]
    public async Task A_refusal_that_a_send_is_told_of_is_not_lost()
    {
        using var closed = new ClosedUdpPort();
        _socket.Close();
        _socket = Open(IPEndPoint.Parse(closed.Address.Authority));
        await _socket.Send(new byte[1]);
        await Waiting.Until(() => _socket.Socket.Poll(0, SelectMode.SelectError));

        Assert.That(_socket.TrySend([1]), Is.False);
        var error = await Assert.ThrowsAsync<SocketException>(() => _socket.Send(new byte[1]).AsTask());
        Assert.That(error.SocketErrorCode, Is.EqualTo(SocketError.ConnectionRefused));
    }

    private DatagramSocket Open(EndPoint remote)
    {
        var socket = new Socket(AddressFamily.InterNetwork, SocketType.Dgram, ProtocolType.Udp) { ReceiveBufferSize = 1 << 20 };
        socket.Connect(remote);
        return polls ? new PolledDatagramSocket(socket) : new DatagramSocket(socket);
    }

    private void Say(byte[] datagram) => _server.Client.SendTo(datagram, _socket.Socket.LocalEndPoint);

    private byte[] Next() => _received.TryTake(out var datagram, TimeSpan.FromMinutes(1)) ? datagram : throw new TimeoutException();
}
