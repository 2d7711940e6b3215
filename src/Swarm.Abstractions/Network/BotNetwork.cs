using System.Globalization;
using Swarm.Abstractions;

namespace Swarm;

/// <summary>
/// The network between one bot and the backend, on all of the bot's connections. Faults follow from the bot's seed and keep
/// the order of a connection's messages, but for <see cref="Reordering"/>. The time that they add is reported apart from the backend's.
/// </summary>
public sealed class BotNetwork : IInterruptible
{
    internal const double MaxLossBurst = 1000;
    internal const double MaxReordering = 0.5;

    private const int MaxCountedNames = 1000;
    private static readonly TimeSpan MaxDelay = TimeSpan.FromHours(1);
    private static readonly TimeSpan LongestDatagramQueue = TimeSpan.FromSeconds(1);

    private readonly Lock _gate = new();
    private readonly List<NetworkHold> _holds = [];
    private readonly Dictionary<(MessageKind, string), int> _ordinals = [];
    private TaskCompletionSource? _blackHole;
    private FaultNeed _needs;
    private long _uplinkFreeAt;
    private long _downlinkFreeAt;
    private long _readerFreeAt;
    private volatile bool _hasEndedInBlackHole;
    private int _datagramUplinks;
    private int _datagramDownlinks;

    internal BotNetwork(INetworkOwner bot) => (Bot, Faults) = (bot, new WireFaults(this));

    /// <summary>The time added to every round trip, half in each direction. Zero by default, and at most an hour.</summary>
    public TimeSpan Latency
    {
        get;
        set => field = Noted(value, nameof(Latency));
    }

    /// <summary>The most random time added to a round trip on top of <see cref="Latency"/>. Zero by default, and at most an hour.</summary>
    public TimeSpan Jitter
    {
        get;
        set => field = Noted(value, nameof(Jitter));
    }

    /// <summary>The bandwidth in each direction, shared by the bot's connections. Null, the default, is no cap.</summary>
    public long? BytesPerSecond
    {
        get;
        set => field = Noted(value, nameof(BytesPerSecond));
    }

    /// <summary>How fast the bot reads. The rest piles up at the backend, as it does for a stalled client. Null by default.</summary>
    public long? ReadBytesPerSecond
    {
        get;
        set => field = Noted(value, nameof(ReadBytesPerSecond));
    }

    /// <summary>The share of datagrams that is lost in each direction, from 0, the default, to 1. Streams lose nothing.</summary>
    public double Loss
    {
        get;
        set => field = NotedShare(value, nameof(Loss));
    }

    /// <summary>How many datagrams in a row are lost on average, from 1 to 1,000. At 1, the default, each is lost on its own.</summary>
    public double LossBurst
    {
        get;
        set
        {
            field = value is >= 1 and <= MaxLossBurst
                ? value
                : throw new ArgumentOutOfRangeException(nameof(LossBurst), value, "A burst is from 1 to 1,000 datagrams long.");
            Note(string.Create(CultureInfo.InvariantCulture, $"{nameof(LossBurst)} = {value:0.###}"));
        }
    } = 1;

    /// <summary>The share of datagrams that arrives twice, in each direction, from 0, the default, to 1.</summary>
    public double Duplicates
    {
        get;
        set => field = NotedShare(value, nameof(Duplicates));
    }

    /// <summary>
    /// The share of datagrams that the next one overtakes, in each direction, from 0, the default, to 0.5. Each waits up to 100 ms for it.
    /// </summary>
    public double Reordering
    {
        get;
        set => field = NotedShare(value, nameof(Reordering), MaxReordering);
    }

    internal INetworkOwner Bot { get; }

    internal WireFaults Faults { get; }

    /// <summary>How often <see cref="Drop"/> has been called.</summary>
    internal int Drops { get; private set; }

    /// <summary>What the faults that have been asked for need, to have any effect.</summary>
    internal FaultNeed Needs => _needs | (ExtraDelay is null ? FaultNeed.None : FaultNeed.Messages);

    /// <summary>The end of a bot lifts its black hole for whoever waits on it, but must not let a library's goodbye out.</summary>
    internal bool SwallowsDatagrams => _blackHole is not null || _hasEndedInBlackHole;

    /// <summary>Whether any fault but latency and jitter may have kept an answer from the bot.</summary>
    internal bool MayHaveWithheld
    {
        get => field || Loss > 0 || BytesPerSecond is not null || ReadBytesPerSecond is not null || ExtraDelay is not null;
        private set;
    }

    /// <summary>Whether any datagram has entered it.</summary>
    internal bool HadDatagrams => _datagramUplinks + _datagramDownlinks > 0;

    /// <summary>Picks a further delay for each request, reply and push. Called from any thread, one message at a time.</summary>
    internal Func<NetworkMessage, TimeSpan>? ExtraDelay { get; set; }

    /// <summary>Hears of each named message as it enters, under the network's lock. A hold that it sets catches that message.</summary>
    internal Action<NetworkMessage>? Entering { get; set; }

