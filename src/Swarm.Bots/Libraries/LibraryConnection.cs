using Swarm.Abstractions;
using Swarm.Bots.Libraries;
using Swarm.Bots.Waits;

namespace Swarm;

/// <summary>
/// A connection that a client library keeps. It gives the library's connect a row, counts the bot as connected, and fails the iteration
/// when the connection is lost, as Swarm's own connections do.
/// </summary>
public sealed class LibraryConnection : IInterruptible
{
    private readonly LibraryBridge _bridge;
    private readonly string _name;
    private readonly Operation _connect;
    private int _dropsBefore;
    private bool _expectsDrop;

    internal LibraryConnection(LibraryBridge bridge, string name) =>
        (_bridge, _name, _connect) = (bridge, name, new Operation(OperationKind.Connect, $"connect {name}"));

    /// <summary>Whether it has connected, and has not closed since.</summary>
    public bool IsConnected { get; private set; }

    /// <summary>Times the library's connect. Like a call, it has the default timeout, and its error fails the run even if caught.</summary>
    /// <param name="connect">Starts it, on the bot's scheduler. The token fires when Swarm gives it up.</param>
    public Task Connect(Func<CancellationToken, Task> connect) => _bridge.Scheduler.Run(() => Open<NoReply>(connect));

    /// <inheritdoc cref="Connect(Func{CancellationToken, Task})"/>
    public Task<T> Connect<T>(Func<CancellationToken, Task<T>> connect) => _bridge.Scheduler.Run(() => Open<T>(connect));

    /// <summary>Says that the library has connected again by itself. Any thread may call it.</summary>
    public void Reconnected() => _bridge.Wire.Post(NoteOpen);

    /// <summary>Says that the connection has ended. Any thread may call it.</summary>
    /// <param name="error">Why it was lost, which fails the iteration unless the bot expected a drop. Null for an orderly end.</param>
    /// <returns>A completed task, for a library whose handlers return one.</returns>
    public Task Closed(Exception? error)
    {
        // The news travels behind the pushes that a slow network still carries.
        if (_bridge.Bot.Network is { Reachable.IsCompleted: true } network)
        {
            _bridge.Lane(MessageKind.Reply, network).Pass(MessageKind.Reply, null, 0, default, _ => Announce());
        }
        else
        {
            Announce();
        }

        return Task.CompletedTask;

        void Announce() => _bridge.Wire.Post(() => NoteClosed(error));
    }

    /// <summary>Declares that the connection will drop. Call it before the cause, and await the result after.</summary>
    /// <param name="timeout">How long the drop may take to come; <see cref="BotOptions.WaitTimeout"/> (10 seconds) if null.</param>
    /// <exception cref="WaitTimeoutException">It did not come in time.</exception>
    public Task ExpectDrop(TimeSpan? timeout = null) => _bridge.Scheduler.Run(async () =>
    {
        (_expectsDrop, _bridge.AwaitedDrops) = (true, _bridge.AwaitedDrops + 1);
        try
        {
            await StateWait.Begin(_bridge.Owner, () => !IsConnected, timeout, $"{_name} has dropped");
        }
        finally
        {
            (_expectsDrop, _bridge.AwaitedDrops) = (false, _bridge.AwaitedDrops - 1);
        }
    });

    void IInterruptible.Interrupt(Interruption reason)
    {
        if (reason == Interruption.BotEnded && IsConnected)
        {
            IsConnected = false;
            _bridge.Wire.ReportDisconnected(_name, null);
        }
    }

    private async Task<T> Open<T>(Func<CancellationToken, Task> connect)
    {
        var result = await _bridge.Call<T>(_connect, null, connect, CancellationToken.None);
        NoteOpen();
        return result;
    }

    private void NoteOpen()
    {
        _dropsBefore = _bridge.Bot.Network?.Drops ?? 0;
        if (!IsConnected && !_bridge.Bot.HasEnded)
        {
            IsConnected = true;
            _bridge.Bot.Register(this);
            _bridge.Wire.ReportConnected(_name);
        }
    }

    private void NoteClosed(Exception? error)
    {
        if (!IsConnected)
        {
            return;
        }

        IsConnected = false;
        _bridge.Bot.Unregister(this);
        if (_expectsDrop)
        {
            _bridge.NoteExpectedDrop();
        }

        var isExpected = _expectsDrop || _bridge.Bot.IsEnding || (_bridge.Bot.Network?.Drops ?? 0) != _dropsBefore;
        var unexpected = error is null || isExpected
            ? null
            : new IOException(_bridge.Wire.Redact($"Lost the connection to {_name}: {error.Message}"), error);
        _bridge.Wire.ReportDisconnected(_name, unexpected);
        StateWait.CheckAll(_bridge.Owner, $"{_name} closed", _bridge.Wire.Time.GetTimestamp());
    }
}
