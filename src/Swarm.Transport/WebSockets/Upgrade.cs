namespace Swarm.Transport.WebSockets;

/// <summary>What a WebSocket's opening handshake has agreed on.</summary>
/// <param name="Surplus">Bytes that came behind the server's answer, and are the start of its first frames.</param>
/// <param name="SubProtocol">Null if the server chose none.</param>
/// <param name="Deflate">Null without compression.</param>
internal sealed record Upgrade(byte[] Surplus, string? SubProtocol, PerMessageDeflate? Deflate);