    /// <summary>Called just before <see cref="Drop"/> cuts the connections.</summary>
    internal Action? Dropping { get; set; }

    /// <summary>Completes when the network is not, or no longer, a black hole.</summary>
    internal Task Reachable => _blackHole?.Task ?? Task.CompletedTask;

    /// <summary>Lets nothing through in either direction and tells neither end, until <see cref="Restore"/>.</summary>
    public void BlackHole()
    {
        Interlocked.CompareExchange(ref _blackHole, new(TaskCreationOptions.RunContinuationsAsynchronously), null);
        Ask(FaultNeed.Messages);
        MayHaveWithheld = true;
        Note("black hole");
    }

    /// <summary>Ends a <see cref="BlackHole"/>. What was sent meanwhile arrives on the streams that survived; datagrams are lost.</summary>
    public void Restore()
    {
        Note("network restored");
        Interlocked.Exchange(ref _blackHole, null)?.SetResult();
    }

    /// <summary>
    /// Cuts all of the bot's connections with no goodbye. Pending calls throw as they do on any drop, but count as expected.
    /// </summary>
    public void Drop()
    {
        Drops++;
        Ask(FaultNeed.Sockets);
        Dropping?.Invoke();
        Note("connections dropped");
        Bot.DropConnections?.Invoke();
    }

    /// <summary>Keeps the bot's next request from the backend until it is released. Later ones on its connection wait behind it.</summary>
    /// <param name="name">A part of the call's name, such as <c>AcceptInvite</c>, or null for any.</param>
    public NetworkHold HoldNextRequest(string? name = null) => Hold(MessageKind.Request, name);

    /// <summary>Keeps the next reply from the bot until it is released. All that follows on its connection waits behind it.</summary>
    /// <param name="name">A part of the call's name, or null for any.</param>
    public NetworkHold HoldNextReply(string? name = null) => Hold(MessageKind.Reply, name);

    /// <summary>Keeps the next push from the bot until it is released. All that follows on its connection waits behind it.</summary>
    /// <param name="name">A part of the push's name, such as <c>GroupUpdate.invite</c>, or null for any.</param>
    public NetworkHold HoldNextPush(string? name = null) => Hold(MessageKind.Push, name);

    void IInterruptible.Interrupt(Interruption reason)
    {
        NetworkHold[] holds;
        lock (_gate)
        {
            holds = [.. _holds];
        }

        // A hold that outlived its failed iteration would block the connection for TearDown and for every later iteration.
        Array.ForEach(holds, hold => hold.Abandon());
        if (reason == Interruption.BotEnded)
        {
            _hasEndedInBlackHole = _blackHole is not null;
            Interlocked.Exchange(ref _blackHole, null)?.SetResult();
        }
    }

    /// <summary>When a message that enters the network now comes out, and the hold that it runs into.</summary>
    /// <param name="kind">Its kind, which gives its direction.</param>
    /// <param name="name">Its operation's name, or null for a message of the protocol itself, which only latency delays.</param>
    /// <param name="bytes">Its size.</param>
    /// <param name="exposure">Which faults it meets.</param>
    /// <param name="now">The current timestamp.</param>
    /// <param name="alias">A second name that holds may know it by.</param>
    internal (long Due, NetworkHold? Hold) Plan(
        MessageKind kind, string? name, long bytes, Exposure exposure, long now, string? alias = null)
    {
        lock (_gate)
        {
            ref var freeAt = ref kind == MessageKind.Request ? ref _uplinkFreeAt : ref _downlinkFreeAt;
            var sent = exposure.Legs == 0 ? now : Occupy(ref freeAt, BytesPerSecond, bytes, now);
            if (name is null)
            {
                return (sent + ToTimestamp(Latency / 2 * exposure.Legs), null);
            }

            var message = new NetworkMessage(kind, name, NextOrdinal(kind, name));
            var onLine = (Latency + DrawJitter(message)) / 2 * exposure.Legs;
            if (!exposure.IsSingledOut)
            {
                return (sent + ToTimestamp(onLine), null);
            }

            Entering?.Invoke(message);
            var extra = ExtraDelay?.Invoke(message) ?? TimeSpan.Zero;
            if (extra > TimeSpan.Zero)
            {
                Note(string.Create(CultureInfo.InvariantCulture, $"{message} delayed by {extra.TotalMilliseconds:0.###} ms"));
            }

            return (sent + ToTimestamp(onLine + extra), _holds.Find(hold => hold.TryCatch(message, alias)));
        }
    }

    /// <summary>Whether the bandwidth is taken for so long that a datagram is discarded rather than queued.</summary>
    internal bool IsCongested(MessageKind kind, long now) =>
        (kind == MessageKind.Request ? _uplinkFreeAt : _downlinkFreeAt) - now > ToTimestamp(LongestDatagramQueue);

