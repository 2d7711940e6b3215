using Grpc.Core;
using Swarm.Transport.Buffers;

namespace Swarm.Transport;

/// <summary>What a frame from the server means. The default value is a frame to ignore, such as a heartbeat.</summary>
public readonly struct IncomingFrame
{
    internal long? CallId { get; init; }

    internal string? PushMethod { get; init; }

    internal Metadata? Headers { get; init; }

    internal ReadOnlyMemory<byte>? Payload { get; init; }

    internal object? Message { get; init; }

    internal Status? Status { get; init; }

    internal Metadata? Trailers { get; init; }

    internal int Credit { get; init; }

    /// <summary>The message completes a call that has a single reply, with no status to follow.</summary>
    internal bool IsWholeReply { get; init; }

    internal bool HasMessage => Payload is not null || Message is not null;

    /// <summary>The serialized reply that completes a call, or the next message of a stream.</summary>
    public static IncomingFrame Reply(long callId, ReadOnlyMemory<byte> payload) =>
        new() { CallId = callId, Payload = payload, IsWholeReply = true };

    /// <summary>Like <see cref="Reply"/>, for a message that the codec has parsed itself.</summary>
    public static IncomingFrame ParsedReply(long callId, object message) =>
        new() { CallId = callId, Message = message ?? throw new ArgumentNullException(nameof(message)), IsWholeReply = true };

    /// <summary>The server has accepted a stream.</summary>
    public static IncomingFrame Accepted(long callId) => new() { CallId = callId };

    /// <summary>A call has failed, or a stream has ended.</summary>
    public static IncomingFrame End(long callId, Status status) => new() { CallId = callId, Status = status };

    /// <summary>A serialized message that names no call. Every open stream of the method gets it.</summary>
    /// <param name="method">The full name of a server-streaming method, such as <c>/game.GroupService/Subscribe</c>.</param>
    /// <param name="payload">The message.</param>
    public static IncomingFrame Push(string method, ReadOnlyMemory<byte> payload) =>
        new() { PushMethod = method ?? throw new ArgumentNullException(nameof(method)), Payload = payload };

    /// <summary>Like <see cref="Push"/>, for a message that the codec has parsed itself.</summary>
    public static IncomingFrame ParsedPush(string method, object message) => new()
    {
        PushMethod = method ?? throw new ArgumentNullException(nameof(method)),
        Message = message ?? throw new ArgumentNullException(nameof(message)),
    };

    internal T Read<T>(Marshaller<T> marshaller)
        where T : class => Payload is { } payload
        ? Payloads.Deserialize(marshaller, payload)
        : Message as T ?? throw new InvalidCastException($"the codec gave a {Message?.GetType().Name} where a {typeof(T).Name} is due");
}
