using System.Net;
using Game.Protocol.Realtime;

namespace Game.DevServer.Arena;

/// <summary>One match. Players come and go, and it lasts as long as a seat is taken.</summary>
internal sealed class ArenaMatch
{
    private readonly Snapshot _snapshot = new();

    public List<Seat> Seats { get; } = [];

    /// <summary>Shows each player the match as it is now.</summary>
    public void Tick(Action<Snapshot, SocketAddress> send)
    {
        _snapshot.Tick++;
        _snapshot.Positions.Clear();
        foreach (var seat in Seats)
        {
            _snapshot.Positions.Add(seat.X);
            _snapshot.Positions.Add(seat.Y);
        }

        foreach (var seat in Seats)
        {
            _snapshot.LastInput = seat.LastInput;
            send(_snapshot, seat.Address!);
        }
    }
}
