using Grpc.Core;
using Swarm.Transport.Codecs;

namespace Swarm.Transport;

/// <summary>One step of a call, for a codec to write.</summary>
public readonly struct OutgoingFrame
{
    /// <summary>What the frame does.</summary>
    public CallStep Step { get; init; }

    /// <summary>Counts up from 1 on each connection. A reply names it.</summary>
    public long CallId { get; init; }

    /// <summary>The method called. Its <see cref="IMethod.FullName"/> is like <c>/game.GroupService/Leave</c>.</summary>
    public IMethod Method { get; init; }

    /// <summary>The request, or null if this step has none.</summary>
    public object? Message { get; init; }

    /// <summary><see cref="Message"/>, serialized. Valid only while the frame is being encoded.</summary>
    public ReadOnlyMemory<byte> Payload { get; init; }

    /// <summary>The headers that the caller gave, on <see cref="CallStep.Start"/>.</summary>
    public Metadata? Headers { get; init; }

    /// <summary>The bot's token, on <see cref="CallStep.Start"/>, unless the caller gave an <c>authorization</c> header.</summary>
    public string? Token { get; init; }

    /// <summary>The W3C trace context, on <see cref="CallStep.Start"/> of a traced call.</summary>
    public string? TraceParent { get; init; }

    /// <summary>The time to the deadline that the caller gave, on <see cref="CallStep.Start"/>.</summary>
    public TimeSpan? Timeout { get; init; }

    internal int Credit { get; init; }

    /// <summary>The caller has asked for this message not to be compressed, whatever the call's encoding.</summary>
    internal bool SkipsCompression { get; init; }

    internal static bool ForbidsCompression(WriteOptions? options) => options?.Flags.HasFlag(WriteFlags.NoCompress) == true;

    /// <summary>The caller's headers, then the token, the trace context and <paramref name="configured"/>, where unset.</summary>
    internal Metadata? AllHeaders(ReadOnlySpan<KeyValuePair<string, string>> configured = default)
    {
        if (Token is null && TraceParent is null && configured.IsEmpty)
        {
            return Headers;
        }

        Metadata headers = Headers is null ? [] : [.. Headers];
        AddUnlessSet(headers, "authorization", Token is null ? null : $"Bearer {Token}");
        AddUnlessSet(headers, TraceHeaders.Parent, TraceParent);
        foreach (var (name, value) in configured)
        {
            AddUnlessSet(headers, name, value);
        }

        return headers;
    }

    private static void AddUnlessSet(Metadata headers, string name, string? value)
    {
        if (value is not null && headers.Get(name) is null)
        {
            headers.Add(name, value);
        }
    }
}
