namespace Game.Protocol;

// Protobuf messages compare by value in Equals, but by reference in ==.
public sealed partial class PlayerId
{
    public static bool operator ==(PlayerId? left, PlayerId? right) => Equals(left, right);

    public static bool operator !=(PlayerId? left, PlayerId? right) => !Equals(left, right);
}
