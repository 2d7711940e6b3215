namespace Game.DevServer.Accounts;

/// <summary>Hands out ids. A guest is nothing but an id, so a million guests cost no memory.</summary>
internal sealed class PlayerIds
{
    private long _last;

    public long Next() => Interlocked.Increment(ref _last);

    public long Known(long player) => player > 0 && player <= Volatile.Read(ref _last)
        ? player
        : throw new RefusedException(StatusCode.NotFound, $"There is no player {player}.");
}
