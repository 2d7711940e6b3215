namespace Game.DevServer.Groups;

/// <summary>The backend's record of a <see cref="Group"/>.</summary>
internal sealed class Party(long id, int seats)
{
    public long Id { get; } = id;

    public int Seats { get; } = seats;

    public List<long> Players { get; } = [];

    public int LargestSize { get; set; }

    public Group ToMessage() => new() { Id = Id, Seats = Seats, Members = { Players.Select(player => (PlayerId)player) } };
}
