namespace MyGame.Load;

// What a scenario can do with one feature of the game, and see of it. Swarm times each method, under a name such as Match.Join.
public interface IMatchModule : IBotModule
{
    int Position { get; }

    StreamSubscription<Snapshot> Snapshots { get; }

    Task Join();

    // Completes when the server has applied the move.
    Task MoveTo(int position);

    // Takes a random step 30 times a second, until the bot ends.
    Task StartWandering();
}

// Methods, ticks, push handlers and the scenario take turns on one scheduler, so state needs no lock.
internal sealed class MatchModule : IMatchModule
{
    private static readonly TimeSpan SendAgainAfter = TimeSpan.FromMilliseconds(200);

    private readonly BotRuntime _runtime;
    private readonly BotConnection _connection;
    private readonly InputTracker _inputs;
    private MessageConnection<Input, Snapshot>? _match;
    private Snapshot? _newest;
    private int _lastInput;

    public MatchModule(BotRuntime runtime, BotConnection connection)
    {
        (_runtime, _connection) = (runtime, connection);
        Snapshots = new(runtime);
        Snapshots.Listen(snapshot => _newest = _newest?.Tick > snapshot.Tick ? _newest : snapshot);

        // These two give the figures that a player feels: lost snapshots, gaps, the tick rate, and the delay until an input shows.
        Snapshots.TrackSequence(snapshot => snapshot.Tick);
        _inputs = Snapshots.TrackInputs(snapshot => snapshot.LastInput);
    }

    public int Position => _newest?.Position ?? 0;

    public StreamSubscription<Snapshot> Snapshots { get; }

    private MessageConnection<Input, Snapshot> Match => _match ?? throw new InvalidOperationException("Join a match first.");

    // The server seats a player at their first input.
    public async Task Join()
    {
        _match = await _connection.Open(new MatchCodec());
        Snapshots.Start(_match);
        await MoveTo(0);
    }

    public async Task MoveTo(int position)
    {
        var input = NextInput(position);
        var applied = Snapshots.ListenOnceUntil(snapshot => snapshot.LastInput >= input.Number).ThrowIfTimeout();

        // A datagram may be lost, so it is repeated until a snapshot shows it.
        while (!applied.IsCompleted)
        {
            await Match.Send(input);
            await Task.WhenAny(applied, Task.Delay(SendAgainAfter, _runtime.Time));
        }

        await applied;
    }

    public Task StartWandering()
    {
        _runtime.Tick(perSecond: 30, _ => Match.Send(NextInput(Position + _runtime.Random.Next(-1, 2))));
        return Task.CompletedTask;
    }

    private Input NextInput(int position)
    {
        _inputs.Sent(++_lastInput);
        return new Input(_lastInput, position);
    }
}
