using Game.Protocol.Realtime;
using Google.Protobuf;

namespace Game.Bots;

public interface IArenaBotModule : IBotModule
{
    StreamSubscription<Snapshot> Snapshots { get; }

    /// <summary>Gets a ticket from the meta-game and joins a match with it. From then on the player steers, 30 times a second.</summary>
    Task Join();

    /// <summary>Does nothing if the player is in no match.</summary>
    Task Leave();
}

internal sealed class ArenaBotModule : BotClientModuleBase<ArenaService.ArenaServiceClient>, IArenaBotModule
{
    private static readonly TimeSpan JoinAgainAfter = TimeSpan.FromMilliseconds(200);

    private readonly BotConnection _connection;
    private readonly InputTracker _inputs;
    private MessageConnection<IMessage, Snapshot>? _match;
    private IDisposable? _ticks;

    public ArenaBotModule(BotRuntime runtime, BotConnection connection)
        : base(runtime)
    {
        _connection = connection;
        Snapshots = new(runtime);
        Snapshots.TrackSequence(snapshot => snapshot.Tick);
        _inputs = Snapshots.TrackInputs(snapshot => snapshot.LastInput);
    }

    public StreamSubscription<Snapshot> Snapshots { get; }

    public async Task Join()
    {
        var ticket = await Client.EnterAsync(new());
        var match = _match = await _connection.To(new Uri(ticket.Address)).Open(new ArenaCodec());
        Snapshots.Start(match);

        // The request or its answer may be lost, so it is repeated until the match shows.
        var joined = Snapshots.ListenOnceUntil(_ => true, description: "first").ThrowIfTimeout();
        while (!joined.IsCompleted)
        {
            await match.Send(new Join { Token = ticket.Token });
            await Task.WhenAny(joined, Task.Delay(JoinAgainAfter, Runtime.Time));
        }

        await joined;
        _ticks = Runtime.Tick(perSecond: 30, tick =>
        {
            var input = new Input { Number = (uint)tick + 1, Dx = Runtime.Random.Next(-1, 2), Dy = Runtime.Random.Next(-1, 2) };
            _inputs.Sent(input.Number);
            return match.Send(input);
        });
    }

    public async Task Leave()
    {
        _ticks?.Dispose();
        Snapshots.Stop();
        if (_match is { IsOpen: true } match)
        {
            await match.Send(new Leave());
            await match.Close();
        }
    }
}
