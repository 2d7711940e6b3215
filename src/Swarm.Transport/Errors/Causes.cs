using System.Net.Sockets;
using System.Security.Authentication;
using Swarm.Abstractions;

namespace Swarm.Transport.Errors;

/// <summary>Says in a few words why a connection failed.</summary>
internal static class Causes
{
    public const string PeerClosed = "the peer closed the connection";
    public const string NoPong = "the peer did not answer a keep-alive ping";

    private const int MaxLength = 300;

    public static string Of(Exception error) => error switch
    {
        SocketException socket => Of(socket),
        ConnectionException => error.Message,
        AuthenticationException => $"the TLS handshake failed ({Sentence(error.GetBaseException())})",
        HttpProtocolException when error.Message.Contains("KeepAlivePing", StringComparison.Ordinal) => NoPong,
        { InnerException: { } inner } => Of(inner),
        HttpIOException { HttpRequestError: HttpRequestError.ResponseEnded } => PeerClosed,
        _ => Sentence(error),
    };

    /// <summary>Whether the server has ended one HTTP/2 stream, and not its connection. Only the message tells the two apart.</summary>
    public static bool IsStreamReset(Exception error) =>
        error.GetBaseException() is HttpProtocolException reset && reset.Message.Contains("reset the stream", StringComparison.Ordinal);

    private static string Of(SocketException error) => error.SocketErrorCode switch
    {
        SocketError.ConnectionRefused => "connection refused",
        SocketError.ConnectionReset or SocketError.Shutdown => "connection reset by the peer",
        SocketError.HostNotFound or SocketError.NoData or SocketError.TryAgain => "the host name does not resolve",
        SocketError.AddressNotAvailable or SocketError.AddressAlreadyInUse => "no local port or address is available",
        SocketError.TooManyOpenSockets => "too many open files",
        _ => Sentence(error),
    };

    private static string Sentence(Exception error) => BoundedText.Cut(error.Message.TrimEnd('.'), MaxLength);
}
