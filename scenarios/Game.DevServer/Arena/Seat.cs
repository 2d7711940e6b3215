using System.Net;
using System.Security.Cryptography;
using Game.Protocol.Realtime;

namespace Game.DevServer.Arena;

/// <summary>One player's place in a match, from the ticket until the player leaves.</summary>
internal sealed class Seat(long heardAt)
{
    private const int FieldSize = 1000;

    public string Token { get; } = RandomNumberGenerator.GetHexString(32);

    /// <summary>Null until the player has joined.</summary>
    public SocketAddress? Address { get; set; }

    public long HeardAt { get; set; } = heardAt;

    public bool HasLeft { get; set; }

    public uint LastInput { get; private set; }

    public int X { get; private set; }

    public int Y { get; private set; }

    public void Apply(Input input)
    {
        if (input.Number > LastInput)
        {
            LastInput = input.Number;
            X = Math.Clamp(X + Math.Sign(input.Dx), -FieldSize, FieldSize);
            Y = Math.Clamp(Y + Math.Sign(input.Dy), -FieldSize, FieldSize);
        }
    }
}
