using System.Collections.Concurrent;
using System.Net;
using System.Net.Sockets;
using Swarm.Abstractions;
using Swarm.Transport.Errors;

namespace Swarm.Transport.Lending;

/// <summary>Gives each connection to a loopback port a connection of the bot, and copies between the two.</summary>
[System.Diagnostics.CodeAnalysis.SuppressMessage("Design", "CA1001", Justification = "Close disposes the listener.")]
internal sealed class TcpRelay : IRelay
{
    private const int MaxConnections = 256;

    private readonly Socket _listener = new(AddressFamily.InterNetwork, SocketType.Stream, ProtocolType.Tcp);
    private readonly ConcurrentDictionary<Socket, Task> _forwarding = new();
    private readonly BotWire _bot;
    private readonly Func<Task<LentStream>> _open;

    /// <param name="bot">Whose relay it is.</param>
    /// <param name="open">Connects to the server, and reports that.</param>
    public TcpRelay(BotWire bot, Func<Task<LentStream>> open)
    {
        (_bot, _open) = (bot, open);
        _listener.Bind(new IPEndPoint(IPAddress.Loopback, 0));
        _listener.Listen();
        Address = new Uri($"tcp://{_listener.LocalEndPoint}");

        // On the thread pool, where its connects belong to no call or span of whoever asked for the relay.
        ThreadPool.UnsafeQueueUserWorkItem(static relay => _ = relay.Accept(), this, preferLocal: false);
    }

    public Uri Address { get; }

    public async Task Close()
    {
        _listener.Dispose();
        var open = _forwarding.ToArray();

        // What the library has written can still be read, and an end follows it.
        Array.ForEach(open, connection => TryShutDown(connection.Key, SocketShutdown.Receive));
        var forwarded = Task.WhenAll(open.Select(connection => connection.Value));
        await BoundedWait.IgnoringErrors(LentSockets.Patience, forwarded).ConfigureAwait(false);
        Array.ForEach(open, connection => connection.Key.Dispose());
    }

    private static void TryShutDown(Socket socket, SocketShutdown direction)
    {
        try
        {
            socket.Shutdown(direction);
        }
        catch (Exception error) when (error is SocketException or ObjectDisposedException)
        {
            // It has closed already.
        }
    }

    private static async Task<bool> TryCopy(Stream from, Stream to)
    {
        try
        {
            await from.CopyToAsync(to, DelayedBytes.PieceBytes).ConfigureAwait(false);
            return true;
        }
        catch (Exception error) when (error is IOException or ObjectDisposedException or OperationCanceledException)
        {
            return false;
        }
    }

    private static async Task CopyToServer(NetworkStream library, LentStream server)
    {
        var endedInOrder = await TryCopy(library, server).ConfigureAwait(false);
        await server.Drain().ConfigureAwait(false);
        if (endedInOrder)
        {
            TryShutDown(server.Socket!.Socket, SocketShutdown.Send);
        }
        else
        {
            await server.DisposeAsync().ConfigureAwait(false);
        }
    }

    private async Task Accept()
    {
        try
        {
            while (true)
            {
                var library = await AcceptNext().ConfigureAwait(false);
                var forwarded = new TaskCompletionSource();
                _forwarding[library] = forwarded.Task;
                _ = Serve(library, forwarded);
            }
        }
        catch (Exception error) when (!_bot.HasEnded && error is SocketException { SocketErrorCode: not SocketError.OperationAborted })
        {
            _bot.ReportFailure(new IOException($"{_bot.Name}'s relay cannot take a connection: {Causes.Of(error)}", error));
        }
        catch (Exception error) when (error is SocketException or ObjectDisposedException)
        {
            // The relay has been closed.
        }
    }

    private async Task<Socket> AcceptNext()
    {
        while (true)
        {
            try
            {
                return await _listener.AcceptAsync().ConfigureAwait(false);
            }
            catch (SocketException error) when (error.SocketErrorCode is SocketError.ConnectionReset or SocketError.ConnectionAborted)
            {
                // This is how Windows and macOS say that the library gave up a connection before it was taken.
            }
        }
    }

    private async Task Serve(Socket socket, TaskCompletionSource forwarded)
    {
        try
        {
            if (_forwarding.Count > MaxConnections)
            {
                _bot.ReportFailure(new IOException($"A relay carries {MaxConnections} connections at a time. Close some first."));
                return;
            }

            socket.NoDelay = true;
            using var library = new NetworkStream(socket);
            using var server = await _open().ConfigureAwait(false);
            var sending = CopyToServer(library, server).ContinueWith(_ => forwarded.TrySetResult(), TaskScheduler.Default);
            if (await TryCopy(server, library).ConfigureAwait(false))
            {
                TryShutDown(socket, SocketShutdown.Send);
                await sending.ConfigureAwait(false);
                socket.Dispose();
            }
        }
        catch (Exception error) when (error is IOException or SocketException or ObjectDisposedException or OperationCanceledException)
        {
            // A connect that failed has been reported. The library learns of it by the reset below.
        }
        finally
        {
            socket.Close(timeout: 0);
            forwarded.TrySetResult();
            _forwarding.TryRemove(socket, out _);
        }
    }
}
