using System.Buffers.Binary;
using System.Collections.Concurrent;
using System.Net;
using System.Net.Sockets;

namespace MyGame.Load;

// Stands in for your backend when a run names no target. It shares the bots' process, so its figures say little.
internal sealed class ExampleServer : IAsyncDisposable
{
    private const int TicksPerSecond = 30;
    private const int Wall = 100;

    private readonly UdpClient _socket = new(new IPEndPoint(IPAddress.Loopback, 0));
    private readonly ConcurrentDictionary<IPEndPoint, Seat> _seats = new();
    private readonly CancellationTokenSource _stop = new();
    private readonly Task _running;
    private int _tick;

    private ExampleServer() => _running = Task.WhenAll(Task.Run(ReceiveInputs), Task.Run(SendSnapshots));

    public static Task<LocalBackend> Start(CancellationToken cancellation)
    {
        cancellation.ThrowIfCancellationRequested();
        var server = new ExampleServer();
        return Task.FromResult(new LocalBackend(new Uri($"udp://{server._socket.Client.LocalEndPoint}"), server));
    }

    public async ValueTask DisposeAsync()
    {
        await _stop.CancelAsync();
        await _running.ConfigureAwait(ConfigureAwaitOptions.SuppressThrowing);
        _socket.Dispose();
        _stop.Dispose();
    }

    private async Task ReceiveInputs()
    {
        while (true)
        {
            try
            {
                var datagram = await _socket.ReceiveAsync(_stop.Token);
                Apply(datagram.RemoteEndPoint, datagram.Buffer);
            }
            catch (SocketException error) when (error.SocketErrorCode == SocketError.ConnectionReset)
            {
                // Windows reports in this way that a snapshot went to a player who has left.
            }
        }
    }

    private void Apply(IPEndPoint player, ReadOnlySpan<byte> input)
    {
        if (input.Length != 8)
        {
            return;
        }

        var number = BinaryPrimitives.ReadInt32LittleEndian(input);
        var position = Math.Clamp(BinaryPrimitives.ReadInt32LittleEndian(input[4..]), -Wall, Wall);

        // Input 1 starts afresh, since a new player may get the port of one who has just left.
        if (number == 1 || !_seats.TryGetValue(player, out var seat) || number > seat.LastInput)
        {
            _seats[player] = new Seat(number, position, HeardAtTick: _tick);
        }
    }

    private async Task SendSnapshots()
    {
        using var timer = new PeriodicTimer(TimeSpan.FromSeconds(1.0 / TicksPerSecond));
        var snapshot = new byte[12];
        while (await timer.WaitForNextTickAsync(_stop.Token))
        {
            BinaryPrimitives.WriteInt32LittleEndian(snapshot, ++_tick);
            foreach (var (player, seat) in _seats)
            {
                BinaryPrimitives.WriteInt32LittleEndian(snapshot.AsSpan(4), seat.LastInput);
                BinaryPrimitives.WriteInt32LittleEndian(snapshot.AsSpan(8), seat.Position);
                await _socket.SendAsync(snapshot, player, _stop.Token);

                // UDP has no goodbye, so a player who has been silent for two seconds has left.
                if (_tick - seat.HeardAtTick > 2 * TicksPerSecond)
                {
                    _seats.TryRemove(KeyValuePair.Create(player, seat));
                }
            }
        }
    }

    private sealed record Seat(int LastInput, int Position, int HeardAtTick);
}
