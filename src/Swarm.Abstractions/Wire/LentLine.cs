namespace Swarm.Abstractions;

/// <summary>
/// The way through a bot's faults for a connection that a client library reads and writes. The library's calls and pushes that come
/// through it are not delayed a second time.
/// </summary>
public sealed class LentLine
{
    private readonly BotContext _bot;
    private readonly string _name;
    private FaultLane? _uplink;
    private FaultLane? _downlink;
    private DatagramLane? _datagramsUp;
    private DatagramLane? _datagramsDown;

    /// <param name="bot">Whose connection it is.</param>
    /// <param name="name">What holds and delays know its bytes by, for as long as the bot has named no call or push of a library.</param>
    public LentLine(BotWire bot, string name)
    {
        (_bot, _name) = (bot.Context, name);
        _bot.WasAskedForFaults = true;
    }

    /// <summary>Says that a library was made to wait this long for a connect that it took to be over, in timestamp units.</summary>
    public void NoteLateConnect(long injectedDelay) => _bot.Lent.NoteConnected(injectedDelay);

    /// <summary>Lets bytes travel, in order with those before them. One caller at a time may use each direction.</summary>
    /// <param name="kind"><see cref="MessageKind.Request"/> for what the library writes; any other for what it reads.</param>
    /// <param name="bytes">How many; zero for the end of the stream.</param>
    /// <returns>Completes when they come out of the network, and never if the bot ends before that.</returns>
    public Task Pass(MessageKind kind, int bytes)
    {
        if (_bot.Network is not { } network)
        {
            return Task.CompletedTask;
        }

        if (kind == MessageKind.Request)
        {
            _bot.Lent.NoteWrite();
        }

        // A library may block for the next piece as soon as it has this one, so it must not go on in the thread that moves the lane.
        var arrived = new TaskCompletionSource(TaskCreationOptions.RunContinuationsAsynchronously);
        var lane = kind == MessageKind.Request ? _uplink ??= new(network) : _downlink ??= new(network);
        lane.Pass(kind, bytes > 0 ? _name : null, bytes, new Exposure(1, !_bot.NamesLibraryMessages), delay =>
        {
            _bot.Lent.NoteArrived(kind, delay);
            arrived.SetResult();
        });
        return arrived.Task;
    }

    /// <summary>Lets a datagram travel. One caller at a time may use each direction.</summary>
    /// <param name="kind"><see cref="MessageKind.Request"/> for what the library sends; any other for what it receives.</param>
    /// <param name="bytes">Its size.</param>
    /// <param name="arrive">Called for each copy that comes out of the network, which may be none. It must not throw.</param>
    public void PassDatagram(MessageKind kind, int bytes, Action arrive)
    {
        if (_bot.Network is not { } network)
        {
            arrive();
            return;
        }

        if (kind == MessageKind.Request)
        {
            _bot.Lent.NoteWrite();
        }

        var lane = (kind == MessageKind.Request ? ref _datagramsUp : ref _datagramsDown) ??= network.Faults.OpenDatagramLane(kind);
        lane.Disturb(() => lane.Delay.Pass(kind, _name, bytes, new Exposure(1, !_bot.NamesLibraryMessages), delay =>
        {
            _bot.Lent.NoteArrived(kind, delay);
            arrive();
        }));
    }

    /// <summary>Lets the datagrams that the library has sent arrive with no more delay. Completes when they have.</summary>
    public Task FlushDatagrams() => _datagramsUp?.Delay.Flush() ?? Task.CompletedTask;
}
