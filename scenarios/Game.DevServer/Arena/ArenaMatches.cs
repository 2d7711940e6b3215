using System.Collections.Concurrent;
using System.Net;
using Game.Protocol.Realtime;
using Google.Protobuf;

namespace Game.DevServer.Arena;

/// <summary>Who sits in which match. Any thread may reserve a seat; the rest belongs to the arena's own thread.</summary>
internal sealed class ArenaMatches(TimeProvider time)
{
    private readonly ConcurrentDictionary<string, Seat> _reserved = new();
    private readonly Dictionary<SocketAddress, Seat> _players = [];
    private readonly List<ArenaMatch> _matches = [];

    public IReadOnlyList<ArenaMatch> All => _matches;

    public string Reserve()
    {
        if (_reserved.Count + _players.Count >= Limits.ArenaPlayers)
        {
            throw new RefusedException(StatusCode.ResourceExhausted, $"All {Limits.ArenaPlayers} seats of the arena are taken.");
        }

        var seat = new Seat(time.GetTimestamp());
        _reserved[seat.Token] = seat;
        return seat.Token;
    }

    /// <summary>Anyone can send anything to a UDP port, so what is no player's message is ignored.</summary>
    public void Take(ReadOnlySpan<byte> datagram, SocketAddress from)
    {
        try
        {
            var opcode = datagram.IsEmpty ? Opcode.Unspecified : (Opcode)datagram[0];
            var seat = _players.GetValueOrDefault(from);
            seat?.HeardAt = time.GetTimestamp();
            switch (opcode)
            {
                case Opcode.Join when _reserved.TryRemove(Join.Parser.ParseFrom(datagram[1..]).Token, out var reserved):
                    // The port may have been that of a player whose goodbye was lost.
                    seat?.HasLeft = true;
                    Admit(reserved, from);
                    break;
                case Opcode.Input:
                    seat?.Apply(Input.Parser.ParseFrom(datagram[1..]));
                    break;
                case Opcode.Leave:
                    seat?.HasLeft = true;
                    break;
            }
        }
        catch (InvalidProtocolBufferException)
        {
        }
    }

    /// <summary>Frees the seats of those who have left, fallen silent or never come, and ends the matches that are empty.</summary>
    public void Sweep()
    {
        foreach (var (token, _) in _reserved.Where(ticket => IsFree(ticket.Value)))
        {
            _reserved.TryRemove(token, out _);
        }

        foreach (var (address, _) in _players.Where(player => IsFree(player.Value)))
        {
            _players.Remove(address);
        }

        _matches.ForEach(match => match.Seats.RemoveAll(IsFree));
        _matches.RemoveAll(static match => match.Seats.Count == 0);
    }

    private bool IsFree(Seat seat) => seat.HasLeft || time.GetElapsedTime(seat.HeardAt) > Limits.ArenaPatience;

    private void Admit(Seat seat, SocketAddress from)
    {
        var match = _matches.Find(static match => match.Seats.Count < Limits.ArenaSeats);
        if (match is null)
        {
            _matches.Add(match = new ArenaMatch());
        }

        // The socket writes the next sender's address over this one.
        seat.Address = new SocketAddress(from.Family, from.Size);
        from.Buffer[..from.Size].CopyTo(seat.Address.Buffer);
        seat.HeardAt = time.GetTimestamp();
        _players[seat.Address] = seat;
        match.Seats.Add(seat);
    }
}
