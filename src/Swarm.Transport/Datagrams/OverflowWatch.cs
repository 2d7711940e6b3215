using System.Net.Sockets;
using System.Runtime.InteropServices;
using Swarm.Abstractions;

namespace Swarm.Transport.Datagrams;

/// <summary>
/// Reports the datagrams that reached a socket and were dropped because Swarm had not read the earlier ones in time. They would
/// otherwise pass for the server's loss. Only Linux counts them.
/// </summary>
internal sealed class OverflowWatch(Socket socket, BotWire bot)
{
    private const int SolSocket = 1;
    private const int SoMemInfo = 55;
    private const int DropsIndex = 8;

    private readonly Lock _gate = new();
    private long _nextCheckAt;
    private uint _reported;
    private bool _isOver = !OperatingSystem.IsLinux();

    /// <summary>For every datagram. Asking costs a system call, so it asks once a second.</summary>
    public void CheckNowAndThen()
    {
        var now = Environment.TickCount64;
        if (now >= _nextCheckAt)
        {
            _nextCheckAt = now + TimeSpan.MillisecondsPerSecond;
            Check(isLast: false);
        }
    }

    /// <summary>Before the socket is closed.</summary>
    public void CheckLastTime() => Check(isLast: true);

    private void Check(bool isLast)
    {
        lock (_gate)
        {
            if (!_isOver && ReadDrops() is var drops && drops != _reported)
            {
                bot.ReportOwnDrops(drops - _reported);
                _reported = drops;
            }

            _isOver |= isLast;
        }
    }

    private uint ReadDrops()
    {
        Span<uint> counters = stackalloc uint[DropsIndex + 1];
        try
        {
            socket.GetRawSocketOption(SolSocket, SoMemInfo, MemoryMarshal.AsBytes(counters));
            return counters[DropsIndex];
        }
        catch (SocketException)
        {
            // A sandbox that only imitates Linux may lack the option.
            _isOver = true;
            return _reported;
        }
    }
}
