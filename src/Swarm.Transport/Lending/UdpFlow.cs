using System.Net;
using System.Net.Sockets;
using Swarm.Abstractions;
using Swarm.Transport.Configuration;
using Swarm.Transport.Datagrams;

namespace Swarm.Transport.Lending;

/// <summary>The datagrams between one socket of a library and the server, on their way through the bot's faults.</summary>
internal sealed class UdpFlow : IDisposable
{
    private readonly BotWire _bot;
    private readonly Operation _row;
    private readonly DatagramCarrier _server;
    private readonly Socket _relay;
    private readonly LentLine _line;
    private readonly Task _reading;
    private volatile bool _hasEnded;

    /// <param name="bot">Whose it is.</param>
    /// <param name="endpoint">The server's address.</param>
    /// <param name="server">The way there, which this flow closes.</param>
    /// <param name="relay">The socket that the library talks to.</param>
    /// <param name="library">The address of the library's socket.</param>
    /// <param name="ended">Called once, when nothing more can come from the server.</param>
    public UdpFlow(
        BotWire bot, Endpoint endpoint, DatagramCarrier server, Socket relay, SocketAddress library, Action<DatagramCarrier> ended)
    {
        (_bot, _row, _server, _relay, Library) = (bot, endpoint.Connect, server, relay, library);
        _line = new LentLine(bot, "udp bytes");
        _reading = ReadServer(ended);
    }

    public SocketAddress Library { get; }

    public bool HasEnded => _hasEnded;

    /// <summary>Takes a datagram of the library, which is valid only during the call.</summary>
    public void Send(ReadOnlyMemory<byte> datagram)
    {
        _bot.CountBytes(_row, datagram.Length, 0);
        var copy = datagram.ToArray();
        _line.PassDatagram(MessageKind.Request, copy.Length, () => _ = ToServer(copy));
    }

    /// <summary>Sends what the bot's faults still hold, and closes.</summary>
    public async Task Close()
    {
        await _line.FlushDatagrams().ConfigureAwait(false);
        await _server.Close().ConfigureAwait(ConfigureAwaitOptions.SuppressThrowing);
        Dispose();
        await _reading.ConfigureAwait(false);
    }

    public void Dispose()
    {
        _hasEnded = true;
        _server.Dispose();
    }

    private async Task ReadServer(Action<DatagramCarrier> ended)
    {
        await _server.Receive(OnDatagram).ConfigureAwait(ConfigureAwaitOptions.SuppressThrowing);
        Dispose();
        ended(_server);
    }

    private ValueTask OnDatagram(ReadOnlyMemory<byte> datagram)
    {
        var copy = datagram.ToArray();
        _line.PassDatagram(MessageKind.Push, copy.Length, () => _ = ToLibrary(copy));
        return default;
    }

    private async Task ToServer(byte[] datagram)
    {
        try
        {
            await _server.Send(datagram, asText: false).ConfigureAwait(false);
        }
        catch (Exception error) when (error is IOException or SocketException or ObjectDisposedException)
        {
            Dispose();
        }
    }

    private async Task ToLibrary(byte[] datagram)
    {
        try
        {
            await _relay.SendToAsync(datagram, SocketFlags.None, Library).ConfigureAwait(false);
            _bot.CountBytes(_row, 0, datagram.Length);
        }
        catch (Exception error) when (error is SocketException or ObjectDisposedException)
        {
            // The relay has been closed while the datagram was on its way.
        }
    }
}
