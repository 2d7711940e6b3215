using System.Net.Sockets;
using Swarm.Abstractions;
using Swarm.Transport.Carriers;
using Swarm.Transport.Configuration;
using Swarm.Transport.Cookies;
using Swarm.Transport.Hosting;
using Swarm.Transport.Sockets;
using Swarm.Transport.WebSockets;

namespace Swarm.Transport.Frames;

/// <summary>Opens the carrier that a target's scheme names.</summary>
internal static class CarrierFactory
{
    public static async Task<IFrameCarrier> Open(
        Endpoint endpoint,
        BotWire bot,
        TransportRuntime runtime,
        Dictionary<string, string> headers,
        CookieJar cookies,
        IStreamFraming? framing,
        CancellationToken cancellation)
    {
        var (options, address) = (runtime.Options, endpoint.Address);
        if (options.Carriers.TryGetValue(address.Scheme, out var custom))
        {
            return await custom(address, cancellation).WaitAsync(cancellation).ConfigureAwait(false);
        }

        if (address.Scheme == "memory")
        {
            return MemoryCarrier.Connect(address.Host, options.MaxFrameBytes);
        }

        var server = endpoint is { IsWebSocket: true, UsesTls: true } && headers.TryGetValue("Host", out var host)
            ? new Endpoint(address, null) { TlsName = Endpoint.NameIn(host) }
            : endpoint;
        var (socket, stream) = await runtime.Dialer.Dial(server, bot, cancellation).ConfigureAwait(false);
        socket.PacesReads = false;
        try
        {
            var upgrade = endpoint.IsWebSocket
                ? await WebSocketUpgrade.Run(stream, address, headers, cookies, options, cancellation).ConfigureAwait(false)
                : null;
            var carrier = upgrade is null
                ? OverTcp(socket.Socket, stream, options, framing)
                : new ClientWebSocketCarrier(stream, upgrade.Surplus, options, upgrade.Deflate);
            carrier.Socket = socket;
            return carrier;
        }
        catch
        {
            await stream.DisposeAsync().ConfigureAwait(false);
            throw;
        }
    }

    private static StreamCarrier OverTcp(Socket socket, Stream stream, TransportOptions options, IStreamFraming? framing)
    {
        TcpKeepAlive.TurnOn(socket, options);
        return framing is null
            ? new LengthPrefixedCarrier(stream, stream, options.MaxFrameBytes, EndOutput, stream.Dispose)
            : new CodecFramedCarrier(stream, framing, options.MaxFrameBytes, EndOutput);

        void EndOutput() => socket.Shutdown(SocketShutdown.Send);
    }
}
