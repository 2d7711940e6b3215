using Game.DevServer;

namespace Game.Protocol;

// Grains and dictionaries are keyed by the bare number.
internal sealed partial class PlayerId
{
    public static implicit operator PlayerId(long value) => new() { Value = value };

    public static implicit operator long(PlayerId? id) =>
        id?.Value ?? throw new RefusedException(StatusCode.InvalidArgument, "The request names no player.");
}
