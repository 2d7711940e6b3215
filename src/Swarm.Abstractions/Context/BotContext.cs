namespace Swarm.Abstractions;

/// <summary>What a bot's modules and transports share: its identity, clock, inbox and observer. A scoped service of each bot.</summary>
internal sealed class BotContext(string name, string id, ulong seed, TimeProvider time, Inbox inbox, BotObserver observer)
    : INetworkOwner
{
    // A bot may have any number of subscriptions, and all that is listed is fetched for every tick.
    private const int MaxWorkingSet = 64;

    private readonly Lock _gate = new();
    private object?[]? _workingSet;
    private IInterruptible[] _interruptibles = [];
    private Expectation[] _expectedErrors = [];
    private InstanceSecrets? _secrets;
    private int _connections;

    /// <summary>Unique in its iteration, such as <c>host</c> or <c>GameClient-2</c>.</summary>
    public string Name { get; } = name;

    /// <summary>Unique in the run, such as <c>GroupInvite#3/17/host</c>.</summary>
    public string Id { get; } = id;

    /// <summary>Follows from the iteration's seed and the order of spawning. It seeds the bot's network faults.</summary>
    public ulong Seed { get; } = seed;

    public TimeProvider Time { get; } = time;

    /// <summary>The runtime that the layer above has built on it, for code there that is handed only a bot's wire.</summary>
    public object? Runtime { get; set; }

    public Inbox Inbox { get; } = inbox;

    public BotObserver Observer { get; } = observer;

    /// <summary>The bot's network faults, or null while it has none, which costs a transport one check.</summary>
    public BotNetwork? Network { get; private set; }

    /// <summary>The name of the bot's class.</summary>
    public string ClassName { get; init; } = "";

    /// <summary>What the sockets that it has lent to client libraries have been through.</summary>
    public LentTraffic Lent => field ?? Interlocked.CompareExchange(ref field, new LentTraffic(Time), null) ?? field;

    /// <summary>Whether a call or push of a client library has passed through Swarm.</summary>
    public bool NamesLibraryMessages { get; set; }

    /// <summary>Whether a transport has had something to pass through the bot's faults, and so has asked for them.</summary>
    public bool WasAskedForFaults { get; set; }

    /// <summary>Changes each time that one asks, so a library's call during which it stands still has not used the bot's sockets.</summary>
    public int UsesOfFaults { get; set; }

    /// <summary>Whether the bot has been given a transport, in use or not.</summary>
    public bool HasTransport => WasAskedForFaults || DropConnections is not null;

    /// <summary>Which of its faults have had anything to act on.</summary>
    public FaultNeed FaultReach =>
        (WasAskedForFaults ? FaultNeed.Messages | FaultNeed.Sockets : NamesLibraryMessages ? FaultNeed.Messages : FaultNeed.None)
        | (Network?.HadDatagrams == true ? FaultNeed.Datagrams : FaultNeed.None);

    /// <summary>Each transport adds to it, for <see cref="BotNetwork.Drop"/>.</summary>
    public Action? DropConnections { get; set; }

    /// <summary>Whether the command line has dropped its connections, which its scenario may know nothing of.</summary>
    public bool WasDroppedUnasked { get; set; }

    /// <summary>The push that was counted last, and when it arrived. Its handlers run next, and may need its row.</summary>
    public (Operation? Push, long ArrivedAt) LastPush { get; set; }

    /// <summary>Whether its modules are being disposed, or have been. A client library then fails all that it has pending.</summary>
    public bool IsEnding { get; set; }

    /// <summary>Whether the bot has been disposed.</summary>
    public bool HasEnded { get; private set; }

    public InstanceSecrets Secrets => Observer.Secrets ?? LazyInitializer.EnsureInitialized(ref _secrets, static () => new(new()));

    public BotNetwork GetOrCreateNetwork()
    {
        lock (_gate)
        {
            if (Network is null)
            {
                Register(Network = new BotNetwork(this));
            }

            return Network;
        }
    }

    void INetworkOwner.Post(Action action) => Inbox.Post(action);

    void INetworkOwner.NoteFault(string text) => Observer.OnNote(this, NoteKind.Fault, text);

    /// <summary>For the observer: changes the number of open connections, and returns it.</summary>
    public int CountConnections(int change) => Interlocked.Add(ref _connections, change);

    /// <summary>Keeps a token out of errors, logs and results, also after it has been replaced.</summary>
    public void RememberToken(string? token) => Secrets.AddToken(token ?? "");

    /// <summary>Hides the bot's tokens in text from a server.</summary>
    public string Redact(string text) => Secrets.HideTokens(text);

    /// <summary>Fetches what the bot's ticks and updates use into the core's cache.</summary>
    public void Prefetch()
    {
        foreach (var part in _workingSet ??= ListWorkingSet())
        {
            CoreCache.Fetch(part);
        }
    }

    /// <summary>Called when <paramref name="owner"/> has come or gone, or its <see cref="IWorkingSet.Parts"/> have changed.</summary>
    public void NoteChanged(object owner)
    {
        if (owner is IWorkingSet)
        {
            _workingSet = null;
        }
    }

    public void Register(IInterruptible interruptible)
    {
        lock (_gate)
        {
            _interruptibles = [.. _interruptibles, interruptible];
        }

        NoteChanged(interruptible);
    }

    public void Unregister(IInterruptible interruptible)
    {
        lock (_gate)
        {
            _interruptibles = Array.FindAll(_interruptibles, other => other != interruptible);
        }

        NoteChanged(interruptible);
    }

    public void Interrupt(Interruption reason)
    {
        HasEnded |= reason == Interruption.BotEnded;
        foreach (var interruptible in _interruptibles)
        {
            interruptible.Interrupt(reason);
        }
    }

    /// <summary>Declares that calls may fail with these codes, until the result is disposed.</summary>
    /// <param name="codes">The codes.</param>
    /// <param name="isBystander">Whether it is for another bot's move, and so hears only of refusals that no other declares.</param>
    public Expectation ExpectErrors(IEnumerable<string> codes, bool isBystander = false)
    {
        var expected = new Expectation(this, [.. codes]) { IsBystander = isBystander };
        lock (_gate)
        {
            _expectedErrors = [.. _expectedErrors, expected];
        }

        return expected;
    }

    /// <summary>Whether the scenario has declared this <see cref="Sample.ErrorCode"/>.</summary>
    public bool Expects(string errorCode) => Array.Exists(_expectedErrors, expected => expected.Find(errorCode) is not null);

    /// <summary>Tells the newest declaration that is still waiting for it of an error that a call has returned instead of thrown.</summary>
    public void NoteRefusal(string errorCode)
    {
        var fitting = Array.FindAll(_expectedErrors, expected => expected.Find(errorCode) is not null);
        var hasOwn = Array.Exists(fitting, expected => !expected.IsBystander);
        var newest = Array.FindLast(fitting, expected => expected.Refusal is null && expected.IsBystander != hasOwn);
        newest?.Refusal = newest.Find(errorCode);
    }

    private object?[] ListWorkingSet()
    {
        object[] owners = [Inbox, Observer, .. _interruptibles];
        return [.. owners.OfType<IWorkingSet>().SelectMany(owner => owner.Parts).Take(MaxWorkingSet)];
    }

    public sealed class Expectation(BotContext bot, string[] codes) : IDisposable
    {
        public bool IsBystander { get; init; }

        /// <summary>The first of its codes that a reply has held.</summary>
        public string? Refusal { get; set; }

        public string? Find(string errorCode) =>
            Array.Find(codes, code => string.Equals(code, errorCode, StringComparison.OrdinalIgnoreCase));

        public void Dispose()
        {
            lock (bot._gate)
            {
                bot._expectedErrors = Array.FindAll(bot._expectedErrors, other => other != this);
            }
        }
    }
}
