using System.Net.WebSockets;
using Google.Protobuf;

namespace Swarm.Transport.Tests.Support;

/// <summary>Speaks the envelope with the code that protoc makes from its file, as a peer in another language would.</summary>
internal static class WireFrames
{
    public static Task Send(this WebSocket socket, IMessage frame) => socket.Send(frame.ToByteArray());

    public static Task Send(this WebSocket socket, byte[] frame) =>
        socket.SendAsync(frame, WebSocketMessageType.Binary, true, default).Soon();

    /// <summary>Null if the other side has closed.</summary>
    public static async Task<Wire.Envelope> Next(this WebSocket socket)
    {
        var (frame, buffer) = (new MemoryStream(), new byte[4096]);
        WebSocketReceiveResult piece;
        do
        {
            piece = await socket.ReceiveAsync(buffer, default).Soon();
            frame.Write(buffer, 0, piece.Count);
        }
        while (!piece.EndOfMessage);

        return piece.MessageType == WebSocketMessageType.Close ? null : Wire.Envelope.Parser.ParseFrom(frame.ToArray());
    }

    public static Wire.Envelope Reply(long callId, Answer answer = null) =>
        new() { CallId = callId, Payload = (answer ?? new()).ToByteString(), Status = new() };

    public static Wire.Envelope Start(long callId, string method, Order order) =>
        new() { CallId = callId, Method = $"/probing.Probe/{method}", Payload = order.ToByteString() };

    public static async Task<WebSocket> ConnectToBackend()
    {
        var socket = new ClientWebSocket { Options = { Proxy = null } };
        await socket.ConnectAsync(Backend.Address("ws"), default).Soon();
        return socket;
    }
}