    /// <summary>Each direction is counted apart, since a socket may first send or first receive.</summary>
    internal ulong NextDatagramSeed(MessageKind direction) => direction == MessageKind.Request
        ? SeededRandom.Derive(SeededRandom.Derive(Bot.Seed, "datagrams up"), Interlocked.Increment(ref _datagramUplinks))
        : SeededRandom.Derive(SeededRandom.Derive(Bot.Seed, "datagrams down"), Interlocked.Increment(ref _datagramDownlinks));

    /// <summary>Waits for as long as a slow reader needs to read <paramref name="bytes"/>.</summary>
    internal Task PaceRead(int bytes)
    {
        long due;
        lock (_gate)
        {
            due = Occupy(ref _readerFreeAt, ReadBytesPerSecond, bytes, Bot.Time.GetTimestamp());
        }

        return WaitUntil(due, CancellationToken.None);
    }

    /// <summary>Waits for the round trip that opening a connection takes.</summary>
    internal async Task Handshake(CancellationToken cancellation)
    {
        await WaitUntil(Bot.Time.GetTimestamp() + ToTimestamp(Latency), cancellation).ConfigureAwait(false);
        await Reachable.WaitAsync(cancellation).ConfigureAwait(false);
    }

    internal async Task WaitUntil(long due, CancellationToken cancellation)
    {
        // Timers count whole milliseconds and may fire early. Short naps let go of a bot that has ended.
        while (!Bot.HasEnded && Bot.Time.GetElapsedTime(Bot.Time.GetTimestamp(), due) is { Ticks: > 0 } left)
        {
            var nap = TimeSpan.FromMilliseconds(Math.Min(Math.Ceiling(left.TotalMilliseconds), 1000));
            await Task.Delay(nap, Bot.Time, cancellation).ConfigureAwait(false);
        }
    }

    internal void Forget(NetworkHold hold)
    {
        lock (_gate)
        {
            _holds.Remove(hold);
        }
    }

    internal void Note(string text) => Bot.NoteFault(text);

    internal NetworkHold Hold(MessageKind kind, string? name)
    {
        Ask(FaultNeed.Messages);
        MayHaveWithheld = true;
        var hold = new NetworkHold(this, kind, name);
        lock (_gate)
        {
            _holds.Add(hold);
        }

        return hold;
    }

    /// <summary>Says that the faults asked for so far are no reason to doubt a run which lacks this traffic.</summary>
    internal void Waive(FaultNeed need) => _needs &= ~need;

    private void Ask(FaultNeed need) => _needs |= need;

    private long Occupy(ref long freeAt, long? bytesPerSecond, long bytes, long now) =>
        freeAt = bytesPerSecond is { } rate ? Math.Max(freeAt, now) + (long)((double)bytes / rate * Bot.Time.TimestampFrequency) : now;

    private int NextOrdinal(MessageKind kind, string name)
    {
        if (_ordinals.TryGetValue((kind, name), out var ordinal) || _ordinals.Count < MaxCountedNames)
        {
            _ordinals[(kind, name)] = ordinal + 1;
        }

        return ordinal;
    }

    // Drawn from the message's identity, not from a sequence, so that a race between two connections cannot change the draws.
    private TimeSpan DrawJitter(NetworkMessage message)
    {
        if (Jitter == TimeSpan.Zero)
        {
            return TimeSpan.Zero;
        }

        var seed = SeededRandom.Derive(SeededRandom.Derive(Bot.Seed, message.Name), ((long)message.Ordinal << 2) | (long)message.Kind);
        return Jitter * new SeededRandom(seed).NextDouble();
    }

    private long ToTimestamp(TimeSpan time) => (long)(time.TotalSeconds * Bot.Time.TimestampFrequency);

    private TimeSpan Noted(TimeSpan value, string name)
    {
        ArgumentOutOfRangeException.ThrowIfLessThan(value, TimeSpan.Zero, name);
        ArgumentOutOfRangeException.ThrowIfGreaterThan(value, MaxDelay, name);
        Ask(value > TimeSpan.Zero ? FaultNeed.Messages : FaultNeed.None);
        Note(string.Create(CultureInfo.InvariantCulture, $"{name} = {value.TotalMilliseconds:0.###} ms"));
        return value;
    }

    private double NotedShare(double value, string name, double max = 1)
    {
        if (!(value >= 0 && value <= max))
        {
            throw new ArgumentOutOfRangeException(
                name, value, string.Create(CultureInfo.InvariantCulture, $"{name} is a share from 0 to {max}. Write 0.05 for 5%."));
        }

        Ask(value > 0 ? FaultNeed.Datagrams : FaultNeed.None);
        Note(string.Create(CultureInfo.InvariantCulture, $"{name} = {value * 100:0.###}%"));
        return value;
    }

    private long? Noted(long? value, string name)
    {
        ArgumentOutOfRangeException.ThrowIfNegativeOrZero(value ?? 1, name);
        Ask(value is null ? FaultNeed.None : FaultNeed.Sockets);
        Note($"{name} = {value?.ToString(CultureInfo.InvariantCulture) ?? "unlimited"}");
        return value;
    }
}
