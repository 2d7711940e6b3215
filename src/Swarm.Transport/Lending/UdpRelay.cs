using System.Buffers;
using System.Diagnostics.CodeAnalysis;
using System.Net;
using System.Net.Sockets;
using Swarm.Abstractions;
using Swarm.Transport.Configuration;
using Swarm.Transport.Datagrams;
using Swarm.Transport.Errors;
using Swarm.Transport.Hosting;
using Swarm.Transport.Sockets;

namespace Swarm.Transport.Lending;

/// <summary>Passes datagrams between a loopback port and a server. Like a router, it gives each socket of the library a port.</summary>
[SuppressMessage("Design", "CA1001", Justification = "Close disposes the socket.")]
internal sealed class UdpRelay : IRelay
{
    private const int MaxFlows = 16;

    private readonly Socket _local = SocketOpener.NewForDatagrams(AddressFamily.InterNetwork);
    private readonly List<UdpFlow> _flows = new(1);
    private readonly TaskCompletionSource _drained = new(TaskCreationOptions.RunContinuationsAsynchronously);
    private readonly BotWire _bot;
    private readonly TransportRuntime _runtime;
    private readonly Endpoint _server;
    private readonly OverflowWatch _overflows;
    private readonly SocketAddress _ownAddress;
    private bool _hasHeardServer;

    public UdpRelay(BotWire bot, TransportRuntime runtime, Endpoint server)
    {
        (_bot, _runtime, _server, _overflows) = (bot, runtime, server, new OverflowWatch(_local, bot));
        _local.Bind(new IPEndPoint(IPAddress.Loopback, 0));
        (Address, _ownAddress) = (new Uri($"udp://{_local.LocalEndPoint}"), _local.LocalEndPoint!.Serialize());

        // On the thread pool, where its connects belong to no call or span of whoever asked for the relay.
        ThreadPool.UnsafeQueueUserWorkItem(static relay => _ = relay.ReadLibrary(), this, preferLocal: false);
    }

    public Uri Address { get; }

    /// <summary>Gives up the ports that the server knows. The library's next datagram comes from a new one.</summary>
    public void Cut() => Array.ForEach(TakeFlows(), flow => flow.Dispose());

    public async Task Close()
    {
        if (!_drained.Task.IsCompleted)
        {
            // A datagram to itself queues behind the library's last ones, such as its goodbye, and ends the reading.
            await BoundedWait.IgnoringErrors(LentSockets.Patience, SendEndAndWait()).ConfigureAwait(false);
        }

        var closing = Task.WhenAll(TakeFlows().Select(flow => flow.Close()));
        await BoundedWait.IgnoringErrors(LentSockets.Patience, closing).ConfigureAwait(false);
        _overflows.CheckLastTime();
        _local.Dispose();

        async Task SendEndAndWait()
        {
            await _local.SendToAsync(new byte[1], SocketFlags.None, _ownAddress).ConfigureAwait(false);
            await _drained.Task.ConfigureAwait(false);
        }
    }

    private async Task ReadLibrary()
    {
        var buffer = ArrayPool<byte>.Shared.Rent(DatagramCarrier.MaxBytes);
        var sender = new SocketAddress(AddressFamily.InterNetwork);
        try
        {
            while (await Receive(buffer, sender).ConfigureAwait(false) is var length && !sender.Equals(_ownAddress))
            {
                _overflows.CheckNowAndThen();
                (Find(sender) ?? await Open(sender).ConfigureAwait(false)).Send(buffer.AsMemory(0, length));
            }
        }
        catch (Exception error)
        {
            if (!_bot.HasEnded)
            {
                _bot.Post(() => _bot.ReportFailure(error));
            }
        }
        finally
        {
            ArrayPool<byte>.Shared.Return(buffer);
            _drained.SetResult();
        }
    }

    private async ValueTask<int> Receive(byte[] buffer, SocketAddress sender)
    {
        while (true)
        {
            try
            {
                return await _local.ReceiveFromAsync(buffer, SocketFlags.None, sender).ConfigureAwait(false);
            }
            catch (SocketException error) when (error.SocketErrorCode == SocketError.ConnectionReset)
            {
                // This is how Windows says that an earlier datagram went to a socket which the library has closed.
            }
        }
    }

    private UdpFlow? Find(SocketAddress library)
    {
        lock (_flows)
        {
            foreach (var flow in _flows)
            {
                if (!flow.HasEnded && flow.Library.Equals(library))
                {
                    return flow;
                }
            }

            return null;
        }
    }

    private async Task<UdpFlow> Open(SocketAddress sender)
    {
        var attempt = new ConnectAttempt(_server, _bot, TransportRuntime.NextConnectionId()) { IsForCalls = false };
        DatagramSocket? socket = null;
        try
        {
            await _runtime.Dialer.InTurn(attempt, Dial, CancellationToken.None).ConfigureAwait(false);
            attempt.Report(Ending.Ok);
        }
        catch (ConnectionException error)
        {
            attempt.Report(attempt.Failure(error));
            throw attempt.Timing!.Error!;
        }

        var library = new SocketAddress(sender.Family, sender.Size);
        sender.Buffer[..sender.Size].CopyTo(library.Buffer);
        var flow = new UdpFlow(_bot, _server, new DatagramCarrier(socket!, _bot, patience: null), _local, library, OnFlowEnded);
        UdpFlow? oldest;
        lock (_flows)
        {
            _flows.RemoveAll(static other => other.HasEnded);
            oldest = _flows.Count == MaxFlows ? _flows[0] : null;
            _flows.Add(flow);
        }

        oldest?.Dispose();
        return flow;

        async Task Dial(CancellationToken limit) =>
            socket = await _runtime.Dialer.DialDatagrams(_server, _bot, limit).ConfigureAwait(false);
    }

    // Once the server has been heard, only the library knows whether its going away is an error.
    private void OnFlowEnded(DatagramCarrier carrier)
    {
        _hasHeardServer |= carrier.HasHeardServer;
        if (!_hasHeardServer && carrier.Absence is { } absence)
        {
            _bot.Post(() => _bot.ReportFailure(DatagramCarrier.NoServer(_server, absence)));
        }
    }

    private UdpFlow[] TakeFlows()
    {
        lock (_flows)
        {
            UdpFlow[] flows = [.. _flows];
            _flows.Clear();
            return flows;
        }
    }
}
