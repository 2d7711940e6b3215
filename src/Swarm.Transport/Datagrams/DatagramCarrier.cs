using System.Net.Sockets;
using Swarm.Abstractions;
using Swarm.Transport.Configuration;
using Swarm.Transport.Errors;

namespace Swarm.Transport.Datagrams;

/// <summary>
/// One bot's UDP socket, a datagram to a frame. Opening one proves nothing, so it watches for a server that is not there: one whose host
/// refuses a datagram, or from which nothing ever comes.
/// </summary>
/// <param name="socket">A connected socket, which this carrier closes.</param>
/// <param name="bot">Whose it is.</param>
/// <param name="patience">How long after the first send the server must have sent something, or null if it need not.</param>
internal sealed class DatagramCarrier(DatagramSocket socket, BotWire bot, TimeSpan? patience) : IFrameCarrier, IDatagramReceiver
{
    /// <summary>The most that fits a datagram on both IPv4 and IPv6.</summary>
    public const int MaxBytes = 65_507;

    private static readonly TimeSpan PatienceWhenClosing = TimeSpan.FromSeconds(2);

    private readonly OverflowWatch _overflows = new(socket.Socket, bot);
    private readonly TaskCompletionSource _heard = new(TaskCreationOptions.RunContinuationsAsynchronously);
    private volatile ConnectionException? _absence;
    private Task _reading = Task.CompletedTask;
    private Func<ReadOnlyMemory<byte>, ValueTask>? _onFrame;
    private long? _firstSentAt;
    private volatile bool _hasHeardServer;

    /// <summary>Why the server counts as not there. Null while that is not known, and for good once it has sent anything.</summary>
    public ConnectionException? Absence => HasHeardServer ? null : _absence;

    public DatagramSocket Socket => socket;

    public BotWire Bot => bot;

    /// <summary>The objects that every datagram passes through.</summary>
    public object?[] Parts => [socket, this, _overflows, _onFrame];

    public bool HasHeardServer => _hasHeardServer;

    /// <summary>What fails an iteration for an <see cref="Absence"/>.</summary>
    public static IOException NoServer(Endpoint server, ConnectionException absence) =>
        new($"No server answered at {server.Text}: {absence.Message}");

    /// <inheritdoc cref="DatagramSocket.TrySend"/>
    public bool TrySend(ReadOnlySpan<byte> frame) => _firstSentAt is not null && socket.TrySend(frame);

    public async ValueTask Send(ReadOnlyMemory<byte> frame, bool asText)
    {
        if (_firstSentAt is null)
        {
            _firstSentAt = bot.Time.GetTimestamp();
            _ = patience is { } limit ? GiveUpIfSilent(limit) : null;
        }

        try
        {
            await socket.Send(frame).ConfigureAwait(false);
        }
        catch (SocketException error) when (IsRefusal(error.SocketErrorCode))
        {
            throw Refused();
        }
    }

    public Task Receive(Func<ReadOnlyMemory<byte>, ValueTask> onFrame)
    {
        _onFrame = onFrame;
        return _reading = Read();
    }

    ValueTask IDatagramReceiver.Receive(ReadOnlyMemory<byte> datagram)
    {
        if (!_hasHeardServer && !_heard.Task.IsCompleted)
        {
            _hasHeardServer = true;
            _heard.TrySetResult();
        }

        _overflows.CheckNowAndThen();
        return _onFrame!(datagram);
    }

    /// <summary>Closes the socket, once <see cref="Absence"/> is settled.</summary>
    public async Task Close()
    {
        if (_firstSentAt is not null && patience is { } limit)
        {
            await GiveUpIfSilent(limit < PatienceWhenClosing ? limit : PatienceWhenClosing).ConfigureAwait(false);
        }

        // The system hands a refusal to whoever asks first, and the reader may not have asked yet.
        if (!_heard.Task.IsCompleted
            && socket.Socket.GetSocketOption(SocketOptionLevel.Socket, SocketOptionName.Error) is int error
            && IsRefusal((SocketError)error))
        {
            Refused();
        }

        Dispose();
        await _reading.ConfigureAwait(ConfigureAwaitOptions.SuppressThrowing);
    }

    public void Dispose()
    {
        _overflows.CheckLastTime();
        socket.Close();
        _heard.TrySetCanceled();
    }

    // Windows reports the same ICMP message as a reset.
    private static bool IsRefusal(SocketError error) => error is SocketError.ConnectionRefused or SocketError.ConnectionReset;

    private ConnectionException Refused() =>
        _absence = new ConnectionException("nothing listens on that UDP port: its host refused a datagram");

    private async Task Read()
    {
        try
        {
            await socket.ReadInto(this).ConfigureAwait(false);
        }
        catch (Exception error) when (_absence is not null || (error is SocketException failed && IsRefusal(failed.SocketErrorCode)))
        {
            throw _absence ?? Refused();
        }
        finally
        {
            _heard.TrySetCanceled();
        }
    }

    private async Task GiveUpIfSilent(TimeSpan limit)
    {
        var left = limit - bot.Time.GetElapsedTime(_firstSentAt!.Value);
        await _heard.Task.WaitAsync(left > TimeSpan.Zero ? left : TimeSpan.Zero, bot.Time)
            .ConfigureAwait(ConfigureAwaitOptions.SuppressThrowing);
        if (!_heard.Task.IsCompleted)
        {
            _absence ??= new ConnectionException(
                $"no datagram came back within {Durations.Text(limit)}. Check the address and any firewall. "
                + "If this server never sends, override ExpectsMessages in the codec");
            Dispose();
        }
    }
}
